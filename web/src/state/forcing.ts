// What a user can do about a rule that stopped a pass: break it, or first remove the obstacle.
import type { Engine } from "../engine/client";
import type { Analysis } from "./analysis";
import { type Pass, readPasses, spellPipeline, unread } from "./pipeline";

export const isForced = ({ parameters }: Pass) => "force" in parameters;

export const forced = (pass: Pass): Pass => ({
  ...pass,
  parameters: { ...pass.parameters, force: true },
});

export function unforced(pass: Pass): Pass {
  const { force: _, ...parameters } = pass.parameters;
  return { ...pass, parameters };
}

/** `earlier`, then `remedy` on the loop of `pass` unless it names another, then `pass` on what that loop has become. */
export async function remedied(
  engine: Engine,
  { job: base }: Analysis,
  earlier: Pass[],
  pass: Pass,
  remedy: string,
): Promise<Pass[]> {
  const remedies = await readPasses(engine, unread(remedy));
  const prepared = [
    ...earlier,
    ...remedies.map((own) => ({ ...own, loop: own.loop ?? pass.loop })),
  ];
  const { results } = await engine.call({ op: "opt", ...base, pipeline: spellPipeline(prepared) });
  const last = results.at(-1);
  const successor = last?.loop === pass.loop ? last?.successor : undefined;
  return [...prepared, { ...pass, loop: successor ?? pass.loop }];
}
