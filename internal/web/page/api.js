import { t } from "./i18n.js";
import { route } from "./route.js";

/** @import { Params } from "./types.js" */

export const CONFLICT = 409;
export const NOT_FOUND = 404;

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {unknown} error
 * @param {number} status
 */
export function refused(error, status) {
  return error instanceof Refusal && error.status === status;
}

/**
 * Calls the server about the project that is on show.
 * @param {"GET" | "POST" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {Params} params
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function api(method, path, params = {}, body) {
  const { project } = route().params;
  const query = new URLSearchParams({ ...(project && { project }), ...params });
  const response = await fetch(`api/${path}?${query}`, { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error(t("Remora is not answering. Is `remora serve` still running?"));
  });
  if (response.ok) {
    return response.json();
  }
  const json = response.headers.get("Content-Type") === "application/json";
  throw new Refusal(json ? (await response.json()).error : await response.text(), response.status);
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
