// The lint rules, with the project's own on browser tests and on users' text.

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["**/dist", "pkg", "target", "test-results", "playwright-report"]),
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.node } },
  { files: ["**/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  {
    files: ["playwright-tests/*.spec.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        {
          name: "@playwright/test",
          importNames: ["test"],
          message: "Take it from ./fixtures, which fails on uncaught errors.",
        },
      ],
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.strict],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: ":matches(Identifier, JSXIdentifier)[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerously)/]",
          message: "Users' text must stay text. Build elements instead.",
        },
      ],
    },
  },
);
