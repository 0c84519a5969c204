// Draws a witness as PROV is usually drawn: an entity is a yellow ellipse, an activity a blue
// rectangle, and an agent an orange house.

const KIND_NAMES = {
  agent: "agent",
  entity: "entity",
  activity: "activity",
  relation: "qualified relation",
  time: "instant or interval",
  other: "other node",
};
const LINE = 16;
const ROOF = 10;
const ARROW = 8;
const LOOP = 20;
const LONGEST_NAME = 28;
const LONGEST_VALUE = 36;
const LEAST_SCALE = 0.75;

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12px ${getComputedStyle(document.documentElement).getPropertyValue("--mono")}`;
const widthOf = (text) => ruler.measureText(text).width;

function clipped(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  return `${letters.slice(0, most - 11).join("")}…${letters.slice(-10).join("")}`;
}

// The statements beside the drawing have each name in full.
const shortName = (name) => clipped(name.replace(/^<.*([/#][^/#]+\/?)>$/, "…$1"), LONGEST_NAME);

// The pairs of drawn nodes that are joined through the statements which are left out.
function bridges(leftOut, drawn, data) {
  const parents = new Map();
  function root(term) {
    let top = term;
    while (parents.has(top)) top = parents.get(top);
    for (let at = term, next; at !== top; at = next) {
      next = parents.get(at);
      parents.set(at, top);
    }
    return top;
  }
  const links = leftOut.filter(([, p, object]) => !data.typing.has(p) && !data.literals.has(object));
  for (const [subject, , object] of links) {
    if (root(subject) !== root(object)) parents.set(root(object), root(subject));
  }
  const stretches = new Map();
  for (const [subject, , object] of links) {
    const stretch = stretches.get(root(subject)) ?? { size: 0, starts: [], ends: [] };
    stretches.set(root(subject), stretch);
    stretch.size++;
    if (drawn.has(subject)) stretch.starts.push(subject);
    if (drawn.has(object)) stretch.ends.push(object);
  }
  return [...stretches.values()]
    .map(({ size, starts, ends }) => [[...new Set([...starts, ...ends])], size])
    .filter(([joined]) => joined.length > 1)
    .map(([joined, size]) => [drawn.get(joined[0]), drawn.get(joined.at(-1)), size]);
}

function graphOf(triples, leftOut, focus, data) {
  const nodes = new Map();
  const links = [];
  function node(term, kinds = []) {
    if (!nodes.has(term)) {
      const name = data.texts[term];
      nodes.set(term, { name, isFocus: term === focus, kinds: new Set(), lines: [] });
    }
    for (const kind of kinds) nodes.get(term).kinds.add(kind);
    return nodes.get(term);
  }
  if (triples.some(([subject]) => subject === focus)) node(focus);
  for (const [subject, property, object] of triples) {
    const from = node(subject, data.subjects[property]);
    const name = shortName(data.texts[property]);
    if (data.typing.has(property)) {
      node(subject, data.instances[object]);
      from.lines.push({ text: `a ${shortName(data.texts[object])}` });
    } else if (data.literals.has(object)) {
      const value = clipped(data.texts[object].replace(/"\^\^[^"]*$/, '"'), LONGEST_VALUE);
      from.lines.push({ text: name, role: "key" }, { text: value });
    } else {
      const to = node(object, data.objects[property]);
      const same = links.find((link) => link.from === from && link.to === to);
      if (same) same.label.lines.push({ text: name });
      else links.push({ from, to, label: { lines: [{ text: name }] } });
    }
  }
  for (const [from, to, size] of bridges(leftOut, nodes, data)) {
    const lines = [{ text: plural(size, "more statement") }];
    links.push({ from, to, label: { lines }, isAbridged: true });
  }
  return { nodes: [...nodes.values()], links };
}

function sizeNode(node) {
  // An entity that is an activity too, which is a fault, shows as an ellipse in a rectangle.
  const isBoth = node.kinds.has("entity") && node.kinds.has("activity");
  const kind = Object.keys(KIND_NAMES).find((each) => node.kinds.has(each)) ?? "other";
  node.shapes = isBoth ? ["activity", "entity"] : [kind];
  node.text = shortName(node.name);
  const isRound = node.shapes.includes("entity");
  node.width = Math.max(56, widthOf(node.text) * (isRound ? 1.1 : 1) + (isBoth ? 40 : 24));
  node.height = isBoth || kind === "agent" ? 40 : 32;
}

function sizeLines(box, padding) {
  box.width = Math.max(...box.lines.map((line) => widthOf(line.text))) + 2 * padding + 6;
  box.height = LINE * box.lines.length + padding * 2;
  return box;
}

function shape(kind, width, height) {
  const [x, y, style] = [width / 2, height / 2, { class: `shape ${kind}` }];
  if (kind === "entity") return svg("ellipse", { ...style, rx: x, ry: y });
  if (kind === "agent") {
    const eaves = Math.min(ROOF - y, 0);
    const points = `0,${-y} ${x},${eaves} ${x},${y} ${-x},${y} ${-x},${eaves}`;
    return svg("polygon", { ...style, points });
  }
  const rx = { activity: 0, time: y }[kind] ?? height / 5;
  return svg("rect", { ...style, x: -x, y: -y, width, height, rx });
}

function drawNode(node) {
  const shapes = node.shapes.map((kind, n) => shape(kind, node.width - 8 * n, node.height - 8 * n));
  return svg(
    "g",
    { class: node.isFocus ? "node focus" : "node", transform: `translate(${node.x} ${node.y})` },
    svg("title", {}, node.name),
    ...shapes,
    svg("text", { y: node.shapes[0] === "agent" ? ROOF / 2 : 0 }, node.text),
  );
}

function drawLines({ x, y, width, height, lines }, role) {
  const texts = lines.map((line, n) =>
    svg(
      "text",
      { x, y: y + LINE * (n - (lines.length - 1) / 2), class: line.role ?? "" },
      line.text,
    ),
  );
  const frame = svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 3 });
  return svg("g", { class: role }, frame, ...texts);
}

// Where a link that heads for `other` meets the outline of the box.
function port(box, other) {
  const [half, side] = [box.width / 2, Math.sign(other.y - box.y)];
  const dx = Math.max(-0.7 * half, Math.min(0.7 * half, (other.x - box.x) * 0.4));
  let dy = box.height / 2;
  if (box.shapes?.[0] === "entity") dy *= Math.sqrt(1 - (dx / half) ** 2);
  if (box.shapes?.[0] === "agent" && side < 0) dy -= (ROOF * Math.abs(dx)) / half;
  return { x: box.x + dx, y: box.y + side * dy };
}

// A Catmull-Rom spline through the points.
function curveThrough(points) {
  const at = (n) => points[Math.max(0, Math.min(points.length - 1, n))];
  const handle = (n, sign) =>
    ["x", "y"].map((axis) => at(n)[axis] + (sign * (at(n + 1)[axis] - at(n - 1)[axis])) / 6);
  const curves = points
    .slice(1)
    .map(({ x, y }, n) => `C${handle(n, 1)} ${handle(n + 1, -1)} ${x},${y}`);
  return `M${points[0].x},${points[0].y}${curves.join("")}`;
}

function drawLink({ from, to, route, label, isAbridged }) {
  const bends =
    from === to ? [-LOOP, LOOP].map((dx) => ({ x: label.x + dx, y: label.y })) : route.slice(1, -1);
  const [start, tip] = [port(from, bends[0] ?? to), port(to, bends.at(-1) ?? from)];
  if (!label) return svg("path", { class: "link loose", d: curveThrough([start, ...bends, tip]) });
  const angle = Math.atan2(tip.y - bends.at(-1).y, tip.x - bends.at(-1).x);
  const base = { x: tip.x - ARROW * Math.cos(angle), y: tip.y - ARROW * Math.sin(angle) };
  const transform = `translate(${tip.x} ${tip.y}) rotate(${(angle * 180) / Math.PI})`;
  return svg(
    "g",
    {},
    svg("path", { class: isAbridged ? "link abridged" : "link", d: curveThrough([start, ...bends, base]) }),
    svg("polygon", { class: "head", points: `0,0 ${-ARROW},-4 ${-ARROW},4`, transform }),
  );
}

function legend(nodes) {
  const entry = (kind, name, role = "") =>
    html(
      "span",
      {},
      svg(
        "svg",
        { viewBox: "-9 -6 18 12", width: 18, height: 12, class: role, "aria-hidden": true },
        shape(kind, 18, 12),
      ),
      name,
    );
  const kinds = Object.keys(KIND_NAMES).filter((kind) =>
    nodes.some((n) => n.shapes.includes(kind)),
  );
  return html(
    "figcaption",
    {},
    ...kinds.map((kind) => entry(kind, KIND_NAMES[kind])),
    nodes.some((node) => node.isFocus) && entry("other", "at fault", "focus"),
  );
}

function drawWitness(triples, leftOut, focus, data) {
  const { nodes, links } = graphOf(triples, leftOut, focus, data);
  nodes.forEach(sizeNode);
  const labels = links.map((link) => sizeLines(link.label, 0));
  const noted = nodes.filter((node) => node.lines.length);
  const notes = noted.map(({ lines }) => sizeLines({ lines }, 4));
  links.push(...noted.map((from, n) => ({ from, to: notes[n] })));
  const { width, height } = layOut([...nodes, ...notes], links);
  const described = nodes.map(
    (node) => `${node.name} (${node.shapes.map((kind) => KIND_NAMES[kind]).join(" and ")})`,
  );
  const drawing = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": `Diagram of ${described.join(", ")}`,
    },
    ...links.map(drawLink),
    ...labels.map((label) => drawLines(label, "label")),
    ...notes.map((note) => drawLines(note, "note")),
    ...nodes.map(drawNode),
  );
  drawing.style.minWidth = `${width * LEAST_SCALE}px`;
  const caption = legend(nodes);
  if (leftOut.length)
    caption.append(html("span", {}, `${thousands(leftOut.length)} statements are not drawn`));
  return html("figure", { class: "witness" }, html("div", { class: "drawing", tabindex: 0 }, drawing), caption);
}
