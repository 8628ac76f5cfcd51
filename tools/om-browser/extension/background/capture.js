// Takes what a tab has heard. The site, the page and the tab are the browser's word, never the message's.
import { isTemporaryPage, pageAddress, siteOf } from "../sites.js";
import { showPauses } from "./badge.js";
import { closeTab, followTab, hasHadTemporaryChat, isPaused, noteTemporaryChat, wasPaused } from "./marks.js";
import * as outbox from "./outbox.js";
import { mayBeTemporary } from "./temporary.js";

// How many exchanges a site may start: at once, and then in each second.
const BURST = 300;
const PER_SECOND = 5;
const LAST_WORDS_MS = 1000;
const LONGEST_REPLY_MS = 10 * 60_000;

/** @type {Map<string, {left: number, time: number}>} */
const allowances = new Map();
/** @type {Map<string, {id: string, tabId: number, pageId: string, next: number}>} The unfinished exchanges. */
const streaming = new Map();

/** @param {string} origin */
function mayStartAnother(origin) {
  const now = performance.now();
  const { left, time } = allowances.get(origin) ?? { left: BURST, time: now };
  const allowed = Math.min(BURST, left + ((now - time) / 1000) * PER_SECOND);
  allowances.set(origin, { left: allowed >= 1 ? allowed - 1 : allowed, time: now });
  return allowed >= 1;
}

/** Ends what a tab's other pages left unfinished. @param {number} tabId @param {string} [pageId] */
function endLeftovers(tabId, pageId) {
  for (const [key, { id, ...stream }] of streaming) {
    if (stream.tabId !== tabId || stream.pageId === pageId) continue;
    streaming.delete(key);
    const exchange = outbox.find(id);
    const last = exchange?.batches.at(-1);
    if (!exchange || !last) continue;
    const paused = last.paused || isPaused(exchange.origin, tabId);
    outbox.add(id, { ...last, events: [], end: true, paused, isPrivate: last.isPrivate || paused });
  }
}

/**
 * Cuts the events of many turns where a pause begins or ends, however late they arrive.
 * @param {import("./types.js").WireEvent[]} events @param {import("./marks.js").Target[]} targets
 */
function cutAtPauses(events, targets) {
  /** @type {{events: typeof events, paused: boolean}[]} */
  const parts = [];
  for (const event of events) {
    const time = event.time ?? Date.now();
    const paused = wasPaused(targets, time, time);
    if (parts.at(-1)?.paused !== paused) parts.push({ events: [], paused });
    parts[parts.length - 1].events.push(event);
  }
  return parts.length > 0 ? parts : [{ events, paused: isPaused(...targets) }];
}

/**
 * @param {import("./types.js").Heard} heard @param {chrome.runtime.MessageSender} sender
 * @returns {Promise<import("./types.js").Receipt>}
 */
export async function capture({ pageId, head, first, offset, events, end, ...heard }, { tab, ...sender }) {
  const origin = siteOf(sender.origin)?.origin;
  if (!origin || tab?.id === undefined || tab.incognito) return "refused";
  const { hasManyTurns } = heard;
  const key = `${pageId}-${heard.id}`;
  const current = pageAddress(siteOf(tab.url)?.origin === origin ? `${tab.url}` : (sender.url ?? origin));
  followTab(tab.id, current);

  let stream = streaming.get(key);
  if (offset > (stream?.next ?? first)) return "resend";
  if (!stream) {
    if (!mayStartAnother(origin)) return "refused";
    endLeftovers(tab.id, pageId);
    // Sent again from the same event, it replaces what an earlier background kept. From a later one, it does not.
    const id = `${key}-${offset}`;
    streaming.set(key, (stream = { id, tabId: tab.id, pageId, next: offset }));
    outbox.open({ id, origin, head, batches: [], gap: offset > 0, hasManyTurns });
    if (isPaused(origin, tab.id)) showPauses();
  }
  const exchange = outbox.find(stream.id);
  if (!exchange || end) streaming.delete(key);
  // It did not fit among those that wait. Turns that are still to come may.
  if (!exchange) return hasManyTurns ? "resend" : "refused";

  const fresh = events.slice(stream.next - offset);
  stream.next += fresh.length;
  // A single reply that was temporary stays so, wherever the tab goes.
  const earlier = hasManyTurns && !end ? undefined : exchange.batches.at(-1);
  const page = earlier && isTemporaryPage(earlier.page) ? earlier.page : current;
  if (mayBeTemporary(page, fresh)) noteTemporaryChat(tab.id);

  // A request is heard of only when its reply begins, which may be after the pause.
  const targets = [origin, tab.id];
  const parts = hasManyTurns
    ? cutAtPauses(fresh, targets)
    : [{ events: fresh, paused: wasPaused(targets, head.time, Infinity) }];
  // A socket may bring the reply to a paused prompt that was sent in another exchange.
  const followsPause = hasManyTurns && wasPaused(targets, Date.now() - LONGEST_REPLY_MS, Infinity);
  const mayBePrivate = followsPause || hasHadTemporaryChat(tab.id);
  let safe;
  for (const part of parts) {
    const isPrivate = exchange.batches.at(-1)?.isPrivate || part.paused || mayBePrivate;
    safe = outbox.add(stream.id, { ...part, page, isPrivate, end: end && part === parts.at(-1) });
  }
  if (end) await safe;
  return parts.some((part) => part.paused) || isTemporaryPage(page) ? "private" : "kept";
}

/** @param {number} tabId @param {boolean} mayBeRestored */
export function forgetTab(tabId, mayBeRestored) {
  // A closed tab's last words may still be on their way.
  setTimeout(() => {
    endLeftovers(tabId);
    closeTab(tabId, mayBeRestored);
  }, LAST_WORDS_MS);
}
