// Made-up exchanges, and the page's side of them.
import { randomUUID } from "node:crypto";
import { until } from "./rig.mjs";

export const CHATGPT = "https://chatgpt.com";
export const ASK = `${CHATGPT}/backend-api/f/conversation`;

/** A ChatGPT request, and the events of its reply, one for each word. */
export function chatgpt(user, assistant, fields = {}, time = Date.now()) {
  const message = (role, text) => ({
    id: randomUUID(),
    author: { role },
    content: { content_type: "text", parts: [text] },
  });
  const [question, answer, conversation] = [message("user", user), message("assistant", ""), randomUUID()];
  const deltas = [
    { p: "", o: "add", c: 0, v: { message: answer, conversation_id: conversation } },
    ...assistant.split(/(?= )/).map((v) => ({ p: "/message/content/parts/0", o: "append", v })),
  ];
  return {
    conversation,
    request: JSON.stringify({ action: "next", messages: [question], parent_message_id: "root", ...fields }),
    events: [
      'event: delta_encoding\ndata: "v1"\n\n',
      ...deltas.map((delta) => `event: delta\ndata: ${JSON.stringify(delta)}\n\n`),
      "data: [DONE]\n\n",
    ],
    /** What the site answers when the conversation is opened later. */
    history: JSON.stringify({
      conversation_id: conversation,
      current_node: answer.id,
      mapping: {
        [question.id]: { message: { ...question, create_time: time / 1000 }, parent: null },
        [answer.id]: {
          message: { ...answer, content: { content_type: "text", parts: [assistant] } },
          parent: question.id,
        },
      },
    }),
  };
}

/** Runs in a page: posts, and reads the reply as a stream. */
export async function post(url, body) {
  const response = await fetch(url, { method: "POST", body });
  let text = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) text += piece;
  return text;
}

/** One whole turn on the stand-in ChatGPT. */
export async function say(rig, page, user, assistant = "Noted.", fields = {}) {
  const chat = chatgpt(user, assistant, fields);
  rig.sites.on("POST", ASK, (response) => response.end(chat.events.join("")));
  await page.evaluate(post, ASK, chat.request);
  return chat;
}

/** Starts a turn, and returns a function that sends the rest of the reply and waits until the page has it all. */
export async function startSaying(rig, page, user, assistant) {
  const { request, events } = chatgpt(user, assistant);
  const open = new Promise((resolve) => rig.sites.on("POST", ASK, resolve));
  const reading = page.evaluate(post, ASK, request).catch((error) => error);
  const response = await open;
  response.write(events.slice(0, 3).join(""));
  return async () => {
    response.end(events.slice(3).join(""));
    return (await reading) === events.join("");
  };
}

/** Waits until all that the page has said so far is past the host, by saying one thing more. */
export async function drain(rig, page) {
  const user = `marker ${randomUUID().slice(0, 8)}`;
  await say(rig, page, user);
  await rig.stored(user);
}

/** Says it until the host is told, since the scripts reach a tab that was open before the extension a little late. */
export const sayUntilHeard = (rig, page, user) =>
  until("the host to be told", async () => (await say(rig, page, user), rig.heard().includes(user)));

/** Makes the page load a chat's history, as when it is opened. */
export async function reopen(rig, page, chat) {
  const url = `${CHATGPT}/backend-api/conversation/${chat.conversation}`;
  rig.sites.on("GET", url, (response) => response.end(chat.history));
  await page.evaluate(async (url) => void (await (await fetch(url)).json()), url);
}

/** Pauses or resumes a site, or "This tab", with the window's switch. */
export async function flip(rig, t, name) {
  const window = await rig.openWindow(t);
  await window.$eval(`[role=switch][name="${name}"]`, (box) => box.click());
  // Answered after the switch's own request.
  await window.evaluate(() => chrome.runtime.sendMessage({ type: "status" }));
  await window.dismiss();
}
