// claude.ai's timeline: one long reply, in protobuf frames, that carries turn after turn.
import { randomUUID } from "node:crypto";

const TIMELINE =
  "https://claude.ai/claudeai-rpc/anthropic.bard.api.v1alpha.ConversationService/StreamTimeline";
const [HUMAN, ASSISTANT] = [1, 2];

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

/** Encodes an object whose keys are field numbers. */
const encode = (fields) =>
  Object.entries(fields).flatMap(([number, value]) => {
    if (typeof value === "number") return [number * 8, value];
    const bytes = typeof value === "string" ? Buffer.from(value) : encode(value);
    return [number * 8 + 2, ...varint(bytes.length), ...bytes];
  });

function frame(update) {
  const event = encode({ 1: { 1: update } });
  return Buffer.from([0, 0, 0, event.length >> 8, event.length, ...event]);
}

/** Opens a saved chat whose page reads its timeline until the test ends. */
export async function openTimeline(rig, t) {
  const conversation = randomUUID();
  const page = await rig.open(t, `https://claude.ai/chat/${conversation}`);
  const asked = new Promise((resolve) => rig.sites.on("POST", TIMELINE, resolve));
  await page.evaluate((url) => {
    fetch(url, { method: "POST" })
      .then(({ body }) => body.pipeTo(new WritableStream()))
      .catch(() => {});
  }, TIMELINE);
  const response = await asked;
  response.writeHead(200, { "content-type": "application/connect+proto" });

  const message = (id, parent, role, isComplete) =>
    frame({ 3: { 1: id, 2: conversation, 3: role, 6: Number(isComplete), 11: parent } });
  const text = (id, words) =>
    frame({ 4: { 1: `group ${id}`, 2: id, 4: 1 }, 5: { 1: `block ${id}`, 2: `group ${id}`, 9: words } });
  function ask(user) {
    const prompt = randomUUID();
    response.write(Buffer.concat([message(prompt, "root", HUMAN, true), text(prompt, user)]));
    return prompt;
  }
  const answer = (prompt, assistant, isLive = true) => {
    const reply = randomUUID();
    const frames = isLive ? [message(reply, prompt, ASSISTANT, false)] : [];
    response.write(
      Buffer.concat([...frames, text(reply, assistant), message(reply, prompt, ASSISTANT, true)]),
    );
  };
  return {
    ask,
    answer,
    say: (user, assistant) => answer(ask(user), assistant),
    /** A turn of the past, whose reply is complete when it is first seen. */
    replay: (user, assistant) => answer(ask(user), assistant, false),
  };
}
