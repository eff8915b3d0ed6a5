import { button, html, setAttributes } from "./dom.js";
import { Fields } from "./fields.js";
import { listenForGestures } from "./gestures.js";
import { CHANGED, copyCode, savedRun } from "./keeping.js";
import { Kernel } from "./kernel.js";
import { listenForKeys } from "./keys.js";
import { focusQuiz, startQuiz } from "./quiz.js";
import { Stage } from "./stage.js";
import { readTimeline } from "./timeline.js";
import { Transport } from "./transport.js";
/** @import { Model, Timeline } from "./types.js" */

const STEP_MILLISECONDS = 1600;
// In pixels: the height of JupyterLab's own bars, and a widget's greatest height on a laptop and on
// any screen.
const [NOTEBOOK_BARS, LAPTOP, TALLEST] = [120, 650, 860];

/** One view of a widget. It replays a recorded scene and knows nothing of any algorithm. */
export class Player {
  /**
   * @param {Model} model
   * @param {AbortSignal} [life] stops the player when it aborts
   */
  static async open(model, life = new AbortController().signal) {
    const script = model.get("_script");
    const player = new Player(model, await readTimeline(script), life);
    if (script !== model.get("_script")) player.load();
    return player;
  }

  /**
   * @param {Model} model
   * @param {Timeline} timeline
   * @param {AbortSignal} life
   */
  constructor(model, timeline, life) {
    this.model = model;
    this.timeline = timeline;
    this.loading = Promise.resolve();
    this.timer = 0;
    this.life = life;
    /** @type {HTMLElement | undefined} */
    this.quiz = undefined;

    this.element = html("div", { class: "ml-player mathjax_ignore tex2jax_ignore", role: "group", tabindex: 0 });
    Object.assign(this.element, { savedRun: () => savedRun(model) });
    this.code = html("div", { class: "ml-code" });
    this.notice = html("p", { class: "ml-notice", role: "status" });
    const kernel = new Kernel(model, this.element, () => {
      this.warn("Python is no longer connected, but you can still step.");
      this.stage.loseKernel();
      this.showFields();
    });
    this.kernel = kernel;
    this.fields = new Fields(model.send && ((message, buffers) => kernel.send(message, buffers)), () => this.step);
    this.transport = new Transport(this);
    this.stage = new Stage(model.send !== undefined, (name) => this.enlarge(name));
    this.caption = html("p", { class: "ml-caption", "aria-live": "polite", "aria-atomic": "true" });
    // The longest caption, invisible, keeps the picture from jumping between steps.
    this.spacer = html("p", { class: "ml-spacer", "aria-hidden": "true" });
    this.words = html("div", { class: "ml-words" }, this.caption, this.spacer);
    this.frame = html("div", { class: "ml-frame" }, this.stage.element);
    this.element.append(this.fields.element, this.fields.importing, this.transport.element, this.words, this.frame, this.notice, this.code);
    listenForKeys(this, life);
    this.watchRoom(life);
    listenForGestures(this.stage, kernel, (step) => this.jump(step), this.element);

    model.on("change:_script", () => this.load());
    model.on("change:_controls", () => this.showFields());
    for (const name of ["step", "predict"]) model.on(`change:${name}`, () => this.endQuiz());
    // This tells the notebook that there is work to save.
    const changed = () => this.element.dispatchEvent(new Event(CHANGED, { bubbles: true }));
    for (const name of ["_script", "_code", "answers"]) model.on(`change:${name}`, changed);
    model.on("change:answers", () => this.transport.show(this));
    // ipywidgets sends this when the kernel restarts.
    model.on("comm_live_update", () => kernel.lose());
    model.on("msg:custom", async () => {
      await this.loading;
      kernel.answered();
      if (!kernel.unanswered && !this.stage.held) this.stage.settleDisplaced();
      // If Python refused a change to a switch or a menu, this puts the old value back.
      this.showFields();
    });
    life.addEventListener("abort", () => {
      this.pause();
      this.fields.show([]);
    });
    this.showFields();
    this.introduce();
  }

  get step() {
    return Math.max(0, Math.min(this.model.get("step"), this.timeline.last));
  }

  /** @param {string} why the widget cannot be edited */
  warn(why) {
    if (this.notice.hasChildNodes()) return;
    const again = [" To edit it, ", button("Copy as code", () => this.showCode()), " and run that in a cell. If you run the cell again as it is, the widget starts afresh."];
    this.notice.append(why, ...(this.model.get("_code") ? again : [" To edit it, run the cell again, which starts it afresh."]));
    this.transport.show(this);
  }

  async showCode() {
    const close = button("Close", () => {
      this.code.replaceChildren();
      this.element.focus({ preventScroll: true });
    });
    this.code.replaceChildren(close, ...(await copyCode(this.model)));
    this.code.scrollIntoView({ block: "nearest" });
  }

  /** @param {string | undefined} name the panel that takes the whole picture, or gives it back */
  enlarge(name) {
    this.stage.enlarged = name === this.stage.enlarged ? undefined : name;
    this.release();
    this.fit();
    this.element.focus({ preventScroll: true });
  }

  load() {
    const script = this.model.get("_script");
    this.loading = readTimeline(script).then((timeline) => {
      if (script !== this.model.get("_script") || this.life.aborted) return;
      this.timeline = timeline;
      this.pause();
      this.keepingFocus(() => this.introduce());
    });
  }

  introduce() {
    const { title, frames } = this.timeline;
    setAttributes(this.element, { "aria-label": title });
    // During an edit the caption keeps its height, so the picture stays under the pointer.
    this.words.style.height = this.stage.edited === undefined ? "" : getComputedStyle(this.words).height;
    this.spacer.textContent = frames.reduce((most, [text]) => (text.length > most.length ? text : most), "");
    this.endQuiz();
  }

  showFields() {
    if (!this.life.aborted) this.keepingFocus(() => this.fields.show(this.model.get("_controls"), !this.kernel.unanswered));
  }

  /** Let the picture and the caption take their own sizes again, after an edit. */
  release() {
    if (this.stage.edited === undefined || this.stage.held) return;
    this.stage.edited = undefined;
    this.words.style.height = "";
    this.fit();
  }

  fit() {
    const fills = document.fullscreenElement === this.element;
    const around = this.element.offsetHeight - this.frame.offsetHeight - this.fields.importing.offsetHeight - this.code.offsetHeight;
    const height = fills ? this.frame.clientHeight : Math.min(innerHeight - NOTEBOOK_BARS, Math.max(LAPTOP, innerHeight - 300), TALLEST) - around;
    this.stage.fit({ width: this.frame.clientWidth, height: height - 1, fills });
  }

  /**
   * Fit the picture whenever the room for it changes.
   * @param {AbortSignal} signal
   */
  watchRoom(signal) {
    // Later fits wait for the next frame, since fitting changes sizes and would trigger the
    // observer.
    const refit = () => (this.stage.scale ? requestAnimationFrame(() => this.fit()) : this.fit());
    const observer = new ResizeObserver(refit);
    for (const part of [this.fields.element, this.transport.element, this.words]) observer.observe(part);
    window.addEventListener("resize", refit, { signal });
    this.element.addEventListener("fullscreenchange", refit);
    this.element.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && this.release());
    this.transport.element.addEventListener("click", () => this.release());
  }

  /** @param {() => void} change may remove the control or mark that has the keyboard */
  keepingFocus(change) {
    const hadFocus = this.element.contains(document.activeElement);
    change();
    if (hadFocus && !this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
  }

  show() {
    this.code.replaceChildren();
    this.transport.show(this);
    // Room for a question is kept from the start, so that the picture does not jump.
    this.words.classList.toggle("ml-asking", this.model.get("predict") && this.timeline.canAsk);
    this.caption.textContent = this.timeline.frames[this.step][0];
    this.element.dataset.step = String(this.step);
    // The stage comes last: it measures the page, so any later change would need a second layout.
    this.stage.glideMilliseconds = Math.min(900, this.interval() * 0.45);
    this.stage.show(this.timeline, this.step, this.quiz !== undefined);
  }

  /** @param {number} step */
  jump(step) {
    this.pause();
    this.kernel.save("step", Math.max(0, Math.min(step, this.timeline.last)));
    this.endQuiz();
  }

  next() {
    this.pause();
    this.advance();
  }

  advance() {
    const target = this.step + 1;
    const { frames, sentences } = this.timeline;
    const questions = this.model.get("predict") ? frames[target]?.[5] : undefined;
    if (questions || target >= this.timeline.last) this.pause();
    if (!questions) return this.kernel.save("step", Math.min(target, this.timeline.last));
    /** @type {(index: number, right: boolean) => void} Only the first try counts. */
    const record = (index, right) => this.kernel.save("answers", { [`${target}.${index}`]: right, ...this.model.get("answers") });
    const reveal = (/** @type {boolean} */ isRight) => {
      this.jump(target);
      if (isRight) this.caption.prepend("✓ Right. ");
    };
    if (this.quiz) return focusQuiz(this.quiz);
    this.quiz = startQuiz(this.words, questions, sentences, record, reveal);
    this.release();
    this.show();
  }

  endQuiz() {
    if (this.quiz?.contains(document.activeElement)) this.transport.forward[0].focus({ preventScroll: true });
    this.quiz?.remove();
    this.quiz = undefined;
    this.show();
  }

  interval() {
    return STEP_MILLISECONDS / Number(this.transport.speed.value);
  }

  togglePlay() {
    if (this.timer) return this.pause();
    const tick = () => {
      this.timer = setTimeout(tick, this.interval());
      this.advance();
    };
    if (this.step === this.timeline.last) this.jump(0);
    tick();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.transport.show(this);
  }
}
