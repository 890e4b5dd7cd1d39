/** The engine, as bytes or compiled. */
export type Wasm = BufferSource | WebAssembly.Module;

/** Streaming would be a little quicker, but fails on a host that sends the wrong media type. */
export async function fetchWasm(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gives ${response.status}`);
  return response.arrayBuffer();
}

/** Compiles the engine once for all workers, which then also share the code that the browser optimizes. */
export function sharedWasm(url: URL): () => Promise<Wasm> {
  let compiled: Promise<Wasm> | undefined;
  return () => {
    compiled ??= fetchWasm(url).then(WebAssembly.compile);
    compiled.catch(() => (compiled = undefined));
    return compiled;
  };
}
