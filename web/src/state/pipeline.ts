// A pipeline as the controls edit it. The page spells pipelines, and only the engine reads them.
import type { Engine } from "../engine/client";
import type { ArgumentValue } from "../engine/protocol";

export interface Pass {
  name: string;
  /** A word such as `last` is `true`. Names have no `%` and no quotes. */
  parameters: Record<string, ArgumentValue>;
  /** Left out, the pass visits every loop, or the whole function. */
  loop?: string;
  /** `name` is the text of a whole pipeline, which the engine has yet to read. */
  isUnread?: boolean;
}

/** No loop has the empty name, so the analysis picks one. */
export const FIRST_PASS: Pass = { name: "peel", parameters: { count: 1 }, loop: "" };

/** No name holds a quote, so one that was typed is dropped. */
const quoted = (name: string) => (/^[\w.$-]+$/.test(name) ? name : `"${name.replaceAll('"', "")}"`);

/** `line:12` stands for the innermost loop that has code from that line. */
export const namesLine = (loop: string) => /^line:\d+$/.test(loop);

export function spellArgument(value: Exclude<ArgumentValue, true>): string {
  if (typeof value === "number") return String(value);
  if (typeof value === "string") return quoted(value);
  return value.map((blockOrEdge) => [blockOrEdge].flat().map(quoted).join(":")).join("+");
}

export function spellPass({ name, parameters, loop }: Pass): string {
  const spelled = Object.entries(parameters).map(([key, value]) =>
    value === true ? key : `${key}=${spellArgument(value)}`,
  );
  if (loop !== undefined) spelled.push(`loop=${namesLine(loop) ? loop : quoted(loop)}`);
  return spelled.length > 0 ? `${name}<${spelled.join(";")}>` : name;
}

export const spellPipeline = (passes: readonly Pass[]) => passes.map(spellPass).join(",");

/** Holds the pipeline of a link or an attribute, so that it can be kept and shared before the engine has loaded. */
export const unread = (text: string): Pass[] =>
  text === "" ? [] : [{ name: text, parameters: {}, isUnread: true }];

export const hasUnread = (passes: readonly Pass[] = []) => passes.some((pass) => pass.isUnread);

/** A pass that makes no sense keeps its text for a name, and is refused when it is to run. */
export async function readPasses(engine: Engine, passes: Pass[]): Promise<Pass[]> {
  if (!hasUnread(passes)) return passes;
  const reply = await engine.call({ op: "pipeline", pipeline: spellPipeline(passes) });
  return reply.passes
    .filter(({ name }) => name !== "")
    .map(({ name, parameters, loop }) => ({ name, parameters, loop: loop ?? undefined }));
}
