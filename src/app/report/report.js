/**
 * The JSON that the report embeds in a figure or a table.
 * @param {Element | null} holder
 * @returns {any}
 */
function dataOf(holder) {
  return JSON.parse(holder?.querySelector("script")?.textContent ?? "null");
}

/**
 * @param {string} table
 * @returns {Element | null}
 */
function holderOf(table) {
  return document.querySelector(`details[data-name="${table}"]`);
}

/** @type {Host} */
const reportHost = {
  has: (table) => holderOf(table) !== null,
  async rows(name, keys) {
    /** @type {TableData} */
    const table = dataOf(holderOf(name));
    const keyed = table.columns.filter((column) => column.name in keys);
    const agrees = (/** @type {number} */ row) =>
      keyed.every(({ name, values }) => String(values[row]).toLowerCase() === String(keys[name]).toLowerCase());
    const rows = [...table.columns[0].values.keys()].filter(agrees);
    const columns = table.columns.map(({ name, values }) => ({ name, values: rows.map((row) => values[row]) }));
    return { ...table, columns, rows: table.rows > table.columns[0].values.length ? Number.NaN : rows.length };
  },
};

for (const holder of document.querySelectorAll("details")) {
  const table = dataOf(holder);
  fillDetails(holder, table, async () => table, reportHost);
}
drawFigures(
  [...document.querySelectorAll("figure")].map((figure) => ({ figure, plot: dataOf(figure) })),
  reportHost,
  placedPoints(dataOf(holderOf("placed"))),
).then(() => {
  document.body.dataset.ready = "true";
});
