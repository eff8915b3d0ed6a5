/** @import { Model } from "./types.js" */

/** Sends events to Python, which answers each one when it has handled it. */
export class Kernel {
  /**
   * @param {Model} model
   * @param {HTMLElement} player is marked busy while an answer is awaited
   */
  constructor(model, player) {
    this.model = model;
    this.player = player;
    this.unanswered = 0;
    /** @type {object | undefined} */
    this.waiting = undefined;
  }

  /**
   * @param {object} message
   * @param {ArrayBuffer[]} [buffers]
   */
  send(message, buffers) {
    this.unanswered += 1;
    this.player.classList.add("ml-busy");
    this.model.send?.(message, undefined, buffers);
  }

  /**
   * Send when Python is free, unless a newer message comes first. A drag thus builds no queue.
   * @param {object} message
   */
  sendLatest(message) {
    if (this.unanswered) this.waiting = message;
    else this.send(message);
  }

  answered() {
    this.unanswered = Math.max(0, this.unanswered - 1);
    if (this.unanswered) return;
    this.player.classList.remove("ml-busy");
    if (this.waiting) this.send(this.waiting);
    this.waiting = undefined;
  }
}
