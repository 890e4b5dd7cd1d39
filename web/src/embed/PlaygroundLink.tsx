// The link to the same step in the playground.
import type { Frame } from "../state/frame";
import { writeLink } from "../state/link";
import { landingAt } from "../state/position";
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
  const { source, dump, function: name, passes } = frame.analysis;
  const saved = {
    doc: { work: { source, dump, function: name, passes }, task: session.doc.value?.task },
    landing: landingAt(frame.analysis, frame.position),
    view: session.view.value,
    isExercise: session.exercise.isOn.value,
  };
  const url = URL.parse(base, document.baseURI);
  if (!url || !/^(https?|file):$/.test(url.protocol)) return null;
  url.hash = writeLink(saved);
  return (
    <a href={url.href} target="_blank" rel="noopener">
      Playground ↗
    </a>
  );
}
