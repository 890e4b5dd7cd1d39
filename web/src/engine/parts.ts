// Instantiates the engine's core, which fetches each further part when it first calls into it.
// That happens in the middle of a call, so the fetch must block: this works only in a worker.
import init from "loopscope-wasm";
import { fetchWasm } from "./fetch-wasm";

/** `urls` has the address of `core` and of each other part. */
export async function initInParts(urls: Record<string, string>): Promise<void> {
  const core = await WebAssembly.compile(await fetchWasm(urls.core ?? ""));
  const placeholders: WebAssembly.Imports = {};
  for (const { module, name } of WebAssembly.Module.imports(core)) {
    const url = urls[module.match(/^placeholder\.(.*)/)?.[1] ?? ""];
    if (url === undefined) continue;
    placeholders[module] ??= {};
    // A placeholder's name is its place in the table. Its part overwrites it, so it runs only once.
    placeholders[module][name] = (...values: unknown[]) => {
      new WebAssembly.Instance(compileNow(url), { primary });
      return table.get(Number(name))(...values);
    };
  }
  // The generated glue has no way to add imports. This worker's globals are ours alone.
  const instantiate = WebAssembly.instantiate;
  Object.assign(WebAssembly, {
    instantiate: (module: WebAssembly.Module, imports: WebAssembly.Imports) =>
      instantiate(module, { ...imports, ...placeholders }),
  });
  const primary = (await init({ module_or_path: core })) as unknown as WebAssembly.Exports;
  const table = functionTable(primary);
}

function functionTable(exports: WebAssembly.Exports): WebAssembly.Table {
  const tables = Object.entries(exports).filter(([name]) => !name.startsWith("__wbindgen"));
  const table = tables.map(([, it]) => it).findLast((it) => it instanceof WebAssembly.Table);
  if (!table) throw new Error("the engine's core exports no table");
  return table;
}

function compileNow(url: string): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} gives ${request.status}`);
  return new WebAssembly.Module(request.response);
}
