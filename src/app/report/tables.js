/** @typedef {string | number | boolean | null} Value */
/** @typedef {{name: string, values: Value[]}} Column */

const PAGE_ROWS = 20;

/**
 * @param {Value} value
 * @returns {string}
 */
function shownValue(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number" || Number.isInteger(value)) return String(value ?? "");
  return Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

/**
 * An apostrophe keeps a spreadsheet from running text as a formula.
 * @param {Value} value
 * @returns {string}
 */
function csvCell(value) {
  if (typeof value !== "string") return String(value ?? "");
  const guard = /^[=+\-@\t\r]/.test(value) && !/^-[\d.]+$/.test(value) ? "'" : "";
  return `"${guard}${value.replaceAll('"', '""')}"`;
}

/**
 * @param {Column[]} columns
 * @returns {string}
 */
function csvOf(columns) {
  const rows = columns[0].values.map((_, row) => columns.map((column) => csvCell(column.values[row])));
  const lines = [columns.map((column) => column.name), ...rows].map((cells) => `${cells.join(",")}\r\n`);
  return `\ufeff${lines.join("")}`; // Excel needs the mark to read UTF-8.
}

/**
 * Empty cells go last in either direction.
 * @param {Value} a
 * @param {Value} b
 * @param {number} direction
 * @returns {number}
 */
function compareValues(a, b, direction) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === "string" ? a.localeCompare(String(b)) : Number(a) - Number(b));
}

/** @param {HTMLDetailsElement} holder */
function drawTable(holder) {
  /** @type {Column[]} */
  const all = dataOf(holder).columns;
  const columns = all.filter((column) => column.values.some((value) => value !== null));
  const styles = columns.map(({ values }) => {
    if (values.some((value) => typeof value === "number")) return "number";
    return values.some((value) => String(value).length > 50) ? "long" : "";
  });
  const order = all[0].values.map((_, row) => row);
  const texts = order.map((row) => searchable(columns.map((column) => shownValue(column.values[row])).join("\n")));
  let first = 0;

  const body = element("tbody");
  const status = element("span", { className: "status", role: "status" });
  const filter = searchBox("Filter rows", () => show(0));
  const back = element("button", { onclick: () => show(first - PAGE_ROWS) }, ["Previous"]);
  const next = element("button", { onclick: () => show(first + PAGE_ROWS) }, ["Next"]);
  const save = () => download(`${holder.dataset.name}.csv`, "text/csv", csvOf(all));
  const headings = columns.map((column, index) =>
    element("th", { className: styles[index], scope: "col" }, [
      element("button", { onclick: () => sortBy(index) }, [column.name]),
    ]),
  );

  /** @param {number} from */
  function show(from) {
    const wanted = searchable(filter.value);
    const rows = order.filter((row) => texts[row].includes(wanted));
    const page = rows.slice(from, from + PAGE_ROWS);
    const cellsOf = (/** @type {number} */ row) =>
      columns.map((column, index) => element("td", { className: styles[index] }, [shownValue(column.values[row])]));
    body.replaceChildren(...page.map((row) => element("tr", {}, cellsOf(row))));
    first = from;
    back.disabled = from === 0;
    next.disabled = from + PAGE_ROWS >= rows.length;
    status.textContent = page.length
      ? `${from + 1}–${from + page.length} of ${rows.length.toLocaleString("en")}`
      : "No rows";
  }

  /** @param {number} index */
  function sortBy(index) {
    const ascending = headings[index].ariaSort ? headings[index].ariaSort === "descending" : styles[index] !== "number";
    for (const heading of headings) heading.ariaSort = null;
    headings[index].ariaSort = ascending ? "ascending" : "descending";
    const { values } = columns[index];
    order.sort((a, b) => compareValues(values[a], values[b], ascending ? 1 : -1));
    show(0);
  }

  const paging = order.length > PAGE_ROWS ? [filter, back, next, status] : [];
  holder
    .querySelector("summary")
    ?.after(
      element("div", { className: "controls" }, [element("button", { onclick: save }, ["Download CSV"]), ...paging]),
      element("div", { className: "scroll" }, [
        element("table", {}, [element("thead", {}, [element("tr", {}, headings)]), body]),
      ]),
    );
  show(0);
}

for (const holder of document.querySelectorAll("details")) {
  if (holder.open) drawTable(holder);
  else holder.addEventListener("toggle", () => drawTable(holder), { once: true });
}
