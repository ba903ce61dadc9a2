import { t } from "./i18n.js";
import { route } from "./route.js";

/** @import { Params } from "./types.js" */

/** @type {Record<string, import("./i18n.js").Phrase>} What each of the server's codes means. {} is its own account, in English. */
const causes = {
  conflict: "It was changed elsewhere, so nothing was done.",
  missing: "It has been deleted, or was never stored.",
  "no-project": "That project has been merged or deleted.",
  "no-code": "This project has no checkout to search.",
  "too-long": "That is too long. A note has at most 64 KiB; keep longer text as a document.",
  empty: "The note is empty.",
  sensitive: "It holds one of your `privacy.words`, so nothing was stored.",
  unmerged: "It still has git's conflict markers. Remove them, or indent them if they are meant.",
  unguarded: "To refuse commands, name at least one.",
  pattern: "Each command must be one program and its arguments, such as `git push --force`.",
  configured: "This project is set up in `config.json`. Take it out of `projects` there first.",
  busy: "Another program is writing to the memory. Try again in a moment.",
  refused: "The note was refused: {}",
  unreachable: "Remora is not answering. Is `remora serve` still running?",
  unauthorised: "This address is no longer valid. Open the one that `remora serve` prints.",
};

class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} account
   */
  constructor(code, account = "") {
    super(t(causes[code] ?? "Something went wrong: {}", account));
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {string} code
 */
export function refused(error, code) {
  return error instanceof Refusal && error.code === code;
}

/**
 * Calls the server about the project that is on show, unless params names another.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {Params} params
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(method, path, params = {}, body) {
  const query = new URLSearchParams({ project: route().params.project ?? "", ...params });
  const response = await fetch(`api/${path}?${query}`, { method, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal("unreachable");
  });
  if (response.headers.get("Content-Type") !== "application/json") throw new Refusal("unauthorised");
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.code, answer.error);
  return answer;
}

/**
 * Makes a queue that runs one job at a time, and keeps only the latest of those that wait.
 * Typing then costs the server one request at a time, with no delay before the first.
 */
export function latestOnly() {
  /** @type {(() => Promise<unknown>) | undefined} */
  let waiting;
  let running = false;
  /** @param {() => Promise<unknown>} job */
  return async (job) => {
    waiting = job;
    while (waiting && !running) {
      const next = waiting;
      [waiting, running] = [undefined, true];
      await next().catch(reportError);
      running = false;
    }
  };
}
