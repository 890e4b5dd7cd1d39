// Runs the input and the result on the same arguments, and checks one against the other.
import type { Engine } from "../engine/client";
import type {
  CheckReply,
  CheckRequest,
  Dialect,
  JobRequest,
  Picture,
  RunReply,
} from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import { spellPipeline } from "../state/pipeline";
import { resultPicture } from "../state/result-picture";
import type { ViewOptions } from "../state/view";
import { align, type Tick } from "./align";
import type { Signature } from "./fields";

export type Side = "before" | "after";

export interface Execution extends Record<Side, { picture: Picture; run: RunReply }> {
  language: Dialect;
  ticks: Tick[];
  check: CheckReply;
  /** What was checked. Other arguments do not call for another check. */
  checked: CheckRequest;
}

/** It does not depend on the arguments, so a slip in one takes no field away. */
export async function signatureOf(engine: Engine, analysis: Analysis): Promise<Signature> {
  const { source, dump, language, function: name } = analysis;
  const example = await engine.call({ op: "run", source, dump, function: name, steps: 1 });
  return { language, parameters: example.parameters, arguments: example.arguments };
}

/** `after` is the result's text, if it was edited by hand. */
export async function execute(
  engine: Engine,
  analysis: Analysis,
  options: { arguments: string[]; after?: string },
  view: ViewOptions,
  previous?: Execution,
): Promise<Execution> {
  const { source, dump, language, function: name } = analysis;
  const side = async (job: JobRequest, words: string[]) => {
    const run = await engine.call({ op: "run", ...job, arguments: words, path: true });
    const detail = view.detail === "auto" ? "full" : view.detail;
    return { run, picture: await resultPicture(engine, job, detail) };
  };
  const before = await side({ source, dump, function: name }, options.arguments);
  const afterJob =
    options.after === undefined ? analysis.job : { source: options.after, function: name };
  const after = await side(afterJob, before.run.arguments);
  const checked = {
    before: source,
    dump,
    after: options.after ?? analysis.trace.output,
    function: name,
  };
  const isSame =
    previous?.checked.before === source &&
    previous.checked.dump === dump &&
    previous.checked.after === checked.after &&
    previous.checked.function === name;
  const check = isSame ? previous.check : await engine.call({ op: "check", ...checked });
  return { language, before, after, check, checked, ticks: align(before.run.path, after.run.path) };
}

/** Checks the input against what the passes up to and including `pass` make of it. */
export async function checkThrough(
  engine: Engine,
  analysis: Analysis,
  pass: number,
): Promise<CheckReply> {
  const { source, dump, function: name, passes, job, trace } = analysis;
  const pipeline = spellPipeline(passes.slice(0, pass + 1));
  const { output } =
    pipeline === job.pipeline ? trace : await engine.call({ op: "opt", ...job, pipeline });
  return engine.call({ op: "check", before: source, dump, after: output, function: name });
}
