// Instantiates the engine's core, which fetches each further part when it first calls into it.
// That happens in the middle of a call, so the fetch must block: this works only in a worker.
import init from "loopscope-wasm";
import { fetchWasm } from "./fetch-wasm";

/** `urls` has the address of `core` and of each other part. */
export async function initInParts(urls: Record<string, string>): Promise<void> {
  const core = await WebAssembly.compile(await fetchWasm(urls.core ?? ""));
  const placeholders: WebAssembly.Imports = {};
  for (const { module: part, name } of WebAssembly.Module.imports(core)) {
    const url = urls[part];
    if (url === undefined) continue;
    placeholders[part] ??= {};
    // A placeholder's name is its place in its part's table. The part overwrites it, so it runs only once.
    placeholders[part][name] = (...values: unknown[]) => {
      install(compileNow(url), primary);
      return tableOf(part, primary).get(Number(name))(...values);
    };
  }
  // The generated glue has no way to add imports. This worker's globals are ours alone.
  const instantiate = WebAssembly.instantiate;
  Object.assign(WebAssembly, {
    instantiate: (module: WebAssembly.Module, imports: WebAssembly.Imports) =>
      instantiate(module, { ...imports, ...placeholders }),
  });
  const primary = (await init({ module_or_path: core })) as unknown as WebAssembly.Exports;
}

function install(part: WebAssembly.Module, primary: WebAssembly.Exports): void {
  new WebAssembly.Instance(part, { primary });
  const memory = new Uint8Array((primary.memory as WebAssembly.Memory).buffer);
  for (const data of WebAssembly.Module.customSections(part, "data"))
    memory.set(new Uint8Array(data, 4), new DataView(data).getUint32(0, true));
}

function tableOf(part: string, exports: WebAssembly.Exports): WebAssembly.Table {
  const tables = Object.entries(exports).filter(([name]) => name.startsWith(`${part}.`));
  const table = tables.map(([, it]) => it).findLast((it) => it instanceof WebAssembly.Table);
  if (!table) throw new Error(`the engine's core exports no table for ${part}`);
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
