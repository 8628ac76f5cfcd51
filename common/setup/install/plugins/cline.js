import { memory } from "./memory.js";

/**
 * The parts of Cline's plugin API that are used here.
 * @typedef {{ role: string, content: { type: string, text?: string }[] }} Message
 * @typedef {{ snapshot: { conversationId?: string, parentAgentId?: string | null, messages: Message[] } }} Run
 * @typedef {{ query: string, result?: string, error?: string, success: boolean }} CommandResult
 * @typedef {{ toolCall: { toolName: string }, result: { output: CommandResult[] | string } }} ToolRun
 * @typedef {object} Context
 * @property {{ sessionId?: string }} [session]
 * @property {string} [cwd]
 * @property {{ rootPath: string }} [workspaceInfo]
 * @property {(cleanUp: () => Promise<void>) => void} [onDispose]
 */

// Cline treats a hook that takes three seconds as failed.
const RECALL_TIME_LIMIT_MS = 2500;

// Cline loads a separate copy of this module for each session.
const session = { id: "", folder: "" };

/** @param {Message[]} messages */
function lastPrompt(messages) {
  const parts = messages.findLast(({ role }) => role === "user")?.content ?? [];
  return parts.map(({ text }) => text?.replace(/<\/?user_input\b[^>]*>/g, "") ?? "").join("\n");
}

export default {
  name: "onememory",
  manifest: { capabilities: ["hooks"] },

  /**
   * @param {unknown} _
   * @param {Context} context
   */
  setup(_, context) {
    session.id = context.session?.sessionId ?? "";
    session.folder = context.cwd ?? context.workspaceInfo?.rootPath ?? "";
    context.onDispose?.(memory.finish);
  },

  hooks: {
    /** @param {Run} run */
    async beforeRun({ snapshot }) {
      if (snapshot.parentAgentId) return undefined;
      session.id ||= snapshot.conversationId ?? "";
      const appendContext = await memory.recall(session, lastPrompt(snapshot.messages), RECALL_TIME_LIMIT_MS);
      return appendContext ? { appendContext } : undefined;
    },

    /** @param {ToolRun} run */
    async afterTool({ toolCall, result: { output } }) {
      if (toolCall.toolName !== "run_commands" || !Array.isArray(output)) return undefined;
      const failed = output.filter(({ success }) => !success);
      if (failed.length === 0) return undefined;
      const text = failed.flatMap(({ result, error }) => [result, error]).join("\n");
      const appendContext = await memory.recallFix(session, failed[0].query, text, RECALL_TIME_LIMIT_MS);
      return appendContext ? { appendContext } : undefined;
    },

    /** @param {Run} run */
    afterRun({ snapshot }) {
      if (!snapshot.parentAgentId) memory.store(session);
    },
  },
};
