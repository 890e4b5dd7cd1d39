// Pointing at a name lights its definition and uses, and those of its original and its copies.
import type { PlaceInfo } from "../engine/protocol";
import type { Box } from "./box";

export interface Pointed {
  name: string;
  /** The original's name, which its copies share. */
  family: string;
}

export const isSame = (a?: Pointed, b?: Pointed) => a?.name === b?.name && a?.family === b?.family;

const having = (attribute: string, value: string) => `[data-${attribute}="${CSS.escape(value)}"]`;

/** What an event's target names, if anything. Anywhere else on a block means the block. */
export function pointedAt(target: EventTarget | null, root: ParentNode): Pointed | undefined {
  if (!(target instanceof Element)) return undefined;
  const named = target.closest("[data-name]") ?? target.closest(".block")?.querySelector(".title");
  const name = named?.getAttribute("data-name") ?? undefined;
  if (name === undefined) return undefined;
  // A sentence names no family. It speaks of the graph before, if that has the name.
  const member = named?.hasAttribute("data-family")
    ? named
    : root.querySelector(`${having("name", name)}[data-family]`);
  const family = member?.getAttribute("data-family");
  return { name, family: family ?? name };
}

export function light(root: ParentNode, pointed: Pointed | undefined): void {
  const mark = (selector: string, change: (classes: DOMTokenList) => void) => {
    // The editor draws its own marks.
    for (const element of root.querySelectorAll(`:is(${selector}):not(.cm-content *)`))
      change(element.classList);
  };
  mark(".lit, .kin", (classes) => classes.remove("lit", "kin"));
  if (!pointed) return;
  const { name, family } = pointed;
  const [isNamed, isKin] = [having("name", name), having("family", family)];
  mark(`${isKin}:not(${isNamed})`, (classes) => classes.add("kin"));
  // Another compiler may have given the name to something else, in the other graph.
  const edges = `svg:has(.title${isNamed}${isKin}) :is(${having("from", name)}, ${having("to", name)})`;
  mark(`${isNamed}:is(${isKin}, :not([data-family])), ${edges}`, (classes) => classes.add("lit"));
}

export function unmarkPlaces(root: ParentNode): void {
  for (const marked of root.querySelectorAll(".culprit")) marked.classList.remove("culprit");
}

const blockAt = (root: ParentNode, { block }: PlaceInfo) =>
  root.querySelector<SVGGElement>(`.after ${having("block", block ?? "")}`);

/** Where a place's block stands in the "after" graph. */
export function boxOfPlace(root: ParentNode, place: PlaceInfo): Box | undefined {
  const drawn = blockAt(root, place);
  const outline = drawn?.querySelector("rect");
  if (!drawn || !outline) return undefined;
  const { e: x, f: y } = drawn.transform.baseVal.getItem(0).matrix;
  return [x, y, outline.width.baseVal.value, outline.height.baseVal.value];
}

/** Marks an instruction, or else its block, in the "after" graph. */
export function markPlace(root: ParentNode, place: PlaceInfo): void {
  unmarkPlaces(root);
  const drawn = blockAt(root, place);
  if (!drawn) return;
  const inst = place.inst ?? "";
  const lines = drawn.querySelectorAll(
    `${having("inst", inst)}, [data-folded~="${CSS.escape(inst)}"]`,
  );
  for (const element of lines.length > 0 ? lines : [drawn]) element.classList.add("culprit");
}
