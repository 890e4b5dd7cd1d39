// Fetches the frames on either side while the user reads this one, so that a step does not wait for the engine.
import type { Engine } from "../engine/client";
import type { Analysis } from "./analysis";
import { type Frame, type FrameRequest, fetchFrame } from "./frame";
import { following, preceding } from "./position";

/** Lets the current frame be painted first, and keeps out of the way of scrubbing. */
const REST_MS = 60;
/** A larger picture would hold up the engine for so long that the user would notice. */
const MOST_SHAPES = 4000;

const keyOf = ({ analysis: _, position, ...rest }: FrameRequest) =>
  JSON.stringify([position.step, position.part, rest]);

export class Lookahead {
  #analysis: Analysis | undefined;
  /** Of that analysis: the frame on show, and those next to it. */
  #frames = new Map<string, Promise<Frame>>();
  #timer: number | undefined;

  constructor(private readonly engine: Engine) {}

  async fetch(request: FrameRequest, previous?: Frame): Promise<Frame> {
    clearTimeout(this.#timer);
    const { analysis, position } = request;
    const neighbours = [following(position, analysis.trace.steps), preceding(position)].flatMap(
      (position) => (position ? [{ ...request, position, opened: [] }] : []),
    );
    const wanted = analysis === this.#analysis ? [request, ...neighbours].map(keyOf) : [];
    this.#frames = new Map([...this.#frames].filter(([key]) => wanted.includes(key)));
    this.#analysis = analysis;

    const frame = await this.#frameFor(request, previous);
    const fetchNeighbours = () => {
      if (this.engine.isBusy.peek()) return;
      for (const neighbour of neighbours) this.#frameFor(neighbour, frame);
    };
    if (frame.after.shapes.length <= MOST_SHAPES)
      this.#timer = setTimeout(fetchNeighbours, REST_MS);
    return frame;
  }

  #frameFor(request: FrameRequest, previous?: Frame): Promise<Frame> {
    const key = keyOf(request);
    const frame = this.#frames.get(key) ?? fetchFrame(this.engine, request, previous);
    this.#frames.set(key, frame);
    // A failure is reported only if the user asks for this frame.
    frame.catch(() => {
      if (this.#frames.get(key) === frame) this.#frames.delete(key);
    });
    return frame;
  }
}
