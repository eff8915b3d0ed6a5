import { SCROLL_BAR } from "./arrange.js";
import { button, html, icon, setAttributes, svg, units } from "./dom.js";
/** @import { Stage } from "./stage.js" */
/** @import { Mark, PanelSpec, Point } from "./types.js" */

const ENLARGE_ICON = "M8 2h6v6l-2.3-2.3l-6 6l2.3 2.3h-6v-6l2.3 2.3l6-6z";

/** One part of a panel's drawing, with a group for each layer. */
class Sheet {
  /** @param {string} name */
  constructor(name) {
    this.layers = [0, 1, 2, 3, 4].map(() => svg("g"));
    this.canvas = svg("svg", { class: `ml-${name}` }, ...this.layers);
  }

  /** @type {(top: number, width: number, height: number, zoom?: number) => void} */
  cover(top, width, height, zoom = 1) {
    setAttributes(this.canvas, { viewBox: `0 ${top} ${width} ${height}` });
    const display = width && height ? "" : "none";
    Object.assign(this.canvas.style, { width: units(width * zoom), height: units(height * zoom), display });
  }
}

/**
 * Return by how many pixels a canvas's drawing is wider than the window. Empty canvas does not
 * count.
 * @type {(canvas: SVGSVGElement, windowWidth: number) => number}
 */
function overhang(canvas, windowWidth) {
  const [{ x, width }, room] = [canvas.getBBox(), canvas.viewBox.baseVal?.width || 1];
  return Math.max(0, (Math.min(x + width + 2, room) / room) * canvas.getBoundingClientRect().width - windowWidth);
}

/** A window on a drawing. Its scrolling, zoom and folds belong to one view, not to the model. */
export class Panel {
  /**
   * @param {PanelSpec} spec
   * @param {Stage} stage
   */
  constructor(spec, stage) {
    this.spec = spec;
    this.zoom = 1;
    /** @type {Point | undefined} */
    this.focus = undefined;
    /** @type {Map<string, {top: number, bottom: number}>} */
    this.folds = new Map();
    /** @type {{top: number, bottom: number}[]} The folds inside no other fold. */
    this.outerFolds = [];

    const names = /** @type {const} */ (["head", "left", "body", "top", "corner", "foot"]);
    const [head, left, body, top, corner, foot] = names.map((name) => new Sheet(name));
    this.sheets = { head, left, body, top, corner, foot };
    const drawing = html("div", { class: "ml-drawing" }, left.canvas, body.canvas, top.canvas, corner.canvas);
    const onscroll = () => {
      this.showEdges();
      const twin = stage.panels.get(this.spec.twin || "-")?.window;
      if (twin && Math.abs(twin.scrollTop - this.window.scrollTop) >= 1) twin.scrollTop = this.window.scrollTop;
    };
    this.window = html("div", { class: "ml-window", role: "group", "aria-label": spec.name || "Picture", onscroll }, drawing);
    this.view = html("div", { class: "ml-view" }, this.window);
    this.following = html("input", { type: "checkbox", checked: true, onchange: () => this.follow() });
    const zoomers = [
      button("Zoom out", () => this.zoomTo(this.zoom / 1.4), "−"),
      button("Zoom in", () => this.zoomTo(this.zoom * 1.4), "+"),
      button("Fit", () => this.zoomTo(this.zoom === this.fittingZoom() ? 1 : this.fittingZoom())),
    ];
    this.tools = html("div", { class: "ml-tools" }, html("label", {}, this.following, "Follow"), ...zoomers);
    const strip = (/** @type {Sheet} */ sheet) => html("div", { class: "ml-strip" }, sheet.canvas);
    this.enlarge = button(`Enlarge ${spec.name}`, () => stage.enlarge(spec.name), icon(ENLARGE_ICON), { class: "ml-enlarge" });
    this.element = html("div", { class: "ml-panel" }, strip(head), this.tools, this.enlarge, this.view, strip(foot));
    this.size = [spec.width, spec.height];
  }

  /** @param {PanelSpec} spec */
  reset(spec) {
    if (spec.width !== this.spec.width || spec.height !== this.spec.height) this.zoom = 1;
    this.spec = spec;
    this.folds.clear();
    this.outerFolds = [];
    this.tools.hidden = !spec.zoomable;
    this.view.classList.toggle("ml-framed", spec.zoomable);
    this.sheets.head.cover(-spec.head, spec.width, spec.head);
    this.sheets.foot.cover(spec.height, spec.width, spec.foot);
    this.cover();
  }

  /** @param {number[]} box */
  place([x, y, width, height]) {
    const { head, foot, row } = this.spec;
    const bar = width < this.spec.width - 0.01 ? SCROLL_BAR : 0;
    const room = height - head - foot - bar;
    // Whole rows only, so that the window's edge cuts no label.
    this.size = [width, row && room < this.spec.height - 0.01 ? room - (room % row) : room];
    Object.assign(this.element.style, { left: units(x), top: units(y), width: units(width) });
    this.view.style.height = units(this.size[1] + bar);
  }

  /**
   * Return the sheet that a mark lies on: a header or a footnote stays while the rest scrolls.
   * @param {Mark} mark
   */
  sheetOf({ at, look }) {
    const { head, foot, height, frozen } = this.spec;
    const isBox = look.shape === "boxes" || look.shape === "image";
    /** @type {(axis: number, test: (value: number) => boolean) => boolean} */
    const all = (axis, test) => at.every((value, i) => i % 2 !== axis || test(isBox && i % 4 > 1 ? value + at[i - 2] : value));
    if (!at.length) return this.sheets.body;
    if (head && all(1, (y) => y < 0)) return this.sheets.head;
    if (foot && all(1, (y) => y > height)) return this.sheets.foot;
    const [isLeft, isTop] = frozen.map((edge, axis) => edge > 0 && all(axis, (value) => value <= edge + 0.1));
    return this.sheets[isTop ? (isLeft ? "corner" : "top") : isLeft ? "left" : "body"];
  }

  /** The pixels that a unit of the drawing takes. */
  get scale() {
    return this.sheets.body.canvas.getBoundingClientRect().width / this.spec.width;
  }

  fittingZoom() {
    const { width, height } = this.spec;
    return Math.min(this.size[0] / width, this.size[1] / this.foldedY(height), 1);
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    this.zoom = Math.max(this.fittingZoom(), Math.min(zoom, 3));
    this.cover();
    this.follow();
  }

  cover() {
    const { width, frozen } = this.spec;
    const height = this.foldedY(this.spec.height);
    this.sheets.body.cover(0, width, height, this.zoom);
    this.sheets.left.cover(0, frozen[0], height, this.zoom);
    this.sheets.top.cover(0, width, frozen[1], this.zoom);
    this.sheets.corner.cover(0, frozen[0], frozen[1], this.zoom);
  }

  /** Scroll no further than is needed to show the focus with some room around it. */
  follow() {
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.window;
    if (this.focus && this.following.checked && clientWidth) {
      const { scale, spec: { frozen, row } } = this;
      /** @type {(now: number, target: number, size: number, header: number, margin: number) => number} */
      const nearest = (now, target, size, header, margin) => {
        const room = (size - header * scale) * margin;
        return Math.max(target * scale - size + room, Math.min(now, (target - header) * scale - room));
      };
      const top = nearest(scrollTop, this.foldedY(this.focus[1]), clientHeight, frozen[1], 0.3);
      const pitch = row * scale || 1;
      const left = Math.min(nearest(scrollLeft, this.focus[0], clientWidth, frozen[0], 0.4), overhang(this.sheets.body.canvas, clientWidth));
      this.window.scrollTo(left, Math.round(top / pitch) * pitch);
    }
    this.showEdges();
  }

  /** @param {number[]} box is scrolled into the window, if it lies above or below */
  reveal([, y, , height = 0]) {
    const { scrollTop, clientHeight } = this.window;
    this.window.scrollTop = Math.max((y + height) * this.scale - clientHeight, Math.min(scrollTop, y * this.scale));
  }

  /** Shade each edge past which there is more. A phone shows no scroll bars. */
  showEdges() {
    const { clientWidth, clientHeight, scrollLeft, scrollTop, scrollHeight } = this.window;
    // A list has room for all its rows from the start, and what is still empty is not "more".
    const { y, height } = this.sheets.body.canvas.getBBox();
    const drawnHeight = (scrollHeight * (y + height)) / (this.foldedY(this.spec.height) || 1);
    const hidden = {
      left: scrollLeft,
      up: scrollTop,
      right: Math.max(...[this.sheets.body, this.sheets.top].map(({ canvas }) => overhang(canvas, clientWidth))) - scrollLeft,
      down: Math.min(scrollHeight, drawnHeight) - clientHeight - scrollTop,
    };
    const more = Object.entries(hidden).flatMap(([edge, pixels]) => (pixels > 2 ? [edge] : []));
    // Titles and notes scroll sideways only as far as is needed to read their ends.
    for (const { canvas } of [this.sheets.head, this.sheets.foot]) canvas.parentElement?.scrollTo(Math.min(scrollLeft, overhang(canvas, clientWidth)), 0);
    setAttributes(this.view, { "data-more": more.join(" ") });
    setAttributes(this.window, { tabindex: more.length || scrollHeight > clientHeight + 2 ? 0 : -1 });
  }

  /** @param {Mark} mark a fold button */
  toggleFold({ key, at: [, top], action }) {
    if (!this.folds.delete(key)) this.folds.set(key, { top, bottom: action?.[1] ?? top });
    const folds = [...this.folds.values()];
    this.outerFolds = folds.filter((fold) => !folds.some((other) => other.top < fold.top && fold.top <= other.bottom));
    this.cover();
    this.showEdges();
  }

  /** @param {number} y */
  foldedY(y) {
    let folded = y;
    for (const { top, bottom } of this.outerFolds) folded -= Math.max(0, Math.min(y, bottom) - top);
    return folded;
  }

  /**
   * Return a mark's coordinates with the folded rows closed up, or nothing if it is folded away.
   * @param {Mark} mark
   */
  locate(mark) {
    const { at, look } = mark;
    if (!this.outerFolds.length || this.sheetOf(mark) !== this.sheets.body) return at;
    const isBox = look.shape === "boxes";
    const y = isBox ? at[1] + at[3] / 2 : at[at.length - 1];
    if (this.outerFolds.some((fold) => fold.top + 1 < y && y <= fold.bottom + 1)) return undefined;
    if (isBox) return [at[0], at[1] + this.foldedY(y) - y, at[2], at[3]];
    return at.map((value, index) => (index % 2 ? this.foldedY(value) : value));
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {Point}
   */
  pointAt({ clientX, clientY }) {
    const { x, y } = this.sheets.body.canvas.getBoundingClientRect();
    return [(clientX - x) / this.scale, (clientY - y) / this.scale];
  }
}
