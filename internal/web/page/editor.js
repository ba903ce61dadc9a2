import { api, CONFLICT, refused } from "./api.js";
import { fill, h } from "./dom.js";
import { t, term } from "./i18n.js";
import { dialog, toast, warning } from "./parts.js";
import { refresh } from "./route.js";

/** @import { Note } from "./types.js" */

const kinds = ["", "decision", "convention", "preference", "fact"];

/**
 * Opens the editor on a note, or on a new one. What was typed stays in it until it has been stored.
 * @param {Note} [note]
 */
export function edit(note) {
  const text = h("textarea", { name: "text", rows: 6, required: true, autofocus: true, "aria-label": t("Text"), placeholder: t("One thing that should be remembered") }, note?.text);
  const kind = h("select", { name: "kind" }, [...new Set([...kinds, note?.kind ?? ""])].map((value) =>
    h("option", { value, selected: value === note?.kind }, term(value) || "—")));
  const tags = h("input", { name: "tags", value: note?.tags?.join(", "), placeholder: t("separated by commas"), autocomplete: "off" });
  const pinned = h("input", { type: "checkbox", name: "pinned", checked: note?.pinned });
  const global = h("input", { type: "checkbox", name: "global" });
  const trouble = h("div");
  const save = h("button", { class: "button primary" }, t("Save"));

  const values = () => ({ text: text.value, kind: kind.value, tags: tags.value.split(/[,，、]/), pinned: pinned.checked });
  const before = new Map(Object.entries(values()).map(([name, value]) => [name, String(value)]));
  // Only these are sent, so that saving over someone else's edit keeps what they changed in other fields.
  const changes = () => Object.fromEntries(Object.entries(values()).filter(([name, value]) => before.get(name) !== String(value)));
  let revision = note?.revision;

  async function store() {
    if (note) {
      await api("PATCH", "note", { id: note.id }, { revision, ...changes() });
      return t("Saved");
    }
    const added = await api("POST", "notes", {}, { ...values(), global: global.checked });
    if (added.note.status === "review") return t("Saved, and held for review");
    return added.fresh ? t("Saved") : t("That note was there already");
  }

  /** @param {unknown} error */
  async function explain(error) {
    if (!note || !refused(error, CONFLICT)) throw error;
    /** @type {{note: Note}} */
    const { note: theirs } = await api("GET", "item", { id: note.id });
    revision = theirs.revision;
    fill(trouble, warning(t("Not saved: the note was changed elsewhere while you were editing. It now reads:")), h("blockquote", {}, theirs.text));
    save.textContent = t("Save mine anyway");
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await store()
      .then((outcome) => {
        editor.close();
        toast(outcome);
      }, explain)
      .catch((error) => fill(trouble, warning(error)));
    form.ariaBusy = null;
    refresh();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) form.requestSubmit();
  }

  const form = h("form", { onsubmit, onkeydown }, text,
    h("div", { class: "fields" }, h("label", {}, t("Kind"), kind), h("label", {}, t("Tags"), tags)),
    h("label", { class: "check" }, pinned, t("Pin: every session opens with it")),
    !note && h("label", { class: "check" }, global, t("Global: it applies to every project")),
    trouble,
    h("footer", {}, h("button", { type: "button", class: "button", onclick: () => editor.close() }, t("Cancel")), save));
  const editor = dialog(note ? t("Edit note") : t("New note"), form);
  text.setSelectionRange(text.value.length, text.value.length);
  // Escape is also how an input method is dismissed, so one press must not cost what was typed.
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && Object.keys(changes()).length > 0 && !trouble.querySelector(".unsaved")) {
      event.preventDefault();
      trouble.append(h("p", { class: "unsaved", role: "alert" }, t("Press Esc again to discard your changes.")));
    }
  });
  form.addEventListener("input", () => trouble.querySelector(".unsaved")?.remove());
}
