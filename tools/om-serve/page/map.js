// The Map view: the people, tools and places that memories name. Those that are named together are drawn
// close.
import { get } from "./api.js";
import { byId, h, heading, notice, svg } from "./dom.js";
import { listMemories, projectChoice } from "./memories.js";
import { CATEGORIES, link, memories } from "./words.js";

/**
 * @import {Visit} from "./api.js"
 * @typedef {{name: string, count: number, category: string}} Entity
 * @typedef {{from: number, to: number, count: number}} Link
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 */

/** Calls `visit` for each pair, with the offset from the first to the second.
 * @param {Box[]} boxes @param {(a: Box, b: Box, dx: number, dy: number) => void} visit */
function eachPair(boxes, visit) {
  for (const [at, a] of boxes.entries())
    for (const b of boxes.slice(at + 1)) visit(a, b, b.x - a.x, b.y - a.y);
}

/** @param {Box} a @param {Box} b @param {number} dx @param {number} dy */
function pushApart(a, b, dx, dy) {
  a.x -= dx;
  a.y -= dy;
  b.x += dx;
  b.y += dy;
}

/**
 * A deterministic force-directed layout: links attract, boxes repel, and all stay within the bounds.
 * @param {Box[]} boxes @param {Link[]} links @param {number} width @param {number} height
 */
function arrange(boxes, links, width, height) {
  const spacing = Math.min(Math.sqrt((width * height) / boxes.length), 170);
  const degrees = boxes.map((_, at) => links.filter(({ from, to }) => from === at || to === at).length);
  for (const [at, box] of boxes.entries()) {
    const [radius, goldenAngle] = [Math.sqrt(at / boxes.length) / 3, 2.39996];
    box.x = width * (0.5 + radius * Math.cos(at * goldenAngle));
    box.y = height * (0.5 + radius * Math.sin(at * goldenAngle));
  }
  for (let round = 0; round < 400; round++) {
    const heat = Math.max(1 - round / 340, 0);
    for (const { from, to } of links) {
      const [a, b] = [boxes[from], boxes[to]];
      const slack = 1 - Math.min((0.7 * spacing) / Math.hypot(b.x - a.x, b.y - a.y), 1);
      const pull = (-0.4 * heat * slack) / Math.min(degrees[from], degrees[to]);
      pushApart(a, b, (b.x - a.x) * pull, (b.y - a.y) * pull);
    }
    eachPair(boxes, (a, b, dx, dy) => {
      const push = (0.02 * heat * spacing ** 2) / Math.max(dx ** 2 + dy ** 2, 400);
      pushApart(a, b, dx * push, dy * push);
      // Boxes may overlap in the early rounds, so that the layout can untangle.
      const overX = (a.width + b.width) / 2 - Math.abs(dx);
      const overY = (a.height + b.height) / 2 - Math.abs(dy);
      if (heat > 0.5 || overX <= 0 || overY <= 0) return;
      if (overX < overY) pushApart(a, b, (dx < 0 ? -overX : overX) / 2, 0);
      else pushApart(a, b, 0, (dy < 0 ? -overY : overY) / 2);
    });
    for (const box of boxes) {
      box.x += (width / 2 - box.x) * 0.1 * heat * (height / width) ** 0.5;
      box.y += (height / 2 - box.y) * 0.1 * heat * (width / height) ** 0.5;
      box.x = Math.min(Math.max(box.x, box.width / 2), width - box.width / 2);
      box.y = Math.min(Math.max(box.y, box.height / 2), height - box.height / 2);
    }
  }
}

/** @param {Visit} visit */
export async function mapView(visit) {
  const { params, signal } = visit;
  const project = params.get("project");
  const width = byId("view").clientWidth;
  const height = 480;
  /** @type {{entities: Entity[], links: Link[]}} */
  const graph = await get("entities", { project, limit: Math.min(Math.round(width / 22), 44) }, signal);
  const { entities } = graph;
  const title = heading(
    "Map",
    "The people, tools and places that your memories name most",
    projectChoice(visit),
  );
  if (entities.length === 0 && !params.has("entity")) {
    return [title, notice("map", "Nothing to draw yet", "Names appear here as memories mention them.")];
  }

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

  const lines = links.map(({ from, to, count }) =>
    svg("line", {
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
        "data-category": category,
        "--x": x(at),
        "--y": y(at),
        "--size": `${sizes[at]}px`,
        "aria-label": `${name}, ${memories(count)}`,
        onclick: () => choose(chosen === name ? null : name),
      },
      h("span", {}, name),
    ),
  );
  const details = h("section", { "aria-live": "polite" });
  /** @type {string | null} */
  let chosen = null;

  /** @param {string | null} entity */
  async function choose(entity) {
    chosen = entity;
    const index = entities.findIndex(({ name }) => name === entity);
    const touches = (/** @type {Link} */ { from, to }) => from === index || to === index;
    const near = new Set([index, ...graph.links.filter(touches).flatMap(({ from, to }) => [from, to])]);
    for (const [at, line] of lines.entries()) line.classList.toggle("lit", touches(links[at]));
    for (const [at, node] of nodes.entries()) {
      node.setAttribute("aria-pressed", String(at === index));
      node.classList.toggle("far", index >= 0 && !near.has(at));
    }
    history.replaceState(null, "", link("map", { project, entity }));
    if (entity === null)
      return details.replaceChildren(h("p", { class: "keys" }, "Choose a name to see what is known of it."));
    const { total, list } = await listMemories({ entity, project }, signal);
    if (chosen === entity) details.replaceChildren(h("h2", {}, `${entity} · ${memories(total)}`), list);
  }
  await choose(params.get("entity"));

  const legend = Object.entries(CATEGORIES)
    .filter(([name]) => entities.some(({ category }) => category === name))
    .map(([name, { all }]) => h("span", { class: "tag", "data-category": name }, all));
  const drawing = h(
    "div",
    { class: "map", "--height": `${height}px` },
    svg("svg", { "aria-hidden": "true" }, ...lines),
    ...nodes,
  );
  return [title, h("figure", { class: "panel flush" }, drawing, h("figcaption", {}, ...legend)), details];
}
