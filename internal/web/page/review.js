import { api } from "./api.js";
import { h } from "./dom.js";
import { reason, t, term } from "./i18n.js";
import { noteRow, settle } from "./notes.js";
import { badge, empty, heading, pager } from "./parts.js";

/** @import { Note, Params, Slice } from "./types.js" */
/** @typedef {{id: string, kind: string, why: string, notes: Note[]}} Concern */

/** @param {Params} params */
export async function reviewView({ offset = "" }) {
  /** @type {Slice<Concern>} */
  const concerns = await api("GET", "review", { offset });
  return [
    heading(t("Review"), t("Duplicates, conflicts, and notes that are stale, unused or held. A retired note can be restored.")),
    concerns.items.length > 0 ? concerns.items.map(concernCard) : empty("review", t("Nothing to review"), t("Every note is in order.")),
    pager(concerns, t("Earlier"), t("Later")),
  ];
}

/** @param {Concern} concern */
function concernCard({ id, kind, why, notes }) {
  /** @type {(label: string, keep: Note[]) => HTMLElement} */
  const choice = (label, keep) =>
    h("button", { class: "button small", onclick: () => settle(api("POST", "review", { id }, { keep: keep.map((note) => note.id) }), t("Done")) }, label);
  const several = notes.length > 1;
  const choices = several ? [choice(t("Keep all"), notes)] : [kind !== "held" && choice(t("Keep"), notes), choice(t("Retire"), [])];
  return h("section", { class: "list concern", "data-concern": kind },
    h("div", { class: "about" }, badge(term(kind), kind === "broken" || kind === "conflict" ? "bad" : "warn"), h("p", {}, reason(why)), kind !== "broken" && choices),
    notes.map((note) => noteRow(note, several && choice(t("Keep only this"), [note]))));
}
