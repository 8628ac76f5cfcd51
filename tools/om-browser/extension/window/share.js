// Hands over what the person has ticked, inside our frame. This is the only way from a memory to a page.
import { request, say } from "./dom.js";

/** @typedef {import("../background/types.js").Item} Item */

let isInserting = false;

/** @param {Item[]} items @returns {Promise<string | undefined>} */
async function framed(items) {
  const answer = await request("frame", { items });
  if (!answer.ok) say(answer.error, true);
  return answer.text;
}

/** @param {string} text @param {string} done */
const toClipboard = (text, done) =>
  navigator.clipboard.writeText(text).then(
    () => say(done),
    () => say("The browser did not allow copying. Press Copy to try again.", true),
  );

/** @param {Item[]} items */
export async function copy(items) {
  const text = await framed(items);
  if (text) await toClipboard(text, "Copied. Paste it into your message.");
}

/** @param {Item[]} items @param {import("./main.js").Chat} chat */
export async function insert(items, { id, origin, name }) {
  if (isInserting) return;
  isInserting = true;
  try {
    const text = await framed(items);
    if (!text) return;
    if (await chrome.tabs.sendMessage(id, { type: "insert", text, origin }).catch(() => false)) {
      await chrome.tabs.update(id, { active: true });
      window.close();
    } else {
      await toClipboard(text, `Copied instead: it did not show up in ${name}’s message box. Paste it there.`);
    }
  } finally {
    isInserting = false;
  }
}
