import { activityView } from "./activity.js";
import { api, latestOnly, NOT_FOUND, refused } from "./api.js";
import { all, fill, h } from "./dom.js";
import { buildFrame } from "./frame.js";
import { conversationsView, conversationView } from "./history.js";
import { locale, t } from "./i18n.js";
import { insightsView } from "./insights.js";
import { itemView } from "./item.js";
import { onKey } from "./keys.js";
import { notesView } from "./notes.js";
import { empty, toast, warning } from "./parts.js";
import { recallView } from "./recall.js";
import { reviewView } from "./review.js";
import { link, relink, route } from "./route.js";
import { searchView } from "./search.js";

/** @import { Child, Params } from "./types.js" */

/** @type {Map<string, (params: Params) => Promise<Child[]>>} */
const views = new Map(Object.entries({
  notes: notesView, item: itemView, conversations: conversationsView, conversation: conversationView,
  search: searchView, review: reviewView, recall: recallView, activity: activityView, insights: insightsView,
}));

const main = h("main", { tabindex: -1 });
const updateFrame = buildFrame(main, search);
const inTurn = latestOnly();
/** @type {import("./frame.js").Project[]} */
let projects = [];
let latest = 0;
let beforeSearch = "";

/** Draws the view that the address names. It resolves to false if a later drawing has overtaken it. */
async function draw() {
  const ticket = ++latest;
  const { view, params } = route();
  main.ariaBusy = "true";
  const content = await (views.get(view) ?? notesView)(params).catch((error) =>
    [refused(error, NOT_FOUND) ? empty("search", t("Not here"), t("It has been deleted, or was never stored.")) : warning(error)]);
  if (ticket !== latest) return false;
  const restoreFocus = holdFocus();
  fill(main, ...content);
  restoreFocus();
  main.ariaBusy = null;
  document.title = [main.querySelector("h1")?.textContent, "Remora"].filter(Boolean).join(" · ");
  return true;
}

/** Returns a function that puts the focus back on the same control or item after a drawing, or else on the nearest item. */
function holdFocus() {
  const focused = document.activeElement;
  if (focused === main || !main.contains(focused)) return () => {};
  const item = focused?.closest("[data-item]");
  const position = all("[data-item]").findIndex((other) => other === item);
  return () => {
    const items = all("[data-item]");
    (document.getElementById((item ?? focused)?.id ?? "") ?? items[Math.min(position, items.length - 1)] ?? main).focus({ preventScroll: true });
  };
}

/** @param {string} query */
function search(query) {
  if (route().view !== "search") {
    beforeSearch = location.hash;
    history.pushState(null, "", link("search"));
  }
  history.replaceState(null, "", query ? relink({ q: query }) : beforeSearch || link("notes"));
  updateFrame(projects);
  inTurn(async () => (await draw()) && scrollTo(0, 0));
}

/** Follows a new address, mending it if it names no view or no project that exists. */
async function arrive() {
  const { view, params } = route();
  if (!views.has(view) || !projects.some(({ name }) => name === params.project)) {
    /** @type {{projects: typeof projects, first: string}} */
    const listed = await api("GET", "projects", { project: "" });
    projects = listed.projects;
    const project = [params.project, listed.first].find((wanted) => projects.some(({ name }) => name === wanted)) ?? projects[0].name;
    history.replaceState(null, "", link(views.has(view) ? view : "notes", { ...params, project }));
  }
  updateFrame(projects);
  if (await draw()) {
    updateFrame(projects);
    scrollTo(0, 0);
    const [sought] = all("[data-sought]");
    sought?.focus({ preventScroll: true });
    sought?.scrollIntoView();
  }
}

document.documentElement.lang = locale;
addEventListener("hashchange", arrive);
addEventListener("refresh", draw);
addEventListener("keydown", onKey);
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
arrive().catch((error) => fill(main, warning(error)));
