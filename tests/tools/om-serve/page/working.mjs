// The Projects, Briefing, Activity and Map views.
import assert from "node:assert/strict";
import { sampleRecords } from "../sample.mjs";
import { hook } from "./lived-in.mjs";
import { SHOP } from "./records.mjs";

/** A minute may pass between two readings of one text. */
const ageless = (text) => text.trim().replaceAll(/\d+ \w+ ago/g, "some time ago");

export default (scenario) => {
  scenario("a project has its hand-off, steps, commands and one timeline", sampleRecords(), async (it) => {
    const { click, shows, see, texts, server, page, press } = it;
    await click("#views a", "Projects");
    await click(".card.project", "shop");
    await shows("shop");
    await see(".handoff", "Let a gift card pay for part of an order.");
    await see(".open-steps", /Refund a split order.*remaining balance.*pnpm test refunds still fails/s);
    const commands = await texts(".commands code");
    assert.ok(commands.includes("pnpm lint") && !commands.includes("pnpm test refunds"), commands.join());
    const sources = (await texts(".timeline .source")).map((text) => text.split(" · ")[0]);
    assert.deepEqual(sources.slice(0, 3), ["Codex", "ChatGPT", "Claude Code"]);

    await it.focus("pnpm lint");
    await page.reload();
    await it.focused("pnpm lint");
    assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /pnpm/);

    await click(".more", "Earlier conversations");
    assert.equal((await texts(".timeline .card")).length, 40);

    await click("button", "Copy the hand-off");
    await see("#toast", "Copied.");
    await click("#add");
    await page.keyboard.down("Control");
    await press("v");
    await page.keyboard.up("Control");
    const handoff = await server.run("om-grep", ["--handoff", "--project", SHOP]);
    assert.equal(ageless(await page.$eval("textarea", ({ value }) => value)), ageless(handoff));
  });

  scenario("the briefing is what a session gets, and a line can be removed", sampleRecords(), async (it) => {
    const { go, texts, see, focus, press, click, server } = it;
    const open = (id) => hook(server, { hook_event_name: "SessionStart", session_id: id, cwd: SHOP });
    const block = async () => ageless((await texts(".block .text")).join("\n"));
    const first = await open("first");
    await go(`briefing?project=${SHOP}`);
    assert.equal(await block(), ageless(first));
    await see(".block .item", /Lives in Lisbon.*ChatGPT/s);
    await see(".block .item", /gift card.*Codex.*Forget/s);
    await click(".block .unfolder", "Remove");
    server.write(".onememory/config.json", `{${await texts(".block code")}}`);

    await focus("vegetarian");
    await press("a");
    await click(".session button", "Was given");
    await see(".session .item", /vegetarian.*Archived since/s);
    const second = await open("second");
    assert.match(first, /vegetarian.*Usual commands/s);
    assert.doesNotMatch(second, /vegetarian|Usual commands/);
    assert.equal(await block(), ageless(second));
  });

  scenario("the chart counts every turn once, and the map leads to memories", sampleRecords(), async (it) => {
    const { go, click, texts, server, see, back } = it;
    await go("activity");
    await it.page.select("main select", "1826");
    await click("button", "As a table");
    const months = await texts("tbody th");
    assert.ok(months.length >= 60);
    assert.equal(new Set(months).size, months.length);
    const { sources } = await server.get("/api/overview");
    const sum = (numbers) => numbers.reduce((all, each) => all + Number(each), 0);
    assert.equal(sum(await texts("tbody td")), sum(sources.map(({ count }) => count)));

    await go("map");
    await click(".map button", "Stripe");
    await click(".card .source");
    await see("h1", "Chat with");
    await back();
    await see(".card", "webhooks");
  });
};
