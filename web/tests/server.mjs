// A plain static host. By default it serves the checkout, with the fresh build in place of pkg/.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const root = join(import.meta.dirname, "../..");
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Resolves to the site's address and a function that stops the server. The site lies under `prefix`.
 * `folder` is served in place of the checkout, and `pages` holds further files by their paths.
 */
export async function startServer({ prefix = "", folder, pages = {}, headers, types } = {}) {
  const read = (path) =>
    pages[path] ??
    readFile(join(folder ?? (path === "index.html" ? root : join(root, "target")), path));
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.replace(/\/$/, "/index.html").slice(prefix.length + 1);
    const body = pathname.startsWith(`/${prefix}`)
      ? await Promise.resolve(read(path)).catch(() => undefined)
      : undefined;
    const type = { ...TYPES, ...types }[extname(path)] ?? "text/plain";
    response.writeHead(body ? 200 : 404, { "content-type": type, ...headers }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/${prefix}`,
    stop: () => server.close().closeAllConnections(),
  };
}
