// Bundles the page into the folder that holds the built wasm: node web/build.mjs DIR
import { resolve } from "node:path";
import { build } from "esbuild";

const outdir = resolve(process.argv[2]);
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { playground: "src/main.tsx", worker: "src/engine/worker.ts" },
  alias: { "loopscope-wasm": resolve(outdir, "loopscope.js") },
  loader: { ".ll": "text" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
