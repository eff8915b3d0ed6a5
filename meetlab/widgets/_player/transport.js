import { button, html, icon, setAttributes } from "./dom.js";
/** @import { Player } from "./player.js" */

const PLAY_ICON = "M4 2l10 6l-10 6z";
const PAUSE_ICON = "M3 2h4v12h-4zM9 2h4v12h-4z";
const FULL_SCREEN_ICON = "M2 2h5v2h-3v3h-2zM14 2v5h-2v-3h-3v-2zM14 14h-5v-2h3v-3h2zM2 14v-5h2v3h3v2z";
const CODE_ICON = "M5 3l1.3 1.3l-3.7 3.7l3.7 3.7l-1.3 1.3l-5-5zM11 3l5 5l-5 5l-1.3-1.3l3.7-3.7l-3.7-3.7z";

/** The row of buttons that every stepping widget has. */
export class Transport {
  /** @param {Player} player */
  constructor(player) {
    this.backward = [
      button("First", () => player.jump(0), icon("M2 3h2v10h-2zM14 3v10l-9-5z")),
      button("Back", () => player.jump(player.step - 1), icon("M10 2l1.6 1.6l-4.4 4.4l4.4 4.4l-1.6 1.6l-6-6z")),
    ];
    this.play = button("Play", () => player.togglePlay(), icon(PLAY_ICON));
    this.forward = [
      button("Next", () => player.next(), icon("M6 2l-1.6 1.6l4.4 4.4l-4.4 4.4l1.6 1.6l6-6z")),
      button("Last", () => player.jump(Infinity), icon("M12 3h2v10h-2zM2 3v10l9-5z")),
    ];
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Step", oninput: ({ target }) => player.jump(target.valueAsNumber) });
    this.counter = html("span", { class: "ml-counter" });
    const speeds = [0.5, 1, 2, 4, 16].map((n) => html("option", { value: n, selected: n === 1 }, `${n}×`));
    this.speed = html("select", { "aria-label": "Speed", title: "Speed" }, ...speeds);
    this.predict = html("input", { type: "checkbox" });
    this.predict.addEventListener("change", () => {
      player.kernel.save("predict", this.predict.checked);
      // At the last step there is nothing left to predict.
      if (this.predict.checked && player.step === player.timeline.last) player.jump(0);
    });
    this.predictLabel = html("label", { title: "Answer before each step is shown" }, this.predict, "Predict");
    this.score = html("span", { class: "ml-score" });
    const toggleFullScreen = async () => {
      await (document.fullscreenElement ? document.exitFullscreen() : player.element.requestFullscreen());
      // Focus moves to the player, so that Space plays and does not press this button again.
      player.element.focus({ preventScroll: true });
    };
    const enlarge = button("Full screen", toggleFullScreen, icon(FULL_SCREEN_ICON), { class: "ml-always", hidden: !document.fullscreenEnabled });
    this.code = button("Copy as code", () => player.showCode(), icon(CODE_ICON), { class: "ml-always" });
    this.code.append("Code");
    const steppers = [...this.backward, this.play, ...this.forward, this.slider, this.counter];
    const extras = [this.speed, this.predictLabel, this.score, this.code, enlarge];
    this.element = html("div", { class: "ml-transport" }, ...steppers, ...extras);
  }

  /** @param {Player} player */
  show({ step, timer, model, notice, timeline: { last, canAsk } }) {
    this.element.classList.toggle("ml-still", last === 0);
    // Not "disabled", which would throw the keyboard's focus out of the widget.
    for (const one of this.backward) setAttributes(one, { "aria-disabled": step === 0 && "true" });
    for (const one of this.forward) setAttributes(one, { "aria-disabled": step === last && "true" });
    setAttributes(this.play, { "aria-pressed": String(timer !== 0) });
    this.play.querySelector("path")?.setAttribute("d", timer ? PAUSE_ICON : PLAY_ICON);
    setAttributes(this.slider, { max: last });
    this.slider.valueAsNumber = step;
    this.counter.textContent = `${step} / ${last}`;
    this.counter.style.minWidth = `${2 * String(last).length + 2}ch`;
    // Hide Code if a notice already shows that button, or on an exported page, which has no code.
    this.code.hidden = notice.hasChildNodes() || model.get("_code") === undefined;
    this.predictLabel.hidden = !canAsk;
    this.predict.checked = model.get("predict");
    const answers = Object.values(model.get("answers"));
    this.score.textContent = answers.length ? `${answers.filter(Boolean).length} of ${answers.length} right` : "";
  }
}
