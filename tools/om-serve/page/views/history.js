// The history of one memory: what was said, what it replaced, and every change to it.
import { link } from "../core/address.js";
import { get } from "../core/api.js";
import { edit } from "../core/changes.js";
import { card, column, forgetAction, memoryActions, memoryContent, sourceLink } from "../parts/cards.js";
import { action, actions } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { heading } from "../parts/widgets.js";
import { AUTHORS, CATEGORIES, listed, when } from "../parts/words.js";
import { whereItHolds } from "../parts/writing.js";

/**
 * @import {Memory, View} from "../core/types.js"
 * @import {Child} from "../parts/dom.js"
 * @typedef {{time: string, by: string, first?: boolean, text?: string, category?: string, project?: string,
 *   status?: string, pinned?: boolean}} Event
 * @typedef {{memory: Memory, earlier: Memory[], later: Memory[], events: Event[]}} History
 * @typedef {{time: string, title: Child, text?: string, quote?: string, source?: Child, other?: boolean}} Moment
 */

const MOST_QUOTES = 50;

/** Names everything that an event changed. @param {Event} event @param {Event[]} before */
function describe({ first, by, text, category, project, status, pinned }, before) {
  const author = AUTHORS[by] ?? "an import";
  const shelf = category && (CATEGORIES[category]?.all ?? category);
  if (first)
    return `${status === "suggested" ? "Suggested" : "Written"} by ${author}${shelf ? `, under ${shelf}` : ""}`;
  const wasArchived = before.findLast((each) => each.status)?.status === "archived";
  const changes = [
    status === "active" && (wasArchived ? "restored" : "kept"),
    status === "archived" && "archived",
    text !== undefined && "reworded",
    shelf && `moved to ${shelf}`,
    project !== undefined && `set to hold ${whereItHolds(project)}`,
    pinned !== undefined && (pinned ? "pinned" : "unpinned"),
  ].flatMap((each) => each || []);
  const words = listed(changes) || "changed";
  return `${words[0].toUpperCase()}${words.slice(1)} by ${author}`;
}

/** @param {Memory} other @param {string} title @returns {Moment} */
function version(other, title) {
  const [said] = other.evidence;
  return {
    time: other.created,
    title: h("a", { href: link("memory", { id: other.id }) }, title),
    text: other.text,
    quote: said?.quote,
    source: said && sourceLink(said, { memory: other.id }),
    other: true,
  };
}

/** The newest first. @param {History} history @returns {Moment[]} */
function momentsOf({ memory, earlier, later, events }) {
  const speaker = memory.voice === "assistant" ? "An assistant" : "You";
  /** @type {Moment[]} */
  const moments = [
    ...earlier.toReversed().map((other) => version(other, "Before that")),
    ...memory.evidence.slice(-MOST_QUOTES).map((said) => ({
      time: said.time ?? memory.created,
      title: `${speaker} said${said === memory.evidence[0] ? "" : said.differs ? " otherwise" : " it again"}`,
      quote: said.quote,
      source: sourceLink(said, { memory: memory.id }),
    })),
    ...events.map((event, at) => ({ ...event, title: describe(event, events.slice(0, at)) })),
    ...(memory.ended ?? []).filter(({ by }) => !by).map(({ time }) => ({ time, title: "You took it back" })),
    ...later.toReversed().map((other) => version(other, "Superseded by")),
  ];
  return moments.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)).reverse();
}

/** @param {Moment} moment */
const momentItem = ({ time, title, text, quote, source, other }) =>
  h(
    "li",
    { class: other && "other" },
    h("p", { class: "moment" }, h("b", {}, title), source || when(time)),
    text && h("p", { class: "fact", dir: "auto" }, text),
    quote && h("blockquote", { dir: "auto" }, quote),
  );

/** @type {View} */
export async function historyView({ params, signal }) {
  /** @type {History} */
  const history = await get(`memories/${encodeURIComponent(params.get("id") ?? "")}/history`, {}, signal);
  const { memory, earlier } = history;
  const { id, text, category, status } = memory;
  const goBack = () => edit("Dismissed", [memory], { action: "dismiss" });
  const controls = actions(
    ...memoryActions(memory),
    status === "active" && earlier.length > 0 && action("restore", "Back to the earlier fact", "n", goBack),
    forgetAction(memory),
  );
  const attributes = { "data-first": true, "data-category": category, "data-status": status };
  const entities = memory.entities.map((entity) =>
    h("a", { class: "chip", href: link("map", { entity }) }, entity),
  );
  return [
    heading("History", h("span", {}, "Memory ", h("code", {}, id)), ...entities),
    column([card(id, text, attributes, ...memoryContent(memory), controls)]),
    h("ol", { class: "timeline", "data-category": category }, ...momentsOf(history).map(momentItem)),
  ];
}
