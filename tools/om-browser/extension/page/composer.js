// Reads and writes the editor that the person types in, when the extension's window asks. It knows no site's
// layout, and never sends a key or a click.
(() => {
  "use strict";

  // As in relay.js.
  if (globalThis.composerRuntime?.id) return;
  globalThis.composerRuntime = chrome.runtime;

  // Rich editors learn of a new caret, and draw a change, a moment later.
  const SETTLE_MS = 60;
  const READ_BACK_MS = 600;

  /** @type {EventTarget | undefined} */
  let lastUsed;

  const settle = () => new Promise((resolve) => setTimeout(resolve, SETTLE_MS));

  /** @param {unknown} element @returns {element is HTMLElement} */
  function isEditor(element) {
    if (!(element instanceof HTMLElement)) return false;
    const isWritable =
      element instanceof HTMLTextAreaElement
        ? !element.readOnly && !element.disabled
        : element.isContentEditable && !element.parentElement?.isContentEditable;
    if (!isWritable || !element.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
      return false;
    const { width, height, right, bottom } = element.getBoundingClientRect();
    return width > 1 && height > 1 && right > 0 && bottom > 0;
  }

  /** The editor that has the focus, or else had it last, or else the page's only one. */
  function findEditor() {
    let focused = document.activeElement;
    while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
    const used = [focused, lastUsed].find(isEditor);
    if (used) return used;
    const all = [...document.querySelectorAll("textarea, [contenteditable]")].filter(isEditor);
    return all.length === 1 ? all[0] : undefined;
  }

  const textOf = (/** @type {HTMLElement} */ editor) =>
    editor instanceof HTMLTextAreaElement ? editor.value : editor.innerText;

  /** Editors change spacing, and may draw Markdown. The frame's tags must survive. @param {string} text */
  const essence = (text) => text.replace(/[^\p{L}\p{N}<>/]/gu, "");

  /** @param {HTMLElement} editor */
  function putCaretAtEnd(editor) {
    editor.focus();
    if (editor instanceof HTMLTextAreaElement) {
      editor.setSelectionRange(editor.value.length, editor.value.length);
    } else {
      getSelection()?.collapse(editor, editor.childNodes.length);
      // From after the last paragraph, into it.
      getSelection()?.modify("move", "forward", "lineboundary");
    }
  }

  /** Returns whether the editor took it. @param {HTMLElement} editor @param {string} text */
  function paste(editor, text) {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    // Firefox ignores clipboardData, and takes dataType and data.
    const init = {
      bubbles: true,
      cancelable: true,
      composed: true,
      clipboardData,
      dataType: "text/plain",
      data: text,
    };
    return !editor.dispatchEvent(new ClipboardEvent("paste", init));
  }

  /** Adds `text` after what is typed, and returns whether it can be read back. @param {string} text */
  async function insert(text) {
    const editor = findEditor();
    if (!editor) return false;
    const copies = () => essence(textOf(editor)).split(essence(text)).length;
    const before = copies();
    putCaretAtEnd(editor);
    await settle();
    if (findEditor() !== editor) return false;
    // The line after it is for the person: what they type inside the frame would not be stored.
    const lines = `${textOf(editor).trim() ? "\n\n" : ""}${text.trimEnd()}\n`;
    if (editor instanceof HTMLTextAreaElement || !paste(editor, lines)) {
      document.execCommand("insertText", false, lines);
    }
    for (const deadline = performance.now() + READ_BACK_MS; performance.now() < deadline;) {
      await settle();
      if (copies() > before) return true;
    }
    return false;
  }

  addEventListener("focusin", (event) => (lastUsed = event.composedPath().find(isEditor) ?? lastUsed), true);

  // Only the extension's own pages can send these.
  chrome.runtime.onMessage.addListener((message, _, answer) => {
    if (message.type === "draft") {
      const editor = findEditor();
      answer(editor ? textOf(editor) : "");
    } else if (message.type === "insert") {
      // The person chose for one site, and the tab may have left it since.
      if (message.origin === location.origin) insert(message.text).then(answer, () => answer(false));
      else answer(false);
      return true;
    }
  });
})();
