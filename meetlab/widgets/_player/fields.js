import { button, html, isPlain, putInOrder, setAttributes } from "./dom.js";
import { previewTable } from "./preview.js";
/** @import { Control, Send } from "./types.js" */

const TYPED = ["text", "search", "entry", "area"];
const MOST_CHARACTERS = 2e6;
const TYPING_PAUSE_MILLISECONDS = 500;
const SLIDING_PAUSE_MILLISECONDS = 40;

/** The fields above the picture. Elements are kept across updates, so typing is not disturbed. */
export class Fields {
  /**
   * @param {Send} send
   * @param {() => number} step
   */
  constructor(send, step) {
    this.send = send;
    this.step = step;
    this.element = html("div", { class: "ml-fields" });
    /** @type {Map<string, Field>} */
    this.fields = new Map();
  }

  /**
   * @param {Control[]} controls
   * @param {boolean} isSettled whether Python has seen all that was sent, so that its values hold
   */
  show(controls, isSettled = true) {
    const previous = this.fields;
    const hadAny = previous.size > 0;
    this.fields = new Map();
    for (const control of controls) {
      const field = previous.get(control.name) ?? new Field(control, this);
      previous.delete(control.name);
      this.fields.set(control.name, field);
      field.show(control, isSettled);
    }
    for (const field of previous.values()) field.remove();
    putInOrder(this.element, [...this.fields.values()].map(({ element }) => element));
    if (!hadAny) this.element.querySelector("textarea")?.focus();
  }

  stop() {
    this.show([]);
  }
}

/**
 * Put the rows and columns of a CSV text in another order. The header and the names stay first.
 * @type {(text: string, rows: number[], columns: number[]) => string}
 */
function reordered(text, rows, columns) {
  /** @type {(parts: string[] | null, order: number[]) => (string | undefined)[]} */
  const picked = (parts, order) => [-1, ...order].map((place) => parts?.[place + 1]);
  const lines = picked(text.match(/(?:"[^"]*"|[^"\r\n])+/g), rows);
  return lines.map((line) => `${picked(`,${line}`.match(/,(?:"[^"]*"|[^",])*/g), columns).join("").slice(1)}\n`).join("");
}

class Field {
  /**
   * @param {Control} control
   * @param {Fields} fields
   */
  constructor(control, { send, step }) {
    const { kind, name, label } = control;
    const id = `ml-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    this.control = control;
    this.send = send;
    this.pause = 0;
    this.reported = "";
    this.label = html("span", {}, label);
    this.note = html("span", { class: "ml-note", id: `${id}-note` });
    this.error = html("span", { class: "ml-error", role: "alert" });
    this.input = /** @type {HTMLInputElement} */ (html(kind === "area" ? "textarea" : "input", { "aria-describedby": `${id}-note` }));
    this.shown = html("div");
    this.choices = html(kind === "select" ? "select" : "datalist", { id });
    this.element = html("div", { class: `ml-field ml-field-${kind}`, "data-name": name });

    if (TYPED.includes(kind)) {
      setAttributes(this.input, { type: "text", maxlength: MOST_CHARACTERS, spellcheck: "false", list: kind === "search" && id });
      // An "entry" is sent only on Enter, since a name may be half typed when the focus leaves.
      if (kind !== "entry") this.input.addEventListener("change", () => this.reportText());
      // JupyterLab cancels Enter, so no "change" follows it.
      this.input.addEventListener("keydown", (key) => {
        if (key.key === "Enter" && isPlain(key) && !key.isComposing) this.reportText(this.control.error !== "");
      });
      this.input.addEventListener("input", () => {
        clearTimeout(this.pause);
        if (kind === "text" || kind === "area") this.pause = setTimeout(() => this.reportText(), TYPING_PAUSE_MILLISECONDS);
      });
      this.element.append(html("label", {}, this.label, this.input), this.choices);
    } else if (this.choices instanceof HTMLSelectElement) {
      const select = setAttributes(this.choices, { "aria-label": label });
      select.addEventListener("change", () => send({ name, value: select.value }));
      this.element.append(html("label", {}, this.label, select));
    } else if (kind === "switch") {
      setAttributes(this.input, { type: "checkbox" });
      this.input.addEventListener("change", () => send({ name, value: this.input.checked }));
      this.element.append(html("label", {}, this.input, this.label));
    } else if (kind === "slider") {
      setAttributes(this.input, { type: "range" });
      this.input.addEventListener("input", () => {
        clearTimeout(this.pause);
        this.pause = setTimeout(() => {
          this.pause = 0;
          send({ name, value: this.input.valueAsNumber });
        }, SLIDING_PAUSE_MILLISECONDS);
      });
      this.element.append(html("label", {}, this.label, this.input));
    } else if (kind === "upload") {
      setAttributes(this.input, { type: "file", hidden: true, accept: control.options.join() });
      this.input.addEventListener("change", () => this.upload());
      this.element.append(button(label, () => this.input.click()), this.input);
    } else if (kind === "download") {
      this.element.append(button(label, () => this.download(step())));
    } else if (kind === "table" || kind === "code") {
      setAttributes(this.shown, { tabindex: 0, role: "group", "aria-label": kind === "code" ? "Python" : "First rows" });
      this.element.append(this.label, this.shown);
    } else {
      setAttributes(this.label, { role: kind === "status" && "status" });
      const press = html("button", { type: "button" }, ...(kind === "button" ? [this.label] : []));
      press.addEventListener("click", ({ detail }) => (detail < 2 || control.value !== "once") && send({ name, value: null }));
      this.element.append(kind === "button" ? press : this.label);
    }
    this.element.append(this.note, this.error);
  }

  /**
   * @param {Control} control
   * @param {boolean} isSettled
   */
  show(control, isSettled) {
    const { kind, label, value, options, note, error } = control;
    this.control = control;
    if (kind === "code") this.shown.textContent = value;
    if (kind === "table") this.showTable(control);
    this.label.textContent = label;
    this.note.textContent = error ? "" : note;
    if (this.error.textContent !== error) this.error.textContent = error;
    setAttributes(this.input, { "aria-invalid": error !== "" && "true" });
    const listed = [...this.choices.options].map((option) => option.value);
    if (listed.length !== options.length || options.some((option, index) => option !== listed[index])) {
      this.choices.replaceChildren(...options.map((option) => html("option", { value: option }, option)));
    } else if (!isSettled && this.element.isConnected) {
      return;
    }
    if (this.choices instanceof HTMLSelectElement) this.choices.value = value;
    if (kind === "switch") this.input.checked = value;
    if (kind === "slider" && !this.pause) Object.assign(this.input, { min: options[0], max: options[1], value });
    const isUnsent = this.input.value !== this.reported;
    if (TYPED.includes(kind) && !isUnsent && this.reported !== value) this.input.value = this.reported = value;
  }

  /** @param {boolean} again even if it is what was last sent, as after an interrupt */
  reportText(again = false) {
    clearTimeout(this.pause);
    if (this.input.value === this.reported && !again) return;
    this.reported = this.input.value;
    this.send({ name: this.control.name, value: this.reported });
    if (this.control.kind === "entry") this.input.value = this.reported = "";
  }

  /** @param {Control} control */
  showTable(control) {
    const focused = [...this.shown.querySelectorAll("select")].findIndex((menu) => menu === document.activeElement);
    const { scrollLeft } = this.shown;
    this.shown.replaceChildren(previewTable(control, this.send));
    this.shown.scrollLeft = scrollLeft;
    this.shown.querySelectorAll("select")[focused]?.focus({ preventScroll: true });
  }

  /** @param {number} step */
  download(step) {
    const order = this.control.orders.filter(([from]) => from <= step).at(-1);
    const href = URL.createObjectURL(new Blob([order ? reordered(this.control.value, order[1], order[2]) : this.control.value]));
    html("a", { href, download: this.control.options[0] }).click();
    URL.revokeObjectURL(href);
  }

  async upload() {
    const file = this.input.files?.[0];
    const { name, value: mostBytes } = this.control;
    if (file && file.size > mostBytes) {
      this.error.textContent =
        `${file.name} is over ${mostBytes / 1e6} MB. ` +
        "Upload it in JupyterLab's file browser and read it in a cell instead.";
    } else if (file) {
      this.send({ name, value: file.name }, [await file.arrayBuffer()]);
    }
    this.input.value = "";
  }

  remove() {
    clearTimeout(this.pause);
    this.element.remove();
  }
}
