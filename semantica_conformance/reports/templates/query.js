// Reads what is typed in the search box of the findings. A rule's id means that rule, and a node's
// name means that node and no other. Anything else, and whatever is in quotes, is text to look for.

const WHOLE_IRI = /^([a-z][a-z\d+.-]*:\/\/|urn:)/i;
const MOST_SUGGESTED = 20;

const localName = (name) => name.match(/([^/#:<>]*)\/?>?$/)[1];

// Whether the sentence has the name, and not merely a longer one that includes it.
function mentions(sentence, name) {
  for (let at = sentence.indexOf(name); at >= 0; at = sentence.indexOf(name, at + 1)) {
    const [before, after] = [sentence.slice(0, at), sentence.slice(at + name.length)];
    const goesOn = /^[.:]*[\p{L}\p{N}_/#-]/u.test(after);
    if (!goesOn && !/[\p{L}\p{N}_:-]$/u.test(before)) return true;
  }
  return false;
}

class Queries {
  constructor(data, rules) {
    Object.assign(this, { data, rules });
    this.names = data.texts.filter((_, term) => !data.literals.has(term) && !data.prose.has(term));
  }

  // Each condition has `words` for the reader, `admits(finding, group)` and `isIn(term, source)`.
  conditions(typed) {
    return [...typed.matchAll(/"([^"]+)"?|[^\s"]\S*/g)].map(
      ([word, quoted]) => (!quoted && (this.rule(word) ?? this.node(word))) || this.text(quoted ?? word),
    );
  }

  rule(word) {
    const id = [word, word.toLowerCase()].find((each) => this.rules.includes(each));
    if (!id) return null;
    return { words: `rule ${id}`, admits: (_, group) => group.rule === id, isIn: () => false };
  }

  node(word) {
    const spellings = this.spellings(word);
    if (!spellings) return null;
    const isIn = (term, source) =>
      spellings[this.data.sources[source].table].has(this.data.texts[term]);
    const admits = ({ source, message, focus, graph, witness }) =>
      isIn(focus, source) ||
      isIn(graph, source) ||
      witness.some((term) => isIn(term, source)) ||
      [...spellings[this.data.sources[source].table]].some((name) => mentions(message, name));
    return { words: `node ${word}`, admits, isIn };
  }

  // How the node is written under each table of prefixes, or nothing if the word names no node.
  spellings(word) {
    const tables = this.data.prefixes;
    const [, prefix, local] = word.match(/^([^:<]*):(.+)$/) ?? [];
    const knowing = tables.filter((table) => local && Object.hasOwn(table, prefix));
    let iris = knowing.map((table) => table[prefix] + local);
    if (/^<.+>$/.test(word)) iris = [word.slice(1, -1)];
    else if (WHOLE_IRI.test(word) || this.isKnown(word)) iris.push(word);
    if (iris.length) return tables.map((table) => new Set(iris.flatMap((iri) => spelt(iri, table))));
    const names = this.names.filter(
      (name) => name.includes(word) && (name === word || localName(name) === word),
    );
    return names.length ? tables.map(() => new Set(names)) : null;
  }

  isKnown(iri) {
    const inNamespace = (table) => Object.values(table).some((each) => each && iri.startsWith(each));
    return this.names.includes(`<${iri}>`) || this.data.prefixes.some(inNamespace);
  }

  text(phrase) {
    const { texts, sources } = this.data;
    const sought = phrase.toLowerCase();
    let holders;
    const isIn = (term) => (holders ??= texts.map((text) => text.toLowerCase().includes(sought)))[term];
    const admits = (finding, group) =>
      group.heading.includes(sought) ||
      [finding.focus, finding.graph].some(isIn) ||
      finding.witness.some(isIn) ||
      finding.notes.some(isIn) ||
      [finding.message, sources[finding.source].name, ...placesOf(finding, texts)].some((text) =>
        text.toLowerCase().includes(sought),
      );
    return { words: `text “${phrase}”`, admits, isIn };
  }

  // What was typed, with its last word completed to the name of a node.
  suggestions(typed) {
    const [, before, last] = typed.match(/^(.*?)(\S*)$/);
    if (last.length < 2) return [];
    const names = new Set(this.names.filter((name) => name.includes(last) && name !== last));
    return [...names].slice(0, MOST_SUGGESTED).map((name) => before + name);
  }
}

function spelt(iri, prefixes) {
  const fitting = Object.entries(prefixes).filter(([, namespace]) => iri.startsWith(namespace));
  return [`<${iri}>`, ...fitting.map(([prefix, { length }]) => `${prefix}:${iri.slice(length)}`)];
}
