// The Review view: the suggestions, and the changes that recent dreams made.
import { countIn, link } from "../core/address.js";
import { list } from "../core/api.js";
import { step, steps, undo } from "../core/changes.js";
import { overview } from "../core/summary.js";
import { column } from "../parts/cards.js";
import { more } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { changeCard, suggestionCards } from "../parts/review-cards.js";
import { advice, heading, key, notice } from "../parts/widgets.js";
import { counted, number } from "../parts/words.js";

/** @import {View} from "../core/types.js" */

const AT_A_TIME = 20;

/** @param {HTMLElement[]} cards @param {boolean} hasMore @param {number} shown */
function queue(cards, hasMore, shown) {
  cards[0].dataset.first = "";
  return [column(cards), hasMore && more("Show more", { shown: shown + AT_A_TIME })];
}

/** @param {number} shown @param {AbortSignal} signal */
async function suggestions(shown, signal) {
  const { items, hasMore } = await list("suggestions", "groups", {}, shown, signal);
  if (items.length === 0) {
    const next =
      overview.review > 0
        ? h(
            "a",
            { href: link("review", { list: "changes" }) },
            `See ${counted(overview.review, "recent change")}`,
          )
        : "When you say something that may be worth remembering, it waits for you here.";
    return [notice("keep", "No suggestions are waiting", next)];
  }
  return [
    advice(
      "Likeliest first. No assistant is told one until you keep it, and one that you dismiss stays away.",
    ),
    ...queue(
      items.flatMap(({ suggestions: group }) => suggestionCards(group)),
      hasMore,
      shown,
    ),
  ];
}

/** @param {number} shown @param {AbortSignal} signal */
async function changes(shown, signal) {
  const { items, total, hasMore } = await list("review", "changes", {}, shown, signal);
  if (items.length === 0)
    return [notice("keep", "All caught up", "What the next dream learns or changes will be listed here.")];
  const keepAll = () => step(`Kept ${counted(total, "change")}`, "review", { until: items[0].time });
  return [
    h(
      "div",
      { class: "beside" },
      advice("From the last 30 days. Your assistants know these already; keeping one ticks it off."),
      h("button", { class: "button", "data-acts": true, onclick: keepAll }, icon("keep"), "Keep all"),
    ),
    ...queue(items.map(changeCard), hasMore, shown),
  ];
}

/** @type {View} */
export async function reviewView({ params, signal }) {
  const current = params.get("list") === "changes" ? "changes" : null;
  const content = await (current ? changes : suggestions)(countIn("shown", AT_A_TIME), signal);

  /** @param {string | null} name @param {string} label @param {number} count */
  const tab = (name, label, count) =>
    h(
      "a",
      { href: link("review", { list: name }), "aria-current": name === current && "true" },
      `${label} `,
      h("span", { class: "count" }, number(count)),
    );
  const undoButton = h(
    "button",
    {
      class: "button",
      "data-acts": true,
      "aria-keyshortcuts": "u",
      disabled: steps().length === 0,
      onclick: undo,
    },
    icon("restore"),
    "Undo",
    key("u"),
  );
  const keys = h("span", { class: "keys" }, " ", h("kbd", {}, "j"), " and ", h("kbd", {}, "k"), " move.");
  return [
    heading("Review", h("span", {}, "You decide what is remembered.", keys), undoButton),
    h(
      "nav",
      { class: "tabs", "aria-label": "Lists to review" },
      tab(null, "Suggestions", overview.suggested),
      tab("changes", "Recent changes", overview.review),
    ),
    ...content,
  ];
}
