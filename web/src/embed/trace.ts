// Turns an embed's settings into a trace. Unlike the playground it fits no names: a slip is an error.
import type { Engine } from "../engine/client";
import { EngineError } from "../engine/messages";
import type { JobRequest, TraceReply } from "../engine/protocol";
import { type Analysis, functionToShow, loopsOf } from "../state/analysis";
import { decode } from "../state/decode";
import { type Pass, readPipeline } from "../state/pipeline";
import { landingIn } from "../state/position";
import type { Position } from "../state/work";

export const badAttribute = (message: string) =>
  new EngineError({ code: "bad-attribute", message });

export async function fetchSource(engine: Engine, src: string): Promise<string> {
  const response = await fetch(src).catch(() => undefined);
  if (!response?.ok)
    throw badAttribute(
      `\`${src}\` could not be fetched${response ? ` (${response.status})` : ""}.`,
    );
  return (await decode(engine, src, new Uint8Array(await response.arrayBuffer()))).source;
}

export async function traceOf(engine: Engine, asked: JobRequest): Promise<Analysis> {
  const contents = await engine.call({ op: "functions", ...asked, pipeline: "" });
  const chosen = functionToShow(contents);
  const job = { ...asked, function: chosen.name };
  const trace = await engine.call({ op: "trace", ...job });
  const passes = passesOf(job, trace);
  const work = { source: job.source, dump: job.dump, function: chosen.name, passes };
  return { ...contents, ...work, work, loops: loopsOf(chosen), job, trace };
}

/** The playground names a loop in each pass, where a job may name one for all. */
function passesOf({ pipeline = "", loop }: JobRequest, { results }: TraceReply): Pass[] {
  const passes = readPipeline(pipeline);
  if (loop === undefined) return passes;
  return passes.map((pass, index) => ({
    ...pass,
    loop: results.findLast((it) => it.pass === index)?.loop ?? undefined,
  }));
}

/** `step` is a number from 1, `last`, or a phase. Without it, preparation is skipped. */
export function positionNamed(analysis: Analysis, step: string | null): Position {
  const { steps } = analysis.trace;
  if (!step) return landingIn(analysis, { pass: 0 });
  if (step === "last") return { step: steps.length - 1 };
  if (/^\d+$/.test(step)) return { step: Number(step) - 1 };
  const index = steps.findIndex(({ phase }) => phase === step);
  if (index >= 0) return { step: index };
  const phases = [...new Set(steps.map(({ phase }) => `\`${phase}\``))].join(", ");
  throw badAttribute(`No step is \`${step}\`. Give a number, \`last\`, or one of ${phases}.`);
}
