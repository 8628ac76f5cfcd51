// Guesses whether a chat may be temporary, to keep it off the disk while the host is away. The host alone
// decides what is stored, so a wrong "yes" costs only that the chat would not outlive the browser.
import { isTemporaryPage } from "../sites.js";

const MARK = /(temporary|incognito|training_disabled)\w*\\*"\s*:\s*true/i;
const GEMINI_MARK_INDEX = 45;

/** Gemini's request has no names, only positions. @param {string} form */
function isMarkedByGemini(form) {
  const question = new URLSearchParams(form).get("f.req") ?? "";
  return Boolean(JSON.parse(JSON.parse(question)[1] ?? "[]")[GEMINI_MARK_INDEX]);
}

/** @param {string} page From pageAddress(). @param {import("./types.js").WireEvent[]} events */
export function mayBeTemporary(page, events) {
  try {
    const [request, reply] = ["page", "site"].map((side) =>
      events.map(({ from, text, base64 = "" }) => (from === side ? (text ?? atob(base64)) : "")).join(""),
    );
    // Compressed bodies and protobuf, which have zero bytes, cannot be looked into here.
    if ([request, reply].some((body) => body.includes("\0") || MARK.test(body))) return true;
    return isTemporaryPage(page) || (request.startsWith("f.req=") && isMarkedByGemini(request));
  } catch {
    return true;
  }
}
