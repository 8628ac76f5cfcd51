// What holds for every view: it is accessible, fits a phone, has an empty state, and shows text as text.
import assert from "node:assert/strict";
import { NARROW, WIDE } from "./driver.mjs";
import { hook, livedIn } from "./lived-in.mjs";
import { memory, said, SHOP } from "./records.mjs";

const VIEWS = [
  "",
  "search?q=fixture",
  "review",
  "review?list=changes",
  "projects",
  `projects?project=${SHOP}&shown=3`,
  `briefing?project=${SHOP}`,
  "conversation?turn=long15&q=fixture&shown=2",
  "activity?shown=2",
  "map?entity=Stripe",
  "health",
];

export default (scenario) => {
  scenario("a home that is lived in shows well in light, dark and narrow", livedIn, async (it) => {
    const { page, go, see, texts, theme, assertAccessible, shows, back } = it;
    await go("health");
    await see("main", "cover all profiles: consulting and default_user");
    await see(".problems", "Codex");
    await see(".figures", /Schedulecron.*Capturerunning.*Search by meaning\d+% ready/);
    await see("[aria-label=Assistants] tr", /Claude Codeconnected/);
    assert.equal((await texts("[aria-label=Devices] tbody tr")).length, 2);

    await go("search?q=supper&deep=true");
    await see(".fact", "Is vegetarian.");

    for (const address of VIEWS) {
      await go(address);
      assert.doesNotMatch((await texts("h1"))[0], /did not work|No longer/, address);
      await assertAccessible();
    }
    await page.setViewport(NARROW);
    await theme("dark");
    for (const address of VIEWS) {
      await go(address);
      await assertAccessible(["color-contrast", "target-size"]);
    }
    assert.ok((await page.$eval("#search", ({ clientWidth }) => clientWidth)) > 180);

    await page.setViewport(WIDE);
    await go("briefing?project=/home/user/client");
    await it.click(".notice a");
    await see(".block .item", "Gradle");
    await go("");
    await page.select("#profile", "consulting");
    await see(".fact", "Gradle");
    assert.equal((await texts(".fact")).length, 1);
    await back();
    await shows("What your assistants know");
    await see(".fact", "Lisbon");
  });

  scenario(
    "an empty store shows first steps in every view",
    [],
    async ({ page, go, see, assertAccessible }) => {
      await page.setViewport(NARROW);
      await see(".steps code", "om-init");
      await assertAccessible();
      for (const view of [
        "review",
        "review?list=changes",
        "projects",
        "briefing",
        "activity",
        "map",
        "search?q=tea",
      ]) {
        await go(view);
        await see(".notice", /^(No|All caught up)/);
      }
    },
  );

  const mixed = [
    ...said("I live in Leeds.", { source: "mcp", user: "I love jazz." }),
    memory("Keeps bees.", { by: "assistant" }),
  ];
  scenario("what an assistant wrote is marked as an assistant's", mixed, async ({ texts }) => {
    assert.deepEqual((await texts(".card:has(.state) .fact")).sort(), ["Keeps bees.", "Loves jazz."]);
    assert.deepEqual(new Set(await texts(".state")), new Set(["Written by an assistant"]));
  });

  const markup = '<img src=x onerror="alert(1)"> <b id=made>**bold**</b> [a](javascript:alert(1))';
  const common = { source: markup, project: `/${markup.replaceAll("/", "")}` };
  const evidence = [{ turn: markup, source: markup, quote: markup }];
  const marked = [
    {
      ...common,
      id: markup,
      user: markup,
      assistant: markup,
      commands: [{ run: markup }],
      todos: [{ text: markup }],
    },
    memory(markup, { ...common, id: "m", entities: [markup], evidence }),
    memory(`Says ${markup} twice`, { ...common, status: "suggested", by: "rules", evidence }),
  ];
  scenario("markup in any field stays text", marked, async ({ page, go, see, server, press, focus }) => {
    const project = encodeURIComponent(common.project);
    await hook(server, { hook_event_name: "SessionStart", session_id: markup, cwd: common.project });
    async function staysText(selector) {
      await see(selector, 'onerror="alert(1)"');
      assert.equal(await page.$("#made, [onerror], [href^=javascript]"), null);
    }
    for (const address of [
      "search?q=bold",
      `conversation?turn=${encodeURIComponent(markup)}`,
      "review",
      "review?list=changes",
      "projects",
      `projects?project=${project}`,
      `briefing?project=${project}`,
      "activity",
      "map",
      "health",
      "memory?id=m",
    ]) {
      await go(address);
      await staysText("main");
    }
    await focus("bold");
    await press("p");
    await staysText("#toast");
    await press("f");
    await staysText("dialog");
  });
};
