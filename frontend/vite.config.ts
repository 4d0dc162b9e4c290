import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/console/" : "/",
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
  build: {
    outDir: "../snakeproj/static/console",
    emptyOutDir: true,
    chunkSizeWarningLimit: 900,
    reportCompressedSize: false,
    license: { fileName: "licenses.txt" },
    // The bundle is committed: fixed names make a rebuild an edit, not a new set of files.
    rolldownOptions: { output: { entryFileNames: "console.js", assetFileNames: "[name][extname]" } },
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
