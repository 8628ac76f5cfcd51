// The client for the REST API that /openapi.json describes.
import { encode, here } from "./address.js";
import { saved } from "./saved.js";

/** @import {Query} from "./types.js" */

const LONGEST_PART = 200;

/** A failure whose message is meant for the user. */
export class Trouble extends Error {
  /** @param {string} message @param {number} [status] */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** Capitalises a first word that is plain, unlike a tool's name or a path. @param {string} text */
export const sentence = (text) =>
  text.replace(/^\p{Ll}+(?= )/u, (word) => word[0].toUpperCase() + word.slice(1)).replace(/[^.?!]$/, "$&.");

/** @param {number} status @param {{error: string, hint?: string}} refusal @param {boolean} isRead */
function explain(status, { error, hint }, isRead) {
  if (status === 401) return "Open the link that om-serve printed when it started.";
  if (status === 404) return "That is no longer stored.";
  if (status === 409) return "That was changed again in the meantime, so it stays as it is.";
  if (status === 400 && isRead) return "Part of this address is wrong. Choose a view from the menu.";
  // The hint of a refused request is for programmers; that of a failure says how to mend the store.
  return status >= 500 && hint ? `${sentence(error)} ${sentence(hint)}` : sentence(error);
}

/** @param {string} path @param {Query} query @param {RequestInit} options @returns {Promise<any>} */
async function request(path, query, options) {
  const headers = { Authorization: `Bearer ${saved.get("token")}`, "Content-Type": "application/json" };
  const address = `/api/${path}${encode({ profile: here().params.get("profile"), ...query })}`;
  const response = await fetch(address, { ...options, headers }).catch((error) => {
    throw options.signal?.aborted ? error : new Trouble("om-serve does not answer. Is it still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Trouble(explain(response.status, answer, !options.method), response.status);
  return answer;
}

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] */
export const get = (path, query = {}, signal = undefined) => request(path, query, { signal });

/** @param {string} path @param {object} body @param {Query} [query] */
export const post = (path, body, query = {}) =>
  request(path, query, { method: "POST", body: JSON.stringify(body) });

/**
 * Gets the first `count` items of a list. Each part starts after the key of the one before, so a change to the
 * store in between skips nothing.
 * @param {string} path @param {string} field The answer's name for the items.
 * @param {Query} query @param {number} count @param {AbortSignal} signal
 * @returns {Promise<{items: any[], total: number, hasMore: boolean}>}
 */
export async function list(path, field, query, count, signal) {
  const items = [];
  let part;
  do {
    const limit = Math.max(Math.min(count - items.length, LONGEST_PART), 1);
    part = await get(path, { ...query, limit, after: part?.next }, signal);
    items.push(...part[field]);
  } while (part.next && items.length < count);
  return { items, total: part.total, hasMore: part.next !== undefined };
}
