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

/** @type {Record<string, string>} */
const IN_THE_DARK = {
  "#fff": "#1f2329",
  "#22252a": "#e4e6ea",
  "#e9e9e6": "#343a42",
  "#555": "#aab0b8",
  "rgba(255,255,255,0.8)": "rgba(31,35,41,0.8)",
  "#111418": "#f4f5f7",
  "#3d4451": "#9aa5b8",
  "#15306b": "#5f86d9",
  "#5a2d82": "#a672d6",
  "#0b5d4e": "#2fb39a",
};

/**
 * A layout or a marker in the page's colours, where those are dark.
 * @param {any} style
 * @returns {any}
 */
function themed(style) {
  if (getComputedStyle(document.documentElement).getPropertyValue("--is-dark").trim() !== "1") return style;
  return JSON.parse(JSON.stringify(style), (key, value) => (key.endsWith("color") && IN_THE_DARK[value]) || value);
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
    marker: themed({ color, symbol, size: symbol === "star" ? 16 : 10, line: { color: "#fff", width: 1.2 } }),
  };
}

/**
 * @param {TableData | null} placed
 * @returns {Point[]}
 */
function placedPoints(placed) {
  if (!placed) return [];
  /** @type {Record<string, any[]>} */
  const { x, y, title } = Object.fromEntries(placed.columns.map((c) => [c.name, c.values]));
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
    { id: `artists-${document.querySelectorAll("datalist").length}` },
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
