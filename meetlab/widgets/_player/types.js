// The data that Python sends. See scenes/marks.py, scenes/scene.py and script.py.

/**
 * @typedef {[number, number]} Point
 *
 * @typedef {object} Look
 * @property {string} panel
 * @property {"boxes" | "dots" | "line" | "segments" | "text" | "image" | "fold"} shape
 * @property {string} fill
 * @property {string} stroke
 * @property {number} width
 * @property {number} size
 * @property {string} anchor
 * @property {boolean} bold
 * @property {boolean} dashed
 * @property {number} angle
 * @property {number} opacity
 * @property {number} layer
 * @property {boolean} glide
 * @property {boolean} waits
 * @property {boolean} handle
 *
 * @typedef {["jump" | "fold" | "click" | "drag" | "move" | "rename", ...any[]]} Action
 * @typedef {[key: string, look: number, at: number[], text?: string, tip?: string, action?: Action]} MarkRow
 * @typedef {{key: string, look: Look, at: number[], text: string, tip: string, action?: Action}} Mark
 *
 * @typedef {[label: string, right: boolean, reason: number]} Choice
 * @typedef {[prompt: string, many: boolean, choices: Choice[]]} Question
 * @typedef {[caption: string, kept: number[], dropped: string[], flashed: number[],
 *   focus: (Point | null)[], questions?: Question[], previewed?: number[]]} FrameRow
 *
 * @typedef {object} PanelSpec
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {number} head
 * @property {number} foot
 * @property {Point} least
 * @property {Point} frozen
 * @property {number} row
 * @property {boolean} zoomable
 * @property {boolean} minor
 * @property {string} [twin]
 *
 * @typedef {object} Script
 * @property {string} title
 * @property {PanelSpec[][]} columns
 * @property {Look[]} looks
 * @property {MarkRow[]} marks
 * @property {string[]} sentences
 * @property {FrameRow[]} frames
 * @property {boolean} canAsk
 *
 * @typedef {Omit<Script, "marks"> & {marks: Mark[], panels: PanelSpec[], last: number}} Timeline
 *
 * @typedef {object} Control
 * @property {"text" | "search" | "entry" | "select" | "switch" | "slider" | "button" | "upload" | "hint" | "download" | "area" | "table" | "status" | "code"} kind
 * @property {string} name
 * @property {string} label
 * @property {any} value
 * @property {string[]} options
 * @property {string} note
 * @property {string} error
 * @property {[step: number, rows: number[], columns: number[]][]} orders
 *
 * @typedef {object} SavedRun What a notebook or a page stores. Format 1 ends at `predict`.
 * @property {number} format
 * @property {string} script gzipped, in base64
 * @property {number} step
 * @property {boolean} predict
 * @property {Record<string, boolean>} [answers]
 * @property {Control[]} [controls]
 * @property {string} [code]
 * @property {boolean} [isWorkedOn] whether it holds work that running its cell would lose
 *
 * @typedef {(message: object, buffers?: ArrayBuffer[]) => void} Send
 *
 * @typedef {object} Model The part of anywidget's model that the player uses.
 * @property {(name: string) => any} get
 * @property {(name: string, value: any) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: () => void) => void} on anywidget removes a view's listeners with the view
 * @property {(message: object, callbacks?: undefined, buffers?: ArrayBuffer[]) => void} [send]
 *
 * @typedef {object} Host How anywidget lets one widget show another.
 * @property {(reference: string) => Promise<{render: (view: {el: HTMLElement, signal: AbortSignal}) => Promise<void>}>} getWidget
 */

export {};
