// Instantiates the engine's core, which fetches each further part when it first calls into it.
// That happens in the middle of a call, so the fetch must block: this works only in a worker.
import init from "loopscope-wasm";

/** `folder` holds `core.wasm` and the other parts. */
export async function initInParts(folder: URL): Promise<void> {
  const response = await fetch(new URL("core.wasm", folder));
  if (!response.ok) throw new Error(`${response.url} gives ${response.status}`);
  const core = await WebAssembly.compile(await response.arrayBuffer());
  const placeholders: WebAssembly.Imports = {};
  const loaded = new Set<string>();
  for (const { module, name } of WebAssembly.Module.imports(core)) {
    const part = module.match(/^placeholder\.(.*)/)?.[1];
    if (part === undefined) continue;
    placeholders[module] ??= {};
    // A placeholder's name is its place in the table, which its part overwrites.
    placeholders[module][name] = (...values: unknown[]) => {
      if (!loaded.has(part))
        new WebAssembly.Instance(compile(new URL(`${part}.wasm`, folder)), { primary });
      loaded.add(part);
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

function compile(url: URL): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} gives ${request.status}`);
  return new WebAssembly.Module(request.response);
}
