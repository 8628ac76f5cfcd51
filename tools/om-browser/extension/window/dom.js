// Builds elements. Strings become text nodes and no markup is parsed, so a memory's text stays text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | boolean>} properties
 * @param {(Node | string | false | undefined)[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id));

/** Tells the person something, above the list. @param {string} text @param {boolean} [isTrouble] */
export function say(text, isTrouble = false) {
  byId("note").textContent = text;
  byId("note").className = isTrouble ? "trouble" : "";
}

/** Asks the background. @param {string} type @param {object} [fields] @returns {Promise<any>} */
export const request = (type, fields = {}) => chrome.runtime.sendMessage({ type, ...fields });
