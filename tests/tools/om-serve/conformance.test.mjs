// Runs the official MCP conformance suite for both protocol revisions. Most of its scenarios need special
// fixtures or optional features. Those that apply to any server are listed here.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "./rig.mjs";

const BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const SCENARIOS = {
  "2025-11-25": [...BOTH, "server-initialize", "ping"],
  "2026-07-28": [
    ...BOTH,
    "server-stateless",
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
  ],
};

// The suite calls these "not testable" without its diagnostic tools.
const NEED_FIXTURES = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
];

/** The suite cannot send a token. This adds it, and leaves every other byte as it is. */
async function relayWithToken({ origin, token }) {
  const relay = createServer((client) => {
    async function* authorised(pieces) {
      for await (const piece of pieces) {
        const text = piece.toString("latin1");
        yield Buffer.from(
          text.replace(/^[A-Z]+ \S+ HTTP\/1\.1\r\n/, `$&Authorization: Bearer ${token}\r\n`),
          "latin1",
        );
      }
    }
    pipeline(client, authorised, connect(new URL(origin).port, "127.0.0.1"), client, () => {});
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return relay;
}

for (const [revision, scenarios] of Object.entries(SCENARIOS)) {
  test(`/mcp conforms to ${revision}`, async (t) => {
    const server = await serve();
    const relay = await relayWithToken(server);
    t.after(() => (relay.close(), server.stop()));

    const [shim, suite] = ["node20.mjs", "../../node_modules/.bin/conformance"].map((path) =>
      fileURLToPath(new URL(path, import.meta.url)),
    );
    const url = `http://127.0.0.1:${relay.address().port}/mcp`;
    const results = join(server.home, "results");
    const args = ["server", "--url", url, "--suite", "all", "--spec-version", revision, "-o", results];
    const options = { cwd: server.home, env: { HOME: server.home }, stdio: ["ignore", "ignore", "inherit"] };
    await once(spawn(process.execPath, ["--import", shim, suite, ...args], options), "close");

    for (const scenario of scenarios) {
      const folder = readdirSync(results).find((name) => name.startsWith(`server-${scenario}-20`));
      const checks = JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8"));
      const failed = checks.filter(
        ({ id, status }) => ["FAILURE", "WARNING"].includes(status) && !NEED_FIXTURES.includes(id),
      );
      assert.deepEqual(
        failed.map(({ id, errorMessage }) => `${id}: ${errorMessage}`),
        [],
        scenario,
      );
      const passed = checks.filter(({ status }) => status === "SUCCESS").length;
      assert.ok(passed > 0, scenario);
      t.diagnostic(`${scenario}: ${passed} checks passed`);
    }
  });
}
