// The conditions that could be unswitched, with their costs. A click takes another one.
import type { CandidateRow } from "../engine/protocol";
import type { Frame } from "../state/frame";
import type { Pass } from "../state/pipeline";
import type { Landing } from "../state/position";
import { Name, Prose } from "../ui/Prose";

type Rerun = (passes: Pass[], landing: Landing) => void;

interface Props {
  onRerun: Rerun;
  frame: Frame;
  budget: number;
  rows: CandidateRow[];
}

export function Candidates({ onRerun, frame: { analysis, step, position }, budget, rows }: Props) {
  const { steps, results } = analysis.trace;
  const run = step && results[step.result];
  if (!run) return null;
  const rerun = (parameters: Pass["parameters"]) => {
    const pass = { name: "unswitch", parameters, loop: run.loop ?? undefined };
    onRerun([...analysis.passes.slice(0, run.pass), pass], { phase: step.phase });
  };
  const isNamed = analysis.passes[run.pass]?.parameters.on !== undefined;
  const canChoose = !isNamed && rows.some(({ on }) => on !== null);
  // The checklist is about the first round.
  const isFirstRound =
    steps.findIndex((other) => other.result === step.result && other.phase === step.phase) ===
    position.step;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th scope="col">Condition</th>
            <th scope="col">Cost</th>
            <th scope="col">Verdict</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => {
            const on = canChoose ? row.on : null;
            const choose = on === null ? undefined : () => rerun({ on });
            return <Row key={index} row={row} onChoose={choose} />;
          })}
        </tbody>
      </table>
      {run.checklist.map(
        ({ condition, detail }) =>
          isFirstRound &&
          detail && (
            <p key={condition} class="holds">
              <strong>✓</strong> {condition} <Prose text={detail} />
            </p>
          ),
      )}
      <p class="hint">
        Cost is growth in code; the budget is {budget}.{" "}
        {canChoose && rows.length > 1 && "Click a row to unswitch on it."}
        {isNamed && (
          <button type="button" class="show" onClick={() => rerun({})}>
            Show all candidates
          </button>
        )}
      </p>
    </>
  );
}

function Row({ row, onChoose }: { row: CandidateRow; onChoose?(): void }) {
  const { block, form, growth, multiplier, isChosen, isBarred, isTrivial, why } = row;
  const condition = row.condition.replaceAll("`", "");
  const verdict = isBarred ? "✗ Ruled out" : isTrivial ? "Trivial" : "Not trivial";
  return (
    // The button serves the keyboard: its click reaches the row.
    <tr class={onChoose && "choosable"} aria-current={isChosen} onClick={onChoose}>
      <th scope="row">
        {onChoose ? (
          <button type="button" aria-label={`Unswitch on ${condition}`}>
            <code>{condition}</code>
          </button>
        ) : (
          <Prose text={row.condition} />
        )}{" "}
        <small>
          {form} in <Name name={block} />
        </small>
      </th>
      <td>
        {multiplier > 1 && growth > 0 && `${growth} × ${multiplier} = `}
        {growth * multiplier}
      </td>
      <td class={isBarred ? "fails" : "holds"}>
        {isChosen && <strong>✓ Chosen. </strong>}
        {isBarred ? <strong>{verdict}</strong> : verdict}: <Prose text={why} />.
      </td>
    </tr>
  );
}
