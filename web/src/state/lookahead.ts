// Fetches the next frame while the user reads this one, so that Next does not wait for the engine.
import type { Engine } from "../engine/client";
import { type Frame, type FrameRequest, fetchFrame } from "./frame";
import { following } from "./position";

/** Lets the current frame be painted first, and keeps out of the way of scrubbing. */
const REST_MS = 60;
/** A larger picture would hold up the engine for so long that the user would notice. */
const MOST_SHAPES = 4000;

const keyOf = ({ analysis: _, position, ...rest }: FrameRequest) =>
  JSON.stringify([position.step, position.part, rest]);

export class Lookahead {
  #ahead: { request: FrameRequest; frame: Promise<Frame> } | undefined;
  #timer: number | undefined;

  constructor(private readonly engine: Engine) {}

  async fetch(request: FrameRequest, previous?: Frame): Promise<Frame> {
    clearTimeout(this.#timer);
    const ahead = this.#ahead;
    this.#ahead = undefined;
    const wasGuessed =
      ahead?.request.analysis === request.analysis && keyOf(ahead.request) === keyOf(request);
    const frame = await (wasGuessed ? ahead.frame : fetchFrame(this.engine, request, previous));
    const position = following(request.position, request.analysis.trace.steps);
    const next = position && { ...request, position, opened: [] };
    if (next && frame.after.shapes.length <= MOST_SHAPES)
      this.#timer = setTimeout(() => this.#start(next, frame), REST_MS);
    return frame;
  }

  #start(request: FrameRequest, previous: Frame): void {
    if (this.engine.isBusy.peek()) return;
    const frame = fetchFrame(this.engine, request, previous);
    this.#ahead = { request, frame };
    // A failure is reported only if the user asks for this frame.
    frame.catch(() => {
      if (this.#ahead?.frame === frame) this.#ahead = undefined;
    });
  }
}
