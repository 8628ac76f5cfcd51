// Blanks the tokens that ChatGPT and Perplexity put into their bodies. The host has no use for them.

// Quotes are escaped where an event is wrapped in a socket's message.
const TOKEN =
  /((?:read_write_token|resume_conversation_token\\*"[^{}]{0,200}?"token)\\*"\s*:\s*\\*")([^"\\]+)/g;

/** A token may be split between events, so they are joined, and it keeps its length. @param {import("./types.js").WireEvent[]} events */
function blank(events) {
  const pieces = events.map(({ text, base64 = "" }) => text ?? atob(base64));
  const body = pieces.join("").replace(TOKEN, (_, name, value) => name + "-".repeat(value.length));
  let at = 0;
  for (const [index, event] of events.entries()) {
    const piece = body.slice(at, (at += pieces[index].length));
    if (piece === pieces[index]) continue;
    if (event.text === undefined) event.base64 = btoa(piece);
    else event.text = piece;
  }
}

/** Returns a copy. @param {import("./types.js").Exchange} exchange */
export function withoutTokens(exchange) {
  const copy = structuredClone(exchange);
  const events = copy.batches.flatMap((batch) => batch.events);
  for (const side of ["page", "site"]) blank(events.filter(({ from }) => from === side));
  return copy;
}
