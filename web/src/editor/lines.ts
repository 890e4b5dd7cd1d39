// Makes the lines of C take part in pointing.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { dialect } from "./highlighting";

export const setPointedLine = StateEffect.define<number | undefined>();

const pointedLine = StateField.define<number | undefined>({
  create: () => undefined,
  update: (line, { effects }) =>
    effects.reduce((last, effect) => (effect.is(setPointedLine) ? effect.value : last), line),
});

const numbered = EditorView.decorations.of(({ state, viewport }) => {
  if (state.field(dialect) !== "c") return Decoration.none;
  const marks = [];
  const last = state.doc.lineAt(viewport.to).number;
  for (let line = state.doc.lineAt(viewport.from).number; line <= last; line++) {
    const mark = Decoration.line({
      class: line === state.field(pointedLine) ? "pointed-line" : "",
      attributes: { "data-line": String(line) },
    });
    marks.push(mark.range(state.doc.line(line).from));
  }
  return Decoration.set(marks);
});

export const lines = [pointedLine, numbered];
