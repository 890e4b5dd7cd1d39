// Measures a stepper on every step: how large its text is, and what is in view.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { importSource } from "../build/plugins.mjs";

const { loadEngine } = await import("../../target/pkg/engine.node.js");
const { TOPICS } = await importSource("examples/index.ts");
const { spellPipeline } = await importSource("state/pipeline.ts");
const engine = await loadEngine();

const FOLDER = join(import.meta.dirname, "../../tests/written/textbook");

export const TEXTBOOK = readdirSync(FOLDER)
  .filter((file) => /^[^.]*\.c$/.test(file))
  .map((title) => {
    const source = readFileSync(join(FOLDER, title), "utf8");
    return { title, source, pipeline: source.match(/pipeline: (.*)/)[1] };
  });

export const GALLERY = TOPICS.flatMap(({ examples }) => examples).map(({ title, work }) => ({
  title,
  source: work.source,
  pipeline: spellPipeline(work.passes),
}));

/** Runs in the page, on the playground's `main` or on an embed's body. */
async function lookAtEachStep(body) {
  const all = (selector) => [...body.querySelectorAll(selector)];
  const [next] = all('[aria-label="Next step"]');
  const settled = async () => {
    do await new Promise((resolve) => setTimeout(resolve));
    while (body.getAttribute("aria-busy") !== "false");
  };
  const look = () => {
    const pane = all(".after svg")[0].getBoundingClientRect();
    const covers = all(".minimap, .message").map((it) => it.getBoundingClientRect());
    const isInView = (element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const isUnder = (it) =>
        it.left < right && left < it.right && it.top < bottom && top < it.bottom;
      const overhang = [pane.left - left, right - pane.right, pane.top - top, bottom - pane.bottom];
      return right > left && Math.max(...overhang) < 1 && !covers.some(isUnder);
    };
    const boxes = all(".after .block > .box");
    const [text] = all(".after .block text").filter(isInView);
    const [sentence] = all(".explanation");
    return {
      step: Number(sentence?.textContent.match(/^Step (\d+) of/)?.[1] ?? 0) - 1,
      textSize: text
        ? Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a
        : 0,
      blocks: boxes.filter(isInView).map((box) => box.parentElement.dataset.block),
      hasFolds: boxes.filter(isInView).some((box) => box.parentElement.matches(".folded")),
      isWhole: boxes.every(isInView),
      named: all(".explanation p [data-name]").map((it) => it.dataset.name),
      namesInView: all(".after svg [data-name]")
        .filter(isInView)
        .map((it) => it.dataset.name),
      isSentenceCut: sentence?.scrollHeight > sentence?.clientHeight + 1,
    };
  };
  body.dispatchEvent(new KeyboardEvent("keydown", { key: "Home", bubbles: true }));
  const looks = [];
  for (;;) {
    await settled();
    looks.push(look());
    if (!next || next.getAttribute("aria-disabled") === "true") return looks;
    next.click();
  }
}

const IS_LOG = /^(; )?(\*\*\* |IR before)/;
const CHANGE =
  /class="(band( new| subject| problem)|changed|ghost|block[^"]* (new|subject|problem))\b/;

/** What is wrong on each step. The picture that leaves nothing out says what a step changes, and which names exist. */
export async function faultsOf(body, { title, source, pipeline }, { leastText, mayScroll }) {
  const looks = await body.evaluate(lookAtEachStep);
  const { trace, steps } = engine.call({
    op: pipeline || !IS_LOG.test(source) ? "trace" : "replay",
    source,
    pipeline,
  });
  const faults = [];
  for (const look of looks) {
    const complain = (what) => faults.push(`${title}, step ${look.step + 1}: ${what}`);
    if (look.textSize < leastText) complain(`text of ${look.textSize.toFixed(1)} px`);
    if (look.step < 0) continue;
    if (look.isSentenceCut && !mayScroll) complain("its sentence is cut off");
    const { shapes } = engine.call({ op: "picture", trace, step: look.step, detail: "statements" });
    const blocks = shapes.flatMap(({ svg }) => {
      const name = svg.match(/^<g [^>]*data-block="([^"]*)"/)?.[1];
      return name ? [{ name, svg, isFreshCopy: /^<g class="block copy[^"]* new"/.test(svg) }] : [];
    });
    const isLast = look.step === steps.length - 1;
    if (isLast && !look.isWhole) complain("the result is not whole");
    // One box may stand for a copy in the step that makes it.
    const missing = blocks.filter(({ name }) => !look.blocks.includes(name));
    const isFolded = ({ isFreshCopy }) => isFreshCopy && look.hasFolds;
    for (const block of missing.filter((block) => !isFolded(block)))
      if (isLast || CHANGE.test(block.svg)) complain(`${block.name} is not in view`);
    for (const name of new Set(look.named)) {
      const home = blocks.find(({ svg }) => svg.includes(`def" data-name="${name}"`));
      if (home && !look.namesInView.includes(name) && !(missing.includes(home) && isFolded(home)))
        complain(`it names ${name}, which is not in view`);
    }
  }
  const seen = new Set(looks.map(({ step }) => step).filter((step) => step >= 0));
  if (seen.size !== steps.length)
    faults.push(`${title}: ${seen.size} of ${steps.length} steps were seen`);
  return faults;
}
