// Runs the input and the result on the same arguments, and checks one against the other.
import type { Engine } from "../engine/client";
import type { CheckReply, Dialect, JobRequest, Picture, RunReply } from "../engine/protocol";
import { comparing, roomsOf, type Space } from "../stage/space";
import type { Analysis } from "../state/analysis";
import { spellPipeline } from "../state/pipeline";
import { resultPicture } from "../state/result-picture";
import type { ViewOptions } from "../state/view";
import { align, type Tick } from "./align";

export type Side = "before" | "after";

export interface Execution extends Record<Side, { picture: Picture; run: RunReply }> {
  language: Dialect;
  ticks: Tick[];
}

/** `after` is the result's text, if it was edited by hand. */
export async function execute(
  engine: Engine,
  analysis: Analysis,
  options: { arguments: string[]; after?: string },
  view: ViewOptions,
  space: Space | undefined,
): Promise<Execution> {
  const { source, dump, language, function: name } = analysis;
  // Control passes through every block, so none may be folded.
  const usual = language === "c" ? "statements" : "full";
  const detail = view.detail === "auto" ? usual : view.detail;
  const rooms = space && roomsOf(comparing(space), undefined);
  const runSide = async (side: Side, job: JobRequest, words: string[]) => {
    const run = await engine.call({
      op: "run",
      ...job,
      arguments: words,
      path: true,
      arrays: true,
    });
    return { run, picture: await resultPicture(engine, job, detail, rooms?.[side]) };
  };
  const before = await runSide("before", { source, dump, function: name }, options.arguments);
  const afterJob =
    options.after === undefined ? analysis.job : { source: options.after, function: name };
  const after = await runSide("after", afterJob, before.run.arguments);
  return { language, before, after, ticks: align(before.run.path, after.run.path) };
}

export function checkAgainst(
  engine: Engine,
  analysis: Analysis,
  after: string,
  words?: string[],
): Promise<CheckReply> {
  const { source: before, dump, function: name } = analysis;
  return engine.call({ op: "check", before, dump, after, function: name, arguments: words });
}

/** Checks the input against what the passes up to and including `pass` make of it. */
export async function checkThrough(
  engine: Engine,
  analysis: Analysis,
  pass: number,
): Promise<CheckReply> {
  const { passes, job, trace } = analysis;
  const pipeline = spellPipeline(passes.slice(0, pass + 1));
  const { output } =
    pipeline === job.pipeline ? trace : await engine.call({ op: "opt", ...job, pipeline });
  return checkAgainst(engine, analysis, output);
}
