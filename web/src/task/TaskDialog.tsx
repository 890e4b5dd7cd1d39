// Makes a task of the program on show, and shares it.
import { useSignal } from "@preact/signals";
import { detailsOf } from "../engine/client";
import type { Task } from "../engine/protocol";
import { fieldsOf, signatureOf, wordsOf } from "../run/fields";
import { download, fileStem } from "../state/export";
import { taskEmbed, taskLink } from "../state/sharing";
import type { Store } from "../state/store";
import { Dialog } from "../ui/Dialog";
import { Prose } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";

const MEASURES = ["branches", "loads", "stores", "instructions", "misses", "size"];

export function TaskDialog({ store, onClose }: { store: Store; onClose(): void }) {
  const [measure, bound, outcome] = [useSignal("branches"), useSignal("50%"), useSignal("")];
  const [analysis, given] = [store.analysisOfText.value, store.doc.value?.arguments];
  const goal = `${measure.value} <= ${bound.value}`;
  const draft = async () => {
    if (!analysis) throw new Error("The program has an error.");
    const words = given && wordsOf(fieldsOf(await signatureOf(store.engine, analysis), given));
    const task: Task = { task: 1, source: analysis.source, function: analysis.function, goal };
    const reply = await store.engine.call({ op: "mark", task: { ...task, arguments: words } });
    return { task: { ...task, arguments: reply.arguments }, statement: reply.statement };
  };
  const { value, error } = useAnswer(draft, [analysis, goal]);
  const copy = (text: string) => navigator.clipboard.writeText(text);
  const actions: [title: string, meaning: string, act: (task: Task) => unknown][] = [
    ["Try it", "Here, as a student would", (task) => [store.openTask(task), onClose()]],
    ["Copy task link", "The program and the goal, with no passes", (task) => copy(taskLink(task))],
    ["Copy task embed", "An editor on your own page", (task) => copy(taskEmbed(task))],
    [
      "Save the task",
      "For `loopscope mark TASK.json ANSWERS`",
      (task) =>
        analysis && download(`${fileStem(analysis)}.task.json`, JSON.stringify(task, null, 2)),
    ],
  ];
  const perform = async (act: (task: Task) => unknown, task: Task) => {
    try {
      await act(task);
      outcome.value = "Done.";
    } catch (error) {
      outcome.value = `That did not work: ${detailsOf(error).message}`;
    }
  };
  return (
    <Dialog title="Set a task" onClose={onClose}>
      <p class="goal">
        The same results, with{" "}
        <select
          aria-label="Measure"
          value={measure.value}
          onChange={(event) => {
            measure.value = event.currentTarget.value;
          }}
        >
          {MEASURES.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>{" "}
        at most{" "}
        <input
          type="text"
          size={6}
          aria-label="A number or a percentage"
          value={bound.value}
          onInput={(event) => {
            bound.value = event.currentTarget.value;
          }}
        />
      </p>
      <p aria-live="polite">
        <Prose text={value?.statement ?? error ?? "…"} />
      </p>
      <div class="cards">
        {actions.map(([title, meaning, act]) => (
          <button
            type="button"
            key={title}
            disabled={!value}
            onClick={() => value && perform(act, value.task)}
          >
            <strong>{title}</strong>{" "}
            <span>
              <Prose text={meaning} />
            </span>
          </button>
        ))}
      </div>
      <p role="status">
        {outcome.value || "The run that is counted has the arguments that you give under Run."}
      </p>
    </Dialog>
  );
}
