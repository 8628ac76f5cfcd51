// The sign on the toolbar button.
import { chatTabs, siteOf } from "../sites.js";
import { isPaused } from "./marks.js";

const FLASH_MS = 3000;

/** @param {string} text @param {string} color */
function show(text, color) {
  chrome.action.setBadgeText({ text });
  chrome.action.setBadgeBackgroundColor({ color });
}

let isTroubled = false;
const showState = () => show(isTroubled ? "!" : "", "#675e54");

/** @param {string | undefined} trouble Why chats are waiting, if they are. */
export function showTrouble(trouble) {
  isTroubled = Boolean(trouble);
  showState();
  chrome.action.setTitle({ title: trouble ? "OneMemory: chats are waiting to be saved" : "OneMemory" });
}

/** @param {boolean} isDone */
export function flash(isDone) {
  show(isDone ? "✓" : "!", isDone ? "#2f7d50" : "#b4262d");
  setTimeout(showState, FLASH_MS);
}

export async function showPauses() {
  for (const { id: tabId = -1, url } of await chatTabs()) {
    // Null gives the tab the common sign again.
    const text = /** @type {string} */ (isPaused(siteOf(url)?.origin ?? "", tabId) ? "off" : null);
    chrome.action.setBadgeText({ tabId, text }).catch(() => {});
  }
}
