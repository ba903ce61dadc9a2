import { fill, h, svg } from "./dom.js";
import { compact, day, number } from "./i18n.js";

/** @typedef {{name: string, values: number[]}} Series */

const HEIGHT = 100;

/**
 * Draws one value a day: as an area, or as bars with the series stacked. The pointer or the arrow keys pick the day that is read out.
 * @param {string} title
 * @param {"area" | "bars"} shape
 * @param {Date[]} dates
 * @param {Series[]} series
 */
export function chart(title, shape, dates, series) {
  const last = dates.length - 1;
  const top = roundUp(Math.max(...dates.map((_, i) => series.reduce((sum, { values }) => sum + values[i], 0))));
  /** @param {number} value */
  const y = (value) => HEIGHT * (1 - value / top);
  const cursor = svg("rect", { class: "cursor", width: 1, height: HEIGHT });
  const readout = h("output");
  let picked = last;
  /** @param {number} at */
  const pick = (at) => {
    picked = Math.max(0, Math.min(last, at));
    cursor.setAttribute("x", String(picked));
    fill(readout, h("span", {}, day(dates[picked])), series.map(({ name, values }, i) => h("span", { class: `series-${i}` }, h("b", {}, number(values[picked])), ` ${name}`)));
  };
  pick(last);
  const plot = svg("svg", {
    viewBox: `0 0 ${dates.length} ${HEIGHT}`, preserveAspectRatio: "none", tabindex: 0, role: "img", "aria-label": title,
    onpointermove: (event) => pick(Math.floor((event.offsetX / plot.clientWidth) * dates.length)),
    onpointerleave: () => pick(last),
    onkeydown: (event) => pick(picked + Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft")),
  }, svg("path", { class: "grid", d: [0, HEIGHT / 2, HEIGHT].map((level) => `M0 ${level}H${dates.length}`).join("") }), cursor,
  shape === "area" ? area(series[0].values, y) : bars(series, y));
  return h("figure", { class: "card chart" },
    h("figcaption", {}, h("h2", {}, title), readout),
    h("div", { class: "scale" }, [top, top / 2, 0].map((level) => h("span", {}, compact(level)))),
    plot,
    h("div", { class: "dates" }, [0, last >> 1, last].map((i) => h("span", {}, day(dates[i])))));
}

/**
 * Returns a round top for a scale, whose half is a whole number.
 * @param {number} most
 */
function roundUp(most) {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(1, most / 2)));
  return Math.max(1, Math.ceil(most / step)) * step;
}

/**
 * @param {number[]} values
 * @param {(value: number) => number} y
 */
function area(values, y) {
  const line = `M0 ${y(values[0])}${values.map((value, i) => `L${i + 0.5} ${y(value)}`).join("")}h.5`;
  return [svg("path", { class: "area", d: `${line}V${HEIGHT}H0z` }), svg("path", { class: "line", d: line })];
}

/**
 * @param {Series[]} series
 * @param {(value: number) => number} y
 */
function bars(series, y) {
  return series.map(({ values }, level) => {
    const outlines = values.map((value, i) => {
      const below = series.slice(0, level).reduce((sum, lower) => sum + lower.values[i], 0);
      return `M${i + 0.15} ${y(below)}V${y(below + value)}h.7V${y(below)}z`;
    });
    return svg("path", { class: `bars series-${level}`, d: outlines.join("") });
  });
}
