// A loop's statements and the dependences between them. The engine draws them.
import type { Order, Theme } from "../engine/protocol";
import { Drawings } from "./Drawings";

export function Statements({ drawings, theme }: { drawings: Order[]; theme: Theme }) {
  return (
    <>
      <Drawings drawings={drawings} theme={theme} />
      <p class="hint">
        An arrow’s tail must run before its head. A statement with a thick outline lies on a cycle.
        A dashed arrow is only not ruled out.
      </p>
    </>
  );
}
