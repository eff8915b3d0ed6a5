import { html, setAttributes } from "./dom.js";
import { Fields } from "./fields.js";
import { listenForGestures } from "./gestures.js";
import { Kernel } from "./kernel.js";
import { Quiz } from "./quiz.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";
/** @import { Model } from "./types.js" */

const STEP_MILLISECONDS = 1600;

/** One view of a widget. It replays a recorded scene and knows nothing of any algorithm. */
export class Player {
  /** @param {Model} model */
  static async open(model) {
    const script = model.get("_script");
    const player = new Player(model, await Timeline.read(script));
    if (script !== model.get("_script")) player.load();
    return player;
  }

  /**
   * @param {Model} model
   * @param {Timeline} timeline
   */
  constructor(model, timeline) {
    this.model = model;
    this.timeline = timeline;
    this.loading = Promise.resolve();
    this.timer = 0;
    this.isStopped = false;
    /** @type {Quiz | undefined} */
    this.quiz = undefined;

    this.element = html("div", {
      class: "ml-player mathjax_ignore tex2jax_ignore",
      role: "group",
      tabindex: 0,
      "data-lm-suppress-shortcuts": "true",
    });
    const kernel = new Kernel(model, this.element);
    this.fields = new Fields((message, buffers) => kernel.send(message, buffers));
    this.transport = new Transport(this);
    this.stage = new Stage(model.send !== undefined);
    this.caption = html("p", { class: "ml-caption", "aria-live": "polite", "aria-atomic": "true" });
    // The longest caption, invisible, keeps the picture from jumping between steps.
    this.spacer = html("p", { class: "ml-spacer", "aria-hidden": "true" });
    this.words = html("div", { class: "ml-words" }, this.caption, this.spacer);
    const frame = html("div", { class: "ml-frame" }, this.stage.element);
    this.element.append(this.fields.element, this.transport.element, this.words, frame);
    this.element.addEventListener("keydown", (event) => this.pressKey(event));
    listenForGestures(this.stage, kernel, (step) => this.jump(step), this.element);

    /** @type {Record<string, () => void>} */
    this.listeners = {
      "change:_script": () => this.load(),
      "change:step": () => this.endQuiz(),
      "change:predict": () => this.endQuiz(),
      "change:_answers": () => this.transport.show(this),
      "change:_controls": () => this.fields.show(model.get("_controls")),
      "msg:custom": async () => {
        await this.loading;
        kernel.answered();
        // A switch or a choice that Python refused goes back to what holds.
        if (!kernel.unanswered && !this.isStopped) this.fields.show(model.get("_controls"));
      },
    };
    for (const [event, listener] of Object.entries(this.listeners)) model.on(event, listener);
    this.fields.show(model.get("_controls"));
    this.introduce();
  }

  get step() {
    return Math.max(0, Math.min(this.model.get("step"), this.timeline.last));
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  save(name, value) {
    this.model.set(name, value);
    this.model.save_changes();
  }

  load() {
    const script = this.model.get("_script");
    this.loading = Timeline.read(script).then((timeline) => {
      if (script !== this.model.get("_script") || this.isStopped) return;
      this.timeline = timeline;
      this.pause();
      this.introduce();
    });
  }

  introduce() {
    const { title, frames, width, height } = this.timeline.script;
    setAttributes(this.element, { "aria-label": title });
    this.element.style.setProperty("--ml-aspect", String(width / height));
    this.element.classList.toggle("ml-tall", width / height < 1.7);
    const wordsHeight = this.words.offsetHeight;
    const longest = frames.reduce((most, [text]) => (text.length > most.length ? text : most), "");
    this.spacer.textContent = longest;
    // Nor may a new caption move the picture while a mark is being dragged.
    this.words.style.height = this.stage.held ? `${wordsHeight}px` : "";
    this.endQuiz();
  }

  show() {
    this.stage.glideMilliseconds = Math.min(900, this.interval() * 0.45);
    this.stage.show(this.timeline, this.step, this.quiz !== undefined);
    this.transport.show(this);
    this.caption.textContent = this.timeline.script.frames[this.step][0];
    this.element.dataset.step = String(this.step);
  }

  /** @param {number} step */
  jump(step) {
    this.pause();
    this.save("step", Math.max(0, Math.min(step, this.timeline.last)));
    this.endQuiz();
  }

  next() {
    this.pause();
    this.advance();
  }

  advance() {
    const target = this.step + 1;
    const { frames, sentences } = this.timeline.script;
    const questions = this.model.get("predict") ? frames[target]?.[5] : undefined;
    if (questions || target >= this.timeline.last) this.pause();
    if (!questions) return this.save("step", Math.min(target, this.timeline.last));
    /** @type {(index: number, right: boolean) => void} Only the first try counts. */
    const record = (index, right) => this.save("_answers", { [`${target}.${index}`]: right, ...this.model.get("_answers") });
    const reveal = () => {
      const verdict = this.quiz?.feedback.dataset.right === "true" ? "✓ Right. " : "";
      this.jump(target);
      this.caption.prepend(verdict);
    };
    this.quiz ??= new Quiz(questions, sentences, record, reveal);
    this.words.append(this.quiz.element);
    this.show();
    this.quiz.focus();
  }

  endQuiz() {
    if (this.quiz?.element.contains(document.activeElement)) this.transport.forward[0].focus({ preventScroll: true });
    this.quiz?.element.remove();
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

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.key === "Escape" && this.quiz) return this.endQuiz();
    const hasOwnKeys = target.matches('[type="text"], [type="range"], select, .ml-window, .ml-quiz *');
    if (hasOwnKeys || event.altKey || event.ctrlKey || event.metaKey) return;
    /** @type {Record<string, (() => void) | undefined>} */
    const commands = {
      ArrowLeft: () => this.jump(this.step - 1),
      ArrowRight: () => this.next(),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
      " ": target === this.element ? () => this.togglePlay() : undefined,
    };
    const command = commands[event.key];
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    command();
  }

  stop() {
    this.isStopped = true;
    this.pause();
    this.stage.stop();
    this.fields.stop();
    for (const [event, listener] of Object.entries(this.listeners)) this.model.off(event, listener);
  }
}
