// Claude Code solves an error. Each real agent then runs into it, and must send the model the fix.
import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";

import { addMoreAgents, makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const command = "sh serve.sh";
const claude = ["claude", "--allowedTools", "Bash", "--permission-mode", "default", "-p"];

// To try only a few agents, set OM_AGENTS, as in OM_AGENTS=pi,cline.
const agents = [
  { source: "claude_code", start: claude, tool: "Bash", input: { command } },
  { source: "codex", start: ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-s", "danger-full-access"], tool: "exec_command", input: { cmd: command } },
  { source: "gemini_cli", start: ["gemini", "--yolo", "-m", "gemini-2.5-flash", "-p"], tool: "run_shell_command", input: { command } },
  { source: "copilot_cli", start: ["copilot", "--allow-all-tools", "-p"], tool: "bash", input: { command, description: "Serve" } },
  { source: "qwen_code", start: ["qwen", "--yolo", "-p"], tool: "run_shell_command", input: { command, is_background: false } },
  { source: "pi", start: ["pi", "--offline", "--model", "mock/m1", "-p"], tool: "bash", input: { command } },
  { source: "cline", start: ["cline"], tool: "run_commands", input: { commands: [command] }, last: { tool: "submit_and_exit", input: { summary: "The shop does not start yet.", verified: true } } },
  { source: "kilo", start: ["kilo", "run", "--auto"], tool: "bash", input: { command, description: "Serve" } },
  { source: "opencode", start: ["opencode", "run"], tool: "bash", input: { command, description: "Serve" } },
].filter(({ source }) => process.env.OM_AGENTS?.split(",").includes(source) ?? true);

test("an error that one agent solved is not solved again", async (t) => {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  await addMoreAgents(home, model);
  await home.run("om-init", "--yes");
  // Its process id makes the port differ from run to run.
  home.write("shop/serve.sh", 'test ! -e stale.pid || { echo "Error: listen EADDRINUSE: address already in use :::$$" >&2; exit 1; }');
  home.write("shop/stale.pid", "");

  const bash = (line) => ({ tool: "Bash", input: { command: line } });
  await home.converse([...claude, "Start the server."], [bash(command), bash("rm stale.pid"), bash(command), { say: "A leftover file blocked it." }]);
  await home.run("/bin/sh", "-c", '"$0/om-parse" | "$0/om-score" --quiet', home.bin);
  home.write("shop/stale.pid", "");
  const fix = /Seen before:.*Solved \(.*leftover file.*Ran: `rm stale.pid`.*Then passed: `sh serve.sh`/;

  await t.test("Claude Code is told when the user pastes it", async () => {
    const [request] = await home.converse([...claude, "I get Error: listen EADDRINUSE: address already in use :::8080 again"]);
    assert.match(request, fix);
  });

  for (const { source, start, tool, input, last = { say: "Understood." } } of agents) {
    await t.test(`${source} is told when its command fails`, async () => {
      // A request for a title offers no tools.
      let calls = 0;
      const step = (request) => ((request.tools?.length || source === "codex") && calls++ === 0 ? { tool, input } : last);
      const requests = await home.converse([...start, "Bring the shop up."], [step, step, step]);
      assert.doesNotMatch(requests[0], /Seen before/);
      assert.match(requests.join("\n"), fix);
    });
  }

  await t.test("the recalled text is not stored", async () => {
    await home.run("/bin/sh", "-c", '"$0/om-parse" | "$0/om-score" --quiet', home.bin);
    assert.doesNotMatch(await home.run("om-grep", "--turns", "--json", "--limit", "0"), /Seen before|Then passed/);
  });
});
