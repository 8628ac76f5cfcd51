import { memory } from "./memory.js";

/**
 * The parts of pi's extension API that are used here.
 * @typedef {{ getSessionId(): string, getSessionFile(): string | undefined }} SessionManager
 * @typedef {{ cwd: string, sessionManager: SessionManager }} Context
 * @typedef {{ toolName: string, isError: boolean, input: { command?: string }, content: { type: string, text?: string }[] }} ToolResult
 * @typedef {{ on(name: string, handler: (event: { prompt: string } & ToolResult, context: Context) => unknown): void }} Pi
 */

/** @param {Context} context */
function sessionOf({ cwd, sessionManager }) {
  return { id: sessionManager.getSessionId(), folder: cwd, transcript: sessionManager.getSessionFile() };
}

/** @param {Pi} pi */
export default function (pi) {
  pi.on("before_agent_start", async ({ prompt }, context) => {
    const content = await memory.recall(sessionOf(context), prompt);
    return content ? { message: { customType: "onememory", content, display: false } } : undefined;
  });
  pi.on("tool_result", async ({ toolName, isError, input, content }, context) => {
    if (toolName !== "bash" || !isError) return undefined;
    const output = content.map((part) => part.text ?? "").join("\n");
    const text = await memory.recallFix(sessionOf(context), input.command, output);
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
  pi.on("session_compact", (_, context) => memory.noteCompaction(sessionOf(context).id));
  pi.on("agent_end", (_, context) => memory.store(sessionOf(context)));
  pi.on("session_shutdown", memory.finish);
}
