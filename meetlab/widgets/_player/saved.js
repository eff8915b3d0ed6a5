// JupyterLab's renderer of meetlab's outputs. It shows the live widget while its kernel has it,
// and otherwise what the notebook saved: a player that steps with no kernel, or a picture.
// What the user does in either player is written back to the output, so the notebook saves it.
import { html } from "./dom.js";
import { CHANGED, FORMAT, OPENED } from "./keeping.js";
import { playerOf } from "./standalone.js";

const OURS = "application/vnd.meetlab+json";
const WIDGET = "application/vnd.jupyter.widget-view+json";
const PAUSE_MILLISECONDS = 200;

/** @param {any} output */
function pictureOf({ data, metadata }) {
  // A kernel in the browser saves no picture.
  if (!data["image/png"]) return html("p", { class: "ml-note" }, "Run the cell to see this widget.");
  const src = `data:image/png;base64,${data["image/png"]}`;
  const width = metadata["image/png"]?.width;
  const bitmaps = /** @type {number[][]} */ (metadata[OURS]?.bitmaps ?? []).map((insets) => {
    const copy = html("img", { src, width, alt: "" });
    copy.style.clipPath = `inset(${insets.map((share) => `${share}%`).join(" ")})`;
    return copy;
  });
  return html("div", { class: "ml-picture" }, html("img", { src, width, alt: String(data["text/plain"]) }), ...bitmaps);
}

/**
 * Return a property of the nearest Lumino widget around this one that has it.
 * @type {(widget: any, name: string) => any}
 */
function nearest(widget, name) {
  return widget && (widget[name] ?? nearest(widget.parent, name));
}

/** @type {(lumino: any, rendermime: any) => object} They are @lumino/widgets and @jupyterlab/rendermime. */
export function extension({ Panel }, { IRenderMimeRegistry }) {
  class Output extends Panel {
    /** @param {any} registry renders the widget where no notebook brings a registry of its own, as in Voilà */
    constructor(registry) {
      super();
      this.registry = registry;
      this.node.addEventListener(CHANGED, () => {
        this.isChanged = true;
        clearTimeout(this.pause);
        this.pause = setTimeout(() => this.keep(), PAUSE_MILLISECONDS);
      });
    }

    /** @param {any} output */
    async renderModel(output) {
      // Writing to the output makes JupyterLab render it again.
      if (output === this.output) return;
      // Python adds the picture to an output whose widget is in use already.
      const isSameWidget = this.widgets.length && output.data[WIDGET]?.model_id === this.output.data[WIDGET].model_id;
      this.output = output;
      if (isSameWidget) return this.isChanged && this.keep();
      if (this.isAttached) this.display();
      else this.clear();
    }

    onAfterAttach() {
      nearest(this, "context")?.saveState?.connect(this.onSave, this);
      if (this.output && !this.life) this.display();
    }

    /** Return the registry that can render the live widget, if the kernel has the widget. */
    liveRegistry() {
      const id = this.output.data[WIDGET]?.model_id;
      const session = nearest(this, "sessionContext");
      const registry = nearest(this, "rendermime") ?? this.registry;
      // Voilà and a separate view of an output know no session, and always have a running kernel.
      const isLive = session ? session.session?.kernel?.hasComm(id) : this.output.trusted;
      return id && isLive && registry.getFactory(WIDGET) ? registry : undefined;
    }

    display() {
      this.clear();
      this.life = new AbortController();
      const view = this.liveRegistry()?.createRenderer(WIDGET);
      if (!view) return this.showSaved(this.life.signal);
      this.addWidget(view);
      view.renderModel(this.output);
    }

    /** @param {AbortSignal} signal */
    async showSaved(signal) {
      // After a page reload, the kernel's widgets come back only some time after the outputs.
      window.addEventListener(OPENED, () => this.liveRegistry() && this.display(), { signal });
      const run = this.output.metadata[OURS]?.run;
      const player = run?.format <= FORMAT ? await playerOf(run, signal).catch(() => undefined) : undefined;
      if (signal.aborted) return;
      player?.element.classList.add("ml-saved");
      if (run?.isWorkedOn) player?.warn("A saved copy, as you left it.");
      else player?.element.append(html("p", { class: "ml-note" }, "A saved copy. To edit it, run the cell."));
      this.node.replaceChildren(player?.element ?? pictureOf(this.output));
    }

    /** @type {(context: unknown, state: string) => void} */
    onSave(_, state) {
      if (state === "started") this.keep();
    }

    /**
     * Write the player's state to the output. A run that Python found too long to save is written
     * only once the user changes something.
     */
    keep() {
      const { data, metadata } = this.output;
      const saved = metadata[OURS]?.run;
      const run = (saved || this.isChanged) && this.node.querySelector(".ml-player")?.savedRun?.();
      const isSame = (/** @type {string} */ name) => JSON.stringify(run[name]) === JSON.stringify(saved?.[name]);
      if (!run || ["script", "step", "predict", "answers", "code"].every(isSame)) return;
      run.isWorkedOn = this.isChanged || saved.isWorkedOn || false;
      this.output.setData({ data, metadata: { ...metadata, [OURS]: { ...metadata[OURS], run } } });
    }

    clear() {
      clearTimeout(this.pause);
      this.life?.abort();
      this.life = this.isChanged = undefined;
      for (const view of [...this.widgets]) view.dispose();
      this.node.replaceChildren();
    }

    dispose() {
      this.clear();
      super.dispose();
    }
  }

  // The renderer is safe in an untrusted notebook, because nothing saved is run or read as HTML.
  // Its rank is below ipywidgets' −10, and the lowest rank wins.
  const activate = (/** @type {unknown} */ _, /** @type {any} */ registry) =>
    registry.addFactory({ safe: true, mimeTypes: [OURS], createRenderer: () => new Output(registry) }, -20);
  return { id: "meetlab:outputs", autoStart: true, requires: [IRenderMimeRegistry], activate };
}
