// Says which passes an edit has left with nothing to work on.
import { shortName } from "../state/forms";
import type { Pass } from "../state/pipeline";
import type { Workbench } from "../state/workbench";
import { Prose } from "./Prose";

function lossOf(passes: Pass[]): string {
  const names = new Intl.ListFormat("en").format(passes.map((pass) => `\`${shortName(pass)}\``));
  const what = passes.every((pass) => pass.loop !== undefined) ? "loop" : "block or value";
  return passes.length === 1
    ? `${names} is left out: its ${what} is gone. It runs again if that comes back.`
    : `${names} are left out: their ${what} is gone. They run again if that comes back.`;
}

export function WaitingPasses({ workbench }: { workbench: Workbench }) {
  const analysis = workbench.frame.value?.analysis;
  if (!analysis?.waiting.length) return null;
  return (
    <div class="message error" role="alert">
      <span>
        <Prose text={lossOf(analysis.waiting)} />
      </span>
      <button type="button" onClick={() => workbench.choose(analysis.passes)}>
        {analysis.waiting.length === 1 ? "Drop it" : "Drop them"}
      </button>
    </div>
  );
}
