// JupyterLab's renderer of meetlab's outputs. It shows the live widget while its kernel has it,
// and otherwise what the notebook saved: a player that steps with no kernel, or a picture.
import { html } from "./dom.js";
import { playerOf } from "./standalone.js";

const OURS = "application/vnd.meetlab+json";
const WIDGET = "application/vnd.jupyter.widget-view+json";
// The form of the saved scripts that this player reads. Any other shows as its picture.
const FORMAT = 1;
const CHECK_MILLISECONDS = 300;

/** @param {any} output */
function pictureOf({ data, metadata }) {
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
 * Return the nearest Lumino widget around this one that has a property, or rather that property.
 * @type {(widget: any, name: string) => any}
 */
function nearest(widget, name) {
  return widget && (widget[name] ?? nearest(widget.parent, name));
}

/** @param {any} lumino the module @lumino/widgets */
export function extension({ Panel }) {
  class Output extends Panel {
    timer = 0;

    /** @param {any} output */
    async renderModel(output) {
      this.clear();
      this.output = output;
      if (this.isAttached) this.onAfterAttach();
    }

    onAfterAttach() {
      if (this.timer || !this.output) return;
      // After a page reload, the kernel's widgets come back only some time after the outputs.
      this.timer = setInterval(() => this.showLive(), CHECK_MILLISECONDS);
      if (!this.showLive()) this.showSaved();
    }

    showLive() {
      const id = this.output.data[WIDGET]?.model_id;
      const session = nearest(this, "sessionContext");
      const rendermime = nearest(this, "rendermime");
      if (!id) clearInterval(this.timer);
      // A separate view of an output knows no session, and is only ever made of a running notebook.
      const isLive = session ? session.session?.kernel?.hasComm(id) : this.output.trusted && this.isVisible;
      if (!id || !isLive || !rendermime?.getFactory(WIDGET)) return false;
      const { timer } = this;
      this.clear();
      this.timer = timer;
      const view = rendermime.createRenderer(WIDGET);
      this.addWidget(view);
      view.renderModel(this.output);
      return true;
    }

    async showSaved() {
      const { output } = this;
      const run = output.metadata[OURS]?.run;
      const player = run?.format === FORMAT ? await playerOf(run).catch(() => undefined) : undefined;
      if (output !== this.output || this.isDisposed || this.widgets.length) return player?.stop();
      this.player = player;
      player?.element.classList.add("ml-saved");
      player?.element.append(html("p", { class: "ml-note" }, "A saved copy. To edit it or to keep a score, run the cell."));
      this.node.replaceChildren(player?.element ?? pictureOf(output));
    }

    clear() {
      clearInterval(this.timer);
      this.timer = 0;
      this.player?.stop();
      this.player = undefined;
      for (const view of [...this.widgets]) view.dispose();
      this.node.replaceChildren();
    }

    dispose() {
      this.clear();
      super.dispose();
    }
  }

  // It is safe in a notebook that is not trusted, because nothing saved is run or read as HTML.
  const rendererFactory = { safe: true, mimeTypes: [OURS], createRenderer: () => new Output() };
  // ipywidgets' renderer has rank −10, and the lowest rank wins.
  return { id: "meetlab:outputs", rendererFactory, rank: -20, dataType: "json" };
}
