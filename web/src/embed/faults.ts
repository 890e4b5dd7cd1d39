// What can be wrong with an element's attributes.
import { EngineError } from "../engine/messages";
import type { ErrorDetails, StepInfo } from "../engine/protocol";
import { type Landing, stepNamed } from "../state/position";
import { BEFORES, DETAILS } from "../state/view";
import type { Settings } from "./settings";

const CHOICES = { detail: DETAILS, theme: ["auto", "light", "dark"], before: BEFORES };

const fault = (message: string): ErrorDetails => ({ code: "bad-attribute", message });
const listed = (words: readonly string[]) => words.map((word) => `\`${word}\``).join(", ");

export const badAttribute = (message: string) => new EngineError(fault(message));

/** The embed still shows its steps, with the default in place of the misspelt word. */
export function faultOfChoices(settings: Settings): ErrorDetails | undefined {
  for (const name of ["detail", "theme", "before"] as const) {
    const [word, choices]: [string | undefined, readonly string[]] = [
      settings[name],
      CHOICES[name],
    ];
    if (word && !choices.includes(word))
      return fault(`\`${name}\` cannot be \`${word}\`. Give one of ${listed(choices)}.`);
  }
  return undefined;
}

export function faultOfLanding(steps: StepInfo[], { step, number, part }: Landing) {
  const name = number === undefined ? step : String(number);
  const index = number === undefined ? stepNamed(steps, step ?? "last") : number - 1;
  if (index === undefined || index >= Math.max(steps.length, number === undefined ? 1 : 0)) {
    if (steps.length === 0) return fault(`No step is \`${name}\`: this pipeline has none.`);
    const phases = listed([...new Set(steps.map(({ phase }) => phase))]);
    return fault(
      `No step is \`${name}\`. Give a number up to ${steps.length}, \`last\`, or one of ${phases}.`,
    );
  }
  const parts = steps[index]?.parts.length ?? 0;
  const isPart = part === undefined || name === undefined || (part >= 0 && part < parts);
  return isPart
    ? undefined
    : fault(`There is no such \`step-part\`: step \`${name}\` has ${parts}.`);
}
