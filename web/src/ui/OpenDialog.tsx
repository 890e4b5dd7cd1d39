// Opens a file, or one of the programs that this browser has kept.
import { useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import { Recipes } from "../replay/Recipes";
import type { Doc } from "../state/document";
import { shortName } from "../state/forms";
import { readPasses } from "../state/pipeline";
import { forgetRecentPrograms, recentPrograms } from "../state/recent";
import type { Store } from "../state/store";
import { Dialog } from "./Dialog";
import { useAnswer } from "./useAnswer";

interface Props {
  store: Store;
  onPickFile(): void;
  onClose(): void;
}

const LONGEST_PREVIEW = 2000;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Text that was opened and never read still has the last program's function name. */
const titleOf = ({ work }: Doc) => (work.origin ? undefined : work.function) ?? "Untitled";

function Summary({ engine, doc: { work, edited } }: { engine: Engine; doc: Doc }) {
  const passes = useAnswer(() => readPasses(engine, work.passes), [work]).value ?? work.passes;
  return <>{[...passes.map(shortName), ...(edited ? ["an edited result"] : [])].join(", ")}</>;
}

export function OpenDialog({ store, onPickFile, onClose }: Props) {
  const [programs, setPrograms] = useState(recentPrograms);
  const forget = () => {
    if (!confirm("Remove all recent programs from this browser?")) return;
    forgetRecentPrograms();
    setPrograms([]);
  };
  return (
    <Dialog title="Open" onClose={onClose}>
      <p>
        <button type="button" class="primary" onClick={onPickFile}>
          Choose a file…
        </button>{" "}
        C, LLVM IR or SPIR-V. You can also drop one on the page, or paste a program or a link.
      </p>
      <Recipes />
      <div class="heading">
        <h3>Recent programs</h3>
        {programs.length > 0 && (
          <button type="button" onClick={forget}>
            Forget them
          </button>
        )}
      </div>
      {programs.length === 0 && <p>What you type, paste or open is kept here, in this browser.</p>}
      <div class="cards recent">
        {programs.map(({ time, saved }, index) => (
          <button
            type="button"
            key={index}
            onClick={() => {
              store.openLink(saved);
              onClose();
            }}
          >
            <strong>{titleOf(saved.doc)}</strong>{" "}
            <span>
              {WHEN.format(time)}
              <br /> <Summary engine={store.engine} doc={saved.doc} />
            </span>
            <code>{saved.doc.work.source.slice(0, LONGEST_PREVIEW).trim()}</code>
          </button>
        ))}
      </div>
    </Dialog>
  );
}
