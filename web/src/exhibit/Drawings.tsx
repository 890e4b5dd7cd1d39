// An exhibit that the engine has drawn whole.
import type { Order, Theme } from "../engine/protocol";
import { OrderGrid } from "./OrderGrid";

export function Drawings({ drawings, theme }: { drawings: Order[]; theme: Theme }) {
  return (
    <div class="orders">
      {drawings.map((drawing) => (
        <OrderGrid key={drawing.title} order={drawing} clock={0} theme={theme} />
      ))}
    </div>
  );
}
