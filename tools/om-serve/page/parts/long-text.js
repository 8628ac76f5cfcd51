// Shows a long text as its start and end and the passages around its matches, with the rest folded away.
import { h } from "./dom.js";
import { number } from "./words.js";

/**
 * @import {Pieces} from "../core/types.js"
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {company: number}} Match `company` counts the different matched words near it.
 */

const OPENING = 600;
const AROUND = 240;
const SHORTEST_FOLD = 400;
const MOST_PASSAGES = 8;

/** @param {Pieces} pieces @returns {Match[]} */
function matchesIn(pieces) {
  let end = 0;
  const found = pieces.flatMap((piece, at) => {
    end += piece.length;
    return at % 2 === 1 ? { start: end - piece.length, end, word: piece.toLowerCase() } : [];
  });
  return found.map((match, at) => {
    const near = found.slice(Math.max(at - 10, 0), at + 10);
    const words = near.filter(({ start }) => Math.abs(start - match.start) < AROUND).map(({ word }) => word);
    return { ...match, company: new Set(words).size };
  });
}

/** Widens a span to whole words, or at least to whole characters. @param {string} text @param {Span} span */
function widened(text, { start, end }) {
  [start, end] = [Math.max(start, 0), Math.min(end, text.length)];
  const isInside = (/** @type {number} */ at) => /[\udc00-\udfff]/.test(text[at] ?? "");
  start -= /\S*$/.exec(text.slice(Math.max(start - 20, 0), start))?.[0].length ?? 0;
  end += /^\S*/.exec(text.slice(end, end + 20))?.[0].length ?? 0;
  return { start: isInside(start) ? start - 1 : start, end: isInside(end) ? end + 1 : end };
}

/** The spans to show, in order. @param {string} text @param {Match[]} matches @returns {Span[]} */
function passages(text, matches) {
  const best = matches.toSorted((a, b) => b.company - a.company).slice(0, MOST_PASSAGES);
  const wanted = [
    { start: 0, end: OPENING },
    ...best.map(({ start, end }) => ({ start: start - AROUND, end: end + AROUND })),
    { start: text.length - AROUND, end: text.length },
  ];
  /** @type {Span[]} */
  const spans = [];
  for (const span of wanted.map((each) => widened(text, each)).sort((a, b) => a.start - b.start)) {
    const last = spans.at(-1);
    if (last && span.start - last.end < SHORTEST_FOLD) last.end = Math.max(last.end, span.end);
    else spans.push(span);
  }
  return spans;
}

/**
 * Each mark has its `company` as data-company.
 * @param {Pieces} pieces @param {((event: any) => unknown) | null} unfold Null shows the whole text.
 */
export function longText(pieces, unfold) {
  const text = pieces.join("");
  const matches = matchesIn(pieces);
  /** @type {(Node | string)[]} */
  const nodes = [];
  let at = 0;
  for (const span of unfold ? passages(text, matches) : [{ start: 0, end: text.length }]) {
    if (unfold && span.start > at) {
      const label = `Show ${number(span.start - at)} more characters`;
      nodes.push(h("button", { class: "fold", onclick: unfold }, label));
    }
    at = span.start;
    for (const { start, end, company } of matches) {
      if (start < at || end > span.end) continue;
      nodes.push(text.slice(at, start), h("mark", { "data-company": company }, text.slice(start, end)));
      at = end;
    }
    nodes.push(text.slice(at, span.end));
    at = span.end;
  }
  const paragraph = h("p", { dir: "auto" });
  for (const node of nodes) paragraph.append(node);
  return paragraph;
}
