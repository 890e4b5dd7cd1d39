// What an embed loads when the reader starts to edit.
import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import style from "../style/source.css?text";
import type { Session } from "./session";
import { adopt } from "./sheets";

export function EditorPane({ session, root }: { session: Session; root: ShadowRoot }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!holder.current) return;
    adopt(root, style);
    const editor = new Editor(holder.current, "source", { onEdit: (text) => session.edit(text) });
    const stops = [
      effect(() => editor.setText(session.source.value ?? "")),
      effect(() => editor.showError(session.error.value?.side ? undefined : session.error.value)),
      effect(() => editor.point(session.pointed.value)),
      effect(() => editor.pointAtLine(session.pointedLine.value)),
      () => editor.destroy(),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [session, root]);
  return (
    <div
      ref={holder}
      class="source"
      data-lines-of-c={session.frame.value?.analysis.language === "c"}
    />
  );
}
