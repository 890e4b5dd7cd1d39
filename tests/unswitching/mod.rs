//! Each form of unswitching on LLVM IR, with `opt-22` and `check` as the judges.
//!
//! A file in `forms/` has comments `; try: PIPELINE KEY=VALUE…`, which are model-labelled:
//!
//! | Key | Meaning |
//! |---|---|
//! | `refused` | the code of the refusal; without it, the pass must apply |
//! | `depths` | of the loops that LLVM finds afterwards, in rising order |
//! | `exits` | how many blocks then leave a loop |
//! | `frozen` | how many values are frozen |
//! | `gone` | words that no loop holds any more |
//! | `check` | its verdict, if not `no-difference` |

use std::fs;

use crate::support::api::{ask, text};
use crate::support::{Verdict, check_all, ensure, run};
use serde_json::json;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/unswitching/forms");

/// LLVM's list of the loops of a valid module. Each line ends with a loop's blocks.
fn list_loops(ir: &str) -> Verdict<String> {
    let finished = run("opt-22", &["-passes=verify,print<loops>", "-disable-output"], ir);
    ensure(finished.code == Some(0), finished.complaint())?;
    Ok(finished.stderr)
}

fn depths(loops: &str) -> String {
    let mut depths = Vec::from_iter(loops.split("Loop at depth ").skip(1).map(|rest| &rest[..1]));
    depths.sort_unstable();
    depths.join(",")
}

/// Whether an instruction in some loop has this word, or a name that was made from it.
fn is_in_a_loop(word: &str, ir: &str, loops: &str) -> bool {
    let blocks = Vec::from_iter(loops.split(['%', ',', '<', '\n']));
    let mut is_inside = false;
    ir.lines().any(|line| {
        if let Some((label, _)) = line.split_once(':').filter(|_| !line.starts_with(' ')) {
            is_inside = blocks.contains(&label);
        }
        let mut rests = line.split([' ', ',', '(', ')']).filter_map(|own| own.strip_prefix(word));
        is_inside
            && line.starts_with(' ')
            && rests.any(|rest| rest.is_empty() || rest.starts_with('.'))
    })
}

fn attempt(source: &str, directive: &str) -> Verdict {
    let mut words = directive.split(' ');
    let request =
        json!({"op": "opt", "source": source, "pipeline": words.next(), "verifyEach": true});
    let (reply, wishes) =
        (ask(request)?, Vec::from_iter(words.map(|word| word.split_once('=').unwrap())));
    let (result, output) = (&reply["results"][0], text(&reply["output"]));
    if let [("refused", code)] = wishes[..] {
        return ensure(result["reason"]["code"] == code, result.to_string());
    }
    ensure(result["status"] == "applied", result.to_string())?;
    let (loops, mut verdict) = (list_loops(output)?, "no-difference");
    for (key, wanted) in wishes {
        let found = match key {
            "depths" => depths(&loops),
            "exits" => loops.matches("<exiting>").count().to_string(),
            "frozen" => output.matches(" = freeze ").count().to_string(),
            "gone" => {
                let before = list_loops(source)?;
                let has_gone = |value: &&str| {
                    is_in_a_loop(value, source, &before) && !is_in_a_loop(value, output, &loops)
                };
                Vec::from_iter(wanted.split(',').filter(has_gone)).join(",")
            }
            "check" => {
                verdict = wanted;
                continue;
            }
            _ => panic!("`{key}` is no key"),
        };
        ensure(found == wanted, format!("{key}={found}, in\n{output}"))?;
    }
    let reply = ask(json!({"op": "check", "before": source, "after": output}))?;
    ensure(reply["verdict"] == verdict, reply["functions"].to_string())
}

#[test]
fn each_form_goes_as_expected() {
    let paths = Vec::from_iter(fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()));
    check_all(&paths, |path| {
        let source = fs::read_to_string(path).unwrap();
        let tries = Vec::from_iter(source.lines().filter_map(|line| line.strip_prefix("; try: ")));
        ensure(!tries.is_empty(), format!("{} tries nothing", path.display()))?;
        tries.iter().try_for_each(|directive| {
            attempt(&source, directive)
                .map_err(|fault| format!("{}, {directive}: {fault}", path.display()))
        })
    });
}

#[test]
fn the_budget_yields_to_a_named_loop_or_condition() -> Verdict {
    let padding = format!("latch:\n{}", "  call void @b(i32 %i)\n".repeat(50));
    let source = include_str!("forms/branch.ll").replace("latch:\n", &padding);
    attempt(&source, "unswitch refused=over-budget")?;
    attempt(&source, "unswitch<loop=loop> depths=1,1 gone=%flag")?;
    attempt(&source, "unswitch<on=flag> depths=1,1 gone=%flag")
}
