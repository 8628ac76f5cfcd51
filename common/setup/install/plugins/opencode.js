import { memory } from "./memory.js";

/**
 * The parts of the plugin API of OpenCode 1 and Kilo that are used here.
 * @typedef {{ id: string, sessionID: string, messageID: string, type: string, text?: string, synthetic?: boolean }} Part
 * @typedef {{ type: string, properties: { sessionID: string, info?: { id: string, parentID?: string } } }} Event
 * @param {{ directory: string }} context
 */
async function server({ directory: folder }) {
  const subagents = new Set();
  return {
    /**
     * @param {{ sessionID: string }} input
     * @param {{ parts: Part[] }} output
     */
    async "chat.message"({ sessionID: id }, { parts }) {
      const last = parts.at(-1);
      if (!last || subagents.has(id)) return;
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      const text = await memory.recall({ id, folder }, typed.map((part) => part.text).join("\n"));
      // Parts are sorted by id, so this one stays after the prompt.
      if (text)
        parts.push({
          id: `${last.id}m`,
          sessionID: id,
          messageID: last.messageID,
          type: "text",
          text,
          synthetic: true,
        });
    },

    /**
     * @param {{ tool: string, sessionID: string, args?: { command?: string } }} call
     * @param {{ output: string, metadata?: { exit?: number | null } }} result
     */
    async "tool.execute.after"({ tool, sessionID: id, args }, result) {
      if (tool !== "bash" || !result?.metadata?.exit) return;
      const text = await memory.recallFix({ id, folder }, args?.command, result.output);
      if (text) result.output += `\n${text}`;
    },

    /** @param {{ event: Event }} input */
    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info?.parentID) subagents.add(properties.info.id);
      if (type === "session.compacted") memory.noteCompaction(properties.sessionID);
      if (type === "session.idle" && !subagents.has(properties.sessionID))
        memory.store({ id: properties.sessionID, folder });
    },

    dispose: memory.finish,
  };
}

/**
 * The same for OpenCode 2, which has another API.
 * @typedef {object} Sessions
 * @property {(name: string, handler: (event: { sessionID: string, prompt: { text: string } }) => unknown) => Promise<unknown>} hook
 * @property {(input: { sessionID: string }) => Promise<{ parentID?: string }>} get
 * @property {(input: { sessionID: string, text: string, resume: boolean }) => Promise<unknown>} synthetic
 * @param {{ location?: { directory: string }, session?: Sessions }} context
 */
async function setup({ location, session }) {
  if (!location || !session) return undefined; // Late releases of version 1 call this too.
  const folder = location.directory;
  await session.hook("prompt", async ({ sessionID: id, prompt }) => {
    try {
      if ((await session.get({ sessionID: id })).parentID) return;
      const text = await memory.recall({ id, folder }, prompt.text);
      if (text) await session.synthetic({ sessionID: id, text, resume: false });
    } catch {
      // An exception would reject the user's prompt.
    }
  });
  await session.hook("compaction", ({ sessionID }) => memory.noteCompaction(sessionID));
  await session.hook("experimental.idle", ({ sessionID: id }) => memory.store({ id, folder }));
  return memory.finish;
}

export default { id: "onememory", server, setup };
