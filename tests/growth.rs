//! Work that must not grow with the square of its input. Sizes and refusals are judged, never times.

use serde_json::json;

use crate::support::api::{ask, list, text};
use crate::support::{LOOPSCOPE, Verdict, ensure_same, llvm, opt, run, transform};

const SUM: &str = "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s = s * 3 + a[i] & 255; return s; }";

#[test]
fn each_further_split_adds_the_same_number_of_lines() -> Verdict {
    let main = r#"int printf(const char *, ...);
        int main(void) { int a[99]; for (int n = 0; n < 99; n++) { a[n] = n * n; printf("%d\n", f(a, n)); } }"#;
    let source = format!("{SUM}\n{main}");
    let split = |times| {
        let pipeline = vec!["split<count=1;last>"; times].join(",");
        opt(&source, &pipeline, &["--function", "f", "--loop", "for.cond"]).0.output()
    };
    let outputs = [split(20)?, split(40)?, split(60)?];
    let [few, more, most] = outputs.each_ref().map(|output| output.lines().count());
    assert_eq!(most - more, more - few);
    let printed = |ir: &str| llvm::interpret(&llvm::verify(ir)?);
    ensure_same(
        &printed(&llvm::compile(&source, &["-w"])?)?,
        &printed(&outputs[2])?,
        "the sums differ",
    )
}

#[test]
fn the_trials_of_one_function_share_a_budget() -> Verdict {
    // Many accesses, and no two of them clash. So each nest takes the solver some thousands of steps.
    let nest = |depth| {
        let loops = (0..depth).map(|k| format!("for (int i{k} = 0; i{k} < 8; i{k}++) "));
        let stores = (0..24).map(|k| format!("B[i0][i1 + {k}] += B[i0][i{} + {k}];", depth - 1));
        format!("{} {{ {} }}", String::from_iter(loops), String::from_iter(stores))
    };
    let plain = "for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) A[i][j] = 0;";
    let source = format!(
        "int A[8][8], B[8][40]; void f(void) {{ {} {} {plain} }}",
        nest(13),
        nest(5).repeat(3)
    );
    let reply = ask(json!({"op": "loops", "source": source}))?;
    let jams = list(&reply["functions"][0]["loops"]).iter().map(|found| {
        list(&found["passes"])
            .iter()
            .find(|result| text(&result["transform"]).starts_with("unroll-and-jam"))
            .unwrap()
    });
    let jams = Vec::from_iter(jams);
    assert_eq!(jams[0]["reason"]["code"], "too-deep");
    assert!(jams.iter().any(|result| result["reason"]["code"] == "not-tried"));
    assert_eq!(jams[jams.len() - 2]["status"], "applied", "a plain nest is still tried");
    Ok(())
}

#[test]
fn a_jam_after_a_long_unroll_is_refused_for_the_first_reason() -> Verdict {
    let source = include_str!("nests/cases/jam-after-unroll.c");
    let (_, report) = transform(source, "unroll<count=16;runtime>,unroll-and-jam")?;
    assert_eq!(report.results.last().unwrap().status, "refused");
    Ok(())
}

#[test]
fn a_picture_leaves_out_the_middle_of_a_huge_phi() -> Verdict {
    let arguments = ["render", "-", "-p", "unroll<count=300>", "-o", "/dev/stdout", "--detail"];
    for (detail, gap) in [("full", "… 268 more …"), ("statements", "… 288 more …")] {
        assert!(run(LOOPSCOPE, &[&arguments[..], &[detail]].concat(), SUM).output()?.contains(gap));
    }
    Ok(())
}

#[test]
fn thousands_of_accesses_need_one_overlap_check() -> Verdict {
    let copies = String::from_iter((0..2000).map(|k| format!("a[i + {k}] = b[i + {}];", 2 * k)));
    let source =
        format!("void f(int *a, int *b, int n) {{ for (int i = 0; i < n; i++) {{ {copies} }} }}");
    let (output, report) = transform(&source, "version<alias>")?;
    assert_eq!(report.count("applied"), 1);
    assert!(output.matches(" = icmp ").count() < 12);
    Ok(())
}

/// A long exit takes its phis in another way when nothing is recorded.
#[test]
fn a_long_exit_is_closed_alike_with_and_without_steps() -> Verdict {
    let each = |line: &dyn Fn(u32) -> String| String::from_iter((0..100).map(line));
    let source = format!(
        "unsigned f(unsigned n) {{ unsigned s = 0; {} do {{ {} }} while (n /= 3); {} return s; }}",
        each(&|k| format!("unsigned v{k};")),
        each(&|k| format!("v{k} = n + {k};")),
        each(&|k| format!("s = s * 3 + v{k};")),
    );
    let output = |op| ask(json!({"op": op, "source": source, "pipeline": "peel"}));
    let [plain, recorded] = [output("opt")?, output("trace")?];
    ensure_same(text(&plain["output"]), text(&recorded["output"]), "recording changes the result")?;
    let check = ask(json!({"op": "check", "before": source, "after": plain["output"]}))?;
    assert_eq!(check["verdict"], "no-difference");
    llvm::verify(text(&plain["output"])).map(drop)
}
