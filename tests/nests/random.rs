//! Random affine nests, judged by enumerating their iterations and by running them.

use std::sync::LazyLock;
use std::time::Instant;

use serde_json::json;

use crate::nests::affine::{FEATURES, Nest, Sizes};
use crate::nests::enumerate::Event;
use crate::nests::enumerate::{events, is_legal};
use crate::nests::witness::{self, Named};
use crate::nests::write::{self, AROUND, JAMMED};
use crate::support::api::{ask, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, setting};

const NESTS: u64 = 400;
/// Starting `lli` costs more than running a nest.
const BATCH: usize = 100;

static HARNESS: LazyLock<String> =
    LazyLock::new(|| llvm::compile(include_str!("harness.c"), &["-O1"]).unwrap());

/// A nest with run-time sizes counts as legal if it is for all of these.
fn sizes_to_enumerate(nest: &Nest) -> Vec<Sizes> {
    let sizes = [16, 5, 2].into_iter().flat_map(|n| [7, 3, 2, 1, 0].map(|m| [n, m]));
    sizes.take(if nest.is_symbolic { usize::MAX } else { 1 }).collect()
}

/// The two iterations that the message names must clash, with the values that it names.
fn ensure_true_witness(nest: &Nest, message: &str) -> Verdict {
    let given = |name: &str| witness::given(message, name).map(|number| number as i64);
    let [first, second] =
        witness::executions(message).ok_or(format!("no two iterations are named: {message}"))?;
    let is_at = |event: &Event, named: &Named| match named {
        Named::Counted(iteration) => event.iteration == *iteration,
        Named::ByCounters(_) => false,
    };
    // A value that is not named must not matter, as long as the jammed loop is reached.
    let sizes = ["%n", "%m"].map(|size| given(size).unwrap_or(9));
    let mut events = events(nest, sizes);
    events.retain(|event| given(AROUND).is_none_or(|value| event.around == Some(value)));
    let clash = |a: &Event, b: &Event| {
        a.iteration < b.iteration && a.around == b.around && a.is_swapped_with(b)
    };
    let mut candidates = events.iter().filter(|event| is_at(event, &first));
    let is_true = candidates.any(|a| events.iter().any(|b| is_at(b, &second) && clash(a, b)));
    ensure(is_true, format!("this is false: {message}"))
}

/// Returns the function as jammed, if it is.
fn judge(nest: &Nest, source: &str, totals: &Totals) -> Verdict<Option<String>> {
    let pipeline = format!("unroll-and-jam<count={};loop={JAMMED}>", nest.factor);
    let request = json!({"op": "opt", "source": source, "pipeline": pipeline, "verifyEach": true});
    let reply = std::panic::catch_unwind(|| ask(request)).map_err(|_| "it panics")??;
    let (result, sizes) = (&reply["results"][0], sizes_to_enumerate(nest));
    let is_legal = sizes.iter().all(|&size| is_legal(&events(nest, size)));
    totals.add("nests", 1);
    if result["status"] == "applied" {
        ensure(is_legal, "an illegal nest is jammed")?;
        ["legal", "jammed"].iter().for_each(|what| totals.add(what, 1));
        nest.features.iter().for_each(|feature| totals.add(&format!("jammed with {feature}"), 1));
        totals.add(&format!("jammed by {}", nest.factor), 1);
        return Ok(Some(text(&reply["output"]).into()));
    }
    let (code, message) = (text(&result["reason"]["code"]), text(&result["reason"]["message"]));
    if code == "reversed-dependence" {
        ensure_true_witness(nest, message)?;
        ["illegal", "shown to be illegal"].iter().for_each(|what| totals.add(what, 1));
        return Ok(None);
    }
    let verdict = if is_legal { "legal" } else { "illegal" };
    totals.add(verdict, 1);
    totals.add(&format!("{verdict}, refused as {code}"), 1);
    let is_fair = code == "undecided-dependence" && nest.is_symbolic;
    ensure(is_fair, format!("it is {verdict}, and refused as `{code}`: {message}")).map(|()| None)
}

/// What the functions, each named after its seed, do to their arrays.
fn run(functions: &[(u64, &str)]) -> Verdict<String> {
    let call = |(seed, _): &(u64, &str)| format!("  call void @run(ptr @f{seed}, i64 {seed})\n");
    let calls: String = functions.iter().map(call).collect();
    let definitions: String = functions.iter().map(|&(_, definition)| definition).collect();
    llvm::interpret(&format!(
        "{}{definitions}define i32 @main() {{\n{calls}  ret i32 0\n}}\n",
        *HARNESS
    ))
}

fn try_batch(seeds: &[u64], totals: &Totals) -> Verdict {
    let (mut jammed, mut faults) = (Vec::new(), Vec::new());
    for &seed in seeds {
        let nest = Nest::new(seed);
        let source = write::function(&nest, &format!("f{seed}"));
        let path = format!("{}/nest-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
        let verdict = judge(&nest, &source, totals);
        if verdict.is_err() || seeds.len() == 1 {
            std::fs::write(&path, &source).unwrap();
        }
        match verdict {
            Ok(output) => jammed.extend(output.map(|after| (seed, [source, after]))),
            Err(fault) => {
                faults.push(format!("LOOPSCOPE_SEED={seed}, {path} by {}: {fault}", nest.factor))
            }
        }
    }
    let [before, after] = [0, 1].map(|side| {
        Vec::from_iter(jammed.iter().map(|(seed, sides)| (*seed, sides[side].as_str())))
    });
    if !jammed.is_empty() {
        llvm::verify(&String::from_iter(after.iter().map(|&(_, definition)| definition)))?;
        faults.extend(ensure_same(&run(&before)?, &run(&after)?, "it computes other bits").err());
    }
    ensure(faults.is_empty(), faults.join("\n"))
}

#[test]
fn legal_nests_are_jammed_and_illegal_ones_have_a_witness() {
    let (totals, start) = (Totals::default(), Instant::now());
    if let Some(seed) = setting("LOOPSCOPE_SEED") {
        return check_all(&[seed], |&seed| try_batch(&[seed], &totals));
    }
    let seeds = Vec::from_iter(0..setting("LOOPSCOPE_NESTS").unwrap_or(NESTS));
    check_all(&Vec::from_iter(seeds.chunks(BATCH)), |seeds| try_batch(seeds, &totals));
    if setting("LOOPSCOPE_NESTS").is_some() {
        totals.print(&format!("In {:.0?}", start.elapsed()));
    }
    totals.assert_share("jammed", 95, "legal");
    totals.assert_share("shown to be illegal", 90, "illegal");
    ["legal", "illegal"].iter().for_each(|what| totals.assert_share(what, 30, "nests"));
    FEATURES
        .iter()
        .for_each(|feature| totals.assert_share(&format!("jammed with {feature}"), 2, "jammed"));
    (2..=5).for_each(|count| totals.assert_share(&format!("jammed by {count}"), 10, "jammed"));
}

/// Their subscripts mix three counters with large factors, which makes shadows of no use.
#[test]
fn the_hardest_nests_of_a_long_run_are_decided() -> Verdict {
    try_batch(&[6888, 13894], &Totals::default())
}
