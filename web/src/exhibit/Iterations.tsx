// The order of execution before and after jamming, side by side on one clock, and the dependences.
import { useSignal, useSignalEffect } from "@preact/signals";
import type { Order, Space, Theme } from "../engine/protocol";
import { Prose } from "../ui/Prose";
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
  const isPlaying = useSignal(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  const clock = useSignal(isPlaying.peek() ? 1 : end);
  useSignalEffect(() => {
    if (!isPlaying.value) return;
    const timer = setInterval(() => {
      clock.value = Math.min(clock.value + 1, end);
      isPlaying.value = clock.value < end;
    }, TICK_MS);
    return () => clearInterval(timer);
  });
  const togglePlay = () => {
    if (clock.value >= end) clock.value = 1;
    isPlaying.value = !isPlaying.value;
  };
  const scrub = (to: number) => {
    isPlaying.value = false;
    clock.value = to;
  };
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
          <OrderGrid key={order.title} order={order} clock={clock.value} theme={theme} />
        ))}
      </div>
      <div class="clock">
        <button type="button" onClick={togglePlay}>
          {isPlaying.value ? "Pause" : "Play"} the order
        </button>
        <input
          type="range"
          aria-label="Scrub through the order"
          min={1}
          max={end}
          value={clock.value}
          onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
        />
      </div>
      <Dependences space={space} />
    </>
  );
}
