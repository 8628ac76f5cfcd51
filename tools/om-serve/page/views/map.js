// The Map view: the people, tools and places that memories name. Those that are named together are drawn
// close.
import { get } from "../core/api.js";
import { refine } from "../core/screen.js";
import { projectFilter } from "../parts/controls.js";
import { byId, h, svg } from "../parts/dom.js";
import { arrange } from "../parts/layout.js";
import { advice, heading, notice, section } from "../parts/widgets.js";
import { CATEGORIES, memories } from "../parts/words.js";
import { listMemories } from "./memories.js";

/**
 * @import {View} from "../core/types.js"
 * @import {Link} from "../parts/layout.js"
 * @typedef {{entities: {name: string, count: number, category: string}[], links: Link[]}} Graph
 */

/** @param {Graph} graph @param {string | null} chosen @param {number} width */
function figure(graph, chosen, width) {
  const { entities } = graph;
  const height = 480;
  const links = graph.links.toSorted((a, b) => b.count - a.count).slice(0, 2 * entities.length);
  const sizes = entities.map(({ count }) => 14 + 24 * Math.sqrt((count - 1) / entities[0].count));
  const boxes = entities.map(({ name }, at) => ({
    x: 0,
    y: 0,
    width: Math.min(Math.max(name.length * 7.5, 32), 130) + 14,
    height: sizes[at] + 44,
  }));
  arrange(boxes, links, width, height);
  const x = (/** @type {number} */ at) => `${(100 * boxes[at].x) / width}%`;
  const y = (/** @type {number} */ at) => `${(100 * boxes[at].y) / height}%`;

  const index = entities.findIndex(({ name }) => name === chosen);
  const touches = (/** @type {Link} */ { from, to }) => from === index || to === index;
  const near = new Set([index, ...graph.links.filter(touches).flatMap(({ from, to }) => [from, to])]);

  const lines = links.map(({ from, to, count }) =>
    svg("line", {
      class: touches({ from, to, count }) && "lit",
      x1: x(from),
      y1: y(from),
      x2: x(to),
      y2: y(to),
      "stroke-width": 1 + (2 * (count - 1)) / links[0].count,
    }),
  );
  const nodes = entities.map(({ name, count, category }, at) =>
    h(
      "button",
      {
        class: index >= 0 && !near.has(at) && "far",
        "aria-pressed": String(at === index),
        "data-key": `entity ${at}`,
        "data-category": category,
        "--x": x(at),
        "--y": y(at),
        "--size": `${sizes[at]}px`,
        "aria-label": `${name}, ${memories(count)}`,
        onclick: () => refine({ entity: at === index ? null : name, shown: null }),
      },
      h("span", {}, name),
    ),
  );
  const legend = Object.entries(CATEGORIES)
    .filter(([name]) => entities.some(({ category }) => category === name))
    .map(([name, { all }]) => h("span", { class: "tag", "data-category": name }, all));
  const drawing = h(
    "div",
    { class: "map", "--height": `${height}px` },
    svg("svg", { "aria-hidden": "true" }, ...lines),
    ...nodes,
  );
  return h("figure", { class: "panel flush" }, drawing, h("figcaption", {}, ...legend));
}

/** @type {View} */
export async function mapView({ params, signal }) {
  const [project, entity] = [params.get("project"), params.get("entity")];
  const width = byId("view").clientWidth;
  const [graph, known] = await Promise.all([
    get("entities", { project, limit: Math.min(Math.round(width / 22), 44) }, signal),
    entity === null ? null : listMemories({ entity, project }, signal),
  ]);
  const title = heading(
    "Map",
    "The people, tools and places that your memories name most",
    projectFilter("All projects"),
  );
  if (graph.entities.length === 0 && !known)
    return [title, notice("map", "Nothing to draw yet", "Names appear here as memories mention them.")];
  return [
    title,
    figure(graph, entity, width),
    known
      ? section(`${entity} · ${memories(known.total)}`, ...known.content)
      : h("section", {}, advice("Choose a name to see what is known of it.")),
  ];
}
