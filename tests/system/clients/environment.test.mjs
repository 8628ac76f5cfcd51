// What the real agents make of the environment: the variables that they pass on to om-mcp, and those of om-capture --env.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { makeHome } from "./home.mjs";
import { startModel } from "./model.mjs";

async function setUp(t) {
  const model = await startModel();
  const home = makeHome(model);
  t.after(() => {
    model.close();
    home.remove();
  });
  return home;
}

test("the profile and the key of an embeddings server reach om-mcp", async (t) => {
  const home = await setUp(t);
  const keys = new Map();
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    for (const text of input) keys.set(text, request.headers.authorization);
    const data = input.map(({ length }, index) => ({ index, embedding: [Math.sin(length), Math.cos(length), 1] }));
    response.end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());

  await home.run("om-init", "--yes", "--skip", "hooks");
  Object.assign(home.env, { ONEMEMORY_KEY_127_0_0_1: "dummy", ONEMEMORY_PROFILE: "work", ONEMEMORY_EMBEDDINGS_WAIT: "60" });
  await home.run("om-edit", "add", "Keeps bees.");
  await home.run("om-init", "--embeddings", "mock", "--url", `http://127.0.0.1:${server.address().port}/v1`);
  for (const [query, tool, command] of [
    ["bees codex", "mcp__onememory__search_memory", ["codex", "exec", "--skip-git-repo-check"]],
    ["bees gemini", "mcp_onememory_search_memory", ["gemini", "-m", "flash", "-p"]],
  ]) {
    const requests = await home.converse([...command, "Look."], [{ tool, input: { query } }]);
    assert.match(requests.at(-1), /Keeps bees/);
    assert.equal(keys.get(query), "Bearer dummy");
  }
});

test("with only a key, Gemini CLI and Claude Code work and are recorded in a shell that om-capture has set up", async (t) => {
  const home = await setUp(t);
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(home.root, name));
  const names = "subjectAltName=DNS:generativelanguage.googleapis.com,DNS:api.anthropic.com";
  await home.run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=mock", "-addext", names, "-keyout", key, "-out", cert);
  const maker = await startModel({ key: readFileSync(key), cert: readFileSync(cert) });
  home.write(".gemini/settings.json", "{}");
  delete home.env.GOOGLE_GEMINI_BASE_URL;
  delete home.env.ANTHROPIC_BASE_URL;

  const flags = ["--listen", "127.0.0.1:0", "--upstream-ca", cert, "--connect-to", `::127.0.0.1:${maker.port}`];
  const proxy = spawn(join(home.bin, "om-capture"), flags, { env: home.env });
  let turns = "";
  proxy.stdout.on("data", (bytes) => (turns += bytes));
  await once(proxy.stderr, "data");
  try {
    for (const command of ["gemini -m flash -p 'Hello Gemini.'", "claude -p 'Hello Claude.'"]) {
      assert.match(await home.run("/bin/sh", "-c", `eval "$("$0/om-capture" --env)" && ${command}`, home.bin), /Understood/);
    }
  } finally {
    proxy.kill();
    await once(proxy, "close");
    maker.close();
  }
  assert.match(turns, /Hello Gemini[^]*Hello Claude/);
});
