// Lays out a small graph in layers, from the top down. Nodes take the even layers, and the labels
// of links the odd ones, so that no label can cover another.

const ACROSS = 16;
const DOWN = 19;
const MARGIN = 4;
const SWEEPS = 8;

// Every box has a width and a height, and gets an x and a y for its centre. A link is
// {from, to, label}, and gets a route of boxes. A link with no label leads to a note.
function layOut(nodes, links) {
  (hasRing(links) ? assignRing : assignLayers)(nodes, links);
  const boxes = new Set(nodes);
  for (const link of links) {
    link.route = routeOf(link);
    for (const box of link.route) boxes.add(box);
  }
  const layers = [];
  for (const box of boxes) {
    box.neighbours = [];
    (layers[box.layer] ??= []).push(box);
  }
  for (const { route } of links) {
    route.slice(1).forEach((box, place) => {
      box.neighbours.push(route[place]);
      route[place].neighbours.push(box);
    });
  }
  const rows = layers.filter(Boolean);
  arrange(rows);
  const left = Math.min(...[...boxes].map((box) => box.x - box.width / 2));
  for (const box of boxes) box.x += MARGIN - left;
  let top = MARGIN;
  for (const row of rows) {
    const height = Math.max(...row.map((box) => box.height));
    for (const box of row) box.y = top + height / 2;
    top += height + DOWN;
  }
  const right = Math.max(...[...boxes].map((box) => box.x + box.width / 2));
  return { width: right + MARGIN, height: top - DOWN + MARGIN };
}

// Whether a cycle of three or more nodes remains once the loose ends are cut off.
function hasRing(links) {
  const joins = links.filter((link) => link.label && link.from !== link.to);
  const others = (node) =>
    new Set(joins.flatMap(({ from, to }) => (from === node ? [to] : to === node ? [from] : [])));
  const kept = joins.filter(({ from, to }) => others(from).size > 1 && others(to).size > 1);
  return kept.length === joins.length ? kept.length > 0 : hasRing(kept);
}

// Layers by distance from the first node, so that a cycle runs down one side and up the other.
function assignRing(nodes, links) {
  const order = new Set();
  const touching = (node) => links.filter(({ from, to }) => from === node || to === node);
  const across = (link, node) => (link.from === node ? link.to : link.from);
  for (const start of nodes) {
    order.add(start);
    for (const node of order) for (const link of touching(node)) order.add(across(link, node));
  }
  for (const node of order) {
    const above = touching(node).filter((link) => across(link, node).layer !== undefined);
    const layers = above.map((link) => across(link, node).layer + (link.label ? 2 : 1));
    node.layer = Math.max(0, ...layers);
  }
}

function assignLayers(nodes, links) {
  // In reverse order of finishing, only the links that close a cycle point back.
  const order = [];
  const seen = new Set();
  function visit(node) {
    if (seen.has(node)) return;
    seen.add(node);
    for (const link of links) if (link.from === node) visit(link.to);
    order.unshift(node);
  }
  nodes.forEach(visit);
  const forward = links.filter((link) => order.indexOf(link.from) < order.indexOf(link.to));
  const length = (link) => (link.label ? 2 : 1);
  for (const node of order) {
    const above = forward.filter((link) => link.to === node);
    node.layer = Math.max(0, ...above.map((link) => link.from.layer + length(link)));
  }
  for (const node of order.filter((each) => each.layer === 0)) {
    const below = forward.filter((link) => link.from === node && link.label);
    if (!below.length || links.some((link) => link.to === node)) continue;
    node.layer = Math.min(...below.map((link) => link.to.layer)) - 2;
    for (const link of links) if (link.from === node && !link.label) link.to.layer = node.layer + 1;
  }
}

function routeOf({ from, to, label }) {
  if (!label) return [from, to];
  if (from === to) return [from, Object.assign(label, { layer: from.layer + 1 }), to];
  const steps = Math.abs(to.layer - from.layer);
  const labelled = 2 * Math.floor(steps / 4) + 1;
  const between = Array.from({ length: steps - 1 }, (_, place) =>
    Object.assign(place + 1 === labelled ? label : { width: 8, height: 0 }, {
      layer: from.layer + (place + 1) * Math.sign(to.layer - from.layer),
    }),
  );
  return [from, ...between, to];
}

// Moves each box towards its neighbours: first those above or below in turn, then all.
function arrange(rows) {
  for (const row of rows) spread(row.map((box) => Object.assign(box, { wish: 0 })));
  for (let sweep = 0; sweep < 3 * SWEEPS; sweep++) {
    const direction = sweep % 2 ? -1 : 1;
    const isOrdering = sweep < SWEEPS;
    for (const row of direction > 0 ? rows : [...rows].reverse()) {
      for (const box of row) {
        const pulling = box.neighbours.filter(
          (other) => !isOrdering || other.layer === box.layer - direction,
        );
        const sum = pulling.reduce((total, other) => total + other.x, 0);
        box.wish = pulling.length ? sum / pulling.length : box.x;
      }
      if (isOrdering) row.sort((one, other) => one.wish - other.wish);
      spread(row);
    }
  }
}

// Puts the boxes of a row as near to their wishes as they can be without touching.
function spread(row) {
  const blocks = [];
  let offset = 0;
  for (const box of row) {
    box.offset = offset + box.width / 2;
    offset += box.width + ACROSS;
    let block = { boxes: [box], shift: box.wish - box.offset };
    while (blocks.length && blocks.at(-1).shift > block.shift) {
      const boxes = [...blocks.pop().boxes, ...block.boxes];
      const total = boxes.reduce((sum, each) => sum + each.wish - each.offset, 0);
      block = { boxes, shift: total / boxes.length };
    }
    blocks.push(block);
  }
  for (const { boxes, shift } of blocks) for (const box of boxes) box.x = box.offset + shift;
}
