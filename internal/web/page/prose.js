import { h } from "./dom.js";

/**
 * Shows stored text. Of Markdown only code and bold are set apart: a link or an image could lead off the machine.
 * @param {string} text
 */
export function prose(text) {
  const blocks = text.split(/^```.*\n?/m);
  return h("div", { class: "prose" }, blocks.map((block, i) => block.trim() && (i % 2 ? h("pre", {}, block.trimEnd()) : h("p", {}, spans(block.trim())))));
}

/** @param {string} text */
export function spans(text) {
  return text.split(/(`[^`\n]+`|(?<![\w/*])\*\*[^*\s/][^*\n]*\*\*)/).map((part, i) => {
    if (i % 2 === 0) return part;
    return part.startsWith("`") ? h("code", {}, part.slice(1, -1)) : h("strong", {}, part.slice(2, -2));
  });
}

/** @param {string[]} runs Plain and marked in turn. */
export function marked(runs) {
  return runs.map((run, i) => (i % 2 ? h("mark", {}, run) : run));
}
