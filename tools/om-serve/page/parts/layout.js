// Places the boxes of a graph so that linked ones are close and none overlap.

/**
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
export function arrange(boxes, links, width, height) {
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
