// From one assistant to another, and the window on the way.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { CHATGPT, say } from "./chats.mjs";
import { until } from "./rig.mjs";

const MARKUP = '<img src=x onerror="document.title=1"> & <b>bold</b>';

/** Writes a Claude Code transcript, and has it read as a hook would. */
async function tellClaudeCode(rig, text) {
  const [sessionId, question] = [randomUUID(), randomUUID()];
  const common = { sessionId, cwd: "/home/user/shop", timestamp: new Date().toISOString() };
  const lines = [
    { ...common, type: "user", uuid: question, parentUuid: null, message: { role: "user", content: text } },
    {
      ...common,
      type: "assistant",
      uuid: randomUUID(),
      parentUuid: question,
      message: {
        role: "assistant",
        content: [{ type: "text", text: "Understood." }],
        stop_reason: "end_turn",
      },
    },
  ];
  const folder = join(rig.home, ".claude/projects/-home-user-shop");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, `${sessionId}.jsonl`),
    lines.map((line) => `${JSON.stringify(line)}\n`).join(""),
  );
  await rig.run("om-score", ["--quiet"], await rig.run("om-parse", [join(folder, `${sessionId}.jsonl`)]));
  await rig.run("om-dream");
}

async function askMcp(rig, name, args) {
  const clientInfo = { name: "test", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name, arguments: args } },
  ];
  return rig.run(
    "om-mcp",
    [],
    messages.map((each) => `${JSON.stringify({ jsonrpc: "2.0", ...each })}\n`).join(""),
  );
}

async function compose(rig, t, site, editor, draft) {
  const page = await rig.open(t, `${site}/?editor=${editor}`);
  await page.click("#composer :is(textarea, [contenteditable=true]), #composer[contenteditable]");
  await page.keyboard.type(draft);
  return page;
}

const tick = (window, text) =>
  window.$$eval(".memory", (rows, text) => rows.find((row) => row.innerText.includes(text)).click(), text);
const shown = (window, selector) => window.$eval(selector, (element) => element.innerText);
const typed = (page) => page.evaluate(() => window.typed());
const filled = (page) =>
  until("the composer", async () => (await typed(page)).includes("</onememory>") && typed(page));

export function recallTests(rig) {
  test("a fact told to ChatGPT comes out of om-mcp", async (t) => {
    await say(
      rig,
      await rig.open(t, CHATGPT),
      "I am allergic to peanuts. What can I snack on?",
      "Try almonds.",
    );
    await rig.stored("I am allergic to peanuts. What can I snack on?");
    assert.match(await askMcp(rig, "search_memory", { query: "snack" }), /allergic to peanuts/);
    await rig.run("om-dream");
    assert.match(await rig.run("om-grep", ["--memories"]), /allergic to peanuts/i);
  });

  test("a fact told to Claude Code lands in ChatGPT's composer, and is not learnt again", async (t) => {
    await tellClaudeCode(rig, "I live in Bergen. Make the shop show my local weather.");
    const page = await compose(rig, t, CHATGPT, "prosemirror", "Where to hike near Bergen?");
    const before = await page.content();
    const window = await rig.openWindow(t);
    assert.match(await shown(window, "#results"), /Memories.*Bergen.*Past conversations.*local weather/is);
    await window.focus("#query");
    for (const key of ["Enter", "ArrowDown", " "]) await window.keyboard.press(key);
    assert.equal(
      (await page.content()).replace(" ProseMirror-focused", ""),
      before.replace(" ProseMirror-focused", ""),
    );
    // The window may close before it has confirmed the key.
    window.keyboard.down("Enter").catch(() => {});

    const message = await filled(page);
    assert.match(
      message,
      /^Where to hike near Bergen\?\n+<onememory>\n.*[Ll]ives? in Bergen.*\n<\/onememory>\s*$/s,
    );
    assert.doesNotMatch(message, /weather|peanuts/);
    assert.equal(await page.evaluate(() => window.sends), 0);

    const memories = () => rig.run("om-grep", ["--memories", "--all"]);
    const known = await memories();
    await say(rig, page, message, "Try Ulriken.");
    await rig.stored("Where to hike near Bergen?", "Try Ulriken.");
    await rig.run("om-dream");
    assert.equal(await memories(), known);
  });

  for (const [editor, site] of Object.entries({
    prosemirror: "https://claude.ai",
    quill: "https://gemini.google.com",
    lexical: "https://www.perplexity.ai",
    textarea: "https://grok.com",
  })) {
    test(`markup stays text in the window and in ${editor}, after what is typed`, async (t) => {
      await rig.run("om-edit", ["add", `Signs notes with ${MARKUP}`]);
      const page = await compose(rig, t, site, editor, "Tell me\nhow I sign notes");
      await page.evaluate(() => (window.sends = 0));
      await page.keyboard.press("ArrowUp");
      await page.focus("#search");
      const window = await rig.openWindow(t);
      assert.equal(await window.$eval("#query", (box) => box.value), "Tell me how I sign notes");
      assert.equal(await window.$("#results img, #results b"), null);
      await tick(window, MARKUP);
      await window.$eval("#insert", (button) => button.click());
      const message = await filled(page);
      assert.match(message, /^Tell me\n+how I sign notes\n+<onememory>\n/);
      assert.equal(message.split(MARKUP).length, 2);
      assert.deepEqual(await page.evaluate(() => [window.sends, document.querySelector("img[src], b")]), [
        0,
        null,
      ]);
    });
  }

  test("the draft of a page that is busy for a while is still searched for", async (t) => {
    const page = await compose(rig, t, CHATGPT, "textarea", "Bergen");
    await page.evaluate(() => {
      setTimeout(() => {
        for (const end = Date.now() + 4000; Date.now() < end;);
      });
    });
    const window = await rig.openWindow(t);
    assert.equal(await window.$eval("#query", (box) => box.value), "Bergen");
    assert.match(await shown(window, "#results"), /^Memories.*Bergen/is);
  });

  test("an empty composer shows the profile, and one that takes no paste leaves it on the clipboard", async (t) => {
    await rig.run("om-edit", ["add", "--category", "identity", "Works as a beekeeper"]);
    await compose(rig, t, CHATGPT, "attaching", "");
    const window = await rig.openWindow(t);
    assert.match(await shown(window, "#results"), /^Your profile.*beekeeper/is);
    await tick(window, "beekeeper");
    await window.evaluate(axe.source);
    assert.deepEqual(
      await window.evaluate(async () => (await globalThis.axe.run()).violations.map(({ id }) => id)),
      [],
    );
    await window.click("#insert");
    await until("the note", async () => (await shown(window, "#note")).startsWith("Copied instead"));
    await window.dismiss();

    const page = await compose(rig, t, CHATGPT, "textarea", "");
    await page.keyboard.down("Control");
    await page.keyboard.press("v");
    await page.keyboard.up("Control");
    assert.match(await filled(page), /^<onememory>.*beekeeper/s);
  });

  test("the toolbar's own popup fills the composer under it, and closes", async (t) => {
    await rig.run("om-edit", ["add", "Keeps a kayak in Tromsø"]);
    const watcher = await rig.openWindowAsTab(t);
    const [{ name, shortcut }] = await watcher.evaluate(() => chrome.commands.getAll());
    assert.deepEqual([name, shortcut], ["_execute_action", "Alt+Shift+M"]);
    const page = await compose(rig, t, CHATGPT, "lexical", "kayak");
    await rig.controls.pressButton();
    const choose = () => {
      const popup = chrome.extension.getViews({ type: "popup" })[0]?.document;
      popup?.querySelector(".memory")?.click();
      popup?.querySelector("#insert:enabled")?.click();
      return Boolean(popup?.querySelector(".memory"));
    };
    await until("the popup", () => watcher.evaluate(choose));
    assert.match(await filled(page), /^kayak\n+<onememory>.*Tromsø/s);
    await until("it to close", () =>
      watcher.evaluate(() => !chrome.extension.getViews({ type: "popup" })[0]),
    );
  });

  test("selected text can be remembered from the context menu", async (t) => {
    const [selectionText, pageUrl] = ["The spare key is with Ingrid", "https://untouched.test/?token=SECRET"];
    await rig.controls.clickMenu({ menuItemId: "remember", selectionText, pageUrl });
    const memory = await until("the memory", () => rig.run("om-grep", ["--memories", "Ingrid"]));
    assert.match(memory, /untouched\.test.*spare key/);
    assert.ok(!rig.heard().includes("SECRET"));
    const window = await rig.openWindowAsTab(t);
    assert.match(await until("the note", () => shown(window, "#note")), /^Remembered: .*spare key/);
  });
}
