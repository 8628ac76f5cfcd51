// The dialogs for adding and for rewording a memory.
import { here } from "../core/address.js";
import { Trouble } from "../core/api.js";
import { add, edit } from "../core/changes.js";
import { projectName } from "../core/summary.js";
import { projectChoices } from "./controls.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { advice, options } from "./widgets.js";
import { CATEGORIES, number } from "./words.js";

/** @import {Memory} from "../core/types.js" */

const LONGEST_TEXT = 2000;

/** @param {string | undefined} project */
export const whereItHolds = (project) => (project ? `only in ${projectName(project)}` : "everywhere");

/** @param {{text: string, category: string, project: string}} start An empty category is none chosen. */
function fields(start) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    text.form?.requestSubmit();
  }
  const placeholder = "One statement that makes sense alone";
  const text = h("textarea", { rows: 3, dir: "auto", "aria-label": "Memory", placeholder, onkeydown });
  text.value = start.text;

  /** @type {[string, string][]} */
  const categories = Object.entries(CATEGORIES).map(([name, { one }]) => [name, one]);
  if (!start.category) categories.unshift(["", "Not chosen"]);
  const category = h("select", { name: "category" }, ...options(categories, start.category));
  const places = options([["", "Everywhere"], ...projectChoices(start.project)], start.project);
  const project = h("select", { name: "project" }, ...places);

  function read() {
    const words = text.value.trim();
    const { length } = [...words];
    if (length === 0) throw new Trouble("Write what should be remembered.");
    if (length > LONGEST_TEXT)
      throw new Trouble(`That is ${number(length)} characters. A memory holds ${number(LONGEST_TEXT)}.`);
    return { text: words, category: category.value, project: project.value };
  }
  const menus = [h("label", {}, "Category", category), h("label", {}, "Where it holds", project)];
  return { content: [text, h("div", { class: "fields" }, ...menus)], read };
}

/** The new memory starts in the project that the screen shows. */
export function askToAdd() {
  const { params } = here();
  const { content, read } = fields({ text: "", category: "", project: params.get("project") ?? "" });
  ask({ title: "Add a memory", verb: "Remember" }, content, async () => {
    const { text, category, project } = read();
    await add({ text, project, category: category || undefined }, (memory) => {
      const where = `under ${CATEGORIES[memory.category].all}, ${whereItHolds(memory.project)}`;
      return memory.known ? `That was known already. It is ${where}.` : `Remembered ${where}.`;
    });
  });
}

/**
 * Rewords a memory, or merges a group of suggestions into its first.
 * @param {Memory[]} group
 */
export function askToEdit(group) {
  const [memory] = group;
  const isSuggestion = memory.status === "suggested";
  const start = { text: memory.text, category: memory.category, project: memory.project ?? "" };
  const { content, read } = fields({
    ...start,
    text: isSuggestion ? unquoted(memory.text) : memory.text,
    // What was said in several projects is offered for everywhere.
    project: group.every(({ project }) => project === memory.project) ? start.project : "",
  });
  const merging = group.length > 1 && advice(`This wording takes the place of all ${group.length}.`);
  const words = isSuggestion
    ? { title: "Keep it in your words", verb: "Keep" }
    : { title: "Edit this memory", verb: "Save" };

  ask(words, [...content, merging], async () => {
    const now = read();
    // Only what was changed is sent, so that a dream may still improve a wording that was left alone.
    const changed = /** @type {const} */ (["text", "category", "project"]).filter(
      (name) => now[name] !== start[name] || (merging && name !== "category"),
    );
    const values = Object.fromEntries(changed.map((name) => [name, now[name]]));
    if (changed.length > 0)
      await edit(isSuggestion ? "Kept" : "Saved", group, { action: "change", ...values });
    else if (isSuggestion) await edit("Kept", group, { action: "keep" });
  });
}

/** The user's own sentence, if a dream could only quote it, as in: In shop: “…”. @param {string} text */
export const unquoted = (text) => text.replace(/^(?:In [^:“]+: )?“([^“”]*)”$/, "$1");
