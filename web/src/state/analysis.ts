// Turns the user's work into a trace.
import { detailsOf, type Engine, EngineError } from "../engine/client";
import type { Dialect, FunctionInfo, JobRequest, TraceReply, TreeNode } from "../engine/protocol";
import { type Pass, spellPipeline } from "./pipeline";
import type { Work } from "./work";

export interface Analysis {
  source: string;
  language: Dialect;
  functions: FunctionInfo[];
  function: string;
  /** The work's passes, fitted to the loops that the source has now. */
  passes: Pass[];
  /** The loops that the last pass can choose from. */
  loops: TreeNode[];
  job: JobRequest;
  trace: TraceReply;
}

export async function analyse(engine: Engine, work: Work, previous?: Analysis): Promise<Analysis> {
  const { source } = work;
  const { language, functions } =
    previous?.source === source ? previous : await engine.call({ op: "functions", source });
  const chosen =
    functions.find(({ name }) => name === work.function) ??
    functions.find(({ loops }) => loops.length > 0) ??
    functions[0];
  if (!chosen) {
    const message =
      "There is no function here. Paste LLVM IR, such as the output of `clang -S -emit-llvm -O1`, or SPIR-V assembly.";
    throw new EngineError({ code: "no-function", message });
  }

  // An edit or a paste can take away the loops and blocks that the passes name.
  let earlier = work.passes.slice(0, -1);
  let loops = chosen.loops;
  try {
    const job = { source, function: chosen.name, pipeline: spellPipeline(earlier) };
    if (earlier.length > 0)
      loops = (await engine.call({ op: "functions", ...job })).functions[0]?.loops ?? [];
  } catch (error) {
    if (!["unknown-loop", "unknown-block"].includes(detailsOf(error).code)) throw error;
    earlier = [];
  }
  const passes = [...earlier, ...work.passes.slice(-1).map((pass) => fitted(pass, loops))];

  const job = { source, function: chosen.name, pipeline: spellPipeline(passes) };
  const trace = await engine.call({ op: "trace", ...job });
  return { source, language, functions, function: chosen.name, passes, loops, job, trace };
}

function fitted(pass: Pass, loops: TreeNode[]): Pass {
  if (pass.loop === undefined || loops.some(({ name }) => name === pass.loop)) return pass;
  const innermost = loops.find(({ depth }, index) => (loops[index + 1]?.depth ?? 0) <= depth);
  return { ...pass, loop: innermost?.name };
}
