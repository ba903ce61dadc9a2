import { api, latestOnly } from "./api.js";
import { fill, h } from "./dom.js";
import { hitRow } from "./hits.js";
import { t } from "./i18n.js";
import { empty, heading, tabs, warning } from "./parts.js";
import { relink, route } from "./route.js";

/** @import { Hit, Params } from "./types.js" */
/** @typedef {{hits: Hit[], corrected: string}} Results */

/** @type {{project?: string, words: string[]}} */
let vocabulary = { words: [] };

/** Reads the words that the project uses, in time for the first keystrokes. */
export async function learnWords() {
  const { project } = route().params;
  vocabulary = { project, words: await api("GET", "words") };
}

/**
 * The index knows only whole words, so the one being typed is also searched for as the commonest that it starts.
 * @param {string} query
 */
function completion(query) {
  const start = query.toLowerCase().match(/[\p{Ll}\p{Lu}]{2,}$/u)?.[0];
  const words = vocabulary.project === route().params.project ? vocabulary.words : [];
  return (start && !words.includes(start) && words.find((word) => word.startsWith(start))) || "";
}

/** @param {Params} params */
export async function searchView({ q = "", in: place = "all", everywhere = "" }) {
  const completed = completion(q);
  /** @type {(places: string[]) => Promise<Results>} */
  const search = (places) => api("POST", "search", {}, { query: `${q} ${completed}`, in: places, everywhere: everywhere !== "" });
  const { hits, corrected } = place === "code" ? { hits: [], corrected: "" } : await search(place === "all" ? [] : [place]);
  const nothing = empty("search", t("Nothing found"), t("Try other words, or all projects."));
  const results = h("div", { id: "results", "data-query": q }, hits.length > 0 ? h("div", { class: "list" }, hits.map((hit) => hitRow(hit))) : place !== "code" && nothing);
  const about = corrected ? t("Nothing matched as typed. Showing “{}”.", corrected) : completed ? t("Also searching for “{}”.", completed) : t("Best matches first.");
  const onchange = () => location.replace(relink({ everywhere: everywhere ? "" : "yes" }));
  return [
    heading(t("Search"), about,
      h("label", { class: "check" }, h("input", { type: "checkbox", id: "everywhere", checked: everywhere !== "", onchange }), t("All projects")),
      tabs("in", place, [["all", t("All")], ["notes", t("Notes")], ["history", t("Conversations")], ["documents", t("Documents")], ["code", t("Code")]])),
    results,
    (place === "all" || place === "code") && codeSection(() => search(["code"]), place === "code", nothing),
  ];
}

const inTurn = latestOnly();

/**
 * Code comes apart and later: its scores are on another scale, and a first search has to index it.
 * @param {() => Promise<Results>} search
 * @param {boolean} alone
 * @param {HTMLElement} nothing
 */
function codeSection(search, alone, nothing) {
  const preview = 5;
  const section = h("section", { id: "code", "aria-busy": "true" }, alone && h("p", { class: "patience" }, t("Reading the code…")));
  inTurn(async () => {
    try {
      const { hits } = await search();
      const rows = (alone ? hits : hits.slice(0, preview)).map((hit) => hitRow(hit));
      fill(section, rows.length > 0 ? [!alone && h("h2", {}, t("Code")), h("div", { class: "list" }, rows)] : alone && nothing);
      if (rows.length > 0) nothing.remove();
    } catch (error) {
      fill(section, alone && warning(error)); // a project need not have code
    }
    section.ariaBusy = null;
  });
  return section;
}
