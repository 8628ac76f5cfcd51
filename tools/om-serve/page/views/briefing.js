// The Briefing view: exactly what a new session would be told, and what recent sessions were given.
import { countIn, here, isOpen, link, linkWith } from "../core/address.js";
import { get, list } from "../core/api.js";
import { archive } from "../core/changes.js";
import { overview, projectName } from "../core/summary.js";
import { origin, projectLink, turnLink } from "../parts/cards.js";
import { action, actions, copyButton, more, projectFilter, unfolder } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { askToForget } from "../parts/forgetting.js";
import { advice, heading, notice, section } from "../parts/widgets.js";
import { counted, listed, memories, number, sourceName, STATUSES, sum, when } from "../parts/words.js";
import { askToEdit } from "../parts/writing.js";

/**
 * @import {Memory, Turn, View} from "../core/types.js"
 * @import {Child} from "../parts/dom.js"
 * @typedef {{text: string, kind: string, memory?: Memory, turns?: Turn[]}} Line
 * @typedef {{text: string, profile: string, excluded?: boolean, tokens: number, budget: number, lines: Line[]}} Briefing
 * @typedef {{time: string, occasion: string, memories: (Memory & {changed?: boolean, was?: string})[], turns: Turn[],
 *   forgotten: number}} Given
 * @typedef {{id: string, agent: string, project?: {path: string}, time: string, first?: Turn, given: Given[]}} Session
 */

const AT_A_TIME = 10;
const SOURCES_SHOWN = 1;

/** @type {Record<string, string>} */
const OCCASIONS = {
  start: "As it opened",
  prompt: "With a prompt",
  failure: "After a command failed",
  tool: "When it asked",
};

/** @param {string} key @param {string} text @param {Child[]} sources @param {Child[]} controls */
const row = (key, text, sources, controls) =>
  h(
    "li",
    { class: "item", tabindex: 0, "data-key": key },
    h("span", { class: "text", dir: "auto" }, text),
    h("small", {}, ...sources),
    actions(...controls),
  );

/** @param {string} key @param {string} text @param {Memory} memory @param {Child} [note] */
function memoryRow(key, text, memory, note) {
  const controls = [
    action("edit", "Edit", "e", () => askToEdit([memory])),
    memory.status === "active" && action("dismiss", "Remove", "a", () => archive(memory)),
  ];
  return row(key, text, [note, origin(memory)], controls);
}

/** A quote from chats can be removed only by forgetting its turns. @param {string} key @param {string} text @param {Turn[]} turns */
function turnsRow(key, text, turns) {
  const what = turns.length === 1 ? "this turn" : `these ${turns.length} turns`;
  const forget = () => askToForget(what, { turns: turns.map(({ source, id }) => ({ source, id })) });
  const rest = turns.length > SOURCES_SHOWN && h("span", {}, `and ${turns.length - SOURCES_SHOWN} more`);
  const sources = [...turns.slice(0, SOURCES_SHOWN).map((turn) => turnLink(turn)), rest];
  return row(key, text, sources, [action("forget", "Forget", "f", forget)]);
}

/**
 * Forgetting a turn would not remove a usual command, because an earlier run would take its place.
 * @param {string} key @param {string} text @param {Turn[]} turns
 */
function commandsRow(key, text, turns) {
  const setting = h("code", {}, `"hide_commands_in": ${JSON.stringify([here().params.get("project")])}`);
  const how = h("span", {}, "To leave this line out, list the project in your config.json: ", setting);
  const sources = [...turns.map((turn) => turnLink(turn)), isOpen("commands") && how];
  return row(key, text, sources, [unfolder("commands", "Remove")]);
}

/** @param {Line} line @param {number} at */
function lineRow({ text, kind, memory, turns }, at) {
  if (memory) return memoryRow(memory.id, text, memory);
  if (turns?.length && kind === "commands") return commandsRow(`line ${at}`, text, turns);
  if (turns?.length) return turnsRow(`line ${at}`, text, turns);
  return h("li", { "data-kind": kind }, h("span", { class: "text", dir: "auto" }, text));
}

/** @param {Briefing} briefing @param {string | null} project */
function block({ text, lines, tokens, budget, excluded, profile }, project) {
  if (excluded) return notice("briefing", "Nothing", "Your settings keep OneMemory out of this project.");
  const where = project ? `in ${projectName(project)}` : "outside any project";
  if (profile !== overview.profile) {
    const there = h("a", { href: linkWith({ profile }) }, `See what it is told`);
    return notice("briefing", `A session ${where} uses the profile ${profile}`, there);
  }
  if (!text)
    return notice("briefing", "Nothing yet", "What you keep or add will be told to each new session.");
  return h(
    "section",
    { class: "panel" },
    h(
      "div",
      { class: "beside" },
      h(
        "div",
        {},
        h("h2", {}, `A new session ${where}`),
        h("small", {}, `About ${number(tokens)} of the ${number(budget)} tokens allowed.`),
      ),
      copyButton("Copy", text),
    ),
    h("ol", { class: "told block" }, ...lines.map(lineRow)),
  );
}

/** @param {Given} given @param {string} key */
function givenPart({ time, occasion, memories: told, turns, forgotten }, key) {
  /** @param {Given["memories"][number]} memory */
  function since({ status, changed }) {
    const words = status === "active" ? changed && "Reworded since" : `${STATUSES[status]} since`;
    return words && h("span", { class: "state" }, words);
  }
  return h(
    "div",
    {},
    h("p", { class: "moment" }, h("b", {}, OCCASIONS[occasion] ?? occasion), when(time)),
    h(
      "ul",
      { class: "told" },
      ...told.map((memory) =>
        memoryRow(`${key} ${memory.id}`, memory.was ?? memory.text, memory, since(memory)),
      ),
      ...turns.map((turn) =>
        turnsRow(`${key} ${turn.id}`, `From the turn “${turn.user ?? turn.assistant}”`, [turn]),
      ),
      forgotten > 0 && h("li", {}, h("small", {}, `And ${number(forgotten)} that you have since forgotten`)),
    ),
  );
}

/** @param {Session} session */
function sessionPanel({ id, agent, project, time, first, given }) {
  const told = new Set(given.flatMap((each) => each.memories.map((memory) => memory.id))).size;
  const quoted = new Set(given.flatMap((each) => each.turns.map((turn) => turn.id))).size;
  const forgotten = sum(given.map((each) => each.forgotten));
  const counts = [
    told > 0 && memories(told),
    quoted > 0 && `words from ${counted(quoted, "turn")}`,
    forgotten > 0 && `${number(forgotten)} since forgotten`,
  ].flatMap((each) => each || []);
  const part = `session ${agent} ${id}`;
  return h(
    "li",
    { class: "item panel session", tabindex: -1, "data-key": part },
    h("p", { class: "moment" }, h("b", {}, sourceName(agent)), when(time), projectLink(project?.path)),
    first &&
      h(
        "a",
        {
          class: "opening",
          dir: "auto",
          href: link("conversation", { turn: first.id, source: first.source }),
        },
        first.user || "Open the chat",
      ),
    unfolder(part, `Was given ${listed(counts) || "nothing"}`),
    ...(isOpen(part) ? given.map((each, at) => givenPart(each, `${part} ${at}`)) : []),
  );
}

/** @type {View} */
export async function briefingView({ params, signal }) {
  const project = params.get("project");
  const shown = countIn("shown", AT_A_TIME);
  const [briefing, sessions] = await Promise.all([
    get("briefing", { project }, signal),
    list("sessions", "sessions", { project }, shown, signal),
  ]);
  return [
    heading(
      "What assistants are told",
      "Word for word, and where each line came from",
      projectFilter("Outside any project"),
    ),
    block(briefing, project),
    section(
      project ? `Recent sessions in ${projectName(project)}` : "Recent sessions",
      sessions.items.length > 0
        ? h("ul", { class: "cards single" }, ...sessions.items.map(sessionPanel))
        : advice("Once a session on this machine is given something, it is listed here."),
      sessions.hasMore && more("Earlier sessions", { shown: shown + AT_A_TIME }),
    ),
  ];
}
