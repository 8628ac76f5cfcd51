// The sites that the extension works on. manifest.json lists the same five.

export const SITES = [
  { name: "ChatGPT", origin: "https://chatgpt.com" },
  { name: "Claude", origin: "https://claude.ai" },
  { name: "Gemini", origin: "https://gemini.google.com" },
  { name: "Perplexity", origin: "https://www.perplexity.ai" },
  { name: "Grok", origin: "https://grok.com" },
];

/** @param {string | undefined} url */
export const siteOf = (url) => SITES.find(({ origin }) => origin === URL.parse(url ?? "")?.origin);

export const chatTabs = () => chrome.tabs.query({ url: SITES.map(({ origin }) => `${origin}/*`) });

/** A chat page's address, with only those parts of its query that mark a temporary chat. @param {string} url */
export function pageAddress(url) {
  const { origin, pathname, searchParams, hash } = new URL(url);
  const marks = new URLSearchParams(
    [...searchParams].filter(([name]) => /^(temporary-chat|incognito)$/.test(name)),
  );
  return `${origin}${pathname}${marks.size > 0 ? `?${marks}` : ""}${hash === "#private" ? hash : ""}`;
}

/** @param {string} page From pageAddress(). */
export const isTemporaryPage = (page) => /[?&](temporary-chat|incognito)=(?!false)|#private/.test(page);
