// Starts a headless Chromium or Firefox for Puppeteer to drive. It has a scratch home and a cleared
// environment, and every host name leads to loopback or nowhere.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import puppeteer from "puppeteer-core";

/** The browsers to test in. OM_BROWSERS=firefox narrows them. */
export const BROWSERS = (process.env.OM_BROWSERS ?? "chromium firefox").split(" ");

function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH; install it, or leave it out of OM_BROWSERS`);
  return found;
}

const SETTINGS = {
  chromium: ({ httpsPort, args }) => ({
    browser: "chrome",
    executablePath: findProgram("chromium", "chromium-browser"),
    pipe: true,
    enableExtensions: true,
    args: [
      "--no-sandbox", // Chromium's sandbox refuses to run as root.
      "--disable-gpu",
      "--disable-quic",
      `--host-resolver-rules=MAP * ${httpsPort ? `127.0.0.1:${httpsPort}` : "~NOTFOUND"}, EXCLUDE 127.0.0.1`,
      ...(httpsPort ? ["--ignore-certificate-errors"] : []),
      ...args,
    ],
  }),
  firefox: ({ httpsPort, args, prefs }) => ({
    browser: "firefox",
    executablePath: findProgram("firefox-esr", "firefox"),
    acceptInsecureCerts: Boolean(httpsPort),
    args,
    extraPrefsFirefox: {
      "network.dns.forceResolve": "127.0.0.1",
      "network.socket.forcePort": httpsPort ? `443=${httpsPort}` : "",
      "dom.ipc.processPrelaunch.enabled": false,
      ...prefs,
    },
  }),
};

/** The folder in `home` that holds the browser's profile. */
export const profileFolder = (name, home) =>
  join(home, name === "chromium" ? ".config/chromium" : ".mozilla/firefox/test");

/**
 * @param {"chromium" | "firefox"} name
 * @param {object} [options]
 * @param {string} [options.home] A home that the caller removes. By default, a new one that goes with the browser.
 * @param {number} [options.httpsPort] The loopback port that answers for every https site, with any certificate.
 * @param {string[]} [options.args] More arguments.
 * @param {Record<string, unknown>} [options.prefs] More preferences, for Firefox.
 * @returns {Promise<import("puppeteer-core").Browser>}
 */
export async function launchBrowser(name, { home, httpsPort, args = [], prefs = {} } = {}) {
  const HOME = home ?? mkdtempSync(join(tmpdir(), `om-${name}-`));
  const userDataDir = profileFolder(name, HOME);
  mkdirSync(userDataDir, { recursive: true });
  const browser = await puppeteer.launch({
    ...SETTINGS[name]({ httpsPort, args, prefs }),
    userDataDir,
    env: { HOME, PATH: process.env.PATH },
    timeout: 120_000,
  });
  if (!home)
    browser.process().once("close", () => rmSync(HOME, { recursive: true, force: true, maxRetries: 5 }));
  return browser;
}
