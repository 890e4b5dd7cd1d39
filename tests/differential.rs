//! Generated programs must keep their meaning under random pipelines, with `check` as the judge.
//!
//! `LOOPSCOPE_PROGRAMS=100000 cargo test --test native differential::` is the long mode, and
//! `LOOPSCOPE_SEED=N` repeats one program.

use std::panic::AssertUnwindSafe;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use crate::generator;
use crate::generator::pipelines::{Form, is_reducible, words};
use crate::generator::{Dialect, Program, Shape};
use crate::support::api::{self, ask, list, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, setting};
use fastrand::Rng;
use serde_json::{Value, json};

const PROGRAMS: u64 = 2400;
const INPUTS: u64 = 12;
/// How many times larger a pipeline may make a program, at worst.
const GROWTH: u64 = 36;
/// A common fault would otherwise be reported thousands of times.
const FAULTS_SHOWN: usize = 20;

const SHAPES: [Shape; 4] = [Shape::Tangled, Shape::Structured, Shape::Separable, Shape::Commuting];

/// From the engine's own table, so that a new form is tested unasked.
static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let (reply, mut forms) = (ask(json!({"op": "passes"})).unwrap(), Vec::new());
    for pass in list(&reply["passes"]) {
        forms.extend(list(&pass["forms"]).iter().map(|form| Form {
            spelling: text(&form["spelling"]).into(),
            acts_on_function: pass["actsOnFunction"] == true,
            is_plain: list(&pass["forms"]).len() == 1 && form["spelling"] == pass["name"],
        }));
    }
    forms
});

/// The shortest form that has all the parameters of a result's `transform`.
fn form_of(transform: &str) -> &'static str {
    let spellings = FORMS.iter().map(|form| form.spelling.as_str());
    let fits = |form: &&str| words(transform).iter().all(|word| words(form).contains(word));
    spellings.filter(fits).min_by_key(|spelling| spelling.len()).unwrap()
}

fn reorders(form: &Form) -> bool {
    let names =
        ["deps", "interchange", "strip-mine", "tile", "distribute", "fuse", "reverse", "skew"];
    names.contains(&words(&form.spelling)[0]) || form.spelling == "version<alias;pair>"
}

fn opt(source: &str, stages: &[String]) -> Verdict<Value> {
    ask(json!({"op": "opt", "source": source, "pipeline": stages.join(","), "verifyEach": true}))
}

/// Draws one to three stages. They are left in `stages` even if an early one fails.
fn draw_pipeline(
    rng: &mut Rng,
    program: &Program,
    shape: Shape,
    stages: &mut Vec<String>,
) -> Verdict {
    let (length, mut growth) = (rng.choice([1, 2, 2, 3, 3]).unwrap(), 1);
    // Few other programs can be jammed, and few of these once another pass has been at them.
    if shape == Shape::Separable && rng.u8(..4) > 0 {
        let count = rng.u64(2..=4);
        stages.push(format!("unroll-and-jam<count={count};loop={}>", program.headers[0]));
        growth = count + 1;
    }
    if shape == Shape::Commuting && rng.u8(..4) > 0 {
        let suited: &[&str] = match (program.headers.len(), program.depth) {
            (1, _) => &["reverse", "distribute"],
            (_, 1) => &["version<alias;pair>,fuse"],
            _ => &["interchange", "skew", "tile<size=3>"],
        };
        stages.extend(rng.choice(suited).map(|&stage| stage.into()));
        growth = 4;
    }
    while stages.len() < length {
        // The passes that reorder a nest have most to do in one whose iterations are apart.
        let is_apart = matches!(shape, Shape::Separable | Shape::Commuting);
        let wants_reordering = rng.u8(..16) < if is_apart { 8 } else { 1 };
        let forms = FORMS.iter().filter(|form| reorders(form) == wants_reordering);
        let form = rng.choice(Vec::from_iter(forms)).unwrap();
        // Only the first pass is sure to find a header under its old name.
        let has_header = stages.is_empty() && !form.acts_on_function && rng.u8(..3) == 0;
        let header = rng.choice(&program.headers).filter(|_| has_header).map(String::as_str);
        let so_far = || Ok(text(&opt(&program.module(), stages)?["output"]).into());
        let (stage, factor) = form.fill_in(rng, (header, program.depth), so_far)?;
        if growth * factor <= GROWTH {
            growth *= factor;
            stages.push(stage);
        }
    }
    // The scalar passes have most to do after a transform.
    stages.extend((rng.u8(..6) == 0).then(|| "payoff".into()));
    Ok(())
}

fn count_results(results: &[Value], totals: &Totals) -> Verdict {
    for result in results {
        let form = form_of(text(&result["transform"]));
        totals.add(&format!("{form} {}", text(&result["status"])), 1);
        let code = result["reason"]["code"].as_str();
        let is_valid_clone = form.starts_with("clone") && code != Some("bad-block");
        ensure(!is_valid_clone || code.is_none(), format!("a valid set is refused: {result}"))?;
    }
    totals
        .add("programs changed", results.iter().any(|result| result["status"] == "applied").into());
    Ok(())
}

fn check(before: &str, after: &str, seed: u64) -> Verdict<Value> {
    ask(json!({"op": "check", "before": before, "after": after, "seed": seed, "inputs": INPUTS}))
}

fn try_seed(seed: u64, totals: &Totals) -> Verdict {
    let mut rng = Rng::with_seed(seed);
    let dialect = if rng.u8(..8) == 0 { Dialect::Risky } else { Dialect::Defined };
    let shape = match rng.u8(..20) {
        0..6 => Shape::Tangled,
        6..14 => Shape::Structured,
        14..16 => Shape::Separable,
        _ => Shape::Commuting,
    };
    let program = Program::new(&mut rng, "f", shape, dialect);
    let (source, mut stages) = (program.module(), Vec::new());
    program.features.iter().for_each(|feature| totals.add(&format!("with {feature}"), 1));
    let attempt = || {
        draw_pipeline(&mut rng, &program, shape, &mut stages)?;
        let transformed = opt(&source, &stages)?;
        count_results(list(&transformed["results"]), totals)?;
        if stages.iter().any(|stage| stage.starts_with("clone")) && is_reducible(&source) {
            totals.add("made irreducible", (!is_reducible(text(&transformed["output"]))).into());
        }
        let reply = check(&source, text(&transformed["output"]), seed)?;
        let (verdict, function) = (text(&reply["verdict"]), &reply["functions"][0]);
        totals.add(&format!("verdict {verdict}"), 1);
        let [tried, compared] =
            ["tried", "compared"].map(|field| function[field].as_u64().unwrap());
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
    let outcome = std::panic::catch_unwind(AssertUnwindSafe(attempt));
    let (outcome, pipeline) =
        (outcome.unwrap_or_else(|_| Err("it panics".into())), stages.join(","));
    outcome.map_err(|fault| {
        let path = format!("{}/differential-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, source).unwrap();
        format!("LOOPSCOPE_SEED={seed}, {path} -p '{pipeline}': {fault}")
    })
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
        totals.print(&format!("{programs} programs in {:.0?}", start.elapsed()));
    }
    let at_least = |what: &str, least: u64| {
        assert!(totals.get(what) >= least.max(1), "only {} times: {what}", totals.get(what));
    };
    at_least("programs changed", programs * 3 / 4);
    at_least("inputs compared", programs * INPUTS * 3 / 4);
    at_least("output blocks covered", totals.get("output blocks missed"));
    at_least("made irreducible", programs / 200);
    generator::features().for_each(|feature| at_least(&format!("with {feature}"), programs / 50));
    // These programs have no arrays of rows, so the nests of mixed types count the first form. An analysis changes nothing.
    let uncounted = ["version<bounds>", "deps", "deps<inside=N>", "dominators", "find-loops"];
    let forms = FORMS.iter().filter(|form| !uncounted.contains(&&*form.spelling));
    forms.for_each(|form| at_least(&format!("{} applied", form.spelling), programs / 250));
}

/// So few inputs would be worthless if a fault in such a program seldom showed.
#[test]
fn a_negated_branch_is_mostly_noticed() -> Verdict {
    let (mut planted, mut noticed) = (0, 0);
    for seed in 0..100 {
        let source =
            Program::new(&mut Rng::with_seed(seed), "f", Shape::Tangled, Dialect::Defined).module();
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
    check_all(&Vec::from_iter(0..8), |&seed| {
        let shape = SHAPES[seed as usize % SHAPES.len()];
        let batch = generator::batch(seed, 40, shape, &[Dialect::Defined]);
        llvm::verify(&batch)?;
        llvm::verify(&generator::batch(seed, 10, shape, &[Dialect::Risky]))?;
        let program = llvm::with_driver(&batch)?;
        let fault = format!("batch {seed} prints otherwise");
        ensure_same(&llvm::interpret(&program)?, &api::interpret(&program)?, &fault)
    });
}
