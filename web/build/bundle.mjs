// Bundles the scripts into the folder that holds the built wasm: node bundle.mjs DIR SMALL_BUILD
import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { engineParts, exampleSources, SOURCES, styleTexts } from "./plugins.mjs";

const [outdir, small] = process.argv.slice(2).map((it) => resolve(it));
const glueIn = (folder) => ({ "loopscope-wasm": resolve(folder, "loopscope.js") });
const bundle = (entryPoints, options) =>
  build({
    absWorkingDir: SOURCES,
    entryPoints,
    outdir,
    alias: glueIn(outdir),
    plugins: [exampleSources, styleTexts],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    logLevel: "warning",
    ...options,
  });
/** A classic script has no address of its own. These give the glue its wasm, so it needs none. */
const CLASSIC = { format: "iife", define: { "import.meta.url": "undefined" } };

async function bundleEmbedWorker() {
  const options = { ...CLASSIC, alias: glueIn(small), write: false };
  const [{ text }] = (await bundle(["engine/parts-worker.ts"], options)).outputFiles;
  const hash = createHash("sha256").update(text).digest("hex").slice(0, 8);
  writeFileSync(resolve(outdir, `parts/worker-${hash}.js`), text);
}

await bundleEmbedWorker();
const parts = engineParts(readdirSync(resolve(outdir, "parts")).sort());
await Promise.all([
  bundle({
    playground: "entries/playground.tsx",
    worker: "engine/worker.ts",
    frame: "entries/frame.ts",
  }),
  bundle(["entries/loop-scope.ts"], {
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    plugins: [styleTexts, parts],
  }),
  bundle(
    { "loop-scope.classic": "entries/loader.ts", standalone: "entries/standalone.ts" },
    CLASSIC,
  ),
  bundle(
    { "engine.browser": "package/browser.ts", "engine.node": "package/node.ts" },
    { external: ["node:*"], minify: false, minifyWhitespace: true },
  ),
]);
copyFileSync(resolve(SOURCES, "entries/embed.html"), resolve(outdir, "embed.html"));
