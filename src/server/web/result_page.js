const SHARED_IN_FORMS = ["as_published", "seed", "where"];

/**
 * @param {any} figure
 * @param {string} analysis
 * @returns {{figure: HTMLElement, plot: Plot}}
 */
function figureOf({ name, title, caption, plot }, analysis) {
  const figure = element("figure", {}, [element("h3", {}, [title]), element("figcaption", {}, [caption])]);
  figure.dataset.name = `${analysis}.${name}`;
  return { figure, plot: JSON.parse(plot) };
}

/**
 * Takes the songs that the filters leave out off the maps.
 * @param {{plot: Plot}[]} figures
 */
async function filterMaps(figures) {
  const maps = figures.filter(({ plot }) => plot.layout.meta?.kind === "map");
  if (!maps.length || !conditions().length) return;
  const kept = new Set(await api(`ids?${queryOf({ songs: conditions() })}`));
  for (const trace of maps.flatMap(({ plot }) => plot.data)) {
    const stays = trace.customdata.map((/** @type {string[]} */ song) => kept.has(song[2]));
    for (const key of ["x", "y", "text", "customdata"])
      trace[key] = trace[key].filter((/** @type {any} */ _, /** @type {number} */ i) => stays[i]);
  }
}

/**
 * @param {Option[]} declared
 * @param {Record<string, string>} saved
 * @returns {Promise<HTMLElement>}
 */
async function topicEditor(declared, saved) {
  /** @type {any[]} */
  const topics = await api("tables/topics.topics");
  const choices = topics
    .filter(({ topic }) => topic >= 0)
    .map(({ topic, label }) => [String(topic), `${topic} ${label}`]);
  const [renamed, kept, absorbed] = ["Topic to rename", "Topic to merge", "Topic to merge it with"].map((ariaLabel) =>
    Object.assign(choiceOf(choices), { ariaLabel }),
  );
  const label = element("input", { placeholder: "New name", ariaLabel: "New name" });
  // Any other settings would fit the topics anew.
  const names = declared
    .filter((option) => !option.reaches_out && !["merge", "rename", "reduce", "refit"].includes(option.name))
    .map((option) => option.name);
  const same = Object.fromEntries([...names, "seed", "as_published"].map((name) => [name, saved[name]]));
  const edit = (/** @type {Options} */ options) =>
    runJob({
      command: "topics",
      options: { ...same, where: saved.where ? saved.where.split(" and ") : [], ...options },
    });
  const row = (/** @type {Node[]} */ controls) => [element("div", { className: "controls" }, controls)];
  return element("div", { className: "card" }, [
    formOf(row([renamed, label, element("button", {}, ["Rename"])]), () =>
      edit({ rename: `${renamed.value}=${label.value}` }),
    ),
    formOf(row([kept, absorbed, element("button", {}, ["Merge"])]), () =>
      edit({ merge: `${kept.value},${absorbed.value}` }),
    ),
  ]);
}

/**
 * @param {any} study
 * @param {{name: string, title: string, state: string}} analysis
 * @returns {Promise<Page>}
 */
async function resultPage(study, { name, title, state }) {
  const declared = await api("interface");
  const { options, help } = declared.commands[name];
  const shared = declared.shared.filter((/** @type {Option} */ option) => SHARED_IN_FORMS.includes(option.name));
  const form = optionsForm([...shared, ...options], state === "not run" ? "Run" : "Run again", (chosen) =>
    runJob({ command: name, options: chosen }),
  );
  const head = [element("h2", {}, [title]), element("div", { className: "card" }, [help, form])];
  if (state !== "ready")
    return {
      nodes: [
        ...head,
        note(state === "outdated" ? "The songs have changed since this was run." : "This has not been run yet."),
      ],
    };

  const result = await api(`results/${name}`);
  const figures = result.figures.map((/** @type {any} */ figure) => figureOf(figure, name));
  await filterMaps(figures);
  const tables = result.tables.map((/** @type {TableData} */ table, /** @type {number} */ index) => {
    const holder = element("details", { className: "table", open: index === 0 });
    fillDetails(holder, table, () => serverHost.rows(table.name, {}), serverHost);
    return holder;
  });
  const each = (/** @type {"li" | "p"} */ tag, /** @type {string[]} */ texts) =>
    texts.map((text) => element(tag, {}, [text]));
  const nodes = [
    ...head,
    element("ul", { className: "findings" }, each("li", result.findings)),
    filterBar(study, showPage),
    note("Filters narrow the maps and the lists of songs. They change no finding."),
    element(
      "div",
      { className: "figures" },
      figures.map((/** @type {any} */ { figure }) => figure),
    ),
    ...(name === "topics" ? [await topicEditor(options, result.options)] : []),
    ...tables,
    element("h3", {}, ["Methods"]),
    ...each("p", result.methods),
  ];
  return { nodes, draw: () => drawFigures(figures, serverHost, []) };
}
