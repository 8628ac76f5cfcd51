// The cards of the Review view, each of which is settled with one key.
import { here, isOpen } from "../core/address.js";
import { edit } from "../core/changes.js";
import { passOver } from "../core/place.js";
import { refine } from "../core/screen.js";
import { projectName, projects } from "../core/summary.js";
import {
  assistantMark,
  card,
  forgetAction,
  historyAction,
  line,
  memoryContent,
  origin,
  sourceLink,
} from "./cards.js";
import { action, actions } from "./controls.js";
import { h } from "./dom.js";
import { CATEGORIES, when } from "./words.js";
import { askToEdit, unquoted, whereItHolds } from "./writing.js";

/**
 * @import {Edit} from "../core/changes.js"
 * @import {Memory} from "../core/types.js"
 * @typedef {{turn: string, source: string, time: string, project?: {path: string}, before: string, quote: string,
 *   after: string, reply?: string, asked?: string, title?: string}} Said
 * @typedef {{memory: Memory, said?: Said}} Suggestion
 * @typedef {{action: string, time: string, memory: Memory, replaces: Memory[]}} Change
 */

const CONTEXT_CHARACTERS = 140;
const QUESTION_CHARACTERS = 80;

const CHANGES = new Map([
  ["added", "New"],
  ["restored", "True again"],
  ["archived", "Taken back"],
]);

/** @param {string} verb @param {Memory[]} group @param {Edit} what */
const settle = (verb, group, what) => (/** @type {HTMLElement} */ item) => {
  const settled = edit(verb, group, what);
  passOver(item);
  return settled;
};

/** Keeps a project's memory for everywhere, or the reverse. @param {Memory[]} group @param {string} [saidIn] */
function moveAction(group, saidIn) {
  const project = group.some((memory) => memory.project) ? "" : saidIn;
  if (project === undefined)
    return projects.length > 0 && action("projects", "Keep in a project…", "m", () => askToEdit(group));
  const where = whereItHolds(project);
  const move = settle(`Kept ${where}`, group, { action: "change", project });
  return action(project ? "projects" : "everywhere", `Keep ${where}`, "m", move);
}

/** The end of a text, from the start of a word. @param {string} text @param {number} length */
function ending(text, length) {
  const characters = [...text];
  if (characters.length <= length) return text;
  const end = characters.slice(-length).join("");
  return end.replace(/^\S{0,20}/u, "…");
}

/** The user's sentence among the words around it. @param {Said} said */
function inContext({ before, quote, after }) {
  const rest = [...after];
  return h(
    "p",
    { class: "sentence", dir: "auto" },
    ending(before, CONTEXT_CHARACTERS),
    h("mark", {}, quote),
    rest.length > CONTEXT_CHARACTERS
      ? rest
          .slice(0, CONTEXT_CHARACTERS)
          .join("")
          .replace(/\S{0,20}$/u, "…")
      : after,
  );
}

/** @param {Suggestion} suggestion */
function exchange({ memory, said }) {
  if (!said) return [h("p", { class: "fact", dir: "auto" }, memory.text)];
  const isVerbatim = [said.quote, said.quote.replace(/[.!]+$/, "")].includes(unquoted(memory.text));
  return [
    line("assistant whole", "Before", ending(said.asked ?? "", QUESTION_CHARACTERS)),
    h("div", { class: "line" }, h("b", {}, memory.voice === "assistant" ? "Said" : "You"), inContext(said)),
    line("assistant", "Reply", said.reply),
    !isVerbatim && line("kept whole", "Keep as", memory.text),
  ];
}

/** The other suggestions of a group. @param {string[]} ids Of the whole group. @param {Suggestion[]} others */
const likeOnes = (ids, others) =>
  h(
    "div",
    { class: "like" },
    h(
      "p",
      {},
      `And ${others.length} like it. `,
      h(
        "button",
        {
          "aria-keyshortcuts": "s",
          onclick: () => refine({ open: [...here().params.getAll("open"), ...ids] }),
        },
        "Settle each apart ",
        h("kbd", {}, "s"),
      ),
    ),
    h(
      "ul",
      {},
      ...others.map(({ memory }) =>
        h(
          "li",
          {},
          h("span", { dir: "auto" }, memory.text),
          h("small", {}, memory.project && `${projectName(memory.project)} · `, origin(memory)),
        ),
      ),
    ),
  );

/** @param {Suggestion[]} suggestions */
function suggestionCard(suggestions) {
  const [{ memory, said }, ...others] = suggestions;
  const group = suggestions.map((each) => each.memory);
  const all = others.length > 0 ? ` all ${group.length}` : "";
  const source = said ? sourceLink(said, { memory: memory.id }) : origin(memory);
  if (said) source.setAttribute("aria-keyshortcuts", "o");
  const isFromOneProject = others.every((each) => each.said?.project?.path === said?.project?.path);
  const isOpening = said?.title && (said.before + said.quote).startsWith(said.title.slice(0, 20));
  return card(
    memory.id,
    memory.text,
    { class: "suggestion", "data-category": memory.category },
    h(
      "header",
      {},
      h("span", { class: "tag" }, `${CATEGORIES[memory.category].one}, ${whereItHolds(memory.project)}`),
      assistantMark(memory),
      source,
      !isOpening && said?.title && h("span", { class: "title", dir: "auto" }, `in “${said.title}”`),
    ),
    h("div", { class: "said" }, ...exchange(suggestions[0])),
    others.length > 0 &&
      likeOnes(
        group.map(({ id }) => id),
        others,
      ),
    actions(
      action("keep", `Keep${all}`, "y", settle(`Kept${all}`, group, { action: "keep" })),
      action("dismiss", `Dismiss${all}`, "n a", settle(`Dismissed${all}`, group, { action: "dismiss" })),
      action("edit", all ? "Reword as one" : "Reword", "e", () => askToEdit(group)),
      moveAction(group, isFromOneProject ? said?.project?.path : undefined),
      !all && forgetAction(memory),
    ),
  );
}

/** One card for a group, or one for each of its suggestions once it is taken apart. @param {Suggestion[]} group */
export function suggestionCards(group) {
  const isApart = group.some(({ memory }) => isOpen(memory.id));
  return isApart ? group.map((each) => suggestionCard([each])) : [suggestionCard(group)];
}

/** @param {Change} change */
export function changeCard({ action: what, time, memory, replaces }) {
  const label = what === "added" && replaces.length > 0 ? "Changed" : (CHANGES.get(what) ?? "Changed");
  const before = replaces.map(({ text }) =>
    h("p", { class: "was" }, "Before: ", h("s", { dir: "auto" }, text)),
  );
  const isActive = memory.status === "active";
  const reject = isActive
    ? settle("Dismissed", [memory], { action: "dismiss" })
    : settle("Restored", [memory], { action: "restore" });
  return card(
    memory.id,
    `${label}: ${memory.text}`,
    { "data-category": memory.category, "data-status": memory.status },
    h("header", {}, h("b", { class: "state" }, label), when(time)),
    ...memoryContent(memory, ...before),
    actions(
      action("keep", isActive ? "Keep" : "Agree", "y", settle("Kept", [memory], { action: "keep" })),
      isActive ? action("dismiss", "Dismiss", "n a", reject) : action("restore", "Restore", "r n", reject),
      action("edit", "Reword", "e", () => askToEdit([memory])),
      isActive && moveAction([memory]),
      forgetAction(memory),
      historyAction(memory),
    ),
  );
}
