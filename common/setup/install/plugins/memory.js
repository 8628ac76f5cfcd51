// Runs OneMemory's hook commands for a plugin. See onememory-hooks(7).
//
// The commands are started without a shell, and get the event as JSON on standard input. No function here
// throws or rejects: if a command is missing, fails or hangs, the agent continues without the memory.
import { spawn } from "node:child_process";

/** @type {{ agent: string, grep: string[], parse: string[], score: string[] }} */
const installation = { agent: "", grep: [], parse: [], score: [] }; // om-init fills this in.

const TIME_LIMIT_MS = 5000;

/** @typedef {{ id: string, folder: string, transcript?: string }} Session */

/** The ids of sessions whose history was compacted since their last prompt. */
const compacted = new Set();

/** Settles when every transcript passed to store() has been stored. */
let storing = Promise.resolve();

/**
 * Starts a command, and kills it at the time limit. `succeeded` resolves when it has ended.
 * @param {string[]} command
 * @param {number} timeLimit
 */
function start([program, ...args], timeLimit = TIME_LIMIT_MS) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "ignore"] });
  /** @type {Promise<boolean>} */
  const succeeded = new Promise((resolve) => {
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      child.stdout.destroy(); // A child of the command may hold the pipe, which keeps the agent from exiting.
      resolve(false);
    }, timeLimit);
    /** @param {unknown} outcome */
    const end = (outcome) => {
      clearTimeout(timer);
      resolve(outcome === 0);
    };
    child.on("error", end).on("close", end);
  });
  child.stdin.on("error", () => {}); // The command may exit without reading its input.
  return { stdin: child.stdin, stdout: child.stdout, succeeded };
}

/**
 * @param {string} name
 * @param {Session} session
 */
function eventOf(name, { id, folder, transcript }) {
  return {
    agent: installation.agent,
    hook_event_name: name,
    session_id: id,
    cwd: folder,
    transcript_path: transcript,
  };
}

/**
 * Returns what om-grep --hook adds to the conversation at this event, or "".
 * @param {object} event
 * @param {number} [timeLimit]
 * @returns {Promise<string>}
 */
async function ask(event, timeLimit) {
  try {
    const grep = start(installation.grep, timeLimit);
    let reply = "";
    grep.stdout.setEncoding("utf8").on("data", (piece) => (reply += piece));
    grep.stdin.end(JSON.stringify(event));
    return (await grep.succeeded) ? (JSON.parse(reply).hookSpecificOutput?.additionalContext ?? "") : "";
  } catch {
    return "";
  }
}

/**
 * Returns the text to add to the conversation with this prompt, or "" if there is none.
 * @param {Session} session
 * @param {string} prompt
 * @param {number} [timeLimit] In milliseconds.
 * @returns {Promise<string>}
 */
function recall(session, prompt, timeLimit) {
  const source = compacted.delete(session.id) ? "compact" : undefined;
  return ask({ ...eventOf("UserPromptSubmit", session), source, prompt }, timeLimit);
}

/**
 * Returns how an earlier conversation solved the error in a failed command's output, or "" if none did.
 * @param {Session} session
 * @param {unknown} command
 * @param {string} output
 * @param {number} [timeLimit] In milliseconds.
 * @returns {Promise<string>}
 */
function recallFix(session, command, output, timeLimit) {
  return ask({ ...eventOf("PostToolUseFailure", session), tool_input: { command }, error: output }, timeLimit);
}

/**
 * Makes the next recall() give the working memory again.
 * @param {string} id
 */
function noteCompaction(id) {
  compacted.add(id);
}

/**
 * Starts storing the session's new turns, and returns without waiting.
 * @param {Session} session
 */
function store(session) {
  const run = async () => {
    const parse = start(installation.parse);
    const score = start(installation.score);
    score.stdout.resume();
    parse.stdout.pipe(score.stdin);
    parse.stdin.end(JSON.stringify(eventOf("Stop", session)));
    await Promise.all([parse.succeeded, score.succeeded]);
  };
  storing = storing.then(run).catch(() => {});
}

/** Waits for store() to finish. Call it before the agent exits. */
function finish() {
  return storing;
}

export const memory = { recall, recallFix, noteCompaction, store, finish };
