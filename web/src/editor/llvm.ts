// Highlighting for LLVM IR. The engine, not this, decides what is valid.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const RULES: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [/^([\w.$-]+|"[^"]*"):/, "labelName"],
  [/^%([\w.$-]+|"[^"]*")/, "variableName"],
  [/^@([\w.$-]+|"[^"]*")/, "className"],
  [/^[!#][\w.$-]*/, "meta"],
  [/^c?"[^"]*"?/, "string"],
  [/^(-?\d[\w.+-]*|(true|false|null|undef|poison|zeroinitializer)\b)/, "number"],
  [/^(i\d+|ptr|void|half|float|double|label|token|metadata)\b/, "typeName"],
  [/^[a-z_][\w.]*/, "keyword"],
];

const language = StreamLanguage.define({
  languageData: { commentTokens: { line: ";" } },
  token(stream) {
    const rule = RULES.find(([pattern]) => stream.match(pattern));
    if (!rule) stream.next();
    return rule?.[1] ?? null;
  },
});

const style = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], class: "ir-comment" },
  { tag: [tags.labelName, tags.className], class: "ir-label" },
  { tag: [tags.number, tags.string], class: "ir-constant" },
  { tag: tags.typeName, class: "ir-type" },
  { tag: tags.keyword, class: "ir-keyword" },
]);

export const llvm = [language, syntaxHighlighting(style)];
