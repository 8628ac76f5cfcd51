// What the browser keeps for the page. Unlike a cookie, its storage is private to this port.

/** If the browser refuses storage, values last until the page is reloaded.
 * @param {"localStorage" | "sessionStorage"} storage */
function keptIn(storage) {
  /** @type {Map<string, string>} */
  const refused = new Map();
  return {
    /** @param {string} key */
    get(key) {
      try {
        return refused.get(key) ?? window[storage].getItem(key);
      } catch {
        return null;
      }
    },
    /** @param {string} key @param {string} value */
    set(key, value) {
      try {
        window[storage].setItem(key, value);
      } catch {
        refused.set(key, value);
      }
    },
  };
}

export const saved = keptIn("localStorage");
export const savedInTab = keptIn("sessionStorage");
