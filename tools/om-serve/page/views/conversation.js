// A conversation, opened at one turn and at the words that led there.
import { countIn, isOpen } from "../core/address.js";
import { get, Trouble } from "../core/api.js";
import { refine } from "../core/screen.js";
import { projectLink } from "../parts/cards.js";
import { action, actions, more, toggle, unfolder } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { askToForget, askToForgetConversation } from "../parts/forgetting.js";
import { icon } from "../parts/icons.js";
import { longText } from "../parts/long-text.js";
import { heading, marked } from "../parts/widgets.js";
import { counted, sourceName, speakerOf } from "../parts/words.js";

/**
 * @import {Memory, Pieces, Turn, View} from "../core/types.js"
 * @import {Plan} from "../parts/forgetting.js"
 */

const AT_A_TIME = 20;
const MOST_TURNS = 1000;
const DEEDS_SHOWN = 4;

/** The quotes of the memory that led here. @param {string | null} id @param {AbortSignal} signal */
async function quotesOf(id, signal) {
  if (!id) return [];
  /** @type {Memory | null} */
  const memory = await get(`memories/${encodeURIComponent(id)}`, {}, signal).catch((error) => {
    if (error instanceof Trouble && error.status === 404) return null;
    throw error;
  });
  return memory?.evidence ?? [];
}

/** @param {string} text @param {string | undefined} quote @returns {Pieces} */
function around(text, quote) {
  const at = quote ? text.indexOf(quote) : -1;
  return quote && at >= 0 ? [text.slice(0, at), quote, text.slice(at + quote.length)] : [text];
}

/** @param {Turn} turn @param {"user" | "assistant"} who @param {string | undefined} quote */
function bubble(turn, who, quote) {
  const text = turn[who];
  const part = `${who} ${turn.id}`;
  /** @param {{currentTarget: HTMLElement}} event */
  function unfold({ currentTarget }) {
    /** @type {HTMLElement | null} */ (currentTarget.closest(".item"))?.focus({ preventScroll: true });
    return toggle(part);
  }
  return (
    text &&
    h(
      "div",
      { class: `bubble ${who}` },
      h("b", { class: "unseen" }, who === "user" ? speakerOf(turn) : "Reply"),
      longText(turn.matches?.[who] ?? around(text, quote), isOpen(part) ? null : unfold),
    )
  );
}

/** The commands that were run and the files that were edited: the first few, and those that match. @param {Turn} turn */
function deeds({ id, commands = [], files = [], matches }) {
  const all = [
    ...commands.map(({ run, failed }, at) => ({
      lead: "$ ",
      text: run,
      pieces: matches?.commands?.[at],
      failed,
    })),
    ...files.map((file, at) => ({
      lead: "Edited ",
      text: file,
      pieces: matches?.files?.[at],
      failed: false,
    })),
  ].map((deed) => ({ ...deed, pieces: deed.pieces && deed.pieces.length > 1 ? deed.pieces : [deed.text] }));
  const part = `deeds ${id}`;
  const few = all.filter(({ pieces }, at) => at < DEEDS_SHOWN || pieces.length > 1);
  return [
    ...(isOpen(part) ? all : few).map(({ lead, pieces, failed }) =>
      h("code", { class: "ran" }, lead, ...marked(pieces), failed && h("b", {}, " failed")),
    ),
    few.length < all.length && unfolder(part, `All ${all.length} commands and edits`),
  ];
}

/** Points the screen at the match that has most others near it, or else at the turn. @param {HTMLElement} item */
function aimAt(item) {
  const company = (/** @type {HTMLElement} */ mark) => Number(mark.dataset.company ?? 1);
  const [best = item] = [...item.querySelectorAll("mark")].sort((a, b) => company(b) - company(a));
  item.dataset.first = best.dataset.hit = "";
  item.ariaCurrent = "true";
}

/** @type {View} */
export async function conversationView({ params, signal }) {
  const [wanted, source, q] = ["turn", "source", "q"].map((name) => params.get(name));
  const limit = Math.min(countIn("shown", AT_A_TIME), MOST_TURNS);
  /** @type {Promise<{total: number, offset: number, turns: Turn[]}>} */
  const reading = get("turns", { turn: wanted, source, q, limit, offset: params.get("from") }, signal);
  const [{ total, offset, turns }, quotes] = await Promise.all([
    reading,
    quotesOf(params.get("memory"), signal),
  ]);
  if (turns.length === 0) throw new Trouble("", 404);

  /** If the turn that the address names is gone, another of the conversation takes its place. @param {Plan} plan */
  function stayInConversation(plan) {
    const left = turns.filter(({ id }) => !plan.turns.some((gone) => gone.id === id));
    if (left.length > 0 && plan.turns.some(({ id }) => id === wanted))
      refine({ turn: left[0].id, source: left[0].source, from: offset });
  }

  /** @param {Turn} turn */
  function exchange(turn) {
    const quote = quotes.find((said) => said.turn === turn.id)?.quote;
    const time = new Date(turn.time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const forget = () =>
      askToForget("this turn", { turns: [{ source: turn.source, id: turn.id }] }, stayInConversation);
    const item = h(
      "li",
      { class: "item", tabindex: -1, "data-key": `${turn.source} ${turn.id}` },
      h(
        "div",
        { class: "beside" },
        h("time", { datetime: turn.time }, time),
        actions(action("forget", "Forget this turn", "f", forget)),
      ),
      bubble(turn, "user", quote),
      ...deeds(turn),
      bubble(turn, "assistant", quote),
    );
    if (turn.id === wanted) aimAt(item);
    return item;
  }

  const [first] = turns;
  const from = Math.max(offset - AT_A_TIME, 0);
  // Beyond the most that can be shown, the window moves on instead of growing.
  const later = { from: offset + Math.max(limit + AT_A_TIME - MOST_TURNS, 0), shown: limit + AT_A_TIME };
  const forgetAll = () => askToForgetConversation(first);
  return [
    heading(
      `Chat with ${sourceName(first.source)}`,
      h("span", {}, `${counted(total, "turn")} `, projectLink(first.project)),
      h(
        "button",
        { class: "button", "data-acts": true, onclick: forgetAll },
        icon("forget"),
        "Forget this conversation",
      ),
    ),
    offset > 0 && more("Earlier turns", { from, shown: limit + offset - from }, -1),
    h("ol", { class: "conversation" }, ...turns.map(exchange)),
    offset + turns.length < total && more("Later turns", later),
  ];
}
