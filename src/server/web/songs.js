/** @type {Record<string, string>} */
const VERDICTS = { clean: "Clean", review: "Needs review", explicit: "Explicit", no_lyrics: "No lyrics" };

/**
 * The lyrics with their matches, and any of `words`, marked.
 * @param {string} lyrics
 * @param {any[]} matches
 * @param {string[]} words
 * @returns {HTMLElement}
 */
function markedLyrics(lyrics, matches, words) {
  const holder = element("div", { className: "lyrics" });
  let number = 0;
  for (const line of lyrics.split("\n")) {
    if (line) number += 1;
    const letters = [...line];
    let done = 0;
    const own = line ? matches.filter((match) => match.line_number === number) : [];
    for (const { start, end, category, severity, verdict } of own) {
      holder.append(
        letters.slice(done, start).join(""),
        element("mark", { className: verdict, title: `${category}, ${severity}` }, [
          letters.slice(start, end).join(""),
        ]),
      );
      done = end;
    }
    const rest = letters.slice(done).join("");
    holder.append(
      line && !own.length && words.some((text) => text.split("\n").includes(line)) ? element("mark", {}, [rest]) : rest,
      "\n",
    );
  }
  return holder;
}

/**
 * @param {any} judged
 * @returns {Node[]}
 */
function verdictOf({ verdict, evidence }) {
  return [element("b", { className: `verdict ${verdict}` }, [VERDICTS[verdict]]), note(evidence ?? "")];
}

/**
 * @param {string} id
 * @param {() => unknown} after
 * @param {boolean} isDecided
 * @returns {HTMLElement}
 */
function decisionBar(id, after, isDecided = false) {
  const comment = element("input", { placeholder: "Comment", ariaLabel: "Comment" });
  const deciding = (/** @type {string} */ label, /** @type {string} */ verdict) =>
    button(label, async () => {
      await api("decisions", { id, verdict, comment: comment.value });
      after();
    });
  return element("div", { className: "controls" }, [
    deciding("Mark clean", "clean"),
    deciding("Mark explicit", "explicit"),
    ...(isDecided ? [deciding("Take back", "undecided")] : []),
    comment,
  ]);
}

/**
 * @param {string} id
 * @param {string[]} passages Lines to mark.
 */
async function openSong(id, passages) {
  const { song, judged, matches } = await api(`song?${queryOf({ id })}`);
  const facts = [song.artist, song.year, song.genre, song.language].filter(Boolean).join(" · ");
  const decided = () => {
    panel.close();
    location.hash === "#review" ? showPage() : openSong(id, passages);
  };
  const panel = openPanel(song.title ?? id, [
    note(facts),
    ...verdictOf(judged),
    decisionBar(id, decided, judged.decided_by === "moderator"),
    markedLyrics(song.lyrics ?? "", matches, passages),
  ]);
  panel.className = "narrow";
}

/**
 * @param {any} study
 * @returns {Promise<Node[]>}
 */
async function songsPage(study) {
  const list = element("div", { className: "card" });
  const query = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const mode = Object.assign(
    choiceOf([
      ["words", "these very words"],
      ["meaning", "by meaning"],
      ["names", "titles and artists"],
    ]),
    { ariaLabel: "How to search" },
  );
  const show = async () => {
    part("problem").replaceChildren();
    list.replaceChildren(
      ...tableView(
        await api(`songs?${queryOf({ query: query.value, by: mode.value, songs: conditions() })}`),
        serverHost,
      ),
    );
  };
  await show();
  return [
    element("h2", {}, ["Songs"]),
    formOf([element("div", { className: "controls" }, [query, mode, submitButton("Search")])], show),
    filterBar(study, show),
    list,
  ];
}

/**
 * @param {HTMLElement} holder
 * @param {string} lyrics
 * @param {string} analysis Whose map to show it on.
 */
async function showPlace(holder, lyrics, analysis) {
  const [place, result] = await Promise.all([api("place", { lyrics }), api(`results/${analysis}`)]);
  const value = (/** @type {string} */ name) =>
    place.columns.find((/** @type {Column} */ column) => column.name === name)?.values[0] ?? null;
  const facts = [
    ["community", "Community"],
    ["topic", "Topic"],
  ]
    .filter(([key]) => value(key) !== null)
    .map(([key, label]) => `${label} ${value(key)}${value(`${key}_label`) ? ` (${value(`${key}_label`)})` : ""}.`);
  const map = figureOf(
    result.figures.find((/** @type {any} */ figure) => figure.name === "map"),
    analysis,
  );
  holder.append(element("p", {}, [facts.join(" ")]), map.figure);
  await drawFigures([map], serverHost, placedPoints(place));
}

/**
 * @param {any} study
 * @returns {Promise<Node[]>}
 */
async function pastePage(study) {
  const text = element("textarea", { rows: 10, ariaLabel: "Lyrics", placeholder: "Paste lyrics here", required: true });
  const outcome = element("div", { ariaLive: "polite" });
  const map = study.analyses.find(
    (/** @type {any} */ { name, state }) => state === "ready" && ["communities", "topics"].includes(name),
  );
  const check = async () => {
    const { lyrics, judged, matches } = await api("screen", { lyrics: text.value });
    const place = element("div");
    outcome.replaceChildren(
      element("div", { className: "card" }, [...verdictOf(judged), markedLyrics(lyrics, matches, [])]),
      place,
    );
    if (map && lyrics) await showPlace(place, lyrics, map.name);
  };
  return [
    element("h2", {}, ["Check a song"]),
    formOf([text, element("div", { className: "controls" }, [submitButton("Check")])], check),
    outcome,
  ];
}

/** @returns {Promise<Node[]>} */
async function reviewPage() {
  const [queue, decisions] = await Promise.all([api("review"), api("view/decisions")]);
  const cards = queue.songs.map((/** @type {any} */ { id, title, artist, evidence }) =>
    element("div", { className: "card" }, [
      button(title ?? id, () => openSong(id, []), "link"),
      ` ${artist ?? ""}`,
      note(evidence ?? ""),
      decisionBar(id, showPage),
    ]),
  );
  const links = [
    ["/api/tables/decisions?format=csv", "Export the decisions"],
    ["/api/verdicts.csv", "Export every song's verdict"],
  ];
  return [
    element("h2", {}, ["Review"]),
    element("p", {}, [
      `${queue.waiting.toLocaleString("en")} ${queue.waiting === 1 ? "song waits" : "songs wait"} for a decision.`,
    ]),
    element(
      "div",
      { className: "controls" },
      links.map(([href, text]) => element("a", { href, download: "" }, [text])),
    ),
    element("div", { id: "queue" }, cards),
    ...(decisions.rows
      ? [element("h3", {}, ["Decisions"]), element("div", { className: "card" }, tableView(decisions, serverHost))]
      : []),
  ];
}
