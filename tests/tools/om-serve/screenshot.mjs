// Takes the README's screenshot of the page. `pngquant` then shrinks it to a third of the size.
import { launchBrowser, serve } from "./rig.mjs";
import { sampleTurns } from "./sample.mjs";

const server = await serve(sampleTurns());
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 750 }, deviceScaleFactor: 1.5 });
  await page.goto(server.link);
  await page.locator(".badge").waitFor();
  await page.locator(".card").nth(1).hover();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await server.stop();
}
