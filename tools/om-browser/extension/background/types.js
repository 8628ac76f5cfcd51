// What the parts of the extension send to each other. om-browser(1) describes the host's side.

/**
 * A piece of a body, or a whole message on a socket.
 * @typedef {{from: "page" | "site", time?: number, text?: string, base64?: string}} WireEvent
 *
 * @typedef {{method: string, url: string, status: number, time: number}} Head
 *
 * @typedef {object} Heard From the relay to the background.
 * @property {string} pageId New for each page that the tab loads.
 * @property {string} id
 * @property {Head} head
 * @property {boolean} hasManyTurns It serves one turn after another, and its events have times.
 * @property {number} first The number of the oldest event that the relay could send again.
 * @property {number} offset The number of the first of `events`.
 * @property {WireEvent[]} events
 * @property {boolean} end
 *
 * The answer. "private" is "kept", for a paused tab or a chat that may be temporary.
 * @typedef {"kept" | "private" | "resend" | "refused"} Receipt
 *
 * @typedef {object} Batch Events, and the state of their tab when they were heard.
 * @property {number} order
 * @property {WireEvent[]} events
 * @property {string} page
 * @property {boolean} paused
 * @property {boolean} isPrivate Its events must not be written to disk.
 * @property {number[]} [pausedTimes] Of paused events that it stands in for.
 * @property {boolean} end
 *
 * @typedef {object} Exchange
 * @property {string} id
 * @property {string} origin
 * @property {Head} head
 * @property {Batch[]} batches
 * @property {boolean} gap Its start is missing.
 * @property {boolean} hasManyTurns
 *
 * @typedef {{id: string, kind: "memory" | "conversation", text: string, label: string}} Item
 * @typedef {{name: string, origin: string, last_capture?: string, understood: boolean, problem?: string}} SiteStatus
 */

export {};
