import js from "@eslint/js";

// tsc finds undefined names in the page's scripts, which share one scope.
const rules = { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-undef": "off" };

// Text from a profile must never be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

export default [
  js.configs.recommended,
  { files: ["tests/browser/*.js"], rules },
  {
    files: ["cmd/fmt-html/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      ...rules,
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup],
      "no-unused-vars": ["error", { vars: "local" }],
    },
  },
];
