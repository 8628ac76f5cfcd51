// Uses the page as a person does, with real keys and clicks, and reads what it shows.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";

export const PATIENCE_MS = 90_000;
// The page takes a click that follows a change sooner than this for the second half of a double click.
const BETWEEN_CLICKS_MS = 320;

export const WIDE = { width: 1200, height: 750 };
export const NARROW = { width: 375, height: 740 };

/** Repeats `check` until it does not throw. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function drive(page) {
  let actedAt = 0;

  const idle = () =>
    eventually(async () =>
      assert.ok(
        await page.evaluate(() => document.querySelector("h1") && !document.querySelector("[aria-busy]")),
      ),
    );

  /** The texts of the elements that are displayed. */
  const textsNow = (selector) =>
    page.evaluate(
      (wanted) =>
        [...document.querySelectorAll(wanted)]
          .filter((each) => each.checkVisibility())
          .map((each) => each.textContent),
      selector,
    );

  /** Waits for a displayed element with this text, or a text that matches it, and returns its place among them. */
  const see = (selector, text = "") =>
    eventually(async () => {
      const all = await textsNow(selector);
      const at = all.findIndex((each) => (text instanceof RegExp ? text.test(each) : each.includes(text)));
      assert.ok(
        at >= 0,
        `no ${selector} has “${text}” at ${page.url()}, only ${JSON.stringify(all).slice(0, 2000)}`,
      );
      return at;
    });

  /** Scrolls an element into view if it must, and returns its middle, which nothing may cover. */
  async function pointAt(selector, text) {
    await see(selector, text);
    await idle();
    return page.evaluate(
      (wanted, at) => {
        const element = [...document.querySelectorAll(wanted)].filter((each) => each.checkVisibility())[at];
        element.scrollIntoView({ block: "nearest" });
        const { x, y, width, height } = element.getClientRects()[0];
        const middle = [Math.round(x + width / 2), Math.round(y + height / 2)];
        if (!element.contains(document.elementFromPoint(...middle))) throw new Error(`${wanted} is covered`);
        return middle;
      },
      selector,
      await see(selector, text),
    );
  }

  return {
    idle,
    see,
    pointAt,
    async texts(selector) {
      await idle();
      return textsNow(selector);
    },
    /** Waits for the view with this title. */
    async shows(title) {
      await see("h1", title);
      await idle();
    },
    async go(address) {
      await page.evaluate(
        (hash) =>
          new Promise((resolve) => {
            if (location.hash === hash) return resolve();
            addEventListener("popstate", () => resolve(), { once: true });
            location.hash = hash;
          }),
        `#/${address}`,
      );
      await idle();
    },
    async back() {
      await page.evaluate(
        () =>
          new Promise((resolve) => {
            addEventListener("popstate", () => resolve(), { once: true });
            history.back();
          }),
      );
      await idle();
    },
    /** Returns where it clicked. */
    async click(selector, text) {
      const point = await pointAt(selector, text);
      await sleep(Math.max(actedAt + BETWEEN_CLICKS_MS - Date.now(), 0));
      const acts = await page.evaluate(
        (x, y) => !!document.elementFromPoint(x, y).closest("[data-acts]"),
        ...point,
      );
      await page.mouse.click(...point);
      if (acts) actedAt = Date.now();
      await idle();
      return point;
    },
    /** Runs `body` while the server seems slow: requests with one of these methods wait until it is done. */
    async slowly(methods, body) {
      await page.evaluate((slow) => {
        const { fetch } = window;
        const released = new Promise((resolve) => (window.release = resolve));
        window.fetch = async (address, options) => {
          if (slow.includes(options.method ?? "GET")) await released;
          return fetch(address, options);
        };
      }, methods);
      await body();
      await page.evaluate(() => window.release());
      await idle();
    },
    async press(...keys) {
      for (const key of keys) {
        await page.keyboard.press(key);
        await idle();
      }
    },
    /** Puts the focus on an item, as j and k would. */
    async focus(text) {
      await see("main .item", text);
      await idle();
      const at = await see("main .item", text);
      await page.evaluate((place) => document.querySelectorAll("main .item")[place].focus(), at);
    },
    focused: (text) =>
      eventually(async () => {
        await idle();
        const held = await page.evaluate(() => document.activeElement.closest(".item")?.textContent ?? "");
        assert.ok(held.includes(text), `the focus is not on “${text}” but on “${held.slice(0, 300)}”`);
      }),
    /** Replaces the text of the open dialog. */
    async write(text) {
      await see("dialog[open] textarea");
      await page.evaluate((value) => void (document.querySelector("textarea").value = value), text);
    },
    /** Whether an element is in the window and nothing covers it or cuts it off. */
    isInSight: (selector) =>
      page.evaluate((wanted) => {
        const element = document.querySelector(wanted);
        const { x, y, width, height } = element.getClientRects()[0];
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }, selector),
    theme: (name) => page.evaluate((value) => void (document.documentElement.dataset.theme = value), name),

    /** Asserts that axe finds no violation, and that nothing is wider than the window. */
    async assertAccessible(rules) {
      await idle();
      if (await page.evaluate(() => !("axe" in window))) await page.evaluate(`${axe.source}; undefined`);
      const broken = await page.evaluate(async (runOnly) => {
        const options = {
          preload: false,
          resultTypes: ["violations"],
          rules: { "target-size": { enabled: true } },
        };
        const { violations } = await window.axe.run(runOnly ? { ...options, rules: {}, runOnly } : options);
        return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
      }, rules);
      assert.deepEqual(broken, [], `${page.url()}\n${broken.join("\n")}`);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), page.url());
    },
  };
}
