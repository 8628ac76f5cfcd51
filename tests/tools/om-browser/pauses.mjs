// What is said during a pause stays out, and what is said after it does not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ASK, CHATGPT, chatgpt, drain, flip, post, say, sayUntilHeard, startSaying } from "./chats.mjs";
import { until } from "./rig.mjs";
import { openTimeline } from "./timeline.mjs";

const pausedTurns = async (rig) => (await rig.turns()).filter(({ user }) => user.startsWith("Paused"));

export function pauseTests(rig) {
  test("a site or a tab can be paused, also during a reply, and resumed", async (t) => {
    const other = await rig.open(t, CHATGPT);
    const page = await rig.open(t, CHATGPT);
    const finish = await startSaying(rig, page, "Paused: half way", "one two three");
    await flip(rig, t, "This tab");
    await finish();
    await say(rig, page, "Paused: this tab");
    await drain(rig, other);
    await page.bringToFront();
    await flip(rig, t, "This tab");
    await flip(rig, t, "ChatGPT");
    await say(rig, other, "Paused: the site");
    await until("the host to be told", () => rig.heard().includes("Paused: the site"));
    await flip(rig, t, "ChatGPT");
    await drain(rig, page);
    assert.deepEqual(await pausedTurns(rig), []);
  });

  test("a prompt from a pause stays out when its reply begins after it", async (t) => {
    const page = await rig.open(t, CHATGPT);
    for (const name of ["This tab", "ChatGPT"]) {
      await page.bringToFront();
      await flip(rig, t, name);
      const { request, events } = chatgpt(`Paused: ${name}, with a slow reply`, "At last.");
      const asked = new Promise((resolve) => rig.sites.on("POST", ASK, resolve));
      const reading = page.evaluate(post, ASK, request);
      const response = await asked;
      await flip(rig, t, name);
      response.end(events.join(""));
      await reading;
      await drain(rig, page);
    }
    assert.deepEqual(await pausedTurns(rig), []);
  });

  test("each turn on Claude's open timeline is paused or not by its own time", async (t) => {
    const timeline = await openTimeline(rig, t);
    const switches = {
      "om-capture": (paused) => rig.run("om-capture", [paused ? "--pause" : "--resume"]),
      "the window": () => flip(rig, t, "Claude"),
    };
    for (const [name, setPaused] of Object.entries(switches)) {
      await setPaused(true);
      timeline.say(`Paused: by ${name}`, "Unkept.");
      const unanswered = timeline.ask(`Paused: before its reply, by ${name}`);
      await until("the host to be told", () => rig.heard().includes(`before its reply, by ${name}`));
      await setPaused(false);
      timeline.answer(unanswered, "Unkept.");
      timeline.say(`Resumed by ${name}`, "Kept.");
      await rig.stored(`Resumed by ${name}`, "Kept.");
    }
    assert.deepEqual(await pausedTurns(rig), []);
  });

  test("a tab stays paused when the extension is loaded again, or the tab gets another id", async (t) => {
    const other = await rig.open(t, CHATGPT);
    const page = await rig.open(t, `${CHATGPT}/first`);
    const sayUnkept = async (tab, user) => {
      await sayUntilHeard(rig, tab, user);
      await drain(rig, other);
      assert.deepEqual(await pausedTurns(rig), []);
    };
    await flip(rig, t, "This tab");
    await rig.browser.installExtension(rig.extension);
    await sayUntilHeard(rig, other, "The scripts are back");
    await sayUnkept(page, "Paused: before an update");

    // Firefox's tabs keep their ids.
    if (rig.name === "firefox") return;
    const successor = await rig.open(t, `${CHATGPT}/second`);
    await rig.controls.replaceTab(page.url(), successor.url());
    await sayUnkept(successor, "Paused: under another id");
  });
}
