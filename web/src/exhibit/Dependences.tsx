// What the arrows of an iteration space mean, and each dependence with its vector.
import type { DependenceRow, Space } from "../engine/protocol";
import { Prose } from "../ui/Prose";

const KINDS: Record<string, string> = {
  flow: "write, then read",
  anti: "read, then write",
  output: "write, then write",
};

function verdictOf({ isHarmful, isAssumed, kind }: DependenceRow, { arrows }: Space): string {
  if (!isHarmful) return "✓ Kept";
  if (isAssumed) return "? Not ruled out";
  const isSeen = arrows.some((arrow) => arrow.isReversed && arrow.kind === kind);
  return isSeen ? "✗ Reversed" : "✗ At risk";
}

function legendOf({ arrows, dependences, newOrder }: Space): string {
  if (arrows.length > 0 && !newOrder) return "An arrow’s tail must run before its head.";
  if (arrows.some(({ isReversed }) => isReversed))
    return "An arrow’s tail must run before its head. The dashed red ones go from a later number to an earlier one: the new order reverses them.";
  if (arrows.length > 0 && dependences.some(({ isAssumed, isHarmful }) => isAssumed && isHarmful))
    return "These arrows are kept. But what is only not ruled out has no arrow, since it is not known which accesses meet.";
  if (arrows.length > 0)
    return "An arrow’s tail must run before its head. Each one here still goes to a later number.";
  if (dependences.length === 0)
    return "There are no arrows: no iteration touches memory that another one writes.";
  return dependences.some(({ isAssumed }) => isAssumed)
    ? "No arrows can be drawn, since it is not known which accesses meet."
    : "No dependence joins two of these iterations.";
}

export function Dependences({ space }: { space: Space }) {
  const { cells, dependences } = space;
  return (
    <>
      <p>
        {legendOf(space)}{" "}
        {cells.some(({ isRemainder }) => isRemainder) &&
          "The dotted outline is the remainder, which keeps its order."}
      </p>
      {dependences.length > 0 && space.newOrder && (
        <table>
          <caption>
            A vector tells how many steps later, outer loop first. <code>&lt;</code> is some number
            later, <code>&gt;</code> earlier, and <code>*</code> any.
          </caption>
          <thead>
            <tr>
              <th scope="col">Dependence</th>
              <th scope="col">Vector</th>
              <th scope="col">Order</th>
            </tr>
          </thead>
          <tbody>
            {dependences.map((dependence, index) => (
              <tr key={index}>
                <th scope="row">
                  <Prose text={`${dependence.source} → ${dependence.sink}`} />{" "}
                  <small>
                    {dependence.kind}: {KINDS[dependence.kind]}
                  </small>
                </th>
                <td>
                  <code>({dependence.vector.join(", ")})</code>
                </td>
                <td class={dependence.isHarmful ? "fails" : "holds"}>
                  <strong>{verdictOf(dependence, space)}</strong>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
