// Cards that show a memory or a turn, with their mouse and keyboard actions.
import { send } from "./api.js";
import { askToForget, askToWrite } from "./dialogs.js";
import { byId, h, icon, key, toast } from "./dom.js";
import { AUTHORS, CATEGORIES, link, projectName, sourceName, speakerOf, STATUSES, when } from "./words.js";

/**
 * @import {Memory, Turn} from "./api.js"
 * @import {Child, Icon} from "./dom.js"
 * @typedef {object} Options
 * @property {Child} [above] Shown above the text.
 * @property {Child} [below] Shown below the text.
 * @property {boolean} [labelled] Whether its buttons have text labels.
 * @property {() => unknown} [keep] If set, there is a Keep button that calls it.
 * @property {(now: Memory | null, action: string) => unknown} [changed] `now` is null after forgetting.
 */

/** Highlights every second piece, which is a match. @param {string[]} pieces */
const marked = (pieces) => pieces.map((piece, at) => (at % 2 === 1 ? h("mark", {}, piece) : piece));

/** Shows source and time, linked to the conversation. @param {{turn?: string, source?: string, time?: string}} said */
export function sourceLink({ turn, source, time }) {
  const words = [icon("chat"), source && sourceName(source), source && time && " · ", time && when(time)];
  if (!turn) return h("span", { class: "source" }, ...words);
  return h(
    "a",
    { class: "source", href: link("conversation", { turn, source }), title: "Open the chat" },
    ...words,
  );
}

/** @param {string | undefined} project */
const projectLink = (project) =>
  project && h("a", { class: "project", href: link("", { project }), title: project }, projectName(project));

/** Moves the focus by `step` cards, if possible. @param {Element | null} from @param {number} step */
export function moveFocus(from, step) {
  const cards = [...byId("view").querySelectorAll(".card")];
  const next = cards[cards.findIndex((card) => card === from) + step];
  if (next instanceof HTMLElement) next.focus();
  return next !== undefined;
}

/** Removes a card and moves the focus to a neighbour. @param {HTMLElement} card */
export function dismiss(card) {
  if (card.contains(document.activeElement) && !moveFocus(card, 1) && !moveFocus(card, -1))
    byId("view").focus();
  card.remove();
}

/** The keys work only while the card has the focus. @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const card = /** @type {HTMLElement} */ (event.currentTarget);
  const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key];
  if (step && moveFocus(card, step)) event.preventDefault();
  const pressed = event.key === "Enter" && event.target === card ? "o" : event.key;
  for (const control of card.querySelectorAll("[aria-keyshortcuts]")) {
    if (control.getAttribute("aria-keyshortcuts") !== pressed || !(control instanceof HTMLElement)) continue;
    event.preventDefault();
    if (!event.repeat) control.click();
  }
}

/** @param {Memory} memory @param {Options} [options] */
export function memoryCard(memory, options = {}) {
  const card = h("article", { class: "card", tabindex: 0, onkeydown: onKey });

  /** @param {Memory | null} now @param {string} action */
  function show(now, action) {
    const focused = card.contains(document.activeElement);
    if (now) memory = now;
    draw();
    if (focused) card.focus({ preventScroll: true });
    if (!now) dismiss(card);
    return options.changed?.(now, action);
  }

  const path = () => `memories/${memory.id}`;
  const restore = async () => show(await send("POST", `${path()}/restore`), "restore");
  const pin = async () => show(await send("PATCH", path(), { body: { pinned: !memory.pinned } }), "pin");
  async function archive() {
    await show(await send("POST", `${path()}/archive`), "archive");
    toast("Archived. Assistants are no longer told.", restore);
  }
  const keepSuggestion = async () => show(await send("POST", `${path()}/keep`), "keep");
  // Offers no undo, because restoring a suggestion would make it an active memory.
  async function dismissSuggestion() {
    await show(await send("POST", `${path()}/archive`), "archive");
    toast("Dismissed. It is among the archived memories.");
  }
  async function edit() {
    const edited = await askToWrite(memory);
    if (edited) await show(edited, "edit");
  }
  async function forget() {
    if (await askToForget(memory)) await show(null, "forget");
  }

  /** Ignores further presses while `action` runs, since a write may have to wait for the store.
   * @param {() => unknown} action */
  async function unlessBusy(action) {
    if (card.ariaBusy) return;
    card.ariaBusy = "true";
    try {
      await action();
    } finally {
      card.ariaBusy = null;
    }
  }

  /** @param {Icon} name @param {string} label @param {string} shortcut @param {string | (() => unknown)} target */
  function control(name, label, shortcut, target) {
    const attributes = {
      class: name,
      "aria-label": !options.labelled && label,
      "aria-keyshortcuts": shortcut,
    };
    const content = options.labelled ? [icon(name), label, key(shortcut)] : [icon(name)];
    const title = `${label} (${shortcut})`;
    return typeof target === "string"
      ? h("a", { ...attributes, title, href: target }, ...content)
      : h("button", { ...attributes, title, onclick: () => unlessBusy(target) }, ...content);
  }

  function draw() {
    const said = memory.evidence.at(-1);
    const active = memory.status === "active";
    const suggested = memory.status === "suggested";
    const keep = suggested ? keepSuggestion : options.keep;
    // If the text of the memory is the quote itself, the quote is not repeated.
    const quote = said?.quote && !memory.text.endsWith(`“${said.quote}”`) && said.quote;
    const author = memory.source && memory.by !== "user" ? sourceName(memory.source) : AUTHORS[memory.by];
    card.dataset.category = memory.category;
    card.dataset.status = memory.status;
    card.setAttribute("aria-label", memory.text);
    card.classList.toggle("labelled", options.labelled === true);
    card.replaceChildren(
      h(
        "div",
        { class: "said" },
        options.above,
        h("p", { class: "fact", dir: "auto" }, ...marked(memory.snippets?.text ?? [memory.text])),
        options.below,
        quote && h("blockquote", { dir: "auto" }, quote),
      ),
      h(
        "footer",
        {},
        h("span", { class: "tag" }, CATEGORIES[memory.category].one),
        memory.pinned && h("span", { class: "state" }, icon("pin"), "Pinned"),
        !active && h("span", { class: "state" }, STATUSES[memory.status]),
        (memory.by === "assistant" || memory.voice === "assistant") &&
          h("span", { class: "state" }, "Written by an assistant"),
        projectLink(memory.project),
        said ? sourceLink(said) : h("span", {}, `From ${author} · `, when(memory.updated)),
        memory.evidence.length > 1 && h("span", {}, `said ${memory.evidence.length}×`),
      ),
      h(
        "div",
        { class: "actions" },
        keep && control("keep", "Keep", "y", keep),
        suggested && control("archive", "Dismiss", "a", dismissSuggestion),
        control("edit", "Edit", "e", edit),
        active && control("pin", memory.pinned ? "Unpin" : "Pin", "p", pin),
        active && control("archive", "Archive", "a", archive),
        !active && !suggested && control("restore", "Restore", "r", restore),
        control("forget", "Forget", "f", forget),
        control("history", "History", "o", link("memory", { id: memory.id })),
      ),
    );
  }

  draw();
  return card;
}

/** @param {Turn} turn @param {Child} [note] */
export function turnCard(turn, note) {
  /** @param {"user" | "assistant" | "action"} part @param {string} name @param {string} [whole] */
  const line = (part, name, whole) => {
    const pieces = turn.snippets ? turn.snippets[part] : whole && [whole];
    const kind = `line ${part}${turn.snippets ? " excerpt" : ""}`;
    return pieces && h("p", { class: kind }, h("b", {}, name), h("span", { dir: "auto" }, ...marked(pieces)));
  };
  const source = sourceLink({ turn: turn.id, source: turn.source, time: turn.time });
  source.setAttribute("aria-keyshortcuts", "o");
  return h(
    "article",
    {
      class: "card turn",
      tabindex: 0,
      onkeydown: onKey,
      "aria-label": `Chat with ${sourceName(turn.source)}`,
    },
    h(
      "div",
      { class: "said" },
      line("user", speakerOf(turn), turn.user),
      line("assistant", "Reply", turn.assistant),
      line("action", "Did"),
    ),
    h("footer", {}, source, projectLink(turn.project), note && h("span", {}, note)),
  );
}
