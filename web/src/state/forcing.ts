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

/** `earlier`, then `remedy` on the loop of `pass`, then `pass` on the copy that the remedy makes. */
export async function remedied(
  engine: Engine,
  { job: base }: Analysis,
  earlier: Pass[],
  pass: Pass,
  remedy: string,
): Promise<Pass[]> {
  const headersAfter = async (passes: Pass[]) => {
    const job = { ...base, pipeline: spellPipeline(passes) };
    const { functions } = await engine.call({ op: "functions", ...job });
    return functions[0]?.loops.map((loop) => loop.name) ?? [];
  };
  const remedies = await readPasses(engine, unread(remedy));
  const prepared = [...earlier, ...remedies.map((first) => ({ ...first, loop: pass.loop }))];
  const [old, now] = await Promise.all([headersAfter(earlier), headersAfter(prepared)]);
  // Outer loops are listed first, so the first new one is the copy of the whole nest.
  return [...prepared, { ...pass, loop: now.find((header) => !old.includes(header)) ?? pass.loop }];
}
