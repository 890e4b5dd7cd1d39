import { type Analysis, hasSourceLines } from "../state/analysis";

interface Listed {
  name: string;
  line?: number | null;
}

/** How a menu names a loop. In C, or with debug information, it goes by its line, and by its header only if it shares the line. */
export function loopLabel(
  analysis: Analysis,
  { name, line }: Listed,
  all: Pick<Listed, "line">[],
): string {
  if (!hasSourceLines(analysis) || !line) return `%${name}`;
  const isAlone = all.filter((other) => other.line === line).length === 1;
  return isAlone ? `line ${line}` : `line ${line} · %${name}`;
}
