// The cloner by hand: a graph to pick from, the sets beside it, and the way to run them.
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Camera } from "../graph/camera";
import type { Analysis } from "../state/analysis";
import { type Pass, spellPass, spellPipeline } from "../state/pipeline";
import { resultPicture } from "../state/result-picture";
import { jobOf } from "../state/scout";
import type { Store } from "../state/store";
import { whyNot } from "../ui/Offer";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { PickingGraph } from "./PickingGraph";
import { SetsPanel } from "./SetsPanel";
import { clonePass, NO_SETS, type Sets, setsOf } from "./sets";

interface Props {
  store: Store;
  camera: Camera;
  analysis: Analysis;
  /** The last is the `clone` that is being put together. */
  passes: Pass[];
}

export function Cloner({ store, camera, analysis, passes }: Props) {
  const earlier = passes.slice(0, -1);
  const pipeline = spellPipeline(earlier);
  const base = useMemo(() => ({ ...analysis, passes: earlier }), [analysis, pipeline]);
  const sets = setsOf(passes.at(-1) ?? clonePass(NO_SETS));
  const pass = clonePass(sets);
  const [spelling, isEmpty] = [spellPass(pass), sets.blocks.length === 0];
  const change = (next: Sets) => store.cloneByHand([...earlier, clonePass(next)]);

  const { detail } = store.view.value;
  const picture = useAnswer(() => resultPicture(store.engine, jobOf(base), detail), [base, detail]);
  const loops = useAnswer(() => store.scout.survey(base), [base]);
  const tried = useAnswer(
    () => (isEmpty ? undefined : store.scout.attempt(base, pass)),
    [base, spelling],
  );
  useLayoutEffect(() => () => store.scout.rest(), [store]);
  const fault = picture.error ?? tried.error ?? whyNot(tried.value);
  const outcome = tried.value && `✓ This adds about ${tried.value.growth} instructions.`;

  return (
    <>
      <div class="stage">
        <PickingGraph {...{ store, camera, sets }} picture={picture.value} onChange={change} />
      </div>
      <section class="drawer cloner" aria-label="The cloner’s sets">
        <SetsPanel store={store} sets={sets} loops={loops.value ?? []} onChange={change} />
        <div class="launch">
          <code class="spelling">
            {(isEmpty ? "clone<blocks=…>" : spelling)
              .split(/(?<=[;+])/)
              .map((piece) => [piece, <wbr key={piece} />])}
          </code>
          <p role="status" class={fault ? "fault" : undefined}>
            <Prose text={fault ?? outcome ?? (isEmpty ? "No block is selected yet." : "")} />
          </p>
          <button
            type="button"
            class="primary"
            disabled={isEmpty}
            onClick={() => store.choose([...earlier, pass])}
          >
            Watch it run
          </button>{" "}
          <button type="button" disabled={isEmpty} onClick={() => change(NO_SETS)}>
            Clear
          </button>{" "}
          <button type="button" onClick={() => store.cloneByHand(undefined)}>
            Back to steps
          </button>
        </div>
      </section>
    </>
  );
}
