// A clock that plays through an order of execution, and its controls.
import { type Signal, useSignal, useSignalEffect } from "@preact/signals";

export interface Clock {
  /** How many steps have run, from 1 to `end`. */
  now: Signal<number>;
  isPlaying: Signal<boolean>;
  end: number;
}

interface Pace {
  milliseconds: number;
  /** How many steps one tick takes. */
  steps: number;
  /** Where it stands if the user wants no motion. */
  still: number;
}

/** It plays up to `still` at once, and from there to the end on request. */
export function useClock(end: number, { milliseconds, steps, still }: Pace): Clock {
  const isPlaying = useSignal(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  const now = useSignal(isPlaying.peek() ? 1 : still);
  useSignalEffect(() => {
    if (!isPlaying.value) return;
    const stop = now.peek() < still ? still : end;
    const timer = setInterval(() => {
      now.value = Math.min(now.value + steps, stop);
      isPlaying.value = now.value < stop;
    }, milliseconds);
    return () => clearInterval(timer);
  });
  return { now, isPlaying, end };
}

export function ClockControls({ clock: { now, isPlaying, end } }: { clock: Clock }) {
  const togglePlay = () => {
    if (now.value >= end) now.value = 1;
    isPlaying.value = !isPlaying.value;
  };
  const scrub = (to: number) => {
    isPlaying.value = false;
    now.value = to;
  };
  return (
    <div class="clock">
      <button type="button" onClick={togglePlay}>
        {isPlaying.value ? "Pause" : "Play"} the order
      </button>
      <input
        type="range"
        aria-label="Scrub through the order"
        min={1}
        max={end}
        value={now.value}
        onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
