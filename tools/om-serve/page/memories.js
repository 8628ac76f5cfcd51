// The views that list memories by category, by project and by search.
import { get } from "./api.js";
import { memoryCard, turnCard } from "./cards.js";
import { announce, command, h, heading, more, notice, select } from "./dom.js";
import { CATEGORIES, counted, link, memories, number, projectName, refine, sum } from "./words.js";

/** @import {Memory, Overview, Query, Turn, Visit} from "./api.js" */

const PER_CATEGORY = 4;

/**
 * Lists the memories that match the query, one page at a time.
 * @param {Query} query @param {AbortSignal} signal @returns {Promise<{total: number, list: HTMLElement}>}
 */
export async function listMemories(query, signal) {
  const cards = h("div", { class: "cards" });
  const load = async (offset = 0) => {
    const part = await get("memories", { ...query, offset, limit: 40 }, signal);
    cards.append(...part.memories.map((/** @type {Memory} */ memory) => memoryCard(memory)));
    return part;
  };
  const first = await load();
  const button = more("Show more", first.next_offset, async (offset) => (await load(offset)).next_offset);
  return { total: first.total, list: h("div", {}, cards, button) };
}

/** @param {Visit} visit */
export function projectChoice({ params, overview }) {
  const current = params.get("project") ?? "";
  const projects = new Set([current, ...overview.projects.map(({ name }) => name)].filter(Boolean));
  /** @type {[string, string][]} */
  const options = [...projects].map((project) => [project, projectName(project)]);
  return (
    projects.size > 0 &&
    select("Project", [["", "All projects"], ...options], current, (value) => refine("project", value))
  );
}

/** @param {Visit} visit */
function choices(visit) {
  /** @type {[string, string][]} */
  const categories = Object.entries(CATEGORIES).map(([name, { all }]) => [name, all]);
  /** @type {[string, string][]} */
  const states = [
    ["", "Current"],
    ["pinned", "Pinned"],
    ["suggested", "Suggested"],
    ["superseded", "Superseded"],
    ["archived", "Archived"],
  ];
  return [
    select("Category", [["", "All categories"], ...categories], visit.params.get("category") ?? "", (value) =>
      refine("category", value),
    ),
    projectChoice(visit),
    select("Status", states, visit.params.get("show") ?? "", (value) => refine("show", value)),
  ];
}

/** @param {Overview} overview */
function welcome(overview) {
  const turns = sum(overview.sources.map(({ count }) => count));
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

/** Lists the latest few memories of each category. @param {Visit} visit */
async function byCategory({ params, signal }) {
  const project = params.get("project");
  const sections = Object.entries(CATEGORIES).map(async ([category, { all, about }]) => {
    const part = await get("memories", { category, project, limit: PER_CATEGORY }, signal);
    const href = link("", { category, project });
    const list = h(
      "section",
      { class: "category-group", "data-category": category },
      h(
        "header",
        {},
        h("h2", { class: "tag" }, all),
        h("p", {}, about),
        part.total > PER_CATEGORY && h("a", { href }, `All ${number(part.total)} →`),
      ),
      h(
        "div",
        { class: "cards" },
        ...part.memories.map((/** @type {Memory} */ memory) => memoryCard(memory)),
      ),
    );
    return { total: part.total, list };
  });
  const filled = (await Promise.all(sections)).filter(({ total }) => total > 0);
  return {
    total: sum(filled.map(({ total }) => total)),
    list: h("div", {}, ...filled.map(({ list }) => list)),
  };
}

/** @param {Visit} visit */
export async function memoriesView(visit) {
  const { params, overview, signal } = visit;
  if (overview.active + overview.suggested + overview.archived + overview.superseded === 0)
    return welcome(overview);

  const [category, project, show] = ["category", "project", "show"].map((name) => params.get(name));
  const state = show === "pinned" ? { pinned: true } : { status: show };
  const { total, list } = await (category || show
    ? listMemories({ category, project, ...state }, signal)
    : byCategory(visit));

  const names = [project && projectName(project), category && CATEGORIES[category].all].filter(Boolean);
  const turns = sum(overview.sources.map(({ count }) => count));
  const origin =
    params.size === 0 && turns > 0
      ? `, from ${counted(turns, "turn")} in ${counted(overview.sources.length, "source")}`
      : "";
  const [title, count] =
    show === "suggested"
      ? ["Suggestions", counted(total, "suggestion")]
      : ["What your assistants know", memories(total)];
  const advice =
    params.size === 0 && overview.suggested > 0
      ? h("a", { href: link("review") }, `Review ${counted(overview.suggested, "suggestion")}`)
      : "Try another category, project or status.";
  return [
    heading(names.join(" · ") || title, count + origin, ...choices(visit)),
    total > 0 ? list : notice("memories", "None here", advice),
  ];
}

/** @param {Visit} visit */
export async function searchView({ params, signal }) {
  const words = params.get("q") ?? "";
  // The last word may be incomplete, so it is searched as a prefix.
  const q = /[\p{L}\p{N}]{2}$/u.test(words) ? `${words}*` : words;

  /** @param {string} kind @param {string} title @param {number} limit */
  async function section(kind, title, limit) {
    const cards = h("div", { class: kind === "turn" ? "cards single" : "cards" });
    const shown = new Set();
    const load = async (offset = 0) => {
      /** @type {{results: (Memory | Turn)[], next_offset?: number}} */
      const part = await get("search", { q, kind, offset, limit, preview: true }, signal);
      for (const hit of part.results) {
        // Each page is ranked separately, so a hit may repeat.
        if (shown.has(`${hit.source} ${hit.id}`)) continue;
        shown.add(`${hit.source} ${hit.id}`);
        cards.append(hit.kind === "turn" ? turnCard(hit) : memoryCard(hit));
      }
      return part.next_offset;
    };
    const button = more(`More ${title.toLowerCase()}`, await load(), load);
    return shown.size > 0 && h("section", {}, h("h2", {}, title), cards, button);
  }

  const sections = await Promise.all([section("memory", "Memories", 6), section("turn", "Chats", 10)]);
  const found = sections.filter((each) => each !== false);
  announce(found.length > 0 ? "There are results. The down arrow goes to them." : "Nothing was found.");
  const advice = 'Try other words. Dates such as last week, and "exact phrases", work too.';
  return [
    heading(`Results for “${words.trim()}”`, null),
    ...(found.length > 0 ? found : [notice("search", "Nothing was found", advice)]),
  ];
}
