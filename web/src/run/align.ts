// Pairs up two paths, so that both graphs do the same iteration at the same time.
import type { PathStep } from "../engine/protocol";

/** How many blocks each side has been through. */
export interface Tick {
  before: number;
  after: number;
}

/** In text that was edited by hand, only a suffix such as `.peel1` or `_peel1` still says what is a copy. */
const familyOf = ({ family }: PathStep) =>
  family.replace(/([._][a-z]+\d+)+$/, "").replace(/^bb(?=\d+$)/, "");

/** A block and its copies count as one. A block that the other side lacks, such as a new preheader, takes a tick alone. */
export function align(before: PathStep[], after: PathStep[]): Tick[] {
  const [lefts, rights] = [before.map(familyOf), after.map(familyOf)];
  const [inBefore, inAfter] = [new Set(lefts), new Set(rights)];
  const ticks: Tick[] = [];
  let tick: Tick = { before: 0, after: 0 };
  while (tick.before < before.length || tick.after < after.length) {
    const [left, right] = [lefts[tick.before], rights[tick.after]];
    const isLeftAlone = left && right && !inAfter.has(left) && inBefore.has(right);
    const isRightAlone = left && right && !inBefore.has(right) && inAfter.has(left);
    tick = {
      before: tick.before + (left && !isRightAlone ? 1 : 0),
      after: tick.after + (right && !isLeftAlone ? 1 : 0),
    };
    ticks.push(tick);
  }
  return ticks;
}
