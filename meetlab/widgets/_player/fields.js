import { button, html, isPlain, putInOrder, setAttributes, setText } from "./dom.js";
import { previewTable } from "./preview.js";
/** @import { Control, Send } from "./types.js" */

// The controls that a player with no kernel still shows.
const SHOWN_WHEN_SAVED = ["text", "search", "select", "switch", "slider", "download"];
const TYPED = ["text", "search", "entry", "area"];
const MOST_CHARACTERS = 2e6;
const TYPING_PAUSE_MILLISECONDS = 500;
const SLIDING_PAUSE_MILLISECONDS = 40;

/** The fields above the picture, and the import panel. Elements are kept across updates, so typing is not disturbed. */
export class Fields {
  /**
   * @param {Send | undefined} send is missing where there is no kernel
   * @param {() => number} step
   */
  constructor(send, step) {
    this.send = send;
    this.step = step;
    this.element = html("div", { class: "ml-fields" });
    this.importing = html("div", { class: "ml-fields ml-importing", role: "group", "aria-label": "Import" });
    /** @type {Map<string, Field>} */
    this.fields = new Map();
  }

  /**
   * @param {Control[]} controls
   * @param {boolean} isSettled whether Python has seen all that was sent, so that its values hold
   */
  show(controls, isSettled = true) {
    const previous = this.fields;
    const shown = controls.filter((one) => this.send || (SHOWN_WHEN_SAVED.includes(one.kind) && !isImport(one)));
    this.fields = new Map(shown.map((one) => [keyOf(one), previous.get(keyOf(one)) ?? new Field(one, this)]));
    for (const [key, field] of previous) if (!this.fields.has(key)) field.remove();
    for (const one of shown) this.fields.get(keyOf(one))?.show(one, isSettled);
    for (const group of [this.element, this.importing]) {
      const members = [...this.fields.values()].filter(({ control }) => isImport(control) === (group === this.importing));
      putInOrder(group, members.map(({ element }) => element));
    }
    if (!previous.has("area import text")) this.importing.querySelector("textarea")?.focus();
  }

  /** @param {string} name */
  press(name) {
    this.fields.get(`button ${name}`)?.element.querySelector("button")?.click();
  }
}

const keyOf = (/** @type {Control} */ { kind, name }) => `${kind} ${name}`;
const isImport = (/** @type {Control} */ { name }) => name.startsWith("import ");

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
    const { kind, name } = control;
    const id = `ml-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    this.control = control;
    /** @type {(value: unknown, buffers?: ArrayBuffer[]) => void} */
    this.report = (value, buffers) => send?.({ name, value }, buffers);
    this.pause = 0;
    this.reported = "";
    this.label = html("span", { role: kind === "status" && "status" });
    this.note = html("span", { class: "ml-note", id: `${id}-note` });
    this.error = html("span", { class: "ml-error", role: "alert" });
    this.input = /** @type {HTMLInputElement} */ (html(kind === "area" ? "textarea" : "input", { "aria-describedby": this.note.id, disabled: !send }));
    this.shown = html("div", { tabindex: 0, role: "group", "aria-label": kind === "code" ? "Python" : "First rows" });
    this.choices = /** @type {HTMLSelectElement} */ (html(kind === "select" ? "select" : "datalist", { id, disabled: !send }));
    this.element = html("div", { class: `ml-field ml-field-${kind}`, "data-name": name }, ...this.parts(step), this.note, this.error);
  }

  /**
   * Return the elements that this kind of field is made of.
   * @param {() => number} step
   */
  parts(step) {
    const { input, choices, label, report } = this;
    const { kind, value, options } = this.control;
    if (TYPED.includes(kind)) {
      setAttributes(input, { type: "text", maxlength: MOST_CHARACTERS, spellcheck: "false", list: kind === "search" && choices.id });
      // An "entry" is sent only on Enter, since a name may be half typed when the focus leaves.
      if (kind !== "entry") input.onchange = () => this.reportText();
      if (kind === "text" || kind === "area") input.oninput = () => this.afterPause(TYPING_PAUSE_MILLISECONDS, () => this.reportText());
      // JupyterLab cancels Enter, so no "change" follows it.
      input.onkeydown = (key) => void (key.key === "Enter" && isPlain(key) && !key.isComposing && this.reportText(this.control.error !== ""));
      return [html("label", {}, label, input), choices];
    }
    if (kind === "select") {
      return [html("label", {}, label, setAttributes(choices, { "aria-label": this.control.label, onchange: () => report(choices.value) }))];
    }
    if (kind === "switch") return [html("label", {}, setAttributes(input, { type: "checkbox", onchange: () => report(input.checked) }), label)];
    if (kind === "slider") {
      const oninput = () => this.afterPause(SLIDING_PAUSE_MILLISECONDS, () => report(input.valueAsNumber));
      return [html("label", {}, label, setAttributes(input, { type: "range", oninput }))];
    }
    if (kind === "upload") {
      setAttributes(input, { type: "file", hidden: true, accept: options.join(), onchange: () => this.upload() });
      return [button(this.control.label, () => input.click()), input];
    }
    if (kind === "download") return [button(this.control.label, () => this.download(step()))];
    if (kind === "button") return [html("button", { type: "button", onclick: ({ detail }) => (detail < 2 || value !== "once") && report(null) }, label)];
    return kind === "table" || kind === "code" ? [label, this.shown] : [label];
  }

  /** @type {(milliseconds: number, report: () => void) => void} */
  afterPause(milliseconds, report) {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = 0;
      report();
    }, milliseconds);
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
    setText(this.label, label);
    setText(this.note, error ? "" : note);
    setText(this.error, error);
    setAttributes(this.input, { "aria-invalid": error !== "" && "true" });
    const listed = [...this.choices.options].map((option) => option.value);
    if (listed.length !== options.length || options.some((option, index) => option !== listed[index])) {
      this.choices.replaceChildren(...options.map((option) => html("option", { value: option }, option)));
    } else if (!isSettled && this.element.isConnected) {
      return;
    }
    if (kind === "select") this.choices.value = value;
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
    this.report(this.reported);
    if (this.control.kind === "entry") this.input.value = this.reported = "";
  }

  /** @param {Control} control */
  showTable(control) {
    const focused = [...this.shown.querySelectorAll("select")].findIndex((menu) => menu === document.activeElement);
    const { scrollLeft } = this.shown;
    this.shown.replaceChildren(previewTable(control, this.report));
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
    const mostBytes = this.control.value;
    if (file && file.size > mostBytes) {
      this.error.textContent =
        `${file.name} is over ${mostBytes / 1e6} MB. ` +
        "Upload it in JupyterLab's file browser and read it in a cell instead.";
    } else if (file) {
      this.report(file.name, [await file.arrayBuffer()]);
    }
    this.input.value = "";
  }

  remove() {
    clearTimeout(this.pause);
    this.element.remove();
  }
}
