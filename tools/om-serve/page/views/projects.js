// The Projects view: every project, or one project's hand-off, commands and conversations.
import { countIn, link } from "../core/address.js";
import { get, list } from "../core/api.js";
import { projectAt, projectName, projects } from "../core/summary.js";
import { card, column, conversationCard, grid, sourceLink } from "../parts/cards.js";
import { command, more } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { handoffPanel, openSteps } from "../parts/handoff.js";
import { icon } from "../parts/icons.js";
import { advice, heading, notice, section } from "../parts/widgets.js";
import { counted, listed, memories, sourceName, when } from "../parts/words.js";

/**
 * @import {Conversation, Project, View} from "../core/types.js"
 * @typedef {{run: string, times: number, time: string, source: string, turn?: string}} Command
 */

const AT_A_TIME = 20;
const COMMANDS_AT_A_TIME = 5;

/** @param {Project} project */
function projectCard({ path, name, conversations, memories: known, sources, time }) {
  const opener = h(
    "a",
    { href: link("projects", { project: path }), "aria-keyshortcuts": "o", tabindex: -1 },
    name,
  );
  return card(
    path,
    name,
    { class: "project" },
    h("div", { class: "said" }, h("h2", { class: "fact" }, opener), h("code", {}, path)),
    h(
      "footer",
      {},
      when(time),
      h("span", {}, counted(conversations, "conversation")),
      h("span", {}, memories(known)),
      h("span", {}, listed(sources.map(sourceName))),
    ),
  );
}

function allProjects() {
  const title = heading("Projects", "Where the work stands, whichever agent did it");
  const next = "A folder shows here once you have worked in it with a coding agent.";
  return [
    title,
    projects.length > 0 ? grid(projects.map(projectCard)) : notice("projects", "No projects yet", next),
  ];
}

/** @param {Command[]} commands @param {number} shown One more than that is fetched, to tell whether there are more. */
function commandList(commands, shown) {
  if (commands.length === 0) return [advice("No agent has run a command here yet.")];
  /** @param {Command} each @param {number} at */
  const item = (each, at) =>
    h(
      "li",
      { class: "item", tabindex: -1, "data-key": `command ${at}` },
      command(each.run),
      h("small", {}, `${counted(each.times, "time")} · `, sourceLink(each)),
    );
  return [
    h("ul", { class: "commands" }, ...commands.slice(0, shown).map(item)),
    commands.length > shown && more("More commands", { commands: shown + COMMANDS_AT_A_TIME }),
  ];
}

/** @param {Conversation[]} conversations The newest first. */
function timeline(conversations) {
  /** @type {Map<string, HTMLElement[]>} */
  const days = new Map();
  for (const each of conversations) {
    const day = new Date(each.last.time).toLocaleDateString("en-GB", { dateStyle: "full" });
    const note = !each.first.project && !each.last.project && h("span", {}, "Names this project");
    days.set(day, [...(days.get(day) ?? []), conversationCard(each, note)]);
  }
  const entries = [...days].map(([day, cards]) =>
    h("li", {}, h("h3", { class: "moment" }, day), column(cards)),
  );
  return h("ol", { class: "timeline" }, ...entries);
}

/** @type {View} */
export async function projectsView({ params, signal }) {
  const project = params.get("project");
  if (!project) return allProjects();

  const [shown, commandsShown] = [countIn("shown", AT_A_TIME), countIn("commands", COMMANDS_AT_A_TIME)];
  const [work, { commands }, recent] = await Promise.all([
    get("handoff", { project }, signal),
    get("commands", { project, limit: commandsShown + 1 }, signal),
    list("recent", "conversations", { project, named: true, preview: true }, shown, signal),
  ]);
  const known = projectAt(project)?.memories ?? 0;
  const title = heading(
    projectName(project),
    h("code", {}, project),
    h("a", { class: "button", href: link("", { project }) }, icon("memories"), memories(known)),
    h(
      "a",
      { class: "button", href: link("briefing", { project }) },
      icon("briefing"),
      "What assistants are told",
    ),
  );
  if (recent.items.length === 0)
    return [
      title,
      notice("projects", "No conversations here", "Work in this folder with any agent, and it shows here."),
    ];
  return [
    title,
    work.conversations.length > 0 && handoffPanel(work),
    h(
      "div",
      { class: "halves" },
      section("Open steps", ...openSteps(work.conversations)),
      section("Commands that worked", ...commandList(commands, commandsShown)),
    ),
    section(
      counted(recent.total, "conversation"),
      timeline(recent.items),
      recent.hasMore && more("Earlier conversations", { shown: shown + AT_A_TIME }),
    ),
  ];
}
