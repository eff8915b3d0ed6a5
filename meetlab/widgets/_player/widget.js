// The entry point for anywidget.
import { html } from "./dom.js";
import { OPENED } from "./keeping.js";
import { Player } from "./player.js";
/** @import { Host, Model } from "./types.js" */

/** @param {{model: Model, el: HTMLElement, host: Host, signal: AbortSignal}} view */
export async function render({ model, el, host, signal }) {
  const player = await Player.open(model, signal);
  const below = html("div", { class: "ml-below" });
  el.append(player.element, below);

  let showing = new AbortController();
  /** @param {boolean} isNew whether the widget below has only now been opened */
  async function showBelow(isNew) {
    showing.abort();
    showing = new AbortController();
    const own = AbortSignal.any([signal, showing.signal]);
    const holder = html("div");
    below.replaceChildren();
    const child = model.get("_below") && (await host.getWidget(model.get("_below")));
    if (!child || own.aborted) return;
    below.append(holder);
    await child.render({ el: holder, signal: own });
    if (!isNew) return;
    // Leave full screen, which would hide the new widget below the player.
    if (document.fullscreenElement === player.element) await document.exitFullscreen();
    holder.scrollIntoView({ block: "center" });
  }
  model.on("change:_below", () => showBelow(true));
  showBelow(false);
}

/** Tell the saved outputs that the page has got a widget from the kernel. */
export const announce = () => window.dispatchEvent(new Event(OPENED));
