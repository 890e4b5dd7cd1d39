// Takes the names in passes through an edit of the source.
import { detailsOf, type Engine } from "../engine/client";
import type { ArgumentValue, Followed } from "../engine/protocol";
import type { Work } from "./document";
import type { Pass } from "./pipeline";

/** Every string in an argument is the name of a block or a value. */
function withNames<T extends ArgumentValue>(value: T, replace: (name: string) => string): T {
  if (Array.isArray(value)) return value.map((member) => withNames(member, replace)) as T;
  return typeof value === "string" ? (replace(value) as T) : value;
}

/** Undefined if `rename` says that one of its blocks or values is gone. A loop that is gone gets the empty name. */
function renamed(pass: Pass, rename: (name: string) => string | null): Pass | undefined {
  let isWhole = true;
  const replace = (old: string) => {
    const name = rename(old);
    isWhole &&= name !== null;
    return name ?? "";
  };
  const parameters = Object.entries(pass.parameters).map(([key, value]) => [
    key,
    withNames(value, replace),
  ]);
  const loop = pass.loop && (rename(pass.loop) ?? "");
  return isWhole
    ? { name: pass.name, parameters: Object.fromEntries(parameters), loop }
    : undefined;
}

export interface FollowedPasses extends Omit<Followed, "names"> {
  passes: (Pass | undefined)[];
}

/** `passes` name things in the work's `namedIn`. Without that, nothing has changed. */
export async function follow(engine: Engine, work: Work, passes: Pass[]): Promise<FollowedPasses> {
  const { source, namedIn, dump } = work;
  const unchanged = {
    function: work.function ?? null,
    isReplaced: false,
    passes,
  };
  if (namedIn === undefined) return unchanged;
  const names: string[] = [];
  for (const pass of passes) renamed(pass, (name) => String(names.push(name)));
  try {
    const request = { before: namedIn, after: source, dump, function: work.function, names };
    const reply = await engine.call({ op: "follow", ...request });
    const rename = (name: string) => reply.names[names.indexOf(name)] ?? null;
    return { ...reply, passes: passes.map((pass) => renamed(pass, rename)) };
  } catch (error) {
    // A link can hold a text that could never be read.
    if (detailsOf(error).side === "before") return unchanged;
    throw error;
  }
}
