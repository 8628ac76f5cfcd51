// The memories and past conversations to choose from. Nothing is ticked until the person ticks it.
import { byId, h, request } from "./dom.js";

/** @typedef {import("../background/types.js").Item} Item */

/** @type {Map<string, Item>} A tick lasts through later searches, and stays in sight. */
const ticked = new Map();
let lastSearch = 0;

export const tickedItems = () => [...ticked.values()];

const boxes = () => [...byId("results").querySelectorAll("input")];

function showButtons() {
  const all = boxes();
  byId("insert").disabled = byId("copy").disabled = ticked.size === 0;
  byId("all").hidden = byId("keys").hidden = all.length === 0;
  byId("all").textContent = all.every((box) => box.checked) ? "Untick all" : "Tick all";
}

/** @param {Item} item */
function row(item) {
  const box = h("input", { type: "checkbox", checked: ticked.has(item.id) });
  box.addEventListener("change", () => {
    if (box.checked) ticked.set(item.id, item);
    else ticked.delete(item.id);
    showButtons();
  });
  const lines =
    item.kind === "conversation" ? item.text.replace(" | Assistant: ", "\nAssistant: ") : item.text;
  const text = h("span", { className: "text", dir: "auto" }, lines);
  return h("label", { className: `item ${item.kind}` }, box, text, h("small", {}, item.label));
}

/** @param {string} title @param {Item[]} items */
const group = (title, items) =>
  items.length > 0 ? [h("fieldset", {}, h("legend", {}, title), ...items.map(row))] : [];

/** @param {string} title @param {(Node | string)[]} paragraphs */
const notice = (title, ...paragraphs) =>
  h("div", { className: "notice" }, h("h2", {}, title), ...paragraphs.map((each) => h("p", {}, each)));

/** @param {import("../background/host.js").Refusal} refusal */
function refusalNotice({ code, error }) {
  if (code !== "unreachable") return notice("Your memory cannot be read", error, h("code", {}, "om-status"));
  return notice(
    "OneMemory does not answer",
    "Run this in a terminal, then open this window again. Your chats are kept until then.",
    h("code", {}, "om-init --browser"),
    h("small", {}, error),
  );
}

/** @param {boolean} isProfile */
const emptyNotice = (isProfile) =>
  isProfile
    ? notice("Nothing is remembered yet", "Memories come from your chats. Type to search past conversations.")
    : notice("Nothing bears on this", "Try other words, or clear the box to see your profile.");

/** Shows what bears on `text`, or the profile if it is empty. @param {string} text @param {string} [page] */
export async function search(text, page) {
  const mine = (lastSearch += 1);
  const answer = await request("recall", { text, page });
  if (mine !== lastSearch) return;
  /** @type {Item[]} */
  const items = answer.items ?? [];
  const ofKind = (/** @type {string} */ kind) => items.filter((item) => item.kind === kind);
  byId("results").replaceChildren(
    ...(items.length > 0 ? [] : [answer.ok ? emptyNotice(answer.profile) : refusalNotice(answer)]),
    ...group(answer.profile ? "Your profile" : "Memories", ofKind("memory")),
    ...group("Past conversations", ofKind("conversation")),
    ...group(
      "Ticked earlier",
      tickedItems().filter(({ id }) => !items.some((item) => item.id === id)),
    ),
  );
  showButtons();
  // For `make bench`: just after the list is drawn.
  requestAnimationFrame(() => setTimeout(() => performance.mark("shown")));
}

byId("all").addEventListener("click", () => {
  const wanted = boxes().some((box) => !box.checked);
  for (const box of boxes()) if (box.checked !== wanted) box.click();
});

byId("recall").addEventListener("keydown", (event) => {
  const stops = [byId("query"), ...boxes()];
  const at = stops.indexOf(/** @type {HTMLInputElement} */ (event.target));
  if (at < 0 || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[at + step]?.focus({ preventScroll: true });
    stops[at + step]?.closest("label")?.scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter") {
    event.preventDefault();
    byId("insert").click();
  }
});
