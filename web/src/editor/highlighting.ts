// Colours the text in whichever language it is written.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, StateField } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Dialect } from "../engine/protocol";
import { dialectOf, SYNTAXES } from "./dialects";

function languageFor(name: Dialect) {
  const { comments, tokens } = SYNTAXES[name];
  const { block } = comments;
  return StreamLanguage.define({
    languageData: { commentTokens: comments },
    startState: () => ({ isInComment: false }),
    token(stream, state) {
      if (block && (state.isInComment || stream.match(block.open))) {
        state.isInComment = !stream.skipTo(block.close);
        if (state.isInComment) stream.skipToEnd();
        else stream.match(block.close);
        return "comment";
      }
      const rule = tokens.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
}

const language = new Compartment();

export const dialect = StateField.define<Dialect>({
  create: ({ doc }) => dialectOf(doc),
  update: (last, { docChanged, newDoc }) => (docChanged ? dialectOf(newDoc) : last),
});

const followText = EditorState.transactionExtender.of(({ docChanged, startState, newDoc }) => {
  if (!docChanged) return null;
  const next = dialectOf(newDoc);
  return next === startState.field(dialect)
    ? null
    : { effects: language.reconfigure(languageFor(next)) };
});

const style = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], class: "ir-comment" },
  { tag: [tags.labelName, tags.className], class: "ir-label" },
  { tag: [tags.number, tags.string], class: "ir-constant" },
  { tag: tags.typeName, class: "ir-type" },
  { tag: tags.keyword, class: "ir-keyword" },
]);

export const highlighting = [
  dialect,
  language.of(languageFor("llvm")),
  followText,
  syntaxHighlighting(style),
];
