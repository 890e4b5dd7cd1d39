// Reads mutated share links, as the page does: node fuzz/links.mjs SECONDS
// A link must open or be refused in the page's own words, and what opens must be writable again.
import assert from "node:assert/strict";
import { importSource } from "../web/build/plugins.mjs";

const { readLink, writeLink } = await importSource("state/link.ts");
const { TOPICS } = await importSource("examples/index.ts");

const SLOWEST_MS = 2000;
const FIELDS =
  "v source after pipeline cloning function dump step part detail before collapsed run argument exercise binary panel shown right wrong after-source";
const PIECES = [
  ...'"<>;,=&%+:#\0\n\ud800é-_0',
  ...["%00", "%ff", "%22", "__proto__", "constructor", "loop=", "line:", "9".repeat(30)],
  ...FIELDS.split(" ").map((it) => `&${it}=`),
];

const below = (limit) => Math.floor(Math.random() * limit);
const pick = (items) => items[below(items.length)];

const seeds = TOPICS.flatMap((it) => it.examples).map(({ work }) =>
  writeLink({
    doc: {
      work,
      edited: { text: work.source, from: { ...work, passes: [] } },
      arguments: { "i32 %n": "1" },
      answers: { shown: ["1:check"], marks: { "1:check 1": true } },
      cloning: work.passes,
    },
    landing: { step: "1:remap-edges", part: 1 },
    view: { detail: "names", before: "previous", collapsed: ["loop"] },
    isRunning: true,
  }),
);

function mutated(link) {
  // The packed texts are most of a link, and stand last.
  const at = below(pick([link.length, 160]));
  const other = pick(seeds).slice(below(300)).slice(0, below(200));
  const inserted = pick(["", pick(PIECES), pick(PIECES).repeat(below(2000)), other]);
  return link.slice(0, at) + inserted + link.slice(at + pick([0, 1, below(20), below(2000)]));
}

/** Returns whether the link opened. */
function attempt(link) {
  let saved;
  try {
    saved = readLink(link);
  } catch (error) {
    assert.match(error.message, /^This link /);
    return false;
  }
  assert.equal(
    readLink(writeLink(saved)).doc.work.source,
    saved.doc.work.source.replace(/^\ufeff/, ""),
  );
  return true;
}

const end = Date.now() + 1000 * Number(process.argv[2]);
let [tried, opened] = [0, 0];
while (Date.now() < end) {
  let link = pick(seeds);
  for (let left = 1 + below(4); left > 0; left--) link = mutated(link);
  try {
    const start = performance.now();
    opened += attempt(link);
    assert.ok(performance.now() - start < SLOWEST_MS, "too slow");
  } catch (error) {
    console.error(JSON.stringify(link));
    throw error;
  }
  tried++;
}
console.log(`${tried} links, of which ${opened} opened`);
