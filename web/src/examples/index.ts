// The gallery. To add an example, put its file in this folder and one entry in `EXAMPLES`.
import sources from "example-sources";
import type { Dialect } from "../engine/protocol";
import { readPipeline } from "../state/pipeline";
import type { Position, Work } from "../state/work";

export interface Example {
  title: string;
  question: string;
  language: Dialect;
  work: Work;
  start: Position;
}

function example(
  title: string,
  question: string,
  file: string,
  pipeline: string,
  start: Position = { step: 0 },
): Example {
  const source = sources[file];
  if (source === undefined) throw new Error(`There is no example file ${file}.`);
  const language = file.endsWith(".spvasm") ? "spirv" : "llvm";
  return { title, question, language, work: { source, passes: readPipeline(pipeline) }, start };
}

/** A pass that has only one step is told part by part, so that there is something to step through. */
const FIRST_PART = { step: 0, part: 0 };

export const EXAMPLES: [Example, ...Example[]] = [
  example(
    "Peel a sum",
    "What does it take to run the first iteration on its own?",
    "sum.ll",
    "peel<count=1;loop=loop>",
  ),
  example(
    "Unroll a branchy loop",
    "How do two copies of an if-else become one loop?",
    "collatz.ll",
    "unroll<count=2;loop=test>",
  ),
  example(
    "Phis that feed each other",
    "Why must a header’s phis be resolved together?",
    "swap.ll",
    "unroll<count=3;loop=loop>",
  ),
  example(
    "Two exits",
    "How does a value get out of a loop that has several ways out?",
    "search.ll",
    "peel<count=1;loop=scan>",
  ),
  example(
    "Peel an outer loop",
    "What happens to the loop inside?",
    "nest.ll",
    "peel<count=1;loop=row>",
  ),
  example(
    "Tidy a loop",
    "Where do preheaders, latches and dedicated exits come from?",
    "untidy.ll",
    "loop-simplify<loop=loop>",
    FIRST_PART,
  ),
  example(
    "Close SSA",
    "Which phis does loop-closed SSA add, and where?",
    "search.ll",
    "lcssa<loop=scan>",
    FIRST_PART,
  ),
  example(
    "Exceptions",
    "How are an unwind edge and a deopt bundle copied?",
    "exception.ll",
    "peel<count=1;loop=loop>",
  ),
  example("A refusal", "Can every loop be copied?", "refused.ll", "unroll<count=2;loop=loop>"),
  example(
    "Peel glslang’s output",
    "What does a copy need to stay structured?",
    "power.spvasm",
    "peel<count=1;loop=14>",
  ),
  example(
    "Unroll over a buffer",
    "Which copy keeps the merge and the continue target?",
    "total.spvasm",
    "unroll<count=2;loop=header>",
  ),
  example(
    "Break and continue",
    "Where do they go in a copy that is no loop?",
    "skip.spvasm",
    "peel<count=1;loop=header>",
  ),
  example(
    "Simplify after an if",
    "What if the loop’s header is also a merge block?",
    "double.spvasm",
    "loop-simplify<loop=header>",
  ),
  example(
    "LCSSA at the merge",
    "Where does a value that outlives the loop get its phi?",
    "stack.spvasm",
    "lcssa<loop=header>",
    FIRST_PART,
  ),
];
