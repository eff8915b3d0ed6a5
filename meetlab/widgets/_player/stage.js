import { html, prefersStillness, setAttributes, svg, units } from "./dom.js";
import { Panel } from "./panel.js";
import { paintShape, placeShape, tagOf } from "./shapes.js";
/** @import { Timeline } from "./timeline.js" */
/** @import { Mark, Point } from "./types.js" */

/** @typedef {{mark: Mark, panel: Panel, element: SVGElement, at: number[]}} Drawn */

/** The picture: keeps one element for each mark that shows, and glides the ones that move. */
export class Stage {
  /** @param {boolean} hasKernel */
  constructor(hasKernel) {
    this.hasKernel = hasKernel;
    this.element = html("div", { class: "ml-stage" });
    /** @type {Map<string, Panel>} */
    this.panels = new Map();
    /** @type {Map<string, Drawn>} */
    this.drawn = new Map();
    /** @type {Map<Drawn, {from: number[], to: number[], start: number}>} */
    this.gliding = new Map();
    this.glideMilliseconds = 600;
    this.animation = 0;
    /** @type {Timeline | undefined} */
    this.timeline = undefined;
    /** The key of the mark that the pointer is holding. */
    this.held = "";
  }

  /**
   * Elements outlive a change of timeline, so that focus stays and marks glide to new places.
   * @param {Timeline} timeline
   * @param {number} step
   * @param {boolean} asking
   */
  show(timeline, step, asking) {
    const changed = timeline.seek(step, asking);
    if (timeline !== this.timeline) {
      this.timeline = timeline;
      this.arrangePanels(timeline);
      for (const key of this.drawn.keys()) changed.add(key);
    }
    for (const key of changed) this.draw(key, timeline.mark(key));
    // Only a panel that a question points into looks ahead: another would scroll to the answer.
    const previewed = new Set(asking ? [...timeline.flashed.values()].map(({ look }) => look.panel) : []);
    timeline.script.panels.forEach(({ name }, index) => {
      const focus = timeline.script.frames[previewed.has(name) ? step + 1 : step][4];
      this.panels.get(name)?.follow(focus[index]);
    });
    for (const panel of this.panels.values()) {
      // The usable marks of a panel share one tab stop; the arrow keys move among them.
      if (!panel.canvas.querySelector('[tabindex="0"]:not([data-action="drag"])')) {
        panel.canvas.querySelector('[tabindex="-1"]')?.setAttribute("tabindex", "0");
      }
    }
  }

  /** @param {Timeline} timeline */
  arrangePanels({ script: { width, height, panels } }) {
    this.element.style.setProperty("--ml-unit", `calc(var(--ml-room) / ${width})`);
    this.element.style.height = units(height);
    /** @type {Point} */
    const content = [width, height];
    const specs = [{ name: "", x: 0, y: 0, width, height, content, zoom: 1, zoomable: false }, ...panels];
    for (const [name, panel] of this.panels) {
      if (specs.some((spec) => spec.name === name)) continue;
      panel.remove();
      this.panels.delete(name);
    }
    for (const spec of specs) {
      const panel = this.panels.get(spec.name) ?? new Panel(spec);
      if (!this.panels.has(spec.name)) this.element.append(panel.element);
      this.panels.set(spec.name, panel);
      panel.reset(spec);
    }
  }

  /**
   * @param {string} key
   * @param {Mark | undefined} mark
   */
  draw(key, mark) {
    let drawn = this.drawn.get(key);
    if (drawn?.mark === mark) return;
    const panel = mark && this.panels.get(mark.look.panel);
    const layer = mark && panel?.layers[mark.look.layer];
    if (drawn && !(mark && drawn.element.parentNode === layer && drawn.element.tagName === tagOf(mark.look))) {
      drawn.element.remove();
      this.drawn.delete(key);
      this.gliding.delete(drawn);
      drawn = undefined;
    }
    if (!mark || !panel || !layer) return;
    drawn ??= { mark, panel, element: layer.appendChild(svg(tagOf(mark.look))), at: [] };
    drawn.mark = mark;
    this.drawn.set(key, drawn);
    const kind = mark.action?.[0];
    paintShape(drawn.element, mark, kind === "jump" || kind === "fold" || (!!kind && this.hasKernel));
    if (key !== this.held) this.settle(drawn);
  }

  /**
   * Bring a mark to where it belongs.
   * @param {Drawn} drawn
   */
  settle(drawn) {
    const { mark, panel, element, at: from } = drawn;
    const to = panel.locate(mark);
    const expanded = mark.look.shape === "fold" && String(!panel.folds.has(mark.key));
    setAttributes(element, { display: !to && "none", "aria-expanded": expanded });
    if (!to) return;
    const moves = mark.look.glide && from.length === to.length && to.some((value, i) => value !== from[i]);
    if (!moves || prefersStillness()) return this.place(drawn, to);
    this.gliding.set(drawn, { from, to, start: performance.now() });
    this.element.classList.add("ml-gliding");
    this.animation ||= requestAnimationFrame(() => this.animate());
  }

  /**
   * @param {Drawn} drawn
   * @param {number[]} at
   */
  place(drawn, at) {
    this.gliding.delete(drawn);
    drawn.at = at;
    placeShape(drawn.element, drawn.mark.look, at);
  }

  animate() {
    for (const [drawn, { from, to, start }] of this.gliding) {
      const time = (performance.now() - start) / this.glideMilliseconds;
      if (time >= 1) {
        this.place(drawn, to);
        continue;
      }
      const eased = time * time * (3 - 2 * time);
      drawn.at = to.map((value, index) => from[index] + (value - from[index]) * eased);
      placeShape(drawn.element, drawn.mark.look, drawn.at);
    }
    this.element.classList.toggle("ml-gliding", this.gliding.size > 0);
    this.animation = this.gliding.size && requestAnimationFrame(() => this.animate());
  }

  /** @param {Drawn} button */
  toggleFold({ panel, mark }) {
    panel.toggleFold(mark);
    for (const drawn of this.drawn.values()) if (drawn.panel === panel) this.settle(drawn);
  }

  stop() {
    cancelAnimationFrame(this.animation);
    for (const panel of this.panels.values()) panel.remove();
  }
}
