// Keys and clicks. One press acts once: the next item slides into the place of the one that was acted on, so a
// held key or a double click would otherwise reach that too.
import { byId } from "../parts/dom.js";
import { moveFocus, reveal } from "./place.js";

const DOUBLE_CLICK_MS = 300;

/** The key that last acted, while it is down. */
let actingKey = "";
/** When the last click was, if it was on a control that changes the store. */
let actedAt = -Infinity;
let released = Promise.resolve();

/** Settles once no button of the mouse is down, and its click has been handled. */
export const pointerReleased = () => released;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

function onPointerDown() {
  released = new Promise((resolve) => {
    const listening = new AbortController();
    const release = () => (listening.abort(), setTimeout(resolve));
    // A menu that opens takes the pointerup.
    for (const name of ["pointerup", "pointercancel", "contextmenu", "change", "keydown", "blur"])
      addEventListener(name, release, { signal: listening.signal });
  });
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (event.detail === 0 || !(event.target instanceof Element)) return;
  // Touch screens do not always count clicks, so the time is looked at too.
  const isSecond = event.detail > 1 ? actedAt > 0 : event.timeStamp - actedAt < DOUBLE_CLICK_MS;
  if (isSecond) return swallow(event);
  actedAt = event.target.closest("[data-acts]") ? event.timeStamp : -Infinity;
}

/** Leaves out the controls of items within `scope`. @param {Element} scope @param {string} key */
function controlFor(scope, key) {
  /** @type {NodeListOf<HTMLElement>} */
  const all = scope.querySelectorAll(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
  return [...all].find((control) => control.closest(".item") === scope.closest(".item"));
}

/** Whether a dialog or a redraw is on its way, which will move the focus. */
const isFocusLeaving = () => document.querySelector("#page[aria-busy], [data-outdated]") !== null;

/** @param {KeyboardEvent} event @param {Record<string, () => unknown>} shortcuts */
function onKey(event, shortcuts) {
  const { key, target } = event;
  if (event.repeat && key === actingKey) return swallow(event);
  actingKey = key === "Enter" && !event.shiftKey ? key : "";
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  if (target.closest("input, textarea, select, dialog")) return;

  const item = target.closest(".item");
  // The arrows still scroll through a long turn.
  const step = { j: 1, k: -1 }[key] ?? (item?.matches(".card") && { ArrowDown: 1, ArrowUp: -1 }[key]);
  if (step) return moveFocus(item, step) && event.preventDefault();

  const pressed = key === "Enter" && target === item ? "o" : key;
  const own = item && controlFor(item, pressed);
  if (own && (isFocusLeaving() || reveal(item))) return event.preventDefault();
  const control = own ?? controlFor(byId("toast"), pressed);
  const act = control ? () => control.click() : shortcuts[key];
  if (!act) return;
  event.preventDefault();
  actingKey = key;
  act();
}

/** @param {Record<string, () => unknown>} shortcuts Keys that work outside items too. */
export function listenForInput(shortcuts) {
  addEventListener("pointerdown", onPointerDown, true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => onKey(event, shortcuts), true);
}
