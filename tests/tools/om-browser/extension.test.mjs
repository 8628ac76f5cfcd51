// Tests the built extension and the real host, in one Chromium and one Firefox, side by side.
import { after, afterEach, before, describe } from "node:test";
import { BROWSERS } from "../../support/browsers.mjs";
import { captureTests } from "./capture.mjs";
import { historyTests } from "./history.mjs";
import { outageTests } from "./outage.mjs";
import { pauseTests } from "./pauses.mjs";
import { readingTests } from "./reading.mjs";
import { recallTests } from "./recall.mjs";
import { Rig } from "./rig.mjs";
import { trustTests } from "./trust.mjs";
import { unchangedTests } from "./unchanged.mjs";

describe("the extension", { concurrency: true }, () => {
  for (const name of BROWSERS) {
    describe(`in ${name}`, { concurrency: false }, () => {
      const rig = new Rig(name);
      before(() => rig.start());
      afterEach(() => (rig.restoreHost(), rig.forgetHeard()));
      after(() => rig.stop());
      const recording = [captureTests, readingTests, historyTests, pauseTests];
      for (const tests of [recallTests, ...recording, unchangedTests, outageTests, trustTests]) tests(rig);
    });
  }
});
