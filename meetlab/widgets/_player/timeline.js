/** @import { Mark, Script } from "./types.js" */

/** Knows which marks show at each step, and moves between steps by their differences. */
export class Timeline {
  /** @param {Script} script */
  constructor(script) {
    this.script = script;
    this.panels = script.columns.flat();
    this.last = script.frames.length - 1;
    /** @type {Mark[]} */
    this.marks = script.marks.map(([key, look, at, text = "", tip = "", action], index) => {
      return { key: key || `~${index}`, look: script.looks[look], at, text, tip, action };
    });
    /** @type {Map<string, Mark | undefined>} */
    this.kept = new Map();
    /** @type {Map<string, Mark>} */
    this.flashed = new Map();
    /** @type {[string, Mark | undefined][][]} For each step applied, what it replaced. */
    this.undo = [];
  }

  /** @param {BufferSource} gzipped */
  static async read(gzipped) {
    const json = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Timeline(await new Response(json).json());
  }

  /** @param {string} key */
  mark(key) {
    return this.flashed.get(key) ?? this.kept.get(key);
  }

  /**
   * Go to a step, and return the keys whose marks may have changed.
   * @param {number} step
   * @param {boolean} asking show the next step's preview in place of this step's highlights
   */
  seek(step, asking) {
    const changed = new Set(this.flashed.keys());
    while (this.undo.length > step + 1) {
      for (const [key, mark] of this.undo.pop() ?? []) {
        this.kept.set(key, mark);
        changed.add(key);
      }
    }
    while (this.undo.length <= step) {
      const [, kept, dropped] = this.script.frames[this.undo.length];
      const keys = [...dropped, ...kept.map((index) => this.marks[index].key)];
      this.undo.push(keys.map((key) => [key, this.kept.get(key)]));
      for (const key of dropped) this.kept.set(key, undefined);
      for (const index of kept) this.kept.set(this.marks[index].key, this.marks[index]);
      for (const key of keys) changed.add(key);
    }
    const flashed = asking ? (this.script.frames[step + 1][6] ?? []) : this.script.frames[step][3];
    this.flashed = new Map(flashed.map((index) => [this.marks[index].key, this.marks[index]]));
    for (const key of this.flashed.keys()) changed.add(key);
    return changed;
  }
}
