//! What ties the IR to the C that it came from: names, lines and the steps of lowering.

use loopscope::Engine;
use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{LOOPSCOPE, Verdict, check_all, ensure, run};

const SOURCE: &str = "\
int total(int n, int a[restrict n][n]) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    int j = 0;
    do {
      sum += a[i][j];
    } while (++j < n);
  }
  return sum / n;
}
";

#[test]
fn blocks_and_values_are_named_after_the_source() -> Verdict {
    let reply = ask(json!({"op": "opt", "source": SOURCE}))?;
    let output = text(&reply["output"]);
    let names = [
        "\nfor.body:",
        "\ndo.cond:",
        "%sum = phi",
        "%i = phi",
        "%j.next = add nsw",
        "%a.i.j = load",
        "ptr noalias noundef %a",
    ];
    ensure(names.iter().all(|name| output.contains(name)) && !output.contains("alloca"), output)
}

#[test]
fn a_line_picks_its_loop() {
    let rows = [(3, "for.cond"), (4, "for.cond"), (5, "do.body"), (6, "do.body"), (7, "do.body")];
    check_all(&rows, |(line, header)| {
        let (name, pipeline) = (format!("line:{line}"), format!("peel<loop=line:{line}>"));
        for job in [json!({"pipeline": "peel", "loop": name}), json!({"pipeline": pipeline})] {
            let reply = ask(
                json!({"op": "opt", "source": SOURCE, "pipeline": job["pipeline"], "loop": job["loop"]}),
            )?;
            let results = list(&reply["results"]);
            ensure(
                results.len() == 1 && results[0]["loop"] == *header,
                format!("{job}: {results:?}"),
            )?;
        }
        Ok(())
    });
    let functions = ask(json!({"op": "functions", "source": SOURCE})).unwrap();
    assert_eq!(
        (&functions["language"], &functions["functions"][0]["lines"]),
        (&json!("c"), &json!([3, 5]))
    );
}

#[test]
fn the_nearest_name_is_suggested() {
    let rows: [(&[&str], &str); 6] = [
        (&["--loop", "line:2"], "did you mean `line:3`?"),
        (&["--loop", "3"], "did you mean `line:3`?"),
        (&["--loop", "for.cnod"], "did you mean `for.cond`?"),
        (&["--function", "totl"], "did you mean `total`?"),
        (&["-p", "peel, unrol"], "did you mean `unroll`?"),
        (&["-p", "peel, unrol"], "| peel, unrol\n  |       ^^^^^\n"),
    ];
    check_all(&rows, |(options, advice)| {
        let finished = run(LOOPSCOPE, &[&["opt", "-"], *options].concat(), SOURCE);
        ensure(finished.code == Some(2) && finished.stderr.contains(advice), finished.complaint())
    });
}

#[test]
fn lowering_comes_first_and_copies_keep_their_lines() {
    let mut engine = Engine::new();
    let mut call = |mut request: Value| {
        request["api"] = 1.into();
        serde_json::from_str::<Value>(&engine.call(&request.to_string())).unwrap()
    };
    let trace = call(
        json!({"op": "trace", "source": SOURCE, "pipeline": "peel<count=2>", "loop": "line:6"}),
    );
    let phases = Vec::from_iter(list(&trace["steps"]).iter().map(|step| text(&step["phase"])));
    assert_eq!(phases[..5], ["lower", "find-variables", "place-phis", "replace-loads", "check"]);
    let mut svg = |step: Option<usize>| {
        text(&call(json!({"op": "export", "format": "svg", "detail": "full", "trace": trace["trace"], "step": step}))["text"]).to_string()
    };
    let (lowered, input, result) = (svg(Some(0)), svg(None), svg(Some(phases.len() - 1)));
    assert!(lowered.contains("alloca") && !input.contains("alloca"));
    let [before, after] = [input, result].map(|svg| svg.matches("data-line=\"6\"").count());
    assert!(before > 0 && after == 3 * before, "{before} instructions of line 6 became {after}");
}

#[test]
fn every_command_takes_c() -> Verdict {
    let command = |arguments: &[&str]| run(LOOPSCOPE, arguments, SOURCE);
    ensure(command(&["loops", "-"]).output()?.contains("; line 5\n"), "`loops` gives no line")?;
    ensure(
        command(&["render", "-", "-p", "peel", "-o", "-"]).output()?.contains("do.body.peel1"),
        "no copy is drawn",
    )?;
    let returned = command(&["run", "-", "--function", "total", "2", "[1,2,3,4]"]).output()?;
    ensure(returned == "returned 5\n", returned)?;
    let fault = command(&["run", "-", "--function", "total", "0", "[1]"]).stderr;
    ensure(fault.contains("<stdin>:9:14:") && fault.contains("division by zero"), fault)?;
    let check = |after: &str| {
        ask(json!({"op": "check", "before": SOURCE, "after": after}))
            .map(|reply| reply["verdict"].clone())
    };
    ensure(
        check(&command(&["opt", "-", "-p", "unroll"]).output()?)? == "no-difference",
        "unrolling differs",
    )?;
    ensure(check(&SOURCE.replace("i = 0", "i = 1"))? == "different", "a slip goes unseen")
}
