//! Programs with arbitrary control flow must print the same after every pipeline.
//!
//! `LOOPSCOPE_SEEDS=500 cargo test --test native random_cfgs::` searches for longer.

use crate::generator;
use crate::generator::Dialect::{Defined, Throwing};
use crate::generator::Shape;
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, transform};

const FUNCTIONS: usize = 40;

fn seeds() -> Vec<u64> {
    (0..std::env::var("LOOPSCOPE_SEEDS").map_or(2, |seeds| seeds.parse().unwrap())).collect()
}

/// Runs the pipeline on each seed's module, and then `judge` on the output.
fn check(pipeline: &str, judge: fn(&str) -> Verdict) {
    let check = |source: &str| {
        let (output, report) = transform(source, pipeline)?;
        report.ensure_refusals_among(&[])?;
        let applied = report.count("applied");
        ensure(applied >= FUNCTIONS / 2, format!("it applied only {applied} times"))?;
        ensure_same(&llvm::interpret(source)?, &llvm::interpret(&output)?, "it prints otherwise")?;
        judge(&output)
    };
    check_all(&seeds(), |&seed| {
        let source =
            generator::batch(seed, FUNCTIONS, Shape::Tangled, &[Defined, Defined, Throwing]);
        ensure(source.contains("invoke "), "no function has a landing pad")?;
        check(&source).map_err(|fault| {
            let path = format!("{}/random-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, source).unwrap();
            format!("{path} -p '{pipeline}': {fault}")
        })
    });
}

#[test]
fn loop_simplify() {
    check("loop-simplify", llvm::ensure_simplified);
}

#[test]
fn lcssa() {
    check("lcssa", llvm::ensure_closed);
}

#[test]
fn peel() {
    check("peel<count=2>", |_| Ok(()));
}

#[test]
fn unroll() {
    check("unroll<count=3>", |_| Ok(()));
}

#[test]
fn one_pass_after_another() {
    check("unroll<count=2>,peel<count=1>,loop-simplify,lcssa", llvm::ensure_closed);
}

/// The interpreter ignores alias scopes and LLVM's optimizer does not, so this is their judge.
#[test]
fn counted_loops_survive_llvms_optimizer() {
    let pipelines = ["version<alias>,licm,unroll<count=2;runtime>", "rotate,version<alias>,split"];
    check_all(&seeds(), |&seed| {
        let pipeline = pipelines[seed as usize % pipelines.len()];
        let source = generator::batch(seed, FUNCTIONS / 2, Shape::Structured, &[Defined]);
        let attempt = || {
            let (output, _) = transform(&source, pipeline)?;
            ensure(output.contains("!alias.scope"), "no loop was versioned")?;
            let optimized =
                llvm::opt(&output, "function(early-cse<memssa>,loop-mssa(licm),gvn,dse)")?;
            ensure_same(&llvm::interpret(&source)?, &llvm::interpret(&optimized)?, "it differs")
        };
        attempt().map_err(|fault| format!("seed {seed}, -p '{pipeline}': {fault}"))
    });
}
