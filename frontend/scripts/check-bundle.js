// Fails unless the committed bundles are exactly what the source builds.
import console from "node:console";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { build } from "vite";

const COMMITTED = { production: "../snakeproj/static/console", standalone: "../rollouts/export/console" };

function readFolder(folder) {
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
}

async function freshBundle(mode) {
  const outDir = mkdtempSync(join(tmpdir(), "console-"));
  try {
    await build({ mode, logLevel: "warn", build: { outDir } });
    return readFolder(outDir);
  } finally {
    rmSync(outDir, { recursive: true });
  }
}

for (const [mode, folder] of Object.entries(COMMITTED)) {
  const fresh = await freshBundle(mode);
  const committed = readFolder(folder);
  const names = [...new Set([...fresh.keys(), ...committed.keys()])];
  const stale = names.filter((name) => !(fresh.has(name) && committed.get(name)?.equals(fresh.get(name))));
  if (stale.length > 0) {
    console.error(`${folder} is stale (${stale.join(", ")}). Run "npm run build" and commit the result.`);
    process.exitCode = 1;
  }
}
