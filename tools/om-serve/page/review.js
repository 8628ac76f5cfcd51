// The Review view: suggestions, then the changes of recent dreams, each to keep, edit, archive or forget.
import { get, send } from "./api.js";
import { dismiss, memoryCard } from "./cards.js";
import { confirm } from "./dialogs.js";
import { announce, h, heading, icon, key, more, notice } from "./dom.js";
import { suggestionSection } from "./suggestions.js";
import { counted, when } from "./words.js";

/**
 * @import {Memory, Visit} from "./api.js"
 * @typedef {{action: string, time: string, memory: Memory, replaces: Memory[]}} Change
 */

const ACTIONS = new Map([
  ["added", "New"],
  ["restored", "True again"],
  ["archived", "Taken back"],
]);

/** @param {Visit} visit */
export async function reviewView({ signal }) {
  const cards = h("div", { class: "cards single" });
  const subtitle = h("span");
  const done = notice(
    "keep",
    "All caught up",
    "What the next dream learns or changes will wait for you here.",
  );
  const keys = h("p", { class: "keys" }, key("j"), key("k"), " or the arrows move.");
  const keepAll = h("button", { class: "button", onclick: keepEverything }, icon("keep"), "Keep all");
  const advice = "Your assistants know these already; keeping one just ticks it off.";
  const changes = h(
    "section",
    { class: "changes" },
    h("header", {}, h("h2", {}, "Recent changes"), keepAll),
    h("p", { class: "advice" }, advice),
    cards,
  );
  /** @type {Set<string>} */
  const seen = new Set();
  let left = 0;
  let suggested = 0;
  let newest = "";

  function drawCounts() {
    subtitle.textContent = [
      suggested > 0 && counted(suggested, "suggestion"),
      left > 0 && `${counted(left, "change")} from the last 30 days`,
    ]
      .filter(Boolean)
      .join(", and ");
    done.hidden = suggested + left > 0;
    keys.hidden = !done.hidden;
    changes.hidden = left === 0;
  }

  /** @param {number} count */
  function setLeft(count) {
    left = Math.max(count, 0);
    drawCounts();
    if (left <= cards.children.length) button.hidden = true;
  }

  /** @param {Change} change */
  function changeCard({ action, time, memory, replaces }) {
    const label = action === "added" && replaces.length > 0 ? "Changed" : (ACTIONS.get(action) ?? "Changed");
    const keep = () => send("POST", "review", { body: { memories: [memory.id] } });
    async function removeCard() {
      dismiss(card);
      setLeft(left - 1);
      announce(`${left} left.`);
      if (left > 0 && cards.children.length === 0) await load();
    }
    function putBack() {
      setLeft(left + 1);
      cards.prepend(card);
      card.focus();
    }
    const card = memoryCard(memory, {
      labelled: true,
      above: h("p", { class: "change" }, h("b", {}, label), " ", when(time)),
      below: h(
        "div",
        {},
        ...replaces.map(({ text }) => h("p", { class: "was" }, "Before: ", h("s", { dir: "auto" }, text))),
      ),
      // Removes the card without waiting for the server, so that the next key press is not delayed.
      keep: () => Promise.all([keep(), removeCard()]).catch((error) => (putBack(), Promise.reject(error))),
      changed: (now, what) => {
        if (what === "restore" && !card.isConnected) return putBack();
        return Promise.all([now && what !== "archive" && keep(), removeCard()]);
      },
    });
    return card;
  }

  // Reviewed entries are gone from the server's list too, so the offset is the number of cards still shown.
  async function load() {
    const offset = cards.children.length;
    /** @type {{total: number, changes: Change[], next_offset?: number}} */
    const part = await get("review", { offset, limit: 25 }, signal);
    newest ||= part.changes[0]?.time;
    const fresh = part.changes.filter(({ memory }) => !seen.has(memory.id));
    for (const { memory } of fresh) seen.add(memory.id);
    cards.append(...fresh.map(changeCard));
    setLeft(part.total - (part.changes.length - fresh.length));
    cards.querySelector("article")?.setAttribute("data-first", "");
    if (offset === 0) cards.querySelector("article")?.focus();
    button.hidden = part.next_offset === undefined;
    return part.next_offset;
  }

  async function keepEverything() {
    if (
      !(await confirm(
        `Keep all ${counted(left, "change")}?`,
        "They leave this list, and stay as they are.",
        "Keep all",
      ))
    )
      return;
    await send("POST", "review", { body: { until: newest } });
    cards.replaceChildren();
    await load();
  }

  const button = more("Show more", 0, load);
  changes.append(button);
  const [suggestions] = await Promise.all([
    suggestionSection(signal, (count) => ((suggested = count), drawCounts())),
    load(),
  ]);
  return [heading("Review", subtitle), keys, suggestions, changes, done];
}
