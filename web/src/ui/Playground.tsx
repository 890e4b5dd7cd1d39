import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { Cloner } from "../cloner/Cloner";
import { CodePane } from "../code/CodePane";
import { Camera } from "../graph/camera";
import { light } from "../graph/pointing";
import { Written } from "../replay/Written";
import { AfterPane } from "../run/AfterPane";
import { RunBar } from "../run/RunBar";
import { RunDrawer } from "../run/RunDrawer";
import { Runner } from "../run/runner";
import { Splitter } from "../stage/Splitter";
import type { Store } from "../state/store";
import { Homework } from "../task/Homework";
import { Footing } from "./Footing";
import { Graphs } from "./Graphs";
import { Header } from "./Header";
import { listenToPage } from "./input";
import { type LoopChoice, LoopDialog } from "./LoopDialog";
import { Panels } from "./Panels";
import { PipelineBar } from "./PipelineBar";
import { ShownFrame } from "./Prose";
import { SourcePane } from "./SourcePane";
import { Status } from "./Status";
import { Stepper } from "./Stepper";
import { useSourcePane } from "./useSourcePane";

export function Playground({ store }: { store: Store }) {
  const camera = useMemo(() => new Camera(store), [store]);
  const runner = useMemo(() => new Runner(store), [store]);
  const isRunning = runner.isOpen.value;
  const isPresenting = store.seating.isPresenting.value && !store.cloning.value;
  const analysis = store.isStale.value ? undefined : store.analysis.value;
  const cloning = analysis && store.cloning.value;
  const editsResult = isRunning && store.edited.value !== undefined;
  const source = useSourcePane(store, runner);
  const language = store.analysis.value?.language;
  const written = isRunning ? undefined : store.doc.value?.written;
  const hasTexts = source.isOpen || written !== undefined;
  const showsCode = hasTexts && !isRunning && !cloning && (language === "c" || language === "llvm");
  const chosenLoop = useSignal<LoopChoice | undefined>(undefined);
  const chooseLoop = (choice?: LoopChoice) => {
    chosenLoop.value = store.isReplaying.value ? undefined : choice;
  };
  const choice = chosenLoop.value;
  // Shares of the window's width, once the user has moved a splitter.
  const [textsShare, drawerShare] = [useSignal<number>(), useSignal<number>()];
  const hasDrawer = isRunning || (store.panel.value !== undefined && !!store.frame.value);
  const percent = (share?: number) => share && `${100 * share}vw`;

  useEffect(() => listenToPage(store, runner, camera), [store, runner, camera]);
  // On a phone a drawer opens below the screen.
  useEffect(() => {
    if (!isRunning) document.querySelector(".drawer")?.scrollIntoView({ block: "nearest" });
  }, [hasDrawer]);
  useSignalEffect(() => light(document, store.pointed.value));

  return (
    <ShownFrame.Provider value={store.lastFrame.value}>
      <header hidden={isPresenting}>
        <Header
          store={store}
          runner={runner}
          isEditing={source.isOpen}
          onToggleEditor={source.toggle}
        />
        <PipelineBar store={store} onChooseLoop={chooseLoop} />
      </header>
      <main
        class={isPresenting ? "presenting" : undefined}
        aria-busy={store.isBusy.value || runner.isBusy.value}
      >
        {!isPresenting && <Homework store={store} />}
        <div
          class="workspace"
          style={{ "--texts": percent(textsShare.value), "--drawer": percent(drawerShare.value) }}
        >
          <div class={store.isC.value || !source.isOpen ? "texts c" : "texts"} hidden={!hasTexts}>
            {written !== undefined && !source.isOpen && <Written store={store} text={written} />}
            <SourcePane
              store={store}
              isOpen={source.isOpen}
              visited={source.visited}
              onEdit={source.keepOpen}
              onChooseLoop={chooseLoop}
            />
            {showsCode && <CodePane store={store} runner={runner} />}
          </div>
          {hasTexts && (
            <Splitter
              name="the source"
              pane="left"
              share={textsShare.value ?? 0.25}
              limits={[0.12, 0.6]}
              onResize={(share) => {
                textsShare.value = share;
              }}
            />
          )}
          {editsResult && <AfterPane store={store} runner={runner} />}
          {cloning && analysis ? (
            <Cloner store={store} camera={camera} analysis={analysis} passes={cloning} />
          ) : (
            <>
              <Graphs store={store} runner={runner} camera={camera} onChooseLoop={chooseLoop}>
                <Status store={store} onVisit={source.visit} />
              </Graphs>
              {hasDrawer && (
                <Splitter
                  name="the details"
                  pane="right"
                  share={drawerShare.value ?? 0.3}
                  limits={[0.15, 0.6]}
                  onResize={(share) => {
                    drawerShare.value = share;
                  }}
                />
              )}
              {isRunning ? (
                <RunDrawer store={store} runner={runner} />
              ) : (
                <Panels store={store} camera={camera} onChooseLoop={chooseLoop} />
              )}
            </>
          )}
        </div>
        {!cloning && <Footing store={store} runner={runner} onVisit={source.visit} />}
        {!cloning &&
          (isRunning ? <RunBar runner={runner} /> : <Stepper store={store} runner={runner} />)}
      </main>
      {choice && analysis && (choice.function ?? analysis.function) === analysis.function && (
        <LoopDialog
          store={store}
          analysis={analysis}
          choice={choice}
          onClose={() => chooseLoop()}
        />
      )}
    </ShownFrame.Provider>
  );
}
