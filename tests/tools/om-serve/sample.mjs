// Three months of an invented person's chats, for the tests of the page and for its screenshot.
import { minutesAgo, SHOP } from "./page/records.mjs";

const ATLAS = "/home/user/atlas";

// Days ago, source, project, what the user said, and the reply.
const SAID = [
  [88, "chatgpt", "", "My name is Noor Haddad.", "Nice to meet you, Noor."],
  [
    86,
    "chatgpt",
    "",
    "I live in Leeds. What is there to do on a wet Sunday?",
    "The Royal Armouries are free.",
  ],
  [80, "claude_ai", "", "I work at Fernhill Books as a backend engineer.", "That helps me pitch my answers."],
  [74, "claude_code", SHOP, "We use npm here.", "Understood."],
  [
    70,
    "codex",
    ATLAS,
    "We use PostgreSQL with PostGIS in this project.",
    "I will write the query for PostGIS.",
  ],
  [66, "chatgpt", "", "I'm learning Portuguese, can you quiz me on verbs?", "Vamos! Conjugate falar."],
  [61, "claude_code", SHOP, "We deploy to Fly with Docker from the main branch.", "Noted."],
  [55, "cursor", ATLAS, "I prefer TypeScript over JavaScript.", "I will convert the file."],
  [49, "claude_ai", "", "I'm vegetarian. What can I cook with leeks?", "A leek and white bean gratin."],
  [44, "codex", ATLAS, "Always run Ruff and pytest before you commit.", "Both pass."],
  [
    38,
    "claude_code",
    SHOP,
    "We decided to use Stripe for payments because it handles VAT.",
    "I will add the client.",
  ],
  [33, "gemini_cli", ATLAS, "I use Neovim with tmux.", "Then try this mapping."],
  [27, "chatgpt", "", "I have a dog named Biscuit. Which flats allow pets?", "Look for a pet clause."],
  [
    21,
    "claude_code",
    SHOP,
    "Remember that Stripe webhooks fail in Docker unless the clock is in sync.",
    "I will.",
  ],
  [16, "claude_ai", "", "I'm learning Rust, coming from Python.", "Start with ownership."],
  [12, "codex", ATLAS, "Never edit a migration that has been merged.", "I will add a new one."],
  [9, "claude_code", SHOP, "We use PostgreSQL and Redis for the cart.", "I will keep sessions in Redis."],
  [6, "chatgpt", "", "I prefer short answers with the code first.", "Code first from now on."],
  [4, "claude_code", SHOP, "We switched from npm to pnpm.", "I have updated the scripts."],
  [3, "cursor", SHOP, "Honestly, I prefer Vitest over Jest.", "I will write the test for Vitest."],
  [
    2,
    "chatgpt",
    "",
    "I moved to Lisbon last month. Where should I buy a bicycle?",
    "Mind the hills: try an e-bike.",
  ],
  [1, "claude_ai", "", "I love hiking in Sintra with Amira.", "The Peninha trail is quiet in winter."],
];

// Routine turns that produce no memories.
const CHORES = [
  ["Why does the checkout test time out?", "It waits for a webhook that the mock never sends."],
  ["Rename that helper and update its callers.", "Done, in four files."],
  ["Explain this CORS error.", "The preflight response lacks Access-Control-Allow-Headers."],
  ["Make the tile query faster.", "An index on the geometry column takes it to 12 ms."],
  ["Summarise the diff.", "It moves tax rounding into the cart."],
];
const BUSY = [
  ["claude_code", SHOP, 9],
  ["chatgpt", "", 4],
  ["codex", ATLAS, 5],
  ["claude_ai", "", 2],
  ["cursor", SHOP, 2],
];

function pastTurns() {
  const turns = [];
  const say = (days, source, project, user, assistant) => {
    const time = new Date(Date.now() - days * 86_400_000 - 7_200_000 + turns.length * 2000).toISOString();
    turns.push({
      id: `t${turns.length}`,
      source,
      conversation: `${source}-${days}`,
      time,
      project,
      user,
      assistant,
    });
  };
  let seed = 7;
  const random = () => (seed = (seed * 16_807) % 2_147_483_647) / 2_147_483_647;
  for (let days = 90; days > 0; days--) {
    const effort = (days % 7 < 5 ? 1 : 0.3) * (1.4 - days / 120);
    for (const [source, project, most] of BUSY) {
      for (let left = Math.round(random() * most * effort); left > 0; left--) {
        say(days, source, project, ...CHORES[Math.floor(random() * CHORES.length)]);
      }
    }
    for (const said of SAID) if (said[0] === days) say(...said);
  }
  return turns;
}

// Today's work, which one agent began and another was cut off in.
const TODAY = [
  [
    "claude_code",
    "Add gift cards to the checkout. Money should always be kept in cents. Look at how refunds do it.",
    "Gift cards can now be redeemed at checkout, and their balance is kept in cents.",
    { commands: [{ run: "pnpm test" }, { run: "pnpm run migrate" }], files: ["src/checkout/gift-card.ts"] },
  ],
  [
    "claude_code",
    "Use our own date helpers for the expiry. We usually release on Tuesdays.",
    "I removed dayjs again and used our own helpers for the expiry date.",
    { commands: [{ run: "pnpm test" }, { run: "pnpm lint" }] },
  ],
  [
    "chatgpt",
    "How long must a gift card from my shop stay valid in Portugal?",
    "State the period on the card.",
  ],
  [
    "codex",
    "Let a gift card pay for part of an order. Error messages should always say what to do next.",
    "An order can now be split between a gift card and a bank card. Refunds of split orders are not done yet.",
    {
      branch: "gift-cards",
      files: ["src/checkout/split-payment.ts"],
      commands: [
        { run: "pnpm lint" },
        { run: "pnpm test refunds", failed: true, error: "AssertionError: expected 1250 to be 750" },
      ],
      todos: [
        { text: "Split an order between two payments", done: true },
        { text: "Refund a split order to both payments", done: false },
        { text: "Show the remaining balance on the receipt", done: false },
      ],
    },
  ],
];

export const sampleRecords = () => [
  ...pastTurns(),
  ...TODAY.map(([source, user, assistant, more], at) => ({
    id: `today${at}`,
    source,
    conversation: `${source}-today`,
    time: minutesAgo(100 - 25 * at),
    project: source === "chatgpt" ? "" : SHOP,
    user,
    assistant,
    ...more,
  })),
];
