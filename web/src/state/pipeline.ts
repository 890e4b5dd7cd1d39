// A pipeline as the controls edit it, and as the engine and links spell it.

export interface Pass {
  name: string;
  /** Each value as it is spelled, quotes and all. A word such as `last` is `true`. */
  parameters: Record<string, string | true>;
  /** Left out, the pass visits every loop, or the whole function. */
  loop?: string;
}

/** No loop has the empty name, so the analysis picks one. */
export const FIRST_PASS: Pass = { name: "peel", parameters: { count: "1" }, loop: "" };

/** No name holds a quote, so one that was typed is dropped. */
export const quoted = (name: string) =>
  /^[\w.$-]+$/.test(name) ? name : `"${name.replaceAll('"', "")}"`;

/** `line:12` stands for the innermost loop that has code from that line. */
export const namesLine = (loop: string) => /^line:\d+$/.test(loop);

export const unquoted = (text: string) => text.replaceAll('"', "");

export const splitOutsideQuotes = (text: string, separator: "," | ";" | "+" | ":"): string[] =>
  text.match(new RegExp(`(?:"[^"]*"?|[^"${separator}])+`, "g")) ?? [];

/** The empty string for a word, and for a parameter that is left out. */
export function parameterOf({ parameters }: Pass, key: string): string {
  const value = parameters[key];
  return typeof value === "string" ? value : "";
}

export function spellPass({ name, parameters, loop }: Pass): string {
  const spelled = Object.entries(parameters).map(([key, value]) =>
    value === true ? key : `${key}=${value}`,
  );
  if (loop !== undefined) spelled.push(`loop=${namesLine(loop) ? loop : quoted(loop)}`);
  return spelled.length > 0 ? `${name}<${spelled.join(";")}>` : name;
}

export const spellPipeline = (passes: readonly Pass[]) => passes.map(spellPass).join(",");

/** Reads what `spellPass` wrote. The engine judges whether it makes sense. */
export function readPass(text: string): Pass {
  const [, name = "", inside = ""] = text.trim().match(/^([^<]*)<?(.*?)>?$/s) ?? [];
  const entries = splitOutsideQuotes(inside, ";").map((it): [string, string | true] => {
    const sign = it.indexOf("=");
    return sign < 0 ? [it, true] : [it.slice(0, sign), it.slice(sign + 1)];
  });
  const { loop, ...parameters } = Object.fromEntries(entries);
  return { name, parameters, loop: typeof loop === "string" ? unquoted(loop) : undefined };
}

export const readPipeline = (text: string) => splitOutsideQuotes(text, ",").map(readPass);
