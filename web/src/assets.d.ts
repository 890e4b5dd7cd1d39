declare module "example-sources" {
  const textsByFile: Record<string, string>;
  export default textsByFile;
}

declare module "*.css";

/** A style sheet with all that it imports, as text. */
declare module "*.css?text" {
  const text: string;
  export default text;
}

/** All that is used of Node. Its own types would let page code use the rest by mistake. */
declare module "node:fs/promises" {
  export function readFile(url: URL): Promise<BufferSource>;
}
