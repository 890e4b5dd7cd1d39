// A loop's statements and the dependences between them. The engine draws them.
import type { Order, Theme } from "../engine/protocol";
import { OrderGrid } from "./OrderGrid";

export function Statements({ drawings, theme }: { drawings: Order[]; theme: Theme }) {
  return (
    <>
      <div class="orders">
        {drawings.map((drawing) => (
          <OrderGrid key={drawing.title} order={drawing} clock={0} theme={theme} />
        ))}
      </div>
      <p class="hint">
        An arrow’s tail must run before its head. A statement with a thick outline lies on a cycle.
        A dashed arrow is only not ruled out.
      </p>
    </>
  );
}
