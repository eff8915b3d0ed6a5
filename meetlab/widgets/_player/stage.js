import { arrange } from "./arrange.js";
import { html, putInOrder, setAttributes, svg, units } from "./dom.js";
import { Panel } from "./panel.js";
import { paintShape, placeShape, tagOf } from "./shapes.js";
import { marksAt } from "./timeline.js";
/** @import { Room, Scale } from "./arrange.js" */
/** @import { Mark, PanelSpec, Timeline } from "./types.js" */

const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {{mark: Mark, panel: Panel, element: SVGElement, at: number[]}} Drawn */

/** The picture: keeps one element for each mark that shows, and glides the ones that move. */
export class Stage {
  /**
   * @param {boolean} hasKernel
   * @param {(panel: string) => void} enlarge
   */
  constructor(hasKernel, enlarge) {
    this.enlarge = enlarge;
    /** @type {string | undefined} The panel that takes the whole picture. */
    this.enlarged = undefined;
    this.hasKernel = hasKernel;
    this.element = html("div", { class: "ml-stage" });
    /** @type {Map<string, Panel>} */
    this.panels = new Map();
    /** @type {Map<string, Drawn>} */
    this.drawn = new Map();
    /** @type {Map<string, {drawn: Drawn, from: number[], to: number[], start: number}>} */
    this.gliding = new Map();
    this.glideMilliseconds = 600;
    this.animation = 0;
    /** @type {Timeline | undefined} */
    this.timeline = undefined;
    /** The key of the mark that the pointer is holding. */
    this.held = "";
    /** @type {Set<Drawn>} The marks that were moved here, until Python has answered. */
    this.displaced = new Set();
    /** @type {string | undefined} The panel that was edited, while the pointer or the focus is on it. */
    this.edited = undefined;
    /** @type {Room | undefined} */
    this.room = undefined;
    /** @type {Scale | undefined} */
    this.scale = undefined;
    this.followed = { step: 0, asking: false };
  }

  /**
   * Elements outlive a change of timeline, so that focus stays and marks glide to new places.
   * @param {Timeline} timeline
   * @param {number} step
   * @param {boolean} asking
   */
  show(timeline, step, asking) {
    const shown = marksAt(timeline, step, asking);
    const isNew = timeline !== this.timeline;
    this.timeline = timeline;
    if (isNew) this.replacePanels(timeline.panels);
    for (const key of this.drawn.keys()) if (!shown.has(key)) this.erase(key);
    for (const mark of shown.values()) if (mark !== this.drawn.get(mark.key)?.mark) this.draw(mark);
    if (!this.gliding.size) this.showArrivals();
    if (isNew) this.orderHandles();
    for (const { window } of this.panels.values()) {
      // The usable marks of a panel share one tab stop; the arrow keys move among them.
      if (!window.querySelector('[tabindex="0"]:not([data-action="drag"])')) {
        window.querySelector('[tabindex="-1"]')?.setAttribute("tabindex", "0");
      }
    }
    if (isNew || step !== this.followed.step || asking !== this.followed.asking) this.follow(timeline, step, asking, isNew);
  }

  /** @type {(timeline: Timeline, step: number, asking: boolean, isNew: boolean) => void} */
  follow({ panels, frames, marks }, step, asking, isNew) {
    this.followed = { step, asking };
    // During a question, only panels with a preview scroll to the next step. Others would show the
    // answer.
    const previewed = new Set(asking ? frames[step + 1][6]?.map((index) => marks[index].look.panel) : []);
    for (const [name, panel] of this.panels) {
      panel.focus = frames[previewed.has(name) ? step + 1 : step][4][panels.indexOf(panel.spec)] ?? undefined;
      if (!isNew) panel.follow();
    }
    if (isNew) this.fit(this.room);
  }

  /** @param {PanelSpec[]} specs */
  replacePanels(specs) {
    const previous = this.panels;
    this.panels = new Map(specs.map((spec) => [spec.name, previous.get(spec.name) ?? new Panel(spec, this)]));
    for (const [name, panel] of previous) if (!this.panels.has(name)) panel.element.remove();
    putInOrder(this.element, [...this.panels.values()].map(({ element }) => element));
    for (const spec of specs) this.panels.get(spec.name)?.reset(spec);
  }

  /** @param {Room | undefined} room */
  fit(room) {
    this.room = room;
    if (!room?.width || !this.timeline) return;
    const alone = this.timeline.panels.find(({ name }) => name === this.enlarged);
    const held = this.edited === undefined ? undefined : this.scale;
    const { boxes, height, ...scale } = arrange(alone ? [[alone]] : this.timeline.columns, room, held, !!alone);
    for (const [name, { element, enlarge, spec }] of this.panels) {
      element.hidden = !boxes.has(name);
      setAttributes(enlarge, { hidden: !alone && (this.panels.size === 1 || (!spec.head && spec.height < 70)), "aria-pressed": String(!!alone) });
    }
    this.scale = scale;
    this.element.style.setProperty("--ml-unit", `${scale.unit}px`);
    this.element.style.height = units(height);
    for (const [name, box] of boxes) this.panels.get(name)?.place(box);
    for (const [name, panel] of this.panels) {
      // The panel in which an edit was made stays where it is.
      if (name === this.edited) panel.focus = undefined;
      panel.follow();
    }
  }

  /** Tab visits the handles as they stand on the screen: down each column, from the left. */
  orderHandles() {
    const handles = [...this.drawn.values()].filter(({ mark }) => mark.action?.[0] === "drag");
    handles.sort(({ mark: a }, { mark: b }) => a.at[0] - b.at[0] || a.at[1] - b.at[1]);
    for (const layer of new Set(handles.map(({ element }) => element.parentElement))) {
      if (layer) putInOrder(layer, handles.map(({ element }) => element).filter((one) => one.parentElement === layer));
    }
  }

  /** @param {string} key */
  erase(key) {
    this.drawn.get(key)?.element.remove();
    this.drawn.delete(key);
    this.gliding.delete(key);
  }

  /** @param {Mark} mark */
  draw(mark) {
    const { key, look } = mark;
    const panel = this.panels.get(look.panel);
    if (!panel || (look.handle && !this.hasKernel)) return;
    const layer = panel.sheetOf(mark).layers[look.layer];
    const before = this.drawn.get(key)?.element;
    if (before?.parentNode !== layer || before.tagName !== tagOf(look)) this.erase(key);
    // A new mark has nowhere to glide from, so it waits for the others.
    const drawn = this.drawn.get(key) ?? { mark, panel, element: layer.appendChild(svg(tagOf(look), { "data-arriving": look.glide })), at: [] };
    drawn.mark = mark;
    this.drawn.set(key, drawn);
    paintShape(drawn.element, mark, this.canUse(mark));
    if (key !== this.held) this.settle(drawn);
    if (key !== this.held && mark.action?.[0] === "drag" && drawn.element === document.activeElement) panel.reveal(mark.at);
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
    if (!moves || STILLNESS.matches) return this.place(drawn, to);
    this.gliding.set(mark.key, { drawn, from, to, start: performance.now() });
    this.element.classList.add("ml-gliding");
    this.animation ||= requestAnimationFrame(() => this.animate());
  }

  /**
   * @param {Drawn} drawn
   * @param {number[]} at
   */
  place(drawn, at) {
    this.gliding.delete(drawn.mark.key);
    drawn.at = at;
    placeShape(drawn.element, drawn.mark.look, at);
  }

  animate() {
    for (const [key, { drawn, from, to, start }] of this.gliding) {
      const time = (performance.now() - start) / this.glideMilliseconds;
      const eased = time * time * (3 - 2 * time);
      drawn.at = time < 1 ? to.map((value, index) => from[index] + (value - from[index]) * eased) : to;
      placeShape(drawn.element, drawn.mark.look, drawn.at);
      if (time >= 1) this.gliding.delete(key);
    }
    this.element.classList.toggle("ml-gliding", this.gliding.size > 0);
    this.animation = this.gliding.size && requestAnimationFrame(() => this.animate());
    if (!this.animation) this.showArrivals();
  }

  showArrivals() {
    for (const element of this.element.querySelectorAll("[data-arriving]")) element.removeAttribute("data-arriving");
  }

  /** Put the marks that were moved here where Python says that they belong. */
  settleDisplaced() {
    for (const drawn of this.displaced) this.settle(drawn);
    this.displaced.clear();
  }

  /** Go on without Python: what needs it is no longer offered. */
  loseKernel() {
    this.hasKernel = false;
    this.settleDisplaced();
    for (const { element, mark } of this.drawn.values()) {
      if (mark.look.handle) this.erase(mark.key);
      else paintShape(element, mark, this.canUse(mark));
    }
  }

  /** @param {Mark} mark */
  canUse({ action }) {
    return !!action && (action[0] === "jump" || action[0] === "fold" || this.hasKernel);
  }

  /** @param {Drawn} button */
  toggleFold({ panel, mark }) {
    panel.toggleFold(mark);
    for (const drawn of this.drawn.values()) if (drawn.panel === panel) this.settle(drawn);
  }
}
