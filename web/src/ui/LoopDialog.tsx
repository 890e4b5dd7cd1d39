// What applies to one loop, and why the rest does not.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { detailsOf } from "../engine/client";
import type { LoopSurvey, PassInfo, RunResult } from "../engine/protocol";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";
import { passOf } from "./PipelineBar";
import { Prose } from "./Prose";

export interface LoopChoice {
  header: string;
  /** A pass chosen on the input starts the pipeline afresh. One chosen on the result extends it. */
  side: "input" | "after";
}

interface Props {
  store: Store;
  choice: LoopChoice;
  onClose(): void;
}

export function LoopDialog({ store, choice: { header, side }, onClose }: Props) {
  const analysis = store.analysis.value;
  const survey = useSignal<LoopSurvey | string>("Trying each pass…");
  useEffect(() => {
    if (!analysis) return;
    const job = { ...analysis.job, pipeline: side === "input" ? "" : analysis.job.pipeline };
    store.engine
      .call({ op: "loops", ...job })
      .then(
        ({ functions }) =>
          functions[0]?.loops.find((it) => it.header === header) ??
          "This is no longer a loop once all passes have run.",
      )
      .catch((error) => detailsOf(error).message)
      .then((found) => {
        survey.value = found;
      });
  }, [store, analysis, header, side, survey]);

  const apply = (pass: PassInfo) => {
    store.choose([...(side === "input" ? [] : (analysis?.passes ?? [])), passOf(pass, header)]);
    onClose();
  };
  const { collapsed } = store.view.value;
  const isCollapsed = collapsed.includes(header);
  const toggleCollapsed = () => {
    store.setView({
      collapsed: isCollapsed ? collapsed.filter((it) => it !== header) : [...collapsed, header],
    });
    onClose();
  };
  const found = survey.value;
  return (
    <Dialog title={`The loop at %${header}`} onClose={onClose}>
      <p>
        {typeof found === "string"
          ? found
          : side === "input"
            ? "Start again from the input, with:"
            : "After the passes so far, go on with:"}
      </p>
      <div class="cards single">
        {typeof found !== "string" &&
          store.knownPasses.value.map((pass, index) => (
            <Offer
              key={pass.name}
              pass={pass}
              result={found.passes[index]}
              onApply={() => apply(pass)}
            />
          ))}
      </div>
      <p>
        <button type="button" onClick={toggleCollapsed}>
          {isCollapsed ? "Expand this loop" : "Collapse this loop"}
        </button>
      </p>
    </Dialog>
  );
}

function Offer({ pass, result, onApply }: { pass: PassInfo; result?: RunResult; onApply(): void }) {
  if (result?.status === "applied") {
    return (
      <button type="button" onClick={onApply}>
        <strong>{pass.name}</strong> <span>{pass.summary}.</span>
      </button>
    );
  }
  return (
    <div class="unavailable">
      <strong>{pass.name}</strong>{" "}
      <span>
        <Prose
          text={
            result?.reason
              ? `Refused: ${result.reason.message}.`
              : "Nothing to do: the loop is in this form already."
          }
        />
      </span>
    </div>
  );
}
