// Work passes between the real Claude Code and Codex, in both directions. Each agent is killed in the middle of
// a turn, so no hook stores that turn, and the schedule never runs.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

const agents = {
  claude_code: {
    command: ["claude", "--allowedTools=Bash,Write", "-p"],
    shell: (command) => ({ tool: "Bash", input: { command } }),
    create: (file_path) => ({ tool: "Write", input: { file_path, content: "export {};\n" } }),
    plan: (subject) => ({ tool: "TaskCreate", input: { subject, description: subject } }),
  },
  codex: {
    command: ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--sandbox=danger-full-access", "-c", "tools.update_plan.enabled=true"],
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    create: (path) => ({ tool: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+export {};\n*** End Patch\n` }),
    plan: (step) => ({ tool: "update_plan", input: { plan: [{ step, status: "pending" }] } }),
  },
};

const request = "Add coupon codes to the checkout.";

for (const [from, to] of [["claude_code", "codex"], ["codex", "claude_code"]]) {
  test(`${to} carries on where ${from} was cut off`, async (t) => {
    const model = await startModel();
    const home = makeHome(model);
    t.after(() => {
      model.close();
      home.remove();
    });
    const [first, second] = [agents[from], agents[to]];
    home.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = "1";
    home.write("shop/test.sh", "echo 'AssertionError: expected 90 to be 81'; exit 1\n");
    await home.run("om-init", "--yes");

    // Kills the agent once it has done `steps`, while it runs a command that would take longer.
    async function cutOff(agent, prompt, steps) {
      const { promise: reached, resolve } = Promise.withResolvers();
      model.steps = [...steps, () => (resolve(undefined), agent.shell("sleep 60"))];
      const [program, ...args] = [...agent.command, prompt];
      const child = spawn(program, args, { env: home.env, cwd: join(home.root, "shop"), stdio: "ignore", detached: true });
      const closed = once(child, "close");
      await Promise.race([reached, closed]);
      await sleep(3000);
      process.kill(-Number(child.pid), "SIGKILL");
      await closed;
    }

    await cutOff(first, request, [first.plan("Reject expired codes"), first.create(join(home.root, "shop/coupon.ts")), first.shell("sh test.sh")]);
    assert.equal((await home.run("/bin/sh", "-c", '"$0/om-grep" --turns || true', home.bin)).trim(), "");

    await t.test("continue brings the whole hand-off", async () => {
      const [sent] = await home.converse([...second.command, "Continue where I left off."], [{ say: "Expired codes are now refused." }]);
      for (const part of [`stood: ${from}`, `Request: ${request}`, "Stopped mid-turn", "Files last edited: coupon.ts", "Still failing: `sh test.sh` with: AssertionError", "- Reject expired codes"]) {
        assert.ok(sent.includes(part), `${part} is not in: ${sent.match(/Where the work.{0,900}/g)?.join("\n")}`);
      }
    });

    await t.test("a new session of the first agent gets the short form, and over MCP not its own work", async () => {
      const call = { tool: "mcp__onememory__get_handoff", input: {} };
      const requests = await home.converse([...first.command, "Tell me about the zeppelin hangar."], [call]);
      assert.match(requests[0], new RegExp(`stood: ${to}.*${from}\\): ${request}.*now refused`));
      assert.doesNotMatch(requests[0], /Files last edited/);
      const [answer] = requests[1].match(/Where the work(?:(?!Where the work).)*Files last edited.*?has its turns/) ?? [""];
      assert.match(answer, /now refused/);
      assert.doesNotMatch(answer, /zeppelin/);
    });
  });
}
