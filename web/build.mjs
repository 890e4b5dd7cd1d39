// Bundles the page into the folder that holds the built wasm: node web/build.mjs DIR
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

/** Offers every example's text by its file name, so that the gallery needs no import for each. */
const exampleSources = {
  name: "example-sources",
  setup({ onResolve, onLoad }) {
    const folder = resolve(import.meta.dirname, "src/examples");
    const files = readdirSync(folder)
      .filter((file) => /\.(c|ll|spvasm)$/.test(file))
      .sort();
    const texts = files.map((file) => [file, readFileSync(resolve(folder, file), "utf8")]);
    onResolve({ filter: /^example-sources$/ }, ({ path }) => ({ path, namespace: "examples" }));
    onLoad({ filter: /^/, namespace: "examples" }, () => ({
      contents: JSON.stringify(Object.fromEntries(texts)),
      loader: "json",
    }));
  },
};

const outdir = resolve(process.argv[2]);
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { playground: "src/main.tsx", worker: "src/engine/worker.ts" },
  alias: { "loopscope-wasm": resolve(outdir, "loopscope.js") },
  plugins: [exampleSources],
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
