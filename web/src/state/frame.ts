// Fetches what is shown at one position of a trace.
import type { Engine } from "../engine/client";
import { EngineError } from "../engine/messages";
import type {
  Picture,
  PictureRequest,
  Question,
  Section,
  StepInfo,
  StepReply,
} from "../engine/protocol";
import { roomsOf, type Space } from "../stage/space";
import type { Analysis } from "./analysis";
import { loweringLength } from "./chapters";
import type { Position } from "./position";
import type { ViewOptions } from "./view";

export interface Frame {
  analysis: Analysis;
  position: Position;
  /** Missing for the input, and when no pass ran. */
  step?: StepInfo;
  before: Picture;
  after: Picture;
  details?: StepReply;
  /** If set, the step is still to be predicted, and `after` shows the state before it. */
  questions?: Question[];
  /** The request for `before`, which often stays the same from step to step. */
  beforeKey: string;
  /** False until the stage has been measured. */
  isFitted: boolean;
}

export function afterRequest(
  { trace }: Analysis,
  position: Position,
  view: ViewOptions,
): PictureRequest {
  const base = { trace: trace.trace, detail: view.detail, collapsed: view.collapsed };
  return trace.steps[position.step] ? { ...base, ...position } : base;
}

function beforeRequest(
  analysis: Analysis,
  { step, part }: Position,
  view: ViewOptions,
): PictureRequest {
  const { steps } = analysis.trace;
  // Each step of a replay has the step before it for its input.
  if (view.before === "previous" && !analysis.replay && (part || step > 0)) {
    return {
      ...afterRequest(analysis, part ? { step, part: part - 1 } : { step: step - 1 }, view),
      plain: true,
    };
  }
  const firstOfRun = steps.findIndex(({ result }) => result === steps[step]?.result);
  // Once C is in SSA form, that is the input with which a transform is compared.
  const lowered = loweringLength(steps);
  const start = step < lowered ? firstOfRun : Math.max(firstOfRun, lowered);
  return { ...afterRequest(analysis, { step: start }, view), input: true };
}

/** The engine forgets its traces when it is restarted, or has too many. */
export async function withTrace<T>(
  engine: Engine,
  analysis: Analysis,
  ask: () => Promise<T>,
): Promise<T> {
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof EngineError && error.details.code === "unknown-trace")) throw error;
    // Sent together, so that no other embed's trace can push this one out in between.
    const op = analysis.replay ? "replay" : "trace";
    return (await Promise.all([engine.call({ op, ...analysis.job }), ask()]))[1];
  }
}

export interface FrameRequest {
  analysis: Analysis;
  position: Position;
  view: ViewOptions;
  sections: Section[];
  space?: Space;
  /** The blocks that the user has opened in this step. */
  opened: string[];
  /** In an exercise: the step is still to be predicted. */
  isAsked: boolean;
}

export async function fetchFrame(
  engine: Engine,
  request: FrameRequest,
  previous?: Frame,
): Promise<Frame> {
  const frame = await fetchRevealed(engine, request, previous);
  return frame.step && request.isAsked ? veiled(engine, frame, request) : frame;
}

async function veiled(engine: Engine, frame: Frame, request: FrameRequest): Promise<Frame> {
  const { analysis, position, view, space, opened } = request;
  const room = space && roomsOf(space, undefined).after;
  const earlier = beforeRequest(analysis, { step: position.step }, { ...view, before: "previous" });
  const { trace } = analysis.trace;
  const ask = <T>(call: () => Promise<T>) => withTrace(engine, analysis, call);
  const { questions } = await ask(() =>
    engine.call({ op: "questions", trace, step: position.step }),
  );
  if (questions.length === 0) return frame;
  // A loop's header would tell its trip count.
  const facts = questions.every(({ kind }) => kind !== "trip-count");
  const beforeAgain: PictureRequest = { ...JSON.parse(frame.beforeKey), facts };
  const [picture, before] = await ask(() =>
    Promise.all([
      engine.call({ op: "picture", ...earlier, room, opened, facts }),
      facts ? frame.before : engine.call({ op: "picture", ...beforeAgain }),
    ]),
  );
  // In the same layout, the camera can already turn to where the step will happen.
  const isSameLayout = String(picture.bounds) === String(frame.after.bounds);
  const after = isSameLayout ? { ...picture, action: frame.after.action } : picture;
  return {
    ...frame,
    before,
    beforeKey: facts ? frame.beforeKey : "",
    after,
    details: undefined,
    questions,
  };
}

function fetchRevealed(engine: Engine, request: FrameRequest, previous?: Frame): Promise<Frame> {
  const { analysis, position, view, sections, space, opened } = request;
  const step = analysis.trace.steps[position.step];
  const rooms = space && roomsOf(space, step);
  const earlier = { ...beforeRequest(analysis, position, view), room: rooms?.before };
  const later = { ...afterRequest(analysis, position, view), room: rooms?.after, opened };
  const beforeKey = JSON.stringify(earlier);
  const diffFromInput = view.before === "input";
  return withTrace(engine, analysis, async () => {
    const [before, after, details] = await Promise.all([
      previous?.beforeKey === beforeKey
        ? previous.before
        : engine.call({ op: "picture", ...earlier }),
      engine.call({ op: "picture", ...later }),
      step && (sections.length > 0 || step.replayed?.explanation === null)
        ? engine.call({
            op: "step",
            trace: analysis.trace.trace,
            ...position,
            include: sections,
            diffFromInput,
          })
        : undefined,
    ]);
    return { analysis, position, step, before, after, details, beforeKey, isFitted: !!space };
  });
}

/** As a component's key, it makes another step, or the same one of another trace, start afresh. */
export const stepKey = ({ analysis, position }: Frame) =>
  `${analysis.trace.trace} ${position.step}`;

/** The place in the pipeline of the pass that the step belongs to. */
export const passOf = ({ analysis, step }: Frame) =>
  (step && analysis.trace.results[step.result]?.pass) ?? 0;
