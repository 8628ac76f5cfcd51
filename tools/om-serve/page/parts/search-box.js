// The search box. Typing searches by words alone, which takes milliseconds; Enter lets the models help.
import { here, link } from "../core/address.js";
import { moveFocus } from "../core/place.js";
import { open } from "../core/screen.js";
import { byId } from "./dom.js";
import { icon } from "./icons.js";

const PAUSE_MS = 60;
const box = /** @type {HTMLInputElement} */ (byId("search"));
let timer = 0;

/** @param {boolean} deep */
function search(deep) {
  clearTimeout(timer);
  const { view, params } = here();
  const isSearching = view === "search";
  const query = { q: box.value, all: isSearching ? params.get("all") : null, deep: deep || null };
  // A search adds one entry to the browser's history, not one for each letter.
  return open(box.value.trim() ? link("search", query) : link(""), { replace: isSearching });
}

/** If the pointer reaches for a result before the better order has come, the order stays as it is. */
async function searchDeeply() {
  const waiting = new AbortController();
  const stay = () => search(false);
  byId("view").addEventListener("pointermove", stay, { once: true, signal: waiting.signal });
  return search(true).finally(() => waiting.abort());
}

/** @param {KeyboardEvent} event */
async function onKey(event) {
  if (!["Enter", "ArrowDown"].includes(event.key) || event.isComposing) return;
  event.preventDefault();
  const words = box.value;
  const { params } = here();
  const isDeep = event.key === "Enter" || (params.has("deep") && params.get("q") === words);
  // The results of the words that were just typed may not be on the screen yet.
  const isShown = !words.trim() || (await (isDeep ? searchDeeply() : search(false)));
  if (isShown && box.value === words) moveFocus(null, 1);
}

function showAddress() {
  clearTimeout(timer);
  box.value = here().view === "search" ? (here().params.get("q") ?? "") : "";
}

export function focusSearch() {
  box.focus();
  box.select();
}

export function startSearchBox() {
  box.before(icon("search"));
  box.addEventListener("keydown", onKey);
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS, false);
  });
  addEventListener("popstate", showAddress);
  showAddress();
}
