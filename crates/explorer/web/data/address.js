// Every view's address. It is the part after `#`, so it is the same in report.html and under `warpwave serve`.

/** The parameters of a list's address that are not filters. */
const SETTINGS = ["q", "sort", "page", "columns"];

export const PAGE_RECORDS = 50;

/** An address from a path and its parameters, as an object or as pairs. Parameters without a value are left out. */
export function address(path, parameters = {}) {
  const entries = Symbol.iterator in parameters ? [...parameters] : Object.entries(parameters);
  const query = new URLSearchParams(entries.filter(([, value]) => value != null)).toString();
  return `#/${path}${query && "?"}${query.replaceAll("%2C", ",")}`;
}

export function currentPlace() {
  const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { path, parameters: new URLSearchParams(query) };
}

/** A place's address with some parameters changed; `null` removes one. */
export function changed({ path, parameters }, changes) {
  const kept = [...parameters].filter(([name]) => !Object.hasOwn(changes, name));
  return address(path, [...kept, ...Object.entries(changes)]);
}

/** Goes to an address without adding a step for Back. */
export function replaceAddress(href) {
  location.replace(new URL(href, location.href));
}

export const rowAddress = (rowId, parameters) => address(`row/${rowId}`, parameters);

export const pairAddress = (pair) => address(`pair/${pair.row_id}/${pair.pair_id}`);

/** The pair that has a symbol, or its row if the symbol is a device function's. */
export const symbolAddress = (rowId, symbol) => address(`symbol/${rowId}`, { symbol });

/** `list` is `rows` or `pairs`. */
export const groupAddress = (list, group) => address(`group/${list}/${group}`);

/** A finding's place: its cell, at its byte if it has one. */
export function findingAddress({ row_id, column, byte_offset, check }) {
  return rowAddress(row_id, { cell: column, at: byte_offset, check });
}

/** Parameters such as `fate=kept` and `sass_loops.ge=2`, as `{ name, column, test, value }`. A name may repeat. */
export function filtersOf(parameters) {
  const filter = ([name, value]) => {
    const [column, test = "is"] = name.split(".");
    return { name, column, test, value };
  };
  return [...parameters].filter(([name]) => !SETTINGS.includes(name)).map(filter);
}

/** The first page of a list, without one filter or with one more. Each is `{ name, value }`. */
export function refiltered({ path, parameters }, { without, add }) {
  const isSame = (filter, [name, value]) => name === filter?.name && value === filter.value;
  const kept = [...parameters].filter((entry) => entry[0] !== "page" && !isSame(without, entry) && !isSame(add, entry));
  return address(path, add ? [...kept, [add.name, add.value]] : kept);
}
