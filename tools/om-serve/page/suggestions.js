// The suggestions in the Review view, most confident first, each to keep or dismiss.
import { get } from "./api.js";
import { dismiss, memoryCard } from "./cards.js";
import { announce, h, more } from "./dom.js";
import { counted } from "./words.js";

/** @import {Memory} from "./api.js" */

const AT_A_TIME = 10;

/** @param {AbortSignal} signal @param {(left: number) => void} onCount Receives the number left. */
export async function suggestionSection(signal, onCount) {
  const cards = h("div", { class: "cards single" });
  const advice =
    "Things you said that may be worth remembering, and instructions that an assistant wrote. " +
    "Assistants are not told them yet.";
  const section = h("section", {}, h("h2", {}, "Suggestions"), h("p", { class: "advice" }, advice), cards);
  /** @type {Set<string>} */
  const seen = new Set();
  let left = 0;

  /** @param {number} count */
  function setLeft(count) {
    left = Math.max(count, 0);
    section.hidden = left === 0;
    if (left <= cards.children.length) button.hidden = true;
    onCount(left);
  }

  /** @param {Memory} memory */
  function suggestionCard(memory) {
    async function changed() {
      // Load more before removing the last card, so that the focus can move to one.
      if (left > 1 && cards.children.length === 1 && card.isConnected) await load(0);
      else setLeft(left - 1);
      dismiss(card);
      announce(`${counted(left, "suggestion")} left.`);
      if (left > 0 && cards.children.length === 0) await load(0);
    }
    const card = memoryCard(memory, { labelled: true, changed });
    return card;
  }

  // Decided suggestions are gone from the server's list too, so the offset is the number of cards still
  // shown.
  async function load(offset = cards.children.length) {
    /** @type {{total: number, memories: Memory[], next_offset?: number}} */
    const part = await get("memories", { status: "suggested", offset, limit: AT_A_TIME }, signal);
    const fresh = part.memories.filter(({ id }) => !seen.has(id));
    for (const { id } of fresh) seen.add(id);
    cards.append(...fresh.map(suggestionCard));
    setLeft(part.total);
    button.hidden = part.next_offset === undefined;
    return part.next_offset;
  }

  const button = more("More suggestions", 0, () => load());
  section.append(button);
  await load();
  cards.querySelector("article")?.setAttribute("data-first", "");
  return section;
}
