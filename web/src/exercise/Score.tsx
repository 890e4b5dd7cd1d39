import type { Exercise } from "./exercise";

interface Props {
  exercise: Exercise;
  onStartAgain?(): void;
}

/** It stands in for the timeline, whose later steps would give answers away. */
export function Score({ exercise, onStartAgain }: Props) {
  const marks = exercise.marks.value;
  return (
    <p class="score">
      {marks.length === 0
        ? "Exercise: some steps ask before they show."
        : `Exercise: ${marks.filter(Boolean).length} of ${marks.length} right.`}{" "}
      {marks.length > 0 && onStartAgain && (
        <button type="button" onClick={onStartAgain}>
          Start again
        </button>
      )}
    </p>
  );
}
