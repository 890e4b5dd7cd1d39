// Times `loopscope opt` against `opt-22` on real programs, from file to file.
import { spawnSync } from "node:child_process";
import { compare, onOneThread, printHeader, printRow, ratio, whole } from "./support/measure.mjs";
import {
  changedByLlvm,
  folder,
  loopscope,
  PROGRAMS,
  prepared,
  resultsOf,
  unswitchedByLlvm,
} from "./support/programs.mjs";

/** Ours, and the same work in LLVM's words. */
const PIPELINES = {
  "": ["-passes=no-op-module"],
  "loop-simplify,lcssa": ["-passes=loop-simplify,lcssa"],
  peel: ["-passes=loop-unroll", "-unroll-force-peel-count=1"],
  unswitch: ["-passes=loop-mssa(simple-loop-unswitch<nontrivial>)"],
  gvn: ["-passes=gvn"],
  indvars: ["-passes=indvars"],
  payoff: ["-passes=loop(indvars),gvn,loop-mssa(licm),instsimplify,dce,simplifycfg"],
};

/** How many loops LLVM peels, or how many functions it changes. */
function theirCount(file, pipeline) {
  if (pipeline === "unswitch") return unswitchedByLlvm(file).length;
  if (pipeline !== "peel" && pipeline !== "loop-simplify,lcssa")
    return changedByLlvm(file, "no-op-module", PIPELINES[pipeline][0].slice("-passes=".length))
      .length;
  const [flag, mark] =
    pipeline === "peel"
      ? ["-pass-remarks=loop-unroll", /peeled loop/g]
      : ["-print-changed=quiet", /IR Dump After LCSSAPass/g];
  const words = [...PIPELINES[pipeline], flag, "-disable-output", file];
  const { stderr } = spawnSync("opt-22", words, { cwd: folder, maxBuffer: 1 << 30 });
  return stderr.toString().match(mark)?.length ?? 0;
}

function counts(file, pipeline) {
  if (pipeline === "") return "";
  const last = pipeline.split(",").at(-1);
  const applied = resultsOf(file, pipeline).filter(
    (it) => it.status === "applied" && it.transform.startsWith(last),
  );
  const ours =
    pipeline === "peel" ? applied.length : new Set(applied.map((it) => it.function)).size;
  return `${whole(ours)} / ${whole(theirCount(file, pipeline))}`;
}

printHeader(
  ...["Input", "Pipeline", "Changed, ours / LLVM", "All threads", "One thread", "`opt-22`"],
  ...["Speed-up, all / one", "MiB, ours / LLVM"],
);
for (const name of Object.keys(PROGRAMS)) {
  const file = prepared(name, "sroa,simplifycfg");
  for (const [pipeline, flags] of Object.entries(PIPELINES)) {
    const ours = [loopscope, "opt", file, "-p", pipeline, "-o", "ours.ll"];
    const theirs = ["opt-22", "-S", ...flags, file, "-o", "theirs.ll"];
    const [all, one, llvm] = compare([ours, onOneThread(ours), theirs]);
    printRow(
      ...[name, pipeline ? `\`${pipeline}\`` : "none", counts(file, pipeline)],
      ...[all, one, llvm].map((it) => `${whole(it.ms)} ms`),
      `${ratio(llvm.ms, all.ms)} / ${ratio(llvm.ms, one.ms)}`,
      `${whole(all.mib)} / ${whole(llvm.mib)}`,
    );
  }
}
