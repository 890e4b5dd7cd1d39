// Beside the graphs during a run: the arguments, what each side cost, and the check.
import type { CheckReply, Coverage } from "../engine/protocol";
import { ErrorText } from "../ui/ErrorText";
import { Arguments } from "./Arguments";
import { Comparison } from "./Comparison";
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
        {execution && <Arguments runner={runner} execution={execution} />}
        {error && (
          <p class="message error" role="alert">
            <ErrorText error={error} isInText />
            {error.code === "bad-arguments" && (
              <button type="button" onClick={() => runner.change({ arguments: undefined })}>
                Use example arguments
              </button>
            )}
          </p>
        )}
        {execution && !error && (
          <>
            <Comparison execution={execution} />
            <Check check={execution.check} runner={runner} />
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

function Check({ check, runner }: { check: CheckReply; runner: Runner }) {
  const { coverage, counterexample } = check.functions[0] ?? {};
  const share = ({ covered, missed }: Coverage) => `${covered} of ${covered + missed.length}`;
  return (
    <div role="status">
      <h2>Check on generated inputs</h2>
      <Verdict check={check} isKnownWrong={runner.isKnownWrong.value} />
      {counterexample ? (
        <p>
          With <code>{counterexample.arguments.join(" ") || "no arguments"}</code>.{" "}
          <button type="button" onClick={() => runner.change({ arguments: counterexample.arguments })}>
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
