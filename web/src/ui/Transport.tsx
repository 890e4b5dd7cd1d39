// The Previous, Play and Next buttons, and the timer behind Play.
import type { ReadonlySignal, Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

export const PLAY_INTERVAL_MS = 3000;

/** The steps of a transform, or the blocks of a run. */
interface Sequence {
  isPlaying: Signal<boolean>;
  hasNext: ReadonlySignal<boolean>;
  previous(): void;
  next(): void;
  togglePlay(): void;
}

interface Props {
  sequence: Sequence;
  unit: "step" | "block";
  intervalMs: number;
  /** These describe what is on show, which can lag behind the sequence. */
  isAtStart: boolean;
  isAtEnd: boolean;
  children: ComponentChildren;
}

export function Transport({ sequence, unit, intervalMs, isAtStart, isAtEnd, children }: Props) {
  const isPlaying = sequence.isPlaying.value;
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => {
      sequence.next();
      sequence.isPlaying.value = sequence.hasNext.value;
    }, intervalMs);
    return () => clearInterval(timer);
  }, [sequence, isPlaying, intervalMs]);
  // The arrows are never disabled outright, which would take the keyboard's focus away.
  return (
    <div class="transport">
      <button
        type="button"
        aria-label={`Previous ${unit}`}
        aria-disabled={isAtStart}
        onClick={sequence.previous}
      >
        ←
      </button>
      <button
        type="button"
        class="play"
        disabled={isAtStart && isAtEnd}
        onClick={sequence.togglePlay}
      >
        {isPlaying ? "Pause" : "Play"}
      </button>
      <button
        type="button"
        class="primary"
        aria-label={`Next ${unit}`}
        aria-disabled={isAtEnd}
        onClick={sequence.next}
      >
        Next →
      </button>
      {children}
    </div>
  );
}
