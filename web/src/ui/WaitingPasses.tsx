// Says which passes an edit has left with nothing to work on.
import { shortName } from "../state/forms";
import type { Pass } from "../state/pipeline";
import type { Workbench } from "../state/workbench";
import { Prose } from "./Prose";

const lossOf = (pass: Pass) =>
  `\`${shortName(pass)}\` is left out: ${pass.loop === undefined ? "a block or value that it names" : "its loop"} is gone.`;

export function WaitingPasses({ workbench }: { workbench: Workbench }) {
  const analysis = workbench.frame.value?.analysis;
  if (!analysis?.waiting.length) return null;
  return (
    <div class="message error" role="alert">
      <span>
        <Prose
          text={`${analysis.waiting.map(lossOf).join(" ")} It runs again if that comes back.`}
        />
      </span>
      <button type="button" onClick={() => workbench.choose(analysis.passes)}>
        Drop it
      </button>
    </div>
  );
}
