"use strict";
const byId = (id) => document.getElementById(id);
const table = byId("pairs");
const dialog = byId("pair");
const rows = [...table.tBodies[0].rows];
const code = (row) => row.querySelector("template").content;
const haystacks = rows.map((row) =>
  [row.cells[0].textContent, row.cells[1].textContent, code(row).textContent].join("\n").toLowerCase());

function search() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  rows.forEach((row, at) => (row.hidden = !words.every((word) => haystacks[at].includes(word))));
  byId("matches").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

// Unknown figures come last in either direction.
function sortBy(heading) {
  const numeric = heading.classList.contains("n");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const key = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent;
  const order = (a, b) => (numeric ? a - b : a.localeCompare(b)) * (descending ? -1 : 1);
  const compare = (a, b) => (a === "") - (b === "") || order(a, b);
  table.tBodies[0].append(...[...rows].sort((a, b) => compare(key(a), key(b))));
}

function show(row) {
  byId("pair-name").textContent = row.cells[0].textContent;
  byId("pair-place").textContent = [row.cells[1].textContent, row.dataset.place].filter(Boolean).join(" · ");
  byId("panes").replaceChildren(code(row).cloneNode(true));
  dialog.showModal();
}

byId("search").addEventListener("input", search);
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
for (const heading of table.tHead.rows[0].cells) heading.addEventListener("click", () => sortBy(heading));
for (const row of rows) row.addEventListener("click", () => show(row));
search();
