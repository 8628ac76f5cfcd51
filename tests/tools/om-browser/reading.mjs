// A reply is recorded whole however the page, or a monitoring script in it, reads it.
import { test } from "node:test";
import { CHATGPT, chatgpt } from "./chats.mjs";
import { openOldChat } from "./history.mjs";
import { until } from "./rig.mjs";

/** Runs in a page: looks at the start of a clone, asks the site for the rest, and reads the reply itself. */
async function peekThenRead(url, how, cancels) {
  const response = await fetch(url);
  const peek = response.clone().body.getReader();
  await peek.read();
  if (cancels) peek.cancel();
  await fetch("/rest");
  await (how === "stream" ? response.body.pipeTo(new WritableStream()) : response[how]());
}

export function readingTests(rig) {
  test("a peek at a clone takes nothing from the recording", async (t) => {
    const page = await rig.open(t, CHATGPT);
    for (const how of ["stream", "text", "json", "arrayBuffer", "blob"]) {
      for (const cancels of [true, false]) {
        const user = `Peeked at, ${cancels ? "cancelled" : "left"}, and read as ${how}`;
        const { conversation, history } = chatgpt(user, "All of it.");
        const url = `${CHATGPT}/backend-api/conversation/${conversation}`;
        const body = JSON.stringify(JSON.parse(history), null, 2);
        rig.sites.on("GET", url, (response) => {
          response.writeHead(200, { "content-type": "application/json" }).write(body.slice(0, 100));
          rig.sites.on("GET", `${CHATGPT}/rest`, (signal) => (response.end(body.slice(100)), signal.end()));
        });
        await page.evaluate(peekThenRead, url, how, cancels);
        await rig.stored(user, "All of it.");
      }
    }
  });

  test("replies that the page stops reading do not crowd out new ones", async (t) => {
    const page = await rig.open(t, "https://www.perplexity.ai/");
    const url = "https://www.perplexity.ai/rest/thread/list_recent";
    // Each reply gets its end when the page has gone on to the next.
    let previous;
    rig.sites.on("GET", url, (response) => {
      previous?.end("}");
      (previous = response).writeHead(200, { "content-type": "application/json" }).write("{");
    });
    const abandon = async (url) => {
      for (let count = 0; count < 260; count += 1)
        await (await fetch(url, { cache: "no-store" })).body.getReader().read();
    };
    await page.evaluate(abandon, url);
    await until("most of them to be ended", () => rig.heard().match(/"end":true/g)?.length >= 200);
    await openOldChat(rig, t, "perplexity", "Is there room for one more?", page);
  });

  test("a conversation of 26 MiB is stored", async (t) => {
    const page = await rig.open(t, CHATGPT);
    const { conversation, history } = chatgpt("What is in the longest chat?", "Mostly padding.");
    const url = `${CHATGPT}/backend-api/conversation/${conversation}`;
    const body = JSON.stringify({ padding: " ".repeat(26 << 20), ...JSON.parse(history) });
    rig.sites.on("GET", url, (response) => response.end(body));
    await page.evaluate(async (url) => void (await (await fetch(url)).json()), url);
    await rig.stored("What is in the longest chat?", "Mostly padding.");
  });
}
