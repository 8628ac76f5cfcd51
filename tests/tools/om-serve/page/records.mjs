// Builds the records that the tests of the page store.

export const SHOP = "/home/user/shop";

export const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

/** Turns an hour apart, each in a conversation of its own. An entry is a prompt or a turn. */
export const said = (...turns) =>
  turns.map((turn, at) => ({
    id: `t${at}`,
    source: "chatgpt",
    conversation: `c${at}`,
    time: minutesAgo(60 * (turns.length - at)),
    ...(typeof turn === "string" ? { user: turn } : turn),
  }));

export const memory = (text, more = {}) => ({ kind: "memory", text, ...more });

/** A suggestion and the turn that it came from. A lower `rank` is likelier. */
export function suggestion(quote, rank, { project = SHOP, before = "Nearly. ", after = " Try again." } = {}) {
  const [turn, source, time] = [`s${rank}`, "codex", minutesAgo(600 + rank)];
  const fields = {
    id: `suggestion-${rank}`,
    status: "suggested",
    by: "rules",
    category: "workflow",
    project,
  };
  return [
    // The rules draw nothing of their own from an unattended turn.
    {
      id: turn,
      source,
      time,
      project,
      conversation: turn,
      unattended: true,
      user: before + quote + after,
      assistant: "I will redo it.",
    },
    memory(`“${quote}”`, {
      ...fields,
      confidence: (69 - rank) / 100,
      evidence: [{ turn, source, time, quote }],
    }),
  ];
}

const TOPICS = (
  "anchors badgers candles dolphins engines fossils glaciers harbours islands jackets kettles ladders magnets " +
  "needles orchards pebbles quilts ribbons saddles tunnels umbrellas violins walnuts yachts zebras"
).split(" ");

/** Suggestions that have no telling word in common. */
export const unlikeSuggestions = (count) =>
  TOPICS.slice(0, count).flatMap((topic, rank) => suggestion(`Only ${topic}.`, rank));

/** A log of about 70 characters a line. */
export const log = (lines) =>
  Array.from(
    { length: lines },
    (_, at) => `[worker ${at % 7}] step ${at} finished in ${(at * 37) % 900} ms with status ok, cache warm`,
  ).join("\n");
