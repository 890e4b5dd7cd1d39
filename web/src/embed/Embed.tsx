// A compact stepper: a bar, the graphs, what is said about the step, and the way on.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Code } from "../code/Code";
import type { Theme } from "../engine/protocol";
import { ExhibitPane } from "../exhibit/ExhibitPane";
import { Camera } from "../graph/camera";
import { lineAt } from "../graph/lines";
import { isSame, light, pointedAt } from "../graph/pointing";
import { Key } from "../stage/Key";
import { seatsOn } from "../stage/Stage";
import { isForced as isForcedPass } from "../state/forcing";
import { TaskBar } from "../task/TaskBar";
import { ErrorText } from "../ui/ErrorText";
import { ShownFrame } from "../ui/Prose";
import { Forced } from "./Forced";
import { watchTheme } from "./host-theme";
import { Panes } from "./Panes";
import { PlaygroundLink } from "./PlaygroundLink";
import { Printed } from "./Printed";
import type { Session } from "./session";
import { Telling } from "./Telling";
import { useLazy } from "./useLazy";

interface Props {
  session: Session;
  root: ShadowRoot;
}

export function Embed({ session, root }: Props) {
  const camera = useMemo(() => new Camera(session), [session]);
  const [hostTheme, showsSource] = [
    useSignal<Theme>("light"),
    useSignal(session.settings.peek()?.goal !== undefined),
  ];
  const wantsCode = useSignal<boolean | undefined>(undefined);
  useLayoutEffect(
    () =>
      watchTheme(root.host, (theme) => {
        hostTheme.value = theme;
      }),
    [root],
  );
  useSignalEffect(() => light(root, session.pointed.value));

  const [settings, error] = [session.settings.value, session.error.value];
  const frame = session.loadError.value ? undefined : session.frame.value;
  const theme =
    settings?.theme === "dark" || settings?.theme === "light" ? settings.theme : hostTheme.value;
  const task = session.doc.value?.task;
  const isEditing = showsSource.value && settings?.editable === true;
  // The editor is larger than all the rest of the script.
  const editor = useLazy(() => import("./EditorPane"), isEditing);
  const showsCode = wantsCode.value ?? settings?.result === true;
  const offersCode = settings?.result || session.analysis.value?.language === "c";
  const isForced = frame?.analysis.passes.some(isForcedPass) ?? false;
  const showsBefore = seatsOn(session).before !== "closed";
  // Until there is something to show, the fallback stays.
  if (!frame && !error) return null;

  const point = ({ target }: Event) => {
    const pointed = pointedAt(target, root);
    if (!isSame(pointed, session.pointed.value)) session.pointed.value = pointed;
    session.pointedLine.value = lineAt(target);
  };
  return (
    <ShownFrame.Provider value={session.lastFrame.value}>
      <section
        class="embed"
        data-theme={theme}
        aria-label={`Loopscope: ${frame?.analysis.job.pipeline || "the input"}`}
        aria-busy={session.isBusy.value}
        tabIndex={-1}
        onKeyDown={(event) => handleKey(event, session, camera)}
        onPointerOver={point}
        onFocusIn={point}
      >
        <div class="bar menu">
          <code class="chip">
            {frame?.analysis.job.pipeline ||
              settings?.pipeline ||
              (frame?.analysis.replay ? "replay" : "input")}
          </code>
          <span class="spacer" />
          <button
            type="button"
            aria-pressed={showsSource.value}
            onClick={() => {
              showsSource.value = !showsSource.value;
            }}
          >
            {settings?.editable ? "Edit" : "Source"}
          </button>
          {offersCode && (
            <button
              type="button"
              aria-pressed={showsCode}
              onClick={() => {
                wantsCode.value = !showsCode;
              }}
            >
              As C
            </button>
          )}
          {frame?.step && (
            <button
              type="button"
              aria-pressed={showsBefore}
              onClick={() =>
                showsBefore
                  ? session.seating.closeBefore()
                  : session.seating.showBefore(frame.step?.exhibit?.kind)
              }
            >
              Before
            </button>
          )}
          <button
            type="button"
            title="Show the whole function. Ctrl and the wheel zoom; drag to pan."
            onClick={() => camera.toggleAll()}
          >
            Fit
          </button>
          {settings?.playground && (
            <span class="link">
              {frame && (
                <PlaygroundLink session={session} frame={frame} base={settings.playground} />
              )}
            </span>
          )}
        </div>
        {task && <TaskBar engine={session.meter} task={task} analysis={frame?.analysis} />}
        <div class="workspace">
          {(showsSource.value || showsCode) && (
            <div class="texts">
              {isEditing && editor && <editor.EditorPane session={session} root={root} />}
              {showsSource.value && !(isEditing && editor) && <Listing session={session} />}
              {showsCode && (
                <Code workbench={session} pointedLine={session.pointedLine} theme={theme} />
              )}
            </div>
          )}
          <Panes session={session} camera={camera} theme={theme}>
            <div class="status">
              {error && (
                <p class="message error" role="alert">
                  <ErrorText error={error} isInText={error.side === undefined} />
                  {error.code === "engine-failure" && (
                    <button type="button" onClick={session.retry}>
                      Try again
                    </button>
                  )}
                </p>
              )}
              {editor && <editor.WaitingPasses workbench={session} />}
            </div>
          </Panes>
        </div>
        <div class="footing">
          <Key picture={frame?.after} theme={theme} />
        </div>
        {frame && isForced && <Forced session={session} frame={frame} />}
        {frame ? (
          <Telling session={session} frame={frame} />
        ) : (
          isEditing && <div class="telling blank" />
        )}
      </section>
      {frame && (
        <Printed frame={frame}>
          <ExhibitPane workbench={session} frame={frame} theme="light" />
        </Printed>
      )}
    </ShownFrame.Provider>
  );
}

function Listing({ session }: { session: Session }) {
  const isC = session.analysis.value?.language === "c";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre class="source" data-lines-of-c={isC} tabIndex={0}>
      {session.source.value?.split("\n").map((line, index) => (
        <span
          key={index}
          data-line={index + 1}
          class={isC && session.pointedLine.value === index + 1 ? "pointed-line" : undefined}
        >
          {line}
          {"\n"}
        </span>
      ))}
    </pre>
  );
}

function handleKey(event: KeyboardEvent, session: Session, camera: Camera): void {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  const hasOwnKeys = target instanceof Element && target.closest("input, select, .texts");
  if (hasOwnKeys || ctrlKey || metaKey || altKey) return;
  const actions: Record<string, () => unknown> = {
    ArrowLeft: session.previous,
    ArrowRight: session.next,
    Home: () => session.go({ step: 0 }),
    End: () => session.go({ step: Infinity }),
    "+": camera.zoomIn,
    "=": camera.zoomIn,
    "-": camera.zoomOut,
  };
  if (!actions[key]) return;
  event.preventDefault();
  actions[key]();
}
