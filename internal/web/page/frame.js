// What surrounds every view: the projects, the places to go, the search field and the settings.

import { fill, h, onTyping } from "./dom.js";
import { edit } from "./editor.js";
import { chinese, switchLanguage, t } from "./i18n.js";
import { icon } from "./icons.js";
import { showKeys } from "./keys.js";
import { tool } from "./parts.js";
import { link, route } from "./route.js";
import { learnWords } from "./search.js";

/** @typedef {{name: string, root: string}} Project */

/** @type {[views: string[], symbol: import("./icons.js").Icon, label: string][]} */
const places = [
  [["notes", "item"], "note", t("Notes")],
  [["conversations", "conversation"], "turn", t("Conversations")],
  [["review"], "review", t("Review")],
  [["recall"], "recall", t("Recall")],
  [["activity"], "activity", t("Activity")],
  [["insights"], "insights", t("Insights")],
];

const root = document.documentElement;

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("remora.theme", root.dataset.theme);
}

/**
 * A project goes by its folder's name, where that tells it from the others.
 * @param {Project[]} projects
 */
function projectOptions(projects) {
  const labels = projects.map(({ name, root }) => root.split(/[\\/]/).at(-1) || name);
  return projects.map(({ name }, i) => h("option", { value: name }, labels.indexOf(labels[i]) === labels.lastIndexOf(labels[i]) ? labels[i] : name));
}

/**
 * Builds the frame around main. The function that it returns brings it in line with the address.
 * @param {HTMLElement} main
 * @param {(query: string) => void} search
 */
export function buildFrame(main, search) {
  root.dataset.theme = localStorage.getItem("remora.theme") ?? "";
  const links = places.map(([, symbol, label], i) => h("a", { "data-key": i + 1, title: label }, icon(symbol), h("span", {}, label)));
  const picker = h("select", { id: "project", "aria-label": t("Project"), onchange: () => {
    const here = places.find(([views]) => views.includes(route().view)) ?? places[0];
    location.hash = link(here[0][0], { project: picker.value });
  } });
  /** @type {HTMLInputElement} */
  const query = h("input", { id: "query", type: "search", autocomplete: "off", spellcheck: "false", "aria-label": t("Search"),
    placeholder: t("Search notes, conversations, documents and code"), onfocus: learnWords, ...onTyping(() => search(query.value)) });
  fill(document.body,
    h("button", { class: "button skip", onclick: () => main.focus() }, t("Skip to content")),
    h("aside", { class: "frame" },
      h("div", { class: "brand" }, h("img", { src: "icon.svg", alt: "" }), h("span", {}, "Remora")),
      picker,
      h("nav", {}, links),
      h("div", { class: "settings" },
        tool("theme", t("Light or dark"), switchTheme, { id: "theme" }),
        h("button", { class: "tool", id: "language", lang: chinese ? "en" : "zh-CN", onclick: switchLanguage }, chinese ? "English" : "中文"),
        tool("keys", t("Keyboard shortcuts"), showKeys, { "data-key": "?" }))),
    h("header", { class: "frame" },
      h("search", {}, icon("search"), query, h("kbd", { "aria-hidden": "true" }, "/")),
      h("button", { class: "button primary", "data-key": "n", "aria-label": t("New note"), onclick: () => edit() }, icon("add"), h("span", {}, t("New note")))),
    main,
    h("div", { id: "toasts", role: "status" }));

  /** @param {Project[]} projects */
  return (projects) => {
    const { view, params } = route();
    if (picker.length !== projects.length) fill(picker, projectOptions(projects));
    picker.value = params.project;
    places.forEach(([views], i) => {
      links[i].href = link(views[0]);
      links[i].ariaCurrent = views.includes(view) ? "page" : null;
    });
    query.value = params.q ?? "";
  };
}
