// The two graphs, side by side.
import { effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { clonePass, NO_SETS } from "../cloner/sets";
import type { Camera } from "../graph/camera";
import { Graph } from "../graph/Graph";
import type { Side } from "../run/execution";
import { currentBox, RunOverlay } from "../run/RunOverlay";
import type { Runner } from "../run/runner";
import type { Frame } from "../state/frame";
import type { Store } from "../state/store";
import { theme } from "../state/theme";
import type { LoopChoice } from "./LoopDialog";
import { ViewControls } from "./ViewControls";

interface Props {
  store: Store;
  runner: Runner;
  camera: Camera;
  onChooseLoop(choice: LoopChoice): void;
}

export function Graphs(props: Props) {
  const { store, runner, camera } = props;
  const { before } = store.view.value;
  // A narrow screen shows one side at a time.
  const front = useSignal<Side>("after");
  const flip = () => {
    front.value = front.value === "after" ? "before" : "after";
  };
  const flipButton = (
    <button type="button" class="flip" onClick={flip}>
      Show {front.value === "after" ? "before" : "after"}
    </button>
  );

  // The panes get a frame only after the camera has chosen what of it is in sight.
  const framed = useSignal<Frame | undefined>(undefined);
  useLayoutEffect(() => {
    let subject: string | undefined;
    return effect(() => {
      const stepped = store.lastFrame.value;
      if (!stepped) return;
      const execution = runner.isOpen.value ? runner.lastExecution.value : undefined;
      const frame = execution
        ? { ...stepped, before: execution.before.picture, after: execution.after.picture }
        : stepped;
      // During a run the camera follows control, and all of the function matters.
      const followed = execution
        ? { ...frame.after, focus: frame.after.bounds, action: currentBox(runner) ?? null }
        : frame.after;
      const next = `${frame.analysis.function} ${frame.analysis.job.pipeline} ${frame.step?.result} ${store.openings.peek()} ${!execution}`;
      const showsResult = !execution && frame.step?.purpose === "concludes";
      camera.follow([frame.before, followed], next !== subject, showsResult);
      subject = next;
      framed.value = frame;
    });
  }, [store, runner, camera, framed]);

  // A bad argument leaves both programs as they are.
  const runError = runner.isOpen.value ? runner.error.value : undefined;
  const isStale =
    store.isStale.value || (runError !== undefined && runError.code !== "bad-arguments");
  return (
    <div class="graphs" data-front={front.value} data-stale={isStale}>
      <Pane {...props} side="before" framed={framed}>
        <h2>Before</h2>
        <select
          aria-label="What the before side shows"
          hidden={runner.isOpen.value}
          value={before}
          onChange={(event) =>
            store.setView({ before: event.currentTarget.value === "input" ? "input" : "previous" })
          }
        >
          <option value="input">the input</option>
          <option value="previous">the previous step</option>
        </select>
        {flipButton}
        <span class="spacer" />
        <button
          type="button"
          class="by-hand"
          disabled={store.isStale.value}
          title="Pick blocks and edges of the input, and copy them"
          onClick={() => store.cloneByHand([clonePass(NO_SETS)])}
        >
          Clone by hand
        </button>
      </Pane>
      <Pane {...props} side="after" framed={framed}>
        <h2>After</h2>
        {flipButton}
        <span class="spacer" />
        <ViewControls store={store} camera={camera} />
      </Pane>
    </div>
  );
}

function Pane({
  store,
  runner,
  camera,
  onChooseLoop,
  side,
  framed,
  children,
}: Props & { side: Side; framed: ReadonlySignal<Frame | undefined>; children: ComponentChildren }) {
  // The keyboard reaches loops through "Add a pass" and the Trees panel.
  const chooseLoop = (header: string) => {
    const showsInput = side === "before" && store.view.peek().before === "input";
    onChooseLoop({ header, side: showsInput ? "input" : "after" });
  };
  // A result that was edited by hand has lines of its own.
  const isEdited = side === "after" && runner.isOpen.value && store.edited.value !== undefined;
  return (
    <section class={`pane ${side}`} aria-label={side === "before" ? "Before" : "After"}>
      <div class="bar">{children}</div>
      <Graph
        side={side}
        framed={framed}
        camera={camera}
        pointers={store}
        theme={theme.value}
        hasLinesOfC={store.analysisOfText.value?.language === "c" && !isEdited}
        label={`The control-flow graph ${side} this step. Details has it as text.`}
        onChooseLoop={chooseLoop}
      >
        <RunOverlay runner={runner} side={side} />
      </Graph>
    </section>
  );
}
