import { Player } from "./player.js";
/** @import { Model, SavedRun } from "./types.js" */

/**
 * Return a player whose model cannot send, so that nothing in it asks for Python.
 * @param {SavedRun} saved
 * @param {AbortSignal} [life]
 */
export function playerOf({ script, step, predict, answers = {}, controls = [], code }, life) {
  const bytes = Uint8Array.from(atob(script), (byte) => byte.charCodeAt(0));
  return Player.open(localModel({ _script: bytes, step, predict, answers, _controls: controls, _code: code }), life);
}

/** Start the players of an exported page. */
export async function startStandalone() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followScheme = () => (document.body.dataset.jpThemeLight = String(!dark.matches));
  dark.addEventListener("change", followScheme);
  followScheme();
  for (const host of document.querySelectorAll(".ml-standalone")) {
    host.replaceChildren((await playerOf(JSON.parse(host.textContent ?? ""))).element);
  }
}

/**
 * @param {Record<string, unknown>} state
 * @returns {Model}
 */
function localModel(state) {
  const events = new EventTarget();
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      events.dispatchEvent(new Event(`change:${name}`));
    },
    save_changes() {},
    on: (event, listener) => events.addEventListener(event, listener),
  };
}
