// What the extension uses that TypeScript does not know.
interface Uint8Array {
  toBase64(): string;
}
declare var relayRuntime: typeof chrome.runtime | undefined;
declare var composerRuntime: typeof chrome.runtime | undefined;
