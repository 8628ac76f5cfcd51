// Runs the tests of the page in one browser, against the real om-serve.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { BROWSERS, launchBrowser } from "../../../support/browsers.mjs";
import { serve } from "../rig.mjs";
import { drive, PATIENCE_MS, WIDE } from "./driver.mjs";
import editing from "./editing.mjs";
import finding from "./finding.mjs";
import forgetting from "./forgetting.mjs";
import hurrying from "./hurrying.mjs";
import looks from "./looks.mjs";
import reviewing from "./reviewing.mjs";
import working from "./working.mjs";

/** Runs in the page. A message stays until the next one, however long a test takes to read it. */
function keepMessages() {
  const later = setTimeout;
  window.setTimeout = (act, delay, ...rest) => (delay >= 5000 ? 0 : later(act, delay, ...rest));
}

/** Returns a list to which the page's errors, and its requests to other origins, are added. */
function faultsOf(page, origin) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
  // A refused request is logged too, and is no fault.
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load"))
      faults.push(message.text());
  });
  return faults;
}

export function testPageIn(name) {
  describe(name, { skip: !BROWSERS.includes(name) }, () => {
    let browser;
    before(async () => (browser = await launchBrowser(name)));
    after(() => browser.close());

    /** A test in a new tab and on a new store, with the contents that serve() takes. Any fault fails it. */
    const scenario = (title, contents, body) =>
      test(title, async (t) => {
        const page = await browser.newPage();
        t.after(() => page.close());
        const server = await serve(contents);
        t.after(server.stop);
        const faults = faultsOf(page, server.origin);
        page.setDefaultTimeout(PATIENCE_MS);
        await page.evaluateOnNewDocument(keepMessages);
        await page.setViewport(WIDE);
        await page.goto(server.link);
        const user = drive(page);
        await user.idle();
        /** The texts of the memories in a status, as the server has them. */
        const stored = async (status) =>
          (await server.get(`/api/memories?status=${status}&limit=1000`)).memories
            .map(({ text }) => text)
            .sort();
        await body({ ...user, page, server, stored });
        assert.deepEqual(faults, []);
      });

    for (const register of [reviewing, hurrying, editing, forgetting, finding, working, looks])
      register(scenario);
  });
}
