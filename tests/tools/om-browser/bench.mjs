// The browsers' side of tests/bench/browser_bench.cc. Arguments: a store, and drafts to type.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BROWSERS } from "../../support/browsers.mjs";
import { ASK, CHATGPT, chatgpt } from "./chats.mjs";
import { Rig, until } from "./rig.mjs";

const [store, ...drafts] = process.argv.slice(2);
const EVENTS = 300;
const ROUNDS = 3;
const noTest = { after() {} };

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

/** Runs in the page. Returns how long after its sending each event was read, plus the clocks' difference. */
async function delays(url, body) {
  const all = [];
  const hear = (text) => {
    const now = performance.timeOrigin + performance.now();
    for (const [, sent] of text.matchAll(/sent ([\d.]+)/g)) all.push(now - sent);
  };
  if (url.startsWith("wss:")) {
    await new Promise((onclose) =>
      Object.assign(new WebSocket(url), { onmessage: ({ data }) => hear(data), onclose }),
    );
  } else {
    const decoder = new TextDecoder();
    for await (const bytes of (await fetch(url, { method: "POST", body })).body) hear(decoder.decode(bytes));
  }
  return all;
}

/** Returns a function that gives the CPU time of the page's thread, in ms. Only Chromium tells it. */
async function cpuClock(rig, page) {
  if (rig.name !== "chromium") return undefined;
  const session = await page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };
}

/** Streams the same reply on a chat path and on one that is not copied, in turns. */
async function measureEvents(rig, page, name, urls) {
  const { request, events } = chatgpt("Go on and on", "word ".repeat(EVENTS));
  const stream = async (send, end) => {
    for (const event of events)
      await sleep(4, send(`: sent ${performance.timeOrigin + performance.now()}\n${event}`));
    end();
  };
  const [times, cpu, clock] = [urls.map(() => []), urls.map(() => 0), await cpuClock(rig, page)];
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [index, url] of urls.entries()) {
      rig.sites.on("POST", url, (response) =>
        stream(
          (text) => response.write(text),
          () => response.end(),
        ),
      );
      rig.sites.on("SOCKET", url, (socket) =>
        stream(
          (text) => socket.send(JSON.stringify([text])),
          () => socket.close(),
        ),
      );
      const before = await clock?.();
      times[index].push(...(await page.evaluate(delays, url, request)));
      if (clock) cpu[index] += (await clock()) - before;
    }
  }
  const added = (share) => (quantile(times[0], share) - quantile(times[1], share)).toFixed(2);
  console.log(
    `  added to an event of ${name}: ${added(0.5)} ms at the median, ${added(0.95)} ms at the 95th percentile`,
  );
  if (clock) console.log(`    and ${((cpu[0] - cpu[1]) / times[0].length).toFixed(2)} ms of the page's CPU`);
}

/** Runs in another page of the extension. Closes the popup once it has drawn its list, and returns when it did. */
function popupTimes() {
  const [popup] = chrome.extension.getViews({ type: "popup" });
  const [mark] = popup?.performance.getEntriesByName("shown") ?? [];
  if (!mark) return undefined;
  const times = {
    loading: popup.performance.timeOrigin,
    shown: mark.startTime,
    rows: popup.document.querySelectorAll(".item").length,
  };
  popup.close();
  return times;
}

async function measureWindow(rig, page, watcher, name, before) {
  const [fromPress, fromLoading] = [[], []];
  for (const draft of drafts) {
    await page.$eval(
      "#composer textarea",
      (editor, draft) => (editor.focus(), (editor.value = draft)),
      draft,
    );
    await sleep(300, before());
    const pressed = await rig.controls.pressButton();
    await sleep(300);
    const { loading, shown, rows } = await until("the popup", () => watcher.evaluate(popupTimes));
    if (rows === 0) throw new Error(`nothing was shown for "${draft}"`);
    fromPress.push(loading + shown - pressed);
    fromLoading.push(shown);
  }
  const [whole, ours] = [fromPress, fromLoading].map(
    (times) => `${quantile(times, 0.5).toFixed(0)} ms (at best ${quantile(times, 0).toFixed(0)})`,
  );
  console.log(`  memories on screen, ${name}: ${whole} from the button, ${ours} from the start of loading`);
}

for (const name of BROWSERS) {
  const rig = new Rig(name);
  try {
    symlinkSync(store, join(rig.home, ".onememory"));
    await rig.start();
    console.log(await rig.browser.version());
    const watcher = await rig.openWindowAsTab(noTest);
    const page = await rig.open(noTest, `${CHATGPT}/?editor=textarea`);
    await measureEvents(rig, page, "fetch", [ASK, `${CHATGPT}/other`]);
    await measureEvents(rig, page, "a socket", ["wss://ws.chatgpt.com/chat", "wss://chatgpt.com/other"]);
    await measureWindow(rig, page, watcher, "host running", () => {});
    await measureWindow(rig, page, watcher, "host to be started", () => rig.signalHost("SIGKILL"));
  } finally {
    await rig.stop();
  }
}
