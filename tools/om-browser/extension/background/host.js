// The connection to om-browser. The browser starts it for the first request, and it ends when idle.

const NAME = "org.onememory.browser";
// Long, because the host may have to wait for the store's lock or build the index.
const ANSWER_MS = 3 * 60_000;
const IDLE_MS = 10 * 60_000;

/**
 * A refusal has one of the codes in om-browser(1). "unreachable" means that no answer came.
 * @typedef {{ok: false, code: string, error: string, retry_ms?: number}} Refusal
 * @typedef {Refusal | {ok: true, [field: string]: any}} Answer
 */

/** @type {chrome.runtime.Port | undefined} */
let port;
/** @type {Map<number, (answer: Answer) => void>} */
const waiting = new Map();
let [lastId, idleTimer, closings] = [0, 0, 0];

/** Changes whenever a host ends, and with it all that it knew of unfinished exchanges. */
export const hostNumber = () => closings;

/** @param {string} error */
function close(error) {
  port?.disconnect();
  port = undefined;
  closings += 1;
  for (const settle of waiting.values()) settle({ ok: false, code: "unreachable", error });
}

function connect() {
  const opened = chrome.runtime.connectNative(NAME);
  opened.onMessage.addListener((answer) => waiting.get(answer.id)?.(answer));
  opened.onDisconnect.addListener(() => {
    // Firefox puts the reason on the port.
    const reason = chrome.runtime.lastError ?? /** @type {{error?: Error}} */ (opened).error;
    if (port === opened) close(reason?.message ?? "om-browser has ended.");
  });
  return opened;
}

/** Never rejects. @param {string} type @param {object} [fields] @returns {Promise<Answer>} */
export function ask(type, fields = {}) {
  return new Promise((resolve) => {
    const id = (lastId += 1);
    const timer = setTimeout(close, ANSWER_MS, "om-browser took too long.");
    waiting.set(id, (answer) => {
      clearTimeout(timer);
      waiting.delete(id);
      resolve(answer);
    });
    clearTimeout(idleTimer);
    idleTimer = setTimeout(close, IDLE_MS, "om-browser was idle.");
    try {
      (port ??= connect()).postMessage({ id, type, ...fields });
    } catch (error) {
      close(/** @type {Error} */ (error).message);
    }
  });
}
