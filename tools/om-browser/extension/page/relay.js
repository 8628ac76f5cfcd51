// Passes what tap.js hears to the background, in batches. The page can forge all of it, so only the known
// fields pass, within limits, and nothing is ever passed back. An exchange is kept here until the background
// has it safe, because the browser may stop the background at any time.
(() => {
  "use strict";

  // The background adds this script to tabs that were open before it, and the browser may have done so too.
  // A copy left by an earlier load of the extension has lost its id.
  if (globalThis.relayRuntime?.id) return;
  globalThis.relayRuntime = chrome.runtime;

  const BATCH_MS = 100;
  const RETRY_MS = 1000;
  const MOST_EXCHANGES = 512; // More than the background lets a site start at once.
  const MOST_UNFINISHED = 48; // Fewer than the host keeps open.
  // In characters:
  const LONGEST_EVENT = 2 << 20;
  const LONGEST_BATCH = 1 << 20;
  const MOST_KEPT = 128 << 20; // Room for the host's largest exchange, in base64.
  const MOST_KEPT_UNFINISHED = 32 << 20;
  const MOST_KEPT_OF_REPLY = 16 << 20;
  const MOST_KEPT_OF_SOCKET = 2 << 20;
  const EVENT_OVERHEAD = 64;

  /**
   * @typedef {import("../background/types.js").WireEvent} WireEvent
   * @typedef {object} Exchange
   * @property {string} id
   * @property {import("../background/types.js").Head} head
   * @property {WireEvent[]} events Those from number `first` on.
   * @property {number} first
   * @property {number} sent The number of the next event to send.
   * @property {number} size
   * @property {number} heardAt
   * @property {boolean} ended
   */

  /** @type {Map<string, Exchange>} */
  const exchanges = new Map();
  /** @type {Set<Exchange>} Those with something to send, in the order of their news. */
  const unsent = new Set();
  const pageId = crypto.randomUUID();
  let [kept, timer, lastSent] = [0, 0, -Infinity];

  const sizeOf = (/** @type {WireEvent} */ event) =>
    (event.text ?? event.base64 ?? "").length + EVENT_OVERHEAD;
  const isText = (/** @type {unknown} */ value, /** @type {number} */ most) =>
    typeof value === "string" && value.length <= most;
  /** A socket does, and so does claude.ai's timeline. @param {Exchange} exchange */
  const servesManyTurns = ({ head }) => head.status === 101 || head.url.endsWith("/StreamTimeline");

  /** Lets go of the events before number `next`. @param {Exchange} exchange @param {number} next */
  function release(exchange, next) {
    for (const event of exchange.events.splice(0, Math.max(0, next - exchange.first))) {
      exchange.first += 1;
      exchange.size -= sizeOf(event);
      kept -= sizeOf(event);
    }
  }

  /** @param {Exchange} exchange */
  function forget(exchange) {
    release(exchange, Infinity);
    exchanges.delete(exchange.id);
    unsent.delete(exchange);
  }

  /** @param {Exchange} exchange @param {number} delay */
  function sendSoon(exchange, delay) {
    unsent.add(exchange);
    timer ||= setTimeout(sendAll, delay);
  }

  function sendAll() {
    clearTimeout(timer);
    [timer, lastSent] = [0, performance.now()];
    for (const exchange of unsent) {
      do sendBatch(exchange);
      while (exchange.sent < exchange.first + exchange.events.length);
    }
    unsent.clear();
  }

  /** @param {Exchange} exchange */
  async function sendBatch(exchange) {
    const { id, head, first } = exchange;
    const offset = Math.max(exchange.sent, first);
    const events = [];
    for (let at = offset - first, size = 0; at < exchange.events.length && size < LONGEST_BATCH; at += 1) {
      events.push(exchange.events[at]);
      size += sizeOf(exchange.events[at]);
    }
    const next = (exchange.sent = offset + events.length);
    const end = exchange.ended && next === first + exchange.events.length;

    /** @type {import("../background/types.js").Receipt | undefined} */
    let receipt;
    try {
      const hasManyTurns = servesManyTurns(exchange);
      receipt = await chrome.runtime.sendMessage({
        pageId,
        id,
        head,
        hasManyTurns,
        first,
        offset,
        events,
        end,
      });
    } catch {
      if (!chrome.runtime?.id) return stop();
    }
    if (exchanges.get(id) !== exchange) return;
    if (!receipt || receipt === "resend") {
      exchange.sent = 0;
      sendSoon(exchange, receipt ? 0 : RETRY_MS);
    } else if (end || receipt === "refused") {
      forget(exchange);
    } else if (
      receipt === "private" ||
      exchange.size > (head.status === 101 ? MOST_KEPT_OF_SOCKET : MOST_KEPT_OF_REPLY)
    ) {
      // What was private must not be sent again later, when the tab may look like any other.
      release(exchange, next);
    }
  }

  /** @param {Exchange} exchange */
  function finish(exchange) {
    exchange.ended = true;
    unsent.add(exchange);
    sendAll();
  }

  /** A reply that the page just stops reading never ends. When they pile up, the longest silent are ended. */
  function finishAbandoned() {
    const replies = [...exchanges.values()].filter((each) => !each.ended && each.head.status !== 101);
    let size = 0;
    for (const [newer, reply] of replies.sort((a, b) => b.heardAt - a.heardAt).entries()) {
      if (newer >= MOST_UNFINISHED || size > MOST_KEPT_UNFINISHED) finish(reply);
      size += reply.size;
    }
  }

  /** @param {any} news */
  function take(news) {
    const { id, method, url, status, time, from, text, base64 } = news;
    const exchange = exchanges.get(id);
    if (!exchange) {
      const isHead = isText(id, 40) && isText(method, 8) && isText(url, 2048) && Number.isInteger(status);
      if (!isHead || !Number.isInteger(time) || exchanges.size >= MOST_EXCHANGES) return;
      finishAbandoned();
      const [head, heardAt] = [{ method, url, status, time }, performance.now()];
      exchanges.set(id, { id, head, events: [], first: 0, sent: 0, size: 0, heardAt, ended: false });
    } else if (exchange.ended) {
      return;
    } else if (news.end) {
      finish(exchange);
    } else if ((from === "page" || from === "site") && isText(text ?? base64, LONGEST_EVENT)) {
      /** @type {WireEvent} */
      const event = typeof text === "string" ? { from, text: text.toWellFormed() } : { from, base64 };
      if (servesManyTurns(exchange)) event.time = Date.now();
      exchange.heardAt = performance.now();
      if (kept + sizeOf(event) > MOST_KEPT) return forget(exchange);
      exchange.events.push(event);
      exchange.size += sizeOf(event);
      kept += sizeOf(event);
      sendSoon(exchange, lastSent + BATCH_MS - performance.now());
    }
  }

  /** @param {Event} event */
  function hear(event) {
    const { detail } = /** @type {CustomEvent} */ (event);
    try {
      if (isText(detail, 2 * LONGEST_EVENT)) take(JSON.parse(detail));
    } catch {
      // It was not tap.js that sent this.
    }
  }

  /** The extension was removed or updated. */
  function stop() {
    document.removeEventListener("onememory:heard", hear);
    exchanges.forEach(forget);
  }

  document.addEventListener("onememory:heard", hear);
  // Firefox carries no message from a page that is being closed; the background then ends its exchanges.
  addEventListener("pagehide", ({ isTrusted, persisted }) => {
    if (!isTrusted) return;
    for (const exchange of exchanges.values()) {
      if (exchange.ended || persisted) continue;
      exchange.ended = true;
      unsent.add(exchange);
    }
    sendAll();
  });
})();
