// The two graphs, side by side.
import { effect, type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { clonePass, NO_SETS } from "../cloner/sets";
import type { Camera } from "../graph/camera";
import { lightLine } from "../graph/lines";
import { light, unmarkPlaces } from "../graph/pointing";
import { Scene } from "../graph/scene";
import { isDrawnWhole, type Sight } from "../graph/sight";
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

/** Ids mean the same in two frames only if both come from one text and one function. */
const isSameProgram = (a: Frame | undefined, b: Frame) =>
  a?.analysis.source === b.analysis.source &&
  a.analysis.dump === b.analysis.dump &&
  a.analysis.function === b.analysis.function;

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
      const stepped = store.frame.value;
      if (!stepped) return;
      const execution = runner.isOpen.value ? runner.execution.value : undefined;
      const frame = execution
        ? { ...stepped, before: execution.before.picture, after: execution.after.picture }
        : stepped;
      // During a run the camera follows control, and all of the function matters.
      const followed = execution
        ? { ...frame.after, focus: frame.after.bounds, action: currentBox(runner) ?? null }
        : frame.after;
      const next = `${frame.analysis.function} ${frame.analysis.job.pipeline} ${frame.step?.result} ${store.undoable.peek().length} ${!execution}`;
      const showsResult = !execution && frame.step?.phase === "verify";
      camera.follow([frame.before, followed], next !== subject, showsResult);
      subject = next;
      framed.value = frame;
    });
  }, [store, runner, camera, framed]);

  return (
    <div class="graphs" data-front={front.value} data-stale={store.error.value !== undefined}>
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
  const svg = useRef<SVGSVGElement>(null);
  const lens = useRef<SVGGElement>(null);
  const root = useRef<SVGGElement>(null);
  const choose = useRef(onChooseLoop);

  useLayoutEffect(() => {
    if (!svg.current || !lens.current || !root.current) return;
    const [view, scene] = [svg.current, new Scene(root.current)];
    const detach = camera.attach(view, lens.current);
    let shown: Frame | undefined;
    let shownSight: Sight | undefined;
    const draw = () => {
      const [frame, sight] = [framed.peek(), camera.sight.peek()];
      if (!frame) return;
      const isNew = shown?.[side] !== frame[side];
      if (!isNew && (sight === shownSight || isDrawnWhole(frame[side]))) return;
      scene.show(frame[side], sight, isNew && isSameProgram(shown, frame));
      if (isNew) unmarkPlaces(view);
      shownSight = sight;
      light(view, store.pointed.peek());
      lightLine(view, store.pointedLine.peek());
      shown = frame;
    };
    const stop = effect(() => {
      const [frame] = [framed.value, camera.sight.value];
      // A new picture comes first. What the camera is only setting out towards can wait one paint.
      if (shown?.[side] !== frame?.[side]) draw();
      else requestAnimationFrame(() => requestAnimationFrame(draw));
    });
    const stopLighting = effect(() => lightLine(view, store.pointedLine.value));
    // The keyboard reaches loops through "Add a pass" and the Trees panel.
    view.onclick = ({ target }) => {
      const header =
        target instanceof Element ? target.closest("[data-loop]")?.getAttribute("data-loop") : null;
      const showsInput = side === "before" && store.view.peek().before === "input";
      if (typeof header === "string")
        choose.current({ header, side: showsInput ? "input" : "after" });
    };
    return () => {
      stop();
      stopLighting();
      detach();
    };
  }, [store, camera, side, framed]);

  // A result that was edited by hand has lines of its own.
  const isEdited = side === "after" && runner.isOpen.value && store.run.value.after !== undefined;
  return (
    <section class={`pane ${side}`} aria-label={side === "before" ? "Before" : "After"}>
      <div class="bar">{children}</div>
      <svg
        ref={svg}
        class="cfg"
        data-theme={theme.value}
        data-lines-of-c={store.analysisOfText.value?.language === "c" && !isEdited}
        role="img"
        aria-label={`The control-flow graph ${side} this step. Details has it as text.`}
      >
        <g ref={lens}>
          <g ref={root} />
          <RunOverlay runner={runner} side={side} />
        </g>
      </svg>
    </section>
  );
}
