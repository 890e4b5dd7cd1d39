// What an embed loads when the reader starts to edit.
import { useLayoutEffect } from "preact/hooks";
import { useEditor } from "../editor/useEditor";
import { functionToShow, loopsOf } from "../state/analysis";
import style from "../style/source.css?text";
import { loopLabel } from "../ui/loop-label";
import type { Session } from "./session";
import { adopt } from "./sheets";

export function EditorPane({ session, root }: { session: Session; root: ShadowRoot }) {
  useLayoutEffect(() => adopt(root, style), [root]);
  const { holder } = useEditor<HTMLDivElement>(
    {
      role: "source",
      history: session,
      onEdit: (text, isRewrite) => session.edit(text, isRewrite),
      effects: [
        (editor) => editor.setText(session.source.value ?? ""),
        (editor) => editor.showError(session.error.value?.side ? undefined : session.error.value),
        (editor) => editor.point(session.pointed.value),
        (editor) => editor.pointAtLine(session.pointedLine.value),
      ],
    },
    [session],
  );
  return (
    <div class="source editing" data-lines-of-c={session.analysis.value?.language === "c"}>
      <Aim session={session} />
      <div ref={holder} />
    </div>
  );
}

/** No header has the empty name. */
const EVERY_LOOP = "";
const SEVERAL_LOOPS = " ";

/** The function and the loop that the passes work on. */
function Aim({ session }: { session: Session }) {
  const analysis = session.analysis.value;
  if (!analysis) return null;
  const { functions, waiting } = analysis;
  const loops = loopsOf(functionToShow(analysis, analysis.function));
  const named = new Set(analysis.passes.flatMap(({ loop }) => loop ?? []));
  const [aimed = EVERY_LOOP] = named.size > 1 ? [SEVERAL_LOOPS] : named;
  return (
    <fieldset
      class="bar"
      disabled={analysis.source !== session.source.value && session.isStale.value}
    >
      <select
        aria-label="Function"
        value={analysis.function}
        onChange={({ currentTarget }) => session.aimAt(currentTarget.value, undefined)}
      >
        {functions.map(({ name, demangled }) => (
          <option key={name} value={name}>
            {demangled ?? `@${name}`}
          </option>
        ))}
      </select>
      <select
        aria-label="Loop"
        value={waiting.length > 0 ? "gone" : aimed}
        onChange={({ currentTarget }) =>
          session.aimAt(analysis.function, currentTarget.value || undefined)
        }
      >
        {loops.map((loop) => (
          <option key={loop.name} value={loop.name}>
            {loopLabel(analysis, loop, loops)}
          </option>
        ))}
        {aimed === SEVERAL_LOOPS && (
          <option disabled value={SEVERAL_LOOPS}>
            one for each pass
          </option>
        )}
        <option value={EVERY_LOOP}>every loop</option>
        {waiting.length > 0 && <option disabled>gone</option>}
      </select>
    </fieldset>
  );
}

export { WaitingPasses } from "../ui/WaitingPasses";
