// Times an embed's first live picture on a slow link, from the request for the page, with an empty cache.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "../web/tests/chromium.mjs";
import { median, printHeader, printRow } from "./support/measure.mjs";
import { root } from "./support/programs.mjs";

const BYTES_PER_MS = 10e6 / 8 / 1000;
const LATENCY_MS = 100;
const PACKET_BYTES = 16_384;
const ROUNDS = 5;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const EMBEDS = [
  ["sum.c", "unroll<count=4;runtime>"],
  ["matmul.c", "unroll-and-jam<count=2>"],
  ["skip.spvasm", "peel<count=1>"],
  ["rarely.ll", "unswitch"],
];

const packed = new Map();
function packedFile(path) {
  if (!packed.has(path)) packed.set(path, gzipSync(readFileSync(join(root, path))));
  return packed.get(path);
}

let served = [];
let linkIsFreeAt = 0;
const server = createServer(async (request, response) => {
  const body = packedFile(request.url);
  served.push(body.length);
  await sleep(LATENCY_MS);
  const type = TYPES[extname(request.url)] ?? "text/plain";
  response.writeHead(200, { "content-type": type, "content-encoding": "gzip" });
  // All responses share the one link.
  linkIsFreeAt = Math.max(linkIsFreeAt, performance.now());
  for (let at = 0; at < body.length; at += PACKET_BYTES) {
    const packet = body.subarray(at, at + PACKET_BYTES);
    linkIsFreeAt += packet.length / BYTES_PER_MS;
    await sleep(linkIsFreeAt - performance.now());
    response.write(packet);
  }
  response.end();
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
const browser = await chromium.launch(launchOptions);

async function timeFirstPicture() {
  served = [];
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/page.html`);
  const ms = await page.evaluate(() => window.firstPicture);
  await page.close();
  return ms;
}

printHeader("Input", "Pipeline", "Time", "Requests", "Download");
for (const [file, pipeline] of EMBEDS) {
  const html = `<!doctype html><link rel="icon" href="data:,">
    <script>
      window.firstPicture = new Promise((resolve) => addEventListener("loopscope-step", () =>
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))));
    </script>
    <script type="module" src="pkg/loop-scope.js"></script>
    <loop-scope src="web/src/examples/${file}" pipeline="${pipeline}"></loop-scope>`;
  packed.set("/page.html", gzipSync(html));
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await timeFirstPicture());
  const kB = Math.round(served.reduce((sum, bytes) => sum + bytes) / 1000);
  const seconds = (median(times) / 1000).toFixed(2);
  printRow(`\`${file}\``, `\`${pipeline}\``, `${seconds} s`, served.length, `${kB} kB`);
}
await browser.close();
server.close();
