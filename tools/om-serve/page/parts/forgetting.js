// The dialog for forgetting. It shows the same preview as om-edit forget, and has the same default.
import { here, link } from "../core/address.js";
import { post, Trouble } from "../core/api.js";
import { finalStep } from "../core/changes.js";
import { items } from "../core/place.js";
import { refine } from "../core/screen.js";
import { overview } from "../core/summary.js";
import { ask } from "./dialog.js";
import { byId, h } from "./dom.js";
import { advice } from "./widgets.js";
import { counted, listed, memories, sourceName, when } from "./words.js";

/**
 * @import {Memory, Turn} from "../core/types.js"
 * @import {Child} from "./dom.js"
 * @typedef {{memories?: string[], turns?: {source: string, id: string}[], conversations?: string[]}} Targets
 * @typedef {{kind: string, id: string, profile?: string, reach: string, excerpt: string}} Mention
 * @typedef {{memories: Memory[], turns: Turn[], unquoted: Memory[], revived: Memory[], mentions: Mention[]}} Plan
 */

/** @param {Child} title @param {Child[][]} rows */
const part = (title, rows) =>
  h(
    "div",
    { hidden: rows.length === 0 },
    title,
    h("ul", {}, ...rows.map((row) => h("li", { dir: "auto" }, ...row))),
  );

/** @param {string} title @param {Memory[]} all */
const memoryPart = (title, all) =>
  part(
    h("h3", {}, title),
    all.map(({ text }) => [text]),
  );

/** @param {Turn} turn */
const turnRow = ({ source, time, user, assistant }) => [
  user || assistant,
  h("small", {}, `${sourceName(source)} · `, when(time)),
];

/** @param {Plan} plan */
const totals = (plan) =>
  listed([
    ...(plan.memories.length > 0 ? [memories(plan.memories.length)] : []),
    ...(plan.turns.length > 0 ? [counted(plan.turns.length, "turn")] : []),
  ]) || "nothing";

/** @param {Mention[]} mentions @param {string} level @param {HTMLInputElement} box @param {string} words */
function offer(mentions, level, box, words) {
  const found = mentions.filter((each) => each.reach === level);
  const turns = found.filter(({ kind }) => kind === "turn").length;
  const others = [
    ...(turns > 0 ? [counted(turns, "turn")] : []),
    ...(found.length > turns ? [memories(found.length - turns)] : []),
  ];
  const label = h("label", {}, box, `Also forget ${listed(others)} ${words}`);
  return part(
    label,
    found.map(({ excerpt, profile = overview.profile }) => [
      excerpt,
      profile !== overview.profile && h("small", {}, `In the profile ${profile}`),
    ]),
  );
}

/** @param {Plan} plan */
const deletedBy = (plan) =>
  [...plan.memories, ...plan.turns]
    .map(({ id }) => id)
    .sort()
    .join();

/** Words that find nothing any more were probably the forgotten ones, so they leave the address too. */
async function leaveEmptySearch() {
  const { params } = here();
  if (!params.has("q") && !params.has("entity")) return;
  if ((await refine({})) && items().length === 0) location.replace(link(""));
}

/**
 * @param {string} what Such as "this turn". @param {Targets} targets
 * @param {(plan: Plan) => unknown} [then] Runs once it is forgotten, before the screen is drawn again.
 */
export async function askToForget(what, targets, then) {
  const { profile } = overview;
  const restating = h("input", { type: "checkbox", checked: true, onchange: choose });
  const all = h("input", { type: "checkbox", onchange: choose });
  const reach = () => (all.checked ? "all" : restating.checked ? "restating" : "none");
  const [going, offers, staying] = [h("div"), h("div"), h("div", { class: "staying" })];
  const total = h("p", { role: "status" });
  let previewed = "";

  /** @param {string} mentions @returns {Promise<Plan>} */
  const planFor = (mentions) => post("forget", { ...targets, mentions, dry_run: true }, { profile });

  /** @param {Plan} plan */
  function preview(plan) {
    previewed = deletedBy(plan);
    const focused = document.activeElement;
    offers.replaceChildren(
      offer(plan.mentions, "restating", restating, "where it is said again"),
      offer(plan.mentions, "all", all, "where it may come up"),
    );
    if (focused instanceof HTMLInputElement) focused.focus({ preventScroll: true });
    /** Mentions are listed under their boxes. @param {Memory | Turn} record */
    const isNamed = ({ kind, id }) => !plan.mentions.some((each) => each.kind === kind && each.id === id);
    going.replaceChildren(
      memoryPart("Memories to delete", plan.memories.filter(isNamed)),
      part(h("h3", {}, "Turns to delete"), plan.turns.filter(isNamed).map(turnRow)),
    );
    staying.replaceChildren(
      memoryPart("Memories that stay, without their quotes from those turns", plan.unquoted),
      memoryPart("Memories that become active again", plan.revived),
    );
    total.replaceChildren(h("b", {}, `This deletes ${totals(plan)}, and cannot be undone.`));
  }

  /** "all" includes "restating". @param {Event} event */
  async function choose({ target }) {
    if (target === all) restating.checked ||= all.checked;
    else all.checked &&= restating.checked;
    const mentions = reach();
    const plan = await planFor(mentions);
    if (mentions === reach()) preview(plan);
  }

  const address = location.hash;
  byId("page").ariaBusy = "true";
  preview(await planFor(reach()).finally(() => (byId("page").ariaBusy = null)));
  if (location.hash !== address) return;

  const lists = h(
    "div",
    { class: "preview", tabindex: 0, role: "group", "aria-label": "What would be forgotten" },
    going,
    offers,
    staying,
  );
  const limits = advice(
    "Your assistants' own files, other programs' backups, and searches in this browser's history stay.",
  );

  ask(
    { title: `Forget ${what} for good?`, verb: "Forget", danger: true },
    [lists, total, limits],
    async () => {
      const [mentions, agreed] = [reach(), previewed];
      await finalStep(async () => {
        // Other tools may have stored more since the preview.
        const current = await planFor(mentions).catch((error) => {
          // An earlier try may have failed half way. The real request then finishes it.
          if (!(error instanceof Trouble && error.status === 404)) throw error;
        });
        if (current && deletedBy(current) !== agreed) {
          preview(current);
          throw new Trouble("The list has changed. Look again, and then forget.");
        }
        const plan = await post("forget", { ...targets, mentions }, { profile });
        then?.(plan);
        return `Forgot ${totals(plan)}.`;
      });
      leaveEmptySearch();
    },
  );
}

/** @param {Turn} turn Any of its turns. */
export const askToForgetConversation = ({ conversation, source, id }) =>
  askToForget(
    "this conversation",
    conversation ? { conversations: [conversation] } : { turns: [{ source, id }] },
  );
