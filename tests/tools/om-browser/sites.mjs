// One server on loopback that stands in for every site. A test says what each address answers.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import esbuild from "esbuild";
import { WebSocketServer } from "ws";

// The hidden textarea and the search box must not be taken for the composer.
const PAGE = `<!doctype html><meta charset="utf-8"><title>Stand-in</title>
<style>[contenteditable] { min-height: 3em; white-space: pre-wrap }</style>
<input id="search"><form><textarea hidden></textarea><div id="composer"></div><button>Send</button></form>`;

let editors;
const bundleEditors = () =>
  (editors ??= esbuild
    .build({
      entryPoints: [fileURLToPath(new URL("editors.js", import.meta.url))],
      bundle: true,
      write: false,
    })
    .then(({ outputFiles }) => outputFiles[0].text));

function certificate() {
  const args = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stand-in -keyout -";
  const pem = execFileSync("openssl", args.split(" "), { stdio: "pipe" });
  return { key: pem, cert: pem };
}

export async function startSites() {
  const answers = new Map();
  const key = (method, url) => `${method} ${new URL(url).pathname}`;

  const server = createSecureServer({ ...certificate(), allowHTTP1: true }, async (request, response) => {
    const url = new URL(request.url, "https://stand-in");
    const answer = answers.get(key(request.method, url));
    if (answer)
      return buffer(request).then(
        (body) => answer(response, { body, headers: request.headers }),
        () => {},
      );
    if (url.pathname === "/editors.js") {
      return (
        response.setHeader("content-type", "text/javascript; charset=utf-8"),
        response.end(await bundleEditors())
      );
    }
    response.writeHead(200, {
      "content-type": "text/html",
      "content-security-policy": "script-src 'nonce-n'",
    });
    response.end(
      PAGE + (url.searchParams.has("editor") ? '<script nonce="n" src="/editors.js"></script>' : ""),
    );
  });
  new WebSocketServer({ server }).on("connection", (socket, { url }) =>
    answers.get(key("SOCKET", `wss://stand-in${url}`))?.(socket),
  );
  const connections = new Set();
  server.on("connection", (connection) => connections.add(connection));
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: server.address().port,
    /** `answer` gets a response and the request, or for the method SOCKET a socket. Any host will do. */
    on: (method, url, answer) => void answers.set(key(method, url), answer),
    stop() {
      server.close();
      connections.forEach((connection) => connection.destroy());
    },
  };
}
