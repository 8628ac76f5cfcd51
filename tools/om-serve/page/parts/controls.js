// Controls that change the address or the store, or copy a text.
import { here, isOpen, linkWith } from "../core/address.js";
import { Trouble } from "../core/api.js";
import { items, moveFocus } from "../core/place.js";
import { open, refine } from "../core/screen.js";
import { projectName, projects } from "../core/summary.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";
import { key, options } from "./widgets.js";

/**
 * @import {Query} from "../core/types.js"
 * @import {Child} from "./dom.js"
 * @import {Icon} from "./icons.js"
 */

/**
 * A button or link of an item, which its keys press while the item has the focus. The first key is shown.
 * @param {Icon} name @param {string} label @param {string} keys
 * @param {string | ((item: HTMLElement) => unknown)} target An address, or what to do.
 */
export function action(name, label, keys, target) {
  const attributes = { class: name, "aria-keyshortcuts": keys, title: `${label} (${keys[0]})` };
  const content = [icon(name), h("span", {}, label), key(keys[0])];
  if (typeof target === "string") return h("a", { ...attributes, href: target }, ...content);
  /** @param {{currentTarget: HTMLElement}} event */
  function onclick({ currentTarget }) {
    const item = /** @type {HTMLElement} */ (currentTarget.closest(".item"));
    item.focus({ preventScroll: true });
    return /** @type {Function} */ (target)(item);
  }
  return h("button", { ...attributes, "data-acts": true, onclick }, ...content);
}

/** @param {Child[]} controls */
export const actions = (...controls) => h("div", { class: "actions" }, ...controls);

/**
 * A menu that sets a parameter of the address.
 * @param {string} label @param {string} name @param {[value: string, text: string][]} choices
 * @param {string} [otherwise] The choice while the address has none.
 */
export const filter = (label, name, choices, otherwise = "") =>
  h(
    "select",
    {
      "aria-label": label,
      "data-key": `filter ${name}`,
      onchange: ({ target }) => open(linkWith({ [name]: target.value || null, shown: null, open: null })),
    },
    ...options(choices, here().params.get(name) ?? otherwise),
  );

/** Every project, and `current` even if it has no records. @param {string | null | undefined} current
 * @returns {[path: string, name: string][]} */
export function projectChoices(current) {
  const paths = projects.map((each) => (current && each.paths.includes(current) ? current : each.path));
  return [...new Set(current ? [...paths, current] : paths)].map((path) => [path, projectName(path)]);
}

/** @param {string} none The label for no project. */
export function projectFilter(none) {
  const choices = projectChoices(here().params.get("project"));
  return choices.length > 0 && filter("Project", "project", [["", none], ...choices]);
}

/**
 * A button that lengthens the list next to it, and moves the focus to the first new item.
 * @param {string} label @param {Query} changes @param {1 | -1} [side] -1 if it stands above the list.
 */
export function more(label, changes, side = 1) {
  async function onclick() {
    const beside = side > 0 ? button.previousElementSibling : button.nextElementSibling;
    const listed = items().filter((item) => beside?.contains(item));
    listed.at(side > 0 ? -1 : 0)?.focus({ preventScroll: true });
    if (await refine(changes)) moveFocus(document.activeElement, side);
  }
  const button = h("button", { class: "button more", onclick }, label);
  return button;
}

/** Folds or unfolds the part with this key. @param {string} part */
export function toggle(part) {
  const all = here().params.getAll("open");
  return refine({ open: isOpen(part) ? all.filter((each) => each !== part) : [...all, part] });
}

/** A button for toggle(). @param {string} part @param {string} label */
export const unfolder = (part, label) =>
  h(
    "button",
    {
      class: "unfolder",
      "data-key": `open ${part}`,
      "aria-expanded": String(isOpen(part)),
      onclick: () => toggle(part),
    },
    label,
  );

/** @param {string} text */
async function copy(text) {
  await navigator.clipboard.writeText(text).catch(() => {
    throw new Trouble("The browser did not allow copying. Select the text instead.");
  });
  toast("Copied.");
}

/** @param {string} label @param {string} text */
export const copyButton = (label, text) =>
  h("button", { class: "button", "data-key": label, onclick: () => copy(text) }, icon("copy"), label);

/** A line to type in a terminal, with a button that copies it. @param {string} line */
export const command = (line) =>
  h(
    "div",
    { class: "command" },
    h("code", {}, line),
    h("button", { onclick: () => copy(line), "aria-label": `Copy ${line}` }, "Copy"),
  );
