import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { ErrorDetails } from "../engine/protocol";
import type { Pointed } from "../graph/pointing";
import { SYNTAXES } from "./dialects";
import { dialect, highlighting } from "./highlighting";
import { lines, setPointedLine } from "./lines";
import { type LoopMark, loopMarks, setLoopMarks } from "./loop-marks";
import { names, setPointed } from "./names";

/** Past this many characters, the engine waits for a pause in the typing. */
const LARGE_TEXT = 50_000;
const PAUSE_MS = 400;

export type Place = Pick<ErrorDetails, "line" | "column" | "length">;

export type Role = "source" | "result";

export interface Listeners {
  onEdit(text: string): void;
  /** The line is missing once the editor loses the focus. */
  onCursor?(line: number | undefined): void;
}

export class Editor {
  readonly #view: EditorView;
  /** The text as the store last had it. */
  #shared = "";
  #timer: number | undefined;

  constructor(parent: HTMLElement, role: Role, { onEdit, onCursor }: Listeners) {
    const share = () => {
      this.#shared = this.#view.state.doc.toString();
      onEdit(this.#shared);
    };
    const listener = EditorView.updateListener.of(({ transactions, docChanged, state }) => {
      if (!docChanged) return;
      clearTimeout(this.#timer);
      if (transactions.every((it) => it.isUserEvent("open"))) return;
      if (state.doc.length > LARGE_TEXT) this.#timer = setTimeout(share, PAUSE_MS);
      // A timer would wait until the typed text is painted, and the engine can work meanwhile.
      else queueMicrotask(share);
    });
    const cursorListener = EditorView.updateListener.of(({ selectionSet, focusChanged, view }) => {
      if (!selectionSet && !focusChanged) return;
      const { doc, selection } = view.state;
      onCursor?.(view.hasFocus ? doc.lineAt(selection.main.head).number : undefined);
    });
    this.#view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        lintGutter(),
        loopMarks,
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder("Paste C, LLVM IR or SPIR-V assembly here."),
        EditorView.contentAttributes.compute([dialect], (state) => ({
          "aria-label": `${state.field(dialect) === "c" ? "C" : "IR"} ${role}`,
          tabindex: "0",
        })),
        highlighting,
        names,
        lines,
        listener,
        cursorListener,
      ],
    });
  }

  setText(text: string): void {
    if (text === this.#shared) return;
    this.#shared = text;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      effects: setLoopMarks.of([]),
      userEvent: "open",
    });
  }

  showError(error: ErrorDetails | undefined): void {
    const range = error && this.#rangeOf(error);
    const diagnostics: Diagnostic[] = range
      ? [{ ...range, severity: "error", message: error.message }]
      : [];
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  goTo(place: Place): void {
    const anchor = this.#rangeOf(place)?.from ?? 0;
    this.#view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "center" }),
    });
    this.#view.focus();
  }

  /** Scrolls to a function's definition. */
  reveal(name: string): void {
    const { state } = this.#view;
    const from = SYNTAXES[state.field(dialect)].findFunction(state.doc.toString(), name);
    if (from !== undefined) this.revealLine(state.doc.lineAt(from).number);
  }

  /** Scrolls to a line, unless the user is at work in the text. */
  revealLine(line: number): void {
    const { state, hasFocus, dom } = this.#view;
    if (hasFocus || line > state.doc.lines) return;
    const { from } = state.doc.line(line);
    const yMargin = Math.min(120, dom.clientHeight / 4);
    this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin }) });
  }

  point(pointed: Pointed | undefined): void {
    this.#view.dispatch({ effects: setPointed.of(pointed) });
  }

  /** Lights a line. It is scrolled to, unless that would move the text under the user's hand. */
  pointAtLine(line: number | undefined): void {
    const { state, dom, hasFocus } = this.#view;
    this.#view.dispatch({ effects: setPointedLine.of(line) });
    if (line && line <= state.doc.lines && !hasFocus && !dom.matches(":hover"))
      this.#view.dispatch({ effects: EditorView.scrollIntoView(state.doc.line(line).from) });
  }

  markLoops(marks: LoopMark[]): void {
    this.#view.dispatch({ effects: setLoopMarks.of(marks) });
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** The engine counts characters, and the editor UTF-16 units. */
  #rangeOf({ line, column = 1, length = 1 }: Place): { from: number; to: number } | undefined {
    const { doc } = this.#view.state;
    if (line === undefined) return undefined;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const offsetOf = (characters: number) => from + [...text].slice(0, characters).join("").length;
    return { from: offsetOf(column - 1), to: offsetOf(column - 1 + length) };
  }
}
