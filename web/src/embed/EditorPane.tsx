// What an embed loads when the reader starts to edit.
import { useLayoutEffect } from "preact/hooks";
import { useEditor } from "../editor/useEditor";
import style from "../style/source.css?text";
import type { Session } from "./session";
import { adopt } from "./sheets";

export function EditorPane({ session, root }: { session: Session; root: ShadowRoot }) {
  useLayoutEffect(() => adopt(root, style), [root]);
  const { holder } = useEditor<HTMLDivElement>(
    {
      role: "source",
      onEdit: (text) => session.edit(text),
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
    <div
      ref={holder}
      class="source"
      data-lines-of-c={session.frame.value?.analysis.language === "c"}
    />
  );
}
