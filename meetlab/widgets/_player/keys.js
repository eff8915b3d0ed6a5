// Which keys the player takes. All others are left to the notebook.
import { consume, isPlain, setAttributes } from "./dom.js";
/** @import { Player } from "./player.js" */

// With Ctrl, Cmd or Alt, these keys edit text or move through it.
const EDITING_KEY = /^([acvxyz]|Arrow.*|Home|End|Backspace|Delete)$/i;

/**
 * Return what a key does to the player, unless it belongs to the control that has the focus.
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
function commandOf(player, event) {
  const { key, target, ctrlKey, metaKey, shiftKey } = event;
  const isOn = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
  const back = () => player.jump(player.step - 1);
  const next = () => player.next();
  if (isOn('[type="text"]')) return undefined;
  // Left to the notebook, Ctrl+Z would take back the typing of the cell's code.
  if ((ctrlKey || metaKey) && key.toLowerCase() === "z") return () => shiftKey || player.fields.press("undo");
  if (!isPlain(event)) return undefined;
  if (key === "Escape") return player.quiz ? () => player.endQuiz() : player.stage.enlarged !== undefined && (() => player.enlarge(undefined));
  const panel = /^[1-9]$/.test(key) && !isOn("select, .ml-quiz *") && player.timeline.panels[Number(key) - 1];
  if (panel) return () => player.enlarge(panel.name);
  if (!player.timeline.last) return undefined;
  // A presenter's clicker sends these two.
  if (key === "PageUp" || key === "PageDown") return key === "PageUp" ? back : next;
  if (isOn('[type="range"], .ml-quiz *, :is([data-more~="left"], [data-more~="right"]) > .ml-window')) return undefined;
  /** @type {Record<string, (() => void) | undefined>} */
  const commands = {
    ArrowLeft: back,
    ArrowRight: next,
    Home: () => player.jump(0),
    End: () => player.jump(Infinity),
    " ": isOn(".ml-player, .ml-window") ? () => player.togglePlay() : undefined,
  };
  return commands[key];
}

/** @param {KeyboardEvent} event */
function isForControl(event) {
  const { key, target } = event;
  const isOn = (/** @type {string} */ selector) => target instanceof Element && target.matches(selector);
  if (!isPlain(event)) return isOn('[type="text"]') && EDITING_KEY.test(key);
  if (key === "Escape") return isOn(".ml-renaming *");
  if (isOn('[type="text"], select, .ml-quiz *')) return true;
  if (/^(Arrow|Page|Home|End)/.test(key)) return isOn('[type="range"], .ml-window, [data-action]');
  return (key === "Enter" || key === " ") && isOn("button, input, [data-action]");
}

/**
 * @param {Player} player
 * @param {AbortSignal} signal ends the listening
 */
export function listenForKeys(player, signal) {
  const { element } = player;
  // JupyterLab leaves a key alone if the focused element has this attribute, so it is set before JupyterLab looks.
  const claim = (/** @type {KeyboardEvent} */ event) => {
    if (!(event.target instanceof Element && element.contains(event.target))) return;
    const isOurs = !!commandOf(player, event) || isForControl(event);
    setAttributes(event.target, { "data-lm-suppress-shortcuts": isOurs && "true" });
  };
  window.addEventListener("keydown", claim, { capture: true, signal });
  // JupyterLab would cancel Enter in the box for pasting, and Ctrl+Z in any field. Undo is kept to
  // the focused field, since the browser's one history for the page could undo typing elsewhere.
  const protectTyping = (/** @type {InputEvent} */ event) => {
    const focused = document.activeElement;
    const isOurs = event.inputType.startsWith("history") || focused?.matches("textarea[data-lm-suppress-shortcuts]");
    if (!isOurs || !element.contains(focused)) return;
    event.stopPropagation();
    if (event.target !== focused) event.preventDefault();
  };
  window.addEventListener("beforeinput", protectTyping, { capture: true, signal });
  element.addEventListener("keydown", (event) => {
    const command = commandOf(player, event);
    if (!command) return;
    consume(event);
    command();
  });
}
