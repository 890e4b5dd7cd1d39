// Turns the user's work into a trace.
import { detailsOf, type Engine } from "../engine/client";
import { EngineError } from "../engine/messages";
import type {
  FunctionInfo,
  FunctionsReply,
  JobRequest,
  TraceReply,
  TreeNode,
} from "../engine/protocol";
import { namesLine, type Pass, spellPipeline } from "./pipeline";
import type { Work } from "./work";

export interface Loop extends TreeNode {
  /** Where it starts in the source. */
  line?: number;
}

export interface Analysis extends Omit<FunctionsReply, "dump"> {
  /** As it was asked for. The other fields are fitted to what the source has now. */
  work: Work;
  source: string;
  /** Set if the source is a compiler's log. */
  dump?: number;
  function: string;
  passes: Pass[];
  /** The loops that the last pass can choose from. */
  loops: Loop[];
  job: JobRequest;
  trace: TraceReply;
}

export const loopsOf = ({ loops, lines }: FunctionInfo): Loop[] =>
  loops.map((loop, index) => ({ ...loop, line: lines[index] ?? undefined }));

/** The named function, or else the first that has a loop. */
export function functionToShow(
  { functions }: Pick<FunctionsReply, "functions">,
  name?: string,
): FunctionInfo {
  const chosen =
    functions.find((it) => it.name === name) ??
    functions.find(({ loops }) => loops.length > 0) ??
    functions[0];
  if (chosen) return chosen;
  const message =
    "There is no function here. Paste one with its body, in C, LLVM IR or SPIR-V assembly.";
  throw new EngineError({ code: "no-function", message });
}

export async function analyse(engine: Engine, work: Work, previous?: Analysis): Promise<Analysis> {
  const { source } = work;
  const isRead = previous?.source === source && previous.work.dump === work.dump;
  const contents = isRead ? previous : await read(engine, work, previous?.source === source);
  const chosen = functionToShow(contents, work.function);
  const base = { source, dump: contents.dump ?? undefined, function: chosen.name };
  const jobFor = (passes: Pass[]) => ({ ...base, pipeline: spellPipeline(passes) });

  // An edit or a paste can take away the loops and blocks that the passes name.
  let earlier = work.passes.slice(0, -1);
  let loops = loopsOf(chosen);
  try {
    if (earlier.length > 0)
      loops = (await engine.call({ op: "functions", ...jobFor(earlier) })).functions.flatMap(
        loopsOf,
      );
  } catch (error) {
    if (!["unknown-loop", "unknown-block"].includes(detailsOf(error).code)) throw error;
    earlier = [];
  }
  let last = work.passes.at(-1);
  if (last?.loop && namesLine(last.loop))
    last = { ...last, loop: await headerReached(engine, jobFor([...earlier, last])) };
  const passes = last ? [...earlier, fitted(last, loops)] : [];

  const job = jobFor(passes);
  const trace = await engine.call({ op: "trace", ...job });
  return { ...contents, ...base, work, passes, loops, job, trace };
}

/** Falls back on the default dump if the chosen one is gone, or is a fragment and no menu offers others. */
async function read(
  engine: Engine,
  { source, dump }: Work,
  areDumpsListed: boolean,
): Promise<FunctionsReply> {
  try {
    return await engine.call({ op: "functions", source, dump });
  } catch (error) {
    const { code } = detailsOf(error);
    if (code !== "unknown-dump" && (code !== "fragment" || areDumpsListed)) throw error;
    return engine.call({ op: "functions", source });
  }
}

/** The header of the loop that the job's last pass acts on. No loop has the empty name. */
async function headerReached(engine: Engine, job: JobRequest): Promise<string> {
  try {
    return (await engine.call({ op: "opt", ...job })).results.at(-1)?.loop ?? "";
  } catch (error) {
    if (detailsOf(error).code !== "unknown-loop") throw error;
    return "";
  }
}

function fitted(pass: Pass, loops: TreeNode[]): Pass {
  if (pass.loop === undefined || loops.some(({ name }) => name === pass.loop)) return pass;
  const innermost = loops.find(({ depth }, index) => (loops[index + 1]?.depth ?? 0) <= depth);
  return { ...pass, loop: innermost?.name };
}

/** What the engine says to the work as it was asked for, if the analysis had to change a name in it. */
export async function misnamed(
  engine: Engine,
  { work, job }: Analysis,
): Promise<string | undefined> {
  const leavesLoopOpen = work.passes.some(({ loop }) => loop === "");
  const asked = {
    source: work.source,
    dump: work.dump ?? job.dump,
    function: work.function ?? job.function,
    pipeline: leavesLoopOpen ? job.pipeline : spellPipeline(work.passes),
  };
  if (asked.dump === job.dump && asked.function === job.function && asked.pipeline === job.pipeline)
    return undefined;
  return engine.call({ op: "opt", ...asked }).then(
    () => undefined,
    (error) => detailsOf(error).message,
  );
}
