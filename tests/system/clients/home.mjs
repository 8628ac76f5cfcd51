// A scratch home folder in which the real agents are installed and pointed at the mock model, with dummy keys.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";

// This comes first on PATH, so om-init cannot touch the machine's real crontab.
const crontab = `#!/bin/sh
case $1 in
  -l) cat "$HOME/crontab" 2>/dev/null || { echo "no crontab for user" >&2; exit 1; } ;;
  -r) rm "$HOME/crontab" ;;
  *) cat "\${1:--}" >"$HOME/crontab" ;;
esac
`;

const codexConfig = (url) => `model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`;

export function makeHome(model) {
  // Real clients contact other hosts on their own, so they must run without a network.
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "there is a network; use make test-clients");
  const root = realpathSync(mkdtempSync(join(tmpdir(), "onememory-clients-")));
  const write = (path, contents, mode) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), contents, { mode });
  };
  write("bin/crontab", crontab, 0o700);
  write("shop/.git/HEAD", "ref: refs/heads/main\n");
  write(".claude/settings.json", "{}");
  write(".codex/config.toml", codexConfig(model.url));
  // Under the mock's base URL, Gemini CLI takes a key only if told to.
  write(".gemini/settings.json", JSON.stringify({ security: { auth: { selectedType: "gemini-api-key" } } }));
  symlinkSync(process.execPath, join(root, "bin/node"));
  for (const name of ["claude", "codex", "gemini"]) symlinkSync(process.env[`OM_${name.toUpperCase()}`], join(root, "bin", name));

  const env = {
    HOME: root,
    PATH: `${root}/bin:/usr/bin:/bin`,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    MOCK_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: "dummy",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };

  // Runs a program in the project, and returns stdout and stderr together.
  async function run(program, ...args) {
    const path = program.startsWith("om-") ? join(process.env.OM_BIN, program) : program;
    const child = spawn(path, args, { env, cwd: join(root, "shop"), stdio: ["ignore", "pipe", "pipe"], timeout: 300_000 });
    const [out, err, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    assert.equal(status, 0, `${program} ${args.join(" ")}\n${out}${err}`);
    return out + err;
  }

  // Runs an agent once, with `steps` as the model's answers. Returns the requests that the agent sent.
  async function converse(command, steps = []) {
    Object.assign(model, { steps, requests: [] });
    await run(...command);
    return model.requests;
  }

  // Runs an agent in a terminal, as a person does, until `isDone` resolves to true.
  async function runInTerminal(command, isDone) {
    const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    const args = ["--quiet", "--command", `stty rows 40 cols 120; exec ${line}`, "/dev/null"];
    const child = spawn("script", args, { env: { ...env, TERM: "xterm" }, cwd: join(root, "shop"), timeout: 150_000, killSignal: "SIGKILL" });
    const screen = text(child.stdout);
    while (!(await isDone())) {
      if (child.exitCode !== null || child.killed) assert.fail(`${line}\n${stripVTControlCharacters(await screen).slice(-2000)}`);
      await sleep(1000);
    }
    child.kill("SIGKILL"); // The agent ends when its terminal closes.
    await screen;
  }

  return { root, bin: process.env.OM_BIN, env, write, run, runInTerminal, converse, remove: () => rmSync(root, { recursive: true, maxRetries: 3 }) };
}

// Adds Copilot CLI, Qwen Code, pi, Cline, Kilo and OpenCode, which all speak the Chat Completions API.
export async function addMoreAgents({ root, env, write, run }, model) {
  const url = `${model.url}/v1`;
  for (const name of ["copilot", "qwen", "pi", "cline", "kilo", "opencode"]) symlinkSync(process.env[`OM_${name.toUpperCase()}`], join(root, "bin", name));
  const mock = { npm: "@ai-sdk/openai-compatible", options: { baseURL: url, apiKey: "dummy" }, models: { m1: { name: "m1" } } };
  for (const name of ["opencode", "kilo"]) {
    write(`.config/${name}/${name}.json`, JSON.stringify({ model: "mock/m1", provider: { mock } }));
    for (const feature of ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS"]) env[`${name.toUpperCase()}_DISABLE_${feature}`] = "1";
  }
  // These are the answers to the questions that come first in a terminal.
  const shop = join(root, "shop");
  write(".copilot/config.json", JSON.stringify({ trustedFolders: [shop] }));
  const projects = { [shop]: { hasTrustDialogAccepted: true } };
  write(".claude.json", JSON.stringify({ hasCompletedOnboarding: true, customApiKeyResponses: { approved: ["dummy"] }, projects }));
  write(".qwen/settings.json", JSON.stringify({ security: { auth: { selectedType: "openai" } } }));
  write(".pi/agent/models.json", JSON.stringify({ providers: { mock: { baseUrl: url, api: "openai-completions", apiKey: "dummy", models: [{ id: "m1" }] } } }));
  Object.assign(env, { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: url, COPILOT_MODEL: "m1", npm_config_offline: "true" });
  Object.assign(env, { OPENAI_BASE_URL: url, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "m1" });
  env.CLINE_PLUGIN_IMPORT_TIMEOUT_MS = "60000"; // On a busy machine Cline would go on without its plugins.
  await run("cline", "auth", "-p", "openai-compatible", "-k", "dummy", "-m", "m1", "-b", url);
}

// Gives each agent a hook of the user's own, which leaves the file hook-ran in the home folder.
export function addHooks({ root, write }) {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${root}/hook-ran` }] }] };
  for (const file of [".claude/settings.json", ".gemini/settings.json"]) {
    write(file, JSON.stringify({ ...JSON.parse(readFileSync(join(root, file), "utf8")), hooks }));
  }
  write(".codex/hooks.json", JSON.stringify({ hooks }));
}
