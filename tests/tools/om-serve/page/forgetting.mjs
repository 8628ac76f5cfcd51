// Forgetting a memory, a turn or a conversation.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { said } from "./records.mjs";

/** The files of the store that hold a word. */
const filesWith = ({ home }, word) =>
  readdirSync(join(home, ".onememory"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name))
    .filter((file) => readFileSync(file, "latin1").includes(word));

export default (scenario) => {
  const allergy = said("I love jazz.", "I'm allergic to peanuts.", {
    user: "Suggest a snack.",
    assistant: "Since you are allergic to peanuts, try an apple.",
  });

  scenario("Forget takes the turns that repeat the fact, and the screen follows", allergy, async (it) => {
    const { go, focus, press, see, click, texts, server, stored, assertAccessible } = it;
    await focus("jazz");
    await press("a");
    await go("search?q=peanuts");
    await focus("Is allergic");
    await press("f");
    await see("dialog", "This deletes 1 memory and 2 turns");
    await assertAccessible();
    await press("Enter");
    assert.deepEqual(await texts("dialog"), [], "Enter alone cancels");
    assert.notDeepEqual(filesWith(server, "peanuts"), []);

    await press("f");
    await click("dialog button", "Forget");
    assert.deepEqual(await texts("#toast"), ["Forgot 1 memory and 2 turns."]);
    await it.shows("What your assistants know");
    assert.doesNotMatch(
      await it.page.evaluate(
        () => location.href + document.body.textContent + document.querySelector("#search").value,
      ),
      /peanuts/,
    );
    assert.deepEqual(filesWith(server, "peanuts"), []);
    await press("u");
    await see("#toast", "Forgetting cannot be undone");
    assert.deepEqual(await stored("archived"), ["Loves jazz."]);
    await press("u");
    assert.deepEqual(await stored("active"), ["Loves jazz."]);
  });

  scenario(
    "a turn that repeats the fact can be spared",
    allergy,
    async ({ focus, press, see, click, server }) => {
      await focus("peanuts");
      await press("f");
      await click("dialog label", "said again");
      await see("dialog", "This deletes 1 memory and 1 turn,");
      await see("dialog label:has(:not(:checked))", "1 turn where it is said again");
      await click("dialog button", "Forget");
      assert.match(await server.run("om-grep", ["peanuts"]), /try an apple/);
    },
  );

  scenario("what is stored after the preview is shown before it is forgotten", allergy, async (it) => {
    const { focus, press, see, click, server } = it;
    await focus("peanuts");
    await press("f");
    await see("dialog", "This deletes 1 memory and 2 turns");
    await server.dream([
      { user: "Plan my wedding menu.", assistant: "Since you are allergic to peanuts, no satay." },
    ]);
    await click("dialog button", "Forget");
    await see("dialog", /2 turns where it is said again.*satay.*1 memory and 3 turns.*has changed/s);
    assert.match(await server.run("om-grep", ["wedding"]), /Plan my/);
    await click("dialog button", "Forget");
    await see("#toast", "Forgot 1 memory and 3 turns.");
  });

  scenario("Forget finishes the work if it failed half way the first time", allergy, async (it) => {
    const { focus, press, see, click, server } = it;
    await focus("peanuts");
    await press("f");
    await see("dialog", "This deletes 1 memory and 2 turns");
    const lock = join(server.home, ".onememory/local/locks/dream");
    rmSync(lock);
    mkdirSync(lock);
    await click("dialog button", "Forget");
    await see("dialog [role=alert]", /directory/);
    assert.notDeepEqual(filesWith(server, "peanuts"), []);
    rmSync(lock, { recursive: true });
    await click("dialog button", "Forget");
    await see("dialog [role=alert]", "That is no longer stored.");
    assert.deepEqual(filesWith(server, "peanuts"), []);
  });

  scenario("a step on a memory that another tool forgot is not said to be undone", allergy, async (it) => {
    await it.focus("jazz");
    await it.press("a");
    await it.server.run("om-edit", ["forget", "--yes", "t0"]);
    await it.press("u");
    await it.see("#toast", "That is no longer stored.");
  });

  const twins = said("Where is the ferry?", { source: "codex", user: "Rename the helper." }).map((turn) => ({
    ...turn,
    id: "1",
  }));
  scenario("a conversation is forgotten although another source has its turn's id", twins, async (it) => {
    const { go, focus, press, click, texts } = it;
    await go("activity");
    await focus("ferry");
    await press("f");
    await click("dialog button", "Forget");
    assert.deepEqual(await texts(".chat .user span"), ["Rename the helper."]);
  });

  const chat = said("I live in Bergen.", "I moved to Oslo.", "Which trams run at night?").map((turn, at) => ({
    ...turn,
    conversation: at === 0 ? "earlier" : "trams",
  }));
  scenario("a turn and a conversation are forgotten, with om-edit's preview", chat, async (it) => {
    const { go, press, see, click, texts, server, shows, stored } = it;
    await go("conversation?turn=t1");
    await press("f");
    await see("dialog", "Forget this turn");
    const [preview] = await texts(".preview");
    const printed = await server.run("om-edit", ["forget", "--dry-run", "t1"]);
    const parts =
      /Memories to delete.*Lives in Oslo.*Turns to delete.*I moved to Oslo.*active again.*Lives in Bergen/s;
    for (const each of [preview, printed]) assert.match(each, parts);
    await click("dialog button", "Forget");
    assert.deepEqual(await texts(".bubble p"), ["Which trams run at night?"]);
    assert.deepEqual(await stored("active"), ["Lives in Bergen."]);

    await click("button", "Forget this conversation");
    await click("dialog button", "Forget");
    await shows("No longer stored");
    assert.deepEqual([...filesWith(server, "Oslo"), ...filesWith(server, "trams run")], []);
  });
};
