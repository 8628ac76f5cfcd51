// The cards that show a memory, a turn or a conversation in a list.
import { link } from "../core/address.js";
import { archive, edit } from "../core/changes.js";
import { projectName } from "../core/summary.js";
import { action, actions } from "./controls.js";
import { h } from "./dom.js";
import { askToForget, askToForgetConversation } from "./forgetting.js";
import { icon } from "./icons.js";
import { marked } from "./widgets.js";
import { AUTHORS, CATEGORIES, counted, sourceName, speakerOf, STATUSES, when } from "./words.js";
import { askToEdit } from "./writing.js";

/**
 * @import {Conversation, Memory, Pieces, Query, Turn} from "../core/types.js"
 * @import {Attributes, Child} from "./dom.js"
 */

/** @param {string} key @param {string} label @param {Attributes} attributes @param {Child[]} content */
export const card = (key, label, attributes, ...content) =>
  h(
    "article",
    {
      ...attributes,
      class: `item card ${attributes.class ?? ""}`,
      tabindex: 0,
      "data-key": key,
      "aria-label": label,
    },
    ...content,
  );

/** @param {Child[]} all */
export const grid = (all) => h("div", { class: "cards" }, ...all);

/** @param {Child[]} all */
export const column = (all) => h("div", { class: "cards single" }, ...all);

/**
 * Shows source and time, linked to the conversation.
 * @param {{turn?: string, source?: string, time?: string}} said @param {Query} [toMark] What to mark there.
 */
export function sourceLink({ turn, source, time }, toMark = {}) {
  const words = [icon("chat"), source && sourceName(source), source && time && " · ", time && when(time)];
  if (!turn) return h("span", { class: "source" }, ...words);
  const href = link("conversation", { turn, source, ...toMark });
  return h("a", { class: "source", href, title: "Open the chat" }, ...words);
}

/** @param {Turn} turn @param {Query} [toMark] */
export const turnLink = ({ id, source, time }, toMark) => sourceLink({ turn: id, source, time }, toMark);

/** @param {string | undefined} project */
export const projectLink = (project) =>
  project &&
  h("a", { class: "chip", href: link("projects", { project }), title: project }, projectName(project));

/** The quotes that back a memory as it is worded now. @param {Memory} memory */
const support = (memory) => memory.evidence.filter(({ differs }) => !differs);

/** Where a memory was last said, or who wrote it. @param {Memory} memory */
export function origin(memory) {
  const said = support(memory).at(-1);
  if (said) return sourceLink(said, { memory: memory.id });
  const author = memory.source && memory.by !== "user" ? sourceName(memory.source) : AUTHORS[memory.by];
  const words = memory.evidence.length > 0 ? "Corrected by you" : `From ${author}`;
  return h("span", {}, `${words} · `, when(memory.updated));
}

/** @param {Memory} memory */
export const assistantMark = (memory) =>
  (memory.by === "assistant" || memory.voice === "assistant") &&
  h("span", { class: "state" }, "Written by an assistant");

/** A memory's text, quote and particulars. @param {Memory} memory @param {Child[]} below */
export function memoryContent(memory, ...below) {
  const said = support(memory);
  const quote = said.at(-1)?.quote;
  return [
    h(
      "div",
      { class: "said" },
      h("p", { class: "fact", dir: "auto" }, ...marked(memory.snippets?.text ?? [memory.text])),
      ...below,
      quote &&
        !memory.text.includes(`“${quote.replace(/[.!]+$/, "")}`) &&
        h("blockquote", { dir: "auto" }, quote),
    ),
    h(
      "footer",
      {},
      h("span", { class: "tag" }, CATEGORIES[memory.category].one),
      memory.pinned && h("span", { class: "state" }, icon("pin"), "Pinned"),
      memory.status !== "active" && h("span", { class: "state" }, STATUSES[memory.status]),
      assistantMark(memory),
      projectLink(memory.project),
      origin(memory),
      said.length > 1 && h("span", {}, `said ${said.length}×`),
    ),
  ];
}

/** @param {Memory} memory */
export const forgetAction = ({ id }) =>
  action("forget", "Forget", "f", () => askToForget("this memory", { memories: [id] }));

/** @param {Memory} memory */
export const historyAction = ({ id }) => action("history", "History", "o", link("memory", { id }));

/** What can be done to a memory in its present state. @param {Memory} memory */
export function memoryActions(memory) {
  const { pinned, status } = memory;
  const reword = action("edit", "Edit", "e", () => askToEdit([memory]));
  const pin = () => edit(pinned ? "Unpinned" : "Pinned", [memory], { action: "change", pinned: !pinned });
  if (status === "active") {
    return [
      reword,
      action("pin", pinned ? "Unpin" : "Pin", "p", pin),
      action("archive", "Archive", "a", () => archive(memory)),
    ];
  }
  if (status === "suggested") {
    return [
      action("keep", "Keep", "y", () => edit("Kept", [memory], { action: "keep" })),
      action("dismiss", "Dismiss", "n a", () => edit("Dismissed", [memory], { action: "dismiss" })),
      reword,
    ];
  }
  return [reword, action("restore", "Restore", "r", () => edit("Restored", [memory], { action: "restore" }))];
}

/** @param {Memory} memory */
export const memoryCard = (memory) =>
  card(
    memory.id,
    memory.text,
    { class: "compact", "data-category": memory.category, "data-status": memory.status },
    ...memoryContent(memory),
    actions(...memoryActions(memory), forgetAction(memory), historyAction(memory)),
  );

/** One speaker's part of a turn. @param {string} kind @param {string} name @param {Pieces | string} [text] */
export const line = (kind, name, text) =>
  text &&
  h("p", { class: `line ${kind}` }, h("b", {}, name), h("span", { dir: "auto" }, ...marked([text].flat())));

/**
 * A card that opens its chat wherever it is clicked.
 * @param {Turn} turn @param {HTMLElement} opener @param {Child[]} lines @param {Child[]} notes @param {Child} forget
 */
function chatCard(turn, opener, lines, notes, forget) {
  opener.setAttribute("aria-keyshortcuts", "o");
  /** @param {{target: Element}} event */
  function onclick({ target }) {
    if (!target.closest("a, button") && getSelection()?.isCollapsed) opener.click();
  }
  return card(
    `${turn.source} ${turn.id}`,
    `Chat with ${sourceName(turn.source)}`,
    { class: "compact chat", onclick },
    h("div", { class: "said" }, ...lines),
    h("footer", {}, opener, ...notes),
    actions(forget),
  );
}

/** A turn that a search found. @param {Turn} turn @param {string} q */
export function hitCard(turn, q) {
  const { snippets = {}, source, id } = turn;
  const lines = [
    line("user", speakerOf(turn), snippets.user),
    line("assistant", "Reply", snippets.assistant),
    line("did", "Did", snippets.action),
  ];
  const forget = () => askToForget("this turn", { turns: [{ source, id }] });
  const control = action("forget", "Forget this turn", "f", forget);
  return chatCard(turn, turnLink(turn, { q }), lines, [projectLink(turn.project)], control);
}

/** @param {Conversation} conversation @param {Child} note */
export function conversationCard({ first, last, turns }, note) {
  const lines = [
    line("user", speakerOf(first), first.user),
    line("assistant", turns > 1 ? "Ended" : "Reply", last.assistant),
  ];
  const forget = () => askToForgetConversation(first);
  const control = action("forget", "Forget this conversation", "f", forget);
  const notes = [h("span", {}, counted(turns, "turn")), note];
  return chatCard(first, turnLink({ ...first, time: last.time }), lines, notes, control);
}
