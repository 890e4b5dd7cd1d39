// The engine's table of passes, as the menus offer it: one entry for each way to spell a pass.
import type { FormInfo, ParameterInfo, PassInfo } from "../engine/protocol";
import { unforced } from "./forcing";
import { type Pass, spellArgument } from "./pipeline";

export interface Form extends FormInfo {
  name: string;
  actsOnFunction: boolean;
  /** What the user fills in: a number, the name of a value, or the cloner's blocks. */
  blank?: ParameterInfo;
}

export function formsOf(passes: PassInfo[]): Form[] {
  return passes.flatMap(({ name, forms, actsOnFunction }) =>
    forms.map((form) => {
      const blank = form.parameters.find(({ kind }) => kind !== "word");
      return { ...form, name, actsOnFunction, blank };
    }),
  );
}

/** The first form that has all of a pass's parameters, and no word that it lacks. */
export function formOf(forms: Form[], pass: Pass): Form | undefined {
  const given = Object.keys(unforced(pass).parameters);
  return forms.find(
    ({ name, parameters }) =>
      name === pass.name &&
      given.every((key) => parameters.some((parameter) => parameter.key === key)) &&
      parameters.every(({ key, kind }) => kind !== "word" || given.includes(key)),
  );
}

/** What stands in a form's field: what `pass` has there, or else the default. */
export function entryOf({ blank }: Form, pass?: Pass): string {
  const entry = blank && (pass?.parameters[blank.key] ?? blank.default);
  return typeof entry === "string" || typeof entry === "number" ? String(entry) : "";
}

/** "Count", "Size" or "Value". */
export function captionOf({ kind, key }: ParameterInfo): string {
  return kind === "number" ? key.charAt(0).toUpperCase() + key.slice(1) : "Value";
}

/** Undefined while the form's field is empty. */
export function filledIn(form: Form, entry: string, loop: string | undefined): Pass | undefined {
  const bare = entry.replaceAll('"', "").trim().replace(/^%/, "");
  if (form.blank && (bare === "" || form.blank.kind === "blocks")) return undefined;
  const parameters: Pass["parameters"] = {};
  for (const { key, kind, default: usual } of form.parameters) {
    if (kind === "word") parameters[key] = true;
    else if (key === form.blank?.key) parameters[key] = kind === "number" ? Number(bare) : bare;
    else if (usual !== null) parameters[key] = usual;
  }
  return { name: form.name, parameters, loop: form.actsOnFunction ? undefined : loop };
}

/** Shorter than the spelling: `unroll 4 runtime`. */
export function shortName({ name, parameters }: Pass): string {
  if (Object.values(parameters).some(Array.isArray)) return name;
  const words = Object.entries(parameters).map(([key, value]) => {
    if (value === true) return key;
    return typeof value === "number" ? value : `${key} ${spellArgument(value)}`;
  });
  return [name, ...words].join(" ");
}

/** With capitals for what is to be filled in: `unroll N runtime`. */
export function labelOf({ name, parameters, blank }: Form): string {
  if (blank?.kind === "blocks") return `${name} by hand…`;
  const words = parameters.map(({ key, kind }) => {
    if (kind === "word") return [key];
    if (key !== blank?.key) return [];
    return kind === "number" ? ["N"] : [`${key} VALUE`];
  });
  return [name, ...words.flat()].join(" ");
}
