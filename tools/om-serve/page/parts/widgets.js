// Small pieces of a screen that only show something.
import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * @import {Pieces} from "../core/types.js"
 * @import {Child} from "./dom.js"
 * @import {Icon} from "./icons.js"
 */

/** @param {string} name */
export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);

/** @param {Pieces} pieces */
export const marked = (pieces) => pieces.map((piece, at) => (at % 2 === 1 ? h("mark", {}, piece) : piece));

/** @param {string} title @param {Child} [subtitle] @param {Child[]} controls */
export const heading = (title, subtitle, ...controls) =>
  h(
    "header",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), subtitle && h("p", {}, subtitle)),
    controls.some(Boolean) && h("div", { class: "controls" }, ...controls),
  );

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h("section", {}, h("h2", {}, title), ...content);

/** A line of quiet explanation. @param {Child[]} words */
export const advice = (...words) => h("p", { class: "advice" }, ...words);

/** What an empty view shows. @param {Icon} name @param {string} title @param {Child[]} rest */
export const notice = (name, title, ...rest) =>
  h("div", { class: "notice" }, icon(name), h("h2", {}, title), h("p", {}, ...rest));

/** @param {[value: string, text: string][]} choices @param {string} current */
export const options = (choices, current) =>
  choices.map(([value, text]) => h("option", { value, selected: value === current }, text));

/** A table that scrolls sideways if it must. @param {string} label @param {string[]} columns @param {Child[][]} rows */
export function table(label, columns, rows) {
  const head = h("tr", {}, ...columns.map((name) => h("th", { scope: "col" }, name)));
  const body = rows.map(([name, ...cells]) =>
    h("tr", {}, h("th", { scope: "row" }, name), ...cells.map((cell) => h("td", {}, cell))),
  );
  return h(
    "div",
    { class: "table", role: "group", tabindex: 0, "aria-label": label },
    h("table", {}, h("thead", {}, head), h("tbody", {}, ...body)),
  );
}
