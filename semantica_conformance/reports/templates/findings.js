// Filters every finding, but builds elements for only a page of each open group.

const FIRST_PAGE = 10;
const NEXT_PAGE = 100;
const OPEN_GROUPS = 4;

function unpacked([source, message, focus, graph, head, leftOut, tail, notes, timeline]) {
  return { source, message, focus, graph, head, leftOut, tail, notes, timeline };
}

const triplesOf = (flat) =>
  Array.from({ length: flat.length / 3 }, (_, n) => flat.slice(3 * n, 3 * n + 3));

function evidence(finding, data) {
  const [head, tail] = [finding.head, finding.tail].map(triplesOf);
  // Each term is an element, so that a long line breaks between terms.
  const statement = ([subject, property, object]) => [
    html("span", {}, data.texts[subject]),
    " ",
    html("span", {}, data.typing.has(property) ? "a" : data.texts[property]),
    " ",
    html("span", {}, `${data.texts[object]} .`),
  ];
  const gap = finding.leftOut ? [[`# ... ${thousands(finding.leftOut)} more statements ...`]] : [];
  const lines = [...head.map(statement), ...gap, ...tail.map(statement)];
  const statements = html(
    "div",
    { class: "statements" },
    lines.length
      ? html("pre", {}, ...lines.map((line) => html("span", {}, ...line)))
      : html("p", {}, "Focus: ", html("code", {}, data.texts[finding.focus])),
    ...finding.notes.map((note) => html("p", { class: "muted" }, data.texts[note])),
  );
  const diagram = finding.timeline
    ? drawTimeline(finding.timeline, data.texts)
    : lines.length && drawWitness([...head, ...tail], finding.leftOut, finding.focus, data);
  return html("div", { class: "evidence" }, statements, diagram);
}

function findingElement(finding, data, isOpen) {
  const graph = finding.graph !== null && `graph ${data.texts[finding.graph]}`;
  const place = [data.sources.get(finding.source), graph].filter(Boolean).join(", ");
  const heading = html(
    "span",
    {},
    html("span", { class: "message" }, finding.message),
    place && html("span", { class: "place" }, place),
  );
  const element = html("details", { class: "finding" }, html("summary", {}, heading));
  const fill = () => element.append(evidence(finding, data));
  if (isOpen) {
    element.open = true;
    fill();
  } else element.addEventListener("toggle", fill, { once: true });
  return element;
}

class Group {
  constructor(element, findings, data) {
    Object.assign(this, { element, findings, data });
    this.heading = element.querySelector("h3").textContent.toLowerCase();
    this.list = element.querySelector(".findings");
    this.more = element.querySelector(".more");
    this.more.addEventListener("click", () => this.extend(NEXT_PAGE).firstChild.focus());
    element.addEventListener("toggle", () => this.begin());
  }

  show(matching) {
    const [left, total] = [matching.length, this.findings.length];
    this.matching = matching;
    this.element.hidden = !left;
    this.element.querySelector(".count").textContent =
      thousands(left) + (left < total ? ` of ${thousands(total)}` : "");
    this.list.replaceChildren();
    this.begin();
  }

  begin() {
    if (this.element.open && !this.list.firstChild) this.extend(FIRST_PAGE);
  }

  // Returns the first of the elements that it adds.
  extend(count) {
    const shown = this.list.childElementCount;
    const page = this.matching.slice(shown, shown + count);
    const added = page.map((finding, n) => findingElement(finding, this.data, shown + n === 0));
    this.list.append(...added);
    const left = this.matching.length - shown - page.length;
    this.more.hidden = !left;
    this.more.textContent = `Show ${Math.min(left, NEXT_PAGE)} more of ${thousands(left)}`;
    return added[0];
  }
}

function browse(data) {
  const chooser = document.getElementById("source");
  const options = chooser.hidden ? [] : [...chooser.options].slice(1);
  data.sources = new Map(options.map((option) => [Number(option.value), option.textContent]));
  data.literals = new Set(data.literals);
  data.typing = new Set(data.typing);
  const groups = [...document.querySelectorAll(".group")].map(
    (element, n) => new Group(element, data.groups[n].map(unpacked), data),
  );
  const words = (finding) => {
    const terms = [finding.focus, finding.graph, ...finding.head, ...finding.tail];
    const texts = [
      finding.message,
      data.sources.get(finding.source),
      ...terms.map((term) => data.texts[term]),
    ];
    return texts.join(" ").toLowerCase();
  };
  const total = groups.reduce((sum, group) => sum + group.findings.length, 0);
  watchFilters(total, (wanted, statuses) => {
    const source = chooser.value === "" ? null : Number(chooser.value);
    let [left, visible] = [0, 0];
    for (const group of groups) {
      const sought = wanted.filter((word) => !group.heading.includes(word));
      const isMatch = (finding) =>
        (source === null || finding.source === source) &&
        sought.every((word) => (finding.words ??= words(finding)).includes(word));
      const matching = statuses.has(group.element.dataset.status)
        ? group.findings.filter(isMatch)
        : [];
      if (matching.length && visible++ < OPEN_GROUPS) group.element.open = true;
      group.show(matching);
      left += matching.length;
    }
    return left;
  });
  document.getElementById("plain").remove();
}

if (document.getElementById("data"))
  browse(JSON.parse(document.getElementById("data").textContent));
