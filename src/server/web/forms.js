/**
 * @param {string} title
 * @param {HTMLElement} control
 * @param {string} help
 * @returns {HTMLElement}
 */
function labelled(title, control, help = "") {
  return element("label", {}, [
    element("b", {}, [title]),
    control,
    ...(help ? [element("span", { className: "note" }, [help])] : []),
  ]);
}

/**
 * @param {string[][]} choices Each a value and its label.
 * @param {string} chosen
 * @returns {HTMLSelectElement}
 */
function choiceOf(choices, chosen = "") {
  return element(
    "select",
    {},
    choices.map(([value, label]) => element("option", { value, selected: value === chosen }, [label])),
  );
}

/**
 * @param {(Node | string)[]} children
 * @param {() => unknown} submit
 * @returns {HTMLFormElement}
 */
function formOf(children, submit) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return element("form", { onsubmit }, children);
}

/**
 * @param {string} label
 * @returns {HTMLButtonElement}
 */
function submitButton(label) {
  return element("button", { className: "primary" }, [label]);
}

/**
 * A form made from options' declarations. Only those that the user fills in are sent.
 * @param {Option[]} declared
 * @param {string} action
 * @param {(options: Options) => unknown} submit
 * @returns {HTMLFormElement}
 */
function optionsForm(declared, action, submit) {
  const fields = declared
    .filter((option) => !option.reaches_out)
    .map((option) => {
      const choices =
        option.kind === "flag"
          ? [
              ["true", "yes"],
              ["false", "no"],
            ]
          : option.choices.map((choice) => [choice, choice]);
      const control = choices.length
        ? choiceOf([["", "default"], ...choices])
        : element("input", { placeholder: option.default });
      control.name = option.name;
      return { option, control };
    });
  const grid = element(
    "div",
    { className: "fields" },
    fields.map(({ option, control }) => {
      const help = option.help.replace("Repeatable.", "Part several with semicolons.");
      return labelled(option.name.replaceAll("_", " "), control, help);
    }),
  );
  return formOf(
    [
      element("details", {}, [element("summary", {}, ["Options"]), grid]),
      element("div", { className: "controls" }, [submitButton(action)]),
    ],
    () => {
      const given = fields.filter(({ control }) => control.value.trim());
      submit(
        Object.fromEntries(
          given.map(({ option, control: { value } }) => [
            option.name,
            option.kind === "texts" ? value.split(";").map((one) => one.trim()) : value.trim(),
          ]),
        ),
      );
    },
  );
}

/**
 * @param {any} study
 * @param {() => unknown} onChange
 * @returns {HTMLElement}
 */
function filterBar(study, onChange) {
  const controls = {
    "genre=": Object.assign(
      choiceOf([["", "All genres"], ...study.genres.map((/** @type {string} */ name) => [name, name])]),
      { ariaLabel: "Genre" },
    ),
    "year>=": element("input", { type: "number", placeholder: "From year", ariaLabel: "From year" }),
    "year<=": element("input", { type: "number", placeholder: "To year", ariaLabel: "To year" }),
    "artist=": element("input", { placeholder: "Artist's full name", ariaLabel: "Artist" }),
  };
  for (const key of /** @type {(keyof typeof filters)[]} */ (Object.keys(filters))) {
    controls[key].value = filters[key];
    controls[key].onchange = () => {
      filters[key] = controls[key].value.trim();
      onChange();
    };
  }
  return element("div", { className: "controls", role: "group", ariaLabel: "Filter songs" }, Object.values(controls));
}
