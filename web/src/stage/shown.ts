import type { Shown } from "../graph/Graph";
import type { Side } from "../run/execution";
import type { Frame } from "../state/frame";

/** What one pane shows of a frame. A frame that knew nothing of the stage is about to be replaced. */
export function shownOf(frame: Frame | undefined, side: Side): Shown | undefined {
  if (!frame?.isFitted) return undefined;
  const { analysis, step } = frame;
  return {
    analysis,
    picture: frame[side],
    subject: `${analysis.function} ${analysis.job.pipeline} ${step?.result}`,
    isResult: side === "after" && !frame.questions && step?.purpose === "concludes",
  };
}
