import { html } from "./dom.js";
/** @import { Control } from "./types.js" */

/**
 * Return the first rows of a file, under a menu for the role of each column.
 * @param {Control} control
 * @param {(value: string[]) => void} report
 */
export function previewTable({ value, options }, report) {
  /** @type {{columns: [header: string, role: string][], rows: string[][], plain: string}} */
  const { columns, rows, plain } = value;
  const headers = columns.map(([header, role], index) => {
    const choices = ["", ...options].map((option) => html("option", { value: option, selected: option === role }, option || plain));
    const onchange = (/** @type {any} */ { target }) => report([header, target.value]);
    const menu = html("select", { "aria-label": `Role of ${header || `column ${index + 1}`}`, onchange }, ...choices);
    return html("th", { scope: "col" }, menu, html("div", {}, header || "\u00a0"));
  });
  const isUnused = (/** @type {number} */ index) => columns[index]?.[1] === "ignore" || (columns[index]?.[1] === "" && plain !== "marks");
  const cells = (/** @type {string[]} */ row) => row.map((cell, index) => html("td", { class: isUnused(index) && "ml-unused" }, cell));
  return html("table", {}, html("tr", {}, ...headers), ...rows.map((row) => html("tr", {}, ...cells(row))));
}
