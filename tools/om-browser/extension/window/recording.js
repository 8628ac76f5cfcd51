// Shows whether the host answers and how each site is doing, with the switches that pause a site or the tab.
import { SITES } from "../sites.js";
import { byId, h, request, say } from "./dom.js";

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
];

/** @param {string} time */
function ago(time) {
  const passed = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => passed >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(passed / unit[1]), unit[0]) : "just now";
}

/** A switch that is on while recording. @param {string} name @param {boolean} isPaused @param {object} target */
function pauseSwitch(name, isPaused, target) {
  const box = h("input", { type: "checkbox", role: "switch", name, checked: !isPaused });
  box.addEventListener("change", () => request("pause", { ...target, paused: !box.checked }));
  const paused = h("small", { className: "paused" }, "Paused");
  return h("li", {}, h("label", {}, h("b", {}, name), box, paused));
}

/** @param {Element} row @param {string} text @param {string} className @param {string} [title] */
const caption = (row, text, className, title = "") =>
  row.firstElementChild?.append(h("small", { className, title }, text));

/** @param {import("./main.js").Chat | undefined} chat */
export async function showRecording(chat) {
  const status = request("status");
  const tab = { tabId: chat?.id, page: chat?.page };
  const pauses = await request("pauses", tab);
  const rows = SITES.map(({ name, origin }) => pauseSwitch(name, pauses.sites.includes(origin), { origin }));
  byId("sites").replaceChildren(...rows);
  if (chat) byId("tab").replaceChildren(pauseSwitch("This tab", pauses.tab, tab));

  const { host, backlog } = await status;
  const state = host.ok ? (host.paused ? "Paused by om-capture" : "Connected") : "Not connected";
  byId("host").textContent = state;
  byId("host").className = host.ok && !host.paused ? "well" : "trouble";
  if (backlog.count > 0) {
    byId("backlog").textContent =
      `${backlog.count} ${backlog.count === 1 ? "reply waits" : "replies wait"} to be saved`;
    if (host.ok && backlog.trouble) say(`Chats cannot be saved now. ${backlog.trouble}`, true);
  }

  for (const [index, { origin }] of SITES.entries()) {
    /** @type {import("../background/types.js").SiteStatus | undefined} */
    const site = host.sites?.find((/** @type {{origin: string}} */ each) => each.origin === origin);
    const last = site?.last_capture;
    if (site) caption(rows[index], last ? `Last saved ${ago(last)}` : "Nothing saved yet", "last", last);
    if (site && !site.understood) caption(rows[index], "Format not understood", "trouble", site.problem);
    if (site?.problem && origin === chat?.origin) say(site.problem, true);
    if (!(await chrome.permissions.contains({ origins: [`${origin}/*`] }))) {
      caption(
        rows[index],
        "Not allowed by the browser",
        "trouble",
        "Allow the site in the extension's settings.",
      );
    }
  }
}
