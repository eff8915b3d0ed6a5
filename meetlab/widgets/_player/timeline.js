// Reading a recorded run, and finding what shows at each of its steps.
/** @import { Mark, Script, Timeline } from "./types.js" */

/** @type {(gzipped: BufferSource) => Promise<Timeline>} */
export async function readTimeline(gzipped) {
  /** @type {Script} */
  const script = await new Response(new Response(gzipped).body?.pipeThrough(new DecompressionStream("gzip"))).json();
  const marks = script.marks.map(([key, look, at, text = "", tip = "", action], index) => {
    return { key: key || `~${index}`, look: script.looks[look], at, text, tip, action };
  });
  return { ...script, marks, panels: script.columns.flat(), last: script.frames.length - 1 };
}

/**
 * Return the marks that show at a step, by key. While the next step's questions are asked, its
 * preview takes the place of this step's highlights.
 * @type {(timeline: Timeline, step: number, asking: boolean) => Map<string, Mark>}
 */
export function marksAt({ frames, marks }, step, asking) {
  const shown = new Map();
  for (const [, kept, dropped] of frames.slice(0, step + 1)) {
    for (const key of dropped) shown.delete(key);
    for (const index of kept) shown.set(marks[index].key, marks[index]);
  }
  for (const index of asking ? (frames[step + 1][6] ?? []) : frames[step][3]) shown.set(marks[index].key, marks[index]);
  return shown;
}
