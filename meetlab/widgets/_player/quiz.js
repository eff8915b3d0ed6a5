import { button, consume, html, isPlain } from "./dom.js";
/** @import { Question } from "./types.js" */

/** Asks a step's questions in turn. Python wrote the answers and the reasons; this compares. */
export class Quiz {
  /**
   * @param {Question[]} questions
   * @param {string[]} sentences
   * @param {(index: number, right: boolean) => void} record
   * @param {() => void} reveal
   */
  constructor(questions, sentences, record, reveal) {
    this.questions = questions;
    this.sentences = sentences;
    this.record = record;
    this.reveal = reveal;
    this.form = html("div");
    this.feedback = html("p", { class: "ml-feedback", role: "status" });
    this.element = html("div", { class: "ml-quiz" }, this.form, this.feedback);
    // The rest of a double click, or of a key held down, would answer the next question too.
    this.element.addEventListener("click", (event) => event.detail > 1 && consume(event), true);
    this.element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && consume(event), true);
    this.ask(0);
  }

  /** @param {number} index */
  ask(index) {
    const [prompt, many, choices] = this.questions[index];
    const checkTicks = () => this.check(index, (n) => ticks[n].checked);
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !isPlain(event)) return;
      // Without this, the same key press would click the button that gets the focus next.
      event.preventDefault();
      checkTicks();
    };
    const ticks = choices.map(() => html("input", { type: "checkbox", onkeydown }));
    const answers = many
      ? [...choices.map(([label], n) => html("label", {}, ticks[n], label)), button("Check", checkTicks)]
      : choices.map(([label], chosen) => button(label, () => this.check(index, (n) => n === chosen)));
    const skip = () => {
      this.record(index, false);
      this.reveal();
    };
    const row = html("div", { class: "ml-choices" }, ...answers, button("Show me", skip, "Show me", { class: "ml-quiet" }));
    this.form.replaceChildren(html("fieldset", {}, html("legend", {}, prompt), row));
  }

  focus() {
    /** @type {HTMLElement | null} */ (this.form.querySelector("input, button"))?.focus({ preventScroll: true });
  }

  /**
   * @param {number} index
   * @param {(choice: number) => boolean} isChosen
   */
  check(index, isChosen) {
    const [, many, choices] = this.questions[index];
    const mistakes = choices.filter(([, right], n) => (many ? isChosen(n) !== right : isChosen(n) && !right));
    const reasons = mistakes.slice(0, 2).map(([, , reason]) => this.sentences[reason]);
    this.record(index, !mistakes.length);
    this.feedback.dataset.right = String(!mistakes.length);
    this.feedback.textContent = mistakes.length ? `✗ Not yet. ${reasons.join(" ")}` : "✓ Right.";
    if (mistakes.length) return;
    if (index + 1 === this.questions.length) return this.reveal();
    this.ask(index + 1);
    this.focus();
  }
}
