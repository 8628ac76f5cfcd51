// One person's day with the real Codex, Claude Code and Gemini CLI. Each step goes on from the one before.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const claude = (...args) => ["claude", "-p", ...args];
const gemini = (...args) => ["gemini", "-m", "gemini-2.5-flash", ...args];
const unapprovedCodex = (...args) => ["codex", "exec", "--skip-git-repo-check", ...args];
// The flag stands for the approval that a person gives in Codex's own screen.
const codex = (...args) => unapprovedCodex("--dangerously-bypass-hook-trust", ...args);

const rule = "uses pnpm, never npm";
const times = (text, part) => text.split(part).length - 1;

test("the memory shows up inside every assistant after one command", async (t) => {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  const stored = async (kind) => {
    const lines = (await home.run("om-grep", kind, "--all", "--json", "--limit", "0")).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  };
  const hooksRun = () => readdirSync(join(home.root, ".onememory/local"), { recursive: true }).filter((name) => name.startsWith("hooks/"));

  await t.test("om-init says that Codex skips hooks until they are approved, and so it does", async () => {
    assert.match(await home.run("om-init", "--yes"), /Codex[^]*approve/);
    await home.converse(unapprovedCodex("Hello."));
    assert.deepEqual(hooksRun(), []);
  });

  await t.test("a rule typed into Codex is in the first request of Claude Code's next session, once", async () => {
    await home.converse(codex("We use pnpm here, never npm."));
    const [request] = await home.converse(claude("Add the zod package with pnpm."));
    assert.equal(times(request, rule), 1);
  });

  await t.test("Claude Code calls search_memory and gets it", async () => {
    const search = { tool: "mcp__onememory__search_memory", input: { query: "pnpm or npm" } };
    const requests = await home.converse(claude("Which package manager is it?"), [search]);
    const blocks = JSON.parse(requests.at(-1)).messages.flatMap(({ content }) => content);
    const result = blocks.find(({ type }) => type === "tool_result");
    assert.match(JSON.stringify(result.content), new RegExp(`${rule}.*codex`));
  });

  await t.test("so does Codex", async () => {
    const search = { tool: "mcp__onememory__search_memory", input: { query: "pnpm or npm" } };
    const requests = await home.converse(codex("Which package manager is it?"), [search]);
    const result = JSON.parse(requests.at(-1)).input.find(({ type }) => type === "custom_tool_call_output");
    assert.match(JSON.stringify(result.output), new RegExp(rule));
  });

  await t.test("Gemini CLI has it too, and keeps its earlier prompts when it is resumed", async () => {
    const [first] = await home.converse(gemini("-p", "Add the dayjs package."));
    assert.equal(times(first, rule), 1);
    const [second] = await home.converse(gemini("--resume", "latest", "-p", "Now add lodash."));
    assert.match(second, /Add the dayjs package/);
    assert.equal(times(second, rule), 1);
  });

  await t.test("Gemini CLI calls search_memory unasked", async () => {
    const search = { tool: "mcp_onememory_search_memory", input: { query: "pnpm or npm" } };
    const requests = await home.converse(gemini("-p", "Which package manager is it?"), [search]);
    const result = JSON.parse(requests.at(-1)).contents.flatMap(({ parts }) => parts).find((part) => part.functionResponse);
    assert.match(JSON.stringify(result), new RegExp(rule));
  });

  await t.test("neither writes without being allowed to", async () => {
    const input = { content: "Keeps bees." };
    await home.converse(claude("Note that."), [{ tool: "mcp__onememory__remember", input }]);
    await home.converse(gemini("-p", "Note that."), [{ tool: "mcp_onememory_remember", input }]);
    assert.doesNotMatch(JSON.stringify(await stored("--memories")), /bees/);
  });

  await t.test("ten more sessions are stored as they end, and add no memory", async () => {
    const memories = await stored("--memories");
    assert.equal(memories.length, 1);
    for (let session = 0; session < 10; ++session) {
      const prompt = `Show me chapter ${session} of the guide.`;
      const agent = [claude, codex, claude, codex, (text) => gemini("-p", text)][session % 5];
      // The model repeats what it was given.
      const reply = `As I recall, this project ${rule}.`;
      const [request] = await home.converse(agent(prompt), [{ say: reply }]);
      // The hand-off may quote that reply too.
      assert.equal(times(request, `shop: ${rule}`), 1);
      const [turn] = await stored("--turns");
      assert.deepEqual([turn.user, turn.assistant], [prompt, reply]);
    }
    await home.run("/bin/sh", "-c", '"$0/om-parse" | "$0/om-score" --quiet; "$0/om-dream"', home.bin);
    assert.deepEqual(await stored("--memories"), memories);
    assert.doesNotMatch(JSON.stringify(await stored("--turns")), /Notes from the user's earlier chats/);
  });
});
