// The boxes that pages are made of.

import { el, link } from "./dom.js";
import { inWords } from "./wording.js";

const FOLDED_RECORDS = 8;

export function section(id, title, lead, ...content) {
  return el("section", { id }, el("h2", title), lead && el("p.lead", lead), content);
}

export function cards(...content) {
  return el("div.cards", content);
}

export function card(title, note, ...content) {
  return el("div.card", el("h3", title), note && el("p.note", note), content);
}

export function wide(element) {
  element.classList.add("wide");
  return element;
}

export function nothing(text = "None in this corpus.") {
  return el("p.nothing", text);
}

export function notice(...content) {
  return el("p.notice", { role: "note" }, content);
}

/** Headline figures, each `{ figure, label, href }`. */
export function tiles(items) {
  const tile = ({ figure, label, href }) => el(href ? "a.tile" : "p.tile", { href }, el("b", figure), " ", label);
  return el("div.tiles", items.filter(Boolean).map(tile));
}

/** A word on a tint of its `tone`: `good`, `warn`, `bad` or `plain`. */
export function badge(tone, word) {
  return el(`span.badge.${tone}`, word);
}

/** Names with a count each, `{ name, count, href }`. */
export function chips(items) {
  const chip = ({ name, count, href }) => el("li", link(href, el("code", name), " ", el("small", count)));
  return items.length ? el("ul.chips", items.map(chip)) : nothing();
}

/** A table. A column is `{ heading, isNumber, cell(record) }`, and may bring its own `header` cell. */
export function table(columns, records, { stacks = columns.length > 4 } = {}) {
  if (!records.length) return nothing();
  const kind = (column) => (column.isNumber ? ".number" : "");
  const header = (column) => column.header ?? el(`th${kind(column)}`, { scope: "col" }, column.heading);
  const cell = (record) => (column) => el(`td${kind(column)}`, { "data-label": column.heading }, column.cell(record));
  const body = records.map((record) => el("tr", columns.map(cell(record))));
  // A table of many columns becomes a list of records where the page is narrow, so that no number is cut off.
  const shape = stacks ? "table.stacks" : "table";
  return el("div.scroll", el(shape, el("thead", el("tr", columns.map(header))), el("tbody", body)));
}

/** A table that shows its first few records, and the rest on request. */
export function foldedTable(columns, records) {
  if (records.length <= FOLDED_RECORDS + 2) return table(columns, records);
  const whole = table(columns, records);
  const rest = [...whole.querySelectorAll("tbody tr")].slice(FOLDED_RECORDS);
  const onclick = ({ currentTarget: button }) => {
    const isOpening = rest[0].hidden;
    rest.forEach((line) => (line.hidden = !isOpening));
    button.textContent = isOpening ? "Show fewer" : `Show all ${records.length}`;
  };
  rest.forEach((line) => (line.hidden = true));
  return [whole, el("button.controls", { onclick }, `Show all ${records.length}`)];
}

/** Names and their values, each `[name, value, description]`. */
export function facts(entries) {
  const fact = ([name, value, title]) => el("div", el("dt", { title }, inWords(name)), el("dd", value));
  return el("dl.facts", entries.map(fact));
}

/** Links of which one is the current page, each `{ label, href, isCurrent }`. */
export function tabs(label, items) {
  const tab = (item) => el("a", { href: item.href, "aria-current": item.isCurrent && "page" }, item.label);
  return el("nav.tabs", { "aria-label": label }, items.map(tab));
}
