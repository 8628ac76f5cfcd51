// Tests the page in Chromium. Each browser has a file, so that they run side by side.
import { testPageIn } from "./page/suite.mjs";

testPageIn("chromium");
