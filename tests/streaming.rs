//! The command transforms a large module's functions on all cores. The API takes them in turn.

use serde_json::json;

use crate::generator::{Dialect, Shape, batch};
use crate::support::api::{ask, list, text};
use crate::support::{self, LOOPSCOPE, Verdict, check_all, ensure, ensure_same, run};

fn large_module() -> String {
    let module = batch(1, 120, Shape::Structured, &[Dialect::Defined]);
    assert!(module.len() > 200_000, "a module this small gets one thread");
    module
}

#[test]
fn both_give_the_same_output_and_results() {
    let source = large_module();
    check_all(&["peel", "unswitch,cleanup", "version<alias>,unroll<runtime>"], |pipeline| {
        let (finished, report) = support::opt(&source, pipeline, &[]);
        let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline}))?;
        ensure(report.count("applied") > 50, format!("{pipeline} seldom applies"))?;
        ensure_same(text(&reply["output"]), &finished.output()?, pipeline)?;
        let statuses = list(&reply["results"]).iter().map(|result| text(&result["status"]));
        ensure(
            statuses.eq(report.results.iter().map(|outcome| &outcome.status)),
            "the results differ",
        )
    });
}

#[test]
fn of_several_faults_the_first_is_reported() -> Verdict {
    let source = large_module().replace("  ret ", "  rte ");
    let line = source.lines().position(|line| line.contains("  rte ")).unwrap() + 1;
    let finished = run(LOOPSCOPE, &["opt", "-", "-p", "peel"], &source);
    ensure(finished.stderr.contains(&format!("<stdin>:{line}:3")), finished.complaint())
}
