// Draws the screen from the address and the store, and from nothing else. No code patches what is shown: it
// changes the address or the store, and the whole screen is drawn again at the reader's place. Until then the
// view has data-outdated, and keys do not act on its items.
import { byId, h } from "../parts/dom.js";
import { heading, notice } from "../parts/widgets.js";
import { here, link, linkWith } from "./address.js";
import { Trouble } from "./api.js";
import { pointerReleased } from "./input.js";
import { arrive, currentPlace, goTo, returnTo } from "./place.js";
import { savedInTab } from "./saved.js";
import { expireSummary, loadSummary } from "./summary.js";

/**
 * @import {Place} from "./place.js"
 * @import {Query, View} from "./types.js"
 */

const PLACES_KEPT = 50;
const view = byId("view");

/** @type {View} */
let build;
let drawing = new AbortController();
/** Settles when every write so far has been answered. @type {Promise<unknown>} */
let writes = Promise.resolve();
/** The place in each entry of the browser's history. @type {Map<string, Place>} */
const places = new Map(JSON.parse(savedInTab.get("places") ?? "[]"));
let shownEntry = "";
/** @type {string[]} */
let wantedKeys = [];

/** Names the current entry of the browser's history. @returns {string} */
function entry() {
  if (!history.state) history.replaceState(crypto.randomUUID(), "");
  return history.state;
}

/** @param {unknown} error */
function failure(error) {
  if (!(error instanceof Trouble)) reportError(error);
  if (error instanceof Trouble && error.status === 404) {
    const home = h("a", { href: link("") }, "See what is remembered");
    return [heading("No longer stored"), notice("forget", "This was forgotten, or never stored here", home)];
  }
  const again = h("button", { class: "button", onclick: refresh }, "Try again");
  const message = error instanceof Trouble ? error.message : "The page has a fault.";
  return [heading("That did not work"), notice("warning", message, again)];
}

/** @param {HTMLElement} content */
function show(content) {
  const place = currentPlace();
  const isNewEntry = entry() !== shownEntry;
  if (isNewEntry) places.set(shownEntry, place);
  // An unchanged screen is left alone, along with any text that is selected on it.
  if (isNewEntry || !content.isEqualNode(view.firstChild)) {
    view.replaceChildren(content);
    const known = isNewEntry ? places.get(entry()) : place;
    if (known) returnTo(known);
    else arrive(place);
  }
  shownEntry = entry();
  goTo(wantedKeys.splice(0));
  // Search words are kept out of the window's title.
  document.title = `${here().view === "search" ? "Search" : view.querySelector("h1")?.textContent} · OneMemory`;
}

/** The old screen stays until the new one is ready. Returns false if a later drawing took over. */
async function draw() {
  drawing.abort();
  const { signal } = (drawing = new AbortController());
  view.ariaBusy = "true";
  const content = await writes
    .then(() => loadSummary(signal))
    .then(() => build({ params: here().params, signal }))
    .catch((error) => (signal.aborted ? [] : failure(error)));
  // Replacing a button while it is pressed would lose the click.
  await pointerReleased();
  if (signal.aborted) return false;
  show(h("div", {}, ...content));
  view.ariaBusy = null;
  delete view.dataset.outdated;
  return true;
}

function refresh() {
  expireSummary();
  return draw();
}

/** Opens another screen. @param {string} address @param {{replace?: boolean}} [how] */
export function open(address, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  return draw();
}

/** Changes parameters of this screen, and keeps the place. @param {Query} changes */
export function refine(changes) {
  history.replaceState(entry(), "", linkWith(changes));
  view.dataset.outdated = "";
  return draw();
}

/**
 * Runs `write` after the earlier writes, and then draws the screen again, even if it failed.
 * @template T @param {() => Promise<T>} write @returns {Promise<T>}
 */
export function change(write) {
  const result = writes.then(write);
  writes = result.then(expireSummary, expireSummary);
  view.dataset.outdated = "";
  draw();
  return result;
}

/** The next screen focuses the first of these keys that it has. @param {string[]} keys */
export function focusNext(keys) {
  wantedKeys = keys;
}

/** @param {View} buildScreen */
export function start(buildScreen) {
  build = buildScreen;
  history.scrollRestoration = "manual";
  addEventListener("popstate", refresh);
  // Other tools may have changed the store while the window was in the background.
  addEventListener("focus", () => view.ariaBusy || refresh());
  addEventListener("pagehide", () => {
    places.set(shownEntry, currentPlace());
    savedInTab.set("places", JSON.stringify([...places].slice(-PLACES_KEPT)));
  });
  draw();
}
