//! LLVM's own tools, as judges.

use std::collections::HashSet;

use super::{Verdict, ensure, ensure_same, run, transform};

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/driver.ll");

/// Runs passes of LLVM 22.
pub fn opt(ir: &str, passes: &str) -> Verdict<String> {
    opt_with("opt-22", ir, &[&format!("-passes={passes}")])
}

/// Runs some version of `opt`. A warning fails too: broken debug info gets no more than that.
pub fn opt_with(program: &str, ir: &str, options: &[&str]) -> Verdict<String> {
    let finished = run(program, &[&["-S"], options].concat(), ir);
    ensure(finished.stderr.is_empty(), format!("{program} objects, {}", finished.complaint()))?;
    finished.output()
}

/// The module as LLVM prints it, if it is valid.
pub fn verify(ir: &str) -> Verdict<String> {
    opt(ir, "verify")
}

/// What the program prints. One with no `main` is called by `driver.ll`.
pub fn interpret(ir: &str) -> Verdict<String> {
    let driver = &format!("--extra-module={DRIVER}");
    let arguments: &[&str] = if ir.contains("@main(") { &["-O0"] } else { &["-O0", driver] };
    let output = run("lli-22", arguments, ir).output().map_err(|why| format!("lli-22: {why}"))?;
    ensure(!output.is_empty(), "the program prints nothing")?;
    Ok(output)
}

/// A whole program: the module, linked with `driver.ll` if it has no `main`.
pub fn with_driver(ir: &str) -> Verdict<String> {
    if ir.contains("@main(") {
        return Ok(ir.into());
    }
    run("llvm-link-22", &["-S", "-", DRIVER], ir).output()
}

/// The IR that clang 22 makes of a C file.
pub fn compile(c: &str, options: &[&str]) -> Verdict<String> {
    run("clang-22", &[&["-x", "c", "-", "-S", "-emit-llvm", "-o", "-"], options].concat(), c)
        .output()
}

/// How many natural loops the module has.
pub fn count_loops(ir: &str) -> usize {
    let listing = run("opt-22", &["-passes=print<loops>", "-disable-output"], ir).stderr;
    listing.matches("Loop at depth").count()
}

/// Reading and printing must give a module that LLVM cannot tell from the input.
pub fn ensure_round_trip(ir: &str) -> Verdict {
    let (printed, _) = transform(ir, "")?;
    ensure_same(&verify(ir)?, &verify(&printed)?, "reading and printing changed the module")
}

/// LLVM's `loop-simplify` must find no block to add. It may still remove some.
pub fn ensure_simplified(ir: &str) -> Verdict {
    ensure_nothing_added(ir, "loop-simplify", |line| {
        line.split_once(':').filter(|_| !line.starts_with([' ', ';', '!'])).map(|(label, _)| label)
    })
}

/// LLVM's `lcssa` must find no phi to add.
pub fn ensure_closed(ir: &str) -> Verdict {
    ensure_nothing_added(ir, "lcssa", |line| line.split_once(" = phi ").map(|(name, _)| name))
}

/// Compares names, not counts: LLVM names all it adds, and what it removes must not hide that.
fn ensure_nothing_added(ir: &str, pass: &str, name_in: fn(&str) -> Option<&str>) -> Verdict {
    let (before, after) = (verify(ir)?, opt(ir, pass)?);
    for (before, after) in before.split("\ndefine ").zip(after.split("\ndefine ")).skip(1) {
        let known: HashSet<&str> = before.lines().filter_map(name_in).collect();
        if let Some(name) = after.lines().filter_map(name_in).find(|name| !known.contains(name)) {
            let function = after.lines().next().unwrap_or_default();
            return Err(format!("LLVM's {pass} still adds `{}` to {function}", name.trim()));
        }
    }
    Ok(())
}
