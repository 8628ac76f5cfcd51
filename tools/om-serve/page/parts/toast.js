// The message at the foot of the window that says what was just done.
import { byId, h } from "./dom.js";
import { key } from "./widgets.js";

const SHOWN_MS = 8000;
const place = byId("toast");
let timer = 0;

export const clearToast = () => place.replaceChildren();

function fade() {
  if (place.matches(":hover, :focus-within")) timer = setTimeout(fade, SHOWN_MS);
  else clearToast();
}

/**
 * @param {string | (string | undefined)[]} lines
 * @param {({label: string, shortcut: string, act: () => unknown} | false)[]} offers
 */
export function toast(lines, ...offers) {
  const words = [lines].flat().map((line) => line && h("p", { dir: "auto" }, line));
  const buttons = offers.map(
    (offer) =>
      offer &&
      h(
        "button",
        { onclick: offer.act, "data-acts": true, "aria-keyshortcuts": offer.shortcut },
        offer.label,
        key(offer.shortcut),
      ),
  );
  place.replaceChildren(h("div", {}, h("div", {}, ...words), ...buttons));
  clearTimeout(timer);
  timer = setTimeout(fade, SHOWN_MS);
}

/** Tells screen readers only. @param {string} message */
export const announce = (message) => byId("spoken").replaceChildren(message);
