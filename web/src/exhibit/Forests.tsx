// The loops of one nest before and after a round of unswitching, as boxes within boxes.
import type { TreeNode } from "../engine/protocol";
import { Name } from "../ui/Prose";

interface NestedLoop {
  name: string;
  parent: string | undefined;
  children: NestedLoop[];
}

/** Every loop, in the same order, linked to its parent and its children. */
function linked(nodes: TreeNode[]): NestedLoop[] {
  const path: { depth: number; loop: NestedLoop }[] = [];
  return nodes.map(({ name, depth }) => {
    while ((path.at(-1)?.depth ?? 0) >= depth) path.pop();
    const parent = path.at(-1)?.loop;
    const loop: NestedLoop = { name, parent: parent?.name, children: [] };
    parent?.children.push(loop);
    path.push({ depth, loop });
    return loop;
  });
}

type Fate = (loop: NestedLoop) => string | undefined;

export function Forests(props: { before: TreeNode[]; after: TreeNode[] }) {
  const [before, after] = [linked(props.before), linked(props.after)];
  const whatWent: Fate = ({ name }) =>
    after.some((node) => node.name === name) ? undefined : "gone";
  const whatCame: Fate = ({ name, parent }) => {
    const old = before.find((node) => node.name === name);
    if (!old) return "new";
    return old.parent === parent ? undefined : "moved";
  };
  const side = (title: string, loops: NestedLoop[], fate: Fate) => (
    <div>
      <h3>{title}</h3>
      <Loops loops={loops.filter(({ parent }) => parent === undefined)} fate={fate} />
      {loops.length === 0 && <p class="hint">No loop is left.</p>}
    </div>
  );
  return (
    <div class="pair">
      {side("Before", before, whatWent)}
      {side("After", after, whatCame)}
    </div>
  );
}

function Loops({ loops, fate }: { loops: NestedLoop[]; fate: Fate }) {
  if (loops.length === 0) return null;
  return (
    <ul>
      {loops.map((loop) => (
        <li key={loop.name} data-fate={fate(loop)}>
          <Name name={loop.name} /> <small>{fate(loop)}</small>
          <Loops loops={loop.children} fate={fate} />
        </li>
      ))}
    </ul>
  );
}
