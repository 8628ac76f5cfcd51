// When the background tries a failed host again. It runs in no browser, on a clock that the test moves.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { createClock } from "@sinonjs/fake-timers";
import { buildSync } from "esbuild";

const OUTBOX = fileURLToPath(
  new URL("../../../tools/om-browser/extension/background/outbox.js", import.meta.url),
);
const [{ text: SCRIPT }] = buildSync({
  entryPoints: [OUTBOX],
  bundle: true,
  write: false,
  globalName: "outbox",
}).outputFiles;
// Browsers have this, and Node has it only from version 22.
const WITH_RESOLVERS = `Promise.withResolvers = () => {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
};`;

/** A fresh outbox. Its host ends at any batch for which `host.fails` is true. */
function start() {
  const { setTimeout, clearTimeout, Date, tickAsync } = createClock();
  const host = { fails: () => true, starts: 0, taken: [] };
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
        if (batch.end) host.taken.push(batch.exchange);
        answer({ id: batch.id, ok: true });
      },
    };
  }
  const ignored = new Proxy({}, { get: () => async () => {} });
  const chrome = {
    runtime: { connectNative },
    action: ignored,
    alarms: ignored,
    storage: { session: ignored },
  };
  const globals = { chrome, console: ignored, setTimeout, clearTimeout, Date };
  const outbox = runInNewContext(`${WITH_RESOLVERS} ${SCRIPT}; outbox`, globals);

  const wait = (seconds) => tickAsync(seconds * 1000);
  function chat(id) {
    outbox.open({ id, origin: "https://chatgpt.com", head: { status: 200 }, batches: [], isPrivate: true });
    for (const end of [false, true]) outbox.add(id, { events: [], page: "", paused: false, end });
    return wait(0);
  }
  return { host, wait, chat };
}

test("many chats in a short outage do not put off the next try", async () => {
  const { host, wait, chat } = start();
  for (const id of "abcdefgh") await chat(id);
  host.fails = () => false;
  await wait(2);
  assert.equal(host.taken.join(""), "abcdefgh");
});

test("a host that took chats after a long outage, and then ended, is started again soon", async () => {
  const { host, wait, chat } = start();
  await chat("a");
  await wait(600);
  host.fails = ({ exchange }) => exchange === "b";
  await chat("b");
  assert.deepEqual(host.taken, ["a"]);
  host.fails = () => false;
  await wait(2);
  assert.deepEqual(host.taken, ["a", "b"]);
});

test("a host that always fails half way through a chat is tried once a minute in the end", async () => {
  const { host, wait, chat } = start();
  host.fails = ({ end }) => end;
  await chat("a");
  await wait(120);
  host.starts = 0;
  await wait(600);
  assert.equal(host.starts, 10);
});
