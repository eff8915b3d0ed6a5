/** @import { Model } from "./types.js" */

/** Sends events to Python, which answers each one when it has handled it. */
export class Kernel {
  /**
   * @param {Model} model
   * @param {HTMLElement} player is marked busy while an answer is awaited
   * @param {() => void} onLoss is called when Python turns out to be gone, as after a restart
   */
  constructor(model, player, onLoss) {
    this.model = model;
    this.player = player;
    this.onLoss = onLoss;
    this.isLost = false;
    this.unanswered = 0;
    /** @type {object | undefined} */
    this.waiting = undefined;
  }

  /**
   * @param {object} message
   * @param {ArrayBuffer[]} [buffers]
   */
  send(message, buffers) {
    this.expect(this.unanswered + 1);
    this.attempt(() => this.model.send?.(message, undefined, buffers));
  }

  /**
   * Send when Python is free, unless a newer message comes first. A drag thus builds no queue.
   * @param {object} message
   */
  sendLatest(message) {
    if (this.unanswered) this.waiting = message;
    else this.send(message);
  }

  /** Send the waiting message now, as when a drag ends, so that the next drag cannot replace it. */
  flush() {
    if (this.waiting) this.send(this.waiting);
    this.waiting = undefined;
  }

  /**
   * Set a trait in the browser, and in Python too if the kernel is still there.
   * @param {string} name
   * @param {unknown} value
   */
  save(name, value) {
    this.model.set(name, value);
    if (!this.isLost) this.attempt(() => this.model.save_changes());
  }

  /** @param {() => void} send throws if the connection is closed */
  attempt(send) {
    if (this.isLost) return this.lose();
    try {
      send();
    } catch {
      this.lose();
    }
  }

  /** @param {number} count how many answers are awaited */
  expect(count) {
    this.unanswered = count;
    this.player.classList.toggle("ml-busy", count > 0);
  }

  answered() {
    this.expect(Math.max(0, this.unanswered - 1));
    if (!this.unanswered) this.flush();
  }

  lose() {
    this.isLost = true;
    this.waiting = undefined;
    this.expect(0);
    this.onLoss();
  }
}
