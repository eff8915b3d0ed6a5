import { button, html, setAttributes, svg, units } from "./dom.js";
/** @import { Mark, PanelSpec, Point } from "./types.js" */

/** A window on a drawing. Its scrolling, zoom and folds belong to one view, not to the model. */
export class Panel {
  /** @param {PanelSpec} spec */
  constructor(spec) {
    this.spec = spec;
    this.zoom = spec.zoom;
    /** @type {Point} */
    this.focus = [0, 0];
    /** @type {Map<string, {x: number, top: number, bottom: number}>} */
    this.folds = new Map();
    /** @type {{x: number, top: number, bottom: number}[]} The folds inside no other fold. */
    this.outerFolds = [];

    this.layers = [0, 1, 2, 3, 4].map(() => svg("g"));
    this.canvas = svg("svg");
    this.canvas.append(...this.layers);
    this.window = html("div", { class: spec.name ? "ml-window" : "ml-backdrop" }, this.canvas);
    if (spec.name) setAttributes(this.window, { role: "group", "aria-label": spec.name, tabindex: 0 });
    this.following = html("input", { type: "checkbox", checked: true });
    this.following.addEventListener("change", () => this.follow(this.focus));
    this.tools = html(
      "div",
      { class: "ml-tools" },
      html("label", {}, this.following, "Follow"),
      button("Zoom out", () => this.zoomTo(this.zoom / 1.4), "−"),
      button("Zoom in", () => this.zoomTo(this.zoom * 1.4), "+"),
      button("Fit", () => this.zoomTo(this.zoom === this.fittingZoom() ? 1 : this.fittingZoom())),
    );
    this.element = html("div", { class: "ml-panel" }, this.tools, this.window);
    // A panel has no size until it is on the page.
    this.resizing = new ResizeObserver(() => this.follow(this.focus));
    this.resizing.observe(this.window);
  }

  /** @param {PanelSpec} spec */
  reset(spec) {
    this.spec = spec;
    this.folds.clear();
    this.outerFolds = [];
    this.tools.hidden = !spec.zoomable;
    const [left, top, width, height] = [spec.x, spec.y, spec.width, spec.height].map(units);
    Object.assign(this.element.style, { left, top, width, height });
    this.zoomTo(spec.zoom);
  }

  fittingZoom() {
    const { width, height, content } = this.spec;
    return Math.min(width / content[0], height / this.foldedY(content[1]), 1);
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    this.zoom = Math.max(this.fittingZoom(), Math.min(zoom, 3));
    const width = this.spec.content[0];
    const height = this.foldedY(this.spec.content[1]);
    setAttributes(this.canvas, { viewBox: `0 0 ${width} ${height}` });
    this.canvas.style.width = units(width * this.zoom);
    this.canvas.style.height = units(height * this.zoom);
    this.follow(this.focus);
  }

  /**
   * Scroll no further than is needed to show a point with some room around it.
   * @param {Point} focus
   */
  follow(focus) {
    this.focus = focus;
    if (!this.spec.name || !this.following.checked) return;
    const { clientWidth, clientHeight, scrollLeft, scrollTop } = this.window;
    const scale = this.canvas.clientWidth / this.spec.content[0];
    /** @type {(now: number, target: number, size: number, room: number) => number} */
    const nearest = (now, target, size, room) =>
      Math.max(target * scale - size * (1 - room), Math.min(now, target * scale - size * room));
    this.window.scrollTo(
      nearest(scrollLeft, focus[0], clientWidth, 0.45),
      nearest(scrollTop, this.foldedY(focus[1]), clientHeight, 0.2),
    );
  }

  /** @param {Mark} mark a fold button */
  toggleFold({ key, at: [x, top], action }) {
    if (!this.folds.delete(key)) this.folds.set(key, { x, top, bottom: action?.[1] ?? top });
    const folds = [...this.folds.values()];
    this.outerFolds = folds.filter(
      (fold) => !folds.some((other) => other.x < fold.x && other.top <= fold.top && fold.top <= other.bottom),
    );
    const wasFollowing = this.following.checked;
    this.following.checked = false;
    this.zoomTo(this.zoom);
    this.following.checked = wasFollowing;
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
  locate({ at, look }) {
    if (!this.outerFolds.length) return at;
    const isBox = look.shape === "boxes";
    const [x, y] = isBox ? [at[0], at[1] + at[3] / 2] : at.slice(-2);
    const hidden = this.outerFolds.some((fold) => x > fold.x && fold.top - 1 <= y && y <= fold.bottom + 1);
    if (hidden) return undefined;
    if (isBox) return [x, at[1] + this.foldedY(y) - y, at[2], at[3]];
    return at.map((value, index) => (index % 2 ? this.foldedY(value) : value));
  }

  /**
   * @param {{clientX: number, clientY: number}} pointer
   * @returns {Point}
   */
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.canvas.getScreenCTM()?.inverse());
    return [x, y];
  }

  remove() {
    this.resizing.disconnect();
    this.element.remove();
  }
}
