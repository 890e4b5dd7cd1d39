//! The `diff` command.

use std::fs;

use serde_json::{Value, json};

use super::SUM;
use crate::shaders::khronos;
use crate::support::{Finished, LOOPSCOPE, Verdict, ensure, llvm, run};

/// Returns also what `OUT` holds afterwards, if it is given.
fn diff(files: [&[u8]; 2], options: &[&str], out: Option<&str>) -> (Finished, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (before, after, written) = (path("before"), path("after"), out.map(path));
    fs::write(&before, files[0]).and(fs::write(&after, files[1])).unwrap();
    let mut arguments = [&["diff", &before, &after], options].concat();
    arguments.extend(written.iter().flat_map(|path| ["-o", path]));
    let finished = run(LOOPSCOPE, &arguments, "");
    (finished, written.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default())
}

fn origins(files: [&[u8]; 2]) -> Verdict<Value> {
    serde_json::from_str(&diff(files, &["--json"], None).0.output()?)
        .map_err(|error| error.to_string())
}

#[test]
fn it_names_origins_and_gives_the_checks_verdict_in_each_language() -> Verdict {
    let peeled = include_str!("../../web/src/examples/sum-peeled.c");
    let reply = origins([SUM.as_bytes(), peeled.as_bytes()])?;
    let blocks = reply["functions"][0]["blocks"].as_array().unwrap();
    for (name, origin) in
        [("if.then", "for.body"), ("for.cond", "for.cond"), ("for.body", "for.body")]
    {
        ensure(blocks.contains(&json!({"name": name, "origin": origin})), reply.to_string())?;
    }
    ensure(reply["verdict"] == "no-difference", reply.to_string())?;
    let wrong = origins([SUM.as_bytes(), peeled.replace("i = 1", "i = 0").as_bytes()])?;
    ensure(wrong["verdict"] == "different", wrong.to_string())?;

    let ir = llvm::opt(&llvm::compile(SUM, &["-O1", "-Xclang", "-disable-llvm-passes"])?, "sroa")?;
    let listing =
        diff([ir.as_bytes(), llvm::opt(&ir, "loop-rotate")?.as_bytes()], &[], None).0.output()?;
    ensure(listing.contains("was rotated") && listing.contains("check: no difference"), listing)?;
    let same = diff([ir.as_bytes(); 2], &[], None).0.output()?;
    ensure(same.starts_with("no function differs"), same)?;

    let shader =
        include_str!("../../web/src/examples/power.spvasm").replace("%17 None", "%17 Unroll");
    let before = khronos::assemble(&shader, "vulkan1.1")?;
    let after = khronos::optimize(&before, "vulkan1.1", "-O")?;
    let reply = origins([&before, &after])?;
    ensure(
        reply["verdict"] == "no-difference" && reply.to_string().contains("unrolled fully"),
        reply.to_string(),
    )?;
    let mixed = diff([&before, SUM.as_bytes()], &[], None).0;
    ensure(mixed.code == Some(2) && mixed.stderr.contains("only with a shader"), mixed.complaint())
}

#[test]
fn it_draws_both_versions_with_the_verdict() -> Verdict {
    let files = [SUM, include_str!("../../web/src/examples/sum-peeled.c")].map(str::as_bytes);
    let (finished, svg) = diff(files, &[], Some("out.svg"));
    finished.output()?;
    ensure(svg.matches("data-block=\"for.body\"").count() == 2 && svg.contains("Check:"), svg)?;
    let (_, page) = diff(files, &[], Some("out.html"));
    ensure(
        page.contains("<loop-scope") && page.contains("*** File after ***"),
        "the page lacks a file",
    )?;

    let (finished, written) = diff([files[0], b"int sum( {"], &[], Some("out.svg"));
    ensure(
        finished.code == Some(2) && finished.stderr.contains("after:1:") && written.is_empty(),
        finished.complaint(),
    )?;
    let (finished, _) = diff(files, &[], Some("out.gif"));
    ensure(finished.code == Some(2), finished.complaint())
}

#[test]
fn a_picture_on_standard_output_has_that_to_itself() -> Verdict {
    let files = [SUM.as_bytes(), include_bytes!("../../web/src/examples/sum-peeled.c")];
    for path in ["-", "/dev/stdout"] {
        let printed = diff(files, &["-o", path], None).0.output()?;
        assert!(printed.trim_end().ends_with("</svg>"), "{path}");
        assert_eq!(diff(files, &["-o", path, "--json"], None).0.code, Some(2), "{path}");
    }
    Ok(())
}
