// Building elements. Text is only ever set as text, never parsed as HTML.

/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Set attributes, removing those that are false or undefined. A function such as `onclick` listens.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) element.removeAttribute(name);
    else if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @param {string} name
 * @param {() => void} press
 * @param {Node | string} face what shows on the button, if not its name
 * @param {Attributes} attributes
 */
export function button(name, press, face = name, attributes = {}) {
  const label = face !== name && name;
  return html("button", { type: "button", "aria-label": label, title: label, onclick: press, ...attributes }, face);
}

/** @param {string} outline a path on a 16 × 16 grid */
export function icon(outline) {
  return svg("svg", { viewBox: "0 0 16 16", class: "ml-icon", "aria-hidden": "true" }, svg("path", { d: outline }));
}

/**
 * Set a text unless it is there already, since the browser would lay it out, and announce it, again.
 * @type {(element: Element, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} length in scene units */
export function units(length) {
  return `calc(var(--ml-unit) * ${length})`;
}

/**
 * Make `children` follow one another in `parent`. The one with the focus is not moved, or it would lose it.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function putInOrder(parent, children) {
  const present = [...parent.children].filter((child) => children.includes(child));
  if (children.every((child, index) => child === present[index])) return;
  const focused = children.findIndex((child) => child.contains(document.activeElement));
  if (focused < 0) return parent.append(...children);
  children[focused].before(...children.slice(0, focused));
  children[focused].after(...children.slice(focused + 1));
}

/**
 * Keep an event from the browser's default and from the notebook.
 * @param {Event} event
 */
export function consume(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * Tell a key pressed by itself from a shortcut, such as Ctrl+S or Shift+Enter, which is the notebook's.
 * @param {KeyboardEvent} event
 */
export function isPlain({ altKey, ctrlKey, metaKey, shiftKey, key }) {
  return !(altKey || ctrlKey || metaKey || (shiftKey && key === "Enter"));
}
