// The blocks and edges that `clone` is given: how clicks change them, and the pass that they make.
import type { Preset } from "../engine/protocol";
import type { Pass } from "../state/pipeline";

export type Edge = [from: string, to: string];
export type Sets = Omit<Preset, "name"> & { on?: string };

export const EDGE_SETS = ["incoming", "original", "copy"] as const;
export type EdgeSet = (typeof EDGE_SETS)[number];

export const NO_SETS: Sets = { blocks: [], incoming: [], original: [], copy: [] };

/** The sets that an internal edge is in after each click. */
const CYCLE: EdgeSet[][] = [[], ["original"], ["copy"], ["original", "copy"]];

const isSame = (a: Edge, b: Edge) => a[0] === b[0] && a[1] === b[1];

/** Undefined for an edge that does not end in the blocks, and so cannot be remapped. */
export function kindOf({ blocks }: Sets, [from, to]: Edge): "incoming" | "internal" | undefined {
  if (!blocks.includes(to)) return undefined;
  return blocks.includes(from) ? "internal" : "incoming";
}

export const setsWith = (sets: Sets, edge: Edge) =>
  EDGE_SETS.filter((set) => sets[set].some((member) => isSame(member, edge)));

/** No edge leads to the copy, so a new branch will. */
export const needsBranch = ({ incoming, original }: Sets) =>
  incoming.length + original.length === 0;

/** An edge that this turns into another kind leaves its set. */
export function toggleBlock(sets: Sets, name: string): Sets {
  const others = sets.blocks.filter((other) => other !== name);
  const next = { ...sets, blocks: sets.blocks.includes(name) ? others : [...others, name] };
  for (const set of EDGE_SETS) {
    const kind = set === "incoming" ? "incoming" : "internal";
    next[set] = sets[set].filter((edge) => kindOf(next, edge) === kind);
  }
  return next;
}

export function cycleEdge(sets: Sets, edge: Edge): Sets {
  const cycle: EdgeSet[][] = kindOf(sets, edge) === "incoming" ? [[], ["incoming"]] : CYCLE;
  const now = cycle.findIndex((members) => String(members) === String(setsWith(sets, edge)));
  const wanted = cycle[(now + 1) % cycle.length];
  const next = { ...sets };
  for (const set of EDGE_SETS) {
    const others = sets[set].filter((other) => !isSame(other, edge));
    next[set] = wanted?.includes(set) ? [...others, edge] : others;
  }
  return next;
}

/** Whatever the order of the clicks. */
export function haveSameMembers(a: Sets, b: Sets): boolean {
  const members = (list: (string | Edge)[]) =>
    String(list.map((member) => JSON.stringify(member)).sort());
  return (["blocks", ...EDGE_SETS] as const).every((set) => members(a[set]) === members(b[set]));
}

export function clonePass(sets: Sets): Pass {
  const parameters: Pass["parameters"] = { blocks: sets.blocks };
  for (const set of EDGE_SETS) if (sets[set].length > 0) parameters[set] = sets[set];
  if (sets.on && needsBranch(sets)) parameters.on = sets.on;
  return { name: "clone", parameters };
}

/** The parameters of `clone` are its sets. */
export const setsOf = (pass: Pass): Sets => ({ ...NO_SETS, on: "", ...pass.parameters });
