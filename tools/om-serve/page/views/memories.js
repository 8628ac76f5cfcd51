// The Memories view: what is remembered, by category, project and status.
import { countIn, link, linkWith } from "../core/address.js";
import { list } from "../core/api.js";
import { overview, projectName } from "../core/summary.js";
import { grid, memoryCard } from "../parts/cards.js";
import { command, filter, more, projectFilter } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { heading, notice } from "../parts/widgets.js";
import { CATEGORIES, counted, memories, number, sum } from "../parts/words.js";

/** @import {Query, View} from "../core/types.js" */

const AT_A_TIME = 40;
const PER_CATEGORY = 4;
// In this order a memory stays in its place when it is edited.
const ORDER = "created";

/** @type {[string, string][]} */
const STATES = [
  ["", "Current"],
  ["pinned", "Pinned"],
  ["suggested", "Suggested"],
  ["superseded", "Superseded"],
  ["archived", "Archived"],
];

/** Lists as many of the matching memories as the address asks for. @param {Query} query @param {AbortSignal} signal */
export async function listMemories(query, signal) {
  const shown = countIn("shown", AT_A_TIME);
  const { items, total, hasMore } = await list(
    "memories",
    "memories",
    { ...query, order: ORDER },
    shown,
    signal,
  );
  const button = hasMore && more("Show more", { shown: shown + AT_A_TIME });
  return { total, content: [grid(items.map(memoryCard)), button] };
}

/** Lists the latest few memories of each category. @param {string | null} project @param {AbortSignal} signal */
async function byCategory(project, signal) {
  const sections = Object.entries(CATEGORIES).map(async ([category, { all, about }]) => {
    const { items, total, hasMore } = await list(
      "memories",
      "memories",
      { category, project, order: ORDER },
      PER_CATEGORY,
      signal,
    );
    const rest =
      hasMore && h("a", { href: linkWith({ category }), "data-key": category }, `All ${number(total)} →`);
    const content = h(
      "section",
      { class: "category-group", "data-category": category },
      h("header", {}, h("h2", { class: "tag" }, all), h("p", {}, about), rest),
      grid(items.map(memoryCard)),
    );
    return { total, content };
  });
  const filled = (await Promise.all(sections)).filter(({ total }) => total > 0);
  return { total: sum(filled.map(({ total }) => total)), content: filled.map(({ content }) => content) };
}

/** @param {number} turns */
function welcome(turns) {
  /** @param {string} title @param {string} text @param {string} line */
  const step = (title, text, line) => h("li", {}, h("h2", {}, title), h("p", {}, text), command(line));
  return [
    heading(
      "Nothing is remembered yet",
      turns > 0
        ? `${counted(turns, "turn")} of chat can be searched, but no dream has found a lasting fact there.`
        : "Tell one assistant, and they all know. What they learn will show here, for you to keep or correct.",
    ),
    h(
      "ol",
      { class: "steps" },
      step(
        "Connect your assistants",
        "Finds Claude Code, Codex, Cursor and others, asks before it changes anything, and reads your past chats.",
        "om-init",
      ),
      step(
        "Bring your web chats",
        "Download your data from ChatGPT or Claude, and import the archive as it is.",
        "om-parse export.zip | om-score --quiet; om-dream",
      ),
      step("Or just say it", "Press Add above, or use a terminal.", 'om-edit add "Prefers tea to coffee."'),
    ),
  ];
}

/** @type {View} */
export async function memoriesView({ params, signal }) {
  const { active, suggested, archived, superseded, sources } = overview;
  const turns = sum(sources.map(({ count }) => count));
  if (active + suggested + archived + superseded === 0) return welcome(turns);

  const [category, project, show] = ["category", "project", "show"].map((name) => params.get(name));
  const state = show === "pinned" ? { pinned: true } : { status: show };
  const { total, content } = await (category || show
    ? listMemories({ category, project, ...state }, signal)
    : byCategory(project, signal));

  const stateName = show && STATES.find(([value]) => value === show)?.[1];
  const names = [project && projectName(project), category && CATEGORIES[category].all, stateName].filter(
    Boolean,
  );
  const isWhole = names.length === 0;
  const origin =
    isWhole && turns > 0 ? `, from ${counted(turns, "turn")} in ${counted(sources.length, "source")}` : "";
  const next =
    isWhole && suggested > 0
      ? h("a", { href: link("review") }, `Review ${counted(suggested, "suggestion")}`)
      : "Try another category, project or status.";
  /** @type {[string, string][]} */
  const categories = Object.entries(CATEGORIES).map(([name, { all }]) => [name, all]);
  return [
    heading(
      names.join(" · ") || "What your assistants know",
      (show === "suggested" ? counted(total, "suggestion") : memories(total)) + origin,
      filter("Category", "category", [["", "All categories"], ...categories]),
      projectFilter("All projects"),
      filter("Status", "show", STATES),
    ),
    ...(total > 0 ? content : [notice("memories", "None here", next)]),
  ];
}
