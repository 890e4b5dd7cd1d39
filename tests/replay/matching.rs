//! With every name stripped, blocks are traced to the origins that those names told.

use std::collections::HashSet;

use serde_json::json;

use crate::real_programs::lua_sources;
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, llvm};

/// Each function's blocks: the label, if it has one, and whether it holds more than phis and a jump.
fn blocks_of(ir: &str) -> Vec<Vec<(&str, bool)>> {
    let block = |lines| {
        let lines: &str = lines;
        let label = lines
            .split_once(':')
            .filter(|_| !lines.starts_with(' '))
            .map_or("", |(label, _)| label);
        let is_work = |line: &str| {
            line.starts_with(' ') && !line.contains(" = phi ") && !line.contains("br label")
        };
        (label, lines.lines().any(is_work))
    };
    let bodies = ir.split("\ndefine ").skip(1).map(|rest| rest.split_once('\n').unwrap().1);
    bodies
        .map(|rest| rest.split_once("\n}").unwrap().0.split("\n\n").map(block).collect())
        .collect()
}

/// `for.body.us.2` is a copy of `for.body`, but `for.body.preheader` is none.
fn origin_by_name<'n>(mut name: &'n str, known: &HashSet<&str>) -> Option<&'n str> {
    while !known.contains(name) {
        let (stem, suffix) = name.rsplit_once('.')?;
        ["", "peel", "us", "epil", "prol"]
            .contains(&suffix.trim_end_matches(char::is_numeric))
            .then_some(())?;
        name = stem;
    }
    Some(name)
}

/// Of the blocks that have an origin: how many are traced to it, how many to another, and how many there are.
fn score(before: &str, options: &[&str]) -> Verdict<[usize; 3]> {
    let after = llvm::opt_with("opt-22", before, options)?;
    let stripped = [llvm::opt(before, "strip")?, llvm::opt(&after, "strip")?];
    let reply = ask(json!({"op": "diff", "before": stripped[0], "after": stripped[1]}))?;
    let (named, numbered, later) = (blocks_of(before), blocks_of(&stripped[0]), blocks_of(&after));
    let [mut right, mut wrong, mut all] = [0; 3];
    for (index, function) in list(&reply["functions"]).iter().enumerate() {
        let known = HashSet::from_iter(named[index].iter().map(|&(name, _)| name));
        let blocks = later[index].iter().zip(list(&function["blocks"]));
        for (&(name, _), block) in
            blocks.filter(|((_, works), _)| *works && function["explanation"].is_string())
        {
            let Some(origin) = origin_by_name(name, &known) else { continue };
            all += 1;
            if block["origin"].is_string() {
                let place = numbered[index]
                    .iter()
                    .position(|&(number, _)| number == text(&block["origin"]));
                *(if named[index][place.unwrap_or(0)].0 == origin {
                    &mut right
                } else {
                    &mut wrong
                }) += 1;
            }
        }
    }
    Ok([right, wrong, all])
}

#[test]
fn the_copies_that_llvm_makes_in_lua_are_traced_without_names() -> Verdict {
    let options = [
        "-O2",
        "-Xclang",
        "-disable-llvm-passes",
        "-fno-discard-value-names",
        "-I",
        &lua_sources()?,
    ];
    let lua = llvm::compile(include_str!("../programs/lua.c"), &options)?;
    let plain = llvm::opt(&lua, "sroa,simplifycfg,loop-simplify,lcssa")?;
    let rotated = llvm::opt(&plain, "loop-mssa(loop-rotate,licm),simplifycfg,loop-simplify,lcssa")?;
    let runs: [(&str, &[&str]); 3] = [
        (&plain, &["-passes=loop-unroll", "-unroll-force-peel-count=2"]),
        (
            &rotated,
            &["-passes=loop-unroll", "-unroll-count=4", "-unroll-runtime", "-unroll-allow-partial"],
        ),
        (
            &plain,
            &[
                "-passes=loop-mssa(licm,simple-loop-unswitch<nontrivial>)",
                "-unswitch-threshold=2000",
            ],
        ),
    ];
    check_all(&runs, |(before, options)| {
        let [right, wrong, all] = score(before, options)?;
        let counts = format!("{options:?}: of {all} blocks, {right} are right and {wrong} wrong");
        println!("{counts}");
        ensure(all > 2000 && right * 100 >= all * 95 && wrong * 100 <= all * 2, counts)
    });
    Ok(())
}
