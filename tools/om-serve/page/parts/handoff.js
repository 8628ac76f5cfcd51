// Where the work in a project stood, as om-grep --handoff tells it.
import { isOpen } from "../core/address.js";
import { line } from "./cards.js";
import { copyButton, unfolder } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { advice } from "./widgets.js";
import { counted, sourceName, when } from "./words.js";

/**
 * @typedef {{source: string, time: string, branch?: string, request?: string, latest_request?: string,
 *   outcome?: string, earlier_outcome?: string, cut_off?: boolean, last_words?: string, files?: string[],
 *   open_steps?: string[], more_steps?: number, failing?: {run: string, error?: string}[]}} Work
 */

/** @param {Work} work */
const summary = (work) =>
  h(
    "div",
    { class: "said" },
    h(
      "p",
      { class: "moment" },
      h("b", {}, sourceName(work.source)),
      when(work.time),
      work.branch && h("span", {}, `on ${work.branch}`),
      work.cut_off && h("span", { class: "state" }, "Cut off"),
    ),
    line("whole", "Request", work.request),
    line("whole", "Then", work.latest_request),
    line("whole", "Outcome", work.outcome),
    line("whole", "Before", work.earlier_outcome),
    line("whole", "Was at", work.last_words),
    line("whole assistant", "Files", work.files?.join(", ")),
  );

/** @param {{handoff: string, conversations: Work[]}} answer */
export const handoffPanel = ({ handoff, conversations }) =>
  h(
    "section",
    { class: "panel handoff" },
    h(
      "div",
      { class: "beside" },
      h("h2", {}, "Where the work stood"),
      copyButton("Copy the hand-off", handoff),
    ),
    ...conversations.map(summary),
    unfolder("handoff", "The text that is copied, for any other agent"),
    isOpen("handoff") && h("pre", {}, handoff),
  );

/** What is left of the agents' plans, and the commands that still fail. @param {Work[]} conversations */
export function openSteps(conversations) {
  const entries = conversations.flatMap(({ open_steps: steps = [], more_steps: rest, failing = [] }) => [
    ...steps.map((text) => h("li", { class: "step", dir: "auto" }, text)),
    ...(rest ? [h("li", {}, h("small", {}, `And ${counted(rest, "more step")}`))] : []),
    ...failing.map(({ run, error }) =>
      h(
        "li",
        {},
        icon("warning"),
        h("span", {}, h("code", {}, run), " still fails", error && h("small", {}, error)),
      ),
    ),
  ]);
  return [
    entries.length > 0
      ? h("ul", { class: "open-steps" }, ...entries)
      : advice("The latest work left no plan open and no command failing."),
  ];
}
