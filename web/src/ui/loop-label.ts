import type { Dialect } from "../engine/protocol";

interface Listed {
  name: string;
  line?: number | null;
}

/** How a menu names a loop. In C it goes by its line, and by its header only if it shares the line. */
export function loopLabel(
  language: Dialect,
  { name, line }: Listed,
  all: Pick<Listed, "line">[],
): string {
  if (language !== "c" || !line) return `%${name}`;
  const isAlone = all.filter((other) => other.line === line).length === 1;
  return isAlone ? `line ${line}` : `line ${line} · %${name}`;
}
