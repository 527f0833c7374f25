// Where the page gets its data. Both sources have `about`, `list(name, query)` and `code(path)`.
//
// A path is `cell/ROW/COLUMN/PART`, `pair/ROW/PAIR` or `difference/ROW/OTHER_ROW[/PAIR/OTHER_PAIR]`.

import { howToSeeAll, runQuery } from "./query.js";

/** The most records that the server gives at once. */
export const MOST_RECORDS = 1000;

/** The answers that report.html carries. A large one is deflated, as base64. */
export function embeddedSource({ about, packs }) {
  const opened = new Map();
  const once = (key, open) => opened.get(key) ?? opened.set(key, open()).get(key);
  const records = (name) => once(name, async () => fromColumns(await unpack(packs[`list/${name}`] ?? {})));
  return {
    about,
    list: async (name, query) => runQuery(about.lists[name], await records(name), query),
    async code(path) {
      if (Object.hasOwn(packs, path)) return unpack(packs[path]);
      throw new Error(`This file does not hold that text. ${howToSeeAll()}`);
    },
  };
}

async function unpack(pack) {
  if (typeof pack !== "string") return pack;
  const deflated = Uint8Array.from(atob(pack), (character) => character.charCodeAt(0));
  const inflated = await new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).text();
  // The JSON is one line. What follows it is the answer's `text`.
  const end = inflated.indexOf("\n");
  return end < 0 ? JSON.parse(inflated) : { ...JSON.parse(inflated.slice(0, end)), text: inflated.slice(end + 1) };
}

function fromColumns(columns) {
  const names = Object.keys(columns);
  const record = (_, at) => Object.fromEntries(names.map((name) => [name, columns[name][at]]));
  return (columns.row_id ?? []).map(record);
}

/** The answers of `warpwave serve`. */
export function servedSource({ about }) {
  return {
    about,
    async list(name, query) {
      const { total, columns } = await ask(`list/${name}?${encodeURIComponent(JSON.stringify(query))}`);
      return { total, records: fromColumns(columns) };
    },
    code: ask,
  };
}

async function ask(path) {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new Error("The explorer does not answer. Start `warpwave serve` again, and reload this page.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The records of a list that have these values, with all their columns unless `query` names some. */
export function lookUp(source, name, values, query = {}) {
  const filters = Object.entries(values).map(([column, value]) => ({ column, test: "is", value: String(value) }));
  return source.list(name, { filters, limit: 1, ...query });
}

/** One record, or an error that says why it is not there. */
export async function recordOf(source, name, values, what) {
  const [record] = (await lookUp(source, name, values)).records;
  if (record) return record;
  if (isWhole(source.about.lists[name])) throw new Error(`The index has no ${what}.`);
  throw new Error(`This file holds a sample of the index, and no ${what} is in it. ${howToSeeAll()}`);
}

export const isWhole = (list) => list.held === list.records;
