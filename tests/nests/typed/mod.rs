//! Random nests of mixed types, jammed from C and from what LLVM makes of that C.

mod draw;
mod enumerate;
mod expression;

use std::fmt::Write;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::nests::witness::{self, Named};
use crate::support::api::{self, ask, list, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, setting};
use draw::{DECLARATIONS, FEATURES, Nest};
use enumerate::{Arguments, Fault, Rules, events, is_legal};
use expression::{NAMES, PARAMETERS};

const NESTS: u64 = 400;
/// Starting clang and `lli` costs more than judging a nest.
const BATCH: usize = 50;
const OPTIMIZATION: &str =
    "sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),loop(indvars)";
const FORMS: [(&str, Rules); 2] = [("C", Rules::C), ("IR", Rules::Llvm)];

const HARNESS: &str = r#"
int printf(const char *, ...);
static void report(long seed) {
  unsigned long hash = 0;
  for (int i = 0; i < 400; i++) {
    hash = hash * 31 + A[i / 20][i % 20] + 3 * B[i / 20][i % 20] + 5 * L[i];
    A[i / 20][i % 20] = i * 2654435761u, B[i / 20][i % 20] = i * 40503u + 1, L[i] = i * 977u + 2;
  }
  printf("LOOPSCOPE_SEED=%ld %lx\n", seed, hash);
}
"#;

/// A nest, and what running it has shown.
struct Subject {
    seed: u64,
    nest: Nest,
    tried: Vec<Arguments>,
    /// Those of them on which C defines it, and it touches memory.
    defined: Vec<Arguments>,
    /// On some arguments it runs on and on, so there may be no trip count to find.
    may_not_end: bool,
}

impl Subject {
    fn new(seed: u64) -> Self {
        let (nest, mut rng) = (Nest::new(seed), Rng::with_seed(seed));
        let (mut tried, mut defined, mut may_not_end) = (Vec::new(), Vec::new(), false);
        for turn in 0..70 {
            let arguments = nest.parameters.map(|ty| {
                let edge =
                    rng.choice([ty.least(), ty.least() + (1 << (ty.bits - 1)), ty.most()]).unwrap();
                ty.wrap(match turn {
                    // Only LLVM IR lets a loop run past the end of a row.
                    60.. if rng.bool() => rng.i128(20..44),
                    20..60 if rng.bool() => edge + rng.i128(-7..8),
                    _ => rng.i128(0..19),
                })
            });
            tried.push(arguments);
            match events(&nest, nest.factor, arguments, Rules::C) {
                Ok(events) => defined.extend((!events.is_empty()).then_some(arguments)),
                Err(Fault::Undefined) => {}
                Err(Fault::Endless | Fault::TooLong) => may_not_end = true,
            }
        }
        Self { seed, nest, tried, defined, may_not_end }
    }

    fn is_legal(&self, factor: i64, rules: Rules) -> bool {
        let runs = self.tried.iter().map(|&arguments| events(&self.nest, factor, arguments, rules));
        runs.flatten().all(|events| is_legal(&events))
    }

    fn name(&self) -> String {
        format!("f{}", self.seed)
    }

    /// With the values that the message names, the nest must be defined, and those iterations clash.
    /// Returns the arguments, or none if that run cannot be listed.
    fn ensure_true_witness(
        &self,
        source: &str,
        message: &str,
        factor: i64,
        rules: Rules,
    ) -> Verdict<Option<Arguments>> {
        let given = |index: usize| {
            witness::given(message, NAMES[index])
                .map(|number| self.nest.parameters[index].wrap(number))
        };
        let [first, second] = &witness::executions(message)
            .ok_or(format!("no two iterations are named: {message}"))?;
        // LLVM may have moved an access out of an inner loop, and have made counters of its own.
        let is_at = |event: &enumerate::Event, named: &Named| match (named, rules) {
            (Named::Counted(iteration), Rules::C) => event.iteration == *iteration,
            (Named::Counted(iteration), Rules::Llvm) => event.iteration.starts_with(iteration),
            (Named::ByCounters(counters), _) => event.counters == *counters,
        };
        let mut fault = None;
        for others in self.defined.iter().copied().chain([[6; PARAMETERS]]) {
            let arguments = std::array::from_fn(|index| given(index).unwrap_or(others[index]));
            match events(&self.nest, factor, arguments, rules) {
                Ok(events) => {
                    let [early, late] = [first, second].map(|iteration| {
                        Vec::from_iter(events.iter().filter(|event| is_at(event, iteration)))
                    });
                    let clash = |a: &enumerate::Event, b| {
                        if rules == Rules::C { a.is_swapped_with(b) } else { a.conflicts_with(b) }
                    };
                    if early.iter().any(|a| late.iter().any(|b| clash(a, b))) {
                        return Ok(Some(arguments));
                    }
                }
                Err(why) => fault = Some(why),
            }
        }
        // LLVM may have optimized away what made the C undefined.
        let is_true = match (&fault, rules) {
            (Some(Fault::TooLong), _) => true,
            (Some(_), Rules::Llvm) => {
                self.is_defined(source, std::array::from_fn(|index| given(index).unwrap_or(6)))?
            }
            _ => false,
        };
        ensure(is_true, format!("this is false ({fault:?}): {message}")).map(|()| None)
    }

    fn is_defined(&self, source: &str, arguments: Arguments) -> Verdict<bool> {
        let words = arguments.map(|number| number.to_string());
        let run = api::run(source, &self.name(), &words.each_ref().map(String::as_str))?;
        Ok(run["status"] == "returned")
    }

    fn transform(&self, source: &str, pipeline: &str) -> Verdict<Option<Value>> {
        let reply = ask(json!({"op": "functions", "source": source, "function": self.name()}))?;
        let Some(outermost) = list(&reply["functions"][0]["loops"]).first() else {
            return Ok(None);
        };
        let request = json!({
            "op": "opt", "source": source, "function": self.name(), "loop": outermost["name"],
            "pipeline": pipeline, "verifyEach": true,
        });
        std::panic::catch_unwind(|| ask(request)).map_err(|_| "it panics")?.map(Some)
    }

    /// Returns the module with the nest jammed, if it is. A true witness joins the arguments to try.
    fn judge(
        &mut self,
        source: &str,
        (form, rules): (&str, Rules),
        totals: &Totals,
    ) -> Verdict<Option<String>> {
        let pipeline = format!("unroll-and-jam<count={}>", self.nest.factor);
        let count = |what: &str| totals.add(&format!("{form}: {what}"), 1);
        let Some(reply) = self.transform(source, &pipeline)? else { return Ok(None) };
        let (result, reason) = (&reply["results"][0], &reply["results"][0]["reason"]);
        let code = reason["code"].as_str().unwrap_or_default();
        // A loop that is known to make fewer trips is jammed by that many.
        let trips =
            |note: &Value| text(note).split_once("makes only ")?.1.split(' ').next()?.parse().ok();
        let factor = list(&result["notes"]).iter().find_map(trips).unwrap_or(self.nest.factor);
        let is_legal = self.is_legal(factor, rules);
        if result["status"] == "applied" {
            // LLVM may have optimized a clash away. Then running the result is the only judge.
            ensure(is_legal || rules == Rules::Llvm, "an illegal nest is jammed")?;
            if is_legal {
                count("legal");
                count("jammed");
                self.nest
                    .features
                    .iter()
                    .for_each(|feature| count(&format!("jammed with {feature}")));
            }
            return Ok(Some(text(&reply["output"]).into()));
        }
        if code == "reversed-dependence" {
            let message = text(&reason["message"]);
            let arguments = self.ensure_true_witness(source, message, factor, rules)?;
            if rules == Rules::C {
                self.tried.extend(arguments);
                self.defined.extend(arguments);
            }
            count("illegal");
            count(if arguments.is_some() {
                "shown to be illegal"
            } else {
                "illegal, by a witness that cannot be listed"
            });
        } else if matches!(code, "no-inner-loop" | "too-few-trips")
            || code == "unknown-trip-count" && self.may_not_end
        {
            count("no nest that surely ends");
        } else {
            let verdict = if is_legal { "legal" } else { "illegal" };
            count(verdict);
            let remedy = if reason["remedy"].is_null() { "" } else { ", with a remedy" };
            count(&format!("{verdict}, refused as {code}{remedy}"));
        }
        if reason["remedy"] != "version<bounds>" {
            return Ok(None);
        }
        let reply = self.transform(source, &format!("version<bounds>,{pipeline}"))?.unwrap();
        let has_applied =
            list(&reply["results"]).iter().all(|result| result["status"] == "applied");
        count("offered the remedy");
        if !has_applied {
            let is_unproven = reply["results"][1]["reason"]["class"] == "unproven";
            return ensure(is_unproven, format!("the remedy is false: {}", reply["results"]))
                .map(|()| None);
        }
        count("helped by the remedy");
        count(if is_legal && code != "reversed-dependence" {
            "jammed"
        } else {
            "illegal, jammed after the remedy"
        });
        Ok(Some(text(&reply["output"]).into()))
    }

    fn calls(&self) -> String {
        let mut calls = String::new();
        for arguments in self.defined.iter().rev().step_by(self.defined.len().div_ceil(8)) {
            let [n, m, h] = arguments.map(|number| number as u64);
            _ = writeln!(calls, "{}({n}UL, {m}UL, {h}UL); report({});", self.name(), self.seed);
        }
        calls
    }
}

/// The one function that a module defines. Its attribute groups and loop hints say one thing that
/// matters, which becomes an attribute: that its loops must end.
fn definition(module: &str) -> String {
    let start = module.find("define ").unwrap();
    let body = &module[start..start + module[start..].find("\n}").unwrap()];
    let lines = body.lines().map(|line| line.split(", !llvm.loop").next().unwrap());
    lines.collect::<Vec<_>>().join("\n").replace(" #0 {", " mustprogress {") + "\n}\n"
}

/// Each function of the batch as a module of its own, as LLVM leaves it.
fn optimized(functions: &str) -> Verdict<Vec<String>> {
    let options = ["-w", "-O0", "-Xclang", "-disable-O0-optnone", "-fno-discard-value-names"];
    let module =
        llvm::opt(&llvm::compile(&format!("{DECLARATIONS}{functions}"), &options)?, OPTIMIZATION)?;
    let shared = module
        .lines()
        .filter(|line| ["target", "@", "declare"].iter().any(|prefix| line.starts_with(prefix)));
    let shared =
        String::from_iter(shared.map(|line| format!("{}\n", line.split(" #").next().unwrap())));
    Ok(module
        .match_indices("define ")
        .map(|(start, _)| shared.clone() + &definition(&module[start..]))
        .collect())
}

/// What `subjects` do to their arrays, if they are defined by these modules.
fn behaviour(subjects: &[&Subject], modules: &[&str]) -> Verdict<String> {
    let prototypes = subjects.iter().map(|subject| {
        subject.nest.to_c(&subject.name()).split(" {").next().unwrap().to_string() + ";\n"
    });
    let calls = String::from_iter(subjects.iter().map(|subject| subject.calls()));
    let main = format!(
        "{DECLARATIONS}{HARNESS}{}int main(void) {{ report(0); {calls} }}",
        String::from_iter(prototypes)
    );
    let harness = llvm::compile(&main, &["-w"])?;
    let kept = harness.lines().filter(|line| !line.starts_with("declare void @f"));
    let program = kept.collect::<Vec<_>>().join("\n")
        + "\n"
        + &String::from_iter(modules.iter().map(|module| definition(module)));
    llvm::interpret(&llvm::verify(&program)?)
}

fn try_batch(seeds: &[u64], totals: &Totals) -> Verdict {
    let mut subjects = Vec::from_iter(seeds.iter().map(|&seed| Subject::new(seed)));
    let functions =
        Vec::from_iter(subjects.iter().map(|subject| subject.nest.to_c(&subject.name())));
    let optimized = optimized(&functions.concat())?;
    let (mut jammed, mut faults) = ([Vec::new(), Vec::new()], Vec::new());
    for (index, subject) in subjects.iter_mut().enumerate() {
        totals.add("nests", 1);
        let sources = [format!("{DECLARATIONS}{}", functions[index]), optimized[index].clone()];
        for (form, source) in sources.iter().enumerate() {
            let verdict = subject.judge(source, FORMS[form], totals);
            let path = format!(
                "{}/typed-{}.{}",
                env!("CARGO_TARGET_TMPDIR"),
                subject.seed,
                ["c", "ll"][form]
            );
            if verdict.is_err() || seeds.len() == 1 {
                std::fs::write(&path, source).unwrap();
            }
            match verdict {
                Ok(output) => jammed[form].extend(output.map(|after| (index, after))),
                Err(fault) => faults.push(format!("{path} by {}: {fault}", subject.nest.factor)),
            }
        }
    }
    for jammed in jammed.iter().filter(|modules| !modules.is_empty()) {
        let chosen = Vec::from_iter(jammed.iter().map(|(index, _)| &subjects[*index]));
        let before = behaviour(
            &chosen,
            &Vec::from_iter(jammed.iter().map(|&(index, _)| optimized[index].as_str())),
        )?;
        let after =
            behaviour(&chosen, &Vec::from_iter(jammed.iter().map(|(_, module)| module.as_str())))?;
        faults.extend(ensure_same(&before, &after, "it computes other bits").err());
    }
    ensure(faults.is_empty(), faults.join("\n"))
}

/// In the first, a loop would never end. In the others, only LLVM's form of the nest is defined.
#[test]
fn the_rarest_witnesses_of_a_long_run_are_true() -> Verdict {
    try_batch(&[9825, 1684, 3170, 10008, 14595, 15270, 17772], &Totals::default())
}

/// The first seeds whose nests touch memory in some defined run.
fn seeds(count: u64) -> Vec<u64> {
    (0..).filter(|&seed| !Subject::new(seed).defined.is_empty()).take(count as usize).collect()
}

#[test]
fn nests_of_mixed_types_get_no_wrong_jam_and_no_false_witness() {
    let totals = Totals::default();
    if let Some(seed) = setting("LOOPSCOPE_SEED") {
        return check_all(&[seed], |&seed| try_batch(&[seed], &totals));
    }
    let seeds = seeds(setting("LOOPSCOPE_NESTS").unwrap_or(NESTS));
    let outcome = std::panic::catch_unwind(|| {
        check_all(&Vec::from_iter(seeds.chunks(BATCH)), |seeds| try_batch(seeds, &totals))
    });
    if setting("LOOPSCOPE_NESTS").is_some() {
        totals.print("Nests of mixed types");
    }
    outcome.unwrap();
    for (form, _) in FORMS {
        let share = |part: &str, percent, whole: &str| {
            totals.assert_share(&format!("{form}: {part}"), percent, &format!("{form}: {whole}"))
        };
        share("jammed", 95, "legal");
        share("shown to be illegal", 85, "illegal");
        FEATURES.iter().for_each(|feature| share(&format!("jammed with {feature}"), 2, "jammed"));
    }
    totals.assert_share("IR: helped by the remedy", 97, "IR: offered the remedy");
    totals.assert_share("C: legal", 25, "nests");
    totals.assert_share("C: illegal", 25, "nests");
}
