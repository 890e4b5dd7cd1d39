// All that a user has made, as one value. It is never changed in place, so its history is a list of them.
import type { Task } from "../engine/protocol";
import type { Pass } from "./pipeline";

/** What the user asked the engine to do. Each result belongs to one of these. */
export interface Work {
  source: string;
  /** The source is the disassembly of a binary file. */
  isBinary?: boolean;
  /** Which dump of a compiler's log, counted from 1. Left out, the last. */
  dump?: number;
  /** Left out, the first function that has a loop. */
  function?: string;
  passes: Pass[];
  /** The text in which the function and the passes' loops were named, if that is not `source`. */
  namedIn?: string;
  /** Most of the source was pasted, and has yet to be analysed. */
  isPasted?: boolean;
  /**
   * Until its names have been found. What an author wrote must be right as it stands, and may name
   * one loop for all passes. What was opened under the passes of another program is made to fit.
   */
  origin?: { kind: "authored"; loop?: string } | { kind: "opened" };
}

/** A result that the user has changed by hand. */
export interface EditedResult {
  text: string;
  from: Work;
}

/** What the user typed for each parameter or input, by its name. See `run/fields.ts`. */
export type Arguments = Record<string, string>;

/** How far a student has got with the work's exercise. Steps go by their names. */
export interface Answers {
  shown: string[];
  /** Whether the first answer to each question was right. */
  marks: Record<string, boolean>;
}

export interface Doc {
  work: Work;
  /** The file that a compiler made the source from. It is only shown. */
  written?: string;
  /** Homework. The work is the student's answer to it. */
  task?: Task;
  edited?: EditedResult;
  arguments?: Arguments;
  answers?: Answers;
  /** While the cloner is worked by hand: the pipeline that ends in the `clone` being put together. */
  cloning?: Pass[];
  /** Set once it holds text of the user's own. Its latest state is kept among the recent programs. */
  draft?: string;
}

/** A task as a student finds it. */
export const docOfTask = (task: Task): Doc => ({
  work: { source: task.source, function: task.function, passes: [] },
  task,
});

/** Answers are about the steps of one work. All else outlasts a change of it. */
export const withWork = (doc: Doc, work: Work): Doc => ({ ...doc, work, answers: undefined });

export function withSource(doc: Doc, source: string): Doc {
  const { work } = doc;
  const namedIn = work.namedIn ?? work.source;
  return withWork(doc, { ...work, source, namedIn: namedIn === source ? undefined : namedIn });
}
