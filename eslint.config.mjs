import js from "@eslint/js";
import globals from "globals";

const page = "internal/web/page/**";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error", "no-implied-eval": "error" } },
  { ignores: [page], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/testdata/samples/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    files: [page + "/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Stored text must stay text: build nodes with h()." })),
      ],
    },
  },
];
