// The background: the only part that talks to the host. A tab can hand in what it has heard, and nothing else.
// Memories go only to the extension's own window.
import { chatTabs, SITES } from "../sites.js";
import { flash, showPauses } from "./badge.js";
import { capture, forgetTab } from "./capture.js";
import { ask } from "./host.js";
import { copyTabMarks, followTab, isPaused, keepTabMarks, loadMarks, setPaused } from "./marks.js";
import { backlog, deliver, restore } from "./outbox.js";

const isFirstStart = chrome.storage.session.get("isSetUp").then(({ isSetUp }) => !isSetUp);
const marksLoaded = loadMarks().then(async () => {
  if (await isFirstStart) await keepTabMarks((await chrome.tabs.query({})).map(({ id }) => id));
});
const ready = Promise.all([marksLoaded, restore()]);

/** @type {Record<string, (request: any) => Promise<unknown>>} What the window can ask for. */
const REQUESTS = {
  recall: ({ text, page }) => ask("recall", { text, page }),
  frame: ({ items }) => ask("frame", { items }),
  async status() {
    const [host] = await Promise.all([ask("status"), ready]);
    if (host.ok) await deliver();
    return { host, backlog: backlog() };
  },
  async pauses({ tabId, page }) {
    await marksLoaded;
    if (page) followTab(tabId, page);
    const sites = SITES.map(({ origin }) => origin).filter((origin) => isPaused(origin));
    return { sites, tab: isPaused(tabId) };
  },
  async pause({ origin, tabId, page, paused }) {
    await marksLoaded;
    await setPaused(origin ?? tabId, paused, page);
    await showPauses();
  },
};

/** @param {chrome.contextMenus.OnClickData} click */
async function remember({ selectionText: text, pageUrl = "" }) {
  const page = pageUrl.startsWith("http") ? new URL(pageUrl).origin : undefined;
  const answer = await ask("remember", { text, page });
  const isDone = answer.ok && answer.memory.status === "active";
  const note = answer.ok ? answer.message : `The selection was not remembered: ${answer.error}`;
  await chrome.storage.session.set({ note: { text: note, isDone, time: Date.now() } });
  flash(isDone);
  // An older Firefox refuses. The note then waits until the window is opened.
  if (!isDone) await chrome.action.openPopup().catch(() => {});
}

/** Once for each load of the extension: the menu, and the scripts of tabs that were open before. */
async function setUp() {
  if (!(await isFirstStart)) return;
  await chrome.storage.session.set({ isSetUp: true });
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "remember",
    title: "Remember this in OneMemory",
    contexts: ["selection"],
  });
  const scripts = /** @type {{js: string[], world?: "MAIN"}[]} */ (
    chrome.runtime.getManifest().content_scripts
  );
  for (const { id: tabId = -1 } of await chatTabs()) {
    for (const { js: files, world } of scripts) {
      // A tab that is asleep refuses, and gets the scripts when it wakes.
      chrome.scripting
        .executeScript({ target: { tabId }, files, world, injectImmediately: true })
        .catch(() => {});
    }
  }
  await marksLoaded;
  await showPauses();
}

chrome.runtime.onMessage.addListener((message, sender, answer) => {
  const isWindow = sender.url?.startsWith(chrome.runtime.getURL(""));
  const result = isWindow ? REQUESTS[message.type](message) : ready.then(() => capture(message, sender));
  result.then(answer, (error) => (console.error(error), answer("refused")));
  return true;
});
chrome.contextMenus.onClicked.addListener(remember);
chrome.tabs.onRemoved.addListener((tabId, { isWindowClosing }) =>
  ready.then(() => forgetTab(tabId, isWindowClosing)),
);
chrome.tabs.onReplaced.addListener(async (newId, oldId) => {
  await marksLoaded;
  copyTabMarks(newId, oldId);
  forgetTab(oldId, false);
  await showPauses();
});
chrome.alarms.onAlarm.addListener(() => ready.then(deliver));
// With a listener, the browser starts the background when it starts itself.
chrome.runtime.onStartup.addListener(() => {
  marksLoaded.then(() => keepTabMarks([])).then(showPauses);
  ready.then(deliver);
});
setUp();
