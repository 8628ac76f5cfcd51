// Changes to the store, and the steps that can be undone.
import { toast } from "../parts/toast.js";
import { brief } from "../parts/words.js";
import { get, post, Trouble } from "./api.js";
import { savedInTab } from "./saved.js";
import { change, focusNext } from "./screen.js";
import { overview } from "./summary.js";

/**
 * @import {Memory} from "./types.js"
 * @typedef {{action: "keep" | "dismiss" | "archive" | "restore" | "change", text?: string, category?: string,
 *   project?: string, pinned?: boolean}} Edit
 * @typedef {{verb: string, memories: string[], undo?: {edits: object[]}, isAddition?: boolean}} Step
 *   It holds no text of a memory.
 */

const STEPS_KEPT = 200;

/** The newest last. @param {string} profile @returns {Step[]} */
export const steps = (profile = overview.profile) => JSON.parse(savedInTab.get(`steps ${profile}`) ?? "[]");

/** @param {string} profile @param {Step[]} all */
const saveSteps = (profile, all) =>
  savedInTab.set(`steps ${profile}`, JSON.stringify(all.slice(-STEPS_KEPT)));

/** @param {string} profile @param {Step} last */
const addStep = (profile, last) => saveSteps(profile, [...steps(profile), last]);

/** @param {string} verb @param {Memory | undefined} memory */
const about = (verb, memory) => (memory ? `${verb}: ${brief(memory.text)}` : `${verb}.`);

/** @param {string} label */
const undoOffer = (label) => ({ label, shortcut: "u", act: undo });

/**
 * Makes a change that can be undone, and says so.
 * @param {string} verb What was done, such as "Archived". @param {string} path @param {object} body
 * @param {string[]} [memories] The ids that it is about.
 */
export function step(verb, path, body, memories = []) {
  const { profile } = overview;
  return change(async () => {
    /** @type {{memories?: Memory[], undo?: Step["undo"]}} */
    const { memories: touched = [], undo: how } = await post(path, body, { profile });
    if (!how) return toast("Nothing changed.");
    addStep(profile, { verb, memories, undo: how });
    const subject = touched.find(({ id }) => id === memories[0]);
    const revived = touched.find(({ id, status }) => status === "active" && !memories.includes(id));
    toast([about(verb, subject), subject && revived && about("Current again", revived)], undoOffer("Undo"));
  });
}

/** @param {string} verb @param {Memory[]} memories @param {Edit} what */
export function edit(verb, memories, what) {
  const ids = memories.map(({ id }) => id);
  return step(verb, "edits", { memories: ids, ...what }, ids);
}

/** If the memory had replaced another, which may or may not be true again, that is offered. @param {Memory} memory */
export async function archive(memory) {
  await edit("Archived", [memory], { action: "archive" });
  /** @type {{earlier: Memory[]}} */
  const { earlier } = await get(`memories/${memory.id}/history`);
  const [before] = earlier;
  if (before?.status !== "superseded" || steps().at(-1)?.memories[0] !== memory.id) return;
  const act = () => edit("Restored", [before], { action: "restore" });
  const lines = [about("Archived", memory), about("It had replaced", before)];
  toast(lines, { label: "Restore that", shortcut: "b", act }, undoOffer("Undo"));
}

/** @param {object} fields @param {(memory: Memory & {known?: boolean}) => string} describe */
export function add(fields, describe) {
  const { profile } = overview;
  return change(async () => {
    const memory = await post("memories", fields, { profile });
    focusNext([memory.id]);
    if (memory.known) addStep(profile, { verb: "Adding a known fact", memories: [] });
    else addStep(profile, { verb: "Added", memories: [memory.id], isAddition: true });
    toast(describe(memory), !memory.known && undoOffer("Undo"));
  });
}

/**
 * Forgetting cannot be undone. It still counts as a step, lest Undo seem to take it back.
 * @param {() => Promise<string>} forget Returns the message to show.
 */
export function finalStep(forget) {
  const { profile } = overview;
  return change(async () => {
    const message = await forget();
    addStep(profile, { verb: "Forgetting", memories: [] });
    toast(message);
  });
}

/**
 * Archives a memory that was added, and restores what it replaced. Forgetting it could take turns with it.
 * @param {string} id @param {string} profile
 */
async function withdraw(id, profile) {
  /** @type {{earlier: Memory[]}} */
  const { earlier } = await get(`memories/${id}/history`, { profile });
  const replaced = earlier.filter((each) => each.superseded_by === id).map((each) => each.id);
  const answer = await post("edits", { memories: [id], action: "archive" }, { profile });
  if (replaced.length > 0) await post("edits", { memories: replaced, action: "restore" }, { profile });
  return answer;
}

export function undo() {
  const { profile } = overview;
  return change(async () => {
    const earlier = steps(profile);
    const last = earlier.pop();
    if (!last) return toast("There is nothing to undo.");
    const further = earlier.length > 0 && undoOffer("Undo the step before");
    const undoing = last.isAddition
      ? withdraw(last.memories[0], profile)
      : last.undo && post("undo", last.undo, { profile });
    if (!undoing) {
      saveSteps(profile, earlier);
      return toast(`${last.verb} cannot be undone.`, further);
    }
    /** @type {{memories: Memory[]}} */
    const { memories } = await undoing.catch((error) => {
      // A step that can never be undone must not block those before it.
      if (error instanceof Trouble && [404, 409].includes(error.status)) saveSteps(profile, earlier);
      throw error;
    });
    saveSteps(profile, earlier);
    if (last.undo?.edits.length && memories.length === 0) return toast("That is no longer stored.", further);
    focusNext(last.memories);
    const subject = memories.find(({ id }) => id === last.memories[0]);
    toast(about(`Undid “${last.verb}”${last.isAddition ? " by archiving" : ""}`, subject), further);
  });
}
