// The Review view.
import assert from "node:assert/strict";
import { NARROW } from "./driver.mjs";
import { log, memory, minutesAgo, said, SHOP, suggestion, unlikeSuggestions } from "./records.mjs";

export default (scenario) => {
  scenario(
    "one key settles each suggestion, and every step can be undone",
    unlikeSuggestions(5),
    async (it) => {
      const { go, focused, press, see, write, texts, stored, server, page } = it;
      await go("review");
      await focused("anchors");
      assert.equal((await texts(".sentence"))[0], "Nearly. Only anchors. Try again.");
      assert.equal((await texts(".sentence mark"))[0], "Only anchors.");
      await see(".card", "I will redo it.");

      await press("y");
      await focused("badgers");
      await press("e");
      await write("Likes badgers.");
      await press("Enter");
      await focused("candles");
      await press("m");
      await see("#toast", "Kept everywhere");
      await press("n");
      await focused("engines");
      await see(".badge", /^1$/);
      assert.deepEqual(await stored("active"), ["Likes badgers.", "“Only anchors.”", "“Only candles.”"]);
      assert.deepEqual(await stored("archived"), ["“Only dolphins.”"]);
      assert.equal((await server.get("/api/memories/suggestion-2")).project, undefined);

      await page.reload();
      await focused("engines");
      for (const topic of ["dolphins", "candles", "badgers", "anchors"]) {
        await press("u");
        await focused(topic);
      }
      assert.equal((await stored("suggested")).length, 5);
      assert.equal((await server.get("/api/memories/suggestion-2")).project, SHOP);
      await press("u");
      await see("#toast", "nothing to undo");
    },
  );

  scenario("keys that come faster than the server each settle one", unlikeSuggestions(25), async (it) => {
    const { go, page, see, stored, slowly } = it;
    await go("review");
    await slowly(["POST"], () => page.keyboard.type("yn".repeat(10)));
    await it.focused("umbrellas");
    await page.keyboard.type("ynyny");
    await see(".notice", "No suggestions are waiting");
    const kept = await stored("active");
    assert.deepEqual([kept.length, (await stored("archived")).length], [13, 12]);
    assert.deepEqual(kept.slice(0, 3), ["“Only anchors.”", "“Only candles.”", "“Only engines.”"]);
  });

  scenario("a double click or a held key acts once", unlikeSuggestions(6), async (it) => {
    const { go, click, page, idle, stored, see, focused } = it;
    await go("review");
    // A real second click would not count as one if the machine stalled before it.
    await page.evaluate(
      (x, y) => {
        const button = document.elementFromPoint(x, y).closest("button.dismiss");
        button.dispatchEvent(new MouseEvent("click", { detail: 2, bubbles: true }));
      },
      ...(await click(".actions button", "Dismiss")),
    );
    await idle();
    assert.deepEqual(await stored("archived"), ["“Only anchors.”"]);
    await focused("badgers");

    async function hold(key) {
      for (let repeats = 0; repeats < 4; repeats++) await page.keyboard.down(key).then(idle);
      await page.keyboard.up(key);
    }
    await hold("y");
    assert.deepEqual(await stored("active"), ["“Only badgers.”"]);
    await hold("e");
    assert.equal(await page.$eval("textarea", ({ value }) => value), "Only candles.");
    await hold("Enter");
    await see("h1", "Review");
    await hold("u");
    assert.deepEqual(await stored("active"), ["“Only badgers.”"]);
    assert.deepEqual(await stored("archived"), ["“Only anchors.”"]);
  });

  const alike = [
    ...suggestion("Run the linter before every commit.", 0),
    ...suggestion("Only badgers.", 1),
    ...suggestion("Please run the linter before each commit.", 2),
  ];
  scenario("like suggestions are settled together or apart, and stay dismissed", alike, async (it) => {
    const { go, press, texts, write, stored, server, focused } = it;
    await go("review");
    assert.equal((await texts(".card")).length, 2);
    await focused("And 1 like it.");
    await press("e");
    await write("Lints before each commit.");
    await press("Enter");
    assert.deepEqual(await stored("active"), ["Lints before each commit."]);
    assert.deepEqual(await stored("suggested"), ["“Only badgers.”"]);
    await press("u", "s");
    assert.equal((await texts(".card")).length, 3);
    await go("review");
    await press("n");
    assert.equal((await stored("archived")).length, 2);

    await server.dream([...alike, { project: SHOP, user: "Run the linter before every commit." }]);
    await go("");
    await go("review");
    assert.deepEqual(await texts(".sentence mark"), ["Only badgers."]);
    assert.deepEqual(await stored("active"), []);
  });

  const apart = [
    ...alike.slice(0, 2),
    ...suggestion("Run the linter before each commit.", 1, { project: "/blog" }),
  ];
  scenario("a group that is reworded for one project holds only there", apart, async (it) => {
    const { go, press, page, server } = it;
    await go("review");
    await press("e");
    await page.select("dialog [name=project]", SHOP);
    await press("Enter");
    const { memories } = await server.get("/api/memories");
    assert.deepEqual(
      memories.map(({ project }) => project),
      [SHOP],
    );
  });

  const asked = {
    id: "asked",
    source: "codex",
    conversation: "s0",
    time: minutesAgo(700),
    user: "Go on.",
    assistant: `${log(9)} Shall I?`,
  };
  scenario(
    "a suggestion shows the question that it answers",
    [asked, ...unlikeSuggestions(1)],
    async (it) => {
      await it.page.setViewport(NARROW);
      await it.go("review");
      await it.see(".line", /^Before.*Shall I\?$/);
      assert.ok(await it.page.$eval(".line span", (words) => words.scrollHeight <= words.clientHeight));
    },
  );

  const moved = said("I live in Leeds.", "I love jazz.", "I moved to Lisbon.");
  scenario("dismissing a wrong change makes the earlier fact current", moved, async (it) => {
    const { click, focused, press, see, stored } = it;
    await click("#views a", "Review");
    await focused("Before: Lives in Leeds.");
    await press("n");
    await see("#toast", "Current again: Lives in Leeds.");
    assert.deepEqual(await stored("active"), ["Lives in Leeds.", "Loves jazz."]);
    await press("u");
    assert.deepEqual(await stored("active"), ["Lives in Lisbon.", "Loves jazz."]);

    await press("y");
    await focused("jazz");
    await press("u");
    await focused("Lisbon");

    await it.go("");
    await it.focus("Lisbon");
    await press("a");
    await see("#toast", "It had replaced: Lives in Leeds.");
    await press("b");
    assert.deepEqual(await stored("active"), ["Lives in Leeds.", "Loves jazz."]);
  });

  const stamps = Array.from({ length: 45 }, (_, at) => memory(`Owns ${at} stamps.`));
  scenario("Back returns to the same card, and Keep all can be undone", stamps, async (it) => {
    const { go, click, texts, focus, press, shows, back, focused, see, isInSight, server } = it;
    await go("review?list=changes");
    await click(".more");
    const fact = (await texts(".fact"))[30];
    await focus(fact);
    await press("o");
    await shows("History");
    await back();
    await focused(fact);
    assert.ok(await isInSight(".card:focus .fact"));

    await click("button", "Keep all");
    await see(".notice", "All caught up");
    assert.equal((await server.get("/api/review")).total, 0);
    await click("#toast button", "Undo");
    assert.equal((await server.get("/api/review")).total, 45);
  });
};
