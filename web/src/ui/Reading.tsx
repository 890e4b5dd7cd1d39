// How the text was read: which dump of a log, and what was mended or assumed.
import type { Place } from "../editor/editor";
import type { Store } from "../state/store";
import { Prose } from "./Prose";

export function Reading({ store, onVisit }: { store: Store; onVisit(place: Place): void }) {
  const analysis = store.analysisOfText.value;
  if (!analysis) return null;
  if (analysis.replay) return <LeftOut faults={analysis.replay.faults} />;
  const { dumps, mended } = analysis;
  // The menu says which dump was read.
  const repairs = analysis.repairs
    .filter(({ code }) => code !== "dump" || dumps.length < 2)
    .sort((a, b) => a.line - b.line);
  if (dumps.length < 2 && repairs.length === 0) return null;
  // A dump that cannot be read has no analysis, but stays chosen beside its error.
  const dump = store.work.value?.dump ?? analysis.dump;
  return (
    <section class="reading" aria-label="How the text was read">
      {dumps.length > 1 && (
        <select
          aria-label="Dump"
          value={dump}
          onChange={(event) => store.chooseDump(Number(event.currentTarget.value))}
        >
          {dumps.map((title, index) => (
            <option key={index} value={index + 1}>
              Dump {index + 1} of {dumps.length}: {title}
            </option>
          ))}
        </select>
      )}
      {dumps.length > 1 && (
        <button
          type="button"
          onClick={() => store.replay({ source: analysis.source, function: analysis.function })}
        >
          Replay the log
        </button>
      )}
      {repairs.length > 0 && (
        <details>
          <summary>
            {repairs.length} {repairs.length === 1 ? "repair" : "repairs"}
          </summary>
          <div class="repairs">
            <header>
              <p>To read this text, Loopscope:</p>
              {mended !== null && (
                <button
                  type="button"
                  title="Replace the source by the mended C, in which you can change what was assumed"
                  onClick={() => store.takeOver(mended)}
                >
                  Put these in the source
                </button>
              )}
            </header>
            <ul>
              {repairs.map(({ line, message }, index) => (
                <li key={index}>
                  <button type="button" onClick={() => onVisit({ line })}>
                    Line {line}
                  </button>{" "}
                  <span>
                    <Prose text={message} />
                  </span>
                </li>
              ))}
            </ul>
          </div>
        </details>
      )}
    </section>
  );
}

function LeftOut({ faults }: { faults: string[] }) {
  if (faults.length === 0) return null;
  return (
    <section class="reading" aria-label="How the text was read">
      <details>
        <summary>Some dumps are left out</summary>
        <p class="repairs">
          <Prose text={faults.join(" ")} />
        </p>
      </details>
    </section>
  );
}
