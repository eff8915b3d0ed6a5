import { button, consume, html, isPlain } from "./dom.js";
/** @import { Question } from "./types.js" */

/**
 * Ask a step's questions in turn, in a new child of `parent`. Python wrote the answers and the
 * reasons; this compares.
 * @param {HTMLElement} parent
 * @param {Question[]} questions
 * @param {string[]} sentences
 * @param {(index: number, right: boolean) => void} record
 * @param {(isRight: boolean) => void} reveal
 */
export function startQuiz(parent, questions, sentences, record, reveal) {
  const form = html("fieldset");
  const feedback = html("p", { class: "ml-feedback", role: "status" });
  const quiz = parent.appendChild(html("div", { class: "ml-quiz" }, form, feedback));
  // The rest of a double click, or of a key held down, would answer the next question too.
  quiz.addEventListener("click", (event) => event.detail > 1 && consume(event), true);
  quiz.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && consume(event), true);

  /** @param {number} index */
  function ask(index) {
    const [prompt, many, choices] = questions[index];
    /** @param {(choice: number) => boolean} isChosen */
    const check = (isChosen) => {
      const mistakes = choices.filter(([, right], n) => (many ? isChosen(n) !== right : isChosen(n) && !right));
      const reasons = mistakes.slice(0, 2).map(([, , reason]) => sentences[reason]);
      record(index, !mistakes.length);
      feedback.dataset.right = String(!mistakes.length);
      feedback.textContent = mistakes.length ? `✗ Not yet. ${reasons.join(" ")}` : "✓ Right.";
      if (!mistakes.length) return index + 1 < questions.length ? ask(index + 1) : reveal(true);
    };
    const checkTicks = () => check((n) => ticks[n].checked);
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !isPlain(event)) return;
      // Without this, the same key press would click the button that gets the focus next.
      event.preventDefault();
      checkTicks();
    };
    const ticks = choices.map(() => html("input", { type: "checkbox", onkeydown }));
    const answers = many
      ? [...choices.map(([label], n) => html("label", {}, ticks[n], label)), button("Check", checkTicks)]
      : choices.map(([label], chosen) => button(label, () => check((n) => n === chosen)));
    const skip = () => {
      record(index, false);
      reveal(false);
    };
    const row = html("div", { class: "ml-choices" }, ...answers, button("Show me", skip, "Show me", { class: "ml-quiet" }));
    form.replaceChildren(html("legend", {}, prompt), row);
    focusQuiz(quiz);
  }

  ask(0);
  return quiz;
}

/** @param {HTMLElement} quiz */
export function focusQuiz(quiz) {
  /** @type {HTMLElement | null} */ (quiz.querySelector("input, button"))?.focus({ preventScroll: true });
}
