/** @typedef {{data: any[], layout: any}} Plot */
/** @typedef {{x: number, y: number, text: string, title: string, artist: string}} Point */

/** @type {any} */
const plotly = Reflect.get(window, "Plotly");
const PLOT_CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["toImage", "select2d", "lasso2d"],
};
const HIGHLIGHTS = ["#111418", "#d1204a", "#0a58ca", "#e08a00"];
const MOST_NAMED = 5;
const hasWebGl = document.createElement("canvas").getContext("webgl") !== null;

/**
 * WebGL is faster on screen, but would put a bitmap into an SVG.
 * @param {any[]} traces
 * @returns {any[]}
 */
function asVectors(traces) {
  return traces.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
}

/**
 * @param {string} text
 * @returns {string}
 */
function escapedForPlotly(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {string} name
 * @param {Point[]} points
 * @param {string} color
 * @param {string} symbol
 * @returns {any}
 */
function highlight(name, points, color, symbol) {
  return {
    type: points.length > 500 && hasWebGl ? "scattergl" : "scatter",
    mode: points.length <= MOST_NAMED ? "markers+text" : "markers",
    name: escapedForPlotly(name),
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    text: points.map((point) => escapedForPlotly(point.title)),
    hovertext: points.map((point) => point.text),
    hoverinfo: "text",
    textposition: "bottom center",
    marker: { color, symbol, size: symbol === "star" ? 16 : 10, line: { color: "#fff", width: 1.2 } },
  };
}

/** @returns {Point[]} */
function placedSongs() {
  const holder = document.querySelector("#placed details");
  if (!holder) return [];
  /** @type {Record<string, any[]>} */
  const { x, y, title } = Object.fromEntries(
    dataOf(holder).columns.map((/** @type {Column} */ c) => [c.name, c.values]),
  );
  return x.flatMap((_, row) => {
    const name = title[row] ?? `row ${row + 1}`;
    return x[row] === null ? [] : [{ x: x[row], y: y[row], title: name, text: escapedForPlotly(name), artist: "" }];
  });
}

/**
 * Adds boxes that find songs and highlight artists.
 * @param {HTMLElement} canvas
 * @param {Plot} plot
 * @param {Point[]} placed
 */
function makeSearchable(canvas, plot, placed) {
  /** @type {Point[]} */
  const points = plot.data.flatMap((trace) =>
    trace.customdata.map((/** @type {string[]} */ [title, artist], /** @type {number} */ i) => ({
      x: trace.x[i],
      y: trace.y[i],
      text: trace.text[i],
      title,
      artist,
    })),
  );
  const keys = points.map((point) => ({ title: searchable(point.title), artist: searchable(point.artist) }));
  const artists = [...new Set(points.map((point) => point.artist))].filter(Boolean).sort();
  const list = element(
    "datalist",
    { id: `artists-${canvas.id}` },
    artists.map((value) => element("option", { value })),
  );
  const status = element("span", { className: "status", role: "status" });
  const songBox = searchBox("Find a song or artist", update);
  const artistBox = searchBox("Highlight artists, parted by ;", update);
  artistBox.setAttribute("list", list.id);

  function update() {
    const traces = placed.length ? [highlight("new songs", placed, HIGHLIGHTS[1], "star")] : [];
    /** @type {string[]} */
    const counts = [];
    const add = (/** @type {string} */ name, /** @type {Point[]} */ found) => {
      counts.push(`${name}: ${found.length} ${found.length === 1 ? "song" : "songs"}`);
      traces.push(highlight(name, found, HIGHLIGHTS[(counts.length - 1) % HIGHLIGHTS.length], "circle"));
    };
    const wanted = searchable(songBox.value);
    if (wanted)
      add(
        `“${songBox.value}”`,
        points.filter((_, i) => `${keys[i].title}\n${keys[i].artist}`.includes(wanted)),
      );
    for (const name of artistBox.value.split(";").filter(searchable)) {
      const artist = searchable(name);
      const exact = points.filter((_, i) => keys[i].artist === artist);
      add(name.trim(), exact.length ? exact : points.filter((_, i) => keys[i].artist.includes(artist)));
    }
    status.textContent = counts.join("; ");
    const opacity = traces.some((trace) => trace.x.length) ? 0.22 : 0.8;
    const base = plot.data.map((trace) => ({ ...trace, marker: { ...trace.marker, opacity } }));
    plotly.react(canvas, [...base, ...traces], plot.layout, PLOT_CONFIG);
  }

  canvas.before(element("div", { className: "controls" }, [songBox, artistBox, list, status]));
  if (placed.length) update();
}

/**
 * @param {any} canvas
 * @param {string} name
 */
async function saveAsSvg(canvas, name) {
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  const figure = { data: asVectors(canvas.data), layout: canvas.layout };
  download(
    `${name}.svg`,
    "image/svg+xml",
    await plotly.toImage(figure, { format: "svg", imageDataOnly: true, ...size }),
  );
}

/** @returns {Promise<void>} */
async function drawFigures() {
  const figures = [...document.querySelectorAll("figure")].map((figure, index) => {
    /** @type {Plot} */
    const plot = dataOf(figure);
    const canvas = element("div", { id: `plot-${index}` });
    const onclick = () => saveAsSvg(canvas, figure.dataset.name ?? "figure");
    canvas.style.height = `${plot.layout.height}px`;
    if (plot.layout.meta) figure.className = "wide";
    else if (plot.layout.height > 520) figure.className = "tall";
    figure
      .querySelector("h3")
      ?.after(element("button", { onclick, className: "save", title: "Download this figure as SVG" }, ["SVG"]), canvas);
    return { plot, canvas };
  });
  let placed = placedSongs();
  for (const { plot, canvas } of figures) {
    const isMap = plot.layout.meta?.kind === "map";
    if (!hasWebGl) plot.data = asVectors(plot.data);
    if (isMap && canvas.clientWidth < 700) plot.layout.showlegend = false;
    await plotly.newPlot(canvas, plot.data, plot.layout, { ...PLOT_CONFIG, displayModeBar: isMap && "hover" });
    if (isMap) {
      makeSearchable(canvas, plot, placed);
      placed = []; // Their coordinates belong to the first map.
    }
    await new Promise((resume) => setTimeout(resume)); // Lets the page show and scroll meanwhile.
  }
  document.body.dataset.ready = "true";
}

drawFigures();
