// Beside the graphs during a run: the arguments, what each side cost, and the check.
import type { CheckReply, Coverage, RunReply } from "../engine/protocol";
import { Prose } from "../ui/Prose";
import type { Execution } from "./execution";
import { outcomeOf } from "./RunBar";
import type { Runner } from "./runner";
import { Verdict } from "./Verdict";

interface Props {
  runner: Runner;
  isEdited: boolean;
  onEdit(): void;
}

export function RunDrawer({ runner, isEdited, onEdit }: Props) {
  const [execution, error] = [runner.execution.value, runner.error.value];
  return (
    <section class="drawer run" aria-label="Arguments and results">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="panel" tabIndex={0}>
        {execution && <Arguments runner={runner} run={execution.before.run} />}
        {error && (
          <p class="message error" role="alert">
            <span>
              {error.line !== undefined && `Line ${error.line}, column ${error.column}: `}
              <Prose text={error.message} />
            </span>
            {error.code === "bad-arguments" && (
              <button type="button" onClick={() => runner.change({ arguments: undefined })}>
                Use example arguments
              </button>
            )}
          </p>
        )}
        {execution && !error && (
          <>
            <Costs execution={execution} />
            <Check check={execution.check} onRun={(words) => runner.change({ arguments: words })} />
          </>
        )}
        <p>
          {isEdited ? (
            <button type="button" onClick={() => runner.change({ after: undefined })}>
              Discard my edits
            </button>
          ) : (
            <button type="button" onClick={onEdit}>
              Edit the result by hand
            </button>
          )}
        </p>
      </div>
    </section>
  );
}

function Arguments({ runner, run }: { runner: Runner; run: RunReply }) {
  const words = runner.options.value.arguments ?? run.arguments;
  return (
    <div class="arguments">
      <h2>Arguments</h2>
      {words.map((word, index) => (
        <label key={index}>
          <code>{run.parameters[index] ?? "also"}</code>
          <input
            type="text"
            spellcheck={false}
            autocapitalize="off"
            value={word}
            onInput={(event) =>
              runner.change({ arguments: words.with(index, event.currentTarget.value) })
            }
          />
        </label>
      ))}
      <small>
        {words.length === 0
          ? "This function takes none."
          : "A number, or for a pointer a list such as [1,2,3], which repeats."}
      </small>
    </div>
  );
}

const ROWS: [string, (run: RunReply) => number][] = [
  ["Code size", ({ size }) => size],
  ["Instructions run", ({ counts }) => counts.instructions],
  ["Branches", ({ counts }) => counts.branches],
  ["Loads", ({ counts }) => counts.loads],
  ["Stores", ({ counts }) => counts.stores],
];

function Costs({ execution: { before, after } }: { execution: Execution }) {
  const runs = [before.run, after.run];
  const texts: [string, (run: RunReply) => string][] = [
    ["Outcome", outcomeOf],
    ["Output", ({ output }) => output.slice(0, 200).replaceAll("`", "'")],
    [
      "Unknown calls",
      ({ events }) => events.slice(0, 3).join(" ") + (events.length > 3 ? " …" : ""),
    ],
  ];
  return (
    <table class="costs">
      <thead>
        <tr>
          <th scope="col">This run</th>
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        {[...ROWS, ...texts.filter(([, text]) => runs.some(text))].map(([title, cell]) => (
          <tr key={title}>
            <th scope="row">{title}</th>
            {runs.map((run, index) => (
              <td key={index}>
                <Prose text={String(cell(run))} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Check({ check, onRun }: { check: CheckReply; onRun(words: string[]): void }) {
  const { coverage, counterexample } = check.functions[0] ?? {};
  const share = ({ covered, missed }: Coverage) => `${covered} of ${covered + missed.length}`;
  return (
    <div role="status">
      <h2>Check on generated inputs</h2>
      <Verdict check={check} />
      {counterexample ? (
        <p>
          With <code>{counterexample.arguments.join(" ") || "no arguments"}</code>.{" "}
          <button type="button" onClick={() => onRun(counterexample.arguments)}>
            Run this input
          </button>
        </p>
      ) : (
        coverage && (
          <p>
            <small>
              They reached {share(coverage.before)} blocks before, and {share(coverage.after)}{" "}
              after. That is evidence, not proof.
            </small>
          </p>
        )
      )}
    </div>
  );
}
