// The two forms in which the user's work outlives the kernel: a saved run, and Python code.
import { html } from "./dom.js";
/** @import { Model, SavedRun } from "./types.js" */

/** The newest form of a saved run. One from a later release shows as its picture. */
export const FORMAT = 2;
/** Events: a player has changed in a way worth saving; the page has got a widget from the kernel. */
export const [CHANGED, OPENED] = ["meetlab:changed", "meetlab:opened"];

/** @type {(model: Model) => SavedRun} */
export function savedRun(model) {
  const { buffer, byteOffset, byteLength } = model.get("_script");
  const script = btoa(Array.from(new Uint8Array(buffer, byteOffset, byteLength), (byte) => String.fromCharCode(byte)).join(""));
  const [step, predict, answers, controls, code] = ["step", "predict", "answers", "_controls", "_code"].map((name) => model.get(name));
  return { format: FORMAT, script, step, predict, answers, controls, code };
}

/**
 * Finish the call that Python began, as `to_code` does. The step and the answers are added here,
 * since they can change with no kernel.
 * @param {Model} model
 */
function codeOf(model) {
  const answers = Object.entries(model.get("answers")).map(([key, right]) => `'${key}': ${right ? "True" : "False"}`);
  const progress = [
    model.get("step") && `step=${model.get("step")}`,
    model.get("predict") && "predict=True",
    answers.length && `answers={${answers.join(", ")}}`,
  ];
  return `${model.get("_code")}${progress.map((argument) => (argument ? `    ${argument},\n` : "")).join("")})`;
}

/**
 * Copy the code that rebuilds a widget, and return it for reading, since a page may not be allowed to copy.
 * @param {Model} model
 */
export async function copyCode(model) {
  if (!model.get("_code")) return ["The data is too large to keep in the page. While Python runs, the widget's to_code() gives it."];
  const code = codeOf(model);
  const isCopied = await navigator.clipboard?.writeText(code).then(() => true, () => false);
  const listing = html("pre", { tabindex: 0, role: "group", "aria-label": "Python" }, code);
  return [`${isCopied ? "Copied. Paste" : "Copy"} this into a cell, below import meetlab as ml.`, listing];
}
