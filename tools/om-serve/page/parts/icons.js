// The icons, each one path on a grid of 24 by 24.
import { svg } from "./dom.js";

const ICONS = {
  memories: "M5 5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0-2 2zM5 19a2 2 0 0 0 2 2h12M9 7.5h6",
  review: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  activity: "M5 20v-7M12 20V5M19 20V10",
  map: "M4 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0M16 6a2 2 0 1 0 4 0 2 2 0 0 0-4 0M10 17a3 3 0 1 0 6 0 3 3 0 0 0-6 0M7 9l4 5.5M17 8l-3 6M8 7l8-1",
  health: "M3 12h4l3-7 4 14 3-7h4",
  projects: "M3.5 6.5a1 1 0 0 1 1-1h5l2 2.5h8a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-15a1 1 0 0 1-1-1z",
  briefing: "M6 3h8l4.5 4.5V21H6zM9.5 12h5.5M9.5 16h5.5M13.5 3v5h5",
  everywhere:
    "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 0 0-17 0M3.5 12h17M12 3.5c-4.5 4.5-4.5 12.5 0 17 4.5-4.5 4.5-12.5 0-17",
  dismiss: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 0 0-14 0M16 16l4.5 4.5",
  add: "M12 5v14M5 12h14",
  keep: "M5 12.5l4.5 4.5L19 7.5",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  pin: "M8 4h8M9.5 4v6L6 14.5h12L14.5 10V4M12 14.5V21",
  archive: "M3.5 5h17v4h-17zM5 9v10h14V9M10 13h4",
  restore: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  forget: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5",
  history: "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 0 0-17 0M12 7.5V12l3 2",
  chat: "M4 5h16v11h-9l-4.5 4v-4H4z",
  theme: "M4 12a8 8 0 1 0 16 0 8 8 0 0 0-16 0M12 4v16M12 9l4-3.5M12 13.5L19 8M12 18l8-6",
  warning: "M12 4l9 16H3zM12 10v4.5M12 17.2v.3",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
