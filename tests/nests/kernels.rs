//! Dense kernels from C are jammed on the loops that pay, and compute the same bits.

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm};

const KERNELS: [&str; 5] =
    ["matrix_product", "matrix_vector", "transposed_matrix_vector", "rank_one_update", "jacobi"];

/// LLVM jams before it vectorizes or unrolls, too.
const LEVELS: [&[&str]; 3] =
    [&["-O0"], &["-O1", "-g"], &["-O2", "-fno-vectorize", "-fno-unroll-loops"]];

fn compile(level: &[&str], may_overlap: bool) -> Verdict<String> {
    let defines = match may_overlap {
        true => ["-DRESTRICT=", "-DOVERLAP=1"],
        false => ["-DRESTRICT=restrict", "-DOVERLAP=0"],
    };
    llvm::compile(include_str!("kernels.c"), &[level, &defines].concat())
}

/// The header of the function's first loop at this depth, from 1.
fn header(ir: &str, function: &str, depth: u32) -> Verdict<String> {
    let reply = ask(json!({"op": "loops", "source": ir, "function": function}))?;
    let found = list(&reply["functions"][0]["loops"]).iter().find(|found| found["depth"] == depth);
    Ok(text(&found.ok_or("there is no such loop")?["header"]).into())
}

fn opt(ir: &str, (function, depth): (&str, u32), pipeline: &str) -> Verdict<Value> {
    let header = header(ir, function, depth)?;
    ask(json!({
        "op": "opt", "source": ir, "function": function, "loop": header, "pipeline": pipeline,
        "verifyEach": true,
    }))
}

/// The pipeline must apply to each of the loops.
fn apply(ir: &str, loops: &[(&str, u32)], pipeline: &str) -> Verdict<String> {
    let output = loops.iter().try_fold(ir.to_string(), |ir, &place| {
        let reply = opt(&ir, place, pipeline)?;
        let is_applied = list(&reply["results"]).iter().all(|result| result["status"] == "applied");
        ensure(is_applied, format!("{place:?}: {}", reply["results"]))?;
        Verdict::Ok(text(&reply["output"]).to_string())
    })?;
    llvm::verify(&output).map(|_| output)
}

#[test]
fn restrict_kernels_are_jammed() {
    check_all(&LEVELS, |level| {
        let source = compile(level, false)?;
        let expected = llvm::interpret(&source)?;
        let jobs = [(&KERNELS.map(|kernel| (kernel, 1))[..], 4), (&[("matrix_product", 2)], 3)];
        jobs.into_iter().try_for_each(|(loops, factor)| {
            let blame = |fault| format!("{level:?}, by {factor}: {fault}");
            let output =
                apply(&source, loops, &format!("unroll-and-jam<count={factor}>")).map_err(blame)?;
            ensure_same(&expected, &llvm::interpret(&output)?, "the bits differ").map_err(blame)
        })
    });
}

#[test]
fn without_restrict_the_fast_version_is_jammed() {
    check_all(&LEVELS[..2], |level| {
        let source = compile(level, true)?;
        // Optimized, the product's `i * p` may wrap around, so no check can bound it.
        let loops = &KERNELS.map(|kernel| (kernel, 1))[usize::from(level[0] != "-O0")..];
        for &place in loops {
            let reply = opt(&source, place, "unroll-and-jam")?;
            let reason = &reply["results"][0]["reason"];
            let is_offered = reason["code"] == "may-alias" && reason["remedy"] == "version<alias>";
            ensure(is_offered, format!("{level:?}, {place:?}: {reason}"))?;
        }
        let output = apply(&source, loops, "version<alias>,unroll-and-jam<count=3>")?;
        ensure_same(&llvm::interpret(&source)?, &llvm::interpret(&output)?, "the bits differ")
    });
}
