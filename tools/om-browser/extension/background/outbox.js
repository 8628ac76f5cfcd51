// Delivers exchanges to the host in the order in which they were heard. Each is kept whole until the host has
// confirmed its end, so that a new host can be given it from the start; the host stores no turn twice.
import { showTrouble } from "./badge.js";
import { ask, hostNumber } from "./host.js";
import { pausedTimesOf } from "./paused-times.js";
import { shelve, shelved, unshelve } from "./shelf.js";

// What waits is bounded for each site, so that one site cannot push out another's chats.
const MOST_EXCHANGES = 500;
const MOST_CHARACTERS = 128 << 20; // Room for the host's largest exchange, in base64.
const MOST_CHARACTERS_WITHOUT_HOST = 32 << 20;
const MOST_CHARACTERS_OF_SOCKET = 2 << 20;
const LONGEST_WAIT_MS = 7 * 24 * 3600_000;
// A chat is shelved only if the host has not taken it by then.
const SHELVE_MS = 1000;
// How long an exchange is kept whose reply goes on in another.
const HOLD_MS = 10 * 60_000;
const SOONEST_RETRY_MS = 2000;
const LATEST_RETRY_MS = 60_000;

/**
 * @typedef {import("./types.js").Batch} Batch
 * @typedef {import("./types.js").Exchange} Exchange
 * @typedef {object} Entry
 * @property {Exchange} exchange
 * @property {number} size In characters.
 * @property {{host: number, batches: number, events: number}} sent What one host has confirmed.
 * @property {boolean} isDue It has a batch that no host has confirmed.
 * @property {boolean} [isShelved]
 * @property {number} [heldSince]
 * @property {PromiseWithResolvers<void> & {timer: number}} [shelving]
 */

/** @type {Map<string, Entry>} Oldest first. */
const entries = new Map();
let [lastOrder, isDelivering, retryTimer] = [0, false, 0];
/** @type {number | undefined} The first failure since a host last took all of an exchange. */
let failingSince;
/** @type {string | undefined | null} Null until the first delivery: an earlier background may have shown one. */
let shownTrouble = null;

const sizeOf = (/** @type {Batch} */ { events, page }) =>
  events.reduce((sum, event) => sum + (event.text ?? event.base64 ?? "").length + 64, page.length);
const nothingSent = () => ({ host: hostNumber(), batches: 0, events: 0 });

/** @param {Entry} entry */
function settle(entry) {
  entry.isDue = false;
  clearTimeout(entry.shelving?.timer);
  entry.shelving?.resolve();
  entry.shelving = undefined;
  if (entry.isShelved) unshelve(entry.exchange.id);
  entry.isShelved = false;
}

/** @param {Entry} entry */
function remove(entry) {
  settle(entry);
  entries.delete(entry.exchange.id);
}

/** Resolves when what the entry has now is with the host or on the shelf. @param {Entry} entry */
function shelveSoon(entry) {
  const write = () => {
    const resolve = entry.shelving?.resolve;
    entry.shelving = undefined;
    entry.isShelved = true;
    shelve(entry.exchange).then(() => resolve?.());
  };
  entry.shelving ??= { ...Promise.withResolvers(), timer: setTimeout(write, SHELVE_MS) };
  return entry.shelving.promise;
}

const hasOnlyTimes = (/** @type {Entry} */ { exchange }) => Boolean(exchange.batches[0]?.pausedTimes);

/** Gives up an entry, except for the times of what was paused in it. @param {Entry} entry */
function drop(entry) {
  const { exchange } = entry;
  const times = entry.isDue && !hasOnlyTimes(entry) && pausedTimesOf(exchange);
  remove(entry);
  if (times) shelveSoon(open({ ...exchange, id: `${exchange.id}-${times.order}`, batches: [times] }));
}

/** Drops what is too old, and the oldest of what is too much. Mere times are counted apart, and never too old. */
function keepBounded() {
  /** @type {Map<string, {count: number, size: number}>} */
  const sites = new Map();
  const mostCharacters = shownTrouble ? MOST_CHARACTERS_WITHOUT_HOST : MOST_CHARACTERS;
  for (const entry of [...entries.values()].reverse()) {
    const { origin, batches } = entry.exchange;
    const group = `${origin} ${hasOnlyTimes(entry)}`;
    const site = sites.get(group) ?? { count: 0, size: 0 };
    const age = Date.now() - (entry.heldSince ?? (batches.at(-1)?.order ?? Infinity) / 1000);
    const fits = site.count < MOST_EXCHANGES && site.size + entry.size <= mostCharacters;
    const isOld = !hasOnlyTimes(entry) && age > (entry.heldSince ? HOLD_MS : LONGEST_WAIT_MS);
    if (!fits || isOld) drop(entry);
    else sites.set(group, { count: site.count + 1, size: site.size + entry.size });
  }
}

/** A socket stays open for hours, so its oldest confirmed batches are let go. @param {Entry} entry */
function shortenSocket(entry) {
  const { exchange, sent } = entry;
  while (exchange.head.status === 101 && entry.size > MOST_CHARACTERS_OF_SOCKET && sent.batches > 1) {
    entry.size -= sizeOf(exchange.batches.splice(0, 1)[0]);
    sent.batches -= 1;
    exchange.gap = true;
  }
}

/**
 * The entry with the oldest batch that this host lacks. Nothing, unless one of them is due.
 * @param {Map<string, string>} troubles The sites to leave out.
 */
function nextEntry(troubles) {
  let [next, oldest, isAnyDue] = [/** @type {Entry | undefined} */ (undefined), Infinity, false];
  for (const entry of entries.values()) {
    if (troubles.has(entry.exchange.origin)) continue;
    if (entry.sent.host !== hostNumber()) entry.sent = nothingSent();
    const order = entry.exchange.batches[entry.sent.batches]?.order ?? Infinity;
    if (order < oldest) [next, oldest] = [entry, order];
    isAnyDue ||= entry.isDue;
  }
  return isAnyDue ? next : undefined;
}

/** @param {Entry} entry @returns {Promise<string | undefined>} What is wrong, if the host can take nothing now. */
async function deliverBatch(entry) {
  const { exchange, sent } = entry;
  const { events, page, paused, pausedTimes, end } = exchange.batches[sent.batches];
  const { id, origin, head, gap } = exchange;
  const fields = { ...head, exchange: id, origin, gap, offset: sent.events, events, page, paused, end };
  const answer = await ask("capture", { ...fields, paused_times: pausedTimes });
  if (entries.get(id) !== entry) return answer.ok ? undefined : answer.error;
  if (answer.ok) {
    sent.batches += 1;
    sent.events += events.length;
    if (sent.batches < exchange.batches.length) return;
    if (entry.isDue) failingSince = undefined;
    settle(entry);
    if (!end) shortenSocket(entry);
    else if (answer.held) entry.heldSince ??= Date.now();
    else remove(entry);
  } else if (answer.code === "too_frequent") {
    await new Promise((resolve) => setTimeout(resolve, answer.retry_ms));
  } else if (["invalid", "forbidden", "too_large"].includes(answer.code)) {
    remove(entry);
  } else {
    entry.sent = nothingSent();
    if (answer.code !== "unknown_exchange" || sent.events === 0) return answer.error;
  }
}

/** The next try waits as long as the trouble has lasted, so the waits double. */
function retryLater() {
  const lasted = Date.now() - (failingSince ??= Date.now());
  retryTimer = setTimeout(deliver, Math.min(Math.max(lasted, SOONEST_RETRY_MS), LATEST_RETRY_MS));
}

/** Delivers all that waits. If that fails, it is tried again soon, and then every minute. */
export async function deliver() {
  if (isDelivering) return;
  isDelivering = true;
  clearTimeout(retryTimer);
  retryTimer = 0;
  keepBounded();
  // An exchange that the host fails on holds up only its own site.
  const troubles = new Map();
  for (let entry; (entry = nextEntry(troubles));) {
    const trouble = await deliverBatch(entry);
    if (trouble) troubles.set(entry.exchange.origin, trouble);
  }
  isDelivering = false;

  const [trouble] = troubles.values();
  if (trouble) retryLater();
  else failingSince = undefined;
  if (trouble === shownTrouble) return;
  showTrouble((shownTrouble = trouble));
  // Unlike the timer, an alarm also wakes a stopped background.
  if (trouble) chrome.alarms.create("deliver", { periodInMinutes: 1 });
  else chrome.alarms.clear("deliver");
}

/** @param {Exchange} exchange */
export function open(exchange) {
  const earlier = entries.get(exchange.id);
  const size = exchange.batches.reduce((sum, batch) => sum + sizeOf(batch), 0);
  clearTimeout(earlier?.shelving?.timer);
  earlier?.shelving?.resolve();
  /** @type {Entry} */
  const entry = { exchange, size, sent: nothingSent(), isDue: true, isShelved: earlier?.isShelved };
  entries.set(exchange.id, entry);
  return entry;
}

/** Resolves when the batch is safe. @param {string} id @param {Omit<Batch, "order">} news */
export function add(id, news) {
  const entry = entries.get(id);
  if (!entry) return Promise.resolve();
  lastOrder = Math.max(lastOrder + 1, Date.now() * 1000);
  const batch = { ...news, order: lastOrder };
  entry.exchange.batches.push(batch);
  entry.size += sizeOf(batch);
  entry.isDue = true;
  const safe = shelveSoon(entry);
  keepBounded();
  if (!retryTimer || batch.end) deliver();
  return safe;
}

export const find = (/** @type {string} */ id) => entries.get(id)?.exchange;

/** How many exchanges wait for the host, and why. */
export const backlog = () => ({
  count: [...entries.values()].filter((entry) => entry.isShelved).length,
  trouble: shownTrouble ?? undefined,
});

/** Takes back what an earlier background left. A tab that is still streaming will send its exchange anew. */
export async function restore() {
  const all = await shelved();
  for (const exchange of all.sort((a, b) => a.batches[0].order - b.batches[0].order)) {
    exchange.batches[exchange.batches.length - 1].end = true;
    open(exchange).isShelved = true;
  }
  deliver();
}
