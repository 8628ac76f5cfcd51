// A browser with the built extension, the real host on a scratch store, and the stand-in sites.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { launchBrowser, profileFolder } from "../../support/browsers.mjs";
import { CONTROLS } from "./controls.mjs";
import { startSites } from "./sites.mjs";

const BIN = process.env.OM_BIN ?? fileURLToPath(new URL("../../../build/bin", import.meta.url));
const PATIENCE_MS = 90_000; // Longer than the extension's slowest retry.
const FIREFOX_UUID = "0e3a1c52-7b0d-4f0e-9a55-6f6d656d6f72";
const HOST_FOLDERS = {
  chromium: ".config/chromium/NativeMessagingHosts",
  firefox: ".mozilla/native-messaging-hosts",
};

/** Returns the first true result of `check`. */
export async function until(what, check) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(80)) {
    const result = await check();
    if (result) return result;
  }
  assert.fail(`gave up waiting for ${what}`);
}

/** Waits until the window has the host's answers. It can close itself, so dismiss() closes it only if it has not. */
async function whenFilled(t, window) {
  window.dismiss = () => window.close().catch(() => {});
  t.after(window.dismiss);
  const isFilled = () =>
    ["#query[placeholder^=Search]", "#results > *", "#host[class]"].every((part) =>
      document.querySelector(part),
    );
  await until("the window", () => window.evaluate(isFilled).catch(() => false));
  return window;
}

export class Rig {
  home = mkdtempSync(join(tmpdir(), "om-extension-"));
  extension = join(BIN, "../extension");

  /** @param {"chromium" | "firefox"} name */
  constructor(name) {
    this.name = name;
  }

  async start() {
    this.sites = await startSites();
    mkdirSync(profileFolder(this.name, this.home), { recursive: true });
    await this.run("om-init", ["--browser", "--yes"]);
    this.#watchHost();
    await this.launch();
    return this;
  }

  async stop() {
    await this.browser?.close();
    this.sites?.stop();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** `beforeLoading` runs when the browser is up and the extension is not. */
  async launch(beforeLoading) {
    const uuids = JSON.stringify({ "browser@onememory.org": FIREFOX_UUID });
    this.browser = await launchBrowser(this.name, {
      home: this.home,
      httpsPort: this.sites.port,
      args: this.name === "firefox" ? ["--remote-allow-system-access"] : [],
      prefs: { "extensions.webextensions.uuids": uuids, "privacy.reduceTimerPrecision": false },
    });
    await beforeLoading?.();
    const id = await this.browser.installExtension(this.extension);
    this.controls = CONTROLS[this.name](this.browser, id);
    const origin = this.name === "firefox" ? `moz-extension://${FIREFOX_UUID}` : `chrome-extension://${id}`;
    this.windowUrl = `${origin}/window/index.html`;
  }

  /** Runs a tool on the scratch store, and returns its output. Status 1 is a search without hits. */
  async run(tool, args = [], input = "") {
    const running = promisify(execFile)(join(BIN, tool), args, { cwd: this.home, env: { HOME: this.home } });
    running.child.stdin.on("error", () => {}).end(input);
    return (await running.catch((error) => (error.code === 1 ? error : Promise.reject(error)))).stdout;
  }

  async turns() {
    const lines = (await this.run("om-grep", ["--turns", "--json", "--limit", "0"]))
      .split("\n")
      .filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }

  /** Waits for the turn with this question, and with this reply if one is given. */
  stored(user, assistant) {
    const matches = (turn) => turn.user === user && (assistant === undefined || turn.assistant === assistant);
    return until(`the turn "${user}"`, async () => (await this.turns()).find(matches));
  }

  /** Opens a page that closes with the test, and fails the test if it has an uncaught error. */
  async open(t, url, context = this.browser) {
    const page = await context.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    t.after(async () => {
      if (page.browser().connected && !page.isClosed()) await page.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(url);
    return page;
  }

  /** Presses the toolbar button. Firefox's popups cannot be driven, so there the window opens as a tab. */
  async openWindow(t) {
    if (this.name === "firefox") return this.openWindowAsTab(t);
    const earlier = this.browser.targets();
    await this.controls.pressButton();
    const popup = await this.browser.waitForTarget(
      (each) => each.url() === this.windowUrl && !earlier.includes(each),
      { timeout: PATIENCE_MS },
    );
    return whenFilled(t, await popup.asPage());
  }

  async openWindowAsTab(t) {
    const page = await this.browser.newPage();
    // Firefox never says that an extension's page has loaded.
    page.goto(this.windowUrl).catch(() => {});
    return whenFilled(t, page);
  }

  /** Every byte that the host has been sent in this test, with bodies decoded. */
  heard() {
    const file = join(this.home, "heard");
    const text = existsSync(file) ? readFileSync(file, "latin1") : "";
    return text.replace(/"base64":"([^"]*)"/g, (_, body) => Buffer.from(body, "base64").toString("latin1"));
  }

  forgetHeard() {
    writeFileSync(join(this.home, "heard"), "");
  }

  signalHost(signal) {
    const file = join(this.home, "host.pid");
    if (!existsSync(file)) return;
    const pid = Number(readFileSync(file, "utf8"));
    // It may have ended, and its number be another program's.
    try {
      if (readFileSync(`/proc/${pid}/environ`, "utf8").includes(this.home)) process.kill(pid, signal);
    } catch (error) {
      if (!["ENOENT", "ESRCH"].includes(error.code)) throw error;
    }
  }

  removeHost() {
    rmSync(this.hostManifest.path);
    this.signalHost("SIGKILL");
  }

  restoreHost() {
    writeFileSync(this.hostManifest.path, this.hostManifest.text);
  }

  /** Puts a script between the browser and the registered host, which notes its process id and its input. */
  #watchHost() {
    const path = join(this.home, HOST_FOLDERS[this.name], "org.onememory.browser.json");
    const manifest = JSON.parse(readFileSync(path, "utf8"));
    const script = join(dirname(path), "watched");
    const text = `#!/bin/bash\necho $$ >~/host.pid\nexec '${manifest.path}' "$@" < <(exec tee -a ~/heard)\n`;
    writeFileSync(script, text, { mode: 0o700 });
    this.hostManifest = { path, text: JSON.stringify({ ...manifest, path: script }) };
    this.restoreHost();
  }
}
