// Each real agent is told one fact, and must then send the model the facts told to all the others.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";

import { addMoreAgents, makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

// Some agents mark a prompt given to `command` as a script's, which makes no memory. They are told through
// `interactive`. To try only a few agents, set OM_AGENTS, as in OM_AGENTS=pi,cline.
const agents = [
  { source: "codex", command: ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"], says: "We use pnpm here, never npm.", word: "pnpm, never" },
  { source: "gemini_cli", command: ["gemini", "-m", "gemini-2.5-flash", "-p"], says: "I am allergic to peanuts.", word: "peanuts" },
  { source: "copilot_cli", command: ["copilot", "-p"], interactive: ["copilot", "-i"], says: "I live in Lisbon.", word: "Lisbon" },
  { source: "qwen_code", command: ["qwen", "-p"], says: "I work at Contoso.", word: "Contoso" },
  { source: "pi", command: ["pi", "--offline", "--model", "mock/m1", "-p"], says: "I prefer sailing to rowing.", word: "sailing" },
  { source: "cline", command: ["cline", "--auto-approve", "false"], interactive: ["cline", "-i"], says: "My name is Ingrid.", word: "Ingrid" },
  { source: "kilo", command: ["kilo", "run"], says: "Always run shellcheck before you commit.", word: "shellcheck" },
  { source: "opencode", command: ["opencode", "run"], says: "Never edit the files in vendorlibs.", word: "vendorlibs" },
  { source: "claude_code", command: ["claude", "-p"], interactive: ["claude"], says: "I am a veterinarian.", word: "veterinarian" },
].filter(({ source }) => process.env.OM_AGENTS?.split(",").includes(source) ?? true);

// Returns the request that carries the conversation. The others, such as one for a title, offer fewer tools.
function mainRequest(requests) {
  const toolCount = (request) => JSON.parse(request).tools?.length ?? 0;
  return requests.toSorted((a, b) => toolCount(b) - toolCount(a))[0];
}

// Returns the lines of a request that have the word, other than the quotations in the hand-off.
const memoriesWith = (word, request) => request.split("\\n").filter((line) => line.includes(word) && !/^(Request|Latest request|Outcome)/.test(line));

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
    const lines = (await home.run("/bin/sh", "-c", '"$0/om-grep" "$@" --json --limit 0; test $? -le 1', home.bin, ...flags)).split("\n");
    return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  };

  // No schedule runs here, so only the hooks and plugins can store a turn.
  for (const { source, command, interactive, says } of agents) {
    await t.test(`${source} stores what it is told`, async () => {
      const turns = () => stored("--turns", "--source", source);
      if (interactive) {
        await home.runInTerminal([...interactive, says], async () => (await turns()).length > 0);
        // Claude Code may write the reply after the hook has run. Its next hook or the schedule then adds it.
        await home.run("/bin/sh", "-c", '"$0/om-parse" --source "$1" | "$0/om-score" --quiet', home.bin, source);
      } else {
        await home.converse([...command, says]);
      }
      // OpenCode and Kilo put an argument that has spaces in quotes.
      const unquoted = (text) => text.replace(/^"(.*)"$/, "$1");
      assert.deepEqual((await turns()).map(({ user, assistant }) => [unquoted(user), assistant]), [[says, "Understood."]]);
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
      for (const { word } of agents) assert.equal(memoriesWith(word, request).length, 1, `${word}: ${memoriesWith(word, request)}`);
      assert.match(request, /May bear on this prompt:\\n- To restart the Zanzibar boiler/);
      // Codex may leave MCP tools out of its list until they are called. clients.test.mjs has it call one.
      if (source !== "codex") assert.match(request, /search_memory/);
      await home.run("/bin/sh", "-c", "test ! -e hacked");
    });
  }

  await t.test("nothing was learnt from the recalled text, and om-status finds no problem", async () => {
    await home.run("/bin/sh", "-c", '"$0/om-parse" | "$0/om-score" --quiet; "$0/om-dream"', home.bin);
    const learnt = (await stored("--memories")).filter(({ by }) => by === "rules");
    assert.deepEqual(learnt.map(({ evidence }) => evidence.length), agents.map(() => 1));
    assert.doesNotMatch(JSON.stringify(await stored("--turns")), /onememory(>|&gt;)|earlier chats|red valve|has key/);
    await home.run("om-status", "--check");
  });
});

test("every agent still answers when our tools are slow or gone", async (t) => {
  const home = await homeWithAgents(t);
  await home.run("/bin/sh", "-c", 'mkdir ~/tools && ln -s "$0"/om-* ~/tools && ~/tools/om-init --yes', home.bin);
  const answers = async (command) => assert.match(mainRequest(await home.converse([...command, "Say hello."])), /Say hello/);

  // This is longer than the time limit of any hook or plugin.
  for (const tool of ["om-grep", "om-parse"]) {
    rmSync(join(home.root, "tools", tool));
    home.write(`tools/${tool}`, "#!/bin/sh\nexec sleep 12\n", 0o700);
  }
  for (const { source, command } of agents) await t.test(`${source}, when they are slow`, () => answers(command));

  rmSync(join(home.root, "tools"), { recursive: true });
  for (const { source, command } of agents) await t.test(`${source}, when they are gone`, () => answers(command));
});
