// The extension's window: memories to tick on the left, and the state of recording on the right.
import { chatTabs, pageAddress, siteOf } from "../sites.js";
import { byId, say } from "./dom.js";
import { search, tickedItems } from "./list.js";
import { showRecording } from "./recording.js";
import { copy, insert } from "./share.js";

const LONGEST_QUERY = 8000;
const TYPING_MS = 80;
const DRAFT_MS = 300;
const FIRST_MS = 100;
const NOTE_MS = 60_000;

/** @typedef {{id: number, page: string, name: string, origin: string}} Chat */

/** The chat under the window. If the window was opened as a tab, the last one used. @returns {Promise<Chat | undefined>} */
async function findChat() {
  const [own, [active]] = await Promise.all([
    chrome.tabs.getCurrent(),
    chrome.tabs.query({ active: true, currentWindow: true }),
  ]);
  const tab = own ? (await chatTabs()).sort((a, b) => b.lastAccessed - a.lastAccessed)[0] : active;
  const site = siteOf(tab?.url);
  return site && { ...site, id: tab.id ?? -1, page: pageAddress(`${tab.url}`) };
}

/** What is typed there. Nothing, if the page lacks our scripts. @param {Chat | undefined} chat */
async function readDraft(chat) {
  const draft = chat && (await chrome.tabs.sendMessage(chat.id, { type: "draft" }).catch(() => ""));
  // Memories that were added to the message earlier are not part of the question.
  const question = `${draft ?? ""}`.replace(/<onememory>.*?(<\/onememory>|$)/gs, " ").replace(/\s+/g, " ");
  return question.trim().slice(0, LONGEST_QUERY).toWellFormed();
}

/** Shows once what came of "Remember this". */
async function showNote() {
  const { note } = /** @type {Record<string, any>} */ (await chrome.storage.session.get("note"));
  if (!note) return;
  if (!note.isDone || Date.now() - note.time < NOTE_MS) say(note.text, !note.isDone);
  await chrome.storage.session.remove("note");
}

const chat = await findChat();
const query = byId("query");

let typingTimer = 0;
query.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => search(query.value, chat?.page), TYPING_MS);
});
byId("insert").textContent = chat ? `Add to ${chat.name}` : "Copy";
byId("copy").hidden = !chat;
byId("copy").addEventListener("click", () => copy(tickedItems()));
byId("recall").addEventListener("submit", (event) => {
  event.preventDefault();
  if (chat) insert(tickedItems(), chat);
  else copy(tickedItems());
});

/** A busy page may answer late. The profile is shown until then. */
async function searchForDraft() {
  const { placeholder } = query;
  const timer = setTimeout(() => {
    query.placeholder = "Reading your message…";
    search(query.value, chat?.page);
  }, DRAFT_MS);
  const draft = await readDraft(chat);
  clearTimeout(timer);
  if (!query.value) {
    query.value = draft;
    query.setSelectionRange(0, draft.length, "backward");
  }
  await search(query.value, chat?.page);
  query.placeholder = placeholder;
}

// The memories come first, unless the page or the host is slow.
await Promise.race([searchForDraft(), new Promise((resolve) => setTimeout(resolve, FIRST_MS))]);
showRecording(chat);
showNote();
chrome.storage.session.onChanged.addListener(({ note }) => note?.newValue && showNote());
