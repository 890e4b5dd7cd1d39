// Times `loopscope run` and LLVM's own interpreter on a product of two matrices of 100 × 100.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compare, printHeader, printRow, ratio, whole } from "./support/measure.mjs";
import { folder, loopscope, run } from "./support/programs.mjs";

const expected = Array.from({ length: 100 }, (_, k) => (1 + k) * (k - 2)).reduce((a, b) => a + b);
writeFileSync(
  join(folder, "product.c"),
  `#define N 100
double A[N][N], B[N][N], C[N][N];
int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) A[i][j] = i + j, B[i][j] = i - j;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++) C[i][j] += A[i][k] * B[k][j];
  return C[1][2] != ${expected};
}
`,
);

const clang = (name, ...flags) =>
  run("clang-22", "-S", "-emit-llvm", "-ffp-contract=off", ...flags, "product.c", "-o", name);
run(loopscope, "opt", "product.c", "-p", "mem2reg", "-o", "own.ll");
clang("O0.ll", "-O0");
clang("O1.ll", "-O1");

printHeader("IR", "loopscope run", "lli-22 -force-interpreter", "Ratio");
for (const [title, file] of [
  ["Our own, from C", "own.ll"],
  ["clang -O0", "O0.ll"],
  ["clang -O1", "O1.ll"],
]) {
  const commands = [
    [loopscope, "run", file],
    ["lli-22", "-force-interpreter", file],
  ];
  const [ours, theirs] = compare(commands, 3);
  printRow(title, `${whole(ours.ms)} ms`, `${whole(theirs.ms)} ms`, ratio(theirs.ms, ours.ms));
}
