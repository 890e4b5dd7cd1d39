import type { Exercise } from "./exercise";

/** It stands in for the timeline, whose later steps would give answers away. */
export function Score({ exercise }: { exercise: Exercise }) {
  const marks = exercise.marks.value;
  return (
    <p class="score">
      {marks.length === 0
        ? "Exercise: some steps ask before they show."
        : `Exercise: ${marks.filter(Boolean).length} of ${marks.length} right.`}
    </p>
  );
}
