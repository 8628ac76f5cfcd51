// Runs the tests of the page in one browser, against the real om-serve.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { BROWSERS, launchBrowser } from "../../../support/browsers.mjs";
import { serve } from "../rig.mjs";
import { drive, WIDE } from "./driver.mjs";
import editing from "./editing.mjs";
import finding from "./finding.mjs";
import forgetting from "./forgetting.mjs";
import looks from "./looks.mjs";
import reviewing from "./reviewing.mjs";
import working from "./working.mjs";

export function testPageIn(name) {
  describe(name, { skip: !BROWSERS.includes(name) }, () => {
    let browser, page;
    let faults = [];
    let origin;

    before(async () => {
      browser = await launchBrowser(name);
      page = await browser.newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
      // A refused request is logged too, and is no fault.
      page.on("console", (message) => {
        if (message.type() === "error" && !message.text().startsWith("Failed to load"))
          faults.push(message.text());
      });
    });
    after(() => browser.close());

    /**
     * A test on a new store, with the contents that serve() takes. Each has its own port, and so its own storage
     * in the browser. It fails if the page logs an error, or asks for anything from elsewhere.
     */
    const scenario = (title, contents, body) =>
      test(title, async () => {
        const server = await serve(contents);
        try {
          [origin, faults] = [server.origin, []];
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
        } finally {
          await server.stop();
        }
      });

    for (const register of [reviewing, editing, forgetting, finding, working, looks]) register(scenario);
  });
}
