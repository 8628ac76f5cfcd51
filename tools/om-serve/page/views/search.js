// The results of a search: memories, and then turns.
import { countIn, linkWith } from "../core/address.js";
import { get } from "../core/api.js";
import { column, grid, hitCard, memoryCard } from "../parts/cards.js";
import { more } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { announce } from "../parts/toast.js";
import { heading, notice, section } from "../parts/widgets.js";
import { counted } from "../parts/words.js";

/** @import {View} from "../core/types.js" */

const MOST_RESULTS = 1000;
const AT_A_TIME = { memory: 6, turn: 10 };

/** Says what was left out or let in, with a link to the opposite. @param {boolean} all @param {number} [leftOut] */
function scope(all, leftOut) {
  /** @param {string} words @param {string} label */
  const note = (words, label) =>
    h("span", {}, words, h("a", { href: linkWith({ all: all ? null : true }) }, label));
  if (all) return note("Archived and superseded memories are included. ", "Leave them out");
  if (!leftOut) return null;
  const count = counted(leftOut, "archived or superseded memory is", "archived or superseded memories are");
  return note(`${count} left out. `, leftOut === 1 ? "Show it" : "Show them");
}

/** @type {View} */
export async function searchView({ params, signal }) {
  const words = params.get("q") ?? "";
  const [all, deep] = [params.has("all"), params.has("deep")];
  // The last word may be incomplete, so it is searched as a prefix.
  const q = /[\p{L}\p{N}]{2}$/u.test(words) ? `${words}*` : words;

  /** @param {"memory" | "turn"} kind @param {string} label */
  async function find(kind, label) {
    const limit = Math.min(countIn(kind, AT_A_TIME[kind]), MOST_RESULTS);
    /** @type {{results: any[], next_offset?: number, archived?: number}} */
    const answer = await get("search", { q, kind, all, deep, limit, preview: true }, signal);
    const hasMore = answer.next_offset !== undefined && limit < MOST_RESULTS;
    return { ...answer, button: hasMore && more(label, { [kind]: limit + AT_A_TIME[kind] }) };
  }
  const [memories, turns] = await Promise.all([find("memory", "More memories"), find("turn", "More chats")]);

  const isEmpty = memories.results.length + turns.results.length === 0;
  announce(isEmpty ? "Nothing was found." : "There are results. The down arrow goes to them.");
  const byMeaning = "If search by meaning is on, Enter uses it. ";
  const tip = 'Try other words. Dates such as last week, and "exact phrases", work too.';
  return [
    heading(`Results for “${words.trim()}”`, scope(all, memories.archived)),
    memories.results.length > 0 &&
      section("Memories", grid(memories.results.map(memoryCard)), memories.button),
    turns.results.length > 0 &&
      section("Chats", column(turns.results.map((turn) => hitCard(turn, q))), turns.button),
    isEmpty && notice("search", "Nothing was found", !deep && byMeaning, tip),
  ];
}
