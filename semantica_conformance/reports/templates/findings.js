// Filters every finding, but builds elements for only a page of each open group.

const FIRST_PAGE = 10;
const NEXT_PAGE = 100;
const OPEN_GROUPS = 4;

function unpacked([source, message, focus, graph, witness, locations, notes, ...rest]) {
  const [remedy, unshown, timeline] = rest;
  return { source, message, focus, graph, witness, locations, notes, remedy, unshown, timeline };
}

class Group {
  constructor(element, findings, data) {
    Object.assign(this, { element, findings, data });
    this.rule = element.querySelector("h3 code").textContent;
    this.heading = element.querySelector("h3").textContent.toLowerCase();
    this.isUsers = "users" in element.dataset;
    // The rule's remedy could mislead where each finding has a better one.
    if (findings.every(({ remedy }) => remedy !== null)) element.querySelector(".fix")?.remove();
    this.list = element.querySelector(".findings");
    this.paper = element.querySelector(".paper");
    this.more = element.querySelector(".more");
    this.more.addEventListener("click", () => this.extend(NEXT_PAGE).firstChild.focus());
    element.addEventListener("toggle", () => this.begin());
    addEventListener("beforeprint", () => this.print());
    addEventListener("afterprint", () => this.paper.replaceChildren());
  }

  show(matching, isSought) {
    const [left, total] = [matching.length, thousands(Number(this.element.dataset.count))];
    Object.assign(this, { matching, isSought });
    // A search that finds nothing has not looked at those that are not listed.
    this.element.hidden = !left && !this.element.querySelector(".unlisted");
    this.element.querySelector(".count").textContent =
      left < this.findings.length ? `${thousands(left)} of ${total}` : total;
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
    const added = page.map((finding, n) => findingElement(finding, this, shown + n === 0));
    this.list.append(...added);
    const left = this.matching.length - shown - page.length;
    this.more.hidden = !left;
    this.more.textContent = `Show ${Math.min(left, NEXT_PAGE)} more of ${thousands(left)}`;
    return added[0];
  }

  // Every finding that the filters admit, with the pictures of those that are open.
  print() {
    if (!this.list.firstChild) this.extend(FIRST_PAGE);
    const pictures = [...this.list.children].map((each) => each.open && each.querySelector("figure"));
    this.paper.replaceChildren();
    this.matching.forEach((finding, n) =>
      this.paper.append(printedFinding(finding, this, pictures[n] && pictures[n].cloneNode(true))),
    );
  }
}

function browse(data) {
  const form = document.getElementById("filters");
  const { search, rule, source } = form.elements;
  data.sources = data.sources.map(([name, table]) => ({ name, table }));
  for (const table of ["literals", "prose", "typing"]) data[table] = new Set(data[table]);
  const groups = [...document.querySelectorAll(".group")].map(
    (element, n) => new Group(element, data.groups[n].map(unpacked), data),
  );
  const queries = new Queries(data, data.rules);
  const total = groups.reduce((sum, group) => sum + Number(group.element.dataset.count), 0);
  const update = watchFilters(total, (typed, statuses) => {
    const conditions = queries.conditions(typed);
    if (rule.value) conditions.push(queries.rule(rule.value));
    if (source.value) {
      const [number, isIn] = [Number(source.value), () => false];
      const admits = (finding) => finding.source === number;
      conditions.push({ words: `source ${data.sources[number].name}`, admits, isIn });
    }
    const isSought = (triple, finding) =>
      conditions.some(({ isIn }) => triple.some((term) => isIn(term, finding.source)));
    let [left, visible] = [0, 0];
    for (const group of groups) {
      const matching = statuses.has(group.element.dataset.status)
        ? group.findings.filter((finding) => conditions.every((each) => each.admits(finding, group)))
        : [];
      if (matching.length && visible++ < OPEN_GROUPS) group.element.open = true;
      group.show(matching, isSought);
      left += matching.length;
    }
    const options = queries.suggestions(typed).map((value) => html("option", { value }));
    search.list.replaceChildren(...options);
    return [left, conditions.map(({ words }) => words)];
  });
  for (const link of document.querySelectorAll("a[data-source]")) {
    link.addEventListener("click", () => {
      form.reset();
      source.value = link.dataset.source;
      update();
    });
  }
  document.getElementById("plain").remove();
}

if (document.getElementById("data"))
  browse(JSON.parse(document.getElementById("data").textContent));
