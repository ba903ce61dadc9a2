// The pieces that views are made of.

import { all, h } from "./dom.js";
import { age, minute, t } from "./i18n.js";
import { icon } from "./icons.js";
import { spans } from "./prose.js";
import { relink } from "./route.js";

/** @import { Icon } from "./icons.js" */
/** @import { Child, Slice } from "./types.js" */

/**
 * @param {string} title
 * @param {Child} about
 * @param {...Child} controls
 */
export function heading(title, about, ...controls) {
  return h("header", { class: "heading" }, h("div", {}, h("h1", {}, title), h("p", {}, about)), ...controls);
}

/**
 * Links that set one parameter of the address.
 * @param {string} name
 * @param {string} chosen
 * @param {[value: string, label: string, count?: string][]} choices
 */
export function tabs(name, chosen, choices) {
  return h("div", { class: "tabs" }, choices.map(([value, label, count]) =>
    h("a", { id: `${name}-${value}`, href: relink({ [name]: value, offset: "" }), "aria-current": value === chosen && "true" }, label, count && h("small", {}, count))));
}

/**
 * @param {Icon} symbol
 * @param {string} title
 * @param {string} advice
 */
export function empty(symbol, title, advice) {
  return h("div", { class: "empty" }, icon(symbol), h("h2", {}, title), h("p", {}, spans(advice)));
}

/** @param {unknown} cause */
export function warning(cause) {
  return h("p", { class: "warning", role: "alert" }, icon("warning"), h("span", {}, spans(cause instanceof Error ? cause.message : String(cause))));
}

/**
 * @param {Slice<unknown>} slice
 * @param {string} back
 * @param {string} forward
 */
export function pager({ offset, size, more }, back = t("Newer"), forward = t("Older")) {
  /** @param {number} at */
  const from = (at) => relink({ offset: String(Math.max(0, at)), turn: "" });
  return (offset > 0 || more) && h("div", { class: "pager" },
    offset > 0 && h("a", { class: "button", rel: "prev", href: from(offset - size) }, back),
    more && h("a", { class: "button", rel: "next", href: from(offset + size) }, forward));
}

/** @param {string | undefined} stamp A turn may have no time, which is then absent or in the year 1. */
export function time(stamp, format = age) {
  const date = new Date(stamp ?? 0);
  return date.getTime() > 0 && h("time", { datetime: stamp, title: minute(date) }, format(date));
}

/**
 * @param {string} text
 * @param {"" | "good" | "warn" | "bad"} tone
 */
export function badge(text, tone = "") {
  return h("span", { class: `badge ${tone}` }, text);
}

/**
 * A button that shows only its icon. Its key presses it while the item around it has the focus.
 * @param {Icon} symbol
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {import("./dom.js").Attributes} attributes
 */
export function tool(symbol, label, onclick, attributes = {}) {
  return h("button", { type: "button", class: "tool", title: label, "aria-label": label, onclick, ...attributes }, icon(symbol));
}

/** @param {string} message */
export function toast(message) {
  const element = h("p", {}, spans(message));
  all("#toasts")[0].replaceChildren(element);
  setTimeout(() => element.remove(), 3000 + 50 * message.length);
}

/**
 * Opens a dialog, which leaves the page once it is closed.
 * @param {string} title
 * @param {...Child} content
 */
export function dialog(title, ...content) {
  /** @type {HTMLDialogElement} */
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, h("h2", {}, title), ...content);
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * @param {string} title
 * @param {...Child} details
 * @returns {Promise<boolean>}
 */
export function confirmDeletion(title, ...details) {
  const asking = dialog(title, ...details, h("footer", {},
    h("button", { class: "button", autofocus: true, onclick: () => asking.close() }, t("Cancel")),
    h("button", { class: "button danger", onclick: () => asking.close("delete") }, t("Delete"))));
  return new Promise((resolve) => asking.addEventListener("close", () => resolve(asking.returnValue === "delete")));
}
