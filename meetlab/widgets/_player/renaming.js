import { button, html } from "./dom.js";

/**
 * Open a small form under a name in the picture, to change it or to delete its row or column.
 * @param {Element} label
 * @param {string} name
 * @param {HTMLElement} player
 * @param {(change: object) => void} report
 */
export function offerRenaming(label, name, player, report) {
  const input = html("input", { type: "text", value: name, "aria-label": "New name", spellcheck: "false" });
  /** @param {object} [change] */
  const close = (change) => {
    if (change) report(change);
    player.focus({ preventScroll: true });
  };
  const rename = () => close({ text: input.value });
  const form = html("div", { class: "ml-renaming" }, input, button("Rename", rename), button("Delete", () => close({ deleted: true })));
  // Safari gives a pressed button no focus, which would close the form before the click.
  form.addEventListener("mousedown", (event) => event.target !== input && event.preventDefault());
  form.addEventListener("focusout", ({ relatedTarget }) => form.contains(/** @type {Node} */ (relatedTarget)) || form.remove());
  form.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Escape") close();
    if (key === "Enter" && target === input && !isComposing) rename();
  });
  player.append(form);
  const [at, origin] = [label.getBoundingClientRect(), player.getBoundingClientRect()];
  const left = Math.max(0, Math.min(at.left - origin.left, origin.width - form.offsetWidth));
  Object.assign(form.style, { left: `${left}px`, top: `${Math.min(at.bottom - origin.top, origin.height - form.offsetHeight)}px` });
  input.select();
  input.focus();
}
