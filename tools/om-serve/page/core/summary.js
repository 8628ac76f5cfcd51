// The store's counts and projects, which the menu and every view share, so that they always agree.
import { clearToast } from "../parts/toast.js";
import { get } from "./api.js";

/** @import {Overview, Project} from "./types.js" */

/** @type {Overview} */
export let overview;
/** The latest first. @type {Project[]} */
export let projects = [];
let isFresh = false;

export function expireSummary() {
  isFresh = false;
}

/** @param {AbortSignal} signal */
export async function loadSummary(signal) {
  if (isFresh) return;
  const answers = await Promise.all([get("overview", {}, signal), get("projects", {}, signal)]);
  signal.throwIfAborted();
  // Its Undo would take back a step in the new profile.
  if (answers[0].profile !== overview?.profile) clearToast();
  [overview, { projects }] = answers;
  isFresh = true;
}

/** The project of which `path` is a clone. @param {string} path */
export const projectAt = (path) => projects.find(({ paths }) => paths.includes(path));

/** The end of a project's path that tells it from the others. @param {string} path */
export const projectName = (path) => projectAt(path)?.name ?? path;
