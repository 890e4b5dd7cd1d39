// Colours the text in whichever language it is written.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Dialect } from "../engine/protocol";
import { dialectOf, SYNTAXES } from "./dialects";

const languageFor = (dialect: Dialect) =>
  StreamLanguage.define({
    languageData: { commentTokens: { line: ";" } },
    token(stream) {
      const rule = SYNTAXES[dialect].tokens.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });

const language = new Compartment();

const followText = EditorState.transactionExtender.of(({ docChanged, startState, newDoc }) => {
  if (!docChanged) return null;
  const dialect = dialectOf(newDoc);
  return dialect === dialectOf(startState.doc)
    ? null
    : { effects: language.reconfigure(languageFor(dialect)) };
});

const style = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], class: "ir-comment" },
  { tag: [tags.labelName, tags.className], class: "ir-label" },
  { tag: [tags.number, tags.string], class: "ir-constant" },
  { tag: tags.typeName, class: "ir-type" },
  { tag: tags.keyword, class: "ir-keyword" },
]);

export const highlighting = [
  language.of(languageFor("llvm")),
  followText,
  syntaxHighlighting(style),
];
