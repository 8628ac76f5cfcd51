// Opening an old conversation stores it, with its own date. The replies are made up, after onememory-wire(7).
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { replay } from "./replay.mjs";
import { openTimeline } from "./timeline.mjs";

const TIME = "2025-03-02T10:00:00Z";
const ANSWER = "Crème brûlée 🍮";

/** For each source, the requests that its page makes for a conversation of one turn, with their replies. */
const HISTORIES = {
  claude_ai: (user, [chat, prompt, reply]) => [
    [
      `GET https://claude.ai/api/organizations/o/chat_conversations/${chat}?tree=True`,
      {
        uuid: chat,
        current_leaf_message_uuid: reply,
        chat_messages: [
          { uuid: prompt, sender: "human", text: user, created_at: TIME },
          { uuid: reply, parent_message_uuid: prompt, sender: "assistant", text: ANSWER, created_at: TIME },
        ],
      },
    ],
  ],
  gemini_web(user) {
    const turn = [
      ["c_0123456789abcdef", "r_0123456789abcdef"],
      null,
      [[user]],
      [[["rc_1", [ANSWER]]]],
      [Date.parse(TIME) / 1000],
    ];
    const entries = JSON.stringify([["wrb.fr", "hNvQHb", JSON.stringify([[turn]])]]);
    return [
      [
        "POST https://gemini.google.com/u/1/_/BardChatUi/data/batchexecute?rpcids=other%2ChNvQHb&hl=en",
        `)]}'\n\n${entries.length}\n${entries}\n`,
      ],
    ];
  },
  perplexity(user, [chat, prompt]) {
    const blocks = [{ intended_usage: "ask_text", markdown_block: { answer: ANSWER } }];
    const entry = {
      backend_uuid: prompt,
      context_uuid: chat,
      query_str: user,
      updated_datetime: TIME,
      blocks,
    };
    return [
      [
        "GET https://www.perplexity.ai/rest/thread/a-dessert-Ab3?with_schematized_response=true",
        { entries: [entry] },
      ],
    ];
  },
  grok(user, [chat, prompt, reply]) {
    const url = `https://grok.com/rest/app-chat/conversations/${chat}`;
    const nodes = [
      { responseId: prompt, sender: "human" },
      { responseId: reply, sender: "ASSISTANT", parentResponseId: prompt },
    ];
    const responses = nodes.map((node, at) => ({ ...node, message: [user, ANSWER][at], createTime: TIME }));
    return [
      [`GET ${url}/response-node`, { responseNodes: nodes }],
      [`POST ${url}/load-responses`, { responses }],
    ];
  },
};

/** Opens a conversation in `page`, or else in a new tab, and returns its turn once it is stored. */
export async function openOldChat(rig, t, source, user, page) {
  for (const [line, body] of HISTORIES[source](user, [randomUUID(), randomUUID(), randomUUID()])) {
    const [method, url] = line.split(" ");
    page ??= await rig.open(t, new URL(url).origin);
    const reply = Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
    const response = { status: 200, headers: { "content-type": "application/json" } };
    await replay(rig, page, { method, url, response, sent: Buffer.of(), reply });
  }
  return rig.stored(user, ANSWER);
}

export function historyTests(rig) {
  for (const source of Object.keys(HISTORIES)) {
    test(`an old conversation is stored when it is opened on ${source}`, async (t) => {
      const turn = await openOldChat(rig, t, source, `Which dessert did ${source} suggest?`);
      assert.deepEqual([turn.source, Date.parse(turn.time)], [source, Date.parse(TIME)]);
    });
  }

  test("an old conversation is stored when Claude's timeline replays it", async (t) => {
    (await openTimeline(rig, t)).replay("Which dessert was on the timeline?", ANSWER);
    await rig.stored("Which dessert was on the timeline?", ANSWER);
  });
}
