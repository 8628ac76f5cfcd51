// Tests the page in Firefox. Each browser has a file, so that they run side by side.
import { testPageIn } from "./page/suite.mjs";

testPageIn("firefox");
