// The background's handling of time. It runs in no browser, on a clock that the test moves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { createClock } from "@sinonjs/fake-timers";
import { buildSync } from "esbuild";

const ORIGIN = "https://grok.com";
const TAB = 7;
const START = Date.parse("2026-10-01T10:00:00Z");

const [{ text: SCRIPT }] = buildSync({
  stdin: {
    contents: 'export * from "./capture.js"; export * from "./marks.js";',
    resolveDir: fileURLToPath(new URL("../../../tools/om-browser/extension/background", import.meta.url)),
  },
  bundle: true,
  write: false,
  globalName: "background",
}).outputFiles;
// Browsers have these, and Node only from version 22.
const NEWER_FUNCTIONS = `URL.parse ??= (url) => new URL(url);
Promise.withResolvers ??= () => {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
};`;

/** A fresh background. Its host ends at any batch for which `host.fails` is true. */
function start() {
  const { setTimeout, clearTimeout, Date, performance, tickAsync } = createClock(START);
  const host = { fails: () => true, starts: 0, taken: [], pausedTimes: [] };
  function connectNative() {
    host.starts += 1;
    let answer, disconnect;
    return {
      onMessage: { addListener: (listener) => (answer = listener) },
      onDisconnect: { addListener: (listener) => (disconnect = listener) },
      disconnect() {},
      async postMessage(batch) {
        await null;
        if (host.fails(batch)) return disconnect();
        host.taken.push(...batch.events.map(({ text }) => (batch.paused ? `(${text})` : text)));
        host.pausedTimes.push(...(batch.paused_times ?? []));
        answer({ id: batch.id, ok: true });
      },
    };
  }
  const ignored = new Proxy({}, { get: () => async () => [] });
  const disk = new Map();
  const folder = {
    getFileHandle: async (name) => ({ createWritable: async () => name }),
    removeEntry: async (name) => disk.delete(name),
  };
  function Blob([text]) {
    return { stream: () => ({ pipeTo: async (name) => disk.set(name, text) }) };
  }
  const files = { Blob, navigator: { storage: { getDirectory: async () => folder } } };
  const local = { set: async (marks) => disk.set("marks", JSON.stringify(marks)) };
  const storage = { local, session: ignored };
  const chrome = { runtime: { connectNative }, action: ignored, alarms: ignored, tabs: ignored, storage };
  const clock = { setTimeout, clearTimeout, Date, performance };
  const globals = { chrome, URL, URLSearchParams, structuredClone, ...files, ...clock };
  const background = runInNewContext(`${NEWER_FUNCTIONS} ${SCRIPT}; background`, globals);

  const wait = (seconds) => tickAsync(seconds * 1000);
  const event = (text) => ({ from: "site", text, time: Date.now() });
  /** Hands over events as the relay does. Returns the receipt, unless that waits for the host. */
  async function hear(id, events, more, url = ORIGIN) {
    const heard = {
      pageId: "page",
      id,
      head: { status: 200, time: Date.now() },
      first: 0,
      offset: 0,
      events,
    };
    let receipt;
    const sender = { origin: ORIGIN, tab: { id: TAB, url } };
    background.capture({ ...heard, ...more }, sender).then((given) => (receipt = given));
    await wait(0);
    return receipt;
  }
  const chat = (text) => hear(text, [event(text)], { end: true });
  return { ...background, host, wait, event, hear, chat, onDisk: () => [...disk.values()].join() };
}

test("many chats in a short outage do not put off the next try", async () => {
  const { host, wait, chat } = start();
  for (const text of "abcdefgh") await chat(text);
  host.fails = () => false;
  await wait(2);
  assert.equal(host.taken.join(""), "abcdefgh");
});

test("a host that took chats after a long outage, and then ended, is started again soon", async () => {
  const { host, wait, chat } = start();
  await chat("a");
  await wait(600);
  host.fails = ({ events }) => events[0].text === "b";
  await chat("b");
  assert.deepEqual(host.taken, ["a"]);
  host.fails = () => false;
  await wait(2);
  assert.deepEqual(host.taken, ["a", "b"]);
});

test("a host that always fails half way through a chat is tried once a minute in the end", async () => {
  const { host, wait, event, hear } = start();
  host.fails = ({ end }) => end;
  await hear("reply", [event("a")]);
  await hear("reply", [event("b")], { offset: 1, end: true });
  await wait(120);
  host.starts = 0;
  await wait(600);
  assert.equal(host.starts, 10);
});

test("a socket's events are paused by their own times, however late they arrive", async () => {
  for (const target of [ORIGIN, TAB]) {
    const { host, wait, event, hear, setPaused } = start();
    host.fails = () => false;
    const events = [event("before")];
    for (const [paused, text] of [
      [true, "during"],
      [false, "after"],
    ]) {
      await wait(1);
      await setPaused(target, paused);
      events.push(event(text));
    }
    await hear("socket", events, { hasManyTurns: true });
    assert.deepEqual(host.taken, ["before", "(during)", "after"]);
  }
});

test("a paused tab's reply stays out when it arrives after the tab has closed", async () => {
  const { host, wait, event, hear, setPaused, forgetTab } = start();
  host.fails = () => false;
  await setPaused(TAB, true);
  const late = event("late");
  forgetTab(TAB, false);
  await wait(5);
  await hear("reply", [late], { head: { status: 200, time: late.time }, end: true });
  assert.deepEqual(host.taken, ["(late)"]);
});

test("of a socket, only what came before a pause is written to disk, and the pause's time", async () => {
  const { wait, event, hear, setPaused, onDisk } = start();
  await hear("socket", [event("before")], { hasManyTurns: true });
  await wait(120);
  await setPaused(TAB, true);
  await hear("socket", [event("during")], { hasManyTurns: true, offset: 1 });
  await wait(1);
  await setPaused(TAB, false);
  await hear("another socket", [event("its late reply")], { hasManyTurns: true });
  await wait(2);
  assert.match(onDisk(), new RegExp(`"before".*"pausedTimes":\\[${START + 120_000}]`));
  assert.doesNotMatch(onDisk(), /during|late reply/);
});

test("a paused chat's title is not written to disk", async () => {
  const { wait, event, hear, setPaused, onDisk } = start();
  await setPaused(TAB, true);
  await hear("reply", [event("words")], { end: true }, `${ORIGIN}/my-title-0123456789abcdef`);
  await wait(2);
  assert.match(onDisk(), /0123456789abcdef.*pausedTimes/);
  assert.doesNotMatch(onDisk(), /title|words/);
});

test("the time of a paused chat outlasts the week that the chat may wait", async () => {
  const { host, wait, chat, setPaused } = start();
  await setPaused(TAB, true);
  await chat("paused");
  await wait(8 * 24 * 3600);
  host.fails = () => false;
  await wait(60);
  assert.deepEqual([host.taken, host.pausedTimes], [[], [START]]);
});

test("a socket that was dropped for lack of room is recorded again", async () => {
  const { host, wait, event, hear, chat } = start();
  const events = [event("first"), event("second")];
  await hear("socket", events.slice(0, 1), { hasManyTurns: true });
  for (let count = 0; count < 500; count += 1) await chat(`${count}`).then(() => wait(0.2));
  assert.equal(await hear("socket", events.slice(1), { hasManyTurns: true, offset: 1 }), "resend");
  await hear("socket", events, { hasManyTurns: true });
  host.fails = () => false;
  await wait(60);
  assert.deepEqual(host.taken.slice(-2), ["first", "second"]);
});
