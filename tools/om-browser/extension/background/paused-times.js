// What may be written to disk of a paused exchange: when it was heard. If the rest is lost, the host can then
// still leave its turns out of the site's history.

/** @typedef {import("./types.js").Batch} Batch */

const MINUTE_MS = 60_000;
// claude.ai's timeline dates no turn, so there the host needs the chat's id. Other addresses may have a title.
const CHAT_BY_ID = /^[^?#]*\/chat\/[\da-f-]{36}/;

/**
 * A batch without events, which stands in for the paused ones. Nothing, if nothing was said in a pause.
 * @param {import("./types.js").Exchange} exchange @returns {Batch | undefined}
 */
export function pausedTimesOf({ origin, head, hasManyTurns, batches }) {
  const paused = batches.filter((batch) => batch.paused);
  const onlyReads = !hasManyTurns && head.method === "GET";
  if (paused.length === 0 || onlyReads) return undefined;
  const timesOf = (/** @type {Batch} */ { events, order }) =>
    hasManyTurns ? events.map(({ time = 0 }) => time) : [head.time, order / 1000];
  const times = paused.flatMap((batch) => batch.pausedTimes ?? timesOf(batch));
  const pausedTimes = [...new Set(times.map((time) => Math.floor(time / MINUTE_MS) * MINUTE_MS))];
  const page = paused.map((batch) => CHAT_BY_ID.exec(batch.page)?.[0]).find(Boolean) ?? origin;
  // It is never later than the whole exchange, which takes its place if both are restored.
  const { order } = hasManyTurns ? (batches.find(({ isPrivate }) => isPrivate) ?? paused[0]) : batches[0];
  return { order, events: [], page, paused: true, isPrivate: true, pausedTimes, end: true };
}
