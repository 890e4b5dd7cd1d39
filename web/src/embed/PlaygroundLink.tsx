// The link to the same step in the playground. It loads after the first picture.
import { useMemo } from "preact/hooks";
import type { Frame } from "../state/frame";
import { packSource, writeLink } from "../state/link";
import type { Session } from "./session";

export function PlaygroundLink({
  session,
  frame,
  base,
}: {
  session: Session;
  frame: Frame;
  base: string;
}) {
  const { work } = frame.analysis;
  const source = useMemo(() => packSource(work.source), [work.source]);
  const saved = {
    work,
    position: frame.position,
    view: session.view.value,
    run: { isOpen: false },
    isExercise: session.exercise.isOn.value,
  };
  const url = URL.parse(base, document.baseURI);
  if (!url || !/^(https?|file):$/.test(url.protocol)) return null;
  url.hash = writeLink(saved, { source });
  return (
    <a href={url.href} target="_blank" rel="noopener">
      Playground ↗
    </a>
  );
}
