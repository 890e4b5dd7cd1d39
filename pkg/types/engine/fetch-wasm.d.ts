/** The engine, as bytes or compiled. */
export type Wasm = BufferSource | WebAssembly.Module;
/** Streaming would be a little quicker, but fails on a host that sends the wrong media type. */
export declare function fetchWasm(url: string | URL): Promise<ArrayBuffer>;
/** Compiles the engine once for all workers, which then also share the code that the browser optimizes. */
export declare function sharedWasm(url: URL): () => Promise<Wasm>;
