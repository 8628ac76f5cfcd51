// Nothing is lost when the host, the background or the browser goes away, and nothing private reaches the disk.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { profileFolder } from "../../support/browsers.mjs";
import { ASK, CHATGPT, chatgpt, drain, flip, reopen, say, sayUntilHeard, startSaying } from "./chats.mjs";
import { replay } from "./replay.mjs";
import { until } from "./rig.mjs";

const PAUSED_CHAT = `${CHATGPT}/c/5b1f0c0e-7d55-4a43-9a0c-3f6a1e2d8b74`;

/** Whether the browser's profile has the text, as it is or in base64 at any alignment. */
async function isOnDisk(rig, text) {
  const forms = [0, 1, 2].map((skip) => Buffer.from(text.slice(skip)).toString("base64").slice(0, -4));
  const patterns = [text, ...forms].flatMap((form) => ["-e", form]);
  const [status] = await once(
    spawn("grep", ["-rqsF", "-D", "skip", ...patterns, profileFolder(rig.name, rig.home)]),
    "close",
  );
  return status === 0;
}

const turnsOf = async (rig, user) => (await rig.turns()).filter((turn) => turn.user === user);

export function outageTests(rig) {
  test("a host that is stuck and then killed holds up no page, and loses no word", async (t) => {
    const page = await rig.open(t, CHATGPT);
    await drain(rig, page);
    const finish = await startSaying(rig, page, "Killed half way", "one two three four");
    await until("the first half", () => rig.heard().includes("Killed half way"));
    rig.signalHost("SIGSTOP");
    assert.ok(await finish());
    await say(rig, page, "Said to a stuck host");
    rig.signalHost("SIGKILL");
    await rig.stored("Said to a stuck host");
    await rig.stored("Killed half way", "one two three four");
    assert.equal((await turnsOf(rig, "Killed half way")).length, 1);
  });

  test("a background that is stopped during a reply loses no word", async (t) => {
    const page = await rig.open(t, CHATGPT);
    const finish = await startSaying(rig, page, "Stopped half way", "one two three four");
    await until("the first half", () => rig.heard().includes("Stopped half way"));
    await rig.controls.stopBackground();
    assert.ok(await finish());
    await rig.stored("Stopped half way", "one two three four");
    assert.equal((await turnsOf(rig, "Stopped half way")).length, 1);
  });

  test("the sites' tokens are not among what waits on the disk", async (t) => {
    // A host that is just starting would escape.
    await drain(rig, await rig.open(t, CHATGPT));
    rig.removeHost();
    // Long enough to be split between the pieces of the reply.
    const token = "SECRET".repeat(300);
    const { request, events } = chatgpt("Waiting beside a token", "Blanked.");
    const resume = `data: {"type": "resume_conversation_token", "kind": "topic", "token": "${token}"}\n\n`;
    const thread = `{"read_write_token":"${token}","last":"Blanked."}`;
    for (const [url, sent, reply] of [
      [ASK, request, resume + events.join("")],
      ["https://www.perplexity.ai/rest/sse/perplexity_ask", thread, `data: ${thread}\n\n`],
    ]) {
      const page = await rig.open(t, new URL(url).origin);
      const bodies = { sent: Buffer.from(sent), reply: Buffer.from(reply) };
      await replay(rig, page, { method: "POST", url, response: { status: 200 }, ...bodies });
    }
    const window = await rig.openWindow(t);
    const readFiles = async () => {
      const files = await Array.fromAsync((await navigator.storage.getDirectory()).values());
      return Promise.all(files.map(async (file) => JSON.parse(await (await file.getFile()).text())));
    };
    const bodiesOf = ({ batches }) =>
      batches.flatMap(({ events }) => events.map(({ base64 = "" }) => atob(base64))).join("");
    const kept = await until("both to be kept", async () => {
      const text = (await window.evaluate(readFiles).catch(() => [])).map(bodiesOf).join("");
      return text.match(/Blanked/g)?.length === 3 && text;
    });
    assert.doesNotMatch(kept, /SECRET/);
    rig.restoreHost();
    await window.evaluate(() => chrome.runtime.sendMessage({ type: "status" }));
    await rig.stored("Waiting beside a token", "Blanked.");
  });

  test("without a host, chats wait through a restart; temporary and paused ones never reach the disk", async (t) => {
    rig.removeHost();
    const temporary = await rig.open(t, CHATGPT);
    await say(rig, temporary, "Never on disk: temporary", "Yes.", { history_and_training_disabled: true });
    await say(rig, temporary, "Never on disk: its unmarked sequel");
    const paused = await rig.open(t, PAUSED_CHAT);
    const finish = await startSaying(rig, paused, "Unkept: paused half way", "one two three");
    await until("its start to be kept", () => isOnDisk(rig, "Unkept: paused half way"));
    await flip(rig, t, "This tab");
    await finish();
    await until("its start to go", async () => !(await isOnDisk(rig, "Unkept: paused half way")));
    const pausedChat = await say(rig, paused, "Never on disk: paused");
    const page = await rig.open(t, CHATGPT);
    await say(rig, page, "Waiting for the host to come back");
    await until("the chat to be kept", () => isOnDisk(rig, "Waiting for the host to come back"));
    assert.ok(!(await isOnDisk(rig, "Never on disk: ")));

    const window = await rig.openWindow(t);
    assert.match(
      await window.$eval("body", (body) => body.innerText),
      /om-init --browser.*Not connected\s+\d+ replies wait/s,
    );
    await window.dismiss();

    await rig.browser.close();
    rig.restoreHost();
    let early;
    await rig.launch(async () => (early = await rig.open(t, CHATGPT)));
    await rig.stored("Waiting for the host to come back");
    await until(
      "the kept copy to go",
      async () => !(await isOnDisk(rig, "Waiting for the host to come back")),
    );

    await t.test("a tab that was open before the extension was loaded is recorded", async () => {
      await sayUntilHeard(rig, early, "Said in an early tab");
      await rig.stored("Said in an early tab");
    });

    await t.test("a paused turn that the host never got stays out when its chat is opened", async () => {
      const older = chatgpt("Asked an hour before the pause", "Yes.", {}, Date.now() - 3600_000);
      for (const chat of [pausedChat, older]) await reopen(rig, early, chat);
      await rig.stored("Asked an hour before the pause");
      assert.doesNotMatch(JSON.stringify(await rig.turns()), /Never on disk|Unkept/);
    });

    await t.test("a paused tab is paused again when the browser restores it", async (t) => {
      await sayUntilHeard(rig, await rig.open(t, PAUSED_CHAT), "Unkept: in a restored tab");
      await drain(rig, early);
      assert.deepEqual(await turnsOf(rig, "Unkept: in a restored tab"), []);
    });
  });
}
