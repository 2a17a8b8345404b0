const ROLES = ["lyrics", "title", "artist", "year", "genre", "language", "explicit", "id"];

/**
 * Shows the start of an uploaded file, and lets the user say what its columns mean.
 * @param {HTMLElement} holder
 * @param {string} upload
 * @param {string} encoding
 */
async function confirmColumns(holder, upload, encoding) {
  const heading = element("h3", {}, [upload]);
  const preview = await api(`preview?${queryOf({ upload, encoding })}`).catch((error) => ({ problem: error.message }));
  if (preview.problem) {
    const name = element("input", { value: encoding, placeholder: "windows-1252" });
    const again = formOf([labelled("Encoding ", name), " ", submitButton("Read it again")], () =>
      confirmColumns(holder, upload, name.value),
    );
    holder.replaceChildren(
      heading,
      element("p", { className: "problem" }, [preview.problem]),
      ...(/encoding/.test(preview.problem) ? [again] : []),
    );
    return;
  }
  const names = preview.table.columns.map((/** @type {Column} */ column) => [column.name, column.name]);
  const choices = ROLES.map((role) => ({
    role,
    control: choiceOf([["", "none"], ...names], preview.roles[role] ?? ""),
  }));
  const run = (/** @type {string} */ command) => {
    const changed = choices.filter(({ role, control }) => control.value !== (preview.roles[role] ?? ""));
    return runJob({
      command,
      upload,
      options: { encoding, column: changed.map(({ role, control }) => `${role}=${control.value}`) },
    });
  };
  const fields = element(
    "div",
    { className: "fields" },
    choices.map(({ role, control }) => labelled(role, control)),
  );
  const actions = element("div", { className: "controls" }, [
    submitButton("Add and analyse"),
    button("Only add", () => run("import")),
  ]);
  holder.replaceChildren(
    heading,
    note("Check what each column means. These are the first rows."),
    ...tableView(preview.table, null),
    formOf([fields, actions], () => run("analyze")),
  );
}

/**
 * @param {any} study
 * @returns {Promise<Node[]>}
 */
async function dataPage(study) {
  const holder = element("div");
  const take = async (/** @type {File | undefined} */ file) => {
    if (!file) return;
    if (file.size > study.largest_upload)
      throw new Error("This file is too large to upload. Add it with: verselens import FILE -o STUDY");
    holder.className = "card";
    holder.replaceChildren(`Reading ${file.name}`);
    const { upload } = await api(`upload?${queryOf({ name: file.name })}`, file);
    await confirmColumns(holder, upload, "");
  };
  const input = element("input", { type: "file", onchange: () => take(input.files?.[0]) });
  const zone = element("label", { className: "card drop" }, [
    "Drop a file of songs here: CSV, Excel, JSON, Parquet, LRC or text.",
    input,
  ]);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    if (zone.isConnected) take(event.dataTransfer?.files[0]);
  };
  const nodes = [element("h2", {}, ["Add songs"]), zone, holder];
  if (!study.summary) return nodes;
  const link = (/** @type {string} */ href, /** @type {string} */ text) =>
    element("li", {}, [element("a", { href, download: "" }, [text])]);
  const rows = study.analyses.map((/** @type {any} */ { name, title, state }) =>
    element("li", {}, [element("a", { href: `#${name}` }, [title]), `: ${state}`]),
  );
  return [
    ...nodes,
    element("h2", {}, ["Results"]),
    element("ul", {}, rows),
    button("Run every analysis", () => runJob({ command: "analyze", options: {} }), "primary"),
    element("h2", {}, ["Take away"]),
    element("ul", {}, [
      link("/report.html", "The report"),
      link("/report-without-lyrics.html", "The report without any lyrics, for sharing"),
      link("/api/tables/songs?format=csv", "The songs, as CSV"),
    ]),
  ];
}
