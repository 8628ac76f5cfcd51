// The views that show where a memory came from: its history, and the conversations in which it was said.
import { get } from "./api.js";
import { memoryCard, sourceLink } from "./cards.js";
import { h, heading, more } from "./dom.js";
import { AUTHORS, CATEGORIES, counted, link, projectName, sourceName, speakerOf, when } from "./words.js";

/**
 * @import {Memory, Turn, Visit} from "./api.js"
 * @import {Child} from "./dom.js"
 * @typedef {{kind: string, time?: string, updated?: string, created?: string, by: string, text?: string,
 *   category?: string, status?: string, pinned?: boolean, project?: string}} Entry
 * @typedef {{time: string, title: Child[], text?: string, quote?: string, source?: Child, other?: boolean}} Moment
 */

const MOST_QUOTES = 50;
const LONGEST_SHOWN = 2500;

/** @param {Entry} entry A line of the journal. @param {Entry[]} journal */
function verbOf({ kind, time = "", text, category, status, pinned }, journal) {
  if (kind === "memory") return "Added";
  if (status && status !== "active") return "Archived";
  if (status && !text && !pinned)
    return journal.some((other) => other.status === "archived" && (other.time ?? "") < time)
      ? "Restored"
      : "Kept";
  if (text) return "Reworded";
  if (category) return `Moved to ${CATEGORIES[category]?.all ?? category}`;
  return pinned === undefined ? "Changed" : pinned ? "Pinned" : "Unpinned";
}

/** @param {{memory: Memory, earlier: Memory[], later: Memory[], journal: Entry[]}} history @returns {Moment[]} */
function momentsOf({ memory, earlier, later, journal }) {
  /** @param {Memory} other @param {string} title */
  const version = (other, title) => {
    const [first] = other.evidence;
    return {
      time: other.created,
      title: [h("a", { href: link("memory", { id: other.id }) }, title)],
      text: other.text,
      quote: first?.quote,
      source: first && sourceLink(first),
      other: true,
    };
  };
  // The journal also holds copies of a memory, written with an edit or when its turn was forgotten. They are
  // not shown as "Added".
  const isCopy = (/** @type {Entry} */ { kind, by, updated }) =>
    kind === "memory" && (by === "rules" || journal.some(({ time }) => time === updated));
  /** @type {Moment[]} */
  const moments = [
    ...earlier.map((other) => version(other, "Before that")),
    ...later.map((other) => version(other, "Superseded by")),
    ...memory.evidence.slice(-MOST_QUOTES).map((said) => ({
      time: said.time ?? memory.created,
      title: [said === memory.evidence[0] ? "You said" : "You said it again"],
      quote: said.quote,
      source: sourceLink(said),
    })),
    ...(memory.ended ?? [])
      .filter(({ by }) => !by)
      .map(({ time }) => ({ time, title: ["You took it back"] })),
    ...journal
      .filter((entry) => !isCopy(entry))
      .map((entry) => ({
        time: entry.time ?? entry.updated ?? memory.created,
        title: [`${verbOf(entry, journal)} by ${AUTHORS[entry.by] ?? "an import"}`],
        text: entry.text,
      })),
  ];
  return moments.sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

/** @param {Moment} moment */
const momentItem = ({ time, title, text, quote, source, other }) =>
  h(
    "li",
    { class: other && "other" },
    h("p", { class: "moment" }, h("b", {}, ...title), source || when(time)),
    text && h("p", { class: "fact", dir: "auto" }, text),
    quote && h("blockquote", { dir: "auto" }, quote),
  );

/** @param {Visit} visit */
export async function historyView({ params, signal }) {
  const load = () => get(`memories/${encodeURIComponent(params.get("id") ?? "")}/history`, {}, signal);
  const history = await load();
  /** @type {Memory} */
  const memory = history.memory;
  const timeline = h(
    "ol",
    { class: "timeline", "data-category": memory.category },
    ...momentsOf(history).map(momentItem),
  );
  /** @param {Memory | null} now */
  async function changed(now) {
    if (now) timeline.replaceChildren(...momentsOf(await load()).map(momentItem));
    else location.replace(link(""));
  }
  const card = memoryCard(memory, { labelled: true, changed });
  card.querySelector(".history")?.setAttribute("hidden", "");
  card.dataset.first = "";
  const entities = memory.entities.map((entity) =>
    h("a", { class: "project", href: link("map", { entity }) }, entity),
  );
  return [
    heading("History", h("span", {}, "Memory ", h("code", {}, memory.id)), ...entities),
    h("div", { class: "cards single" }, card),
    timeline,
  ];
}

/** @param {string} who @param {string} name @param {string} text */
function bubble(who, name, text) {
  const words = h(
    "p",
    { dir: "auto" },
    text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text,
  );
  const rest = more(
    "Show all",
    text.length > LONGEST_SHOWN ? 0 : undefined,
    async () => void (words.textContent = text),
  );
  return h("div", { class: `bubble ${who}` }, h("b", { class: "unseen" }, name), words, rest);
}

/** @param {Visit} visit */
export async function conversationView({ params, signal }) {
  const limit = 20;
  const query = { turn: params.get("turn"), source: params.get("source"), limit };
  /** @type {{total: number, offset: number, next_offset?: number, turns: Turn[]}} */
  const first = await get("turns", query, signal);

  /** @param {Turn} turn */
  function exchange(turn) {
    const wanted = turn.id === query.turn;
    return h(
      "li",
      { "aria-current": wanted && "true", tabindex: wanted && -1, "data-first": wanted },
      h(
        "time",
        { datetime: turn.time },
        new Date(turn.time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" }),
      ),
      turn.user && bubble("user", speakerOf(turn), turn.user),
      ...(turn.commands ?? []).map(({ run, failed }) =>
        h("code", { class: "ran" }, `$ ${run}`, failed && h("b", {}, " failed")),
      ),
      turn.assistant && bubble("assistant", "Reply", turn.assistant),
    );
  }
  const list = h("ol", { class: "conversation" }, ...first.turns.map(exchange));

  const earlier = more("Earlier turns", first.offset || undefined, async (end) => {
    const offset = Math.max(end - limit, 0);
    list.prepend(
      ...(await get("turns", { ...query, offset, limit: end - offset }, signal)).turns.map(exchange),
    );
    return offset || undefined;
  });
  const later = more("Later turns", first.next_offset, async (offset) => {
    const part = await get("turns", { ...query, offset }, signal);
    list.append(...part.turns.map(exchange));
    return part.next_offset;
  });
  const { source, project } = first.turns[0];
  const subtitle = counted(first.total, "turn") + (project ? ` in ${projectName(project)}` : "");
  return [heading(`Chat with ${sourceName(source)}`, subtitle), earlier, list, later];
}
