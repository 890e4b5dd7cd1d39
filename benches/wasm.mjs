// Gives the same requests to the committed wasm, in Node, and to `loopscope api`.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { call, initSync } from "../pkg/loopscope.js";
import { median, printHeader, printRow, ratio, timed, whole } from "./support/measure.mjs";
import { folder, loopscope, PROGRAMS, prepared } from "./support/programs.mjs";

const ROUNDS = 7;

initSync({ module: readFileSync(new URL("../pkg/loopscope_bg.wasm", import.meta.url)) });
const native = spawn(loopscope, ["api"]);
const replies = createInterface(native.stdout)[Symbol.asyncIterator]();

/** The pipes' own time is taken off: it is that of a request of the same size that is refused at once. */
async function timeNative(request) {
  const start = performance.now();
  native.stdin.write(`${request}\n`);
  const { value } = await replies.next();
  return { ms: performance.now() - start, reply: value };
}

printHeader("Input", "Pipeline", "Native", "Wasm", "Ratio");
for (const name of Object.keys(PROGRAMS)) {
  const source = readFileSync(join(folder, prepared(name, "sroa,simplifycfg")), "utf8");
  for (const pipeline of ["peel", "unswitch"]) {
    const request = JSON.stringify({ api: 1, op: "opt", source, pipeline });
    const [natively, asWasm] = [[], []];
    while (asWasm.length < ROUNDS) {
      const { ms, reply } = await timeNative(request);
      const pipes = await timeNative("!".repeat(request.length));
      let answer;
      natively.push(ms - 2 * pipes.ms);
      asWasm.push(timed(() => (answer = call(request))));
      if (answer !== reply) throw new Error("the replies differ");
    }
    const [slow, fast] = [median(asWasm), median(natively)];
    printRow(name, `\`${pipeline}\``, `${whole(fast)} ms`, `${whole(slow)} ms`, ratio(slow, fast));
  }
}
native.stdin.end();
