// Takes what a tab has heard. The site, the page and the tab are the browser's word, never the message's.
import { isTemporaryPage, pageAddress, siteOf } from "../sites.js";
import { showPauses } from "./badge.js";
import { isPaused, pausedTabs, temporaryTabs, wasPausedSince } from "./marks.js";
import * as outbox from "./outbox.js";
import { mayBeTemporary } from "./temporary.js";

// How many exchanges a site may start: at once, and then in each second.
const BURST = 300;
const PER_SECOND = 5;
const LAST_WORDS_MS = 1000;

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
    outbox.add(id, {
      ...last,
      events: [],
      end: true,
      paused: last.paused || isPaused(exchange.origin, tabId),
    });
  }
}

/**
 * @param {import("./types.js").Heard} heard @param {chrome.runtime.MessageSender} sender
 * @returns {Promise<import("./types.js").Receipt>}
 */
export async function capture({ pageId, head, first, offset, events, end, ...heard }, { tab, ...sender }) {
  const origin = siteOf(sender.origin)?.origin;
  if (!origin || tab?.id === undefined || tab.incognito) return "refused";
  const key = `${pageId}-${heard.id}`;

  let stream = streaming.get(key);
  if (offset > (stream?.next ?? first)) return "resend";
  if (!stream) {
    if (!mayStartAnother(origin)) return "refused";
    endLeftovers(tab.id, pageId);
    // Sent again from the same event, it replaces what an earlier background kept. From a later one, it does not.
    const id = `${key}-${offset}`;
    streaming.set(key, (stream = { id, tabId: tab.id, pageId, next: offset }));
    outbox.open({ id, origin, head, batches: [], gap: offset > 0, isPrivate: false });
    if (isPaused(origin, tab.id)) showPauses();
  }
  const exchange = outbox.find(stream.id);
  if (!exchange || end) streaming.delete(key);
  if (!exchange) return "refused";

  const fresh = events.slice(stream.next - offset);
  stream.next += fresh.length;
  // A single reply that was paused or temporary stays so, wherever the tab goes. Among many turns, the host
  // tells by the events' times which were paused.
  const earlier = heard.hasManyTurns && !end ? undefined : exchange.batches.at(-1);
  const current = pageAddress(siteOf(tab.url)?.origin === origin ? `${tab.url}` : (sender.url ?? origin));
  const page = earlier && isTemporaryPage(earlier.page) ? earlier.page : current;
  const paused = heard.hasManyTurns ? isPaused(origin, tab.id) : wasPausedSince(head.time, origin, tab.id);
  if (mayBeTemporary(page, fresh)) temporaryTabs.set(tab.id, true);
  exchange.isPrivate ||= paused || temporaryTabs.has(tab.id);

  const safe = outbox.add(stream.id, { events: fresh, page, paused, end });
  if (end) await safe;
  return paused || isTemporaryPage(page) ? "private" : "kept";
}

/** @param {number} tabId */
export function forgetTab(tabId) {
  // A closed tab's last words may still be on their way, and its marks apply to them.
  setTimeout(() => {
    endLeftovers(tabId);
    pausedTabs.set(tabId, false);
    temporaryTabs.set(tabId, false);
  }, LAST_WORDS_MS);
}
