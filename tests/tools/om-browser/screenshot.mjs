// Takes the README's picture of the window, light and dark side by side. `pngquant` then shrinks it.
import { CHATGPT, say } from "./chats.mjs";
import { replay, wireCases } from "./replay.mjs";
import { Rig } from "./rig.mjs";

const DRAFT = "Plan a weekend in Lisbon for us, with restaurants";
const TURNS = [
  ["claude_ai", 40, "I prefer vegetarian restaurants.", "Then I will leave out the steak houses."],
  ["gemini_web", 12, "I prefer trains to flying for a weekend away.", "The night train is a good start."],
  [
    "claude_code",
    3,
    "My sister Inês lives in Lisbon. Build me a flash card app.",
    "It has 200 Portuguese words.",
  ],
];
const noTest = { after() {} };

const rig = await new Rig("chromium").start();
try {
  const records = TURNS.map(([source, days, user, assistant]) => {
    const time = new Date(Date.now() - days * 86_400_000);
    return `${JSON.stringify({ source, time, user, assistant })}\n`;
  });
  await rig.run("om-score", ["--quiet"], records.join(""));
  await rig.run("om-dream");
  for (const each of wireCases().filter(({ name }) =>
    /^(claude-ai-thinking|gemini-web$|grok-new)/.test(name),
  )) {
    await replay(rig, await rig.open(noTest, new URL(each.url).origin), each);
  }
  const page = await rig.open(noTest, `${CHATGPT}/?editor=textarea`);
  await say(rig, page, "Hello");
  await rig.stored("Hello");
  await page.type("#composer textarea", DRAFT);

  const window = await rig.openWindowAsTab(noTest);
  await window.setViewport({ width: 700, height: 480, deviceScaleFactor: 1.5 });
  for (const key of ["ArrowDown", " ", "ArrowDown", " "]) await window.keyboard.press(key);
  let pictures = "";
  for (const value of ["light", "dark"]) {
    await window.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
    pictures += `<img src="data:image/png;base64,${await window.screenshot({ encoding: "base64" })}">`;
  }
  const sheet = await rig.browser.newPage();
  await sheet.setViewport({ width: 1424, height: 484, deviceScaleFactor: 1.5 });
  const style =
    "body { display: flex; gap: 20px; margin: 1px } img { width: 700px; border-radius: 12px; outline: 1px solid #8886 }";
  await sheet.setContent(`<style>${style}</style>${pictures}`);
  await sheet.screenshot({ path: process.argv[2], omitBackground: true });
} finally {
  await rig.stop();
}
