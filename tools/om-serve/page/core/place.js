// The reader's place on the screen: the scroll position and the focus. An element that can hold the place has
// a data-key, by which it is found again after the screen is redrawn. The browser saves keys, so none may hold
// text from a chat.
import { byId } from "../parts/dom.js";

/**
 * @typedef {object} Place
 * @property {number} scroll
 * @property {string} [key] Of the element that holds the focus.
 * @property {string | null} [control] The shortcut of the focused button in that element.
 * @property {number} [top] Where that element is in the window, if it can be seen.
 * @property {string[]} following The keys of its item and the next few, which take the focus if it is gone.
 * @property {number} [at] The number of items before it, in case all of those are gone too.
 */

const FOLLOWING = 20;
const view = byId("view");

/** @param {string} selector @returns {HTMLElement | null} */
const find = (selector) => view.querySelector(selector);

/** @param {string | undefined} key */
const withKey = (key) => (key === undefined ? null : find(`[data-key="${CSS.escape(key)}"]`));

/** The cards, turns and lines that j and k move between. */
export const items = () => /** @type {HTMLElement[]} */ ([...view.querySelectorAll(".item:not([hidden])")]);

/** Focuses the item `step` places from `from`, if there is one. @param {Element | null} from @param {number} step */
export function moveFocus(from, step) {
  const all = items();
  const next = all[all.findIndex((item) => item === from) + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  return next !== undefined;
}

/** Hides an item that was just settled, so that the next key need not wait for the redraw. @param {HTMLElement} item */
export function passOver(item) {
  const all = items();
  const next = all[all.indexOf(item) + 1];
  if (!next) return;
  item.hidden = true;
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  delete view.dataset.outdated;
}

/** Scrolls to an item of which nothing can be seen, and returns whether it had to. @param {Element} item */
export function reveal(item) {
  const { top, bottom } = item.getBoundingClientRect();
  const isUnseen = bottom < byId("search").getBoundingClientRect().bottom || top > innerHeight;
  if (isUnseen) item.scrollIntoView({ block: "nearest" });
  return isUnseen;
}

/** @returns {Place} */
export function currentPlace() {
  const focused = document.activeElement;
  const holder = focused?.closest("main [data-key]");
  if (!(holder instanceof HTMLElement)) return { scroll: scrollY, following: [] };
  const all = items();
  const at = all.findIndex((item) => item.contains(holder));
  const { top, bottom } = holder.getBoundingClientRect();
  return {
    scroll: scrollY,
    key: holder.dataset.key,
    control: focused?.getAttribute("aria-keyshortcuts"),
    top: bottom > 0 && top < innerHeight ? top : undefined,
    following: at < 0 ? [] : all.slice(at, at + FOLLOWING).map((item) => item.dataset.key ?? ""),
    at: at < 0 ? undefined : at,
  };
}

/** Whether the focus is nowhere in particular, rather than in the search box, the menu or a dialog. */
const isFocusFree = () => document.activeElement === document.body || document.activeElement === view;

/** @param {Place} place */
export function returnTo({ scroll, key, control, top, following, at }) {
  scrollTo(0, scroll);
  const same = withKey(key);
  if (same && top !== undefined) scrollBy(0, same.getBoundingClientRect().top - top);
  const button = control && same?.querySelector(`[aria-keyshortcuts="${control}"]`);
  const successor =
    at !== undefined && (following.map(withKey).find(Boolean) ?? items()[at] ?? items().at(-1));
  const target = button || same || successor;
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  else if (isFocusFree()) (find("[data-first]") ?? view).focus({ preventScroll: true });
}

/** Starts on a new screen, at its data-first and data-hit if it has them. @param {Place} before */
export function arrive(before) {
  scrollTo(0, 0);
  if (document.activeElement?.matches("input, select")) return;
  // A menu that led here keeps the focus, so that the arrow keys still step through it.
  const menu = withKey(before.key);
  (menu?.matches("select") ? menu : (find("[data-first]") ?? view)).focus({ preventScroll: true });
  const hit = find("[data-hit]");
  hit?.scrollIntoView({ block: hit.matches("mark") ? "center" : "nearest" });
}

/** @param {string[]} keys The first that is on the screen gets the focus. */
export function goTo(keys) {
  const target = keys.map(withKey).find(Boolean);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView({ block: "nearest" });
}
