// The menu beside the views: the views, the categories and latest projects, the profile and the theme.
import { here, link } from "../core/address.js";
import { saved } from "../core/saved.js";
import { overview, projects } from "../core/summary.js";
import { byId, h } from "./dom.js";
import { icon } from "./icons.js";
import { options } from "./widgets.js";
import { CATEGORIES, number } from "./words.js";

/**
 * @import {Query} from "../core/types.js"
 * @import {Child} from "./dom.js"
 * @import {Icon} from "./icons.js"
 */

const MOST_PROJECTS = 6;

/** Replaces a part of the menu only if it differs, so that it keeps the focus. @param {string} id @param {Child[]} content */
function update(id, ...content) {
  const part = h("div", {}, ...content);
  if (!part.isEqualNode(byId(id).firstChild)) byId(id).replaceChildren(part);
}

/** @param {string} view @param {Icon} picture @param {string} label @param {Query} [query] @param {Child} [badge] */
const tab = (view, picture, label, query, badge) =>
  h(
    "a",
    { href: link(view, query), "aria-current": here().view === view && "page" },
    icon(picture),
    label,
    badge,
  );

function reviewTab() {
  const { suggested, review } = overview;
  const waiting = suggested + review;
  const badge = waiting > 0 && h("span", { class: "badge" }, waiting > 999 ? "999+" : String(waiting));
  return tab("review", "review", "Review", { list: suggested === 0 && review > 0 ? "changes" : null }, badge);
}

/** @param {string} view @param {string} name @param {string} value @param {Child[]} content */
function row(view, name, value, ...content) {
  const isCurrent = here().view === view && here().params.get(name) === value;
  return h("a", { href: link(view, { [name]: value }), "aria-current": isCurrent && "true" }, ...content);
}

/** @param {string} title @param {Child[]} rows */
const group = (title, rows) => (rows.length > 0 ? [h("p", {}, title), ...rows] : []);

function groups() {
  const categories = Object.entries(CATEGORIES).flatMap(([category, { all }]) => {
    const count = overview.categories.find(({ name }) => name === category)?.count;
    const label = h("span", { class: "tag", "data-category": category }, all);
    return count ? row("", "category", category, label, h("span", { class: "count" }, number(count))) : [];
  });
  const latest = projects
    .slice(0, MOST_PROJECTS)
    .map(({ path, name }) => row("projects", "project", path, h("span", { title: path }, name)));
  return [...group("Categories", categories), ...group("Latest projects", latest)];
}

function drawProfiles() {
  const menu = /** @type {HTMLSelectElement} */ (byId("profile"));
  const names = new Set([...overview.profiles, overview.profile]);
  menu.hidden = names.size < 2;
  if ([...menu.options].map(({ value }) => value).join() !== [...names].join()) {
    menu.replaceChildren(
      ...options(
        [...names].map((name) => [name, name]),
        overview.profile,
      ),
    );
  }
  menu.value = overview.profile;
}

export function drawMenu() {
  byId("home").setAttribute("href", link(""));
  update(
    "views",
    tab("", "memories", "Memories"),
    reviewTab(),
    tab("projects", "projects", "Projects"),
    tab("briefing", "briefing", "Briefing"),
    tab("activity", "activity", "Activity"),
    tab("map", "map", "Map"),
    tab("health", "health", "Health"),
  );
  update("groups", ...groups());
  drawProfiles();
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (document.documentElement.dataset.theme || system) === "dark" ? "light" : "dark";
  saved.set("theme", (document.documentElement.dataset.theme = other === system ? "" : other));
}

export function startMenu() {
  document.documentElement.dataset.theme = saved.get("theme") ?? "";
  byId("theme").append(icon("theme"));
  byId("theme").addEventListener("click", switchTheme);
  byId("profile").addEventListener("change", ({ target }) => {
    // A memory or a chat belongs to one profile, so its view cannot be carried over.
    const view = ["memory", "conversation", "search"].includes(here().view) ? "" : here().view;
    location.hash = link(view, { profile: /** @type {HTMLSelectElement} */ (target).value });
  });
}
