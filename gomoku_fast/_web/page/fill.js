// Puts the server's fields into the page. In <p data-text="headline">, "text" says how, and
// "headline" names the field. Only the server's own drawings are ever read as markup.

/** @type {Record<string, (node: HTMLElement, value: any) => void>} */
const WAYS = {
  text: (node, value) => {
    if (node.textContent !== `${value ?? ""}`) node.textContent = value;
  },
  if: (node, value) => node.toggleAttribute("hidden", !value),
  can: (node, value) => node.setAttribute("aria-disabled", `${!value}`), // it keeps the focus
  current: (node, value) => node.setAttribute("aria-current", `${Boolean(value)}`),
  kind: (node, value) => node.setAttribute("data-is", value ?? ""),
  size: (node, value) => node.style.setProperty("--size", value),
  value: (node, value) =>
    value === null ? node.removeAttribute("value") : Object.assign(node, { value }),
  svg: draw,
  each: repeat,
};

/**
 * Show some fields, and leave the rest.
 * @param {Fields} fields
 * @param {Element} root
 */
export function fill(fields, root = document.body) {
  for (const [way, show] of Object.entries(WAYS)) {
    for (const node of [root, ...root.querySelectorAll(`[data-${way}]`)]) {
      const name = node.getAttribute(`data-${way}`);
      if (name && name in fields) show(/** @type {HTMLElement} */ (node), fields[name]);
    }
  }
}

// Give a list a copy of its template for each row. Rows are reused, so they keep the focus.
/** @type {(list: Element, rows: Fields[] | null) => void} */
function repeat(list, rows) {
  const [template, ...shown] = list.children;
  const model = /** @type {HTMLTemplateElement} */ (template).content.children[0];
  for (const [index, row] of (rows ?? []).entries()) {
    fill(row, shown[index] ?? list.appendChild(model.cloneNode(true)));
  }
  for (const spare of shown.slice(rows?.length)) spare.remove();
  list.toggleAttribute("hidden", !rows?.length);
}

// Replace the shapes of a layer. The first that are the same stay, so a disc goes on falling.
/** @type {(layer: Element, markup: string | null) => void} */
function draw(layer, markup) {
  const [old, next] = [[...layer.children], shapes(markup ?? "")];
  let same = 0;
  while (old[same]?.isEqualNode(next[same])) same++;
  for (const shape of old.slice(same)) shape.remove();
  for (const shape of next.slice(same)) layer.append(shape);
}

// The elements in some of the server's SVG.
/** @param {string} markup */
export function shapes(markup) {
  const draft = document.createElementNS("http://www.w3.org/2000/svg", "g");
  draft.innerHTML = markup;
  return [...draft.children];
}

// An element that the page must have.
/** @type {<T>(selector: string, kind: new () => T) => T} */
export const find = (selector, kind) => {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new TypeError(selector);
};

for (const node of document.querySelectorAll("[data-copy]")) {
  const template = find(`#${node.getAttribute("data-copy")}`, HTMLTemplateElement);
  node.append(template.content.cloneNode(true));
}
