// What an element's attributes and children ask for. docs/embedding.md specifies them.

export const TEXT_ATTRIBUTES = [
  "src",
  "pipeline",
  "function",
  "loop",
  "dump",
  "goal",
  "arguments",
  "theme",
  "detail",
  "playground",
] as const;
export const FLAG_ATTRIBUTES = ["editable", "exercise", "result"] as const;

export type Settings = Partial<Record<(typeof TEXT_ATTRIBUTES)[number], string>> &
  Record<(typeof FLAG_ATTRIBUTES)[number], boolean> & {
    /** The version of the markup. */
    v: string;
    /** It is no property, since every element has a method of that name. */
    before?: string;
    /** Missing if it is to be fetched from `src`. */
    source?: string;
  };

export function readSettings(element: Element, assignedSource: string | undefined): Settings {
  const texts = TEXT_ATTRIBUTES.map((name) => [name, element.getAttribute(name) ?? undefined]);
  const flags = FLAG_ATTRIBUTES.map((name) => [name, isFlagSet(element, name)]);
  return {
    ...Object.fromEntries([...texts, ...flags]),
    v: element.getAttribute("v") ?? "1",
    before: element.getAttribute("before") ?? undefined,
    source: assignedSource ?? (element.hasAttribute("src") ? undefined : inlineSource(element)),
  };
}

/** Some frameworks write `editable="false"`. */
export const isFlagSet = (element: Element, name: string) =>
  (element.getAttribute(name) ?? "false") !== "false";

export function inlineSource(element: Element): string {
  const holder = element.querySelector("pre, script") ?? element;
  const text = holder.textContent ?? "";
  // HTML has already dropped the line end that follows `<pre>`.
  const opening = holder.localName === "pre" ? "" : /^[ \t]*\r?\n/;
  const lines = text.replace(opening, "").trimEnd().split("\n");
  const indent = lines.reduce(
    (least, line) => (/\S/.test(line) ? Math.min(least, line.search(/\S/)) : least),
    Infinity,
  );
  return `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}
