// The page's entry point: navigation, the search box, and routing from addresses to views.
import { activityView } from "./activity.js";
import { get, saved, store } from "./api.js";
import { moveFocus } from "./cards.js";
import { askToWrite } from "./dialogs.js";
import { byId, guarded, h, heading, icon, notice, select, toast } from "./dom.js";
import { healthView } from "./health.js";
import { mapView } from "./map.js";
import { memoriesView, searchView } from "./memories.js";
import { reviewView } from "./review.js";
import { conversationView, historyView } from "./sources.js";
import { CATEGORIES, link, number, projectName } from "./words.js";

/**
 * @import {Overview, Visit} from "./api.js"
 * @import {Child, Icon} from "./dom.js"
 */

/** @type {Map<string, (visit: Visit) => Promise<Node[]>>} */
const VIEWS = new Map([
  ["", memoriesView],
  ["search", searchView],
  ["review", reviewView],
  ["activity", activityView],
  ["map", mapView],
  ["health", healthView],
  ["memory", historyView],
  ["conversation", conversationView],
]);

/** @type {[view: string, icon: Icon, label: string][]} */
const TABS = [
  ["", "memories", "Memories"],
  ["review", "review", "Review"],
  ["activity", "activity", "Activity"],
  ["map", "map", "Map"],
  ["health", "health", "Health"],
];

const MOST_PROJECTS = 8;
const search = /** @type {HTMLInputElement} */ (byId("search"));
const view = byId("view");
const badge = h("span", { class: "badge", hidden: true });
const profiles = h("span");
let leaving = new AbortController();
/** @type {Promise<Overview>} */
let overview;

function markCurrent() {
  const here = location.hash || link("");
  for (const tab of document.querySelectorAll("nav a")) {
    const href = tab.getAttribute("href");
    const current = href === here || href === here.split("?")[0];
    tab.setAttribute("aria-current", current ? "page" : "false");
  }
}

/** @param {Overview} counts */
function drawGroups({ categories, projects, profile, profiles: names }) {
  /** @param {string} href @param {Child} label @param {number} count */
  const row = (href, label, count) => h("a", { href }, label, h("span", { class: "count" }, number(count)));
  /** @param {string} title @param {HTMLElement[]} rows */
  const group = (title, rows) => (rows.length > 0 ? [h("p", {}, title), ...rows] : []);
  const categoryRows = Object.entries(CATEGORIES).flatMap(([category, { all }]) =>
    categories
      .filter(({ name }) => name === category)
      .map(({ count }) =>
        row(link("", { category }), h("span", { class: "tag", "data-category": category }, all), count),
      ),
  );
  const projectRows = projects
    .filter(({ name }) => name !== "")
    .slice(0, MOST_PROJECTS)
    .map(({ name, count }) =>
      row(link("", { project: name }), h("span", { title: name }, projectName(name)), count),
    );
  byId("groups").replaceChildren(...group("Categories", categoryRows), ...group("Projects", projectRows));
  markCurrent();

  const choose = (/** @type {string} */ name) => (saved.set("profile", name), location.assign("/"));
  if (names.length > 1)
    profiles.replaceChildren(
      select(
        "Profile",
        names.map((name) => [name, name]),
        profile,
        choose,
      ),
    );
}

/** Fetches the counts again. Errors are shown by the view, which awaits the same request. */
function refresh() {
  overview = get("overview");
  overview
    .then(async (counts) => {
      drawGroups(counts);
      const total = counts.suggested + (await get("review", { limit: 0 })).total;
      badge.hidden = total === 0;
      badge.textContent = total > 999 ? "999+" : total;
    })
    .catch(() => {});
}

/** Shows the view that the address names. The previous view stays until the new one is ready. */
async function render() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [name, query] = location.hash.slice("#/".length).split("?");
  const params = new URLSearchParams(query);
  const words = name === "search" ? (params.get("q") ?? "") : "";
  if (search.value.trim() !== words.trim()) search.value = words;
  markCurrent();
  view.setAttribute("aria-busy", "true");

  const content = await overview
    .catch(() => (refresh(), overview))
    .then((counts) => (VIEWS.get(name) ?? memoriesView)({ params, overview: counts, signal }))
    .catch((error) => [
      heading("That did not work", null),
      notice("warning", "Nothing to show", error.message),
    ]);
  if (signal.aborted) return;

  // If a select element caused this render, it keeps the focus, so that the arrow keys still step through it.
  const choice = document.activeElement?.matches("main select") && document.activeElement.ariaLabel;
  view.replaceChildren(...content);
  view.removeAttribute("aria-busy");
  // The search words are kept out of the window's title.
  document.title = `${name === "search" ? "Search" : view.querySelector("h1")?.textContent} · OneMemory`;
  scrollTo(0, 0);
  if (document.activeElement === search) return;
  const target = view.querySelector(choice ? `select[aria-label="${choice}"]` : "[data-first]");
  if (target instanceof HTMLElement) target.focus();
  else view.focus({ preventScroll: true });
}

let typing = 0;
function onSearch() {
  const address = search.value.trim() ? link("search", { q: search.value }) : link("");
  // A search adds one history entry, not one for each keystroke.
  history[location.hash.startsWith(link("search")) ? "replaceState" : "pushState"](null, "", address);
  render();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof Element))
    return;
  if (target === search || target === view) {
    const down = target === search ? ["ArrowDown", "Enter"] : ["j"];
    if (down.includes(key) && moveFocus(null, 1)) event.preventDefault();
  }
  if (target.closest("input, textarea, select, dialog")) return;
  if (key === "u") document.getElementById("undo")?.click();
  if (key === "/") {
    event.preventDefault();
    search.focus();
    search.select();
  }
}

async function add() {
  const { projects } = await overview;
  if (!(await askToWrite(null, projects))) return;
  toast("Remembered.");
  await render();
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark";
  saved.set("theme", (document.documentElement.dataset.theme = other === system ? "" : other));
}

// The link that om-serve prints contains the token. Save it and remove it from the address bar.
const token = new URLSearchParams(location.search).get("token");
if (token) {
  saved.set("token", token);
  history.replaceState(null, "", `/${location.hash}`);
}
document.documentElement.dataset.theme = saved.get("theme") ?? "";

byId("views").append(
  ...TABS.map(([name, picture, label]) =>
    h("a", { href: link(name) }, icon(picture), label, name === "review" && badge),
  ),
);
const themeLabel = "Switch between light and dark";
byId("settings").append(
  h("button", { onclick: switchTheme, "aria-label": themeLabel, title: themeLabel }, icon("theme")),
);
search.before(icon("search"));
search.parentElement?.after(
  profiles,
  h("button", { class: "button primary", onclick: add }, icon("add"), "Add"),
);

search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(onSearch, 60);
});
byId("skip").addEventListener("click", () => view.focus());
store.addEventListener("change", refresh);
addEventListener("focus", refresh);
addEventListener("keydown", guarded(onKey));
addEventListener("hashchange", () => (refresh(), render()));
refresh();
render();
