// The function as C, at the step on show. It is for the playground and for an embed.
import { type ReadonlySignal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { detailsOf } from "../engine/client";
import type { CodeLine, CodeReply, Theme } from "../engine/protocol";
import { light } from "../graph/pointing";
import { hasSourceLines } from "../state/analysis";
import { type Frame, withTrace } from "../state/frame";
import { whenChanged } from "../state/latest";
import type { Workbench } from "../state/workbench";
import { Prose } from "../ui/Prose";

interface Props {
  workbench: Workbench;
  pointedLine: ReadonlySignal<number | undefined>;
  theme: Theme;
  /** Buttons for its bar. */
  children?: ComponentChildren;
}

type Written = { frame: Frame } & ({ code: CodeReply } | { obstacle: string });

/** The step whose result may be shown. None is the input. An exercise must not give its answer away. */
export function stepShown({ step, position, questions }: Frame): number | undefined {
  const isUnfinished = questions || (position.part ?? Infinity) + 1 < (step?.parts.length ?? 0);
  const index = position.step - (isUnfinished ? 1 : 0);
  return step && index >= 0 ? index : undefined;
}

function useCode(workbench: Workbench): Written | undefined {
  const written = useSignal<Written | undefined>(undefined);
  useLayoutEffect(
    () =>
      whenChanged(
        () => workbench.frame.value,
        async (frame) => {
          // The picture is painted first.
          await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
          const { engine } = workbench;
          const { trace } = frame.analysis.trace;
          const ask = () => engine.call({ op: "code", trace, step: stepShown(frame) });
          written.value = { frame, code: await withTrace(engine, frame.analysis, ask) };
        },
        (frame, error) => {
          written.value = { frame, obstacle: detailsOf(error).message };
        },
      ),
    [workbench],
  );
  return workbench.isStale.value ? undefined : written.value;
}

export function Code({ workbench, pointedLine, theme, children }: Props) {
  const written = useCode(workbench);
  const listing = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (!listing.current) return;
    light(listing.current, workbench.pointed.peek());
    revealChanges(listing.current);
  }, [written]);

  const code = written && "code" in written ? written.code : undefined;
  const isBehind = code?.isCurrent === false;
  const hasLinesOfC =
    written?.frame.analysis.source === workbench.work.value?.source &&
    hasSourceLines(written?.frame.analysis);
  return (
    <section
      class="code"
      aria-label="Result as C"
      aria-busy={written?.frame !== workbench.frame.value}
    >
      <div class="bar">
        <h2>As C</h2>
        <span class="spacer" />
        {code && children}
      </div>
      {written && "obstacle" in written && (
        <p>
          <Prose text={`${written.obstacle}.`} />
        </p>
      )}
      {code && (
        <pre
          ref={listing}
          class="cfg"
          data-theme={theme}
          data-behind={isBehind}
          data-lines-of-c={hasLinesOfC}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
        >
          {code.lines.map((line, index) => (
            <Line
              key={index}
              line={line}
              isPointedAt={hasLinesOfC && line.line === pointedLine.value}
            />
          ))}
        </pre>
      )}
      {isBehind && <p>The IR is broken at this step, so this is its last whole state.</p>}
    </section>
  );
}

function Line({ line, isPointedAt }: { line: CodeLine; isPointedAt: boolean }) {
  const classes = [
    line.copy && `copy-${line.copy}`,
    line.isChanged && "changed",
    isPointedAt && "pointed-line",
  ];
  return (
    <span
      class={["line", ...classes].filter(Boolean).join(" ")}
      style={{ "--depth": line.depth }}
      data-line={line.line ?? undefined}
      data-name={line.block ?? undefined}
    >
      {"  ".repeat(line.depth)}
      {line.spans.map(({ text, name, family }, index) =>
        name === undefined ? (
          text
        ) : (
          <span key={index} data-name={name} data-family={family}>
            {text}
          </span>
        ),
      )}
      {"\n"}
    </span>
  );
}

/** Scrolls only the listing, and never the page around an embed. */
function revealChanges(listing: HTMLElement): void {
  const changed = [...listing.querySelectorAll<HTMLElement>(".changed")];
  const [first, last] = [changed[0], changed.at(-1)];
  if (!first || !last) return;
  const least = last.offsetTop + last.offsetHeight - listing.clientHeight;
  listing.scrollTop = Math.min(first.offsetTop, Math.max(least, listing.scrollTop));
}
