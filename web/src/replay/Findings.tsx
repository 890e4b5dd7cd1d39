// What goes with a step of another compiler: the check's verdict, and the ways on to our own passes.
import { detailsOf, type Engine } from "../engine/client";
import type { BlameReply } from "../engine/protocol";
import { SIGNS } from "../run/Verdict";
import { type Frame, withTrace } from "../state/frame";
import { FIRST_PASS, unread } from "../state/pipeline";
import type { Store } from "../state/store";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";

function Found({ found }: { found: BlameReply }) {
  const words = found.arguments?.length ? `. Arguments: \`${found.arguments.join(" ")}\`` : "";
  return (
    <span class={`check ${found.verdict}`}>
      {SIGNS[found.verdict]} <Prose text={found.summary + words} />
    </span>
  );
}

/** Two files are checked at once. A log has too many dumps for that. */
export function FilesVerdict({ engine, frame }: { engine: Engine; frame: Frame }) {
  const { replay, job } = frame.analysis;
  const ask = () => (replay?.isOfFiles ? engine.call({ op: "blame", ...job }) : undefined);
  const { value, error } = useAnswer(ask, [job]);
  if (!replay?.isOfFiles) return null;
  const waiting = error ? `Not checked: ${error}` : "Checking one against the other…";
  return value ? <Found found={value} /> : <Prose text={waiting} />;
}

export function Findings({ store, frame }: { store: Store; frame: Frame }) {
  const { analysis, position } = frame;
  const replayed = frame.details?.replayed ?? frame.step?.replayed;
  const blame = store.blame.value;
  const tryOurs = async () => {
    const { engine } = store;
    const step = frame.step && position.step;
    const ask = () =>
      engine.call({ op: "export", format: "input", trace: analysis.trace.trace, step });
    try {
      const { text: source } = await withTrace(engine, analysis, ask);
      const passes = replayed?.ours ? unread(replayed.ours) : [FIRST_PASS];
      store.branchOff({ source, function: analysis.function, passes });
    } catch (error) {
      store.notice.value = detailsOf(error).message;
    }
  };
  const input =
    replayed?.isOwnInput === false ? "the last whole dump before this" : "this pass’s input";
  return (
    <p class="finished">
      <button type="button" class="show" title={`On ${input}. Undo returns.`} onClick={tryOurs}>
        {replayed?.ours ? (
          <Prose text={`Step through our \`${replayed.ours.replace(/<.*/, "")}\``} />
        ) : (
          "Try our passes on Before"
        )}
      </button>{" "}
      <FilesVerdict engine={store.checker} frame={frame} />
      {blame?.analysis === analysis && <Found found={blame.found} />}
    </p>
  );
}
