// A button in the gutter beside each line on which a loop starts.
import { RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { GutterMarker, gutter } from "@codemirror/view";

export interface LoopMark {
  line: number;
  onClick(): void;
}

export const setLoopMarks = StateEffect.define<LoopMark[]>();

class LoopButton extends GutterMarker {
  constructor(private readonly mark: LoopMark) {
    super();
  }

  override toDOM(): Node {
    // The editor hides its gutters from screen readers. The keyboard has the Loop menu.
    return Object.assign(document.createElement("button"), {
      type: "button",
      tabIndex: -1,
      textContent: "↻",
      title: `Transform the loop on line ${this.mark.line}`,
      onclick: this.mark.onClick,
    });
  }
}

/** Of several loops on one line, the first is marked. Its dialog offers the others. */
function buttonsFor(marks: LoopMark[], doc: Text): RangeSet<GutterMarker> {
  const firstOnLine = new Map(marks.toReversed().map((mark) => [mark.line, mark]));
  const buttons = [...firstOnLine.values()]
    .filter(({ line }) => line <= doc.lines)
    .map((mark) => new LoopButton(mark).range(doc.line(mark.line).from));
  return RangeSet.of(buttons, true);
}

const buttons = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(last, { effects, newDoc, changes }) {
    const marks = effects.findLast((effect) => effect.is(setLoopMarks))?.value;
    return marks ? buttonsFor(marks, newDoc) : last.map(changes);
  },
});

export const loopMarks = [
  buttons,
  gutter({ class: "loop-marks", markers: ({ state }) => state.field(buttons) }),
];
