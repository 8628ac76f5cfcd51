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

async function homeWithAgents(t) {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  await addMoreAgents(home, model);
  return home;
}

test("a fact told to one agent reaches the model in each of the others", async (t) => {
  const home = await homeWithAgents(t);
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

  // The newer notes push this one out of the working memory, so only the recall at a prompt can bring it.
  await home.run("om-edit", "add", "To restart the Zanzibar boiler, open the red valve, wait until the gauge has settled and press the green button.");
  for (let room = 0; room < 40; ++room) await home.run("om-edit", "add", `Room ${room} has key ${room + 100}.`);
  home.write(".onememory/config.json", JSON.stringify({ context_budget: 400 }));

  for (const { source, command } of agents) {
    await t.test(`${source} sends every fact once, and offers the MCP tools`, async () => {
      const prompt = "Say $(touch hacked) `touch hacked`. How is the Zanzibar boiler restarted?";
      const request = mainRequest(await home.converse([...command, prompt]));
      for (const { word } of tellers) assert.equal(mentions(request, word), 1, word);
      assert.match(request, /May bear on this prompt:\\n- To restart the Zanzibar boiler/);
      assert.match(request, /search_memory/);
      await home.run("/bin/sh", "-c", "test ! -e hacked");
    });
  }

  await t.test("nothing was learnt from the recalled text, and om-status finds no problem", async () => {
    await home.run("/bin/sh", "-c", '"$0/om-parse" | "$0/om-score" --quiet; "$0/om-dream"', home.bin);
    const learnt = (await stored("--memories")).filter(({ by }) => by === "rules");
    assert.deepEqual(learnt.map(({ evidence }) => evidence.length), tellers.map(() => 1));
    assert.doesNotMatch(JSON.stringify(await stored("--turns")), /onememory(>|&gt;)|earlier chats|red valve|has key/);
    await home.run("om-status", "--check");
  });
});

test("every agent still answers when our tools hang or are gone", async (t) => {
  const home = await homeWithAgents(t);
  await home.run("/bin/sh", "-c", 'mkdir ~/tools && ln -s "$0"/om-* ~/tools && ~/tools/om-init --yes', home.bin);
  const answers = async (command) => assert.match(mainRequest(await home.converse([...command, "Say hello."])), /Say hello/);

  for (const tool of ["om-grep", "om-parse"]) {
    rmSync(join(home.root, "tools", tool));
    home.write(`tools/${tool}`, "#!/bin/sh\nexec sleep 600\n", 0o700);
  }
  for (const { source, command } of agents) await t.test(`${source}, when they hang`, () => answers(command));

  rmSync(join(home.root, "tools"), { recursive: true });
  for (const { source, command } of agents) await t.test(`${source}, when they are gone`, () => answers(command));
});
