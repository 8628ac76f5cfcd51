// The page's entry point. core/ keeps the screen in step with the address and the store, views/ has one file for
// each screen, and parts/ has what they are built from.
import { here } from "./core/address.js";
import { Trouble } from "./core/api.js";
import { undo } from "./core/changes.js";
import { listenForInput } from "./core/input.js";
import { saved } from "./core/saved.js";
import { start } from "./core/screen.js";
import { byId } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { drawMenu, startMenu } from "./parts/menu.js";
import { focusSearch, startSearchBox } from "./parts/search-box.js";
import { toast } from "./parts/toast.js";
import { askToAdd } from "./parts/writing.js";
import { activityView } from "./views/activity.js";
import { briefingView } from "./views/briefing.js";
import { conversationView } from "./views/conversation.js";
import { healthView } from "./views/health.js";
import { historyView } from "./views/history.js";
import { mapView } from "./views/map.js";
import { memoriesView } from "./views/memories.js";
import { projectsView } from "./views/projects.js";
import { reviewView } from "./views/review.js";
import { searchView } from "./views/search.js";

/** @type {Map<string, import("./core/types.js").View>} */
const VIEWS = new Map([
  ["activity", activityView],
  ["briefing", briefingView],
  ["conversation", conversationView],
  ["health", healthView],
  ["map", mapView],
  ["memory", historyView],
  ["projects", projectsView],
  ["review", reviewView],
  ["search", searchView],
]);

// The link that om-serve prints contains the token. Save it and remove it from the address bar.
const token = new URLSearchParams(location.search).get("token");
if (token) {
  saved.set("token", token);
  history.replaceState(null, "", `/${location.hash}`);
}

// Whatever a click or a key could not do ends here.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Trouble)) return;
  event.preventDefault();
  toast(event.reason.message);
});

byId("skip").addEventListener("click", () => byId("view").focus());
byId("add").prepend(icon("add"));
byId("add").addEventListener("click", askToAdd);
startMenu();
startSearchBox();
listenForInput({ u: undo, "/": focusSearch });
start((visit) => {
  drawMenu();
  return (VIEWS.get(here().view) ?? memoriesView)(visit);
});
