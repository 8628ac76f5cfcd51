// Starts a separate om-serve for each test, with a scratch home, a cleared environment and a free port.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const BIN = process.env.OM_BIN ?? fileURLToPath(new URL("../../../build/bin", import.meta.url));

/** Serves a new store after om-dream has processed these records. */
export async function serve(records = []) {
  const home = mkdtempSync(join(tmpdir(), "om-serve-"));
  const options = { cwd: home, env: { HOME: home } };
  const run = (tool, args = [], input = "") =>
    execFileSync(join(BIN, tool), args, { ...options, input, encoding: "utf8" });
  if (records.length > 0) {
    run("om-score", ["--quiet"], records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    run("om-dream");
  }

  const server = spawn(join(BIN, "om-serve"), ["--listen", "127.0.0.1:0"], options);
  let errors = "";
  server.stderr.on("data", (text) => (errors += text));
  const ended = once(server, "close");
  const [link] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  if (typeof link !== "string") throw new Error(`om-serve did not start: ${errors}`);
  const { origin, searchParams } = new URL(link);
  const token = searchParams.get("token");

  return {
    home,
    link,
    origin,
    token,
    run,
    async get(path) {
      return (await fetch(origin + path, { headers: { Authorization: `Bearer ${token}` } })).json();
    },
    async stop() {
      server.kill();
      await ended;
      rmSync(home, { recursive: true, force: true });
    },
  };
}

/** The Chromium on PATH, or $OM_BROWSER. It gets a scratch home too, and cannot resolve host names. */
export async function launchBrowser() {
  const { chromium } = await import("playwright-core");
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.OM_BROWSER ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("no chromium is on PATH; name a browser in OM_BROWSER");
  const home = mkdtempSync(join(tmpdir(), "om-browser-"));
  const browser = await chromium.launch({
    executablePath,
    env: { HOME: home, PATH: process.env.PATH },
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  browser.on("disconnected", () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  return browser;
}
