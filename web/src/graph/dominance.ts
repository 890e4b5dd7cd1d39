// Lays one block's dominators, subtree and frontier over a graph, and over the drawing of the tree.
import type { Trees } from "../engine/protocol";

const ROLES = ["dominator", "dominated", "frontier"] as const;

export type Dominance = Record<(typeof ROLES)[number], string[]>;

/** Undefined if no block that can be reached has this name. */
export function dominanceOf(
  { dominators: nodes, frontiers }: Trees,
  name: string,
): Dominance | undefined {
  const index = nodes.findIndex((node) => node.name === name);
  const own = nodes[index];
  if (!own) return undefined;
  // The nodes are in preorder, so the path from the root is the last node of each lesser depth.
  const path: string[] = [];
  for (const node of nodes.slice(0, index)) path[node.depth - 1] = node.name;
  const later = nodes.slice(index + 1);
  const end = later.findIndex(({ depth }) => depth <= own.depth);
  return {
    dominator: path.slice(0, own.depth - 1),
    dominated: later.slice(0, end < 0 ? undefined : end).map((node) => node.name),
    frontier: frontiers[index] ?? [],
  };
}

/** Returns a function that takes it away again. */
export function overlay(dominance: Dominance): () => void {
  const blocks = document.querySelectorAll<SVGGElement>(
    ".after [data-block], .panel .tree [data-name]",
  );
  const added = [...blocks].flatMap((block) => {
    const name = block.dataset.block ?? block.dataset.name ?? "";
    const roles = ROLES.filter(
      (role) => dominance[role].includes(name) && !block.classList.contains(role),
    );
    block.classList.add(...roles);
    return roles.map((role) => () => block.classList.remove(role));
  });
  return () => {
    for (const remove of added) remove();
  };
}
