// A key acts only on the item that the user means, however quick the keys and however slow the server.
import assert from "node:assert/strict";
import { hook } from "./lived-in.mjs";
import { said, SHOP, suggestion, unlikeSuggestions } from "./records.mjs";

export default (scenario) => {
  scenario("a key waits for a rewording, an undo or a preview", unlikeSuggestions(3), async (it) => {
    const { go, press, page, slowly, see, focused, stored } = it;
    await go("review");
    await press("e");
    await slowly(["GET"], async () => {
      await page.keyboard.press("Enter");
      await page.waitForSelector("dialog", { hidden: true });
      await page.keyboard.press("n");
    });
    assert.deepEqual(await stored("active"), ["Only anchors."]);

    await slowly(["POST"], () => page.keyboard.type("un"));
    await focused("anchors");
    await slowly(["POST"], () => page.keyboard.type("fy"));
    await see("dialog", "anchors");
    assert.equal((await stored("suggested")).length, 3);
  });

  const alike = [
    ...suggestion("Run the linter before every commit.", 0),
    ...suggestion("Run the linter before each commit.", 1),
  ];
  scenario("a group that is being taken apart is not dismissed whole", alike, async (it) => {
    await it.go("review");
    await it.slowly(["GET"], () => it.page.keyboard.type("sn"));
    assert.equal((await it.texts(".card")).length, 2);
  });

  scenario(
    "the keys go on from where they were, not at a skipped suggestion",
    unlikeSuggestions(25),
    async (it) => {
      const { go, focus, press, page, slowly, focused, stored } = it;
      await go("review");
      await focus("candles");
      // The screen is drawn again behind the dialog.
      await slowly(["POST"], () => page.keyboard.type("ye"));
      await press("Enter");
      await focused("engines");

      await focus("violins");
      await slowly(["POST"], () => page.keyboard.type("nn"));
      await focused("walnuts");
      assert.deepEqual(await stored("archived"), ["“Only violins.”"]);
    },
  );

  scenario("a key first shows an item that was scrolled out of sight", unlikeSuggestions(20), async (it) => {
    const { go, page, press, isInSight, stored } = it;
    await go("review");
    await page.evaluate(() => scrollTo(0, 1500));
    await press("n");
    assert.ok(await isInSight(".card:focus mark"));
    assert.deepEqual(await stored("archived"), []);
  });

  scenario("a key on a session does not reach a line in it", said("I love jazz."), async (it) => {
    const { server, go, click, see, press, stored } = it;
    await hook(server, { hook_event_name: "SessionStart", session_id: "one", cwd: SHOP });
    await go("briefing");
    await click(".session button", "Was given");
    await see(".session .item", "jazz");
    await press("a");
    assert.deepEqual(await stored("archived"), []);
  });
};
