// A work that is a compiler's log, or two files. Its trace is what another compiler did.
import { detailsOf, type Engine } from "../engine/client";
import type { LoggedFunction, ReplayReply, StepInfo } from "../engine/protocol";
import { type Analysis, loopsOf } from "./analysis";
import type { Work } from "./document";

export interface Replay {
  /** All the functions that the log shows. */
  choices: LoggedFunction[];
  /** It is of two files, and not a compiler's. */
  isOfFiles: boolean;
  /** What could not be read, in sentences. */
  faults: string[];
}

const BANNER = /^; \*\*\* File (.*) \*\*\*\n/gm;

/** Two files are kept as a log of two dumps, so that links, embeds and the editor need nothing new. */
export const logOfFiles = (files: { name: string; source: string }[]) =>
  files.map(({ name, source }) => `; *** File ${name} ***\n${source.trimEnd()}\n`).join("");

export function withFilesSwapped(log: string): string {
  const [, first = "", before = "", second = "", after = ""] = log.split(BANNER);
  return logOfFiles([
    { name: second, source: after },
    { name: first, source: before },
  ]);
}

export const isSought = (step: StepInfo, sought: string) =>
  step.title.toLowerCase().includes(sought.trim().toLowerCase());

/** Undefined if the work is no log, or asks for passes of ours on one of its dumps. */
export async function analyseAsLog(engine: Engine, work: Work): Promise<Analysis | undefined> {
  const isNew = work.origin?.kind === "opened" || work.isPasted;
  if (!isNew && (work.passes.length > 0 || work.dump !== undefined)) return undefined;
  const { source } = work;
  const ask = (name?: string) => engine.call({ op: "replay", source, function: name });
  try {
    const reply = await ask(isNew ? undefined : work.function).catch((error) => {
      const isLost = detailsOf(error).code === "unknown-function" && work.namedIn !== undefined;
      return isLost && !isNew ? ask() : Promise.reject(error);
    });
    // A dump that was pasted with its banner is a program like any other.
    return reply.dumpCount > 1 ? analysisOf(source, reply) : undefined;
  } catch (error) {
    if (detailsOf(error).code === "not-a-log") return undefined;
    throw error;
  }
}

function analysisOf(source: string, reply: ReplayReply): Analysis {
  const { language, function: shown, functions: choices, faults } = reply;
  const job = { source, function: shown.name };
  return {
    ...job,
    work: { ...job, passes: [] },
    job,
    trace: reply,
    replay: { choices, faults, isOfFiles: source.startsWith("; *** File ") },
    language,
    functions: [shown],
    loops: loopsOf(shown),
    passes: [],
    waiting: [],
    slips: [],
    isReplaced: false,
    repairs: [],
    mended: null,
    pragmas: [],
    dumps: [],
  };
}
