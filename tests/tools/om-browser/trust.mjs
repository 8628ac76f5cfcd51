// A page can forge all that the extension hears from it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ASK, CHATGPT, chatgpt, drain } from "./chats.mjs";
import { until } from "./rig.mjs";

/** Runs in a page: tells the relay of exchanges that never were. `more` goes into every message. */
function forge(exchanges, more = {}) {
  for (const { url, request, reply, times = 1 } of exchanges) {
    const id = crypto.randomUUID();
    const head = { method: "POST", url, status: 200, time: Date.now() };
    const replies = Array(times).fill({ from: "site", text: reply });
    for (const news of [head, { from: "page", text: request }, ...replies, { end: true }]) {
      document.dispatchEvent(
        new CustomEvent("onememory:heard", { detail: JSON.stringify({ ...more, ...news, id }) }),
      );
    }
  }
}

function forged(user) {
  const { request, events } = chatgpt(user, "Forged.");
  return { url: ASK, request, reply: events.join("") };
}

export function trustTests(rig) {
  test("the manifest asks for the five sites and nothing wider", () => {
    const manifest = JSON.parse(readFileSync(`${rig.extension}/manifest.json`));
    const hosts = ["chatgpt.com", "claude.ai", "gemini.google.com", "www.perplexity.ai", "grok.com"];
    for (const asked of [
      manifest.host_permissions,
      ...manifest.content_scripts.map(({ matches }) => matches),
    ]) {
      assert.deepEqual(
        asked,
        hosts.map((host) => `https://${host}/*`),
      );
    }
    assert.deepEqual(manifest.permissions, [
      "nativeMessaging",
      "storage",
      "alarms",
      "contextMenus",
      "scripting",
    ]);
    assert.equal(manifest.incognito, "not_allowed");
    assert.equal(manifest.web_accessible_resources ?? manifest.externally_connectable, undefined);
  });

  test("a site writes only turns of its own source, and cannot ask for memories", async (t) => {
    const [grok, page] = [await rig.open(t, "https://grok.com/"), await rig.open(t, CHATGPT)];
    await grok.evaluate(forge, [forged("Forged by another site")], { origin: CHATGPT, page: CHATGPT });
    await until("the host to be told", () => rig.heard().includes("Forged by another site"));

    const before = rig.heard().length;
    await page.evaluate(() => postMessage({ type: "recall", text: "" }));
    await page.evaluate(forge, [forged("Forged by the site itself")], { type: "recall" });
    await rig.stored("Forged by the site itself");
    assert.ok(!(await rig.turns()).some(({ user }) => user === "Forged by another site"));
    assert.doesNotMatch(rig.heard().slice(before), /"recall"/);
    assert.equal(await page.evaluate(() => typeof window.chrome?.runtime), "undefined");
  });

  test("oversized and too frequent messages are refused, and other sites go on", async (t) => {
    const [grok, page] = [await rig.open(t, "https://grok.com/"), await rig.open(t, CHATGPT)];
    const url = "https://grok.com/rest/app-chat/conversations/new";
    await grok.evaluate(forge, [{ url, request: "{}", reply: "OVERSIZED".padEnd(2_200_000) }]);
    const started = Date.now();
    for (let round = 0; round < 4; round += 1) {
      await grok.evaluate(forge, Array(200).fill({ url, request: "FLOOD", reply: "" }));
      await drain(rig, page);
    }
    const passed = rig.heard().match(/FLOOD/g).length;
    assert.ok(passed >= 200 && passed <= 300 + (Date.now() - started) / 200, `${passed} of 800 passed`);
    assert.ok(!rig.heard().includes("OVERSIZED"));
  });

  test("what waits for the host is bounded", async (t) => {
    rig.removeHost();
    const page = await rig.open(t, "https://www.perplexity.ai/");
    const window = await rig.openWindow(t);
    const big = {
      url: "https://www.perplexity.ai/rest/sse/perplexity_ask",
      reply: " ".repeat(100_000),
      times: 120,
    };
    const kept = () =>
      window
        .evaluate(async () => {
          const files = await Array.fromAsync((await navigator.storage.getDirectory()).values());
          return Promise.all(
            files.map(
              async (file) => /"text":"(\w+)"/.exec(await (await file.getFile()).slice(0, 999).text())?.[1],
            ),
          );
        })
        .catch(() => []);
    for (const request of ["first", "second", "third"]) {
      await page.evaluate(forge, [{ ...big, request }]);
      await until(`the ${request} to be kept`, async () => (await kept()).includes(request));
    }
    await until("the oldest to go", async () => `${(await kept()).sort()}` === "second,third");
  });
}
