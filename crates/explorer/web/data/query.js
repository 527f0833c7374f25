// Searches, filters and sorts the records inside report.html. `lists/query.rs` does the same for a served index.

export const howToSeeAll = () => "To see it all, run `warpwave serve` on the folder that holds this file.";

const TESTS = {
  is: (value, wanted) => value === wanted,
  not: (value, wanted) => value !== wanted,
  lt: (value, wanted) => value < wanted,
  le: (value, wanted) => value <= wanted,
  gt: (value, wanted) => value > wanted,
  ge: (value, wanted) => value >= wanted,
  in: (value, wanted) => wanted.includes(value),
  has: (value, wanted) => typeof value === "string" && folded(value).includes(folded(wanted)),
};

/** Text with its ASCII letters in lower case. */
const folded = (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

export function columnOf(list, name) {
  const column = list.columns.find((one) => one.name === name);
  if (column) return column;
  if (!list.columns_left_out?.includes(name)) throw new Error(`This list has no column \`${name}\`.`);
  throw new Error(`This file holds only the main columns, and \`${name}\` is not among them. ${howToSeeAll()}`);
}

function typed(column, text) {
  if (column.kind === "text") return text;
  const isTruth = column.kind === "bool";
  const value = isTruth ? { true: true, false: false }[text] : Number(text.trim() || NaN);
  if (typeof value === "boolean" || Number.isFinite(value)) return value;
  throw new Error(`\`${column.name}\` holds ${isTruth ? "true or false" : "numbers"}, and \`${text}\` is no such value.`);
}

/** An unknown value passes no test but `known=false`. */
function matcher(list, { column: name, test, value: text }) {
  const column = columnOf(list, name);
  if (test === "known") return (record) => (record[name] != null) === (text !== "false");
  if (!Object.hasOwn(TESTS, test)) throw new Error(`There is no test \`${test}\`.`);
  const readings = { in: () => text.split(",").map((one) => typed(column, one)), has: () => text };
  const wanted = readings[test]?.() ?? typed(column, text);
  return (record) => record[name] != null && TESTS[test](record[name], wanted);
}

/** Each word must be in one of the list's searched columns. */
function searcher(list, word) {
  return (record) => list.searched.some((name) => record[name] != null && TESTS.has(record[name], word));
}

/** Unknown values come last in either direction, and equal ones stay in the table's order. A gap sorts by its size. */
function sorter(list, sort) {
  const { name } = columnOf(list, sort.replace(/^-/, ""));
  const direction = sort.startsWith("-") ? -1 : 1;
  const key = name.endsWith("_gap") ? Math.abs : (value) => value;
  return ({ [name]: a }, { [name]: b }) =>
    a == null || b == null ? (a == null) - (b == null) : direction * ((key(a) > key(b)) - (key(a) < key(b)));
}

export function runQuery(list, records, { search = "", filters = [], sort, offset = 0, limit }) {
  const words = search.split(/\s+/).filter(Boolean);
  const tests = [...filters.map((filter) => matcher(list, filter)), ...words.map((word) => searcher(list, word))];
  const found = records.filter((record) => tests.every((test) => test(record)));
  if (sort) found.sort(sorter(list, sort));
  return { total: found.length, records: found.slice(offset, offset + limit) };
}
