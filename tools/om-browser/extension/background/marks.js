// The sites and tabs that are paused, and the tabs that may have had a temporary chat. All of it outlives the
// background and an update of the extension.

/**
 * @typedef {string | number} Target A site's origin, or a tab.
 * @typedef {{from: number, until?: number, chat?: string}} Pause With the chat that a paused tab last showed.
 */

const MOST_CLOSED_CHATS = 100;
const SHORTEST_CHAT_ID = 16;

const marks = {
  /** @type {Record<Target, Pause>} Each target's latest pause. */
  pauses: {},
  /** @type {string[]} The chats of paused tabs that closed with their window, and may be restored. */
  closedChats: [],
  /** @type {number[]} Only the first message of a temporary chat may say that it is one. */
  temporaryTabs: [],
};

const save = () => chrome.storage.local.set(marks);
const isPausedNow = (/** @type {Target} */ target) => target in marks.pauses && !marks.pauses[target].until;

/** Names a chat by the end of its id, since the rest of an address may be its title. @param {string} [page] */
function chatAt(page) {
  const path = page ? new URL(page).pathname : "";
  return path.length > SHORTEST_CHAT_ID ? path.slice(-SHORTEST_CHAT_ID) : undefined;
}

export async function loadMarks() {
  Object.assign(marks, await chrome.storage.local.get(marks));
}

export const isPaused = (/** @type {Target[]} */ ...targets) => targets.some(isPausedNow);

/** Whether a pause covers any time from `from` to `to`. @param {Target[]} targets @param {number} from @param {number} to */
export const wasPaused = (targets, from, to) =>
  targets.some((target) => {
    const pause = marks.pauses[target];
    return pause && pause.from <= to && (!pause.until || from < pause.until);
  });

/** @param {Target} target @param {boolean} paused @param {string} [page] */
export async function setPaused(target, paused, page) {
  if (isPausedNow(target) === paused) return;
  if (paused) marks.pauses[target] = { from: Date.now(), chat: chatAt(page) };
  else marks.pauses[target] = { from: marks.pauses[target].from, until: Date.now() };
  await save();
}

/** Notes the chat that a tab shows, and pauses the tab if it restores a paused one. @param {number} tabId @param {string} page */
export function followTab(tabId, page) {
  const [pause, chat] = [marks.pauses[tabId], chatAt(page)];
  if (isPausedNow(tabId) && pause.chat !== chat) pause.chat = chat;
  else if (!pause && chat && marks.closedChats.includes(chat)) marks.pauses[tabId] = { from: 0, chat };
  else return;
  marks.closedChats = marks.closedChats.filter((each) => each !== chat);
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
  const chat = marks.pauses[tabId]?.chat;
  if (mayBeRestored && chat) marks.closedChats = [...marks.closedChats, chat].slice(-MOST_CLOSED_CHATS);
  if (!isPausedNow(tabId) && !hasHadTemporaryChat(tabId)) return;
  marks.temporaryTabs = marks.temporaryTabs.filter((each) => each !== tabId);
  if (isPausedNow(tabId)) setPaused(tabId, false);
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
