// The Activity view: a chart of turns by source, and the latest conversations.
import { get } from "./api.js";
import { turnCard } from "./cards.js";
import { h, heading, more, notice, select } from "./dom.js";
import { counted, number, refine, sourceName, sum } from "./words.js";

/**
 * @import {Turn, Visit} from "./api.js"
 * @typedef {{name: string, turns: number[]}} Series
 */

/** @type {[string, string][]} */
const SPANS = [
  ["30", "30 days"],
  ["91", "3 months"],
  ["364", "A year"],
  ["1820", "Five years"],
];
const COLOURS = 6;

/** Sums each run of `size` numbers. @param {number[]} numbers @param {number} size */
const binned = (numbers, size) =>
  Array.from({ length: Math.ceil(numbers.length / size) }, (_, at) =>
    sum(numbers.slice(at * size, (at + 1) * size)),
  );

/** Rounds up to a round number whose half is an integer. @param {number} most */
function roundUp(most) {
  const unit = 10 ** Math.max(Math.floor(Math.log10(most)) - 1, 0);
  return unit * ([2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80].find((step) => step * unit >= most) ?? 100);
}

/** @param {string[]} days @param {Series[]} sources */
function chart(days, sources) {
  const size = days.length > 400 ? 28 : days.length > 100 ? 7 : 1;
  const series = sources.slice(0, COLOURS).map(({ name, turns }) => ({ name: sourceName(name), turns }));
  if (sources.length > COLOURS) {
    const rest = sources.slice(COLOURS - 1);
    series[COLOURS - 1] = {
      name: "Others",
      turns: days.map((_, at) => sum(rest.map(({ turns }) => turns[at]))),
    };
  }
  for (const each of series) each.turns = binned(each.turns, size);
  const labels = days
    .filter((_, at) => at % size === 0)
    .map((day) =>
      new Date(`${day}T12:00`).toLocaleDateString("en-GB", {
        day: size < 28 ? "numeric" : undefined,
        month: "short",
        year: size > 1 ? "numeric" : undefined,
      }),
    );
  const top = roundUp(Math.max(...labels.map((_, at) => sum(series.map(({ turns }) => turns[at])))));

  // The legend shows the totals of the whole period, or of the bar under the pointer.
  const unit = size === 1 ? "Turns a day" : size === 7 ? "Turns a week" : "Turns in four weeks";
  const caption = h("figcaption");
  /** @param {number} [at] */
  function describe(at) {
    const counts = series.map(({ name, turns }, colour) =>
      h(
        "span",
        { class: "tag", "data-colour": colour },
        name,
        h("b", {}, number(at === undefined ? sum(turns) : turns[at])),
      ),
    );
    caption.replaceChildren(h("strong", {}, at === undefined ? unit : labels[at]), ...counts);
  }
  describe();

  const bars = labels.map((_, at) =>
    h(
      "div",
      { onpointerenter: () => describe(at) },
      ...series.map(
        ({ turns }, colour) => turns[at] > 0 && h("i", { "data-colour": colour, "--share": turns[at] / top }),
      ),
    ),
  );
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((part) =>
    h("span", {}, labels[Math.round(part * (labels.length - 1))]),
  );
  const rows = labels.map((label, at) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      ...series.map(({ turns }) => h("td", {}, number(turns[at]))),
    ),
  );
  return h(
    "figure",
    { class: "panel chart" },
    caption,
    h(
      "div",
      {
        class: "plot",
        role: "img",
        "aria-label": `${unit}, by source. The table that follows has the numbers.`,
      },
      h("div", { class: "scale" }, ...[top, top / 2, 0].map((value) => h("span", {}, number(value)))),
      h("div", { class: "bars", onpointerleave: () => describe() }, ...bars),
      h("div", { class: "ticks" }, ...ticks),
    ),
    h(
      "details",
      {},
      h("summary", {}, "As a table"),
      h(
        "table",
        {},
        h(
          "thead",
          {},
          h(
            "tr",
            {},
            ...["From", ...series.map(({ name }) => name)].map((name) => h("th", { scope: "col" }, name)),
          ),
        ),
        h("tbody", {}, ...rows.reverse()),
      ),
    ),
  );
}

/** @param {Visit} visit */
export async function activityView({ params, overview, signal }) {
  if (overview.sources.length === 0) {
    const advice = "Once om-init has connected your assistants, you will see here how much you say to each.";
    return [heading("Activity", null), notice("activity", "No chats yet", advice)];
  }
  const span = params.get("days") ?? "91";
  const cards = h("div", { class: "cards single" });
  const load = async (offset = 0) => {
    /** @type {{conversations: {first: Turn, last: Turn, turns: number}[], next_offset?: number}} */
    const part = await get("recent", { offset, preview: true }, signal);
    for (const { first, last, turns } of part.conversations) {
      cards.append(turnCard({ ...first, time: last.time }, counted(turns, "turn")));
    }
    return part.next_offset;
  };
  /** @type {[{days: string[], sources: Series[]}, number | undefined]} */
  const [{ days, sources }, next] = await Promise.all([get("activity", { days: span }, signal), load()]);
  const turns = sum(sources.map((source) => sum(source.turns)));
  return [
    heading(
      "Activity",
      `${counted(turns, "turn")} in the last ${counted(days.length, "day")}`,
      select("Span", SPANS, span, (value) => refine("days", value)),
    ),
    turns > 0
      ? chart(days, sources)
      : notice("activity", "A quiet time", "Choose a longer span, or see Health."),
    h("section", {}, h("h2", {}, "Latest chats"), cards, more("Show more", next, load)),
  ];
}
