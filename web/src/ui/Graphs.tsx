// The playground's stage: each graph with its bar.
import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { clonePass, NO_SETS } from "../cloner/sets";
import type { Camera } from "../graph/camera";
import { Graph, type Shown } from "../graph/Graph";
import type { Side } from "../run/execution";
import { currentBox, RunOverlay } from "../run/RunOverlay";
import type { Runner } from "../run/runner";
import { Stage } from "../stage/Stage";
import { shownOf } from "../stage/shown";
import type { Seats } from "../stage/space";
import { hasSourceLines } from "../state/analysis";
import type { Store } from "../state/store";
import { theme } from "../state/theme";
import type { LoopChoice } from "./LoopDialog";
import { togglePresenting } from "./presenting";
import { ViewControls } from "./ViewControls";

interface Props {
  store: Store;
  runner: Runner;
  camera: Camera;
  onChooseLoop(choice: LoopChoice): void;
}

export function Graphs({ children, ...props }: Props & { children: ComponentChildren }) {
  const { store, runner } = props;
  // A bad argument leaves both programs as they are.
  const runError = runner.isOpen.value ? runner.error.value : undefined;
  const isStale =
    store.isStale.value || (runError !== undefined && runError.code !== "bad-arguments");
  return (
    <Stage
      workbench={store}
      camera={props.camera}
      theme={theme.value}
      isComparing={runner.isOpen.value}
      isStale={isStale}
      pane={(side, camera, seats) => (
        <>
          {side === "before" ? (
            <BeforeBar store={store} seats={seats} />
          ) : (
            <AfterBar store={store} seats={seats} camera={camera} />
          )}
          <SideGraph {...props} side={side} camera={camera} />
        </>
      )}
    >
      {children}
    </Stage>
  );
}

function BeforeBar({ store, seats }: { store: Store; seats: Seats }) {
  const { seating } = store;
  const compareWith = (choice: string) => {
    store.setView({ before: choice === "input" ? "input" : "previous" });
    // The previous step is as wide as this one, and would seldom find room to spare.
    if (choice !== "input" && seats.before === "spare") seating.before.value = "beside";
  };
  const isInset = seats.before === "inset";
  return (
    <div class="bar">
      <h2>Before</h2>
      <select
        aria-label="What the before side shows"
        hidden={store.isRunning.value || store.isReplaying.value}
        value={store.view.value.before}
        onChange={(event) => compareWith(event.currentTarget.value)}
      >
        <option value="input">the input</option>
        <option value="previous">the previous step</option>
      </select>
      <span class="spacer" />
      <button
        type="button"
        class="by-hand"
        hidden={store.isReplaying.value}
        disabled={store.isStale.value}
        title="Pick blocks and edges of the input, and copy them"
        onClick={() => store.cloneByHand([clonePass(NO_SETS)])}
      >
        Clone by hand
      </button>
      {seats.before === "instead" ? (
        <button type="button" onClick={() => seating.closeBefore()}>
          Show after
        </button>
      ) : (
        <>
          <button
            type="button"
            class="quiet"
            aria-label="As an inset"
            title="As an inset"
            aria-pressed={isInset}
            onClick={() => {
              seating.before.value = isInset ? "beside" : "inset";
            }}
          >
            ◱
          </button>
          <button
            type="button"
            class="quiet"
            aria-label="Hide before"
            title="Hide"
            onClick={() => seating.closeBefore()}
          >
            ✕
          </button>
        </>
      )}
    </div>
  );
}

function AfterBar({ store, seats, camera }: { store: Store; seats: Seats; camera: Camera }) {
  return (
    <div class="bar">
      <h2>After</h2>
      {seats.before === "closed" && (
        <button
          type="button"
          class="show-before"
          onClick={() => store.seating.showBefore(store.frame.value?.step?.exhibit?.kind)}
        >
          Show before
        </button>
      )}
      <span class="spacer" />
      <ViewControls store={store} camera={camera} />
      <button
        type="button"
        class="present"
        title="Fill the screen with this graph (P)"
        onClick={() => togglePresenting(store.seating)}
      >
        Present
      </button>
    </div>
  );
}

function SideGraph({ store, runner, camera, onChooseLoop, side }: Props & { side: Side }) {
  const shown = useComputed((): Shown | undefined => {
    const stepped = shownOf(store.lastFrame.value, side);
    if (!stepped) return undefined;
    const subject = `${stepped.subject} ${store.openings.peek()}`;
    const run = runner.isOpen.value ? runner.lastExecution.value?.[side] : undefined;
    if (!run) return { ...stepped, subject };
    // During a run the camera follows control.
    const control = currentBox(runner, side);
    return {
      ...stepped,
      picture: run.picture,
      control,
      subject: `${subject} run`,
      isResult: false,
    };
  });
  // The keyboard reaches loops through "Add a pass" and the Trees panel.
  const chooseLoop = (header: string) => {
    const showsInput = side === "before" && store.view.peek().before === "input";
    onChooseLoop({ header, side: showsInput ? "input" : "after" });
  };
  // A result that was edited by hand has lines of its own.
  const isEdited = side === "after" && runner.isOpen.value && store.edited.value !== undefined;
  return (
    <Graph
      shown={shown}
      camera={camera}
      pointers={store}
      theme={theme.value}
      hasLinesOfC={hasSourceLines(store.analysisOfText.value) && !isEdited}
      label={`The control-flow graph ${side} this step. Details has it as text.`}
      onChooseLoop={chooseLoop}
      onClickBlock={side === "after" ? store.toggleBlock : undefined}
    >
      <RunOverlay runner={runner} side={side} />
    </Graph>
  );
}
