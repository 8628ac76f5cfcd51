// The sites and tabs that are paused, and the tabs that may have had a temporary chat. All of it outlives the
// background and an update of the extension.

/**
 * @typedef {string | number} Target A site's origin, or a tab.
 * @typedef {{from: number, until?: number, page?: string}} Pause With the chat that a paused tab last showed.
 */

const MOST_CLOSED_CHATS = 100;
// Shorter paths, such as /new, have no room for a chat's id.
const SHORTEST_CHAT_PATH = 16;

const marks = {
  /** @type {Record<Target, Pause>} The last of each. */
  pauses: {},
  /** @type {string[]} The chats of paused tabs that closed with their window, and may be restored. */
  closedChats: [],
  /** @type {number[]} Only the first message of a temporary chat may say that it is one. */
  temporaryTabs: [],
};

const save = () => chrome.storage.local.set(marks);
const isOn = (/** @type {Target} */ target) => target in marks.pauses && !marks.pauses[target].until;

export async function loadMarks() {
  Object.assign(marks, await chrome.storage.local.get(marks));
}

export const isPaused = (/** @type {Target[]} */ ...targets) => targets.some(isOn);

/** Whether a pause covers any time from `from` to `to`. @param {Target[]} targets @param {number} from @param {number} to */
export const wasPaused = (targets, from, to) =>
  targets.some((target) => {
    const pause = marks.pauses[target];
    return pause && pause.from <= to && (!pause.until || from < pause.until);
  });

/** @param {Target} target @param {boolean} paused @param {string} [page] */
export async function setPaused(target, paused, page) {
  if (isOn(target) === paused) return;
  if (paused) marks.pauses[target] = { from: Date.now(), page };
  else marks.pauses[target] = { from: marks.pauses[target].from, until: Date.now() };
  await save();
}

/** Notes the chat that a tab shows, and pauses the tab if it restores a paused one. @param {number} tabId @param {string} page */
export function followTab(tabId, page) {
  const restored = marks.closedChats.indexOf(page);
  if (isOn(tabId) ? marks.pauses[tabId].page === page : restored < 0) return;
  if (restored >= 0) marks.closedChats.splice(restored, 1);
  marks.pauses[tabId] = { from: isOn(tabId) ? marks.pauses[tabId].from : 0, page };
  save();
}

export const hasHadTemporaryChat = (/** @type {number} */ tabId) => marks.temporaryTabs.includes(tabId);

/** @param {number} tabId */
export function noteTemporaryChat(tabId) {
  if (hasHadTemporaryChat(tabId)) return;
  marks.temporaryTabs.push(tabId);
  save();
}

/** Chromium may give a tab a new id when it unloads it. @param {number} newId @param {number} oldId */
export function copyTabMarks(newId, oldId) {
  if (oldId in marks.pauses) marks.pauses[newId] = { ...marks.pauses[oldId] };
  if (hasHadTemporaryChat(oldId)) marks.temporaryTabs.push(newId);
  save();
}

/** @param {number} tabId @param {boolean} mayBeRestored It closed with its window, as when the browser quits. */
export function closeTab(tabId, mayBeRestored) {
  const page = marks.pauses[tabId]?.page;
  if (mayBeRestored && page && new URL(page).pathname.length >= SHORTEST_CHAT_PATH)
    marks.closedChats = [...marks.closedChats, page].slice(-MOST_CLOSED_CHATS);
  if (!isOn(tabId) && !hasHadTemporaryChat(tabId)) return;
  marks.temporaryTabs = marks.temporaryTabs.filter((each) => each !== tabId);
  if (isOn(tabId)) setPaused(tabId, false);
  else save();
}

/** The browser uses the ids again after a restart. @param {unknown[]} tabIds Those whose marks stay. */
export function keepTabMarks(tabIds) {
  for (const tabId of [...Object.keys(marks.pauses).map(Number), ...marks.temporaryTabs]) {
    if (Number.isNaN(tabId) || tabIds.includes(tabId)) continue;
    closeTab(tabId, true);
    delete marks.pauses[tabId];
  }
  return save();
}
