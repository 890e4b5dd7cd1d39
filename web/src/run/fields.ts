// A field for each of a function's arguments and globals, or of a shader's inputs. What is typed stays with its name.
import type { Engine } from "../engine/client";
import type { Dialect, RunReply } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import type { Arguments } from "../state/document";

/** A function's parameters, and an example word for each of them and of its other inputs. */
export interface Signature extends Pick<RunReply, "parameters" | "arguments" | "globals"> {
  language: Dialect;
}

/** It does not depend on the arguments, so a slip in one takes no field away. */
export async function signatureOf(engine: Engine, analysis: Analysis): Promise<Signature> {
  const { source, dump, language, function: name } = analysis;
  const example = await engine.call({ op: "run", source, dump, function: name, steps: 1 });
  const { parameters, globals } = example;
  return { language, parameters, globals, arguments: example.arguments };
}

export interface Field {
  /** A parameter's type and name, or what stands before the `=` in a word such as `@n=5`. */
  key: string;
  label: string;
  value: string;
  isParameter: boolean;
}

/** The key for the inputs and globals that have none of their own. */
const OTHERS = "@";

const isSetting = (key: string) => key === "seed" || (key.startsWith("@") && key !== OTHERS);

/** From the words that `run` takes. They give parameters by position, and leave out what is zero. */
export function argumentsFromWords(words: string[]): Arguments {
  const entries = words.map((word, index) => {
    const [key = "", value] = word.split(/=(.*)/s, 2);
    return value !== undefined && isSetting(key) ? [key, value] : [index, word];
  });
  return Object.fromEntries([...entries, [OTHERS, "0"]]);
}

export function fieldsOf(signature: Signature, given: Arguments = {}): Field[] {
  const { parameters, language } = signature;
  const isShader = language === "spirv";
  const examples: Arguments = {
    ...Object.fromEntries(signature.globals),
    ...argumentsFromWords(signature.arguments),
  };
  const fields = parameters.map((key, index) => {
    const value = given[key] ?? given[index] ?? examples[index] ?? "";
    return { key, label: key, value, isParameter: true };
  });
  // A shader has a field for each input that it reads. Elsewhere, a counterexample may set more globals.
  const added = Object.keys(given).filter((key) => !isShader || key === "seed");
  // What a counterexample does not set is zero in a shader, and elsewhere as it is declared.
  const unset = given[OTHERS] && (isShader ? given[OTHERS] : "");
  for (const key of new Set([...Object.keys(examples), ...added].filter(isSetting))) {
    const value = given[key] ?? unset ?? examples[key] ?? "";
    fields.push({ key, label: isShader ? key.replace(/^@/, "") : key, value, isParameter: false });
  }
  return fields;
}

export const wordsOf = (fields: Field[]) =>
  fields
    .filter(({ value, isParameter }) => isParameter || value.trim() !== "")
    .map(({ key, value, isParameter }) => (isParameter ? value : `${key}=${value}`));

/** A parameter that an edit has taken away keeps its value, in case it comes back. */
export function withTyped(given: Arguments = {}, fields: Field[], key: string, value: string) {
  const named = Object.entries(given).filter(([key]) => !/^\d+$/.test(key) && key !== OTHERS);
  const shown = fields.map((field) => [field.key, field.value]);
  return Object.fromEntries([...named, ...shown, [key, value]]);
}
