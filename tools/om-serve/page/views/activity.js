// The Activity view: a chart of turns by source, and the latest conversations.
import { countIn } from "../core/address.js";
import { get, list } from "../core/api.js";
import { overview } from "../core/summary.js";
import { column, conversationCard, projectLink } from "../parts/cards.js";
import { chart } from "../parts/chart.js";
import { filter, more } from "../parts/controls.js";
import { heading, notice, section } from "../parts/widgets.js";
import { counted, sum } from "../parts/words.js";

/**
 * @import {View} from "../core/types.js"
 * @import {Series} from "../parts/chart.js"
 */

const AT_A_TIME = 10;
const USUAL_SPAN = "91";

/** @type {[string, string][]} */
const SPANS = [
  ["30", "30 days"],
  ["91", "3 months"],
  ["364", "A year"],
  ["1826", "Five years"],
];

/** @type {View} */
export async function activityView({ params, signal }) {
  if (overview.sources.length === 0) {
    const next = "Once om-init has connected your assistants, you will see here how much you say to each.";
    return [heading("Activity"), notice("activity", "No chats yet", next)];
  }
  const shown = countIn("shown", AT_A_TIME);
  /** @type {Promise<{days: string[], sources: Series[]}>} */
  const counting = get("activity", { days: params.get("days") ?? USUAL_SPAN }, signal);
  const [{ days, sources }, latest] = await Promise.all([
    counting,
    list("recent", "conversations", { preview: true }, shown, signal),
  ]);
  const turns = sum(sources.map((source) => sum(source.turns)));
  return [
    heading(
      "Activity",
      `${counted(turns, "turn")} in the last ${counted(days.length, "day")}`,
      filter("Span", "days", SPANS, USUAL_SPAN),
    ),
    turns > 0
      ? chart(days, sources)
      : notice("activity", "A quiet time", "Choose a longer span, or see Health."),
    section(
      "Latest chats",
      column(latest.items.map((each) => conversationCard(each, projectLink(each.last.project)))),
      latest.hasMore && more("Show more", { shown: shown + AT_A_TIME }),
    ),
  ];
}
