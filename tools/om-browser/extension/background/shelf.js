// Keeps exchanges that the host has not taken yet, so that they outlive the background.
//
// They are not redacted, so each is a file of its own, which is gone when it is removed; storage.local would
// leave the text in a database's log. Private ones go to storage.session, which is never written to disk, and
// their files have only what is not private.
import { pausedTimesOf } from "./paused-times.js";
import { withoutTokens } from "./tokens.js";

/** @typedef {import("./types.js").Exchange} Exchange */

const PREFIX = "exchange ";

const folder = () => navigator.storage.getDirectory();
const fileName = (/** @type {string} */ id) => `${encodeURIComponent(id)}.json`;

/** @type {Promise<unknown>} */
let last = Promise.resolve();

/** Runs changes one at a time. If one fails, the exchange is still in memory. @param {() => Promise<unknown>} change */
const inTurn = (change) =>
  (last = last.then(change).catch((error) => console.warn("Cannot keep a chat:", error)));

/** The turns before the first private batch, and the times of paused ones. @param {Exchange} exchange */
function withoutPrivate(exchange) {
  const earlier = exchange.hasManyTurns ? exchange.batches.filter(({ isPrivate }) => !isPrivate) : [];
  const times = pausedTimesOf(exchange);
  return { ...exchange, batches: times ? [...earlier, times] : earlier };
}

// There is no file if all was private, or if it was delivered before its turn came.
const removeFile = async (/** @type {string} */ id) =>
  (await folder()).removeEntry(fileName(id)).catch(() => {});

/** @param {Exchange} exchange */
async function writeFile(exchange) {
  if (exchange.batches.length === 0) return removeFile(exchange.id);
  const file = await (await folder()).getFileHandle(fileName(exchange.id), { create: true });
  await new Blob([JSON.stringify(exchange)]).stream().pipeTo(await file.createWritable());
}

/** @param {Exchange} exchange */
async function write(exchange) {
  const whole = withoutTokens(exchange);
  if (!whole.batches.some(({ isPrivate }) => isPrivate)) return writeFile(whole);
  await writeFile(withoutPrivate(whole));
  await chrome.storage.session.set({ [PREFIX + whole.id]: JSON.stringify(whole) });
}

/** @param {string} id */
async function remove(id) {
  await chrome.storage.session.remove(PREFIX + id);
  await removeFile(id);
}

/** @type {Map<string, () => Promise<void>>} For each exchange, the latest change that is still to be made. */
const wanted = new Map();

/** @param {string} id @param {() => Promise<void>} change */
function want(id, change) {
  wanted.set(id, change);
  return inTurn(async () => {
    const latest = wanted.get(id);
    wanted.delete(id);
    await latest?.();
  });
}

export const shelve = (/** @type {Exchange} */ exchange) => want(exchange.id, () => write(exchange));
export const unshelve = (/** @type {string} */ id) => want(id, () => remove(id));

/** All that is kept. A private exchange may be in both places, and the whole one comes last. */
export async function shelved() {
  /** @type {Exchange[]} */
  const all = [];
  await inTurn(async () => {
    const root = await folder();
    for (const name of await Array.fromAsync(root.keys())) {
      const text = await (await (await root.getFileHandle(name)).getFile()).text();
      // The browser quit during the first write if a file is empty, and during a later one if it has another name.
      if (text && name.endsWith(".json")) all.push(JSON.parse(text));
      else await root.removeEntry(name);
    }
  });
  const inMemory = Object.entries(await chrome.storage.session.get(null));
  return [
    ...all,
    ...inMemory.filter(([key]) => key.startsWith(PREFIX)).map(([, text]) => JSON.parse(`${text}`)),
  ];
}
