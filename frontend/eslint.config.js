import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";

// A layer may import only those that follow it.
const LAYERS = ["app", "pages", "components", "hooks", "api", "i18n", "game", "lib"];

function oneWayImports(layer, position) {
  const forbidden = [...LAYERS.slice(0, position), "testing"].join("|");
  const patterns = [
    { regex: `^@/(${forbidden})(/|$)`, message: `Imports go one way: ${LAYERS.join(" → ")}.` },
    { regex: "^\\.\\./", message: "Import from another folder with @/, so that its layer can be checked." },
  ];
  return {
    files: [`src/${layer}/**`],
    ignores: ["**/*.test.*"],
    rules: { "no-restricted-imports": ["error", { patterns }] },
  };
}

export default defineConfig(
  { ignores: ["src/api/schema.d.ts"] },
  js.configs.recommended,
  tseslint.configs.strict,
  { files: ["src/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    rules: {
      "max-lines-per-function": ["error", { max: 30, skipBlankLines: true, skipComments: true, IIFEs: true }],
      "no-alert": "error",
      eqeqeq: ["error", "always", { null: "ignore" }],
    },
  },
  LAYERS.map(oneWayImports),
);
