// A task's goal, and whether what is on show meets it. It is for the playground and for an embed.
import type { ComponentChildren } from "preact";
import type { Engine } from "../engine/client";
import type { Task } from "../engine/protocol";
import type { Analysis } from "../state/analysis";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";

/** A result that was edited by hand is the whole answer. */
export const answerOf = (analysis: Analysis, edited?: string) =>
  edited === undefined
    ? { answer: analysis.source, pipeline: analysis.job.pipeline }
    : { answer: edited };

interface Props {
  engine: Engine;
  task: Task;
  /** Missing while the text has an error. */
  analysis?: Analysis;
  edited?: string;
  onUnwanted?(): void;
  children?: ComponentChildren;
}

export function TaskBar({ engine, task, analysis, edited, onUnwanted, children }: Props) {
  const goal = useAnswer(() => engine.call({ op: "mark", task }), [task]);
  const ask = () =>
    goal.value && analysis && engine.call({ op: "mark", task, ...answerOf(analysis, edited) });
  const { value, error } = useAnswer(ask, [goal.value, analysis, edited], onUnwanted);
  const waiting = analysis && goal.value ? "Marking…" : "";
  return (
    <section class="task" aria-label="Task">
      <p>
        <b>Task.</b> <Prose text={goal.value?.statement ?? goal.error ?? "…"} />{" "}
        <span role="status" class={`check ${value?.isPassed ? "no-difference" : "different"}`}>
          <Prose
            text={value ? `${value.isPassed ? "✓" : "✗"} ${value.summary}` : (error ?? waiting)}
          />
        </span>
      </p>
      {children}
    </section>
  );
}
