// The address holds all of a view's state, as in #/search?q=tea&turns=30&profile=work.

/** @import {Query} from "./types.js" */

/** @param {Query} query */
export function encode(query) {
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const each of [value ?? []].flat()) params.append(name, String(each));
  }
  return params.size > 0 ? `?${params}` : "";
}

/** The current address. */
export function here() {
  const [view, ...query] = location.hash.slice("#/".length).split("?");
  return { view, params: new URLSearchParams(query.join("?")) };
}

/** The address of a view in the current profile. @param {string} view @param {Query} [query] */
export const link = (view, query = {}) =>
  `#/${view}${encode({ profile: here().params.get("profile"), ...query })}`;

/** The current address with some parameters changed; null removes one. @param {Query} changes */
export function linkWith(changes) {
  const { view, params } = here();
  const current = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return link(view, { ...current, ...changes });
}

/** A whole number in the address. @param {string} name @param {number} otherwise */
export function countIn(name, otherwise) {
  const value = here().params.get(name) ?? "";
  return /^\d{1,6}$/.test(value) ? Number(value) : otherwise;
}

/** Whether the part with this key is unfolded. @param {string} key */
export const isOpen = (key) => here().params.getAll("open").includes(key);
