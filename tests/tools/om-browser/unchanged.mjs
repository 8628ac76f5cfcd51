// The page behaves as without the extension. Each trial runs on a chat path of ChatGPT, where it is being
// copied, and again on a site that the extension does not touch. Both must see the same.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ASK, CHATGPT } from "./chats.mjs";
import { until } from "./rig.mjs";

const PATH = new URL(ASK).pathname;

/** Runs in the page. The request's body tells the site how to answer. */
async function trials(path) {
  const ask = (body, more) => fetch(path, { method: "POST", body, ...more });
  const outcome = (step) =>
    (async () => step())().catch((error) => `${error?.name}: ${error?.message ?? error}`);
  const text = (bytes) => new TextDecoder().decode(bytes);
  const state = (response) => [response.bodyUsed, response.body.locked];
  const afterFirstRead = async (body, step) => {
    const stopper = new AbortController();
    const reader = (await ask(body, { signal: stopper.signal })).body.getReader();
    await reader.read();
    return [
      await outcome(() => step(reader, stopper)),
      await outcome(() => reader.read()),
      await outcome(() => reader.closed),
    ];
  };
  const viaXhr = (body, prepare, xhr = new XMLHttpRequest()) =>
    new Promise((resolve) => {
      const events = new Set();
      for (const type of ["loadstart", "load", "abort", "error"])
        xhr.addEventListener(type, () => events.add(type));
      xhr.onloadend = () => resolve([...events, xhr.status, `${xhr.response}`, Object.keys(xhr)]);
      xhr.open("POST", path);
      prepare(xhr);
      xhr.send(body);
    });

  const all = {
    functions: () =>
      [
        fetch,
        WebSocket,
        WebSocket.prototype.send,
        XMLHttpRequest.prototype.open,
        Response.prototype.text,
      ].map((each) => [
        each.name,
        each.length,
        `${each}`.includes("[native code]"),
        Object.getOwnPropertyNames(each).sort(),
      ]),
    globals: () => [Object.keys(window).sort(), Object.keys(Response.prototype)],
    misuse: () =>
      Promise.all(
        [
          () => fetch(),
          () => fetch(path, { method: "POST", mode: "x" }),
          () => WebSocket("wss://a"),
          () => new WebSocket("ftp://a"),
          () => Response.prototype.text(),
          () => new XMLHttpRequest().send(),
        ].map(outcome),
      ),
    async response() {
      const response = await ask("whole");
      const { type, redirected, status, url, body, headers } = response;
      const looks = [type, redirected, status, url === location.origin + path, Reflect.ownKeys(response)];
      const kinds = [
        Object.getPrototypeOf(response) === Response.prototype,
        body instanceof ReadableStream,
        body === response.body,
      ];
      return [
        looks,
        kinds,
        await outcome(() => headers.set("a", "b")),
        state(response),
        await response.json(),
        state(response),
        await outcome(() => response.text()),
      ];
    },
    redirect: async () =>
      ((response) => [response.redirected, new URL(response.url).pathname])(await ask("redirect")),
    refused: async () => ((response) => Promise.all([response.status, response.text()]))(await ask("refuse")),
    empty: async () => (await ask("empty")).text(),
    async clones() {
      const response = await ask("whole");
      response.body;
      const clone = response.clone();
      return [
        clone.type,
        await new Response(clone.body).text(),
        state(response),
        text(await response.arrayBuffer()),
        await outcome(() => response.clone()),
      ];
    },
    async peekedAt() {
      const response = await ask("whole");
      const peek = response.clone().body.getReader();
      await peek.read();
      peek.cancel();
      const { body } = response;
      return [await response.json(), body === response.body, body.locked, state(response)];
    },
    async locks() {
      const response = await ask("whole");
      const reader = response.body.getReader();
      const refusals = [
        state(response),
        await outcome(() => response.text()),
        await outcome(() => response.clone()),
      ];
      reader.releaseLock();
      return [refusals, await (await response.blob()).text()];
    },
    async ownBuffer() {
      const response = await ask("whole");
      const reader = response.body.getReader({ mode: "byob" });
      let read = "";
      for (let got; !(got = await reader.read(new Uint8Array(5))).done;) read += text(got.value);
      return [read, await reader.closed, state(response)];
    },
    async requestObject() {
      const request = new Request(path, { method: "POST", body: "echo", headers: { "x-own": "1" } });
      return [await (await fetch(request)).text(), request.bodyUsed, await outcome(() => fetch(request))];
    },
    streamedRequest: async () => (await ask(new Blob(["echo"]).stream(), { duplex: "half" })).text(),
    abortedBefore: () => ask("whole", { signal: AbortSignal.abort("why") }),
    abortedStream: () => afterFirstRead("endless", (_, stopper) => stopper.abort()),
    abortedRead: () =>
      afterFirstRead("endless", (reader, stopper) => [reader.read(), stopper.abort(new Error("mine"))][0]),
    cancelled: () => afterFirstRead("endless", (reader) => reader.cancel()),
    cutOff: () => afterFirstRead("endless", () => ask("cut").then(() => {})),
    async abortedText() {
      const stopper = new AbortController();
      return [(await ask("endless", { signal: stopper.signal })).text(), stopper.abort()][0];
    },
    async abortedUnread() {
      const stopper = new AbortController();
      const { body } = await ask("endless", { signal: stopper.signal });
      stopper.abort();
      return body.getReader().read();
    },
    xhrTypes: () =>
      Promise.all(
        ["", "json", "arraybuffer", "blob", "document"].map((type) =>
          viaXhr("whole", (xhr) => (xhr.responseType = type)),
        ),
      ),
    xhrAborted: () => viaXhr("endless", (xhr) => (xhr.onprogress = () => xhr.abort())),
    async xhrReused() {
      const xhr = new XMLHttpRequest();
      return [await viaXhr("whole", () => {}, xhr), await viaXhr("echo", () => {}, xhr)];
    },
    async socket() {
      class Mine extends WebSocket {}
      const socket = new Mine("wss://ws.chatgpt.com/echo");
      const early = await outcome(() => socket.send("early"));
      await new Promise((resolve) => (socket.onopen = resolve));
      const echoes = [];
      for (const [binaryType, data] of [
        ["blob", "text"],
        ["blob", Uint8Array.of(65, 66)],
        ["arraybuffer", new Blob(["CD"])],
      ]) {
        socket.binaryType = binaryType;
        socket.send(data);
        const echo = await new Promise((resolve) => (socket.onmessage = (event) => resolve(event.data)));
        echoes.push(echo.constructor.name, await new Response(echo).text());
      }
      socket.close();
      return [
        early,
        echoes,
        socket instanceof Mine,
        WebSocket.prototype.constructor === WebSocket,
        WebSocket.OPEN,
      ];
    },
  };

  const seen = { overheard: [] };
  for (const type of ["message", "unhandledrejection"])
    addEventListener(type, () => seen.overheard.push(type));
  for (const [name, trial] of Object.entries(all)) seen[name] = JSON.stringify(await outcome(trial));
  return seen;
}

/** Returns what the trials saw. It fails if a download that the page stopped goes on. */
async function runTrials(rig, page) {
  const endless = new Set();
  rig.sites.on("SOCKET", "wss://ws.chatgpt.com/echo", (socket) =>
    socket.on("message", (data, binary) => socket.send(data, { binary })),
  );
  rig.sites.on("POST", ASK, (response, { body, headers }) => {
    response.setHeader("content-type", "application/json");
    const answers = {
      whole: () => response.end('{"whole": "reply, é"}'),
      redirect: () => response.writeHead(303, { location: "/elsewhere" }).end(),
      refuse: () => response.writeHead(429).end("later"),
      empty: () => response.writeHead(204).end(),
      endless() {
        endless.add(response.on("close", () => endless.delete(response)));
        response.writeHead(200, { "content-type": "text/event-stream" }).write("data: first\n\n");
      },
      cut: () => (endless.forEach((each) => each.destroy(new Error("cut"))), response.end()),
    };
    const echo = () =>
      response.end(`${body} ${headers["content-length"]} ${headers["content-type"]} ${headers["x-own"]}`);
    (answers[body] ?? echo)();
  });
  const seen = await page.evaluate(trials, PATH);
  await until("stopped downloads to end", () => endless.size === 0);
  return seen;
}

export function unchangedTests(rig) {
  test("the page behaves as without the extension, also when the host is missing", async (t) => {
    const plain = await runTrials(rig, await rig.open(t, "https://untouched.test/"));
    assert.match(plain.response, /reply, é/);
    assert.deepEqual(await runTrials(rig, await rig.open(t, CHATGPT)), plain);
    await until("the trials to have been copied", () => rig.heard().includes("data: first"));

    rig.removeHost();
    assert.deepEqual(await runTrials(rig, await rig.open(t, CHATGPT)), plain);
  });
}
