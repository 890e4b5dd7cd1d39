import { defaultKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { ErrorDetails } from "../engine/protocol";
import type { Pointed } from "../graph/pointing";
import { SYNTAXES } from "./dialects";
import { dialect, highlighting } from "./highlighting";
import { historyMove } from "./history-keys";
import { lines, setPointedLine } from "./lines";
import { type LoopMark, loopMarks, setLoopMarks } from "./loop-marks";
import { names, setPointed } from "./names";

/** Past this many characters, the engine waits for a pause in the typing. */
const LARGE_TEXT = 50_000;
const PAUSE_MS = 400;

export type Place = Pick<ErrorDetails, "line" | "column" | "length">;

export type Role = "source" | "result";

export interface Listeners {
  /** A rewrite takes most of the text away at once. */
  onEdit(text: string, isRewrite: boolean): void;
  /** The editor has no history but the document's. */
  history: { undo(): void; redo(): void };
  /** The line is missing once the editor loses the focus. */
  onCursor?(line: number | undefined): void;
}

export class Editor {
  readonly #view: EditorView;
  /** The text as the store last had it. */
  #shared = "";
  #hasNews = false;
  #timer: number | undefined;

  constructor(parent: HTMLElement, role: Role, { onEdit, onCursor, history }: Listeners) {
    let isRewrite = false;
    const share = () => {
      clearTimeout(this.#timer);
      if (!this.#hasNews) return;
      [this.#shared, this.#hasNews] = [this.#view.state.doc.toString(), false];
      onEdit(this.#shared, isRewrite);
      isRewrite = false;
    };
    const listener = EditorView.updateListener.of(({ transactions, changes, state }) => {
      if (changes.empty) return;
      clearTimeout(this.#timer);
      this.#hasNews = !transactions.every((transaction) => transaction.isUserEvent("open"));
      let removed = 0;
      changes.iterChangedRanges((from, to) => {
        removed += to - from;
      });
      isRewrite ||= this.#hasNews && removed > changes.length / 2;
      if (state.doc.length > LARGE_TEXT) this.#timer = setTimeout(share, PAUSE_MS);
      // A timer would wait until the typed text is painted, and the engine can work meanwhile.
      else queueMicrotask(share);
    });
    const move = (event: KeyboardEvent | InputEvent) => {
      const way = historyMove(event);
      if (!way) return false;
      share();
      history[way]();
      return true;
    };
    const handlers = EditorView.domEventHandlers({ keydown: move, beforeinput: move, blur: share });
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
        handlers,
        keymap.of(defaultKeymap),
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
    const changes = changeBetween(this.#view.state.doc.toString(), text.replace(/\r\n?/g, "\n"));
    // After an undo, the cursor goes to what it changed.
    const { hasFocus } = this.#view;
    this.#view.dispatch({
      changes,
      selection: hasFocus ? { anchor: changes.from + changes.insert.length } : undefined,
      scrollIntoView: hasFocus,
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
    afterTyping(() => this.#view.dispatch({ effects: setPointed.of(pointed) }));
  }

  /** Lights a line. It is scrolled to, unless that would move the text under the user's hand. */
  pointAtLine(line: number | undefined): void {
    afterTyping(() => {
      const { state, dom, hasFocus } = this.#view;
      this.#view.dispatch({ effects: setPointedLine.of(line) });
      if (line && line <= state.doc.lines && !hasFocus && !dom.matches(":hover"))
        this.#view.dispatch({ effects: EditorView.scrollIntoView(state.doc.line(line).from) });
    });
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

/**
 * CodeMirror reads typed text in a microtask, and an update before that drops it. A pointer's event can
 * come so early, when the text moves under it.
 */
const afterTyping = (update: () => void) => queueMicrotask(update);

function changeBetween(old: string, text: string) {
  let [from, kept] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (from + kept < shorter && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}
