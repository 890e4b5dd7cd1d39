// What the editor knows about each language. The engine, not this, decides what is valid.
import type { Text } from "@codemirror/state";
import type { Dialect } from "../engine/protocol";

interface Syntax {
  /** Matches a line that no other language would have. */
  sign: RegExp;
  comments: { line: string; block?: { open: string; close: string } };
  /** Each token takes the tag of the first pattern that matches it. */
  tokens: [pattern: RegExp, tag: string | null][];
  /** Where the function that the engine calls `name` is defined, as an offset. */
  findFunction(text: string, name: string): number | undefined;
}

const llvm: Syntax = {
  sign: /^\s*(define|declare|target|source_filename)\s/,
  comments: { line: ";" },
  tokens: [
    [/^;.*/, "comment"],
    [/^([\w.$-]+|"[^"]*"):/, "labelName"],
    [/^%([\w.$-]+|"[^"]*")/, "variableName"],
    [/^@([\w.$-]+|"[^"]*")/, "className"],
    [/^[!#][\w.$-]*/, "meta"],
    [/^c?"[^"]*"?/, "string"],
    [/^(-?\d[\w.+-]*|(true|false|null|undef|poison|zeroinitializer)\b)/, "number"],
    [/^(i\d+|ptr|void|half|float|double|label|token|metadata)\b/, "typeName"],
    [/^[a-z_][\w.]*/, "keyword"],
  ],
  findFunction: (text, name) =>
    [...text.matchAll(/^define[^@\n]*@(?:"([^"]*)"|([^(\n]*))\(/gm)].find(
      ([, quoted, bare]) => (quoted ?? bare) === name,
    )?.index,
};

const spirv: Syntax = {
  sign: /^\s*(%\w+\s*=\s*)?Op[A-Z]/,
  comments: { line: ";" },
  tokens: [
    [/^;.*/, "comment"],
    [/^%\w+(?=\s*=\s*Op(Label|Function)\b)/, "labelName"],
    [/^%\w+/, "variableName"],
    [/^"(\\.|[^"\\])*"?/, "string"],
    [/^-?\d[\w.+-]*/, "number"],
    [/^Op[A-Z]\w*/, "keyword"],
    [/^\w+/, "typeName"],
  ],
  findFunction(text, name) {
    // A function goes by its debug name or its entry point's name, if it has one.
    const namings = text.matchAll(/^[ \t]*Op(?:Name|EntryPoint +\w+) +%(\w+) +"([^"(]*)/gm);
    const ids = [
      name,
      ...[...namings].filter((naming) => naming[2] === name).map((naming) => naming[1]),
    ];
    return [...text.matchAll(/^[ \t]*%(\w+) += +OpFunction\b/gm)].find(([, id]) => ids.includes(id))
      ?.index;
  },
};

const C_TYPES = "void|char|short|int|long|float|double|signed|unsigned|bool|_Bool|\\w+_t";
const C_QUALIFIERS = "const|volatile|restrict|static|extern|inline|struct|union|enum|typedef";
const C_STATEMENTS = "if|else|for|while|do|switch|case|default|break|continue|goto|return|sizeof";

const c: Syntax = {
  sign: new RegExp(`^\\s*(#\\s*(include|define)\\b|/[/*]|(${C_TYPES}|${C_QUALIFIERS})\\s)`),
  comments: { line: "//", block: { open: "/*", close: "*/" } },
  tokens: [
    [/^\/\/.*/, "comment"],
    [/^#\s*(include.*|\w+)/, "meta"],
    [/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])*'?)/, "string"],
    [/^(\.?\d[\w.]*|(true|false|NULL)\b)/, "number"],
    [new RegExp(`^(${C_TYPES}|${C_QUALIFIERS})\\b`), "typeName"],
    [new RegExp(`^(${C_STATEMENTS})\\b`), "keyword"],
    [/^\w+(?=\()/, "className"],
    [/^\w+/, null],
  ],
  findFunction: (text, name) =>
    [...text.matchAll(/\b(\w+)\s*\([^;{}()]*\)\s*\{/g)].find((match) => match[1] === name)?.index,
};

export const SYNTAXES: Record<Dialect, Syntax> = { llvm, spirv, c };

/** This runs on every key press, so it does not read a long text to its end. */
const LINES_SEARCHED = 500;

/** The first telling line decides, so that a mistake elsewhere does not change the colours. */
export function dialectOf(text: Text): Dialect {
  for (const line of text.iterLines(1, Math.min(text.lines, LINES_SEARCHED) + 1)) {
    if (spirv.sign.test(line)) return "spirv";
    if (llvm.sign.test(line)) break;
    if (c.sign.test(line)) return "c";
  }
  return "llvm";
}
