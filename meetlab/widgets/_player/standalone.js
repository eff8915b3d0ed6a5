import { Player } from "./player.js";
/** @import { Model } from "./types.js" */

/** Start the players of an exported page. Their models cannot send, so nothing asks for Python. */
export async function startStandalone() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followScheme = () => (document.body.dataset.jpThemeLight = String(!dark.matches));
  dark.addEventListener("change", followScheme);
  followScheme();
  for (const host of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".ml-standalone"))) {
    const { step, predict } = host.dataset;
    const script = Uint8Array.from(atob(host.textContent ?? ""), (byte) => byte.charCodeAt(0));
    const state = { _script: script, step: Number(step), predict: predict === "1", _controls: [], _answers: {} };
    host.replaceChildren((await Player.open(localModel(state))).element);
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
    off: (event, listener) => events.removeEventListener(event, listener),
  };
}
