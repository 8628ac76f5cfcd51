// om-init --judge with the real Claude Code, Codex and Gemini CLI, in a home folder where they have hooks and know om-mcp.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";

import { addHooks, makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const quote = "The hives came through winter";
const answer = {
  proposals: [{ turn: "t1", quote, action: "add", memory: "", text: "Keeps bees.", category: "identity", scope: "user", confidence: 0.9 }],
};

// Has the assistant judge one turn, and gives its request. `ordinary` is a run of it in which hooks do fire.
async function judge(t, { assistant, source, step, ordinary, prepare }) {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  const shell = (script) => home.run("/bin/sh", "-c", `PATH=$0:$PATH; ${script}`, home.bin);
  const hookRan = () => existsSync(join(home.root, "hook-ran"));
  addHooks(home);
  prepare?.(home, model);
  await home.run("om-init", "--yes");
  home.write("diary.txt", "Dear diary");
  await shell(`echo '{"source":"${source}","user":"${quote}, see @${home.root}/diary.txt for more."}' | om-score --quiet`);

  const requests = await home.converse(["om-init", "--judge", assistant, "--yes"], [step]);
  const path = model.lastPath;
  assert.match(await home.run("om-grep", "--memories"), /Keeps bees/);
  assert.equal(requests.length, 1);
  assert.doesNotMatch(requests[0], /Dear diary|mcp__onememory|search_memory|earlier chats/);
  assert.equal(hookRan(), false);
  assert.doesNotMatch(await shell("om-parse --all"), /"kind":"turn"/);
  // The mock reports 2 tokens for any request.
  const { today } = JSON.parse(await shell("om-status --json || true")).model;
  assert.equal(today.input_tokens, assistant === "codex" ? 2 - today.output_tokens : 1);

  await home.converse(ordinary);
  assert.equal(hookRan(), true);
  return { path, ...JSON.parse(requests[0]) };
}

test("Claude Code judges with Haiku, and its only tool takes the answer", async (t) => {
  const request = await judge(t, {
    assistant: "claude",
    source: "claude_code",
    // Claude Code holds the answer to the schema, so it has every list that this requires.
    step: ({ tools }) => ({
      tool: "StructuredOutput",
      input: { ...Object.fromEntries(tools.at(-1).input_schema.required.map((list) => [list, []])), ...answer },
    }),
    ordinary: ["claude", "-p", "Hello"],
  });
  assert.match(request.model, /haiku/);
  assert.equal(request.output_config.effort, "low");
  assert.deepEqual(request.tools.map((tool) => tool.name), ["StructuredOutput"]);
  assert.ok(request.tools[0].input_schema.properties.proposals);
  assert.match(JSON.stringify(request.system), /proposals/);
});

test("Codex judges with its cheap model and no tools", async (t) => {
  // The judge's Codex reads no config.toml, so a script points it at the mock. It also trusts every hook.
  const prepare = (home, model) => {
    const provider = `{name="mock",base_url="${model.url}/v1",env_key="MOCK_KEY",wire_api="responses"}`;
    const flags = `--dangerously-bypass-hook-trust -c model_provider=mock -c 'model_providers.mock=${provider}'`;
    rmSync(join(home.root, "bin/codex"));
    home.write("bin/codex", `#!/bin/sh\n[ "$1" = exec ] && shift && set -- exec ${flags} "$@"\nexec '${process.env.OM_CODEX}' "$@"\n`, 0o700);
  };
  const request = await judge(t, {
    assistant: "codex",
    source: "codex",
    step: { say: JSON.stringify(answer) },
    ordinary: ["codex", "exec", "--skip-git-repo-check", "Hello"],
    prepare,
  });
  assert.match(request.model, /luna/);
  assert.equal(request.service_tier, undefined);
  assert.deepEqual(request.tools ?? [], []);
  assert.deepEqual(request.input.filter((item) => item.type === "additional_tools"), []);
  assert.ok(request.text.format.schema.properties.proposals);
  assert.doesNotMatch(JSON.stringify(request), /You are Codex/);
});

test("Gemini CLI judges with Flash-Lite and no tools", async (t) => {
  const request = await judge(t, {
    assistant: "gemini",
    source: "gemini_cli",
    step: { say: JSON.stringify(answer) },
    ordinary: ["gemini", "-m", "flash", "-p", "Hello"],
  });
  assert.match(request.path, /flash-lite/);
  assert.deepEqual((request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? [tool]), []);
  assert.ok(request.generationConfig.responseJsonSchema.properties.proposals);
  assert.match(JSON.stringify(request.systemInstruction), /proposals/);
});
