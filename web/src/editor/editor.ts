import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { ErrorDetails } from "../engine/protocol";
import type { Pointed } from "../state/store";
import { dialectOf, SYNTAXES } from "./dialects";
import { highlighting } from "./highlighting";
import { names, setPointed } from "./names";

/** Past this many characters, the engine waits for a pause in the typing. */
const LARGE_TEXT = 50_000;
const PAUSE_MS = 400;

export class Editor {
  readonly #view: EditorView;
  /** The text as the store last had it. */
  #shared = "";
  #timer: number | undefined;

  constructor(parent: HTMLElement, label: string, onEdit: (text: string) => void) {
    const share = () => {
      this.#shared = this.#view.state.doc.toString();
      onEdit(this.#shared);
    };
    const listener = EditorView.updateListener.of(({ transactions, docChanged, state }) => {
      if (!docChanged) return;
      clearTimeout(this.#timer);
      if (transactions.every((it) => it.isUserEvent("open"))) return;
      this.#timer = setTimeout(share, state.doc.length > LARGE_TEXT ? PAUSE_MS : 0);
    });
    this.#view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder("Paste LLVM IR or SPIR-V assembly here."),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        highlighting,
        names,
        listener,
      ],
    });
  }

  setText(text: string): void {
    if (text === this.#shared) return;
    this.#shared = text;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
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

  goTo(error: ErrorDetails): void {
    this.#view.dispatch({
      selection: { anchor: this.#rangeOf(error)?.from ?? 0 },
      scrollIntoView: true,
    });
    this.#view.focus();
  }

  /** Scrolls to a function's definition, unless the user is at work in the text. */
  reveal(name: string): void {
    if (this.#view.hasFocus) return;
    const { doc } = this.#view.state;
    const from = SYNTAXES[dialectOf(doc)].findFunction(doc.toString(), name);
    if (from === undefined) return;
    this.#view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 120 }) });
  }

  point(pointed: Pointed | undefined): void {
    this.#view.dispatch({ effects: setPointed.of(pointed) });
  }

  destroy(): void {
    this.#view.destroy();
  }

  /** The engine counts characters, and the editor UTF-16 units. */
  #rangeOf({
    line,
    column = 1,
    length = 1,
  }: ErrorDetails): { from: number; to: number } | undefined {
    const { doc } = this.#view.state;
    if (line === undefined) return undefined;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const offsetOf = (characters: number) => from + [...text].slice(0, characters).join("").length;
    return { from: offsetOf(column - 1), to: offsetOf(column - 1 + length) };
  }
}
