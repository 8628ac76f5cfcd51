// A home that has been in use: hundreds of long turns, two profiles, search by meaning still filling in, wired
// assistants, a schedule, the proxy, and a second device.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { sampleRecords } from "../sample.mjs";
import { log, minutesAgo, SHOP } from "./records.mjs";

const CRONTAB = `#!/bin/sh
if [ "$1" = -l ]; then /bin/cat "$HOME/crontab"; else /bin/cat >"$HOME/crontab"; fi
`;

const TOPICS = [/vegetarian|supper/i, /Lisbon|Leeds|hometown/i, /test/i];

/** A model server whose vectors know three topics. Any other text points in a direction of its own. */
async function startModel(user) {
  const embed = (text) =>
    Array.from({ length: 64 }, (_, at) => {
      const topic = TOPICS.findIndex((each) => each.test(text));
      return Number(at === (topic >= 0 ? topic : TOPICS.length + (text.length % 60)));
    });
  const server = createServer(async (request, response) => {
    const data = [(await json(request)).input]
      .flat()
      .map((text, index) => ({ index, embedding: embed(text) }));
    response.setHeader("Content-Type", "application/json").end(JSON.stringify({ data }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  user.cleanups.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

/** Returns the text that an agent's hook gives it. */
export async function hook(user, event) {
  const answer = await user.run("om-grep", ["--hook"], JSON.stringify(event));
  return JSON.parse(answer).hookSpecificOutput.additionalContext;
}

/** 300 turns of several thousand characters, in 30 conversations. */
const longTurns = () =>
  Array.from({ length: 300 }, (_, at) => ({
    id: `long${at}`,
    source: at % 20 < 10 ? "claude_code" : "codex",
    conversation: `long-${Math.floor(at / 10)}`,
    time: minutesAgo(20_000 - at * 30),
    project: SHOP,
    user: `Why is build ${at} slow?\n${log(30)}`,
    assistant: `${log(40)}\nThe bundler reads every fixture.`,
  }));

export async function livedIn(user) {
  const embeddings = { model: "topics", url: await startModel(user) };
  user.write(
    ".onememory/config.json",
    JSON.stringify({ embeddings, profiles: { consulting: ["/home/user/client"] } }),
  );
  user.write("bin/crontab", CRONTAB, 0o700);
  user.write("crontab", "");
  user.write(".claude/settings.json", "{}");
  user.write(".codex/config.toml", "");

  const laptop = {
    v: 1,
    kind: "turn",
    id: "far",
    source: "cursor",
    time: minutesAgo(90),
    user: "Tidy the imports.",
  };
  user.write(
    `.onememory/hippocampus/${laptop.time.slice(0, 10)}/5eed0ffa11ed.ndjson`,
    `${JSON.stringify(laptop)}\n`,
  );
  const consulting = {
    profile: "consulting",
    project: "/home/user/client",
    source: "codex",
    user: "We use Gradle here.",
  };
  await user.dream([...sampleRecords(), ...longTurns(), consulting]);
  await user.run("om-init", ["--yes"]);
  await hook(user, { hook_event_name: "SessionStart", session_id: "today", cwd: SHOP });

  // These have no vectors until the next dream, and Codex has lost its settings.
  await user.store(Array.from({ length: 40 }, (_, at) => ({ source: "chatgpt", user: `Spell word ${at}.` })));
  user.write(".codex/config.toml", "");
  await user.start("om-capture", ["--listen", "127.0.0.1:0"], "stderr");
}
