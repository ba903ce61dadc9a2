// The projects and the agents that there are, as last listed.

import { api } from "./api.js";

/** @typedef {{name: string, title: string, root: string, paused: boolean}} Project */

/** @type {Project[]} */
export let projects = [];
/** @type {Map<string, string>} */
export let hostTitles = new Map();

/** Lists them again, and returns the name of the one to open with. */
export async function listProjects() {
  /** @type {{projects: Project[], first: string, host_titles: Record<string, string>}} */
  const listed = await api("GET", "projects", { project: "" });
  projects = listed.projects;
  hostTitles = new Map(Object.entries(listed.host_titles));
  return isListed(listed.first) ? listed.first : projects[0].name;
}

/** @param {string} name */
export function isListed(name) {
  return projects.some((project) => project.name === name);
}

/**
 * A project goes by as much of its folder's or repository's name as tells it from the others.
 * @param {string} name
 */
export function projectLabel(name) {
  return projects.find((project) => project.name === name)?.title ?? name;
}
