// Where each panel goes in the room there is, and how large the picture is drawn.
/** @import { PanelSpec, Point } from "./types.js" */

/** @typedef {[least: number, wanted: number]} Need in scene units */
/** @typedef {{width: number, height: number, fills: boolean}} Room in pixels; `fills` on a full screen */
/** @typedef {{unit: number, left: number}} Scale pixels a unit, and the margin at the left in units */

export const SCROLL_BAR = 12;
// A panel's Enlarge button stands in the gap to its left, so the first column needs a gap too.
const ACROSS_GAP = 18;
const DOWN_GAP = 10;
const MOST_EXTRA_GAP = 24;
const MOST_SQUEEZE = 40;
const [TIGHT, TIGHT_TABLE] = [215, 296];
// A scrolling panel asks for no more height than this, so that a long list does not shrink the
// text.
const TALL_ENOUGH = 440;
// On a phone, a column gets less height, so that the one below it shows too.
const [PHONE_WIDTH, PHONE_COLUMN] = [500, 300];
// The smallest text has 12 units, and must come to 11 pixels anywhere and to 14 on a projector.
const SMALLEST = 11.05 / 12;
const PROJECTED = 14.05 / 12;

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(panel: PanelSpec) => Need} */
function widthNeed({ width, height, least }) {
  const bar = least[1] < height ? SCROLL_BAR : 0;
  return [least[0] + bar, width + bar];
}

/** @type {(panel: PanelSpec, width: number) => Need} */
function heightNeed(panel, width) {
  const around = panel.head + panel.foot + (width < widthNeed(panel)[1] - 0.01 ? SCROLL_BAR : 0);
  return [panel.least[1] + around, panel.height + around];
}

/** @type {(needs: Need[], gap: number) => Need} */
function inLine(needs, gap) {
  const gaps = gap * (needs.length - 1);
  return [sum(needs.map(([least]) => least)) + gaps, sum(needs.map(([, wanted]) => wanted)) + gaps];
}

/** @type {(needs: Need[]) => Need} */
function largest(needs) {
  return [Math.max(...needs.map(([least]) => least)), Math.max(...needs.map(([, wanted]) => wanted))];
}

/** @type {(column: PanelSpec[]) => Need} */
const columnWidth = (column) => largest(column.map(widthNeed));

/**
 * Share out `room`: each need gets its least, then equal parts of the rest, up to what it wants.
 * @type {(needs: Need[], room: number, gap: number) => number[]}
 */
function share(needs, room, gap) {
  const sizes = needs.map(([least]) => least);
  let spare = Math.max(0, room - inLine(needs, gap)[0]);
  const modestFirst = [...needs.keys()].sort((a, b) => needs[a][1] - needs[a][0] - (needs[b][1] - needs[b][0]));
  modestFirst.forEach((index, served) => {
    const more = Math.min(needs[index][1] - sizes[index], spare / (needs.length - served));
    sizes[index] += more;
    spare -= more;
  });
  return sizes;
}

/**
 * Return the largest unit at which the columns stand side by side, or 0 if they cannot.
 * @type {(columns: PanelSpec[][], room: Room, most: number) => number}
 */
function unitInOneRow(columns, { width, height, fills }, most) {
  const [across, down] = needs(columns);
  if (across[0] * SMALLEST > width) return 0;
  const roomy = Math.min(width / across[1], height / Math.max(down[0], Math.min(down[1], TALL_ENOUGH)));
  const unit = Math.max(fills ? PROJECTED : 1, Math.min(roomy, most));
  // On a full screen the height sets no limit: the picture scrolls, and its text stays large.
  return Math.max(SMALLEST, Math.min(unit, width / across[0], fills ? unit : height / down[0]));
}

/**
 * Return what the columns need side by side, across and down.
 * @type {(columns: PanelSpec[][]) => Need[]}
 */
function needs(columns) {
  const [least, wanted] = inLine(columns.map(columnWidth), ACROSS_GAP);
  const down = largest(columns.map((column) => inLine(column.map((one) => heightNeed(one, Infinity)), DOWN_GAP)));
  return [[least + ACROSS_GAP, wanted + ACROSS_GAP], down];
}

/** @type {(columns: PanelSpec[][], least: (panel: PanelSpec) => Point) => PanelSpec[][]} */
const withLeast = (columns, least) => columns.map((column) => column.map((panel) => ({ ...panel, least: least(panel) })));

/** @type {(columns: PanelSpec[][], width: number) => PanelSpec[][][]} */
function wrapped(columns, width) {
  /** @type {PanelSpec[][][]} */
  const rows = [];
  for (const column of [...columns].sort((a, b) => Number(a[0].minor) - Number(b[0].minor))) {
    const row = rows.at(-1);
    if (row && inLine([...row, column].map(columnWidth), ACROSS_GAP)[0] <= width) row.push(column);
    else rows.push([column]);
  }
  return rows;
}

/**
 * Put the columns side by side if they fit, and otherwise in rows. Sizes are in scene units.
 * @param {PanelSpec[][]} given
 * @param {Room} room
 * @param {Scale | undefined} held keeps the picture still, if the columns nearly fit at that scale
 * @param {boolean} isEnlarged
 */
export function arrange(given, room, held, isEnlarged) {
  // Nothing scrolls if everything can be shown whole, in text that is large enough.
  const whole = withLeast(given, ({ width, height }) => [width, height]);
  const [[wide], [tall]] = needs(whole);
  const fitting = Math.min(room.width / wide, room.height / tall);
  const isWhole = fitting >= (held?.unit ?? (room.fills ? PROJECTED : SMALLEST));
  // Scrolling panels are narrowed further before the columns wrap onto several rows.
  const tight = withLeast(given, ({ least, zoomable, row, frozen }) => [Math.min(least[0], zoomable || row ? TIGHT : frozen[0] ? Math.max(TIGHT_TABLE, frozen[0] + 100) : Infinity), least[1]]);
  const columns = isWhole ? whole : ([given, tight].find((some) => needs(some)[0][0] * SMALLEST <= room.width) ?? given);
  const [across] = needs(columns);
  const lack = held ? Math.max(0, held.left + across[0] - room.width / held.unit) : 0;
  const isHeld = held !== undefined && lack <= MOST_SQUEEZE * (columns.length - 1) + 0.5;
  const most = room.fills || isEnlarged ? 2.5 : 1.25;
  const oneRow = isHeld ? held.unit : isWhole ? Math.min(fitting, most) : unitInOneRow(columns, room, most);
  const widest = largest(columns.map(columnWidth))[0] + ACROSS_GAP;
  const unit = oneRow || Math.max(SMALLEST, Math.min(room.fills ? PROJECTED : 1, room.width / widest));
  const width = room.width / unit - ACROSS_GAP;
  const spare = oneRow ? Math.max(0, room.width / unit - across[1]) : 0;
  const extraGap = Math.min(MOST_EXTRA_GAP, spare / columns.length);
  const left = isHeld ? held.left : (spare - extraGap * (columns.length - 1)) / 2;
  const height = oneRow || isEnlarged ? room.height / unit : room.width < PHONE_WIDTH ? PHONE_COLUMN : TALL_ENOUGH;

  /** @type {Map<string, number[]>} */
  const boxes = new Map();
  let bottom = -DOWN_GAP;
  for (const row of oneRow ? [columns] : wrapped(columns, width)) {
    const widths = share(row.map(columnWidth), width - left - extraGap * (row.length - 1), ACROSS_GAP)
      // While the scale is held fixed, the columns after the first shrink to make up any lack of
      // room.
      .map((one, index) => Math.min(one - (isHeld && index ? lack / (row.length - 1) : 0), width));
    const top = bottom + DOWN_GAP;
    let x = left + ACROSS_GAP;
    row.forEach((column, index) => {
      const heights = share(column.map((panel) => heightNeed(panel, widths[index])), height, DOWN_GAP);
      let y = top;
      column.forEach((panel, place) => {
        boxes.set(panel.name, [x, y, Math.min(widths[index], widthNeed(panel)[1]), heights[place]]);
        bottom = Math.max(bottom, y + heights[place]);
        y += heights[place] + DOWN_GAP;
      });
      x += widths[index] + ACROSS_GAP + extraGap;
    });
  }
  return { unit, left, boxes, height: bottom };
}
