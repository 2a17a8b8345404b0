/** @typedef {{data: any[], layout: any}} Plot */

/**
 * WebGL is faster on screen, but would put a bitmap into an SVG.
 * @param {any[]} traces
 * @returns {any[]}
 */
function asVectors(traces) {
  return traces.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
}

/**
 * @param {any} canvas
 * @param {any} layout
 * @param {string} name
 */
async function saveAsSvg(canvas, layout, name) {
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  const figure = { data: asVectors(canvas.data), layout };
  download(
    `${name}.svg`,
    "image/svg+xml",
    await plotly.toImage(figure, { format: "svg", imageDataOnly: true, ...size }),
  );
}

/**
 * Shows the song-by-song matrix behind a heat map's cell.
 * @param {any} meta
 * @param {number[]} cell
 * @param {Host} host
 */
async function openCell({ names, pairs }, cell, host) {
  /** @type {number[][]} */
  const [rows, columns] = cell.map((group) =>
    pairs.group.flatMap((/** @type {number} */ g, /** @type {number} */ i) => (g === group ? [i] : [])),
  );
  const value = (/** @type {number} */ a, /** @type {number} */ b) => {
    const at = Math.max(a, b) * (Math.max(a, b) - 1) + 2 * Math.min(a, b);
    return a === b ? null : pairs.low + pairs.step * Number(pairs.digits.slice(at, at + 2));
  };
  const title = (/** @type {number} */ song) => escapedForPlotly(pairs.songs[song][0].slice(0, 28));
  const axis = (/** @type {number[]} */ songs) => ({
    tickvals: songs.map((_, i) => i),
    ticktext: songs.map(title),
    automargin: true,
    showgrid: false,
    zeroline: false,
  });
  const canvas = element("div");
  const groups = [...new Set(cell)].map((group) => names[group]);
  const lists = groups.map((group) => button(`All songs of ${group}`, () => openRows(pairs.table, { group }, host)));
  openPanel(`${groups.join(" and ")}, song by song`, [
    canvas,
    note(`${pairs.title}, before any null. Of a large group, only some songs are shown.`),
    element("div", { className: "controls" }, lists),
  ]);
  const trace = {
    type: "heatmap",
    z: rows.map((a) => columns.map((b) => value(a, b))),
    text: rows.map((a) => columns.map((b) => `${title(a)}<br>${title(b)}`)),
    hovertemplate: "%{text}<br>%{z:.2f}<extra></extra>",
    hoverongaps: false,
    colorscale: [
      [0, "#fdf6e3"],
      [0.5, "#ee9a4d"],
      [1, "#7a1630"],
    ],
  };
  const layout = {
    xaxis: axis(columns),
    yaxis: axis(rows),
    height: 520,
    margin: { t: 10 },
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
    font: { color: "#22252a" },
  };
  const drawn = await plotly.newPlot(canvas, [trace], themed(layout), { ...PLOT_CONFIG, displayModeBar: false });
  drawn.on("plotly_click", (/** @type {any} */ { points: [point] }) => {
    for (const song of [columns[point.x], rows[point.y]]) host.openSong?.(pairs.songs[song][2], []);
  });
}

/**
 * @param {any} point
 * @param {any} meta
 * @param {Host} host
 */
function openPoint(point, meta, host) {
  const link = point.customdata;
  if (meta?.kind === "cells") openCell(meta, point.pointIndex, host);
  else if (link?.table) openRows(link.table, link.keys, host);
  else if (link?.[2]) host.openSong?.(link[2], []);
}

/**
 * Draws each plot after its figure's heading. The first map stars the placed songs.
 * @param {{figure: HTMLElement, plot: Plot}[]} figures
 * @param {Host} host
 * @param {Point[]} placed
 * @returns {Promise<void>}
 */
async function drawFigures(figures, host, placed) {
  const canvases = figures.map(({ figure, plot }) => {
    const canvas = element("div");
    const save = button("SVG", () => saveAsSvg(canvas, plot.layout, figure.dataset.name ?? "figure"), "save");
    save.title = "Download this figure as SVG";
    canvas.style.height = `${plot.layout.height}px`;
    if (["map", "panels"].includes(plot.layout.meta?.kind)) figure.className = "wide";
    else if (plot.layout.height > 520) figure.className = "tall";
    figure.querySelector("h3")?.after(save, canvas);
    return canvas;
  });
  let starred = placed;
  for (const [index, { plot }] of figures.entries()) {
    const canvas = canvases[index];
    if (!canvas.isConnected) return;
    const { meta } = plot.layout;
    const isMap = meta?.kind === "map";
    const shown = { data: hasWebGl ? plot.data : asVectors(plot.data), layout: themed(plot.layout) };
    for (const trace of isMap ? shown.data : []) trace.marker = themed(trace.marker);
    if (isMap && canvas.clientWidth < 700) shown.layout.showlegend = false;
    const drawn = await plotly.newPlot(canvas, shown.data, shown.layout, {
      ...PLOT_CONFIG,
      displayModeBar: isMap && "hover",
    });
    drawn.on("plotly_click", (/** @type {any} */ event) => openPoint(event.points[0], meta, host));
    if (isMap) {
      makeSearchable(canvas, shown, starred);
      starred = []; // Their coordinates belong to the first map.
    }
    await new Promise((resume) => setTimeout(resume)); // Lets the page show and scroll meanwhile.
  }
}
