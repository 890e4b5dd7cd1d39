//! What `deps` says, beyond the vectors that `random.rs` enumerates.

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{LOOPSCOPE, Verdict, check_all, ensure, run};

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

#[test]
fn each_of_hundreds_of_dependences_has_its_example() -> Verdict {
    let body = (0..12).map(|k| format!("A[i][j + {k}] = A[i - 1][j + {}];", k * 3 % 7));
    let source = format!(
        "double A[99][99]; void f(int n) {{ for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) {{ {} }} }}",
        String::from_iter(body)
    );
    let reply = ask(json!({"op": "deps", "source": source}))?;
    let found = list(&reply["functions"][0]["dependences"]);
    assert!(found.len() > 200, "{}", found.len());
    assert!(found.iter().all(|own| own["unknown"].is_null() && own["example"].is_string()));
    Ok(())
}

#[test]
fn a_nest_past_a_limit_is_skipped_and_the_others_are_listed() {
    let nest = |depth: usize, stores: usize| {
        let loops = (0..depth).map(|k| format!("for (int i{k} = 0; i{k} < n; i{k}++) "));
        let body = (0..stores).map(|k| format!("a[i0 + {k}] = 0;"));
        format!("{} {{ {} }}", String::from_iter(loops), String::from_iter(body))
    };
    let past = [(13, 1, "limit is 12"), (1, 251, "limit of 250"), (9, 2, "limit of 2000")];
    check_all(&past, |&(depth, stores, limit)| {
        let source = format!("void f(int *a, int n) {{ {} {} }}", nest(depth, stores), nest(1, 2));
        let reply = ask(json!({"op": "deps", "source": source}))?;
        let function = &reply["functions"][0];
        ensure(text(&function["skipped"][0]["why"]).contains(limit), function.to_string())?;
        ensure(list(&function["dependences"]).len() == 1, function.to_string())?;
        let named = ask(json!({"op": "deps", "source": source, "loop": "for.cond"}));
        ensure(named.is_err_and(|error| error.contains(limit)), "a named nest is no error")
    });
}
