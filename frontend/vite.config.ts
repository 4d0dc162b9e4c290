import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import type { BuildEnvironmentOptions, Plugin } from "vite";
import { defineConfig } from "vitest/config";

const LICENSES = "licenses.txt";
const FONT = "@fontsource-variable/inter";

// The bundles are committed: fixed names make a rebuild an edit, not a new set of files.
const CONSOLE: BuildEnvironmentOptions = {
  outDir: "../snakeproj/static/console",
  rolldownOptions: { output: { entryFileNames: "console.js", assetFileNames: "[name][extname]" } },
};

/** One script and one style sheet, which Python packs into each HTML file. */
const STANDALONE: BuildEnvironmentOptions = {
  outDir: "../rollouts/export/console",
  assetsInlineLimit: () => true,
  cssCodeSplit: false,
  modulePreload: false,
  rolldownOptions: {
    input: "src/standalone.tsx",
    output: { format: "iife", entryFileNames: "viewer.js", assetFileNames: "viewer[extname]" },
  },
};

/** Vite lists the licenses of code only. */
const fontLicense: Plugin = {
  name: "font-license",
  generateBundle: {
    order: "post",
    handler(_, { [LICENSES]: licenses }) {
      if (licenses?.type !== "asset") throw new Error(`The bundle has no ${LICENSES}.`);
      licenses.source += `\n## ${FONT} (OFL-1.1)\n\n${readFileSync(`node_modules/${FONT}/LICENSE`, "utf8")}`;
    },
  },
};

export default defineConfig(({ command, mode }) => ({
  base: command === "build" ? "/static/console/" : "/",
  publicDir: mode === "standalone" ? false : "public",
  plugins: [react(), fontLicense],
  resolve: { tsconfigPaths: true },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
  build: {
    ...(mode === "standalone" ? STANDALONE : CONSOLE),
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    license: { fileName: LICENSES },
  },
  test: {
    globals: true,
    environment: "jsdom",
    setupFiles: "src/testing/setup.ts",
    // One shared jsdom for each worker: starting it costs more than the tests do.
    pool: "threads",
    isolate: false,
    testTimeout: 60_000,
    restoreMocks: true,
    unstubGlobals: true,
  },
}));
