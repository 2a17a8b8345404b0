/** @typedef {{nodes: Node[], draw?: () => Promise<void>}} Page */

let latestShowing = 0;

/**
 * @param {any} study
 * @returns {{name: string, title: string, make: () => Promise<Page | Node[]>}[]}
 */
function pagesOf(study) {
  const data = { name: "data", title: "Data", make: () => dataPage(study) };
  const paste = { name: "check", title: "Check a song", make: () => pastePage(study) };
  if (!study.summary) return [data, paste];
  const results = study.analyses.map((/** @type {any} */ analysis) => ({
    ...analysis,
    make: () => resultPage(study, analysis),
  }));
  return [
    data,
    { name: "songs", title: "Songs", make: () => songsPage(study) },
    ...results,
    paste,
    { name: "review", title: "Review", make: reviewPage },
  ];
}

/** @returns {Promise<void>} */
async function showPage() {
  const showing = ++latestShowing;
  delete document.body.dataset.ready;
  const study = await api("study");
  const pages = pagesOf(study);
  const current = pages.find(({ name }) => `#${name}` === location.hash) ?? pages[0];
  const made = await current.make();
  if (showing !== latestShowing) return;
  const page = Array.isArray(made) ? { nodes: made } : made;
  const wasInQueue = part("queue").id === "queue" && part("queue").contains(document.activeElement);
  const wasInNav = part("pages").contains(document.activeElement);
  document.title = `${current.title}: ${study.name}`;
  part("name").textContent = study.name;
  part("summary").textContent = study.summary || "This study has no songs yet.";
  const links = pages.map(({ name, title }) =>
    element("a", { href: `#${name}`, ariaCurrent: name === current.name ? "page" : null }, [title]),
  );
  part("pages").replaceChildren(...links);
  // Browsers allow only a few WebGL contexts.
  for (const plot of part("page").querySelectorAll(".js-plotly-plot")) plotly.purge(plot);
  part("page").replaceChildren(...page.nodes);
  // Someone at the keyboard keeps their place.
  if (wasInNav) links[pages.indexOf(current)].focus();
  if (wasInQueue) part("queue").querySelector("button")?.focus();
  await page.draw?.();
  if (showing === latestShowing) document.body.dataset.ready = current.name;
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  for (const panel of document.querySelectorAll("dialog")) panel.close();
  part("problem").textContent = event.reason?.message ?? String(event.reason);
  part("problem").scrollIntoView({ block: "nearest" });
});
addEventListener("hashchange", () => {
  part("problem").replaceChildren();
  showPage();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showPage);
showPage()
  .then(() => api("job"))
  .then((job) => job.running && watchJob().then(showPage));
