// The gallery. To add an example, put its file in this folder and one entry in `TOPICS`.
import sources from "example-sources";
import type { Dialect } from "../engine/protocol";
import type { Work } from "../state/document";
import { unread } from "../state/pipeline";
import type { Landing } from "../state/position";
import { logOfFiles } from "../state/replay";

export interface Example {
  title: string;
  question: string;
  language: Dialect | "log";
  work: Work;
  start?: Landing;
  /** The file that a compiler made the work from. */
  written?: string;
}

function textOf(file: string): string {
  const source = sources[file];
  if (source === undefined) throw new Error(`There is no example file ${file}.`);
  return source;
}

/** `scripts/make-logs` writes the logs. */
function replay(
  title: string,
  question: string,
  source: string,
  step?: string,
  from?: string,
): Example {
  const work = { source, passes: [] };
  return { title, question, language: "log", work, start: { step }, written: from && textOf(from) };
}

function example(
  title: string,
  question: string,
  file: string,
  pipeline: string,
  start?: Landing,
): Example {
  const source = textOf(file);
  const language = file.endsWith(".c") ? "c" : file.endsWith(".ll") ? "llvm" : "spirv";
  return { title, question, language, work: { source, passes: unread(pipeline) }, start };
}

/** A pass that has only one step is told part by part, so that there is something to step through. */
const FIRST_PART = { part: 0 };

/** The transform has been seen elsewhere, so these open on the pass after it. */
const PAYOFF = { pass: 1 };

/** The page opens on this one. */
export const FIRST_EXAMPLE = example(
  "Peel a sum",
  "What does it take to run the first iteration on its own?",
  "sum.c",
  "peel<count=1;loop=for.cond>",
);

export const TOPICS: { topic: string; examples: Example[] }[] = [
  {
    topic: "Peeling",
    examples: [
      FIRST_EXAMPLE,
      example(
        "Peel the last iteration",
        "How does a loop know to stop one short?",
        "ticks.c",
        "peel<count=1;last;loop=do.body>",
      ),
      example(
        "Two exits",
        "How does a value get out of a loop that has several ways out?",
        "search.c",
        "peel<count=1;loop=while.cond>",
      ),
      example(
        "Peel an outer loop",
        "What happens to the loop inside?",
        "nest.c",
        "peel<count=1;loop=for.cond>",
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
        "collatz.c",
        "unroll<count=2;loop=while.cond>",
      ),
      example(
        "Phis that feed each other",
        "Why must a header’s phis be resolved together?",
        "swap.c",
        "unroll<count=3;loop=do.body>",
      ),
      example(
        "Unroll fully",
        "Where do the exit tests go when the trip count is known?",
        "three.c",
        "unroll<full;loop=for.cond>",
      ),
      example(
        "Unroll with a remainder",
        "How can two copies share one test, for any n?",
        "ticks.c",
        "unroll<count=2;runtime;loop=do.body>",
      ),
      example(
        "From clang -O0 to no loop",
        "What must happen before trips can be counted?",
        "cube.ll",
        "unroll<full;loop=for.cond>,cleanup",
      ),
      example(
        "A refusal",
        "Can every loop be copied?",
        "refused.c",
        "unroll<count=2;loop=for.cond>",
      ),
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
        "flip.c",
        "split<loop=for.cond>",
      ),
      example(
        "Split off the first trips",
        "How does one loop hand its values to the next?",
        "sum.c",
        "split<count=4;loop=for.cond>",
      ),
      example(
        "Split off the last trips",
        "What if there are fewer than four?",
        "ticks.c",
        "split<count=4;last;loop=do.body>",
      ),
      example(
        "Version on a flag",
        "What may each of two loops assume?",
        "mode.c",
        "version<on=down;loop=do.body>",
      ),
      example(
        "Version on overlap",
        "How does a loop find out that two arrays are apart?",
        "overlap.c",
        "version<alias;loop=for.cond>",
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
        "either.c",
        "unswitch<loop=for.cond>",
      ),
      example(
        "A trivial exit",
        "When does a test move out with no copy?",
        "stop-first.c",
        "unswitch<loop=do.body>",
      ),
      example(
        "A trivial switch",
        "Which cases can be decided before the loop?",
        "status.c",
        "unswitch<loop=do.body>",
      ),
      example(
        "Unswitch a switch",
        "How many versions do four cases need?",
        "styles.c",
        "unswitch<loop=do.body>",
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
        "stripes.c",
        "unswitch<loop=do.body>",
      ),
      example(
        "Two candidates",
        "Which goes first, and how many loops come out?",
        "options.c",
        "unswitch<loop=do.body>",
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
        "drain.c",
        "unswitch<loop=do.body>",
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
        "retry.c",
        "unswitch<loop=while.cond>",
      ),
      example(
        "A loop stops being one",
        "Where does the loop inside it go?",
        "once.c",
        "unswitch<loop=do.body>",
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
        "stop-later.c",
        "unswitch<force;loop=do.body>",
      ),
    ],
  },
  {
    topic: "Unroll-and-jam",
    examples: [
      example(
        "Matrix times vector",
        "How do two rows share one inner loop?",
        "matvec.c",
        "unroll-and-jam<count=2;loop=for.cond>,cleanup",
      ),
      example(
        "Matrix times matrix",
        "What if the nest is three deep?",
        "matmul.c",
        "unroll-and-jam<count=2;loop=for.cond>",
      ),
      example(
        "A legal stencil",
        "Which dependences survive the new order?",
        "stencil-right.c",
        "unroll-and-jam<count=2;loop=for.cond>",
      ),
      example(
        "An illegal stencil",
        "Which cell would be read too early?",
        "stencil-left.c",
        "unroll-and-jam<count=2;loop=for.cond>",
      ),
      example(
        "A triangular nest",
        "Can rows of different lengths run in step?",
        "triangle.c",
        "unroll-and-jam<count=2;loop=for.cond>",
      ),
      example(
        "Jam with a remainder",
        "Where does the fifth of five rows go?",
        "columns.c",
        "unroll-and-jam<count=2;loop=for.cond>",
      ),
      example(
        "Arrays that may overlap",
        "How does a run-time check make jamming safe?",
        "transpose.c",
        "unroll-and-jam<count=2;loop=for.cond>",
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
        "tail.c",
        "clone<blocks=if.end;incoming=if.then:if.end>",
      ),
      example(
        "Form a superblock",
        "How does the hot path lose its side entrance?",
        "trace.c",
        "clone<blocks=if.end+do.cond;incoming=if.then:if.end>",
      ),
      example(
        "Make a loop reducible",
        "How does a cycle with two ways in become a loop?",
        "irreducible.c",
        "clone<blocks=b+if.then2;incoming=if.then:b>",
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
        "Where do a function’s variables need phis?",
        "cube.c",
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
        "search.c",
        "lcssa<loop=while.cond>",
      ),
      example(
        "Hoist invariants",
        "Which load may leave the loop, and which must stay?",
        "invariant.c",
        "licm<loop=do.body>",
      ),
      example(
        "Rotate a loop",
        "How does a while become an if and a do-while?",
        "while.c",
        "rotate<loop=while.cond>",
      ),
      example("Clean up", "How much follows from one constant?", "leftovers.c", "cleanup"),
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
  {
    topic: "Dependences and new orders",
    examples: [
      example(
        "Find the dependences",
        "Which iterations of a stencil must wait for which?",
        "wavefront.c",
        "deps<inside=1;loop=for.cond>",
      ),
      example(
        "Interchange for the cache",
        "Why is i, k, j faster than i, j, k?",
        "product.c",
        "interchange<loop=for.cond2>,payoff",
      ),
      example(
        "Interchange a triangle",
        "What become of bounds that depend on each other?",
        "lower.c",
        "interchange<loop=for.cond>",
      ),
      example(
        "Tile a transpose",
        "What if no order suits both arrays?",
        "mirror.c",
        "tile<size=8;loop=for.cond>,payoff",
      ),
      example(
        "Distribute a recurrence",
        "Must one statement hold up the other?",
        "recurrence.c",
        "distribute<loop=for.cond>",
      ),
      example(
        "Fuse two loops",
        "Can a value skip its trip through memory?",
        "two-passes.c",
        "fuse<loop=for.cond>,payoff",
      ),
      example(
        "Skew, then tile",
        "How can a change that keeps the order make tiles legal?",
        "wavefront.c",
        "skew<factor=1;loop=for.cond>,tile<size=3;loop=for.cond>",
      ),
    ],
  },
  {
    topic: "The payoff",
    examples: [
      example(
        "Peeling pays off",
        "Where does the test for the first iteration go?",
        "first.c",
        "peel<count=1;loop=for.cond>,payoff",
        PAYOFF,
      ),
      example(
        "Jamming pays off",
        "How many loads do two rows save?",
        "matvec.c",
        "unroll-and-jam<count=2;loop=for.cond>,payoff",
        PAYOFF,
      ),
      example(
        "Keep a sum in a value",
        "When may a loop stop storing its total?",
        "accumulate.c",
        "version<alias;loop=for.cond>,payoff",
        PAYOFF,
      ),
      example(
        "Number the values",
        "What does the peeled iteration tell the loop?",
        "lookup.c",
        "peel<count=1;loop=for.cond>,gvn",
        PAYOFF,
      ),
      example(
        "Reduce strength",
        "Can a loop do without multiplying?",
        "multiples.c",
        "strength-reduce<loop=for.cond>",
      ),
      example(
        "A shader’s payoff",
        "What does peeling earn in a shader?",
        "stack.spvasm",
        "peel<count=1;loop=header>,payoff",
        PAYOFF,
      ),
    ],
  },
  {
    topic: "Real compilers",
    examples: [
      replay(
        "clang vectorizes a sum",
        "What does -O2 make of the simplest loop?",
        textOf("vectorized.log"),
        "LoopRotatePass",
        "sum.c",
      ),
      replay(
        "clang unrolls a sum",
        "What is left to do without vectors?",
        textOf("unrolled.log"),
        "LoopUnrollPass",
        "sum.c",
      ),
      replay(
        "clang unswitches",
        "Where does -O3 put a test that never changes?",
        textOf("unswitched.log"),
        "LoopRotatePass",
        "fill.c",
      ),
      replay(
        "A broken pass",
        "A fault is planted in this log. In which pass?",
        textOf("broken.log"),
        undefined,
        "sum.c",
      ),
      replay(
        "spirv-opt optimizes a shader",
        "Which of its many passes change anything?",
        textOf("shader.log"),
      ),
      replay(
        "Two versions of a sum",
        "Which blocks are copies, and is the result the same?",
        logOfFiles(["sum.c", "sum-peeled.c"].map((name) => ({ name, source: textOf(name) }))),
      ),
    ],
  },
];
