// Paths are relative to the repository's root, from which .ci/run calls ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "_site/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { complexity: "error", eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
  {
    // Classic scripts, which a page can load from a file:// URL.
    files: ["lecture_lib/publish/voila/**/*.js", "lecture_lib/publish/static/theme.js"],
    languageOptions: { sourceType: "script" },
  },
];
