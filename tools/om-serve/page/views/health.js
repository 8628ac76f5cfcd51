// The Health view: om-status's report on whether chats arrive and are processed, and how to fix problems.
import { get, sentence } from "../core/api.js";
import { overview } from "../core/summary.js";
import { command } from "../parts/controls.js";
import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { advice, heading, section, table } from "../parts/widgets.js";
import { counted, listed, number, sourceName, when } from "../parts/words.js";

/**
 * @import {View} from "../core/types.js"
 * @import {Child} from "../parts/dom.js"
 * @typedef {{message: string, command?: string, hint?: string}} Issue
 * @typedef {{last_success: string | null, last_error: {time: string, message: string} | null}} Outcome
 * @typedef {{total: number, by_source: Record<string, number>}} Totals
 * @typedef {object} Report
 * @property {string} store
 * @property {Totals} turns
 * @property {Totals} memories
 * @property {{total: number}} bytes
 * @property {{unread: number, undreamt: number}} backlog
 * @property {Record<string, Outcome & {stopped: boolean}>} sources
 * @property {Outcome} dream
 * @property {{vectors: number, waiting: number} | null} embeddings
 * @property {{local: boolean, assistant?: string | null}} judge
 * @property {{installed: boolean, by?: string, last_backup: string | null}} schedule
 * @property {{running: boolean, paused: boolean}} capture
 * @property {Record<string, {mcp: boolean, plugin?: boolean, hooks: Record<string, string | null>}>} assistants
 * @property {Record<string, {this: boolean, last_write: string}>} devices
 * @property {{sites: Record<string, {last_capture: string | null, understood: boolean}>}} [browser]
 * @property {Issue[]} problems
 * @property {Issue[]} notes
 */

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB", "TB"][power]}`;
}

/** @param {string | null | undefined} time */
const last = (time) => (time ? when(time) : "never");

/** @param {Issue} issue @param {boolean} isProblem */
const issueItem = (issue, isProblem) =>
  h(
    "li",
    { class: "panel" },
    h(
      "p",
      {},
      isProblem && icon("warning"),
      h("span", {}, sentence(issue.message), issue.hint && h("small", {}, sentence(issue.hint))),
    ),
    issue.command && command(issue.command),
  );

/** @param {Issue[]} issues @param {boolean} areProblems */
const issueList = (issues, areProblems) =>
  h("ul", { class: "problems" }, ...issues.map((issue) => issueItem(issue, areProblems)));

/** @param {string} title @param {string[]} columns @param {Child[][]} rows */
const tableSection = (title, columns, rows) =>
  rows.length > 0 && section(title, h("div", { class: "panel flush" }, table(title, columns, rows)));

/** How far search by meaning has got. @param {Report["embeddings"]} embeddings */
function meaning(embeddings) {
  if (!embeddings) return ["off"];
  const { vectors, waiting } = embeddings;
  if (waiting === 0) return ["on"];
  const share = `${Math.floor((100 * vectors) / (vectors + waiting))}% ready`;
  return [share, h("small", {}, `${counted(waiting, "record")} to go`)];
}

/** @param {Report["judge"]} judge */
const judges = ({ local, assistant }) =>
  listed([...(local ? ["local"] : []), ...(assistant ? [sourceName(assistant)] : [])]) || "none";

/** @type {View} */
export async function healthView({ signal }) {
  /** @type {Report} */
  const report = await get("status", {}, signal);
  const { problems, notes, backlog, schedule, capture } = report;
  /** @param {string} name @param {Child[]} value */
  const figure = (name, ...value) => h("div", { class: "panel" }, h("dt", {}, name), h("dd", {}, ...value));
  const verdict = problems.length === 0 ? "All is well" : `${counted(problems.length, "thing")} to fix`;

  const sources = Object.entries(report.sources).map(([name, source]) => [
    h(
      "span",
      {},
      sourceName(name),
      source.stopped && h("small", {}, "Has stopped"),
      source.last_error && h("small", {}, source.last_error.message),
    ),
    number(report.turns.by_source[name] ?? 0),
    number(report.memories.by_source[name] ?? 0),
    last(source.last_success),
  ]);
  const assistants = Object.entries(report.assistants).map(([name, { mcp, plugin, hooks }]) => {
    const fired = Object.values(hooks);
    return [
      sourceName(name),
      mcp ? "connected" : "not connected",
      fired.length > 0 ? last(fired.filter(Boolean).sort().at(-1)) : plugin ? "by plugin" : "no hooks",
    ];
  });
  const sites = Object.entries(report.browser?.sites ?? {}).map(([name, site]) => [
    h("span", {}, sourceName(name), !site.understood && h("small", {}, "Its last chat was not understood")),
    last(site.last_capture),
  ]);
  const devices = Object.entries(report.devices).map(([id, device]) => [
    device.this ? "This one" : id,
    last(device.last_write),
  ]);

  return [
    heading("Health", h("span", {}, `${verdict} in `, h("code", {}, report.store))),
    overview.profiles.length > 1 && advice(`These figures cover all profiles: ${listed(overview.profiles)}.`),
    problems.length > 0 && issueList(problems, true),
    h(
      "dl",
      { class: "figures" },
      figure("Memories", number(report.memories.total)),
      figure("Turns", number(report.turns.total)),
      figure("Not processed yet", number(backlog.unread + backlog.undreamt)),
      figure("On disk", size(report.bytes.total)),
      figure("Last dream", last(report.dream.last_success)),
      figure("Last backup", last(schedule.last_backup)),
      figure("Schedule", schedule.by ?? "none"),
      figure("Capture", capture.paused ? "paused" : capture.running ? "running" : "off"),
      figure("Search by meaning", ...meaning(report.embeddings)),
      figure("Judge", judges(report.judge)),
    ),
    notes.length > 0 && section("Notes", issueList(notes, false)),
    tableSection("Sources", ["Source", "Turns", "Memories", "Last heard"], sources),
    tableSection("Assistants", ["Assistant", "MCP", "Last hook"], assistants),
    tableSection("Browser extension", ["Site", "Last chat"], sites),
    tableSection("Devices", ["Device", "Last wrote"], devices),
  ];
}
