// What each side of a run produced, and what that cost.
import type { RunReply } from "../engine/protocol";
import { Prose } from "../ui/Prose";
import type { Execution } from "./execution";
import { outcomeOf } from "./RunBar";

type Row = [title: string, cell: (run: RunReply) => string | number];

const LONGEST_OUTPUT = 200;

const shortened = (text: string) =>
  (text.length > LONGEST_OUTPUT ? `${text.slice(0, LONGEST_OUTPUT)}…` : text).replaceAll("`", "'");

const COSTS: Row[] = [
  ["Code size", ({ size }) => size],
  ["Instructions run", ({ counts }) => counts.instructions],
  ["Branches", ({ counts }) => counts.branches],
  ["Loads", ({ counts }) => counts.loads],
  ["Stores", ({ counts }) => counts.stores],
];
const OUTCOME: Row = ["Outcome", outcomeOf];
const PRINTED: Row = ["Output", ({ output }) => shortened(output)];
const CALLS: Row = [
  "Unknown calls",
  ({ events }) => events.slice(0, 3).join(" ") + (events.length > 3 ? " …" : ""),
];

/** A shader's `output` has a line `name = value` for each output, and each buffer that changed. */
const outputsOf = ({ output }: RunReply) =>
  new Map(
    Array.from(output.matchAll(/^(.*?) = (.*)$/gm), ([, name = "", value = ""]) => [name, value]),
  );

function outputRows(runs: RunReply[]): Row[] {
  const names = new Set(runs.flatMap((run) => [...outputsOf(run).keys()]));
  return Array.from(names, (name) => [
    `\`${name}\``,
    (run) => {
      const value = outputsOf(run).get(name);
      if (value !== undefined) return `\`${shortened(value)}\``;
      return ["returned", "stopped"].includes(run.status) ? "unchanged" : "none";
    },
  ]);
}

export function Comparison(props: { execution: Execution; hasCosts: boolean }) {
  const { language, before, after } = props.execution;
  const runs = [before.run, after.run];
  const results = [OUTCOME, ...(language === "spirv" ? outputRows(runs) : [PRINTED]), CALLS];
  return (
    <table class="comparison">
      <thead>
        <tr>
          <th scope="col">This run</th>
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        {[...results.filter(([, cell]) => runs.some(cell)), ...(props.hasCosts ? COSTS : [])].map(
          ([title, cell]) => (
            <tr key={title}>
              <th scope="row">
                <Prose text={title} />
              </th>
              {runs.map((run, index) => (
                <td key={index}>
                  <Prose text={String(cell(run))} />
                </td>
              ))}
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}
