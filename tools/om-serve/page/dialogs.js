// The dialogs for adding, editing and forgetting a memory.
import { send } from "./api.js";
import { h, select } from "./dom.js";
import { CATEGORIES, counted, projectName } from "./words.js";

/**
 * @import {Count, Memory, Turn} from "./api.js"
 * @import {Child} from "./dom.js"
 */

/**
 * Shows a dialog. If `act` fails, it stays open and shows the error, so that nothing typed is lost.
 * @template T
 * @param {{title: string, verb: string, danger?: boolean}} words @param {Child[]} content
 * @param {() => Promise<T>} act @returns {Promise<T | null>} Null if it was cancelled.
 */
function ask({ title, verb, danger }, content, act) {
  return new Promise((resolve) => {
    /** @type {T | null} */
    let answer = null;
    const errorLine = h("p", { role: "alert" });
    const submit = h("button", { class: `button ${danger ? "danger" : "primary"}` }, verb);
    const cancel = h(
      "button",
      { class: "button", type: "button", autofocus: danger, onclick: () => dialog.close() },
      "Cancel",
    );
    /** @param {Event} event */
    async function onsubmit(event) {
      event.preventDefault();
      if (submit.disabled) return;
      submit.disabled = cancel.disabled = true;
      try {
        answer = await act();
        dialog.close();
      } catch (error) {
        errorLine.textContent = error instanceof Error ? error.message : String(error);
        submit.disabled = cancel.disabled = false;
      }
    }
    /** @type {HTMLDialogElement} */
    const dialog = h(
      "dialog",
      {
        "aria-label": title,
        oncancel: (event) => submit.disabled && event.preventDefault(),
        onclose: (event) => (event.target.remove(), resolve(answer)),
      },
      h(
        "form",
        { onsubmit },
        h("h2", {}, title),
        ...content,
        errorLine,
        h("div", { class: "controls" }, cancel, submit),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** @param {string} title @param {string} text @param {string} verb */
export const confirm = (title, text, verb) => ask({ title, verb }, [h("p", {}, text)], async () => true);

/**
 * Edits `memory`, or adds one.
 * @param {Memory | null} memory @param {Count[]} [projects] @returns {Promise<Memory | null>} What was stored.
 */
export function askToWrite(memory, projects = []) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    text.form?.requestSubmit();
  }
  const placeholder = "One statement that makes sense alone";
  const text = h("textarea", {
    rows: 3,
    required: true,
    dir: "auto",
    "aria-label": "Memory",
    placeholder,
    onkeydown,
  });
  text.value = memory?.text ?? "";
  const category = select(
    "Category",
    Object.entries(CATEGORIES).map(([name, { one }]) => [name, one]),
    memory?.category ?? "preference",
  );
  /** @type {[string, string][]} */
  const places = projects.filter(({ name }) => name).map(({ name }) => [name, `In ${projectName(name)}`]);
  const project = select("Where it holds", [["", "Everywhere"], ...places], "");

  const save = () => {
    // Unchanged text is not sent, so that later dreams may still reword it.
    const body = { text: text.value === memory?.text ? undefined : text.value, category: category.value };
    return memory
      ? send("PATCH", `memories/${memory.id}`, { body })
      : send("POST", "memories", { body: { ...body, project: project.value } });
  };
  const words = memory
    ? { title: "Edit this memory", verb: "Save" }
    : { title: "Add a memory", verb: "Remember" };
  return ask(words, [text, h("div", { class: "controls" }, category, places.length > 0 && project)], save);
}

/** @param {(string | undefined)[]} texts */
const quoted = (texts) =>
  h("ul", { tabindex: 0 }, ...texts.map((text) => h("li", {}, h("blockquote", { dir: "auto" }, text))));

/**
 * Shows everything that would be deleted, and asks for confirmation.
 * @param {Memory} memory @returns {Promise<boolean>} Whether it is forgotten.
 */
export async function askToForget(memory) {
  const path = `memories/${memory.id}`;
  /** @type {{memories: Memory[], turns: Turn[], mentions: {reach: string, excerpt: string}[]}} */
  const { memories, turns, mentions } = await send("DELETE", path, { query: { dry_run: true } });

  // "all" includes "restating", so each box updates the other.
  const restating = h("input", {
    type: "checkbox",
    onchange: () => void (all.checked &&= restating.checked),
  });
  const all = h("input", { type: "checkbox", onchange: () => void (restating.checked ||= all.checked) });
  /** @param {string} reach @param {HTMLInputElement} box @param {(count: number) => string} words */
  function offer(reach, box, words) {
    const excerpts = mentions.filter((each) => each.reach === reach).map(({ excerpt }) => excerpt);
    return excerpts.length > 0 ? [h("label", {}, box, words(excerpts.length)), quoted(excerpts)] : [];
  }
  const earlier = memories.filter(({ id }) => id !== memory.id).map(({ text }) => text);
  const content = [
    h("p", { class: "fact", dir: "auto" }, memory.text),
    earlier.length > 0 && h("p", {}, "Its history will go with it:"),
    earlier.length > 0 && quoted(earlier),
    turns.length > 0 && h("p", {}, `${counted(turns.length, "turn")} of your chats will go with it:`),
    turns.length > 0 && quoted(turns.map((turn) => turn.user ?? turn.assistant)),
    ...offer(
      "restating",
      restating,
      (count) => `Also forget ${counted(count, "turn")} where it is said again:`,
    ),
    ...offer(
      "all",
      all,
      (count) =>
        `Also forget ${counted(count, "turn or memory", "turns and memories")} where it may come up:`,
    ),
    h("p", {}, "This cannot be undone. Your assistants' own files, and other programs' backups, stay."),
  ];
  const forget = () =>
    send("DELETE", path, {
      query: { mentions: all.checked ? "all" : restating.checked ? "restating" : "none" },
    });
  return (
    (await ask({ title: "Forget this for good?", verb: "Forget", danger: true }, content, forget)) !== null
  );
}
