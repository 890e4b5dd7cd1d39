//! What users stored with a released version must keep opening on the same phase of the same loop.
//!
//! `steps-1.json` holds the steps of the release that made links and embeds of version 1. Never change it.

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{check_all, ensure_same};

#[test]
fn a_stored_number_names_the_step_that_it_did() {
    let programs: Vec<Value> = serde_json::from_str(include_str!("steps-1.json")).unwrap();
    check_all(&programs, |program| {
        program["traces"].as_object().unwrap().iter().try_for_each(|(pipeline, runs)| {
            let released = list(runs).iter().flat_map(|run| {
                let (header, phases) = text(run).split_once(": ").unwrap();
                phases.split(' ').map(move |phase| (header, phase))
            });
            let released = released
                .zip(1..)
                .map(|((header, phase), number)| format!("{number} {header} {phase}\n"));

            let trace =
                ask(json!({"op": "trace", "source": program["source"], "pipeline": pipeline}))?;
            let numbered =
                list(&trace["steps"]).iter().filter(|step| !step["storedNumber"].is_null());
            let now = numbered.map(|step| {
                let header = &trace["results"][step["result"].as_u64().unwrap() as usize]["loop"];
                format!(
                    "{} {} {}\n",
                    step["storedNumber"],
                    header.as_str().unwrap_or("-"),
                    text(&step["phase"])
                )
            });
            let fault = format!("`{pipeline}` has other steps on\n{}", text(&program["source"]));
            ensure_same(&String::from_iter(released), &String::from_iter(now), &fault)
        })
    });
}

#[test]
fn each_step_has_a_name_of_its_own() {
    let source = "void f(int *a, int n, int c, int d) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { if (c) a[i] = 1; if (d) a[j] = 2; } }";
    let trace =
        ask(json!({"op": "trace", "source": source, "pipeline": "peel,unswitch<loop=for.cond2>"}))
            .unwrap();
    let mut names = Vec::from_iter(list(&trace["steps"]).iter().map(|step| text(&step["name"])));
    for name in
        ["1:lower@for.cond2", "1:verify@for.cond", "2:rank-candidates", "2:rank-candidates.2"]
    {
        assert!(names.contains(&name), "{name} is not among {names:?}");
    }
    names.sort_unstable();
    assert!(names.windows(2).all(|pair| pair[0] != pair[1]), "{names:?}");
}
