// An empty project's use of the installed package. It is compiled against the package's types, and run.
import { EngineError, loadEngine } from "loopscope";
import "loopscope/element";

function expect(holds: boolean, what: string): void {
  if (!holds) throw new Error(`expected ${what}`);
}

const engine = await loadEngine();
const source = "void tick(int); void f(int n) { for (int i = 0; i < n; i++) tick(i); }";
const { output, results } = engine.call({ op: "opt", source, pipeline: "peel<count=2>" });
expect(results[0]?.status === "applied", "the pass to apply");
expect(output.match(/call void @tick/g)?.length === 3, "two peeled calls and the loop's");

let error: unknown;
try {
  // @ts-expect-error: the types know which operations there are
  engine.call({ op: "optimize", source });
} catch (thrown) {
  error = thrown;
}
expect(error instanceof EngineError && error.details.code === "bad-request", "an EngineError");

export function follow(onTitle: (title: string) => void): number {
  const element = document.createElement("loop-scope");
  element.addEventListener("loopscope-step", ({ detail }) => onTitle(detail.title));
  return element.stepCount;
}
console.log("the installed package peels a loop");
