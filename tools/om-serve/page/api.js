// The client for the REST API that /openapi.json describes.

/**
 * @typedef {{turn?: string, source?: string, time?: string, quote?: string}} Evidence
 * @typedef {Partial<Record<"text" | "user" | "assistant" | "action", string[]>>} Snippets
 * @typedef {{kind: "memory", id: string, text: string, category: string, status: string, by: string,
 *   pinned: boolean, project?: string, source?: string, created: string, updated: string, entities: string[],
 *   voice?: string, evidence: Evidence[], ended?: {time: string, by?: string}[], snippets?: Snippets}} Memory
 * @typedef {{kind: "turn", id: string, source: string, time: string, user?: string, assistant?: string,
 *   project?: string, commands?: {run: string, failed?: boolean}[], snippets?: Snippets}} Turn
 * @typedef {{name: string, count: number}} Count
 * @typedef {{profile: string, profiles: string[], active: number, suggested: number, superseded: number,
 *   archived: number, pinned: number, categories: Count[], projects: Count[], sources: Count[]}} Overview
 * @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query
 */

/** A view's arguments: the query of its address, the store's counts, and a signal that aborts on leaving.
 * @typedef {{params: URLSearchParams, overview: Overview, signal: AbortSignal}} Visit */

/** Fires "change" after each change to the store. */
export const store = new EventTarget();

/** @type {Map<string, string>} */
const session = new Map();

/** Uses localStorage, which unlike a cookie is private to this port. Without it, values stay in memory. */
export const saved = {
  /** @param {string} key */
  get(key) {
    try {
      return session.get(key) ?? localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  /** @param {string} key @param {string} value */
  set(key, value) {
    session.set(key, value);
    try {
      localStorage.setItem(key, value);
    } catch {
      // The value then lasts only until the page is reloaded.
    }
  },
};

/** @param {Query} query */
export function encode(query) {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const each of [value ?? []].flat()) params.append(name, String(each));
  }
  return params.size > 0 ? `?${params}` : "";
}

/** @param {string} path @param {Query} query @param {RequestInit} options @returns {Promise<any>} */
async function request(path, query, options) {
  const headers = { Authorization: `Bearer ${saved.get("token")}`, "Content-Type": "application/json" };
  const address = `/api/${path}${encode({ ...query, profile: saved.get("profile") })}`;
  const response = await fetch(address, { ...options, headers }).catch((error) => {
    throw options.signal?.aborted ? error : new Error("om-serve does not answer. Is it still running?");
  });
  if (response.status === 401) throw new Error("Open the link that om-serve printed when it started.");
  const answer = await response.json();
  if (!response.ok) throw new Error([answer.error, answer.hint].filter(Boolean).join("; "));
  return answer;
}

/** @param {string} path @param {Query} [query] @param {AbortSignal} [signal] */
export const get = (path, query = {}, signal = undefined) => request(path, query, { signal });

/** @param {string} method @param {string} path @param {{query?: Query, body?: object}} [given] */
export async function send(method, path, { query = {}, body } = {}) {
  const answer = await request(path, query, { method, body: JSON.stringify(body) });
  if (!query.dry_run) store.dispatchEvent(new Event("change"));
  return answer;
}
