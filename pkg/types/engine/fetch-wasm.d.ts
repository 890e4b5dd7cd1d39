/** Streaming would be a little quicker, but fails on a host that sends the wrong media type. */
export declare function fetchWasm(url: string | URL): Promise<ArrayBuffer>;
