// Asks what passes would do. That can take long, so it has an engine of its own, and holds up no picture.
import type { Engine } from "../engine/client";
import type { JobRequest, LoopSurvey, RunResult } from "../engine/protocol";
import { type Pass, spellPipeline } from "./pipeline";

/** A function, and the passes that have run on it. */
export interface Base {
  source: string;
  dump?: number;
  function: string;
  passes: Pass[];
}

export const jobOf = ({ source, dump, function: name, passes }: Base): JobRequest => ({
  source,
  dump,
  function: name,
  pipeline: spellPipeline(passes),
});

export class Scout {
  constructor(private readonly engine: Engine) {}

  async survey(base: Base): Promise<LoopSurvey[]> {
    return (await this.engine.call({ op: "loops", ...jobOf(base) })).functions[0]?.loops ?? [];
  }

  async attempt(base: Base, pass: Pass): Promise<RunResult | undefined> {
    const job = jobOf({ ...base, passes: [...base.passes, pass] });
    return (await this.engine.call({ op: "opt", ...job })).results.at(-1);
  }

  rest(): void {
    this.engine.rest();
  }
}
