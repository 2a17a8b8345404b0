/** @typedef {string | number | boolean | null} Value */
/** @typedef {{name: string, values: Value[]}} Column */
/**
 * @typedef {object} TableData
 * @property {string} name
 * @property {string} help
 * @property {number} rows All of them, of which `columns` may hold only the first.
 * @property {Column[]} columns
 * @property {string} leads_to
 * @property {string[]} keys
 * @property {string[][]} glossary
 */
/**
 * Where a page gets what a click asks for.
 * @typedef {object} Host
 * @property {(table: string) => boolean} has
 * @property {(table: string, keys: Record<string, Value>) => Promise<TableData>} rows
 * @property {(id: string, words: string[]) => void} [openSong]
 */

/**
 * Makes an element. Strings among the children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} className
 * @returns {HTMLButtonElement}
 */
function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, [label]);
}

/**
 * @param {string} text
 * @returns {HTMLElement}
 */
function note(text) {
  return element("p", { className: "note" }, [text]);
}

/**
 * Shows a dialog, over any that is open. Escape closes it.
 * @param {string} title
 * @param {Node[]} children
 * @returns {HTMLDialogElement}
 */
function openPanel(title, children) {
  const panel = element("dialog", { ariaLabel: title, onclose: () => panel.remove() });
  panel.append(
    button("Close", () => panel.close(), "save"),
    element("h3", {}, [title]),
    ...children,
  );
  document.body.append(panel);
  panel.showModal();
  return panel;
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} content
 */
function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * A form for matching, without case or accents.
 * @param {string} text
 * @returns {string}
 */
function searchable(text) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .trim();
}

/**
 * @param {string} label
 * @param {() => void} onInput
 * @returns {HTMLInputElement}
 */
function searchBox(label, onInput) {
  let timer = 0;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(onInput, 120);
  };
  return element("input", { type: "search", placeholder: label, ariaLabel: label, oninput });
}
