//! What `-g` keeps of the source.

use serde_json::json;

use super::SUM;
use crate::support::api::{ask, text};
use crate::support::{LOOPSCOPE, Verdict, ensure, llvm, run};

#[test]
fn loops_go_by_their_source_lines_and_values_by_their_variables() -> Verdict {
    for (level, statement) in [("-O0", ">sum<"), ("-O1", ">sum1<")] {
        let ir = llvm::compile(SUM, &[level, "-g"])?;
        let reply = ask(json!({"op": "functions", "source": ir}))?;
        ensure(reply["functions"][0]["lines"] == json!([3]), reply.to_string())?;
        let svg =
            run(LOOPSCOPE, &["render", "-", "-p", "peel", "--loop", "line:3", "-o", "-"], &ir)
                .output()?;
        ensure(
            svg.contains(statement) && svg.contains("data-line=\"4\""),
            format!("{level}: {svg}"),
        )?;
    }
    let plain = llvm::compile(SUM, &["-O1"])?;
    let line =
        ask(json!({"op": "functions", "source": plain}))?["functions"][0]["lines"][0].as_u64();
    ensure(line > Some(10), "without debug information, a line is one of the IR")
}

#[test]
fn a_mangled_function_goes_by_its_own_name() -> Verdict {
    let source =
        "namespace n { int next(int); int f(int x) { while (x < 9) x = next(x); return x; } }";
    let ir =
        run("clang++-22", &["-xc++", "-", "-O1", "-S", "-emit-llvm", "-o-"], source).output()?;
    for name in ["n::f", "f", "_ZN1n1fEi"] {
        let reply = ask(json!({"op": "functions", "source": ir, "function": name}))?;
        ensure(text(&reply["functions"][0]["demangled"]) == "n::f", reply.to_string())?;
    }
    let listing = run(LOOPSCOPE, &["loops", "-"], &ir).output()?;
    let svg =
        run(LOOPSCOPE, &["render", "-", "--detail", "statements", "-o", "-"], &ir).output()?;
    ensure(listing.starts_with("@_ZN1n1fEi (n::f)") && svg.contains("n::next"), listing + &svg)
}
