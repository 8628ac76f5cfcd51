// Adding and changing memories, and what the screen shows afterwards.
import assert from "node:assert/strict";
import { memory, minutesAgo, said } from "./records.mjs";

export default (scenario) => {
  const few = said("I love jazz.", "I prefer tabs over spaces.", "I live in Leeds.");

  scenario("every count and list follows a change", few, async (it) => {
    const { focus, focused, press, see, texts, page, server } = it;
    await focus("jazz");
    await press("a");
    await see(".heading", "2 memories");
    assert.deepEqual(await texts("#groups a"), ["About you1", "Preferences1"]);
    await focused("tabs");

    await press("e");
    await page.select("dialog [name=category]", "workflow");
    await press("Enter");
    await see("section[data-category=workflow]", "tabs");
    assert.deepEqual(await texts("#groups a"), ["About you1", "Workflows1"]);
    await focused("tabs");

    await server.run("om-edit", ["add", "Keeps bees."]);
    await page.evaluate(() => void dispatchEvent(new Event("focus")));
    await see(".fact", "Keeps bees.");
    await focused("tabs");
  });

  const stamps = Array.from({ length: 54 }, (_, at) => memory(`Owns ${at} stamps.`));
  scenario("Show more skips nothing after some are archived", stamps, async (it) => {
    const { click, focus, focused, press, texts, stored, shows } = it;
    await click("a", "All 54");
    await shows("Knowledge");
    await focus((await texts(".fact"))[5]);
    await press("a", "a", "a");
    await click(".more");
    const facts = await texts(".fact");
    assert.equal(facts.length, 51);
    assert.deepEqual(facts.toSorted(), await stored("active"));
    await focused(facts[40]);
  });

  scenario("the history has the dream's wording, and every part of an edit", few, async (it) => {
    const { focus, press, shows, write, page, see } = it;
    await focus("jazz");
    await press("Enter");
    await shows("History");
    await press("e");
    await write("Loves cool jazz.");
    await page.select("dialog [name=category]", "identity");
    await press("Enter");
    await see(
      ".timeline",
      /Reworded and moved to About you by you.*Loves cool jazz.*by a dream, under Preferences.*Loves jazz\./s,
    );
  });

  const twins = said(
    { project: "/home/user/work/api", user: "We use pnpm here." },
    { project: "/home/user/hobby/api", user: "We use Poetry here." },
  );
  scenario("projects of one name are told apart, and a memory can move between them", twins, async (it) => {
    const { texts, focus, press, page, see, go, click, write, server } = it;
    const projectOf = async (word) =>
      (await server.get("/api/memories")).memories.find(({ text }) => text.includes(word)).project;
    assert.deepEqual((await texts(".chip")).sort(), ["hobby/api", "work/api"]);
    await focus("pnpm");
    for (const project of ["/home/user/hobby/api", ""]) {
      await press("e");
      await page.select("dialog [name=project]", project);
      await press("Enter");
      assert.equal(await projectOf("pnpm"), project || undefined);
    }

    await go("?project=/home/user/work/api");
    await click("#add");
    await write("Deploys on Fridays.");
    await press("Enter");
    await see("#toast", "only in work/api");
    assert.equal(await projectOf("Fridays"), "/home/user/work/api");
  });

  scenario(
    "adding a known fact says so, and leaves it where it is",
    few,
    async ({ click, write, press, see }) => {
      await click("#add");
      await write("Lives in Leeds.");
      await press("Enter");
      await see("#toast", "known already. It is under About you");
      await see("section[data-category=identity]", "Lives in Leeds.");
      await press("u");
      await see("#toast", "Adding a known fact cannot be undone");
    },
  );

  scenario("adding is undone, and what it replaced comes back", few, async (it) => {
    const { click, write, press, see, stored } = it;
    const before = await stored("active");
    await click("#add");
    await write("Lives in York.");
    await press("Enter");
    assert.deepEqual(await stored("superseded"), ["Lives in Leeds."]);
    await click("#toast button", "Undo");
    await see("#toast", "Undid “Added” by archiving: Lives in York.");
    assert.deepEqual(await stored("active"), before);
  });

  const profiles = [...few, { profile: "work", user: "I live in Bath." }];
  scenario("an offer to undo does not outlast its profile", profiles, async (it) => {
    const { focus, press, page, see, texts } = it;
    await focus("jazz");
    await press("a");
    await page.select("#profile", "work");
    await see(".fact", "Bath");
    assert.deepEqual(await texts("#toast button"), []);
  });

  scenario("a contradiction does not count as support", said("My name is Ada."), async (it) => {
    const { focus, press, write, server, go, texts } = it;
    await focus("Ada");
    await press("e");
    await write("Their name is Ida.");
    await press("Enter");
    await server.dream([{ user: "My name is Ada.", time: minutesAgo(0) }]);
    await go("?category=identity");
    const card = (await texts(".card")).find((text) => text.includes("Ida"));
    assert.doesNotMatch(card, /2×|Ada/);
  });

  scenario("Back closes a dialog", few, async ({ go, focus, press, back, see, texts }) => {
    await go("?category=preference");
    await focus("jazz");
    await press("e");
    await see("dialog");
    await back();
    assert.deepEqual(await texts("dialog"), []);
  });

  scenario("errors are in plain words, and lose nothing that was typed", [], async (it) => {
    const { click, write, press, see, page, go, server } = it;
    for (const [address, words] of [
      ["memory?id=0123", "This was forgotten, or never stored here"],
      ["conversation?turn=0123", "This was forgotten, or never stored here"],
      ["search?q=tea&turn=0", "Part of this address is wrong"],
    ]) {
      await go(address);
      await see(".notice", words);
    }
    await go("");
    await click("#add");
    await write("a".repeat(2001));
    await press("Enter");
    await see("[role=alert]", "That is 2,001 characters. A memory holds 2,000.");
    await write("Prefers tea.");
    await server.stop();
    await press("Enter");
    await see("[role=alert]", "om-serve does not answer");
    assert.equal(await page.$eval("textarea", ({ value }) => value), "Prefers tea.");
  });
};
