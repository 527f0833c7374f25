// One row: whether it is kept, its findings and kernels, and the text of its cells.

import { cellText } from "../code/cell.js";
import { rowAddress } from "../data/address.js";
import { MOST_RECORDS, lookUp, recordOf } from "../data/source.js";
import { nothing, tabs } from "../kit/cards.js";
import { el } from "../kit/dom.js";
import { bytes, number } from "../kit/wording.js";
import { allFigures, fateLine, later, recordsOfRow, relatedCard } from "./related.js";
import { columnInWords, rowName, wordBadge } from "./values.js";

const CELLS = ["cuda_source", "hip_source", "cuda_device", "hip_device", "cuda_host", "hip_host"];
const FINDING_COLUMNS = ["check", "severity", "column", "message"];

export async function rowView(source, place, rowId) {
  const pairColumns = source.about.lists.pairs.shown.filter((name) => name !== "filename");
  const [row, findings, pairs] = await Promise.all([
    recordOf(source, "rows", { row_id: rowId }, `row ${rowId}`),
    recordsOfRow(source, "findings", rowId, FINDING_COLUMNS),
    recordsOfRow(source, "pairs", rowId, pairColumns),
  ]);
  const cells = cellCard(source, place, row);
  const origin = [`Row ${row.row_id} · number ${number(row.input_row)} of `, el("code", row.input)];
  const content = [
    el("p.note", origin, row.split != null && ` · split ${row.split}`),
    el("h1.name", rowName(row)),
    fateLine("rows", row),
    findings.total > 0 && relatedCard(source, { title: "Findings", name: "findings", rowId, shown: FINDING_COLUMNS }, findings),
    relatedCard(source, { title: "Kernels", name: "pairs", rowId, shown: pairColumns }, pairs),
    cells.card,
    allFigures(source.about.lists.rows, row),
  ];
  return { title: rowName(row), content, settled: cells.settled };
}

function cellCard(source, place, row) {
  const asked = CELLS.find((name) => name === place.parameters.get("cell"));
  const column = asked ?? CELLS.find((name) => row[`${name}_bytes`]) ?? CELLS[0];
  const tab = (name) => ({
    label: [columnInWords(name), " ", el("small", bytes(row[`${name}_bytes`]))],
    href: rowAddress(row.row_id, { cell: name }),
    isCurrent: name === column,
  });
  const own = lookUp(source, "findings", { row_id: row.row_id, column }, { limit: MOST_RECORDS });
  const text = row[`${column}_bytes`]
    ? later(own, ({ records }) => cellText(source, place, row.row_id, column, records))
    : { box: nothing("This cell has no text.") };
  const status = el("p.note", "How far it could be read: ", wordBadge(row[`${column}_status`]));
  const card = el("div.card", { id: "cell", "data-target": Boolean(asked) }, tabs("Cells", CELLS.map(tab)), status, text.box);
  return { card, settled: text.settled };
}
