//! Random programs, after random pipelines, must print the same when their C is built and run.

use std::fs;

use fastrand::Rng;

use super::{has_goto, sanitized, written};
use crate::c::generator;
use crate::c::programs::FORMS;
use crate::support::totals::Totals;
use crate::support::{Verdict, api, check_all, ensure, ensure_same, llvm, setting};

fn for_each_seed(usual: u64, check: impl Fn(u64) -> Verdict + Sync) {
    let seeds = match setting("LOOPSCOPE_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..setting("LOOPSCOPE_PROGRAMS").unwrap_or(usual),
    };
    check_all(&Vec::from_iter(seeds), |&seed| {
        check(seed).map_err(|fault| format!("seed {seed}: {fault}"))
    });
}

/// With the listings, if one seed was asked for.
fn explained(fault: String, source: &str, result: &str) -> String {
    match setting("LOOPSCOPE_SEED") {
        Some(_) => format!("{fault}\n// Source\n{source}\n// Result\n{result}"),
        None => fault,
    }
}

fn random_pipeline(rng: &mut Rng) -> String {
    let count = rng.usize(2..4).to_string();
    let mut passes = Vec::from_iter(
        (0..rng.usize(1..3)).map(|_| rng.choice(&*FORMS).unwrap().replace('2', &count)),
    );
    passes.retain(|pass| !pass.starts_with("mem"));
    passes.extend(rng.choice([None, Some("cleanup"), Some("payoff")]).unwrap().map(String::from));
    passes.join(",")
}

#[test]
fn generated_programs_print_the_same_after_random_pipelines() {
    let totals = Totals::default();
    for_each_seed(16, |seed| {
        let (source, pipeline) =
            (generator::program(seed), random_pipeline(&mut Rng::with_seed(seed)));
        let (result, applied) = written(&source, &pipeline)?;
        totals.add("programs", 1);
        totals.add("that a pass changed", u64::from(applied > 0));
        let attempt = || {
            let expected = api::interpret(&source)?;
            let compiler = if seed % 2 == 0 { "gcc" } else { "clang-22" };
            ensure_same(&expected, &sanitized(compiler, &result)?, "it prints something else")?;
            ensure_same(&expected, &api::interpret(&result)?, "read back, it prints something else")
        };
        attempt()
            .map_err(|fault| explained(format!("after `{pipeline}`: {fault}"), &source, &result))
    });
    totals.print("C that was written after random pipelines");
    totals.assert_share("that a pass changed", 70, "programs");
}

#[test]
fn a_program_without_goto_comes_back_without_one() {
    let check = |seed| {
        let source =
            generator::program(seed).replace("goto done", "return").replace("goto fled", "return");
        let (result, _) = written(&source, "")?;
        ensure(!has_goto(&result), explained("it has a `goto`".into(), &source, &result))
    };
    for_each_seed(60, check);
    // A loop with a `return` before a `switch` or in another loop, and a `switch` that ends a case.
    check_all(&[122, 329, 380, 644, 806, 1084, 1282, 1830], |&seed| check(seed));
}

#[test]
fn what_clang_made_of_generated_programs_prints_the_same() {
    let totals = Totals::default();
    for_each_seed(6, |seed| {
        let source = generator::program(seed);
        let level = ["-O0", "-O1", "-O2"][seed as usize % 3];
        let ir = llvm::compile(
            &source,
            &["-w", "-ffp-contract=off", "-fno-vectorize", "-fno-slp-vectorize", level],
        )?;
        totals.add("modules", 1);
        let result = match written(&ir, "") {
            Err(fault) if fault.contains("no-c-spelling") => return Ok(()),
            outcome => outcome?.0,
        };
        totals.add("that C can say", 1);
        let attempt = || {
            ensure_same(
                &api::interpret(&source)?,
                &sanitized("clang-22", &result)?,
                "it prints something else",
            )
        };
        attempt().map_err(|fault| explained(format!("at {level}: {fault}"), &ir, &result))
    });
    totals.print("C that was written from clang's IR");
    totals.assert_share("that C can say", 60, "modules");
}

#[test]
fn the_front_ends_own_programs_print_the_same() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c/programs")).unwrap();
    check_all(&Vec::from_iter(folder.map(|entry| entry.unwrap().path())), |path| {
        let source = fs::read_to_string(path).unwrap();
        let attempt = || {
            let (expected, (result, _)) =
                (api::interpret(&source)?, written(&source, "peel,cleanup")?);
            ensure_same(&expected, &sanitized("gcc", &result)?, "it prints something else")?;
            ensure_same(&expected, &api::interpret(&result)?, "read back, it prints something else")
        };
        attempt().map_err(|fault| format!("{}: {fault}", path.display()))
    });
}
