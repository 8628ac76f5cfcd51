// The shapes of the API's answers that several files use. /openapi.json describes them in full.

/**
 * A text in pieces, of which every second one matched a search.
 * @typedef {string[]} Pieces
 * @typedef {Partial<Record<"text" | "user" | "assistant" | "action", Pieces>>} Snippets
 *
 * @typedef {{turn?: string, source?: string, time?: string, quote?: string, differs?: boolean}} Evidence
 *
 * @typedef {{kind: "memory", id: string, text: string, category: string, status: string, by: string,
 *   pinned: boolean, project?: string, source?: string, created: string, updated: string, entities: string[],
 *   superseded_by?: string, voice?: string, evidence: Evidence[], ended?: {time: string, by?: string}[], snippets?: Snippets}} Memory
 *
 * @typedef {{kind: "turn", id: string, source: string, time: string, user?: string, assistant?: string,
 *   conversation?: string, project?: string, commands?: {run: string, failed?: boolean}[], files?: string[], snippets?: Snippets,
 *   matches?: {user?: Pieces, assistant?: Pieces, commands?: Pieces[], files?: Pieces[]}}} Turn
 *
 * @typedef {{turns: number, first: Turn, last: Turn}} Conversation
 *
 * @typedef {{path: string, name: string, turns: number, conversations: number, memories: number, time: string,
 *   sources: string[], paths: string[]}} Project
 *
 * @typedef {{name: string, count: number}} Count
 * @typedef {{profile: string, profiles: string[], active: number, suggested: number, superseded: number,
 *   archived: number, review: number, categories: Count[], sources: Count[]}} Overview
 *
 * @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query
 */

/**
 * A view builds the screen for an address from the server's answers, and keeps no state of its own.
 * @typedef {{params: URLSearchParams, signal: AbortSignal}} Visit
 * @typedef {(visit: Visit) => Promise<import("../parts/dom.js").Child[]>} View
 */

export {};
