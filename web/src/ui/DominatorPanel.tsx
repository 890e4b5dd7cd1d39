// The dominator tree in Details. The block last pointed at has its dominators and its frontier laid over the graph.
import { type ReadonlySignal, useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Trees } from "../engine/protocol";
import { Drawings } from "../exhibit/Drawings";
import { dominanceOf, overlay } from "../graph/dominance";
import type { Pointed } from "../graph/pointing";
import { theme } from "../state/theme";
import { Prose } from "./Prose";

interface Props {
  trees: Trees;
  pointed: ReadonlySignal<Pointed | undefined>;
  /** For a tree that is too large to draw. */
  children: ComponentChildren;
}

const listed = (names: string[]) =>
  names.length > 6
    ? `${names.length} blocks`
    : names.map((name) => `\`${name}\``).join(", ") || "none";

export function DominatorPanel({ trees, pointed, children }: Props) {
  const chosen = useSignal("");
  useSignalEffect(() => {
    const name = pointed.value?.name;
    if (
      name &&
      document.querySelector(
        `.after [data-block="${CSS.escape(name)}"], .panel .tree [data-name="${CSS.escape(name)}"]`,
      )
    )
      chosen.value = name;
  });
  const dominance = dominanceOf(trees, chosen.value);
  useEffect(() => dominance && overlay(dominance), [trees, chosen.value]);
  const text = dominance
    ? `\`${chosen.value}\` is dominated by (green): ${listed(dominance.dominator)}. It dominates (shaded): ${listed(dominance.dominated)}. Its frontier (purple): ${listed(dominance.frontier)}.`
    : "Point at a block, here or in the graph, to see its dominators and its frontier.";
  return (
    <>
      <h3>Dominator tree</h3>
      {trees.drawing ? <Drawings drawings={[trees.drawing]} theme={theme.value} /> : children}
      <p class="dominance">
        <Prose text={text} />
      </p>
    </>
  );
}
