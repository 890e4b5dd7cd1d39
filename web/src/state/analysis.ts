// What the engine makes of a work: its functions and loops, and its trace.
import type { Engine } from "../engine/client";
import { EngineError } from "../engine/messages";
import type {
  FunctionInfo,
  FunctionsReply,
  JobRequest,
  TraceReply,
  TreeNode,
} from "../engine/protocol";
import type { Work } from "./document";
import { namesLine, type Pass, readPasses, spellPipeline } from "./pipeline";
import type { Replay } from "./replay";

export interface Loop extends TreeNode {
  /** Where it starts in the source. */
  line?: number;
}

export interface Analysis extends Omit<FunctionsReply, "dump"> {
  /** The work that this is the result of. Unless a pass waits, it has the names below. */
  work: Work;
  source: string;
  /** Set if the source is a compiler's log. */
  dump?: number;
  function: string;
  /** Those that ran. */
  passes: Pass[];
  /** Those whose loop or blocks an edit took away. They run again if it comes back. */
  waiting: Pass[];
  /** What had to be changed or left out for good, in sentences. */
  slips: string[];
  /** An edit made another program of the source. */
  isReplaced: boolean;
  /** The loops that the last pass can choose from. */
  loops: Loop[];
  job: JobRequest;
  trace: TraceReply;
  /** Set if the trace is what another compiler did. There are then no passes. */
  replay?: Replay;
}

export const loopsOf = ({ loops, lines }: FunctionInfo): Loop[] =>
  loops.map((loop, index) => ({ ...loop, line: lines[index] ?? undefined }));

/** Whether lines are those of a file that the user wrote: C, or what debug information names. */
export const hasSourceLines = (analysis: Analysis | undefined) =>
  analysis !== undefined &&
  (analysis.language === "c" ||
    analysis.functions.some(({ name, file }) => name === analysis.function && file !== null));

/** The named function, or else the first that has a loop. */
export function functionToShow(
  { functions }: Pick<FunctionsReply, "functions">,
  name?: string,
): FunctionInfo {
  const chosen =
    functions.find((info) => info.name === name) ??
    functions.find(({ loops }) => loops.length > 0) ??
    functions[0];
  if (chosen) return chosen;
  const message =
    "There is no function here. Paste one with its body, in C, LLVM IR or SPIR-V assembly.";
  throw new EngineError({ code: "no-function", message });
}

/** Each pass with the header that it reached, where a line or the job named its loop. */
export function withHeaders(passes: Pass[], job: JobRequest, { results }: TraceReply): Pass[] {
  return passes.map((pass, index) =>
    job.loop !== undefined || namesLine(pass.loop ?? "")
      ? { ...pass, loop: results.findLast((result) => result.pass === index)?.loop ?? undefined }
      : pass,
  );
}

/** Fits no names: a slip is an error. */
export async function analyseAsWritten(engine: Engine, work: Work): Promise<Analysis> {
  const { source, dump } = work;
  const loop = work.origin?.kind === "authored" ? work.origin.loop : undefined;
  const asked = { source, dump, function: work.function, loop };
  const chosen = functionToShow(await engine.call({ op: "functions", ...asked }));
  const job = { ...asked, function: chosen.name, pipeline: spellPipeline(work.passes) };
  const [passes, contents, trace] = await Promise.all([
    readPasses(engine, work.passes),
    engine.call({ op: "functions", source, dump }),
    engine.call({ op: "trace", ...job }),
  ]);
  const found = {
    source,
    dump,
    function: chosen.name,
    passes: withHeaders(passes, job, trace),
  };
  const unchanged = { waiting: [], slips: [], isReplaced: false };
  return { ...contents, ...found, ...unchanged, work: found, loops: loopsOf(chosen), job, trace };
}
