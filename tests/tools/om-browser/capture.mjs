// What is recorded, and what is left alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ASK, CHATGPT, chatgpt, drain, reopen, say } from "./chats.mjs";
import { replay, wireCases } from "./replay.mjs";
import { until } from "./rig.mjs";

export function captureTests(rig) {
  test("each site's exchanges give the turns that the proxy finds in them, and no others", async (t) => {
    const earlier = new Set((await rig.turns()).map(({ id }) => id));
    const cases = wireCases();
    const pages = {};
    for (const each of cases) {
      const host = new URL(each.url).hostname.replace("ws.", "");
      const page = (pages[host] ??= await rig.open(t, `https://${host}/`));
      // The timeline does not say whether its chat is saved. The page's address does.
      const ids =
        each.url.endsWith("Timeline") &&
        each.reply.toString("latin1").match(/[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}/);
      if (ids) await page.evaluate((id) => history.pushState(null, "", `/chat/${id}`), ids[0]);
      await replay(rig, page, each);
    }
    assert.equal(Object.keys(pages).length, 5);
    const shown = ({ source, user, assistant }) => JSON.stringify([source, user, assistant]);
    const expected = cases.flatMap((each) =>
      Array.isArray(each.expected.turns) ? each.expected.turns : each.expected,
    );
    const wanted = [...new Set(expected.filter(({ user }) => user).map(shown))].sort();
    const found = async () =>
      (await rig.turns())
        .filter(({ id }) => !earlier.has(id))
        .map(shown)
        .sort();
    await until("them all", async () => (await found()).length >= wanted.length).catch(() => {});
    assert.deepEqual(await found(), wanted);
  });

  test("a request is copied whatever form its body has", async (t) => {
    const page = await rig.open(t, CHATGPT);
    const ask = async (url, form, text, zipped) => {
      const bytes = new TextEncoder().encode(text);
      const init = (body) => ({ method: "POST", body, duplex: "half" });
      const forms = {
        request: () => fetch(new Request(url, init(text))),
        blob: () => fetch(new URL(url), init(new Blob([text]))),
        reused: () => [fetch(new URL(url).pathname, init(bytes)), bytes.fill(0)][0],
        gzip: () => fetch(url, init(Uint8Array.fromBase64(zipped))),
        stream: () => fetch(url, init(new Blob([text]).stream())),
      };
      await (await forms[form]()).text();
    };
    // Firefox cannot send a stream.
    for (const form of [
      "request",
      "blob",
      "reused",
      "gzip",
      ...(rig.name === "chromium" ? ["stream"] : []),
    ]) {
      const { request, events } = chatgpt(`Sent as ${form}, Čapek 🙂`, "Got it.");
      rig.sites.on("POST", ASK, (response) => response.end(events.join("")));
      await page.evaluate(ask, ASK, form, request, gzipSync(request).toString("base64"));
      await rig.stored(`Sent as ${form}, Čapek 🙂`, "Got it.");
    }
  });

  test("a reply keeps all that the page saw when it aborts, cancels or closes", async (t) => {
    const page = await rig.open(t, CHATGPT);
    const readThenStop = async (url, body, how) => {
      const stopper = new AbortController();
      const reader = (await fetch(url, { method: "POST", body, signal: stopper.signal })).body.getReader();
      for (let text = ""; !text.includes("three");)
        text += new TextDecoder().decode((await reader.read()).value);
      if (how === "abort") stopper.abort();
      if (how === "cancel") await reader.cancel();
    };
    for (const how of ["abort", "cancel", "close"]) {
      const { request, events } = chatgpt(`Count, until I ${how}`, "one two three four");
      rig.sites.on("POST", ASK, (response) => response.write(events.slice(0, -2).join("")));
      await page.evaluate(readThenStop, ASK, request, how);
      if (how === "close") {
        await until("the last words", () => /until I close.* three/s.test(rig.heard()));
        await page.close();
      }
      await rig.stored(`Count, until I ${how}`, "one two three");
    }
  });

  test("a chat that is opened again stays one set of turns, and a long one arrives whole", async (t) => {
    const page = await rig.open(t, CHATGPT);
    const long = chatgpt("What did we say last year?", "That it would rain.");
    long.history = JSON.stringify({ padding: "é".repeat(5_000_000), ...JSON.parse(long.history) });
    for (const chat of [await say(rig, page, "Seen live, then opened"), long]) await reopen(rig, page, chat);
    await rig.stored("What did we say last year?", "That it would rain.");
    assert.equal((await rig.turns()).filter(({ user }) => user === "Seen live, then opened").length, 1);
  });

  test("no header, cookie, token or side request leaves the page", async (t) => {
    const page = await rig.open(t, "https://gemini.google.com/app?key=SECRET#SECRET");
    const { url, sent, reply } = wireCases().find(({ name }) => name === "gemini-web");
    rig.sites.on("POST", url, (response) => (response.setHeader("x-token", "SECRET"), response.end(reply)));
    const ask = async (url, body) => {
      document.cookie = "session=SECRET";
      await (
        await fetch("/_/BardChatUi/data/batchexecute?rpcids=other", { method: "POST", body: "f.req=SECRET" })
      ).text();
      await (await fetch(url, { method: "POST", body, headers: { authorization: "SECRET" } })).text();
    };
    await page.evaluate(ask, `${url}&f.sid=SECRET`, `${sent}`.replace("dessert", "pudding") + "at=SECRET");
    await until("the question", () => rig.heard().includes("pudding"));
    assert.ok(!rig.heard().includes("SECRET"));
  });

  test("temporary chats and private windows are left alone", async (t) => {
    const page = await rig.open(t, CHATGPT);
    await say(rig, page, "Unkept: marked in the request", "Yes.", { history_and_training_disabled: true });
    await say(rig, await rig.open(t, `${CHATGPT}/?temporary-chat=true`), "Unkept: marked in the address");
    await say(
      rig,
      await rig.open(t, CHATGPT, { newPage: rig.controls.openPrivateWindow }),
      "Unheard: private",
    );
    await until(
      "both",
      () => rig.heard().includes("in the request") && rig.heard().includes("in the address"),
    );
    await drain(rig, page);
    assert.deepEqual(
      (await rig.turns()).filter(({ user }) => user.startsWith("Unkept")),
      [],
    );
    assert.ok(!rig.heard().includes("Unheard"));
  });

  test("the window shows each site's last capture, and a format that is not understood", async (t) => {
    const page = await rig.open(t, CHATGPT);
    const row = async () => {
      const window = await rig.openWindow(t);
      const text = await window.$eval("aside", (aside) => aside.innerText);
      await window.dismiss();
      return text;
    };
    await drain(rig, page);
    assert.match(await row(), /Connected.*ChatGPT\s+Last saved just now\s+Claude/s);
    rig.sites.on("POST", ASK, (response) => response.end('data: {"brand":"new"}\n\ndata: [DONE]\n\n'));
    await page.evaluate(
      async (url) => void (await (await fetch(url, { method: "POST", body: "{}" })).text()),
      ASK,
    );
    await until("the warning", async () =>
      /ChatGPT\s+Last saved[^\n]+\s+Format not understood/.test(await row()),
    );
  });
}
