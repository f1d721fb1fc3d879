"use strict";

const table = document.getElementById("results");
const names = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  if (a.dataset.order && b.dataset.order) return a.dataset.order - b.dataset.order;
  return names.compare(a.textContent, b.textContent);
}

// Empty cells stay last in both directions.
function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = table.tBodies[0];
  const cells = Array.from(body.rows, (row) => row.cells[heading.cellIndex]);
  cells.sort((a, b) => !a.textContent - !b.textContent || sign * compare(a, b));
  for (const cell of cells) body.append(cell.parentNode);
}

// Every word must occur in a row's text columns. A number must match whole: 20 is not 120.
function filterBy(query) {
  const words = query.toLowerCase().split(/[\s,]+/).filter(Boolean);
  const rows = Array.from(table.tBodies[0].rows);
  for (const row of rows) {
    const cells = Array.from(row.querySelectorAll("td:not(.number)"), (cell) => cell.textContent);
    const text = cells.join(" ").toLowerCase();
    const numbers = text.match(/[\d.]+/g) ?? [];
    row.hidden = !words.every((word) => (/^[\d.]+$/.test(word) ? numbers : text).includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length} cells.`;
}

if (table) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => sortBy(heading));
  }
  const filter = document.getElementById("filter");
  filter.addEventListener("input", () => filterBy(filter.value));
  filterBy(filter.value);
}
