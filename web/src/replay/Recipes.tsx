// The commands that make a log.
import { Command } from "../ui/Advice";

const LLVM = ["-print-after-all", "-print-module-scope"];
const each = (prefix: string) => LLVM.map((flag) => prefix + flag).join(" ");

const RECIPES = [
  `clang -O2 -g -fno-discard-value-names -c loop.c ${each("-mllvm ")} 2> loop.log`,
  `opt -O2 -disable-output loop.ll ${each("")} 2> loop.log`,
  `rustc -O -g --crate-type lib -C codegen-units=1 loop.rs ${each("-C llvm-args=")} 2> loop.log`,
  "spirv-opt -O --print-all shader.spv -o out.spv 2> shader.log",
];

export function Recipes() {
  return (
    <details class="recipes">
      <summary>See what a real compiler did</summary>
      <p>
        Open the log that one of these writes, with its source file if you like. For a smaller log,
        use <code>-print-changed</code> in the place of both flags. Or open two versions of a
        program together.
      </p>
      {RECIPES.map((command) => (
        <Command key={command} command={command} />
      ))}
    </details>
  );
}
