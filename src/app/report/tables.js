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

/**
 * Shows the rows of another table that have these values.
 * @param {string} name
 * @param {Record<string, Value>} keys
 * @param {Host} host
 */
async function openRows(name, keys, host) {
  if (!host.has(name)) return;
  const table = await host.rows(name, keys);
  const title = Object.entries(keys).map(([key, value]) => `${key} ${value}`);
  const columns = table.columns.filter((column) => !(column.name in keys) || table.keys.includes(column.name));
  openPanel(title.join(", "), [note(table.help), ...tableView({ ...table, columns }, host)]);
}

/**
 * What a click on a cell does, if anything. A key leads on to other rows, and a title to its song.
 * @param {TableData} table
 * @param {string} name The cell's column.
 * @param {Host | null} host
 * @returns {((row: number) => unknown) | null}
 */
function actionOf(table, name, host) {
  const byName = new Map(table.columns.map((column) => [column.name, column.values]));
  if (host && table.leads_to && host.has(table.leads_to) && [table.keys.at(-1), "label"].includes(name)) {
    return (row) =>
      openRows(
        table.leads_to,
        Object.fromEntries(table.keys.map((key) => [key, byName.get(key)?.[row] ?? null])),
        host,
      );
  }
  const side = name.match(/_[ab]$/)?.[0] ?? "";
  const ids = byName.get(`id${side}`);
  const quoted = byName.get(side ? `passage${side}` : "line");
  if (!host?.openSong || !ids || !["title", "id", `song${side}`].includes(name)) return null;
  return (row) => host.openSong?.(String(ids[row]), quoted ? [String(quoted[row])] : []);
}

/**
 * A table that can be sorted, filtered and downloaded.
 * @param {TableData} table
 * @param {Host | null} host
 * @returns {HTMLElement[]}
 */
function tableView(table, host) {
  const all = table.columns;
  if (!all[0]?.values.length) return [note("No rows")];
  const columns = all.filter((column) => column.values.some((value) => value !== null));
  const styles = columns.map(({ values }) => {
    if (values.some((value) => typeof value === "number")) return "number";
    if (values.some((value) => /^[^\n]{200}/.test(String(value)))) return "longest";
    return values.some((value) => String(value).length > 50) ? "long" : "";
  });
  const order = all[0].values.map((_, row) => row);
  const texts = order.map((row) => searchable(columns.map((column) => shownValue(column.values[row])).join("\n")));
  const actions = columns.map((column) => actionOf(table, column.name, host));
  let first = 0;

  const body = element("tbody");
  const status = element("span", { className: "status", role: "status" });
  const filter = searchBox("Filter rows", () => show(0));
  const back = element("button", { onclick: () => show(first - PAGE_ROWS) }, ["Previous"]);
  const next = element("button", { onclick: () => show(first + PAGE_ROWS) }, ["Next"]);
  const save = () => download(`${table.name}.csv`, "text/csv", csvOf(all));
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
      columns.map((column, index) => {
        const [text, action] = [shownValue(column.values[row]), actions[index]];
        return element("td", { className: styles[index] }, [
          action && text ? button(text, () => action(row), "link") : text,
        ]);
      });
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
  const isCut = table.rows !== order.length;
  const cut = `Only ${table.rows ? `the first ${order.length.toLocaleString("en")} of ${table.rows.toLocaleString("en")}` : "some"} rows are here. The command line prints them all.`;
  show(0);
  return [
    element("div", { className: "controls" }, [...(host ? [button("Download CSV", save)] : []), ...paging]),
    element("div", { className: "scroll" }, [
      element("table", {}, [element("thead", {}, [element("tr", {}, headings)]), body]),
    ]),
    ...(isCut ? [note(cut)] : []),
    element(
      "p",
      { className: "note" },
      table.glossary.flatMap(([name, help]) => [element("b", {}, [name]), `: ${help} `]),
    ),
  ];
}

/**
 * Gives a fold its heading, and its table once it is opened.
 * @param {HTMLDetailsElement} holder
 * @param {TableData} table It need not have its columns yet.
 * @param {() => Promise<TableData>} load
 * @param {Host} host
 */
function fillDetails(holder, table, load, host) {
  const size = `${table.name}, ${table.rows.toLocaleString("en")} ${table.rows === 1 ? "row" : "rows"}`;
  holder.prepend(element("summary", {}, [element("b", {}, [table.help]), " ", element("span", {}, [size])]));
  const draw = async () => holder.append(...tableView(await load(), host));
  if (holder.open) draw();
  else holder.addEventListener("toggle", draw, { once: true });
}
