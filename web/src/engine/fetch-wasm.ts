/** Streaming would be a little quicker, but fails on a host that sends the wrong media type. */
export async function fetchWasm(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gives ${response.status}`);
  return response.arrayBuffer();
}
