// Analyses a user's work, whose names an edit, a paste or a slip may have left behind.
import { detailsOf, type Engine } from "../engine/client";
import type { FunctionsReply, JobRequest } from "../engine/protocol";
import { type Analysis, functionToShow, type Loop, loopsOf, withHeaders } from "./analysis";
import type { Work } from "./document";
import { type FollowedPasses, follow } from "./following";
import { shortName } from "./forms";
import { FIRST_PASS, type Pass, readPasses, spellPipeline, unread } from "./pipeline";

const MISNAMED = ["unknown-loop", "unknown-block", "bad-pipeline"];

export async function analyse(engine: Engine, work: Work, previous?: Analysis): Promise<Analysis> {
  const { source } = work;
  const slips: string[] = [];
  const isRead = previous?.source === source && previous.work.dump === work.dump;
  // Both are asked at once, so that the engine works on while the page paints the edit.
  const [contents, carried] = await Promise.all([
    isRead ? previous : read(engine, work, previous?.source === source, slips),
    carry(engine, work),
  ]);
  functionToShow(contents);
  const { asked, followed } = await passesFor(engine, work, carried, contents);
  // Only the user's own typing can bring a loop back, so only then is a pass kept waiting.
  const mayWait = work.namedIn !== undefined && !work.origin && !followed.isReplaced;
  let chosen = functionToShow(contents, followed.function ?? undefined);
  if (work.origin && chosen.loops.length === 0) chosen = functionToShow(contents);
  const base = { source, dump: contents.dump ?? undefined, function: chosen.name };
  if (work.namedIn === undefined && (work.function ?? chosen.name) !== chosen.name)
    slips.push(...(await faultOf(engine, { ...base, function: work.function })));

  const hasLostLoop = (index: number) =>
    followed.passes[index]?.loop === "" && asked[index]?.loop !== "";
  const wanted = followed.passes.map((pass, index) =>
    mayWait && hasLostLoop(index) ? undefined : pass,
  );
  const fitter = new Fitter(engine, base, loopsOf(chosen), mayWait);
  const { passes: fitted, trace } = await fitter.trace(wanted, asked);
  const job = fitter.jobFor(fitted);
  const passes = withHeaders(fitted, job, trace);
  const { waiting } = fitter;
  // A pass that found no loop takes one as soon as there is one.
  const isWithoutLoop = (index: number) => chosen.loops.length === 0 && wanted[index]?.loop === "";
  const settled = passes.map((pass, index) =>
    isWithoutLoop(index) ? { ...pass, loop: "" } : pass,
  );
  const dump = work.dump === undefined ? undefined : base.dump;
  return {
    ...contents,
    ...base,
    work: waiting.length > 0 ? work : { ...base, isBinary: work.isBinary, dump, passes: settled },
    passes,
    waiting,
    slips: [...slips, ...fitter.slips],
    isReplaced: followed.isReplaced,
    loops: await fitter.loopsAfter(waiting.length > 0 ? passes : passes.slice(0, -1)),
    job,
    trace,
  };
}

/** The passes as the work has them, and with the names that they have in its source. */
interface Carried {
  asked: Pass[];
  followed: FollowedPasses;
}

async function carry(engine: Engine, work: Work): Promise<Carried> {
  const asked = await readPasses(engine, work.passes);
  return { asked, followed: await follow(engine, work, asked) };
}

/** A program that was just opened or pasted starts with the pass that its first pragma asks for. */
async function passesFor(
  engine: Engine,
  work: Work,
  { asked, followed }: Carried,
  { pragmas: [pragma] }: Pick<FunctionsReply, "pragmas">,
): Promise<Carried> {
  const isNew = work.origin?.kind === "opened" || work.isPasted || followed.isReplaced;
  if (!pragma || !isNew) return { asked, followed };
  const passes = await readPasses(engine, unread(pragma.pipeline));
  return { asked: passes, followed: { function: pragma.function, passes, isReplaced: true } };
}

/** Falls back on the default dump if the chosen one is gone, or is a fragment and no menu offers others. */
async function read(
  engine: Engine,
  { source, dump, namedIn }: Work,
  areDumpsListed: boolean,
  slips: string[],
): Promise<FunctionsReply> {
  try {
    return await engine.call({ op: "functions", source, dump });
  } catch (error) {
    const { code, message } = detailsOf(error);
    if (code !== "unknown-dump" && (code !== "fragment" || areDumpsListed)) throw error;
    if (namedIn === undefined) slips.push(message);
    return engine.call({ op: "functions", source });
  }
}

/** What the engine has against the names in a job, if anything. */
async function faultOf(engine: Engine, job: JobRequest): Promise<string[]> {
  try {
    await engine.call({ op: "functions", ...job });
    return [];
  } catch (error) {
    const { code, message } = detailsOf(error);
    if (!MISNAMED.includes(code) && code !== "unknown-function") throw error;
    return [message];
  }
}

class Fitter {
  readonly waiting: Pass[] = [];
  readonly slips: string[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly base: JobRequest,
    private readonly inputLoops: Loop[],
    private readonly mayWait: boolean,
  ) {}

  jobFor = (passes: Pass[]) => ({ ...this.base, pipeline: spellPipeline(passes) });

  async loopsAfter(passes: Pass[]): Promise<Loop[]> {
    if (passes.length === 0) return this.inputLoops;
    const { functions } = await this.engine.call({ op: "functions", ...this.jobFor(passes) });
    return functions.flatMap(loopsOf);
  }

  /** Where something that a pass names is gone, `wanted` has a gap. `originals` has none. */
  async trace(wanted: (Pass | undefined)[], originals: Pass[]) {
    const traced = async (passes: Pass[]) => ({
      passes,
      trace: await this.engine.call({ op: "trace", ...this.jobFor(passes) }),
    });
    try {
      if (wanted.every((pass): pass is Pass => pass !== undefined && pass.loop !== ""))
        return await traced(wanted);
    } catch (error) {
      if (!MISNAMED.includes(detailsOf(error).code)) throw error;
    }
    const passes: Pass[] = [];
    for (const [index, original] of originals.entries())
      passes.push(...(await this.#fitted(passes, wanted[index], original)));
    if (passes.length === 0 && !this.mayWait) passes.push(await this.#onSomeLoop([], FIRST_PASS));
    return traced(passes);
  }

  /** The pass as it can run after `earlier`, or none. */
  async #fitted(earlier: Pass[], wanted: Pass | undefined, original: Pass): Promise<Pass[]> {
    const faults = (pass: Pass) => faultOf(this.engine, this.jobFor([...earlier, pass]));
    const pass = wanted?.loop === "" ? await this.#onSomeLoop(earlier, wanted) : wanted;
    const [fault] = pass ? await faults(pass) : ["what it names is not in this program"];
    if (pass && fault === undefined) return [pass];
    if (this.mayWait) {
      this.waiting.push(original);
      return [];
    }
    const moved = pass?.loop === undefined ? undefined : await this.#onSomeLoop(earlier, pass);
    const fits = moved !== undefined && (await faults(moved)).length === 0;
    const fate = fits ? "is shown on another loop" : "was left out";
    this.slips.push(`\`${shortName(original)}\` ${fate}: ${fault}`);
    return fits ? [moved] : [];
  }

  /** On the first loop that has none inside it. */
  async #onSomeLoop(earlier: Pass[], pass: Pass): Promise<Pass> {
    const loops = await this.loopsAfter(earlier);
    const innermost = loops.find(({ depth }, index) => (loops[index + 1]?.depth ?? 0) <= depth);
    return { ...pass, loop: innermost?.name };
  }
}
