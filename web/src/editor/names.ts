// Makes the editor's local names take part in pointing.
import { StateEffect } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { Pointed } from "../graph/pointing";
import { dialect } from "./highlighting";

export const setPointed = StateEffect.define<Pointed | undefined>();

export const names = ViewPlugin.fromClass(
  class {
    pointed: Pointed | undefined;
    marks: DecorationSet;
    decorator = new MatchDecorator({
      regexp: /%([\w.$-]+)|%"([^"]*)"|^([\w.$-]+)(?=:)/g,
      decoration: ([, bare, quoted, label], view) => {
        // In C, `%` is an operator.
        if (view.state.field(dialect) === "c") return null;
        const name = bare ?? quoted ?? label ?? "";
        const lighting =
          name === this.pointed?.name ? "lit" : name === this.pointed?.family ? "kin" : "";
        return Decoration.mark({ class: lighting, attributes: { "data-name": name } });
      },
    });

    constructor(view: EditorView) {
      this.marks = this.decorator.createDeco(view);
    }

    update(update: ViewUpdate) {
      const effect = update.transactions
        .flatMap(({ effects }) => effects)
        .findLast((effect) => effect.is(setPointed));
      if (effect) this.pointed = effect.value;
      this.marks = effect
        ? this.decorator.createDeco(update.view)
        : this.decorator.updateDeco(update, this.marks);
    }
  },
  { decorations: ({ marks }) => marks },
);
