import { all, h } from "./dom.js";
import { t } from "./i18n.js";
import { dialog } from "./parts.js";

/**
 * A key presses the control that names it in data-key: first in the item that has the focus, then in the frame.
 * @param {KeyboardEvent} event
 */
export function onKey(event) {
  const { key, target } = event;
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || all("dialog[open]").length > 0) return;
  const action = target.matches("input:not([type=checkbox]), textarea, select") ? inField(key, target) : elsewhere(key, target);
  if (action) {
    event.preventDefault();
    action();
  }
}

/**
 * @param {string} key
 * @param {Element} field
 */
function inField(key, field) {
  if (field.id === "query" && (key === "ArrowDown" || key === "Enter")) return () => move(1);
  return key === "Escape" && (() => all("main")[0].focus());
}

/**
 * @param {string} key
 * @param {Element} target
 */
function elsewhere(key, target) {
  const item = target.closest("[data-item]");
  if (key === "j" || (item && key === "ArrowDown")) return () => move(1);
  if (key === "k" || (item && key === "ArrowUp")) return () => move(-1);
  if (key === "/") return () => /** @type {HTMLInputElement} */ (all("#query")[0]).select();
  if (key === "Enter" && target !== item) return null;
  const control = [...(item ? all("[data-key]", item) : []), ...all(".frame [data-key]")].find((element) => element.dataset.key === key);
  return control && (() => control.click());
}

/** @param {1 | -1} step */
function move(step) {
  const items = all("[data-item]");
  const next = items.findIndex((item) => item.contains(document.activeElement)) + step;
  (next < 0 ? all("#query")[0] : items[next])?.focus();
}

export function showKeys() {
  const keys = [
    ["/", t("Search")], ["n", t("New note")], ["1 – 6", t("Go to a view")], ["j k ↓ ↑", t("Next and previous item")], ["Enter", t("Open")],
    ["e", t("Edit")], ["p", t("Pin")], ["a", t("Accept or restore")], ["d", t("Delete")], ["Ctrl+Enter", t("Save")], ["Esc", t("Leave a field or dialog")],
  ];
  const help = dialog(t("Keyboard shortcuts"),
    h("dl", { class: "facts keys" }, keys.flatMap(([names, does]) =>
      [h("dt", {}, names.split(" ").map((name) => (name === "–" ? name : h("kbd", {}, name)))), h("dd", {}, does)])),
    h("footer", {}, h("button", { class: "button", onclick: () => help.close() }, t("Close"))));
}
