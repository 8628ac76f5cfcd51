// Tests the page in headless Chromium against the real om-serve.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import axe from "axe-core";
import { launchBrowser, serve } from "./rig.mjs";
import { sampleTurns } from "./sample.mjs";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** Opens the page on a new store. The test fails if the page logs an error or asks for anything from outside. */
async function open(t, records, options = {}) {
  const server = await serve(records);
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(server.origin) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    await server.stop();
    assert.deepEqual(faults, []);
  });
  await page.goto(server.link);
  await page.locator("h1").waitFor();

  const shows = (title) => page.getByRole("heading", { level: 1, name: title }).waitFor();
  const go = async (view, title) => {
    await page.goto(`${server.origin}/#/${view}`);
    await shows(title);
  };
  return { server, page, faults, shows, go };
}

/** Asserts that axe finds no violation, and that nothing is wider than the window. */
async function assertAccessible(page) {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  const broken = await page.evaluate(async () => {
    const { violations } = await window.axe.run({
      preload: false,
      resultTypes: ["violations"],
      rules: { "target-size": { enabled: true } },
    });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  });
  assert.deepEqual(broken, [], page.url());
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), page.url());
}

const focused = (page, text) => page.locator(".card:focus", { hasText: text }).waitFor();

test("a memory links to its history and its chat, and search, chart and map link to memories", async (t) => {
  const { server, page, shows, go } = await open(t, sampleTurns());
  assert.equal(page.url(), `${server.origin}/`);
  await page.reload();
  await shows("What your assistants know");
  await assertAccessible(page);

  await page.keyboard.press("/");
  await page.keyboard.type("lisb");
  await shows("lisb");
  await page.keyboard.press("ArrowDown");
  await focused(page, "Lives in Lisbon.");
  assert.equal(await page.locator(".card:focus mark").textContent(), "Lisbon");
  await page.keyboard.press("Enter");
  await shows("History");
  assert.match(
    await page.locator(".timeline").innerText(),
    /You said.*I moved to Lisbon.*Before that.*Lives in Leeds/s,
  );
  await assertAccessible(page);

  await page.locator(".card").getByRole("link", { name: "ChatGPT" }).click();
  await shows("Chat with ChatGPT");
  assert.match(await page.locator("li:focus").innerText(), /I moved to Lisbon.*Mind the hills/s);
  await assertAccessible(page);

  await page.getByRole("link", { name: /^atlas \d/ }).click();
  await shows("atlas");
  assert.deepEqual(new Set(await page.locator(".card .project").allTextContents()), new Set(["atlas"]));

  await page.emulateMedia({ colorScheme: "dark" });
  await go("activity", "Activity");
  const counts = await page.locator("figcaption b").allTextContents();
  const { sources } = await server.get("/api/activity?days=91");
  assert.deepEqual(
    counts.map(Number),
    sources.map(({ turns }) => turns.reduce((a, b) => a + b)),
  );
  await assertAccessible(page);

  await page.setViewportSize({ width: 360, height: 740 });
  await go("map", "Map");
  await page.getByRole("button", { name: "Stripe" }).click();
  await page.locator(".card", { hasText: "webhooks" }).waitFor();
  await assertAccessible(page);
  await go("health", "Health");
  await page.getByRole("row", { name: "Claude Code" }).waitFor();
  await assertAccessible(page);
});

test("the review list is worked through by keyboard alone", async (t) => {
  const said = ["I use Neovim.", "I love jazz.", "I prefer tabs over spaces.", "I live in Leeds."];
  const { server, page, go } = await open(
    t,
    said.map((user, at) => ({ user, time: Date.now() - 9000 + at })),
  );
  const known = () =>
    JSON.parse(`[${server.run("om-grep", ["--memories", "--json", "--all"]).trim().replaceAll("\n", ",")}]`);
  const { keyboard } = page;
  await go("review", "Review");
  await focused(page, "Leeds");
  await assertAccessible(page);

  await keyboard.press("y");
  await focused(page, "tabs");
  await keyboard.press("e");
  await page.getByRole("textbox").fill("Prefers tabs, but not in YAML.");
  await keyboard.press("Enter");
  await focused(page, "jazz");
  await keyboard.press("a");
  await focused(page, "Neovim");
  await page.getByRole("button", { name: "Undo" }).waitFor();
  await keyboard.press("u");
  await focused(page, "jazz");
  await keyboard.press("a");
  await focused(page, "Neovim");

  // Enter alone must not forget.
  await keyboard.press("f");
  await page.getByRole("dialog").getByText("I use Neovim.").waitFor();
  await assertAccessible(page);
  await keyboard.press("Enter");
  await focused(page, "Neovim");
  assert.equal(known().length, 4);
  await keyboard.press("f");
  await page.getByRole("dialog").waitFor();
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await page.getByText("All caught up").waitFor();

  assert.deepEqual(
    known()
      .map(({ text, status }) => `${status} ${text}`)
      .sort(),
    ["active Lives in Leeds.", "active Prefers tabs, but not in YAML.", "archived Loves jazz."],
  );
  assert.equal((await server.get("/api/review")).total, 0);
});

test("what an assistant wrote is marked as an assistant's", async (t) => {
  const remembered = { kind: "memory", text: "Keeps bees.", by: "assistant" };
  const { page } = await open(t, [{ user: "I live in Leeds." }, { source: "mcp", user: "I love jazz." }, remembered]);
  await page.locator(".card", { hasText: "Leeds" }).waitFor();
  const marked = page.locator(".card", { hasText: "Written by an assistant" }).locator(".fact");
  assert.deepEqual((await marked.allTextContents()).sort(), ["Keeps bees.", "Loves jazz."]);
});

test("Review opens with the suggestions, to keep, dismiss or edit", async (t) => {
  const suggestions = Array.from({ length: 12 }, (_, at) => ({
    kind: "memory",
    text: `“habit number ${at}”`,
    status: "suggested",
    by: "rules",
    confidence: (70 - at) / 100,
  }));
  const { server, page, go } = await open(t, [{ user: "I live in Leeds." }, ...suggestions]);
  const texts = async (status) =>
    (await server.get(`/api/memories?status=${status}`)).memories.map(({ text }) => text).sort();
  await page.locator(".badge", { hasText: "13" }).waitFor();
  await page.getByRole("combobox", { name: "Status" }).selectOption("Suggested");
  await page.getByText("12 suggestions").waitFor();

  await go("review", "Review");
  await focused(page, "number 0”");
  await page.getByText("12 suggestions, and 1 change").waitFor();
  await assertAccessible(page);
  await page.locator(".card:focus").getByRole("button", { name: "Keep" }).click();
  await focused(page, "number 1”");
  await page.keyboard.press("e");
  await page.getByRole("textbox").fill("Has one habit.");
  await page.keyboard.press("Enter");
  for (let at = 2; at < 12; at++) {
    await focused(page, `number ${at}”`);
    await page.keyboard.press("a");
  }
  await focused(page, "Leeds");
  await page.getByRole("heading", { name: "Suggestions" }).waitFor({ state: "hidden" });
  await page.locator(".badge", { hasText: /^1$/ }).waitFor();
  assert.deepEqual(await texts("active"), ["Has one habit.", "Lives in Leeds.", "“habit number 0”"]);
  assert.equal((await texts("archived")).length, 10);
});

test("markup in any field stays text", async (t) => {
  const markup = '<img src=x onerror="alert(1)"> <b id=made>**bold**</b> [a](javascript:alert(1))';
  const common = { source: markup, project: `/${markup.replaceAll("/", "")}` };
  const evidence = [{ turn: markup, source: markup, quote: markup }];
  const { page, go, shows } = await open(t, [
    { ...common, id: markup, user: markup, assistant: markup, commands: [{ run: markup }] },
    { ...common, kind: "memory", id: "m", text: markup, entities: [markup], evidence },
  ]);
  const staysText = async () => {
    assert.ok((await page.locator("main").textContent()).includes(markup), page.url());
    assert.equal(await page.locator("#made, [onerror], [href^=javascript]").count(), 0);
  };
  await staysText();
  await page.locator(".card .source").click();
  await shows("Chat with");
  await staysText();
  for (const [view, title] of [
    ["search?q=bold", "bold"],
    ["memory?id=m", "History"],
    ["review", "Review"],
    ["activity", "Activity"],
    ["map", "Map"],
    ["health", "Health"],
  ]) {
    await go(view, title);
    await staysText();
  }
});

test("an empty store shows first steps, and a failed request keeps what was typed", async (t) => {
  const { server, page, faults, go, shows } = await open(t, [], { viewport: { width: 360, height: 740 } });
  await shows("Nothing is remembered yet");
  await page.getByText("om-init", { exact: true }).waitFor();
  await assertAccessible(page);
  for (const [view, title] of [
    ["review", "Review"],
    ["activity", "Activity"],
    ["map", "Map"],
  ]) {
    await go(view, title);
    assert.ok(await page.locator(".notice").isVisible(), view);
  }

  await go("", "Nothing");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await page.getByRole("textbox").fill("a".repeat(2001));
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("2000").waitFor();
  assert.match(faults.pop(), /400/);
  assert.equal((await page.getByRole("textbox").inputValue()).length, 2001);
  await page.getByRole("textbox").fill("Prefers tea.");
  await page.keyboard.press("Enter");
  await page.locator(".card", { hasText: "Prefers tea." }).waitFor();
  assert.match(server.run("om-grep", ["tea"]), /Prefers tea/);
});

test("a long list loads one page at a time", async (t) => {
  const records = Array.from({ length: 60 }, (_, at) => ({ kind: "memory", text: `Owns ${at} stamps.` }));
  const { server, page, go } = await open(t, records);
  await page.getByRole("link", { name: "All 60" }).click();
  await page.getByRole("button", { name: "Show more" }).click();
  await page.locator(".card").nth(59).waitFor();
  assert.equal(new Set(await page.locator(".fact").allTextContents()).size, 60);

  await go("review", "Review");
  await page.getByRole("button", { name: "Keep all" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Keep all" }).click();
  await page.getByText("All caught up").waitFor();
  assert.equal((await server.get("/api/review")).total, 0);
});
