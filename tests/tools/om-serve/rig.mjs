// Starts a separate om-serve for each test, with a scratch home, a cleared environment and a free port.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const BIN = process.env.OM_BIN ?? fileURLToPath(new URL("../../../build/bin", import.meta.url));

// No tool gives up on a dream or a model because the machine is slow, and none works on in the background.
const PATIENT = {
  ONEMEMORY_HOOKS_WAIT: "600",
  ONEMEMORY_MCP_WAIT: "600",
  ONEMEMORY_EMBEDDINGS_WAIT: "600",
  ONEMEMORY_EMBEDDINGS_DREAM_SECONDS: "600",
  ONEMEMORY_EMBEDDINGS_BACKGROUND: "false",
};

/** A scratch home in which the tools run. They find only the programs that a test puts in its bin/. */
export function newHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "om-serve-")));
  const options = { cwd: home, env: { ...PATIENT, HOME: home, PATH: join(home, "bin") }, maxBuffer: 1 << 28 };
  const cleanups = [];

  async function run(tool, args = [], input = "") {
    const running = promisify(execFile)(join(BIN, tool), args, options);
    // A tool that reads no input may end before it is written.
    running.child.stdin.on("error", () => {}).end(input);
    return (await running).stdout;
  }
  const store = (records) =>
    run("om-score", ["--quiet"], records.map((record) => `${JSON.stringify(record)}\n`).join(""));

  return {
    home,
    run,
    store,
    cleanups,
    async dream(records) {
      await store(records);
      await run("om-dream");
    },
    write(path, text, mode = 0o600) {
      mkdirSync(dirname(join(home, path)), { recursive: true, mode: 0o700 });
      writeFileSync(join(home, path), text, { mode });
    },
    /** Starts a tool that stays up, and returns the first line that it writes to `stream`. */
    async start(tool, args, stream) {
      const child = spawn(join(BIN, tool), args, options);
      let errors = "";
      child.stderr.on("data", (text) => (errors += text));
      const ended = once(child, "close");
      cleanups.push(() => (child.kill(), ended));
      const [line] = await Promise.race([once(createInterface(child[stream]), "line"), ended]);
      if (typeof line !== "string") throw new Error(`${tool} did not start: ${errors}`);
      return line;
    },
    async stop() {
      for (const cleanup of cleanups.splice(0)) await cleanup();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** Serves a new store. `contents` is the records to dream over, or a function that fills the home. */
export async function serve(contents = []) {
  const user = newHome();
  try {
    if (typeof contents === "function") await contents(user);
    else if (contents.length > 0) await user.dream(contents);
    const link = await user.start("om-serve", ["--listen", "127.0.0.1:0"], "stdout");
    const { origin, searchParams } = new URL(link);
    const token = searchParams.get("token");
    const get = async (path) =>
      (await fetch(origin + path, { headers: { Authorization: `Bearer ${token}` } })).json();
    return { ...user, link, origin, token, get };
  } catch (error) {
    await user.stop();
    throw error;
  }
}
