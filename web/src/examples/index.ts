// The gallery. To add an example, put its file in this folder and one entry in `TOPICS`.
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

/** The page opens on this one. */
export const FIRST_EXAMPLE = example(
  "Peel a sum",
  "What does it take to run the first iteration on its own?",
  "sum.ll",
  "peel<count=1;loop=loop>",
);

export const TOPICS: { topic: string; examples: Example[] }[] = [
  {
    topic: "Peeling",
    examples: [
      FIRST_EXAMPLE,
      example(
        "Peel the last iteration",
        "How does a loop know to stop one short?",
        "ticks.ll",
        "peel<count=1;last;loop=loop>",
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
        "Exceptions",
        "How are an unwind edge and a deopt bundle copied?",
        "exception.ll",
        "peel<count=1;loop=loop>",
      ),
      example(
        "Peel glslang’s output",
        "What does a copy need to stay structured?",
        "power.spvasm",
        "peel<count=1;loop=14>",
      ),
      example(
        "Break and continue",
        "Where do they go in a copy that is no loop?",
        "skip.spvasm",
        "peel<count=1;loop=header>",
      ),
      example(
        "Peel a shader’s last trip",
        "What if the buffer is empty?",
        "total.spvasm",
        "peel<count=1;last;loop=header>",
      ),
    ],
  },
  {
    topic: "Unrolling",
    examples: [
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
        "Unroll fully",
        "Where do the exit tests go when the trip count is known?",
        "three.ll",
        "unroll<full;loop=loop>",
      ),
      example(
        "Unroll with a remainder",
        "How can two copies share one test, for any n?",
        "ticks.ll",
        "unroll<count=2;runtime;loop=loop>",
      ),
      example(
        "From clang -O0 to no loop",
        "What must happen before trips can be counted?",
        "cube.ll",
        "unroll<full;loop=for.cond>,cleanup",
      ),
      example("A refusal", "Can every loop be copied?", "refused.ll", "unroll<count=2;loop=loop>"),
      example(
        "Unroll over a buffer",
        "Which copy keeps the merge and the continue target?",
        "total.spvasm",
        "unroll<count=2;loop=header>",
      ),
      example(
        "Unroll a shader fully",
        "What becomes of the merge when no loop is left?",
        "fade.spvasm",
        "unroll<full;loop=header>,cleanup",
      ),
      example(
        "A shader’s remainder loop",
        "How do a main loop and its remainder nest?",
        "total.spvasm",
        "unroll<count=2;runtime;loop=header>",
      ),
    ],
  },
  {
    topic: "Splitting and versioning",
    examples: [
      example(
        "Split where a branch flips",
        "How do two loops get rid of an if?",
        "flip.ll",
        "split<loop=loop>",
      ),
      example(
        "Split off the first trips",
        "How does one loop hand its values to the next?",
        "sum.ll",
        "split<count=4;loop=loop>",
      ),
      example(
        "Split off the last trips",
        "What if there are fewer than four?",
        "ticks.ll",
        "split<count=4;last;loop=loop>",
      ),
      example(
        "Version on a flag",
        "What may each of two loops assume?",
        "mode.ll",
        "version<on=down;loop=loop>",
      ),
      example(
        "Version on overlap",
        "How does a loop find out that two arrays are apart?",
        "overlap.ll",
        "version<alias;loop=loop>",
      ),
      example(
        "Split a shader’s loop",
        "How does a structured loop hand over to another?",
        "warmup.spvasm",
        "split<loop=header>",
      ),
      example(
        "Version on a uniform",
        "Where do the two loops meet again?",
        "fade.spvasm",
        "version<on=dim;loop=header>",
      ),
    ],
  },
  {
    topic: "Unswitching",
    examples: [
      example(
        "Unswitch a branch",
        "How does one loop with an if become two without?",
        "either.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "A trivial exit",
        "When does a test move out with no copy?",
        "stop-first.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "A trivial switch",
        "Which cases can be decided before the loop?",
        "status.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "Unswitch a switch",
        "How many versions do four cases need?",
        "styles.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "Unswitch a select",
        "Why must its condition be frozen?",
        "pick.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "Half of an and",
        "What if only one operand is invariant?",
        "stripes.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "Two candidates",
        "Which goes first, and how many loops come out?",
        "options.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "Unswitch on a uniform",
        "Why do all invocations pick the same loop?",
        "reset.spvasm",
        "unswitch<loop=header>",
      ),
      example(
        "Invariant, but not uniform",
        "What if invocations may disagree?",
        "leader.spvasm",
        "unswitch<loop=header>",
      ),
    ],
  },
  {
    topic: "Unswitching: harder cases",
    examples: [
      example(
        "Unswitch a guard",
        "What is left of the version in which it fails?",
        "guard.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "Partially invariant",
        "What if only one arm writes what the test reads?",
        "drain.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "An injected condition",
        "Can one bounds check stand in for another?",
        "bounds.ll",
        "unswitch<loop=loop>",
      ),
      example(
        "A loop changes parent",
        "How does an inner loop leave its nest?",
        "retry.ll",
        "unswitch<loop=inner>",
      ),
      example(
        "A loop stops being one",
        "Where does the loop inside it go?",
        "once.ll",
        "unswitch<loop=outer>",
      ),
      example(
        "Forced: no freeze",
        "What goes wrong if a branch on poison moves up?",
        "rarely.ll",
        "unswitch<force;loop=loop>",
      ),
      example(
        "Forced: past a side effect",
        "What is lost if an exit moves above a call?",
        "stop-later.ll",
        "unswitch<force;loop=loop>",
      ),
    ],
  },
  {
    topic: "Unroll-and-jam",
    examples: [
      example(
        "Matrix times vector",
        "How do two rows share one inner loop?",
        "matvec.ll",
        "unroll-and-jam<count=2;loop=row>,cleanup",
      ),
      example(
        "Matrix times matrix",
        "What if the nest is three deep?",
        "matmul.ll",
        "unroll-and-jam<count=2;loop=row>",
      ),
      example(
        "A legal stencil",
        "Which dependences survive the new order?",
        "stencil-right.ll",
        "unroll-and-jam<count=2;loop=row>",
      ),
      example(
        "An illegal stencil",
        "Which cell would be read too early?",
        "stencil-left.ll",
        "unroll-and-jam<count=2;loop=row>",
      ),
      example(
        "A triangular nest",
        "Can rows of different lengths run in step?",
        "triangle.ll",
        "unroll-and-jam<count=2;loop=row>",
      ),
      example(
        "Jam with a remainder",
        "Where does the fifth of five rows go?",
        "columns.ll",
        "unroll-and-jam<count=2;loop=row>",
      ),
      example(
        "Arrays that may overlap",
        "How does a run-time check make jamming safe?",
        "transpose.ll",
        "unroll-and-jam<count=2;loop=row>",
      ),
      example(
        "Jam a shader’s nest",
        "Which copy keeps the inner loop’s merge?",
        "rows.spvasm",
        "unroll-and-jam<count=2;loop=row>",
      ),
    ],
  },
  {
    topic: "The cloner itself",
    examples: [
      example(
        "Duplicate a tail",
        "What does a path gain from its own copy of a join?",
        "tail.ll",
        "clone<blocks=tail;incoming=left:tail>",
      ),
      example(
        "Form a superblock",
        "How does the hot path lose its side entrance?",
        "trace.ll",
        "clone<blocks=hot+latch;incoming=cold:hot>",
      ),
      example(
        "Make a loop reducible",
        "How does a cycle with two ways in become a loop?",
        "irreducible.ll",
        "clone<blocks=b;incoming=entry:b>",
      ),
      example(
        "Peel a shader by hand",
        "Which two edges make a copy a first iteration?",
        "fade.spvasm",
        "clone<blocks=header+body;incoming=entry:header;copy=body:header>",
      ),
    ],
  },
  {
    topic: "Preparing and tidying",
    examples: [
      example(
        "Variables into values",
        "Where does clang -O0 output need phis?",
        "cube.ll",
        "mem2reg",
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
        "Hoist invariants",
        "Which load may leave the loop, and which must stay?",
        "invariant.ll",
        "licm<loop=loop>",
      ),
      example(
        "Rotate a loop",
        "How does a while become an if and a do-while?",
        "while.ll",
        "rotate<loop=test>",
      ),
      example("Clean up", "How much follows from one constant?", "leftovers.ll", "cleanup"),
      example(
        "Promote glslang’s variables",
        "What replaces OpVariable, OpLoad and OpStore?",
        "power.spvasm",
        "mem2reg",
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
      example(
        "Hoist in a shader",
        "What need not be worked out on every trip?",
        "fade.spvasm",
        "licm<loop=header>",
        FIRST_PART,
      ),
      example(
        "Rotate a shader’s loop",
        "Which block gets the OpLoopMerge?",
        "total.spvasm",
        "rotate<loop=header>",
      ),
    ],
  },
];
