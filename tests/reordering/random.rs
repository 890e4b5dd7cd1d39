//! Random nests, judged by enumerating them.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::nest::{Instance, LARGEST, Nest};
use crate::support::api::{ask, list, run, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure, llvm, setting};

const PASSES: [&str; 7] =
    ["interchange", "tile", "reverse", "distribute", "fuse", "skew", "strip-mine"];

const OTHER_PASSES: [&str; 8] = [
    "peel",
    "peel<last>",
    "unroll<runtime>",
    "unroll-and-jam",
    "rotate",
    "licm<promote>",
    "strength-reduce",
    "payoff",
];

fn seeds(usual: u64) -> Vec<u64> {
    match setting("LOOPSCOPE_SEED") {
        Some(seed) => vec![seed],
        None => (0..setting("LOOPSCOPE_NESTS").unwrap_or(usual)).collect(),
    }
}

/// What the same change by hand sorts the statements by. For `distribute`, that is each in a loop of its own.
fn time(pass: &str, size: i64, nest: &Nest, own: &Instance) -> Vec<i64> {
    let (trips, statement) = (&own.trips[..], own.statement as i64);
    match pass {
        "interchange" => {
            [&[own.counters[1] * nest.parts[0].loops[1].step.signum()], trips].concat()
        }
        "reverse" => [&[-trips[0]], trips].concat(),
        "tile" => trips.iter().map(|trip| trip / size).chain(trips.iter().copied()).collect(),
        "distribute" => vec![statement],
        "fuse" => vec![trips[0], own.part as i64],
        _ => Vec::new(),
    }
}

/// Whether the pass may be applied for this `n`.
fn is_legal(pass: &str, size: i64, nest: &Nest, sizes: &[i64]) -> bool {
    let count = nest.parts[0].statements.len();
    let mut reaches = vec![vec![false; count]; count];
    for &n in sizes {
        let instances = nest.instances(n);
        for [first, second] in
            nest.conflicts(&instances).into_iter().map(|pair| pair.map(|(at, _)| &instances[at]))
        {
            let loops = &nest.parts[0].loops;
            let goes_back = |level: usize| {
                (second.counters[level] - first.counters[level]) * loops[level].step < 0
            };
            let is_reversed = match pass {
                "distribute" => false,
                // Where the tiles of a skewed nest begin is the engine's choice. Any will do if no dependence goes back.
                "tile" if !loops.iter().all(|own| own.starts_still()) => {
                    (0..loops.len()).any(goes_back)
                }
                _ => time(pass, size, nest, second) < time(pass, size, nest, first),
            };
            if is_reversed {
                return false;
            }
            if pass == "distribute" {
                reaches[first.statement][second.statement] = true;
            }
        }
    }
    for (by, from, to) in
        (0..count).flat_map(|by| (0..count * count).map(move |at| (by, at / count, at % count)))
    {
        reaches[from][to] |= reaches[from][by] && reaches[by][to];
    }
    pass != "distribute"
        || (0..count).any(|from| (0..count).any(|to| from != to && !reaches[from][to]))
}

fn opt(
    source: &str,
    pipeline: &str,
    header: Option<&str>,
    emit: &str,
) -> Verdict<(String, Vec<Value>)> {
    let request = json!({"op": "opt", "source": source, "pipeline": pipeline, "function": "f", "loop": header, "verifyEach": true, "emit": emit});
    let reply = ask(request)?;
    Ok((text(&reply["output"]).into(), list(&reply["results"]).into()))
}

fn ensure_runs_as(output: &str, nest: &Nest, order: impl Fn(&Instance) -> Vec<i64>) -> Verdict {
    for n in if nest.is_symbolic { &[-1, 0, 1, 4, LARGEST][..] } else { &[0] } {
        let mut instances = nest.instances(*n);
        instances.sort_by_key(&order);
        let reply = run(output, "test", &[&n.to_string()])?;
        let expected = nest.digest(&instances).to_string();
        ensure(
            reply["result"] == expected,
            format!("wrong for n = {n}: {}\n{output}", reply["message"]),
        )?;
    }
    Ok(())
}

fn with_parameters(pass: &str, size: i64, more: &str) -> String {
    match pass {
        "tile" | "strip-mine" => format!("{pass}<size={size};{more}>"),
        "skew" => format!("skew<factor={};{more}>", size - 1),
        _ => format!("{pass}<{more}>"),
    }
}

#[test]
fn what_is_legal_is_applied_and_what_is_forced_does_as_by_hand() {
    let totals = Totals::default();
    check_all(&seeds(280), |&seed| {
        let (mut rng, pass) = (Rng::with_seed(seed), PASSES[seed as usize % PASSES.len()]);
        let (nest, size) = (Nest::new(&mut rng, pass == "fuse"), rng.i64(2..5));
        let judge = || {
            // Only C forbids a subscript to leave its row. In IR, a large `n` would bring dependences of its own.
            let bounded = nest.as_c().replacen(
                "n) {\n",
                &format!("n) {{\nif (n > {}) return;\n", 2 * LARGEST),
                1,
            );
            let (form, source) = match rng.clone().u8(..4) {
                0 => ("rotated", opt(&bounded, "rotate", None, "llvm")?.0),
                1 if seed % 3 == 0 => {
                    ("-O0", llvm::compile(&bounded, &["-O0", "-fno-discard-value-names"])?)
                }
                _ => ("C", nest.as_c()),
            };
            let loops = ask(json!({"op": "functions", "source": source, "function": "f"}))?;
            let Some(outermost) = list(&loops["functions"][0]["loops"]).first() else {
                return Ok(());
            };
            let header = Some(text(&outermost["name"]));
            let emit = if form == "C" && seed % 2 == 0 { "c" } else { "llvm" };
            let (output, results) = opt(&source, &with_parameters(pass, size, ""), header, emit)?;
            let sizes = if nest.is_symbolic { Vec::from_iter(0..=2 * LARGEST) } else { vec![0] };
            let (is_legal, is_applied) =
                (is_legal(pass, size, &nest, &sizes), results[0]["status"] == "applied");
            let bounds = if nest.is_symbolic { "run-time" } else { "constant" };
            totals.add(&format!("{pass} {}", text(&results[0]["status"])), 1);
            if is_legal {
                totals.add(&format!("legal with {bounds} bounds"), 1);
                totals.add(&format!("legal with {bounds} bounds, and applied"), is_applied.into());
                if !is_applied {
                    totals.add(
                        &format!("missed: {pass} {form} {}", text(&results[0]["reason"]["code"])),
                        1,
                    );
                }
                ensure(
                    is_applied || nest.is_symbolic,
                    format!("{form}: legal, but {}", results[0]["reason"]),
                )?;
            }
            if is_applied {
                if emit == "llvm" {
                    llvm::verify(&output)?;
                }
                return ensure_runs_as(&output, &nest, |_| Vec::new());
            }
            if results[0]["ifForced"].is_null()
                || pass == "tile" && !nest.parts[0].loops.iter().all(|own| own.starts_still())
            {
                return Ok(());
            }
            let (forced, results) =
                opt(&source, &with_parameters(pass, size, "force"), header, emit)?;
            ensure(
                results[0]["status"] == "applied",
                format!("forced, but {}", results[0]["reason"]),
            )?;
            totals.add("forced", 1);
            ensure_runs_as(&forced, &nest, |instance| time(pass, size, &nest, instance))
        };
        judge().map_err(|fault: String| {
            format!("seed {seed}, {pass} {size}: {fault}\n{}", nest.as_c())
        })
    });
    totals.print("Reordered nests");
    if setting("LOOPSCOPE_SEED").is_none() {
        totals.assert_share(
            "legal with run-time bounds, and applied",
            95,
            "legal with run-time bounds",
        );
        assert!(
            totals.get("forced") >= 15
                && PASSES.iter().all(|pass| totals.get(&format!("{pass} applied")) >= 8)
        );
    }
}

#[test]
fn the_passes_chain_and_take_optimized_code() {
    let totals = Totals::default();
    check_all(&seeds(16), |&seed| {
        let mut rng = Rng::with_seed(seed);
        let nest = Nest::new(&mut rng, seed % 8 == 0);
        let stages = (0..rng.usize(2..4))
            .map(|_| with_parameters(rng.choice(PASSES).unwrap(), rng.i64(2..5), ""));
        let mut stages = Vec::from_iter(stages);
        stages.insert(rng.usize(..=stages.len()), rng.choice(OTHER_PASSES).unwrap().into());
        let pipeline = stages.join(",");
        let judge = || {
            let (form, source) = match seed % 3 {
                0 => ("-O1", llvm::compile(&nest.as_c(), &["-O1", "-fno-unroll-loops"])?),
                _ => ("C", nest.as_c()),
            };
            let (output, results) = opt(&source, &pipeline, None, "llvm")?;
            for result in &results {
                let outcome = result["reason"]["code"].as_str().unwrap_or(text(&result["status"]));
                totals.add(&format!("{form}: {outcome}"), 1);
            }
            llvm::verify(&output)?;
            ensure_runs_as(&output, &nest, |_| Vec::new())
        };
        judge()
            .map_err(|fault: String| format!("seed {seed}, {pipeline}: {fault}\n{}", nest.as_c()))
    });
    totals.print("Chains of reorderings");
    assert!(
        setting("LOOPSCOPE_SEED").is_some()
            || totals.get("C: applied") >= 30 && totals.get("-O1: applied") >= 4
    );
}

#[test]
fn the_dependences_are_just_those_that_are_enumerated() {
    let totals = Totals::default();
    check_all(&seeds(150), |&seed| {
        let nest = Nest::new(&mut Rng::with_seed(seed), false);
        if nest.is_symbolic {
            return Ok(());
        }
        let (instances, loops) = (nest.instances(0), &nest.parts[0].loops);
        // By the places of the two accesses and the direction vector: the distances that occur.
        let mut enumerated = BTreeMap::<_, (String, Vec<Option<i64>>)>::new();
        for [(first, read), (second, written)] in nest.conflicts(&instances) {
            let (a, b) = (&instances[first], &instances[second]);
            let gaps = Vec::from_iter(loops.iter().enumerate().map(|(level, own)| {
                ((b.counters[level] - a.counters[level]) * own.step.signum(), own.step.abs())
            }));
            let direction = String::from_iter(
                gaps.iter().map(|(gap, _)| ['>', '=', '<'][(gap.signum() + 1) as usize]),
            );
            let distance = Vec::from_iter(
                gaps.iter().map(|(gap, step)| (gap % step == 0).then(|| gap / step)),
            );
            let kind = [["", "anti"], ["flow", "output"]][usize::from(read == 2)]
                [usize::from(written == 2)];
            let name = format!(
                "{kind} {} {} {direction}",
                nest.accesses(a)[read].spelled(),
                nest.accesses(b)[written].spelled()
            );
            let known = enumerated
                .entry((a.statement, read, b.statement, written, direction))
                .or_insert((name, distance.clone()));
            known
                .1
                .iter_mut()
                .zip(distance)
                .for_each(|(all, one)| *all = all.filter(|_| *all == one));
        }
        let mut expected = Vec::from_iter(
            enumerated.into_values().map(|(name, distance)| format!("{name} {}", json!(distance))),
        );
        let reply = ask(json!({"op": "deps", "source": nest.as_c(), "function": "f"}))?;
        let spelled = |own: &Value| {
            let direction = String::from_iter(list(&own["direction"]).iter().map(text));
            let doubt = own["unknown"].as_str().unwrap_or_default();
            format!(
                "{} {} {} {direction} {}{doubt}",
                text(&own["kind"]),
                text(&own["from"]),
                text(&own["to"]),
                own["distance"]
            )
        };
        let mut found =
            Vec::from_iter(list(&reply["functions"][0]["dependences"]).iter().map(spelled));
        expected.sort();
        found.sort();
        totals.add("dependences", found.len() as u64);
        let only = |these: &[String], those: &[String]| {
            Vec::from_iter(these.iter().filter(|one| !those.contains(one)).cloned())
        };
        ensure(
            found == expected,
            format!(
                "seed {seed}: missing {:?}, extra {:?}\n{}",
                only(&expected, &found),
                only(&found, &expected),
                nest.as_c()
            ),
        )
    });
    totals.print("Enumerated dependences");
    assert!(setting("LOOPSCOPE_SEED").is_some() || totals.get("dependences") >= 300);
}
