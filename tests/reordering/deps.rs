//! What `deps` says, beyond the vectors that `random.rs` enumerates.

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{LOOPSCOPE, Verdict, run};

fn deps(source: &str) -> Verdict<Value> {
    Ok(ask(json!({"op": "deps", "source": source}))?["functions"][0].clone())
}

const STENCIL: &str = "double A[100][100];
void f(int n) { for (int i = 1; i < n; i++) for (int j = 0; j < n - 1; j++) A[i][j] = A[i - 1][j + 1]; }";

#[test]
fn a_dependence_has_its_loop_and_two_iterations() -> Verdict {
    let found = deps(STENCIL)?;
    let expected = json!([{
        "kind": "flow", "from": "A[i][j]", "to": "A[i - 1][j + 1]", "direction": ["<", ">"], "distance": [1, -1],
        "carriedBy": "for.cond", "unknown": null, "reduction": null,
        "example": "with `n` = 6, at `i` = 1, `j` = 1, and then at `i` = 2, `j` = 0",
    }]);
    assert_eq!(found["dependences"], expected);
    assert_eq!([0, 1].map(|at| &found["loops"][at]["isIndependent"]), [false, true]);
    assert_eq!([0, 1].map(|at| &found["accesses"][0]["strides"][at]["stride"]), ["100", "1"]);
    Ok(())
}

#[test]
fn reductions_are_recognized_and_doubts_are_named() -> Verdict {
    let found = deps(
        "int f(int *a, int *b, int *c, int n) { int s = 0; for (int i = 0; i < n; i++) { s += b[i]; a[c[i]] = 0; } return s; }",
    )?;
    let about = |from: &str, to: &str| {
        list(&found["dependences"])
            .iter()
            .find(|own| own["from"] == from && own["to"] == to)
            .unwrap()
    };
    assert_eq!(about("s", "s")["reduction"], "sum");
    assert!(text(&about("b[i]", "a[c[i]]")["unknown"]).contains("different arrays"));
    assert!(text(&about("a[c[i]]", "a[c[i]]")["unknown"]).contains("does not follow the counters"));
    assert!(list(&found["accesses"]).last().unwrap()["strides"][0]["stride"].is_null());
    Ok(())
}

#[test]
fn the_command_lists_them_and_the_pass_changes_nothing() -> Verdict {
    let listed = run(LOOPSCOPE, &["deps", "-"], STENCIL).output()?;
    assert!(
        listed.contains("flow A[i][j] → A[i - 1][j + 1] (1, −1), carried by %for.cond"),
        "{listed}"
    );
    let inner =
        run(LOOPSCOPE, &["deps", "-", "--loop", "for.cond2", "--json"], STENCIL).output()?;
    assert!(inner.contains("\"dependences\": []"), "{inner}");
    assert_eq!(run(LOOPSCOPE, &["deps", "-", "--loop", "nowhere"], STENCIL).code, Some(2));
    let [plain, shown] = ["", "deps"]
        .map(|pipeline| ask(json!({"op": "trace", "source": STENCIL, "pipeline": pipeline})));
    assert_eq!(plain?["output"], shown?["output"]);
    Ok(())
}
