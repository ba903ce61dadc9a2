import { t } from "./i18n.js";
import { menu } from "./parts.js";
import { hostTitles } from "./projects.js";

export function hostName(host = "") {
  return hostTitles.get(host) ?? host;
}

/** @param {{speaker?: string, author?: string, role?: string, host?: string}} turn */
export function speaker({ speaker, author = "", role, host }) {
  const others = { program: t("A program"), subagent: t("Subagent"), stranger: t("Someone else") }[author];
  return speaker || others || (role === "user" ? t("You") : hostName(host) || t("Assistant"));
}

/** @param {{host: string, hosts: string[]}} rehearsal */
export function hostMenu({ host, hosts }) {
  return menu("host", t("Agent"), host, hosts.map((name) => [name, hostName(name)]));
}
