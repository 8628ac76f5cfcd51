// The frame of every dialog.
import { Trouble } from "../core/api.js";
import { currentPlace, returnTo } from "../core/place.js";
import { h } from "./dom.js";

/** @import {Child} from "./dom.js" */

/**
 * Shows a dialog, which closes if the address changes. If `act` fails, it stays open and shows why, so that
 * nothing typed is lost.
 * @param {{title: string, verb: string, danger?: boolean}} words @param {Child[]} content
 * @param {() => Promise<unknown>} act
 */
export function ask({ title, verb, danger }, content, act) {
  if (document.querySelector("dialog[open]")) return;
  const problem = h("p", { role: "alert" });
  const submit = h("button", { class: `button ${danger ? "danger" : "primary"}`, "data-acts": true }, verb);
  const [opener, place] = [document.activeElement, currentPlace()];
  const cancel = h(
    "button",
    { class: "button", type: "button", autofocus: danger, onclick: close },
    "Cancel",
  );

  function close() {
    if (!dialog.isConnected) return;
    removeEventListener("popstate", close);
    dialog.close();
    dialog.remove();
    // The screen may have been drawn again behind the dialog.
    if (!opener?.isConnected) returnTo(place);
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (dialog.ariaBusy) return;
    dialog.ariaBusy = "true";
    cancel.disabled = true;
    try {
      await act();
      close();
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      problem.textContent = error.message;
    } finally {
      dialog.ariaBusy = null;
      cancel.disabled = false;
    }
  }

  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      oncancel: (event) => (dialog.ariaBusy ? event.preventDefault() : close()),
      onclose: close,
    },
    h(
      "form",
      { onsubmit },
      h("h2", {}, title),
      ...content,
      h("footer", {}, problem, h("div", { class: "controls" }, cancel, submit)),
    ),
  );
  addEventListener("popstate", close);
  document.body.append(dialog);
  dialog.showModal();
}
