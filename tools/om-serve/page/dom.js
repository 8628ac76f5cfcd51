// Builds DOM elements. Strings become text nodes and no markup is parsed, so stored text cannot inject HTML.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes
 */

/** @param {HTMLElement | SVGElement} element @param {Attributes} attributes @param {Child[]} children */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), guarded(value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
}

/**
 * An attribute "onclick" is a listener, and "--name" a custom property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  fill(element, attributes, children);
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  fill(element, attributes, children);
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Wraps a listener so that its errors are shown. @param {(event: any) => unknown} listener */
export const guarded = (listener) => async (/** @type {Event} */ event) => {
  try {
    await listener(event);
  } catch (error) {
    if (error instanceof Error && error.name !== "AbortError") toast(error.message);
  }
};

const ICONS = {
  memories: "M5 5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0-2 2zM5 19a2 2 0 0 0 2 2h12M9 7.5h6",
  review: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  activity: "M5 20v-7M12 20V5M19 20V10",
  map: "M4 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0M16 6a2 2 0 1 0 4 0 2 2 0 0 0-4 0M10 17a3 3 0 1 0 6 0 3 3 0 0 0-6 0M7 9l4 5.5M17 8l-3 6M8 7l8-1",
  health: "M3 12h4l3-7 4 14 3-7h4",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0M16 16l4.5 4.5",
  add: "M12 5v14M5 12h14",
  keep: "M5 12.5l4.5 4.5L19 7.5",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  pin: "M8 4h8M9.5 4v6L6 14.5h12L14.5 10V4M12 14.5V21",
  archive: "M3.5 5h17v4h-17zM5 9v10h14V9M10 13h4",
  restore: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  forget: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5",
  history: "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 0 0-17 0M12 7.5V12l3 2",
  chat: "M4 5h16v11h-9l-4.5 4v-4H4z",
  theme: "M4 12a8 8 0 1 0 16 0 8 8 0 0 0-16 0M12 4v16M12 9l4-3.5M12 13.5L19 8M12 18l8-6",
  warning: "M12 4l9 16H3zM12 10v4.5M12 17.2v.3",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

let toastTimer = 0;

/** @param {string} message @param {() => unknown} [undo] */
export function toast(message, undo) {
  const place = byId("toast");
  const clear = () => place.replaceChildren();
  const onclick = () => (clear(), undo?.());
  const button = undo && h("button", { id: "undo", onclick, "aria-keyshortcuts": "u" }, "Undo ", key("u"));
  place.replaceChildren(h("p", {}, message, button));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, undo ? 12_000 : 6000);
}

/** Announces a message to screen readers only. @param {string} message */
export const announce = (message) => byId("spoken").replaceChildren(message);

/** @param {string} name */
export const key = (name) => h("kbd", { "aria-hidden": "true" }, name);

/** @param {string} title @param {Child} subtitle @param {Child[]} controls */
export const heading = (title, subtitle, ...controls) =>
  h(
    "header",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), subtitle && h("p", {}, subtitle)),
    controls.some(Boolean) && h("div", { class: "controls" }, ...controls),
  );

/** The notice for an empty view. @param {Icon} name @param {string} title @param {Child[]} rest */
export const notice = (name, title, ...rest) =>
  h("div", { class: "notice" }, icon(name), h("h2", {}, title), h("p", {}, ...rest));

/** A line to type in a terminal, with a button that copies it. @param {string} line */
export function command(line) {
  const onclick = () => navigator.clipboard.writeText(line).then(() => toast("Copied."));
  return h(
    "div",
    { class: "command" },
    h("code", {}, line),
    h("button", { onclick, "aria-label": `Copy ${line}` }, "Copy"),
  );
}

/**
 * @param {string} label @param {[value: string, text: string][]} options @param {string} current
 * @param {(value: string) => unknown} [choose]
 */
export const select = (label, options, current, choose) =>
  h(
    "select",
    { "aria-label": label, onchange: (event) => choose?.(event.target.value) },
    ...options.map(([value, text]) => h("option", { value, selected: value === current }, text)),
  );

/**
 * A button that fetches the next part of a list and hides after the last.
 * @param {string} label @param {number | undefined} offset
 * @param {(offset: number) => Promise<number | undefined>} load Returns the next offset.
 */
export function more(label, offset, load) {
  let busy = false;
  const onclick = async () => {
    if (busy || offset === undefined) return;
    busy = true;
    offset = await load(offset).finally(() => (busy = false));
    button.hidden = offset === undefined;
  };
  const button = h("button", { class: "button more", hidden: offset === undefined, onclick }, label);
  return button;
}
