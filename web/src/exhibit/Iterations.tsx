// The order of execution before and after a reordering, side by side on one clock, and the dependences.
import type { Order, Space, Theme } from "../engine/protocol";
import { Prose } from "../ui/Prose";
import { ClockControls, useClock } from "./clock";
import { Dependences } from "./Dependences";
import { OrderGrid } from "./OrderGrid";

const TICK_MS = 260;

interface Props {
  space: Space;
  orders: Order[];
  theme: Theme;
}

export function Iterations({ space, orders, theme }: Props) {
  const end = space.cells.length;
  // Without motion, the numbers in the cells tell the order.
  const clock = useClock(end, { milliseconds: TICK_MS, steps: 1, still: end });
  const assumed = space.assumed
    .map((assumption) => `\`${assumption.replace(" = ", "` = ")}`)
    .join(", ");
  const axes = `Rows are ${space.axes[0].meaning}, and columns ${space.axes[1].meaning}`;
  return (
    <>
      <p class="hint">
        <Prose text={`${axes}${assumed && `, with ${assumed}`}. The numbers give the order.`} />
      </p>
      <div class="orders">
        {orders.map((order) => (
          <OrderGrid key={order.title} order={order} clock={clock.now.value} theme={theme} />
        ))}
      </div>
      <ClockControls clock={clock} />
      <Dependences space={space} />
    </>
  );
}
