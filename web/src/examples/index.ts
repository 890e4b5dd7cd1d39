import { readPipeline } from "../state/pipeline";
import type { Position, Work } from "../state/work";
import collatz from "./collatz.ll";
import exception from "./exception.ll";
import nest from "./nest.ll";
import refused from "./refused.ll";
import search from "./search.ll";
import sum from "./sum.ll";
import swap from "./swap.ll";
import untidy from "./untidy.ll";

export interface Example {
  title: string;
  question: string;
  work: Work;
  start: Position;
}

function example(
  title: string,
  question: string,
  source: string,
  pipeline: string,
  start: Position = { step: 0 },
): Example {
  return { title, question, work: { source, passes: readPipeline(pipeline) }, start };
}

/** A pass that has only one step is told part by part, so that there is something to step through. */
const FIRST_PART = { step: 0, part: 0 };

export const EXAMPLES: [Example, ...Example[]] = [
  example(
    "Peel a sum",
    "What does it take to run the first iteration on its own?",
    sum,
    "peel<count=1;loop=loop>",
  ),
  example(
    "Unroll a branchy loop",
    "How do two copies of an if-else become one loop?",
    collatz,
    "unroll<count=2;loop=test>",
  ),
  example(
    "Phis that feed each other",
    "Why must a header’s phis be resolved together?",
    swap,
    "unroll<count=3;loop=loop>",
  ),
  example(
    "Two exits",
    "How does a value get out of a loop that has several ways out?",
    search,
    "peel<count=1;loop=scan>",
  ),
  example("Peel an outer loop", "What happens to the loop inside?", nest, "peel<count=1;loop=row>"),
  example(
    "Tidy a loop",
    "Where do preheaders, latches and dedicated exits come from?",
    untidy,
    "loop-simplify<loop=loop>",
    FIRST_PART,
  ),
  example(
    "Close SSA",
    "Which phis does loop-closed SSA add, and where?",
    search,
    "lcssa<loop=scan>",
    FIRST_PART,
  ),
  example(
    "Exceptions",
    "How are an unwind edge and a deopt bundle copied?",
    exception,
    "peel<count=1;loop=loop>",
  ),
  example("A refusal", "Can every loop be copied?", refused, "unroll<count=2;loop=loop>"),
];
