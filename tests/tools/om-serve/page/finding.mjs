// Searching, opening what was found, and coming back.
import assert from "node:assert/strict";
import { NARROW, WIDE } from "./driver.mjs";
import { log, memory, said } from "./records.mjs";

export default (scenario) => {
  const buried = said(
    { user: "Read this.", assistant: `${log(100)}\nThe culprit is the quokka cache.\n${log(100)}` },
    {
      user: `${log(400)}\nWhy does the wombat job stall? I live in Leeds.`,
      assistant: "It waits for a lock.",
    },
    {
      user: "Ship it.",
      assistant: "Done.",
      commands: [..."abcdef", "deploy --region narwhal"].map((run) => ({ run })),
    },
  );
  const quoting = memory("Lives in Leeds.", {
    evidence: [{ turn: "t1", source: "chatgpt", quote: "I live in Leeds." }],
  });
  scenario(
    "a long turn opens at its match, on a wide or a narrow screen",
    [...buried, quoting],
    async (it) => {
      const { page, go, click, shows, texts, isInSight, see } = it;
      for (const [viewport, word] of [
        [WIDE, "quokka"],
        [NARROW, "wombat"],
        [NARROW, "narwhal"],
      ]) {
        await page.setViewport(viewport);
        await go(`search?q=${word}`);
        assert.ok(await isInSight(".chat mark"), word);
        await click(".chat .said");
        await shows("Chat with");
        assert.deepEqual(await texts("mark"), [word]);
        assert.ok(await isInSight("mark"), word);
      }

      await go("");
      await click(".card .source");
      await see("mark", "I live in Leeds.");
      assert.ok(await isInSight("mark"));
      await click(".fold");
      assert.equal((await texts(".bubble p"))[0], buried[1].user);
    },
  );

  const many = said(...Array.from({ length: 40 }, (_, at) => `Why is tram ${at} late?`));
  scenario("Back and a reload restore the results and the place", many, async (it) => {
    const { page, go, click, texts, shows, back, focused, isInSight } = it;
    await go("search?q=tram");
    await click(".more");
    await click(".more");
    const results = await texts(".chat .said");
    assert.equal(new Set(results).size, 30);
    await it.pointAt(".chat .said", results[24]);
    const scrolled = await page.evaluate(() => scrollY);
    await click(".chat .said", results[24]);
    await shows("Chat with");

    for (const comeBack of [back, () => page.reload()]) {
      await comeBack();
      await focused(results[24]);
      assert.deepEqual(await texts(".chat .said"), results);
      assert.ok(Math.abs((await page.evaluate(() => scrollY)) - scrolled) < 2);
      assert.ok(await isInSight(".chat:focus .said"));
      assert.equal(await page.$eval("#search", ({ value }) => value), "tram");
    }
  });

  const long = many.map((turn) => ({ ...turn, conversation: "one" }));
  scenario("a conversation grows at both ends", long, async ({ go, click, texts, focused }) => {
    await go("conversation?turn=t10");
    await focused("tram 10 ");
    await click(".more", "Earlier");
    await focused("tram 7 ");
    await click(".more", "Later");
    await focused("tram 28 ");
    assert.deepEqual(
      await texts(".bubble p"),
      long.map(({ user }) => user),
    );
  });

  const moved = said("I love jazz.", "I live in Leeds.", "I moved to Lisbon.");
  scenario(
    "Enter straight after typing goes to the first result, and typing is never deep",
    moved,
    async (it) => {
      const { page, press, focused, shows, see } = it;
      await press("/");
      await page.keyboard.type("jaz");
      await shows("jaz");
      const searches = await page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .flatMap(({ name }) => (name.includes("/api/search") ? name : [])),
      );
      assert.ok(searches.length > 0 && searches.every((address) => address.includes("deep=false")));

      await page.$eval("#search", (box) => box.select());
      await page.keyboard.type("lisb\n");
      await focused("Lives in Lisbon.");
      await press("Enter");
      await see(".timeline", /You said.*I moved to Lisbon.*Before that.*Lives in Leeds/s);
    },
  );

  scenario("a search says what it left out", moved, async ({ go, see, click, texts }) => {
    await go("search?q=Leeds");
    await see(".heading", "1 archived or superseded memory is left out");
    assert.deepEqual(await texts(".fact"), []);
    await click("a", "Show it");
    await see(".card", /Lives in Leeds.*Superseded/s);
  });

  const wordy = [memory(`${"Collects maps of old towns and rivers, ".repeat(9)}and one of Zanzibar.`)];
  scenario("a narrow card does not cut off its match", wordy, async ({ page, go, isInSight }) => {
    await page.setViewport(NARROW);
    await go("search?q=Zanzibar");
    assert.ok(await isInSight("mark"));
  });
};
