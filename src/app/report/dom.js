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
 * The JSON that the report embeds in a figure or a table.
 * @param {Element} holder
 * @returns {any}
 */
function dataOf(holder) {
  return JSON.parse(holder.querySelector("script")?.textContent ?? "null");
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
