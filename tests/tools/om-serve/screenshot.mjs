// Takes the README's screenshot of the page. `pngquant` then shrinks it to a third of the size.
import { launchBrowser } from "../../support/browsers.mjs";
import { drive, WIDE } from "./page/driver.mjs";
import { serve } from "./rig.mjs";
import { sampleRecords } from "./sample.mjs";

const server = await serve(sampleRecords());
const browser = await launchBrowser("chromium");
try {
  const page = await browser.newPage();
  await page.setViewport({ ...WIDE, deviceScaleFactor: 1.5 });
  await page.goto(`${server.link}#/review`);
  await drive(page).idle();
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
  await server.stop();
}
