// Shows one finding: its message and place, and its witness as statements and as a picture.

const LONGEST_WITNESS = 12;
const HEAD = 5;
const TAIL = 3;
const UNNAMED = ["[]", "<urn:semantica-conformance:default-graph>"];

const batches = (flat, size) =>
  Array.from({ length: flat.length / size }, (_, n) => flat.slice(size * n, size * n + size));

const placesOf = (finding, texts) =>
  batches(finding.locations, 4).map(([file, line, column]) => `${texts[file]}:${line}:${column}`);

// By each statement's place in the witness. The heading has named the first file.
const shortPlacesOf = ({ locations }, texts) =>
  new Map(
    batches(locations, 4).map(([file, line, column, statement]) => [
      statement,
      `${file === locations[0] ? "" : `${texts[file]}:`}${line}:${column}`,
    ]),
  );

const termsOf = ([subject, property, object], { texts, typing }) => [
  texts[subject],
  typing.has(property) ? "a" : texts[property],
  `${texts[object]} .`,
];

const sampleLine = ({ unshown }) => `# ... and ${plural(unshown, "more statement")} like these`;

const ownFix = ({ remedy }, { texts }) =>
  remedy !== null && html("div", { class: "fix" }, html("b", {}, "Fix: "), texts[remedy]);

// A long witness keeps its ends on show, and the statements that were searched for.
function statementLines(finding, triples, data, isSought) {
  // Each term is an element, so that a long line breaks between terms.
  function line(triple, n) {
    const terms = termsOf(triple, data).flatMap((term) => [" ", html("span", {}, term)]);
    const marks = { class: isSought(triple) ? "sought" : "", "data-at": places.get(n) ?? "" };
    return html("span", marks, ...terms.slice(1));
  }
  const places = shortPlacesOf(finding, data.texts);
  const lines = html("pre");
  function fill(isWhole) {
    lines.replaceChildren();
    let [folded, found] = [0, 0];
    triples.forEach((triple, n) => {
      const isEnd = n < HEAD || n >= triples.length - TAIL;
      if (!(isWhole || isEnd || (isSought(triple) && found++ < LONGEST_WITNESS))) return folded++;
      if (folded) lines.append(html("span", {}, unfolder(folded)));
      folded = 0;
      lines.append(line(triple, n));
    });
    if (finding.unshown) lines.append(html("span", { class: "muted" }, sampleLine(finding)));
  }
  function unfolder(count) {
    const words = `Show ${plural(count, "more statement")}`;
    const button = html("button", { type: "button", class: "unfold" }, words);
    button.addEventListener("click", () => {
      fill(true);
      lines.tabIndex = -1;
      lines.focus({ preventScroll: true });
    });
    return button;
  }
  fill(triples.length <= LONGEST_WITNESS);
  return lines;
}

function evidence(finding, data, isSought) {
  const triples = batches(finding.witness, 3);
  const statements = html(
    "div",
    { class: "statements" },
    triples.length
      ? statementLines(finding, triples, data, isSought)
      : html("p", {}, "Focus: ", html("code", {}, data.texts[finding.focus])),
    ...finding.notes.map((note) => html("p", { class: "muted" }, data.texts[note])),
    ownFix(finding, data),
  );
  const [drawn, leftOut] =
    triples.length > LONGEST_WITNESS
      ? [[...triples.slice(0, HEAD), ...triples.slice(-TAIL)], triples.slice(HEAD, -TAIL)]
      : [triples, []];
  const diagram = finding.timeline
    ? drawTimeline(finding.timeline, data.texts)
    : triples.length && drawWitness(drawn, leftOut, finding.focus, data);
  return html("div", { class: "evidence" }, statements, diagram);
}

// [node, place]. A message that a user wrote need not name its node.
function heading(finding, data, isUsers) {
  const [node, [location]] = [data.texts[finding.focus], placesOf(finding, data.texts)];
  const { name } = data.sources[finding.source];
  // An axiom or an import is written in another file than the one that it makes invalid.
  const source = data.sources.length > 1 && name !== data.texts[finding.locations[0]] && name;
  const graph = finding.graph !== null && `graph ${data.texts[finding.graph]}`;
  return [
    isUsers && !UNNAMED.includes(node) && !mentions(finding.message, node) && node,
    [location, source && (location ? `for ${source}` : source), graph].filter(Boolean).join(", "),
  ];
}

function findingElement(finding, { data, isUsers, isSought }, isOpen) {
  const [node, place] = heading(finding, data, isUsers);
  const summary = html(
    "span",
    {},
    node && html("code", { class: "about-node" }, node),
    node && " ",
    html("span", { class: "message" }, finding.message),
    place && html("span", { class: "place" }, place),
  );
  const element = html("details", { class: "finding" }, html("summary", {}, summary));
  const fill = () => element.append(evidence(finding, data, (triple) => isSought(triple, finding)));
  if (isOpen) {
    element.open = true;
    fill();
  } else element.addEventListener("toggle", fill, { once: true });
  return element;
}

// For paper: the whole witness, in few elements since there may be thousands of findings.
function printedFinding(finding, { data, isUsers }, picture) {
  const [node, place] = heading(finding, data, isUsers);
  const places = shortPlacesOf(finding, data.texts);
  const lines = batches(finding.witness, 3).map(
    (triple, n) => termsOf(triple, data).join(" ") + (places.has(n) ? `  # ${places.get(n)}` : ""),
  );
  if (finding.unshown) lines.push(sampleLine(finding));
  lines.push(...finding.notes.map((note) => `# ${data.texts[note]}`));
  return html(
    "article",
    {},
    html("p", {}, node && `${node}: `, finding.message, place && html("span", { class: "place" }, place)),
    lines.length && html("pre", {}, lines.join("\n")),
    ownFix(finding, data),
    picture,
  );
}
