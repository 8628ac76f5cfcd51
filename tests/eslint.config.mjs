import js from "@eslint/js";
import globals from "globals";

// It is run from the project's root, so that it reaches the page, the extension and the agents' plugins too.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs", "**/plugins/*.js"], languageOptions: { globals: globals.node } },
  { files: ["**/om-browser/**"], languageOptions: { globals: { chrome: "readonly" } } },
  {
    files: ["**/page/**/*.js", "**/extension/**/*.js"],
    rules: {
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Stored text must stay text: build elements with h().",
        })),
      ],
    },
  },
];
