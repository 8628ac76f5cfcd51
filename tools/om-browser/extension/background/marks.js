// The sites and tabs that are paused, and the tabs that may have had a temporary chat.

/** A set that outlives the background. @param {chrome.storage.StorageArea} area @param {string} key */
function storedSet(area, key) {
  /** @type {Set<string | number>} */
  let members = new Set();
  return {
    async load() {
      const stored = (await area.get(key))[key];
      members = new Set(Array.isArray(stored) ? stored : []);
    },
    has: (/** @type {string | number} */ member) => members.has(member),
    async set(/** @type {string | number} */ member, /** @type {boolean} */ isIn) {
      if (members.has(member) === isIn) return;
      members[isIn ? "add" : "delete"](member);
      await area.set({ [key]: [...members] });
    },
  };
}

export const pausedSites = storedSet(chrome.storage.local, "pausedSites");
export const pausedTabs = storedSet(chrome.storage.session, "pausedTabs");
// Only the first message of a temporary chat may say that it is one.
export const temporaryTabs = storedSet(chrome.storage.session, "temporaryTabs");

export const loadMarks = () => Promise.all([pausedSites, pausedTabs, temporaryTabs].map((set) => set.load()));

/** @param {string} origin @param {number} tabId */
export const isPaused = (origin, tabId) => pausedSites.has(origin) || pausedTabs.has(tabId);
