// The engine's table of passes, as the menus offer it: one entry for each way to spell a pass.
import type { FormInfo, PassInfo } from "../engine/protocol";
import { unforced } from "./forcing";
import { type Pass, parameterOf, quoted, readPass, unquoted } from "./pipeline";

export interface Form extends FormInfo {
  actsOnFunction: boolean;
  defaultCount: number;
  /** The spelling, read as a pass whose values are capitals. */
  template: Pass;
  /** What the user fills in: a count, the name of a value, or the cloner's sets. */
  blank?: { kind: "count" | "value" | "sets"; key: string };
}

function blankOf({ parameters }: Pass): Form["blank"] {
  const [key] = Object.entries(parameters).find(([, value]) => value !== true) ?? [];
  if (key === undefined) return undefined;
  return { key, kind: key === "count" ? "count" : key === "blocks" ? "sets" : "value" };
}

export function formsOf(passes: PassInfo[]): Form[] {
  return passes.flatMap(({ forms, actsOnFunction, defaultCount }) =>
    forms.map((form) => {
      const template = readPass(form.spelling);
      const blank = blankOf(template);
      return { ...form, actsOnFunction, defaultCount: defaultCount ?? 1, template, blank };
    }),
  );
}

/** The first form that has all of a pass's parameters, and no word that it lacks. */
export function formOf(forms: Form[], pass: Pass): Form | undefined {
  return forms.find(
    ({ template: { name, parameters } }) =>
      name === pass.name &&
      Object.keys(unforced(pass).parameters).every((key) => key in parameters) &&
      Object.entries(parameters).every(([key, value]) => value !== true || key in pass.parameters),
  );
}

/** What stands in a form's field: what `pass` has there, or else the default. */
export function entryOf({ blank, defaultCount }: Form, pass?: Pass): string {
  const given = blank && pass ? unquoted(parameterOf(pass, blank.key)) : "";
  return given || (blank?.kind === "count" ? String(defaultCount) : "");
}

/** Undefined while the form's field is empty. */
export function filledIn(form: Form, entry: string, loop: string | undefined): Pass | undefined {
  const { template, blank, actsOnFunction } = form;
  const bare = unquoted(entry).trim().replace(/^%/, "");
  if (blank && (bare === "" || blank.kind === "sets")) return undefined;
  const parameters = { ...template.parameters };
  if (blank) parameters[blank.key] = blank.kind === "count" ? String(Number(bare)) : quoted(bare);
  return { name: template.name, parameters, loop: actsOnFunction ? undefined : loop };
}

/** Shorter than the spelling: `unroll 4 runtime`. */
export function shortName({ name, parameters }: Pass): string {
  if ("blocks" in parameters) return name;
  const words = Object.entries(parameters).map(([key, value]) =>
    value === true ? key : key === "count" ? value : `${key} ${value}`,
  );
  return [name, ...words].join(" ");
}

export const labelOf = ({ template, blank }: Form) =>
  shortName(template) + (blank?.kind === "sets" ? " by hand…" : "");
