// Each real agent is told one fact, and must then send the model the facts told to all the others.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { addMoreAgents, makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const agents = [
  { source: "codex", command: ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"], says: "We use pnpm here, never npm.", word: "pnpm, never" },
  { source: "gemini_cli", command: ["gemini", "-m", "gemini-2.5-flash", "-p"], says: "I am allergic to peanuts.", word: "peanuts" },
  { source: "copilot_cli", command: ["copilot", "-p"], says: "I live in Lisbon.", word: "Lisbon" },
  { source: "qwen_code", command: ["qwen", "-p"], says: "I work at Contoso.", word: "Contoso" },
  { source: "pi", command: ["pi", "--offline", "--model", "mock/m1", "-p"], says: "I prefer sailing to rowing.", word: "sailing" },
  { source: "cline", command: ["cline", "--auto-approve", "false"], says: "My name is Ingrid.", word: "Ingrid" },
  { source: "kilo", command: ["kilo", "run"], says: "Always run shellcheck before you commit.", word: "shellcheck" },
  { source: "opencode", command: ["opencode", "run"], says: "Never edit the files in vendorlibs.", word: "vendorlibs" },
  // It marks a prompt given with -p as a script's, which makes no memory. So here it only listens.
  { source: "claude_code", command: ["claude", "-p"] },
];
const tellers = agents.filter(({ says }) => says);

// Returns the request that carries the conversation. The others, such as one for a title, offer fewer tools.
function mainRequest(requests) {
  const toolCount = (request) => JSON.parse(request).tools?.length ?? 0;
  return requests.toSorted((a, b) => toolCount(b) - toolCount(a))[0];
}

// Counts the lines of a request that mention the word, other than quotations of earlier prompts.
const mentions = (request, word) => request.split("\\n").filter((line) => line.includes(word) && !line.includes("User:")).length;

test("a fact told to one agent reaches the model in each of the others", async (t) => {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  await addMoreAgents(home, model);
  await home.run("om-init", "--yes");
  const stored = async (...flags) => {
    const lines = (await home.run("om-grep", ...flags, "--json", "--limit", "0")).trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  };

  // No schedule runs here, so only the hooks and plugins can store a turn.
  for (const { source, command, says } of tellers) {
    await t.test(`${source} stores what it is told`, async () => {
      await home.converse([...command, says]);
      const turns = await stored("--turns", "--source", source);
      assert.deepEqual(turns.map(({ user, assistant }) => [user, assistant]), [[says, "Understood."]]);
    });
  }

  for (const { source, command } of agents) {
    await t.test(`${source} sends every fact once, and offers the MCP tools`, async () => {
      const request = mainRequest(await home.converse([...command, "Say $(touch hacked) `touch hacked`."]));
      for (const { word } of tellers) assert.equal(mentions(request, word), 1, word);
      assert.match(request, /search_memory/);
      await home.run("/bin/sh", "-c", "test ! -e hacked");
    });
  }

  await t.test("nothing was learnt from the recalled text, and om-status finds no problem", async () => {
    await home.run("/bin/sh", "-c", '"$0/om-parse" | "$0/om-score" --quiet; "$0/om-dream"', home.bin);
    assert.deepEqual((await stored("--memories")).map(({ evidence }) => evidence.length), tellers.map(() => 1));
    assert.doesNotMatch(JSON.stringify(await stored("--turns")), /onememory(>|&gt;)/);
    await home.run("om-status", "--check");
  });
});

test("the agents with plugins still answer when our tools are gone", async (t) => {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  await addMoreAgents(home, model);
  await home.run("/bin/sh", "-c", 'mkdir ~/tools && ln -s "$0"/om-* ~/tools && ~/tools/om-init --yes', home.bin);
  rmSync(join(home.root, "tools"), { recursive: true });
  for (const { command } of agents.filter(({ source }) => ["pi", "cline", "opencode"].includes(source))) {
    assert.match(await home.run(...command, "Say hello."), /Understood/);
  }
});
