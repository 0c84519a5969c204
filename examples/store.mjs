// A bitemporal store for the gauntlet: a log of writes, in which the last to cover an instant wins.
import fs from "node:fs";
import readline from "node:readline";

let file, writes;

const time = (text, otherwise) => (text == null ? otherwise : Date.parse(text));
const id = (key) => JSON.stringify([key.category, key.name]);

function load() {
  writes = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : [];
}

function write({ key, value, start, end, at }) {
  writes.push({ id: id(key), value, start, end, at });
  fs.writeFileSync(`${file}.new`, JSON.stringify(writes));
  fs.renameSync(`${file}.new`, file); // so that a crash leaves the old file or the new
}

const history = (key, known) =>
  writes.filter((row) => row.id === id(key) && time(row.at) <= time(known, Infinity));
const bounds = (row) => [time(row.start, -Infinity), time(row.end, Infinity)];

function valueAt(rows, instant) {
  const last = rows.findLast((row) => bounds(row)[0] <= instant && instant < bounds(row)[1]);
  return last?.value === undefined ? [] : [last.value];
}

const read = ({ key, known, valid }) => valueAt(history(key, known), time(valid));

function as_of({ key, known }) {
  const rows = history(key, known);
  return [...new Set(rows.flatMap(bounds))].flatMap((instant) => valueAt(rows, instant));
}

const methods = {
  initialize: () => ({
    protocol: 1,
    name: "log-store",
    methods: Object.keys(methods),
    traits: { tick: 0.001, unsupported: ["recall"], durable: true, concurrent: true },
  }),
  open: ({ folder }) => { file = `${folder}/writes.json`; load(); },
  put: write, delete: write, delete_portion: write,
  valid_at: read, bitemporal: read, as_of,
  restart: load, close: () => {},
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = (outcome) => console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
  try {
    reply({ result: methods[method](params) ?? null });
  } catch (error) {
    reply({ error: { code: method in methods ? -32000 : -32601, message: String(error) } });
  }
}
