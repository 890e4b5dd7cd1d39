// Real C programs as LLVM IR, compiled once into target/bench from the crates that ship them.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");
export const folder = join(root, "target/bench");
export const loopscope = process.env.LOOPSCOPE ?? join(root, "target/fastest/loopscope");

export const PROGRAMS = {
  lua: { crate: "lua-src-551.1.1", sources: "lua-5.4.9" },
  zlib: { crate: "libz-sys-1.1.33", sources: "src/zlib" },
  sqlite: { crate: "libsqlite3-sys-0.41.0", sources: "sqlite3", only: "sqlite3.c" },
};

mkdirSync(folder, { recursive: true });

/** Runs a program in the folder, and returns what it printed. */
export const run = (program, ...words) =>
  execFileSync(program, words, {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
    maxBuffer: 1 << 30,
  });

/** What `loopscope opt --report` says of each loop. The output must pass LLVM's verifier. */
export function resultsOf(file, pipeline) {
  run(loopscope, "opt", file, "-p", pipeline, "--report", "report.json", "-o", "ours.ll");
  run("opt-22", "-passes=verify", "-disable-output", "ours.ll");
  return JSON.parse(readFileSync(join(folder, "report.json"), "utf8")).results;
}

/** The folder of a program's C files. */
export function sourcesOf(name) {
  const { crate, sources } = PROGRAMS[name];
  run("cargo", "info", crate.replace(/-(?=\d)/, "@"));
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  return readdirSync(registries)
    .map((it) => join(registries, it, crate, sources))
    .find(existsSync);
}

function compile(name, output) {
  const [found, { only }] = [sourcesOf(name), PROGRAMS[name]];
  const flags = "-O2 -Xclang -disable-llvm-passes -fno-discard-value-names -w -c -emit-llvm";
  const files = only ? [only] : readdirSync(found).filter((it) => it.endsWith(".c"));
  const parts = files.map((file) => {
    const part = `${name}-${file}.bc`;
    run("clang-22", ...flags.split(" "), "-DHAVE_UNISTD_H", join(found, file), "-o", part);
    return part;
  });
  run("llvm-link-22", ...parts, "-o", output);
}

/** The name of a file that holds the program as clang leaves it, after `passes` of opt. */
export function prepared(name, passes) {
  const [raw, file] = [`${name}.bc`, `${name}.${passes.replace(/\W+/g, "-")}.ll`];
  if (!existsSync(join(folder, raw))) compile(name, raw);
  if (!existsSync(join(folder, file))) run("opt-22", "-S", `-passes=${passes}`, raw, "-o", file);
  return file;
}

function bodies(file, passes) {
  const text = run("opt-22", "-S", `-passes=${passes}`, file).toString();
  const functions = text.matchAll(/^define [^@]*@([\w.]+).*\n([\s\S]*?)^}/gm);
  // Metadata and attributes are numbered across the module, so one change would show everywhere.
  return new Map(Array.from(functions, ([, name, body]) => [name, body.replace(/[!#]\d+/g, "")]));
}

/** The names of the functions that LLVM's `passes` leave otherwise than its `baseline` does. */
export function changedByLlvm(file, baseline, passes) {
  const [before, after] = [baseline, passes].map((it) => bodies(file, it));
  return [...before.keys()].filter((name) => before.get(name) !== after.get(name));
}

export const unswitchedByLlvm = (file) =>
  changedByLlvm(file, "loop-mssa(no-op-loop)", "loop-mssa(simple-loop-unswitch<nontrivial>)");
