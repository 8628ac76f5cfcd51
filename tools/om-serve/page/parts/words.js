// Labels, and formatting of names, numbers and times.
import { h } from "./dom.js";

/** @type {Record<string, {one: string, all: string, about: string}>} */
export const CATEGORIES = {
  identity: { one: "About you", all: "About you", about: "Who you are, and the people around you" },
  preference: { one: "Preference", all: "Preferences", about: "How you like things" },
  workflow: { one: "Workflow", all: "Workflows", about: "How you work" },
  project_context: { one: "Project note", all: "Project notes", about: "What you are building, and why so" },
  gotcha: { one: "Gotcha", all: "Gotchas", about: "What went wrong, and what fixed it" },
  learning: { one: "Learning", all: "Learning", about: "What you are learning" },
  knowledge: { one: "Knowledge", all: "Knowledge", about: "Other things worth keeping" },
};

const SOURCES = new Map([
  ["aider", "Aider"],
  ["amp", "Amp"],
  ["chatgpt", "ChatGPT"],
  ["claude_ai", "Claude"],
  ["claude_code", "Claude Code"],
  ["cline", "Cline"],
  ["codex", "Codex"],
  ["continue", "Continue"],
  ["copilot_cli", "Copilot CLI"],
  ["copilot_vscode", "Copilot"],
  ["cursor", "Cursor"],
  ["droid", "Droid"],
  ["gemini_cli", "Gemini CLI"],
  ["gemini_web", "Gemini"],
  ["goose", "Goose"],
  ["grok", "Grok"],
  ["kilo", "Kilo"],
  ["mcp", "MCP"],
  ["ollama", "Ollama"],
  ["open_webui", "Open WebUI"],
  ["openclaw", "OpenClaw"],
  ["opencode", "OpenCode"],
  ["perplexity", "Perplexity"],
  ["qwen_code", "Qwen Code"],
  ["roo", "Roo Code"],
  ["specstory", "SpecStory"],
  ["zed", "Zed"],
]);

/** @type {Record<string, string>} */
export const AUTHORS = {
  user: "you",
  assistant: "an assistant",
  import: "an import",
  rules: "a dream",
  model: "a dream",
};

/** @type {Record<string, string>} */
export const STATUSES = { suggested: "Suggested", superseded: "Superseded", archived: "Archived" };

/** @param {string} source */
export const sourceName = (source) => SOURCES.get(source) ?? source;

/** @param {number} count */
export const number = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** @param {number} count */
export const memories = (count) => counted(count, "memory", "memories");

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);

const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** @param {Date} date */
function age(date) {
  const minutes = Math.round((Date.now() - date.getTime()) / 60_000);
  const days = Math.round(
    (new Date().setHours(0, 0, 0, 0) - new Date(date).setHours(0, 0, 0, 0)) / 86_400_000,
  );
  if (Math.abs(minutes) < 2) return "just now";
  if (minutes < 0 || days > 13) return date.toLocaleDateString("en-GB", { dateStyle: "medium" });
  if (minutes < 60) return relative.format(-minutes, "minute");
  return days === 0 ? relative.format(-Math.round(minutes / 60), "hour") : relative.format(-days, "day");
}

/** Shows a time such as "3 days ago", with the exact time as a tooltip. @param {string} time */
export function when(time) {
  const date = new Date(time);
  return h("time", { datetime: time, title: date.toLocaleString() }, age(date));
}

/** Returns who wrote the "user" text of a turn. @param {{source: string}} turn */
export const speakerOf = ({ source }) => (source === "mcp" ? "Assistant" : "You");

/** Shortens a text to fit one line of a message. @param {string} text */
export function brief(text) {
  const characters = [...text];
  return characters.length > 70 ? `${characters.slice(0, 69).join("").trimEnd()}…` : text;
}

/** Joins names as in "a, b and c". @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);
