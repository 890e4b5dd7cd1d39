// Bundles the scripts into the folder that holds the built wasm: node bundle.mjs DIR GLUE_DIR
import { copyFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { exampleSources, SOURCES, styleTexts } from "./plugins.mjs";

const [outdir, glue] = process.argv.slice(2).map((path) => resolve(path));
/** Each build of the engine has its own glue. */
const engine = (name) => ({ "loopscope-wasm": resolve(glue, `${name}.js`) });
const bundle = (entryPoints, options) =>
  build({
    absWorkingDir: SOURCES,
    entryPoints,
    outdir,
    alias: engine("loopscope"),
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

await Promise.all([
  bundle({
    playground: "entries/playground.tsx",
    frame: "entries/frame.ts",
  }),
  bundle({ worker: "engine/worker.ts" }, CLASSIC),
  bundle({ "embed-worker": "engine/worker.ts" }, { ...CLASSIC, alias: engine("embed") }),
  bundle(["entries/loop-scope.ts"], {
    alias: engine("embed"),
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  }),
  bundle(
    {
      "loop-scope.classic": "entries/loader.ts",
      standalone: "entries/standalone.ts",
    },
    CLASSIC,
  ),
  bundle(
    { "engine.browser": "package/browser.ts", "engine.node": "package/node.ts" },
    { external: ["node:*"], minify: false, minifyWhitespace: true },
  ),
]);
copyFileSync(resolve(SOURCES, "entries/embed.html"), resolve(outdir, "embed.html"));
