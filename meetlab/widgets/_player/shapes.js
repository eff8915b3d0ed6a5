// One mark as one SVG element.
import { setAttributes, svg } from "./dom.js";
/** @import { Look, Mark } from "./types.js" */

/** @type {Record<string, string | undefined>} */
const HANDLES = { drag: "handle, moved with the arrow keys", move: "button, moved with Shift and the arrow keys" };

/** @param {Look} look */
export function tagOf({ shape }) {
  return shape === "text" || shape === "image" ? shape : "path";
}

/**
 * Set everything but the position.
 * @param {SVGElement} element
 * @param {Mark} mark
 * @param {boolean} usable whether its action can be carried out here
 */
export function paintShape(element, { key, look, text, tip, action }, usable) {
  const tone = (/** @type {string} */ name) => (name ? `var(--ml-${name})` : "none");
  const isText = look.shape === "text";
  setAttributes(element, {
    "data-key": key,
    class: look.waits && "ml-waits",
    "data-action": usable && action?.[0],
    fill: tone(look.fill),
    stroke: tone(look.stroke),
    "stroke-width": look.stroke !== "" && look.width,
    "stroke-dasharray": look.dashed && "4 3",
    opacity: look.opacity < 1 && look.opacity,
    "font-size": isText && look.size,
    "font-weight": look.bold && "bold",
    "text-anchor": isText && look.anchor,
    dy: isText && "0.35em",
    href: look.shape === "image" && `data:image/png;base64,${text}`,
    preserveAspectRatio: look.shape === "image" && "none",
    role: usable && "button",
    "aria-label": usable && tip,
    "aria-roledescription": usable && HANDLES[action?.[0] ?? ""],
    tabindex: usable && (action?.[0] === "drag" ? 0 : (element.getAttribute("tabindex") ?? -1)),
  });
  const [words, tooltip] = [isText ? text : "", usable || !action ? tip : ""];
  // Replacing a text by its equal would make the browser lay it out again.
  if (element.textContent === words + tooltip && (element.firstElementChild?.textContent ?? "") === tooltip) return;
  element.replaceChildren(words, tooltip && svg("title", {}, tooltip));
}

/**
 * @param {SVGElement} element
 * @param {Look} look
 * @param {number[]} at
 */
export function placeShape(element, look, at) {
  const [x, y, width, height] = at;
  if (look.shape === "text") {
    setAttributes(element, { x, y, transform: look.angle !== 0 && `rotate(${-look.angle} ${x} ${y})` });
  } else if (look.shape === "image") {
    setAttributes(element, { x, y, width, height });
  } else {
    const plus = element.getAttribute("aria-expanded") === "false" ? `M${x} ${y - 3}v6` : "";
    setAttributes(element, { d: outline(look, at) + plus });
  }
}

/**
 * @param {Look} look
 * @param {number[]} at
 */
function outline({ shape, size: r }, at) {
  const stride = shape === "boxes" || shape === "segments" ? 4 : 2;
  let path = "";
  for (let index = 0; index < at.length; index += stride) {
    const [x, y, w, h] = at.slice(index, index + 4);
    if (shape === "line") path += `${index ? "L" : "M"}${x} ${y}`;
    else if (shape === "segments") path += `M${x} ${y}L${w} ${h}`;
    else if (shape === "boxes") path += roundedBox(x, y, w, h, r);
    else path += `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
    if (shape === "fold") path += `M${x - 3} ${y}h6`;
  }
  return path;
}

/** @type {(x: number, y: number, w: number, h: number, r: number) => string} */
function roundedBox(x, y, w, h, r) {
  if (!r) return `M${x} ${y}h${w}v${h}h${-w}z`;
  const corner = (/** @type {number} */ dx, /** @type {number} */ dy) => `a${r} ${r} 0 0 1 ${dx} ${dy}`;
  const across = w - 2 * r;
  const down = h - 2 * r;
  return (
    `M${x + r} ${y}h${across}${corner(r, r)}v${down}${corner(-r, r)}` +
    `h${-across}${corner(-r, -r)}v${-down}${corner(r, -r)}z`
  );
}
