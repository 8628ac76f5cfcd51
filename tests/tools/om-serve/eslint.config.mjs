import js from "@eslint/js";
import globals from "globals";

// ESLint runs from the project's root, so that it also checks the page.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  {
    files: ["**/page/*.js"],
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
