// Works the parts of a browser that are outside its pages, each browser in its own way.

function chromium(browser) {
  const isWorker = (target) => target.type() === "service_worker";
  // The worker of an earlier load of the extension may still be listed.
  const worker = async () =>
    (browser.targets().findLast(isWorker) ?? (await browser.waitForTarget(isWorker))).worker();
  return {
    /** Returns the time of the press. */
    pressButton: async () => (await worker()).evaluate(() => [Date.now(), chrome.action.openPopup()][0]),
    clickMenu: async (click) =>
      (await worker()).evaluate((click) => chrome.contextMenus.onClicked.dispatch(click), click),
    /** Tells the extension that one tab has taken the other's place, as when a tab is unloaded. */
    replaceTab: async (oldUrl, newUrl) =>
      (await worker()).evaluate(
        async (...urls) => {
          const tabs = await Promise.all(urls.map((url) => chrome.tabs.query({ url })));
          chrome.tabs.onReplaced.dispatch(...tabs.map(([{ id }]) => id));
        },
        newUrl,
        oldUrl,
      ),
    stopBackground: async () => (await worker()).close(),
    openPrivateWindow: async () => (await browser.createBrowserContext()).newPage(),
  };
}

function firefox(browser, id) {
  /** Runs an expression in Firefox's own window, where `extension` is ours. */
  async function inFirefox(expression) {
    const tree = await browser.connection.send("browsingContext.getTree", { "moz:scope": "chrome" });
    const { result } = await browser.connection.send("script.evaluate", {
      expression: `(async (extension) => ${expression})(WebExtensionPolicy.getByID("${id}").extension)`,
      target: { context: tree.result.contexts[0].context },
      awaitPromise: true,
    });
    if (result.type !== "success") throw new Error(result.exceptionDetails.text);
    return result.result.value;
  }
  return {
    pressButton: () =>
      inFirefox(
        "[Date.now(), extension.apiManager.global.browserActionFor(extension).triggerAction(window)][0]",
      ),
    clickMenu: (click) =>
      inFirefox(
        `void extension.emit("webext-menu-menuitem-click", ${JSON.stringify({ ...click, modifiers: [] })})`,
      ),
    stopBackground: () => inFirefox("extension.terminateBackground({ disableResetIdleForTest: true })"),
    async openPrivateWindow() {
      const earlier = await browser.pages();
      await inFirefox(
        "new Promise((resolve) => OpenBrowserWindow({ private: true }).addEventListener('MozAfterPaint', () => resolve()))",
      );
      for (;;) {
        const page = (await browser.pages()).find((each) => !earlier.includes(each));
        if (page) return page;
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    },
  };
}

export const CONTROLS = { chromium, firefox };
