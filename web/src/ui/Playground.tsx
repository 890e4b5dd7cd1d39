import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { Cloner } from "../cloner/Cloner";
import { CodePane } from "../code/CodePane";
import { ExhibitPane } from "../exhibit/ExhibitPane";
import { Camera } from "../graph/camera";
import { light } from "../graph/pointing";
import { AfterPane } from "../run/AfterPane";
import { RunBar } from "../run/RunBar";
import { RunDrawer } from "../run/RunDrawer";
import { Runner } from "../run/runner";
import type { Store } from "../state/store";
import { theme } from "../state/theme";
import { Graphs } from "./Graphs";
import { Header } from "./Header";
import { listenToPage } from "./input";
import { type LoopChoice, LoopDialog } from "./LoopDialog";
import { Panels } from "./Panels";
import { PipelineBar } from "./PipelineBar";
import { ShownFrame } from "./Prose";
import { RuleBar } from "./RuleBar";
import { SourcePane } from "./SourcePane";
import { Status } from "./Status";
import { Stepper } from "./Stepper";
import { useSourcePane } from "./useSourcePane";

export function Playground({ store }: { store: Store }) {
  const camera = useMemo(() => new Camera(), []);
  const runner = useMemo(() => new Runner(store), [store]);
  const isRunning = runner.isOpen.value;
  const frame = store.frame.value;
  const analysis = store.isStale.value ? undefined : store.analysis.value;
  const cloning = analysis && store.cloning.value;
  const editsResult = isRunning && store.edited.value !== undefined;
  const source = useSourcePane(store, runner);
  const language = store.analysis.value?.language;
  const showsCode =
    source.isOpen && !isRunning && !cloning && (language === "c" || language === "llvm");
  const chosenLoop = useSignal<LoopChoice | undefined>(undefined);
  const chooseLoop = (choice?: LoopChoice) => {
    chosenLoop.value = choice;
  };
  const choice = chosenLoop.value;

  useEffect(() => listenToPage(store, runner, camera), [store, runner, camera]);
  useSignalEffect(() => light(document, store.pointed.value));

  return (
    <ShownFrame.Provider value={store.lastFrame.value}>
      <header>
        <Header
          store={store}
          runner={runner}
          isEditing={source.isOpen}
          onToggleEditor={source.toggle}
        />
        <PipelineBar store={store} onChooseLoop={chooseLoop} />
      </header>
      <main aria-busy={store.isBusy.value || runner.isBusy.value}>
        <div class="workspace">
          <div class={store.isC.value ? "texts c" : "texts"} hidden={!source.isOpen}>
            <SourcePane
              store={store}
              isOpen={source.isOpen}
              visited={source.visited}
              onEdit={source.keepOpen}
              onChooseLoop={chooseLoop}
            />
            {showsCode && <CodePane store={store} runner={runner} />}
          </div>
          {editsResult && <AfterPane store={store} runner={runner} />}
          {cloning && analysis ? (
            <Cloner store={store} camera={camera} analysis={analysis} passes={cloning} />
          ) : (
            <>
              <div class="stage">
                <Graphs store={store} runner={runner} camera={camera} onChooseLoop={chooseLoop} />
                {!isRunning && frame && !store.error.value && (
                  <ExhibitPane
                    theme={theme.value}
                    frame={frame}
                    onRerun={(passes, landing) => store.choose(passes, landing)}
                  />
                )}
                <Status store={store} onVisit={source.visit} />
              </div>
              {isRunning ? (
                <RunDrawer store={store} runner={runner} />
              ) : (
                <Panels store={store} camera={camera} onChooseLoop={chooseLoop} />
              )}
            </>
          )}
        </div>
        {/* It would give the verdict away. */}
        {!cloning && !store.exercise.isOn.value && <RuleBar store={store} runner={runner} />}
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
