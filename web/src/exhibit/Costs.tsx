// What the passes up to one have earned. It takes three runs, so it is asked for only when it is on show.
import { fieldsOf, signatureOf, wordsOf } from "../run/fields";
import type { Analysis } from "../state/analysis";
import { spellPipeline } from "../state/pipeline";
import type { Workbench } from "../state/workbench";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { Locality } from "./Locality";
import { TableView } from "./TableView";

interface Props {
  workbench: Workbench;
  analysis: Analysis;
  pass: number;
  /** Left out, those that the user has given will do, or else the engine's own. */
  words?: string[];
}

export function Costs({ workbench, analysis, pass, words }: Props) {
  const { meter } = workbench;
  const given = workbench.doc.value?.arguments;
  const ask = async () => {
    const pipeline = spellPipeline(analysis.passes.slice(0, pass + 1));
    const used = words ?? (given && wordsOf(fieldsOf(await signatureOf(meter, analysis), given)));
    return meter.call({ op: "costs", ...analysis.job, pipeline, arguments: used });
  };
  const rest = workbench.isGuest ? undefined : () => meter.rest();
  const { value, error } = useAnswer(ask, [analysis, pass, words ?? given], rest);
  return (
    <div class="earnings" aria-busy={!value && !error}>
      {value ? (
        <TableView table={value.table}>
          <Locality arrays={value.locality} />
        </TableView>
      ) : (
        <p>
          <Prose text={error ? `Not measured: ${error}` : "Running three versions…"} />
        </p>
      )}
    </div>
  );
}
