// The modules that exist only at build time. web/src/assets.d.ts has their types.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

export const SOURCES = resolve(import.meta.dirname, "../src");

function virtual(name, contents, loader) {
  const setup = ({ onResolve, onLoad }) => {
    onResolve({ filter: new RegExp(`^${name}$`) }, ({ path }) => ({ path, namespace: name }));
    onLoad({ filter: /^/, namespace: name }, () => ({ contents: contents(), loader }));
  };
  return { name, setup };
}

function exampleTexts() {
  const folder = resolve(SOURCES, "examples");
  const files = readdirSync(folder)
    .filter((file) => /\.(c|ll|spvasm|log)$/.test(file))
    .sort();
  const texts = files.map((file) => [file, readFileSync(resolve(folder, file), "utf8")]);
  return JSON.stringify(Object.fromEntries(texts));
}

/** Offers every example's text by its file name, so that the gallery needs no import for each. */
export const exampleSources = virtual("example-sources", exampleTexts, "json");

/** `import text from "a.css?text"`. A host may give its root any type size, so each rem becomes 14px. */
export const styleTexts = {
  name: "style-texts",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /\.css\?text$/ }, ({ path, resolveDir }) => ({
      path: path.split("/").at(-1),
      pluginData: resolve(resolveDir, path.replace("?text", "")),
      namespace: "style",
    }));
    onLoad({ filter: /^/, namespace: "style" }, async ({ pluginData }) => {
      const options = { entryPoints: [pluginData], bundle: true, minify: true, write: false };
      const [{ text }] = (await build(options)).outputFiles;
      const inPixels = (_, size) => `${Number((size * 14).toFixed(2))}px`;
      return { contents: text.replace(/(\d*\.?\d+)rem\b/g, inPixels), loader: "text" };
    });
  },
};

/** Runs a module of the page's here. */
export async function importSource(path) {
  const options = { bundle: true, write: false, format: "esm", plugins: [exampleSources] };
  const [{ text }] = (await build({ entryPoints: [resolve(SOURCES, path)], ...options }))
    .outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}
