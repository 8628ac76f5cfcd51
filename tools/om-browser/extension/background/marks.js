// The sites and tabs that are paused, and the tabs that may have had a temporary chat.

/** A set that outlives the background and an update of the extension. @param {string} key */
function storedSet(key) {
  /** @type {Set<string | number>} */
  let members = new Set();
  return {
    async load() {
      const stored = (await chrome.storage.local.get(key))[key];
      members = new Set(Array.isArray(stored) ? stored : []);
    },
    all: () => [...members],
    has: (/** @type {string | number} */ member) => members.has(member),
    async set(/** @type {string | number} */ member, /** @type {boolean} */ isIn) {
      if (members.has(member) === isIn) return;
      members[isIn ? "add" : "delete"](member);
      await chrome.storage.local.set({ [key]: [...members] });
    },
  };
}

export const pausedSites = storedSet("pausedSites");
export const pausedTabs = storedSet("pausedTabs");
// Only the first message of a temporary chat may say that it is one.
export const temporaryTabs = storedSet("temporaryTabs");
const TAB_MARKS = [pausedTabs, temporaryTabs];

/** @type {Record<string, number>} When the last pause ended, by origin or tab. */
const resumedAt = {};

export async function loadMarks() {
  const loading = [pausedSites, ...TAB_MARKS].map((set) => set.load());
  Object.assign(resumedAt, (await chrome.storage.session.get("resumedAt")).resumedAt);
  await Promise.all(loading);
}

/** @param {string | number} target A site's origin, or a tab. @param {boolean} paused */
export async function setPaused(target, paused) {
  const set = typeof target === "string" ? pausedSites : pausedTabs;
  if (set.has(target) && !paused) resumedAt[target] = Date.now();
  await Promise.all([set.set(target, paused), chrome.storage.session.set({ resumedAt })]);
}

/** @param {string} origin @param {number} tabId */
export const isPaused = (origin, tabId) => pausedSites.has(origin) || pausedTabs.has(tabId);

/** A request is heard of only when its reply begins. @param {number} time @param {string} origin @param {number} tabId */
export const wasPausedSince = (time, origin, tabId) =>
  isPaused(origin, tabId) || [origin, tabId].some((target) => time < resumedAt[target]);

/** Chromium may give a tab a new id when it unloads it. @param {number} newId @param {number} oldId */
export function copyTabMarks(newId, oldId) {
  for (const set of TAB_MARKS) if (set.has(oldId)) set.set(newId, true);
}

/** The browser uses the ids again after a restart. @param {unknown[]} tabIds Those whose marks stay. */
export function keepTabMarks(tabIds) {
  for (const set of TAB_MARKS) for (const tabId of set.all()) set.set(tabId, tabIds.includes(tabId));
}
