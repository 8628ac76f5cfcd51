// Plays the proxy's test cases between a page and the stand-in sites.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const CHAT_SITE =
  /^(ws\.)?chatgpt\.com$|^claude\.ai$|^gemini\.google\.com$|^www\.perplexity\.ai$|^grok\.com$/;

/** The proxy's cases that a page would make. OM_SAMPLES names a folder with others in wire/. */
export function wireCases() {
  const { OM_SAMPLES } = process.env;
  const folder = OM_SAMPLES
    ? resolve(OM_SAMPLES, "wire")
    : fileURLToPath(new URL("../../wire/cases", import.meta.url));
  const cases = readdirSync(folder)
    .sort()
    .map((name) => {
      const read = (file) =>
        existsSync(join(folder, name, file)) ? readFileSync(join(folder, name, file)) : Buffer.of();
      const [request, response, expected] = ["request", "response", "expected"].map((each) =>
        JSON.parse(read(`${each}.json`)),
      );
      return {
        name,
        ...request,
        response,
        expected,
        sent: read("request.body"),
        reply: read("response.body"),
      };
    });
  return cases.filter(({ url }) => CHAT_SITE.test(new URL(url).hostname) && !url.includes("/codex/"));
}

const lines = (bytes) => bytes.toString().split("\n").filter(Boolean);

/** Makes the page go through the case, by the means that the real site uses. */
export async function replay(rig, page, { method, url, headers, response: head, sent, reply }) {
  if (url.startsWith("wss:")) {
    rig.sites.on("SOCKET", url, (socket) => {
      let left = lines(sent).length;
      socket.on(
        "message",
        () => (left -= 1) === 0 && (lines(reply).forEach((line) => socket.send(line)), socket.close()),
      );
    });
    const talk = (url, messages) =>
      new Promise((onclose) => {
        const socket = new WebSocket(url);
        socket.onopen = () => messages.forEach((message) => socket.send(message));
        socket.onclose = () => onclose();
      });
    return page.evaluate(talk, url, lines(sent));
  }
  rig.sites.on(method, url, async (response) => {
    response.writeHead(head.status, head.headers);
    const step = Math.ceil(reply.length / 7);
    for (let at = 0; at < reply.length; at += step, await sleep(3))
      response.write(reply.subarray(at, at + step));
    response.end();
  });
  const ask = async (method, url, headers, bytes) => {
    const body = method === "GET" ? null : Uint8Array.fromBase64(bytes);
    if (location.host === "gemini.google.com") {
      const xhr = new XMLHttpRequest();
      xhr.open(method, url);
      xhr.send(body);
      return void (await new Promise((resolve) => (xhr.onloadend = resolve)));
    }
    const response = await fetch(url, { method, headers, body });
    await (method === "GET" ? response.json() : response.body.pipeTo(new WritableStream()));
  };
  return page.evaluate(ask, method, url, headers, sent.toString("base64"));
}
