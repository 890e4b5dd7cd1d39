//! Generated programs must keep their meaning under random pipelines, with `check` as the judge.
//!
//! `LOOPSCOPE_PROGRAMS=100000 cargo test --test differential` is the long mode, and
//! `LOOPSCOPE_SEED=N` repeats one program.
#![cfg(feature = "cli")]

pub mod generator;
pub mod support;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use fastrand::Rng;
use generator::{Dialect, FEATURES, Program};
use serde_json::{Value, json};
use support::api::{self, ask, list, text};
use support::{Verdict, check_all, ensure, ensure_same, llvm};

const PROGRAMS: u64 = 1000;
const INPUTS: u64 = 12;
/// How many times larger a pipeline may make a program, at worst.
const GROWTH: u64 = 36;
/// A common fault would otherwise print thousands of programs.
const FAULTS_SHOWN: usize = 3;

static PASSES: LazyLock<Value> = LazyLock::new(|| ask(json!({"op": "passes"})).unwrap());

fn passes() -> &'static [Value] {
    list(&PASSES["passes"])
}

#[derive(Default)]
struct Totals(Mutex<BTreeMap<String, u64>>);

impl Totals {
    fn add(&self, what: &str, amount: u64) {
        *self.0.lock().unwrap().entry(what.into()).or_default() += amount;
    }

    fn get(&self, what: &str) -> u64 {
        self.0.lock().unwrap().get(what).copied().unwrap_or(0)
    }
}

/// One to three passes from the engine's own table, so that a new pass is tested unasked.
fn pipeline(rng: &mut Rng, program: &Program) -> String {
    loop {
        let (mut stages, mut growth) = (Vec::new(), 1);
        for _ in 0..rng.usize(1..=3) {
            let pass = rng.choice(passes()).unwrap();
            let (mut parameters, mut depth) = (Vec::new(), program.depth);
            // Only the first pass is sure to find a header under its old name.
            if stages.is_empty() && rng.u8(..3) == 0 {
                parameters.push(format!("loop={}", rng.choice(&program.headers).unwrap()));
                depth = 1;
            }
            if let Some(default) = pass["defaultCount"].as_u64() {
                let count = rng.u64(1..=default + 2);
                parameters.push(format!("count={count}"));
                growth *= (count + 1).pow(depth);
            }
            stages.push(format!("{}<{}>", text(&pass["name"]), parameters.join(";")));
        }
        if growth <= GROWTH {
            return stages.join(",").replace("<>", "");
        }
    }
}

fn check(before: &str, after: &str, seed: u64) -> Verdict<Value> {
    ask(json!({"op": "check", "before": before, "after": after, "seed": seed, "inputs": INPUTS}))
}

fn try_seed(seed: u64, totals: &Totals) -> Verdict {
    let mut rng = Rng::with_seed(seed);
    let dialect = if rng.u8(..8) == 0 { Dialect::Risky } else { Dialect::Defined };
    let program = Program::new(&mut rng, "f", dialect);
    let (source, pipeline) = (program.module(), pipeline(&mut rng, &program));
    program.features.iter().for_each(|it| totals.add(&format!("with {it}"), 1));
    let attempt = || {
        let job = json!({"op": "opt", "source": source, "pipeline": pipeline, "verifyEach": true});
        let transformed = ask(job)?;
        for result in list(&transformed["results"]) {
            let pass = text(&result["transform"]).split('<').next().unwrap();
            totals.add(&format!("{pass} {}", text(&result["status"])), 1);
        }
        let is_changed = list(&transformed["results"]).iter().any(|it| it["status"] == "applied");
        totals.add("programs changed", is_changed.into());
        let reply = check(&source, text(&transformed["output"]), seed)?;
        let (verdict, function) = (text(&reply["verdict"]), &reply["functions"][0]);
        totals.add(&format!("verdict {verdict}"), 1);
        let [tried, compared] = ["tried", "compared"].map(|it| function[it].as_u64().unwrap());
        totals.add("inputs tried", tried);
        totals.add("inputs compared", compared);
        let coverage = &function["coverage"]["after"];
        totals.add("output blocks covered", coverage["covered"].as_u64().unwrap());
        totals.add("output blocks missed", list(&coverage["missed"]).len() as u64);
        let is_right = match dialect {
            Dialect::Risky => verdict != "different",
            _ => verdict == "no-difference" && compared == tried,
        };
        ensure(is_right, function.to_string())
    };
    let outcome = std::panic::catch_unwind(attempt).unwrap_or_else(|_| Err("it panics".into()));
    outcome.map_err(|fault| format!("LOOPSCOPE_SEED={seed}, -p '{pipeline}': {fault}\n{source}"))
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|it| it.parse().unwrap_or_else(|_| panic!("{name} is no number")))
}

#[test]
fn random_pipelines_keep_the_meaning() {
    let (totals, faults, start) = (Totals::default(), AtomicUsize::new(0), Instant::now());
    if let Some(seed) = setting("LOOPSCOPE_SEED") {
        return check_all(&[seed], |&seed| try_seed(seed, &totals));
    }
    let programs = setting("LOOPSCOPE_PROGRAMS").unwrap_or(PROGRAMS);
    check_all(&Vec::from_iter(0..programs), |&seed| match faults.load(Relaxed) {
        ..FAULTS_SHOWN => try_seed(seed, &totals).inspect_err(|_| _ = faults.fetch_add(1, Relaxed)),
        _ => Ok(()),
    });
    if programs != PROGRAMS {
        let mut report = format!("\n{programs:>9} programs in {:.0?}\n", start.elapsed());
        for (what, amount) in totals.0.lock().unwrap().iter() {
            report += &format!("{amount:>9} {what}\n");
        }
        // Unlike `eprint!`, this is not swallowed by the test harness.
        std::io::stderr().write_all(report.as_bytes()).unwrap();
    }
    let at_least = |what: &str, least: u64| {
        assert!(totals.get(what) >= least.max(1), "only {} times: {what}", totals.get(what));
    };
    at_least("programs changed", programs * 3 / 4);
    at_least("inputs compared", programs * INPUTS * 3 / 4);
    at_least("output blocks covered", totals.get("output blocks missed"));
    FEATURES.iter().for_each(|it| at_least(&format!("with {it}"), programs / 50));
    passes()
        .iter()
        .for_each(|it| at_least(&format!("{} applied", text(&it["name"])), programs / 50));
}

/// So few inputs would be worthless if a fault in such a program seldom showed.
#[test]
fn a_negated_branch_is_mostly_noticed() -> Verdict {
    let (mut planted, mut noticed) = (0, 0);
    for seed in 0..100 {
        let source = Program::new(&mut Rng::with_seed(seed), "f", Dialect::Defined).module();
        let faulty = source.replacen("icmp sgt", "icmp sle", 1);
        if faulty != source {
            planted += 1;
            noticed += usize::from(check(&source, &faulty, seed)?["verdict"] == "different");
        }
    }
    ensure(planted > 80 && noticed * 4 > planted * 3, format!("{noticed} of {planted} are noticed"))
}

#[test]
fn llvm_accepts_the_programs_and_lli_prints_the_same() {
    check_all(&Vec::from_iter(0..6), |&seed| {
        let batch = generator::batch(seed, 40, &[Dialect::Defined]);
        llvm::verify(&batch)?;
        llvm::verify(&generator::batch(seed, 10, &[Dialect::Risky]))?;
        let program = llvm::with_driver(&batch)?;
        let fault = format!("batch {seed} prints otherwise");
        ensure_same(&llvm::interpret(&program)?, &api::interpret(&program)?, &fault)
    });
}
