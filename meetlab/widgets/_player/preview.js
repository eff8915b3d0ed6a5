import { html } from "./dom.js";
/** @import { Control, Send } from "./types.js" */

/**
 * Return the first rows of a file, under a menu for the role of each column.
 * @param {Control} control
 * @param {Send} send
 */
export function previewTable({ name, value, options }, send) {
  /** @type {{columns: [header: string, role: string][], rows: string[][], plain: string}} */
  const { columns, rows, plain } = value;
  const headers = columns.map(([header, role], index) => {
    const choices = ["", ...options].map((option) => html("option", { value: option }, option || plain));
    const menu = html("select", { "aria-label": `Role of ${header || `column ${index + 1}`}` }, ...choices);
    menu.value = role;
    menu.addEventListener("change", () => send({ name, value: [header, menu.value] }));
    return html("th", { scope: "col" }, menu, html("div", {}, header || "\u00a0"));
  });
  const isUnused = (/** @type {number} */ index) => columns[index]?.[1] === "ignore" || (columns[index]?.[1] === "" && plain !== "marks");
  const cells = (/** @type {string[]} */ row) => row.map((cell, index) => html("td", { class: isUnused(index) && "ml-unused" }, cell));
  return html("table", {}, html("tr", {}, ...headers), ...rows.map((row) => html("tr", {}, ...cells(row))));
}
