import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { Camera } from "../graph/camera";
import { light } from "../graph/pointing";
import type { Store } from "../state/store";
import { Graphs } from "./Graphs";
import { Header } from "./Header";
import { listenToPage } from "./input";
import { type LoopChoice, LoopDialog } from "./LoopDialog";
import { Panels } from "./Panels";
import { PipelineBar } from "./PipelineBar";
import { SourcePane } from "./SourcePane";
import { Status } from "./Status";
import { Stepper } from "./Stepper";

export function Playground({ store }: { store: Store }) {
  const camera = useMemo(() => new Camera(), []);
  const isEditing = useSignal(false);
  const errorVisits = useSignal(0);
  const chosenLoop = useSignal<LoopChoice | undefined>(undefined);
  const chooseLoop = (choice?: LoopChoice) => {
    chosenLoop.value = choice;
  };
  const visitError = () => {
    isEditing.value = true;
    errorVisits.value += 1;
  };

  useEffect(() => listenToPage(store, camera), [store, camera]);
  useSignalEffect(() => light(document, store.pointed.value));
  useSignalEffect(() => {
    if (store.error.value?.line !== undefined) isEditing.value = true;
  });

  return (
    <>
      <header>
        <Header store={store} isEditing={isEditing} />
        <PipelineBar store={store} onChooseLoop={chooseLoop} />
      </header>
      <main>
        <div class="workspace">
          <SourcePane store={store} isOpen={isEditing.value} errorVisits={errorVisits} />
          <div class="stage">
            <Graphs store={store} camera={camera} onChooseLoop={chooseLoop} />
            <Status store={store} onVisitError={visitError} />
          </div>
          <Panels store={store} camera={camera} onChooseLoop={chooseLoop} />
        </div>
        <Stepper store={store} />
      </main>
      {chosenLoop.value && (
        <LoopDialog store={store} choice={chosenLoop.value} onClose={() => chooseLoop()} />
      )}
    </>
  );
}
