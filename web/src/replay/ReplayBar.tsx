// In the place of the pipeline's menus: what can be asked of a log, or of two files.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { detailsOf } from "../engine/client";
import type { Analysis } from "../state/analysis";
import { type Replay, withFilesSwapped } from "../state/replay";
import type { Store } from "../state/store";
import { FunctionMenu } from "../ui/FunctionMenu";

interface Props {
  store: Store;
  analysis: Analysis;
  replay: Replay;
}

export function ReplayBar({ store, analysis, replay }: Props) {
  const { source } = analysis;
  const functions = replay.choices.map((choice) => ({ ...choice, hasLoop: choice.seemsToLoop }));
  return (
    <>
      <FunctionMenu
        functions={functions}
        chosen={analysis.function}
        onChoose={(name) => store.replay({ source, function: name })}
      />
      {replay.isOfFiles ? (
        <button
          type="button"
          onClick={() =>
            store.replay({ source: withFilesSwapped(source), function: analysis.function })
          }
        >
          Swap before and after
        </button>
      ) : (
        <>
          <label class="transform">
            <span>Pass</span>
            <input
              type="search"
              placeholder="Search by name"
              value={store.passSought.value}
              onInput={(event) => store.seekPass(event.currentTarget.value)}
            />
          </label>
          <Blame store={store} analysis={analysis} />
        </>
      )}
    </>
  );
}

function Blame({ store, analysis }: Omit<Props, "replay">) {
  const isAsked = useSignal(false);
  const { checker } = store;
  useEffect(() => () => isAsked.peek() && checker.rest(), [analysis]);
  const find = async () => {
    if (isAsked.value) return checker.rest();
    isAsked.value = true;
    try {
      const found = await checker.call({ op: "blame", ...analysis.job });
      store.blame.value = { analysis, found };
      const step = analysis.trace.steps.findIndex(
        ({ replayed }) => replayed && replayed.dump >= (found.dump ?? Infinity),
      );
      if (step >= 0) store.go({ step });
    } catch (error) {
      const { code, message } = detailsOf(error);
      if (code !== "cancelled") store.notice.value = message;
    }
    isAsked.value = false;
  };
  const percent = Math.round(100 * (checker.progress.value ?? 0));
  return (
    <button type="button" title="Run each dump against the one before" onClick={find}>
      {isAsked.value ? `Stop checking (${percent}%)` : "Find the pass that broke it"}
    </button>
  );
}
