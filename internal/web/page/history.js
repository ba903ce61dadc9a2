import { api } from "./api.js";
import { h } from "./dom.js";
import { minute, t } from "./i18n.js";
import { icon } from "./icons.js";
import { badge, confirmDeletion, empty, heading, pager, time, toast, tool } from "./parts.js";
import { prose } from "./prose.js";
import { link } from "./route.js";

/** @import { Hit, Params, Slice } from "./types.js" */

const hosts = new Map([["claude", "Claude Code"], ["codex", "Codex"], ["gemini", "Gemini CLI"], ["cursor", "Cursor"], ["openclaw", "OpenClaw"]]);

/** @param {string} host */
export function hostName(host = "") {
  return hosts.get(host) ?? host;
}

/** @param {Hit} turn */
export function speaker(turn) {
  return turn.speaker || (turn.role === "user" ? t("You") : hostName(turn.host) || t("Assistant"));
}

/** @param {Params} params */
export async function conversationsView({ offset = "" }) {
  /** @type {Slice<{session: string, host?: string, title: string, turns: number, ended: string}>} */
  const sessions = await api("GET", "sessions", { offset });
  const rows = sessions.items.map(({ session, host, title, turns, ended }) =>
    h("a", { class: "row hit", href: link("conversation", { session }), "data-item": true }, icon("turn"),
      h("p", {}, title || session),
      h("div", { class: "meta" }, host && badge(hostName(host)), h("span", {}, t("{} turn|{} turns", turns)), time(ended))));
  return [
    heading(t("Conversations"), t("What was said with every agent, with secrets removed.")),
    rows.length > 0 ? h("div", { class: "list" }, rows) : empty("turn", t("No conversations yet"), t("`remora init` imports those that your agents have kept.")),
    pager(sessions),
  ];
}

/** @param {Params} params */
export async function conversationView({ session = "", turn = "", offset = "" }) {
  /** @type {{turns: Slice<Hit>, total: number}} */
  const { turns, total } = await api("GET", "session", { session, turn, offset });
  const paging = () => pager(turns, t("Earlier"), t("Later"));
  return [
    heading(t("Conversation"), [hostName(turns.items[0]?.host), t("{} turn|{} turns", total), session].filter(Boolean).join(" · "),
      tool("delete", t("Delete this conversation"), () => remove(session))),
    turns.offset > 0 && paging(),
    h("div", { class: "turns" }, turns.items.map((said) => turnRow(said, said.id === turn))),
    paging(),
  ];
}

/**
 * @param {Hit} turn
 * @param {boolean} sought
 */
function turnRow(turn, sought) {
  const { commands = [], files = [] } = turn;
  const work = [commands.length > 0 && t("{} command|{} commands", commands.length), files.length > 0 && t("{} file|{} files", files.length)];
  return h("article", { class: `turn ${turn.role === "user" ? "user" : ""}`, tabindex: -1, "data-item": true, "data-sought": sought },
    h("div", { class: "meta" }, h("b", {}, speaker(turn)), time(turn.time, minute)),
    work.some(Boolean) && h("details", {}, h("summary", {}, work.filter(Boolean).join(", ")),
      h("pre", {}, [...commands.map((command) => `$ ${command}`), ...files].join("\n"))),
    prose(turn.text));
}

/** @param {string} session */
async function remove(session) {
  if (await confirmDeletion(t("Delete this conversation?"), h("p", {}, t("Its turns are erased for good, and so are the notes that came only from them.")))) {
    await api("DELETE", "session", { session });
    location.replace(link("conversations"));
    toast(t("Deleted"));
  }
}
