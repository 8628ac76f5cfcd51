// The real om-mcp, driven by the official TypeScript SDK's client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const tool = (name) => join(process.env.OM_BIN, name);

test("a chat goes in, and a memory comes out of the official client", async (t) => {
  const home = mkdtempSync(join(tmpdir(), "onememory-sdk-"));
  t.after(() => rmSync(home, { recursive: true }));
  const env = { HOME: home };
  const turn = { source: "chatgpt", conversation: "c1", user: "I live in Oslo. Where can I buy skis?", assistant: "Downtown." };
  execFileSync(tool("om-score"), ["--quiet"], { env, input: JSON.stringify(turn) });
  execFileSync(tool("om-dream"), { env });

  const client = new Client({ name: "test", version: "1" });
  // The transport adds variables of its own to those that it is given.
  const args = ["-i", `HOME=${home}`, tool("om-mcp")];
  await client.connect(new StdioClientTransport({ command: "/usr/bin/env", args, cwd: home }));
  t.after(() => client.close());
  const call = async (name, given = {}) => {
    const result = await client.callTool({ name, arguments: given });
    assert.ok(!result.isError, result.content[0].text);
    return result.content[0].text;
  };

  assert.equal(client.getServerVersion().name, "onememory");
  assert.match(client.getInstructions(), /get_context/);
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ["get_context", "search_memory", "list_memories", "remember", "get_recent_conversations"],
  );

  assert.match(await call("get_context"), /Lives in Oslo/);
  assert.match(await call("search_memory", { query: "skis" }), /Downtown/);
  assert.match(await call("get_recent_conversations"), /chatgpt.*skis/);
  await call("remember", { content: "Prefers tabs to spaces.", category: "preference" });
  const preferences = await call("list_memories", { category: "preference" });
  assert.match(preferences, /Prefers tabs/);
  assert.doesNotMatch(preferences, /Oslo/);

  assert.equal((await client.callTool({ name: "search_memory", arguments: {} })).isError, true);
  await assert.rejects(client.callTool({ name: "no_such_tool" }), /unknown tool/);
  await client.ping();
});
