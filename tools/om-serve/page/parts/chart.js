// The chart of turns by source.
import { isOpen } from "../core/address.js";
import { unfolder } from "./controls.js";
import { h } from "./dom.js";
import { table } from "./widgets.js";
import { number, sourceName, sum } from "./words.js";

/** @typedef {{name: string, turns: number[]}} Series */

const COLOURS = 6;

/**
 * Splits the days into bars of a day, a week or a calendar month.
 * @param {string[]} days @returns {{unit: string, starts: number[], labels: string[]}}
 */
function periods(days) {
  const unit = days.length > 400 ? "month" : days.length > 100 ? "week" : "day";
  /** @param {string} day @param {number} at */
  const isStart = (day, at) =>
    ({ day: true, week: at % 7 === 0, month: at === 0 || day.endsWith("-01") })[unit];
  const starts = days.flatMap((day, at) => (isStart(day, at) ? at : []));
  const format = new Intl.DateTimeFormat("en-GB", {
    day: unit === "month" ? undefined : "numeric",
    month: "short",
    year: unit === "day" ? undefined : "numeric",
  });
  const labels = starts.map((at) => format.format(new Date(`${days[at]}T12:00`)));
  return { unit: `Turns a ${unit}`, starts, labels };
}

/** Rounds up to a round number whose half is an integer. @param {number} most */
function roundUp(most) {
  const unit = 10 ** Math.max(Math.floor(Math.log10(most)) - 1, 0);
  return unit * ([2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80].find((step) => step * unit >= most) ?? 100);
}

/** @param {string[]} days @param {Series[]} sources */
export function chart(days, sources) {
  const { unit, starts, labels } = periods(days);
  const series = sources.slice(0, COLOURS).map(({ name, turns }) => ({ name: sourceName(name), turns }));
  if (sources.length > COLOURS) {
    const rest = sources.slice(COLOURS - 1);
    series[COLOURS - 1] = {
      name: "Others",
      turns: days.map((_, at) => sum(rest.map(({ turns }) => turns[at]))),
    };
  }
  for (const each of series)
    each.turns = starts.map((start, at) => sum(each.turns.slice(start, starts[at + 1])));
  const top = roundUp(Math.max(...labels.map((_, at) => sum(series.map(({ turns }) => turns[at])))));

  // The legend shows the totals of the whole period, or of the bar under the pointer.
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
  const rows = labels.map((label, at) => [label, ...series.map(({ turns }) => number(turns[at]))]);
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
    unfolder("table", "As a table"),
    isOpen("table") && table(unit, ["From", ...series.map(({ name }) => name)], rows.reverse()),
  );
}
