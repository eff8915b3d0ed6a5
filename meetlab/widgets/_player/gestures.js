// Clicking, dragging and the keyboard, on the marks of a stage.
import { consume, isPlain } from "./dom.js";
import { offerRenaming } from "./renaming.js";
/** @import { Drawn, Stage } from "./stage.js" */
/** @import { Kernel } from "./kernel.js" */
/** @import { Mark, Point } from "./types.js" */

// A smaller movement than this is a click and not a drag, since a hand shakes a little.
const LEAST_MOVE = 4;
const ANYWHERE = [-Infinity, -Infinity, Infinity, Infinity];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Stage} stage
 * @param {Kernel} kernel
 * @param {(step: number) => void} jump
 * @param {HTMLElement} player takes the focus after a click, so that the arrow keys go on stepping
 */
export function listenForGestures(stage, kernel, jump, player) {
  /** @param {Event} event */
  function usableTarget({ target }) {
    const element = target instanceof Element ? target.closest("[data-action]") : null;
    return stage.drawn.get(element?.getAttribute("data-key") ?? "");
  }

  /** @type {(drawn: Drawn, point: number[]) => void} */
  function activate(drawn, [x, y]) {
    const [kind, value] = drawn.mark.action ?? [];
    if (kind === "jump") jump(value ?? 0);
    if (kind === "fold") stage.toggleFold(drawn);
    if (kind === "rename") offerRenaming(drawn.element, value, player, (change) => kernel.send({ mark: drawn.mark.key, ...change }));
    if (kind === "click" || kind === "move") edit(drawn, { x, y });
  }

  /** @type {(drawn: Drawn, place: object) => void} */
  function edit({ mark }, place) {
    stage.edited = mark.look.panel;
    kernel.send({ mark: mark.key, ...place });
  }

  stage.element.addEventListener("click", (event) => {
    const drawn = usableTarget(event);
    // The second click of a double click would undo the first.
    if (drawn && event.detail < 2 && !stage.displaced.has(drawn)) activate(drawn, drawn.panel.pointAt(event));
  });

  stage.element.addEventListener("mousedown", (event) => {
    if (!(event.target instanceof SVGElement)) return;
    event.preventDefault();
    const drawn = usableTarget(event);
    const handle = drawn?.mark.action?.[0] === "drag" ? drawn : stage.drawn.get(`${drawn?.mark.key} cursor`);
    (handle?.element ?? player).focus({ preventScroll: true });
  });

  stage.element.addEventListener("pointerdown", (event) => {
    const drawn = usableTarget(event);
    if (event.button !== 0) return;
    if (drawn && ["drag", "move"].includes(drawn.mark.action?.[0] ?? "")) dragMark(stage, kernel, drawn, event);
    else if (!drawn && event.pointerType === "mouse") panWindow(event);
  });

  stage.element.addEventListener("keydown", (event) => {
    const drawn = usableTarget(event);
    const arrow = ARROWS[event.key];
    if (!drawn?.mark.action || !isPlain(event) || !(arrow || event.key === "Enter" || event.key === " ")) return;
    consume(event);
    const [kind, dx, dy] = drawn.mark.action;
    if (!arrow) return activate(drawn, centreOf(drawn));
    const moved = kind === "move" && event.shiftKey;
    if (kind === "drag" || moved) edit(drawn, { dx: dx * arrow[0], dy: dy * arrow[1], moved });
    else focusNeighbour(stage, drawn, arrow);
  });
}

/** @param {Drawn} drawn */
function centreOf({ mark, at: [x, y, width, height] }) {
  return mark.look.shape === "boxes" || mark.look.shape === "image" ? [x + width / 2, y + height / 2] : [x, y];
}

/** @type {(stage: Stage, from: Drawn, direction: Point) => void} */
function focusNeighbour(stage, from, [dx, dy]) {
  const [x, y] = centreOf(from);
  let best = from;
  let least = Infinity;
  for (const other of stage.drawn.values()) {
    if (other.panel !== from.panel || !other.element.matches('[tabindex="-1"]:not([display])')) continue;
    const [otherX, otherY] = centreOf(other);
    const ahead = (otherX - x) * dx + (otherY - y) * dy;
    const distance = ahead + 3 * Math.abs((otherX - x) * dy + (otherY - y) * dx);
    if (ahead > 0.5 && distance < least) [best, least] = [other, distance];
  }
  from.element.setAttribute("tabindex", "-1");
  best.element.setAttribute("tabindex", "0");
  best.element.focus();
}

/** @type {(down: PointerEvent, move: (event: PointerEvent) => void, end?: () => void) => void} */
function trackPointer(down, move, end = () => {}) {
  const target = /** @type {SVGElement} */ (down.target);
  const tracking = new AbortController();
  target.setPointerCapture(down.pointerId);
  target.addEventListener("pointermove", move, { signal: tracking.signal });
  target.addEventListener("lostpointercapture", () => tracking.abort(), { once: true });
  tracking.signal.onabort = end;
}

/**
 * Let a mark follow the pointer. Python hears of a "drag" all along. A "move" takes the attached
 * marks with it in the browser alone, and Python hears only where it is dropped.
 * @type {(stage: Stage, kernel: Kernel, drawn: Drawn, down: PointerEvent) => void}
 */
function dragMark(stage, kernel, drawn, down) {
  const { key, look, action } = drawn.mark;
  const [isMove, origin, start] = [action?.[0] === "move", drawn.panel.pointAt(down), drawn.at];
  /** @type {(mark: Mark, index: number) => boolean} */
  const goesAlong = (mark, index) => {
    if (mark.look.shape === "boxes" && index % 4 > 1) return false;
    const isAtHome = drawn.mark.at.every((value, axis) => mark.at[index - (index % 2) + axis] === value);
    return mark === drawn.mark || isAtHome || mark.key.startsWith(`${key} `);
  };
  /** @type {number[] | undefined} */
  let place;
  /** @param {PointerEvent} event */
  const move = (event) => {
    const pulled = drawn.panel.pointAt(event).map((value, axis) => (action?.[axis + 1] ? value - origin[axis] : 0));
    if (isMove && !place && Math.hypot(...pulled) < LEAST_MOVE) return;
    // The mark is read anew each time, since Python's answer to an earlier move may replace it.
    const limits = isMove ? /** @type {number[]} */ (drawn.mark.action?.slice(3)) : ANYWHERE;
    place = pulled.map((value, axis) => Math.max(limits[axis], Math.min(start[axis] + value, limits[axis + 2])));
    const shift = place.map((value, axis) => value - drawn.mark.at[axis]);
    stage.held = key;
    stage.edited = look.panel;
    for (const other of isMove ? stage.drawn.values() : [drawn]) {
      const { mark } = other;
      if (other.panel !== drawn.panel || !mark.at.some((_, index) => goesAlong(mark, index))) continue;
      stage.displaced.add(other);
      stage.place(other, mark.at.map((value, index) => value + (goesAlong(mark, index) ? shift[index % 2] : 0)));
    }
    if (isMove) return;
    drawn.panel.reveal(drawn.at);
    kernel.sendLatest({ mark: key, x: place[0], y: place[1] });
  };
  trackPointer(down, move, () => {
    stage.held = "";
    if (isMove && place) kernel.send({ mark: key, x: place[0], y: place[1], moved: true });
    kernel.flush();
    // While Python is busy, the marks stay where they were let go.
    if (!kernel.unanswered) stage.settleDisplaced();
  });
}

/** @param {PointerEvent} down */
function panWindow(down) {
  const scroller = down.target instanceof SVGElement && down.target.closest(".ml-window");
  if (scroller) trackPointer(down, (event) => scroller.scrollBy(-event.movementX, -event.movementY));
}
