// om-dream asks the real Claude Code and Codex, in a home folder where they run our hooks and know om-mcp.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { URL } from "node:url";

import { makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const quote = "The hives came through winter";
const proposal = { turn: "t1", quote, action: "add", memory: "", text: "Keeps bees.", category: "identity", scope: "user", confidence: 0.9 };

async function dreamThrough(t, commandFor) {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  const shell = (script) => home.run("/bin/sh", "-c", `PATH=$0:$PATH; ${script}`, home.bin);
  await home.run("om-init", "--yes");
  const diary = join(home.root, "diary.txt");
  writeFileSync(diary, "Dear diary");
  writeFileSync(join(home.root, ".onememory/config.json"), JSON.stringify({ model: { command: commandFor(model.url) } }));
  await shell(`echo '{"user":"${quote}, see @${diary} for more."}' | om-score --quiet; om-dream --allow-model`);

  const requests = await home.converse(["om-dream"], [{ say: JSON.stringify({ proposals: [proposal] }) }]);
  assert.equal(requests.length, 1);
  assert.match(await home.run("om-grep", "--memories"), /Keeps bees/);
  assert.doesNotMatch(requests[0], /Dear diary|mcp__onememory|earlier chats/);
  assert.equal(existsSync(join(home.root, ".onememory/local/hooks")), false);
  assert.doesNotMatch(await shell("om-parse --all"), /"kind":"turn"/);
  return {
    tools: (JSON.parse(requests[0]).tools ?? []).map((tool) => tool.name ?? tool.type),
    transcripts: readdirSync(home.root, { recursive: true }).filter((name) => /(projects|sessions)\/.*\.jsonl$/.test(name)),
  };
}

test("claude -p is given no tools", async (t) => {
  const { tools, transcripts } = await dreamThrough(t, () => "claude -p --output-format json");
  assert.deepEqual([tools, transcripts], [[], []]);
});

test("with its tools, hooks and transcript, Claude Code still brings nothing back in", async (t) => {
  const { tools, transcripts } = await dreamThrough(t, () => "claude -p --tools default");
  assert.ok(tools.includes("Bash") && transcripts.length > 0);
});

test("nor does Codex", async (t) => {
  const { tools, transcripts } = await dreamThrough(t, () => "codex exec --skip-git-repo-check --dangerously-bypass-hook-trust");
  assert.ok(tools.includes("exec_command") && transcripts.length > 0);
});

test("the manual's flags leave Codex no tool that reads or runs anything", async (t) => {
  const page = readFileSync(new URL("../../man/om-dream.1", import.meta.url), "utf8");
  const command = page.match(/^codex exec[^]*?(?=\n\.Ed)/m)[0].replaceAll("\n", " ");
  const provider = (url) => `{name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`;
  const { tools } = await dreamThrough(t, (url) => `${command} -m gpt-5 -c model_provider=mock -c 'model_providers.mock=${provider(url)}'`);
  assert.deepEqual(tools, ["message_user"]);
});
