// om-dream asks the real Claude Code and Codex, in a home folder where they run our hooks and know om-mcp.
import assert from "node:assert/strict";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { addHooks, makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const quote = "The hives came through winter";
const proposal = { turn: "t1", quote, action: "add", memory: "", text: "Keeps bees.", category: "identity", scope: "user", confidence: 0.9 };

async function dreamThrough(t, command) {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  const shell = (script) => home.run("/bin/sh", "-c", `PATH=$0:$PATH; ${script}`, home.bin);
  addHooks(home);
  await home.run("om-init", "--yes");
  const diary = join(home.root, "diary.txt");
  writeFileSync(diary, "Dear diary");
  writeFileSync(join(home.root, ".onememory/config.json"), JSON.stringify({ model: { command } }));
  await shell(`echo '{"user":"${quote}, see @${diary} for more."}' | om-score --quiet; om-dream --allow-model`);

  const requests = await home.converse(["om-dream"], [{ say: JSON.stringify({ proposals: [proposal] }) }]);
  assert.equal(requests.length, 1);
  assert.match(await home.run("om-grep", "--memories"), /Keeps bees/);
  assert.doesNotMatch(requests[0], /Dear diary|mcp__onememory|earlier chats/);
  assert.equal(existsSync(join(home.root, ".onememory/local/hooks")), false);
  assert.doesNotMatch(await shell("om-parse --all"), /"kind":"turn"/);
  const { tools = [], input = [] } = JSON.parse(requests[0]);
  return {
    ranHooks: existsSync(join(home.root, "hook-ran")),
    tools: [...tools, ...input.filter(({ type }) => type === "additional_tools")].map((tool) => tool.name ?? tool.type),
    transcripts: readdirSync(home.root, { recursive: true }).filter((name) => /(projects|sessions)\/.*\.jsonl$/.test(name)),
  };
}

test("claude -p is given no tools and no hooks", async (t) => {
  const { ranHooks, tools, transcripts } = await dreamThrough(t, "claude -p --output-format json");
  assert.deepEqual([ranHooks, tools, transcripts], [false, [], []]);
});

test("with its tools, hooks and transcript, Claude Code still brings nothing back in", async (t) => {
  const { ranHooks, tools, transcripts } = await dreamThrough(t, "env claude -p --tools default");
  assert.ok(ranHooks && tools.includes("Bash") && transcripts.length > 0);
});

test("nor does Codex", async (t) => {
  const { tools, transcripts } = await dreamThrough(t, "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust");
  assert.ok(tools.includes("additional_tools") && transcripts.length > 0);
});
