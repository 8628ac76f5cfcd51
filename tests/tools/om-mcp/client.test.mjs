// Tests the real om-mcp with the official TypeScript clients, with and without the handshake.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const tool = (name) => join(process.env.OM_BIN, name);
const info = { name: "test", version: "1" };
const negotiating = (mode) => new Client(info, { versionNegotiation: { mode } });

const clients = [
  { title: "the 1.x client", client: new LegacyClient(info), Transport: LegacyTransport },
  { title: "the 2.x client with a handshake", client: negotiating("legacy"), revision: "2025-11-25" },
  { title: "the 2.x client that probes", client: negotiating("auto"), revision: "2026-07-28" },
  { title: "the 2.x client pinned to 2026-07-28", client: negotiating({ pin: "2026-07-28" }), revision: "2026-07-28" },
];

const readers = ["get_context", "get_handoff", "search_memory", "list_memories", "get_recent_conversations", "get_conversation", "search_commands", "get_file_history", "analyze_conversations", "suggest_next_actions"];
const writers = ["remember", "add_memory", "update_memory", "delete_memory"];

// The subset of tool definitions that Codex, Gemini and Cursor all accept.
function checkSchema(schema) {
  const allowed = ["type", "description", "properties", "required", "items", "enum", "minimum", "maximum"];
  assert.deepEqual(Object.keys(schema).filter((key) => !allowed.includes(key)), []);
  assert.ok(["string", "integer", "array", "object"].includes(schema.type));
  if (schema.type === "array") checkSchema(schema.items);
  if (schema.type !== "object") return;
  assert.ok(Object.keys(schema.properties).length > 0);
  Object.values(schema.properties).forEach(checkSchema);
}

function checkTools(tools) {
  assert.deepEqual(tools.map(({ name }) => name).sort(), [...readers, ...writers].sort());
  for (const { name, description, inputSchema, annotations } of tools) {
    checkSchema(inputSchema);
    assert.ok(inputSchema.properties.user_id, name);
    assert.match(description, /Call it /);
    assert.equal(annotations.readOnlyHint, readers.includes(name), name);
  }
}

for (const { title, client, Transport = StdioClientTransport, revision } of clients) {
  test(`a chat goes in, and a memory comes out of ${title}`, async (t) => {
    const home = mkdtempSync(join(tmpdir(), "onememory-sdk-"));
    t.after(async () => {
      await client.close();
      rmSync(home, { recursive: true });
    });
    // The transport adds variables of its own to those that it is given.
    const args = ["-i", `HOME=${home}`, "ONEMEMORY_MCP_WAIT=50", tool("om-mcp")];
    await client.connect(new Transport({ command: "/usr/bin/env", args, cwd: home }));
    const call = async (name, given = {}) => {
      const result = await client.callTool({ name, arguments: given });
      assert.ok(!result.isError, result.content[0].text);
      return result.content[0].text;
    };
    const read = async (uri) => (await client.readResource({ uri })).contents[0].text;

    if (revision) assert.equal(client.getNegotiatedProtocolVersion(), revision);
    assert.equal(client.getServerVersion().name, "onememory");
    assert.match(client.getInstructions(), /get_context/);
    checkTools((await client.listTools()).tools);

    const user = "I live in Oslo. Where can I buy skis? We still need to book the cabin.";
    const turn = { source: "chatgpt", conversation: "c1", user, assistant: "Downtown." };
    execFileSync(tool("om-score"), ["--quiet"], { env: { HOME: home }, input: JSON.stringify(turn) });
    assert.match(await call("get_context"), /Lives in Oslo/);
    assert.match(await call("search_memory", { query: "skis" }), /Downtown/);
    assert.match(await call("get_recent_conversations"), /chatgpt.*skis/);
    assert.match(await call("get_handoff", { conversation_id: "c1" }), /Request: .*skis/);
    assert.match(await call("get_conversation", { conversation_id: "c1" }), /Assistant: Downtown/);
    assert.match(await call("analyze_conversations"), /put off/);
    assert.match(await call("suggest_next_actions"), /book the cabin/);
    assert.match(await call("add_memory", { messages: [{ role: "user", content: "My name is Ada." }] }), /Ada/);

    const [, memory_id] = (await call("remember", { content: "Prefers tabs.", category: "preference" })).match(/as (\w+)/);
    await call("update_memory", { memory_id, content: "Prefers wide tabs." });
    const preferences = await call("list_memories", { category: "preference" });
    assert.match(preferences, /Prefers wide tabs/);
    assert.doesNotMatch(preferences, /Oslo/);
    await call("delete_memory", { memory_id });
    assert.doesNotMatch(await call("list_memories"), /tabs/);

    const { resources } = await client.listResources();
    assert.deepEqual(resources.map(({ uri }) => uri), ["memory://recent", "memory://default_user"]);
    for (const { uri } of resources) assert.match(await read(uri), /Lives in Oslo/);
    assert.equal((await client.listResourceTemplates()).resourceTemplates[0].uriTemplate, "memory://{user_id}");

    assert.equal((await client.callTool({ name: "search_memory", arguments: {} })).isError, true);
    await assert.rejects(client.callTool({ name: "no_such_tool" }), /unknown tool/);
    await assert.rejects(read("memory://nobody"), /no such resource/);
  });
}
