// Starts and ends editing the result by hand, and says what an edited one was made from.
import type { Analysis } from "../state/analysis";
import { shortName } from "../state/forms";
import { spellPipeline } from "../state/pipeline";
import type { Store } from "../state/store";
import { Prose } from "../ui/Prose";

export function EditedResultControls({ store, analysis }: { store: Store; analysis: Analysis }) {
  const edited = store.doc.value?.edited;
  const { passes } = analysis;
  const keep = (text: string) => store.editResult(analysis, text);
  if (!edited)
    return (
      <p>
        <button type="button" onClick={() => keep(analysis.trace.output)}>
          Edit the result by hand
        </button>
      </p>
    );
  const isSetAside = !store.edited.value;
  const hasOtherPasses = spellPipeline(edited.from.passes) !== spellPipeline(passes);
  const earlier = edited.from.passes.map((pass) => `\`${shortName(pass)}\``).join(", ");
  return (
    <div class="edited">
      {isSetAside ? (
        <p>
          The result that you edited belongs to an earlier source or another function, so it is set
          aside.
        </p>
      ) : (
        hasOtherPasses && (
          <p>
            <Prose
              text={`After is your edited result of ${earlier}, and not that of the passes above.`}
            />
          </p>
        )
      )}
      <p>
        {isSetAside && (
          <>
            <button type="button" onClick={() => store.returnToEdited()}>
              Go back to it
            </button>{" "}
            <button type="button" onClick={() => keep(edited.text)}>
              Compare it with this source
            </button>{" "}
          </>
        )}
        <button type="button" onClick={() => store.change({ edited: undefined })}>
          Discard my edits
        </button>
      </p>
    </div>
  );
}
