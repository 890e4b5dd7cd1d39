//! Generated shaders stay valid under `spirv-val`, and keep their meaning under `check`.

use std::time::Instant;

use crate::shaders::corpus::{self, Sample};
use crate::shaders::engine::{self, Encoding};
use crate::shaders::glsl::FEATURES;
use crate::shaders::khronos;
use crate::shaders::pipelines::{self, PIPELINES};
use crate::support::api::{ask, list, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, ensure, ensure_same};

const INPUTS: u64 = 6;

/// Not `unstructured`: whatever these pipelines break can be mended.
const FAIR_REFUSALS: &[&str] = &[
    "bounds-not-affine",
    "carried-value",
    "code-between",
    "convergent",
    "growth-limit",
    "imperfect-nest",
    "logical-pointers",
    "no-flip",
    "no-inner-loop",
    "no-invariant",
    "no-next-loop",
    "no-top-test",
    "not-a-for-loop",
    "not-adjacent",
    "not-invariant",
    "not-trivial",
    "not-uniform",
    "nothing-to-check",
    "one-statement",
    "ordered-effect",
    "over-budget",
    "side-effect",
    "side-exit",
    "too-few-trips",
    "undecided-dependence",
    "uneven-inner-loop",
    "uneven-trips",
    "unknown-trip-count",
    "variable-trip-count",
];

/// The passes that may find nothing to do in a form.
const IDLE: [(&str, &str); 3] = [("lcssa", "glslang"), ("cleanup", "glslang"), ("mem2reg", "ssa")];

fn ensure_round_trip(input: &[u8], target: &str) -> Verdict {
    let output = engine::transform(input, "", target)?;
    if engine::is_binary(input) {
        return ensure(output.written == input, "reading and writing changed the binary");
    }
    // spirv-as numbers ids as it meets them, so this ignores only their spelling.
    let before = khronos::assemble(&String::from_utf8_lossy(input), target)?;
    let [before, after] = [&before, &output.binary].map(|text| khronos::disassemble(text, &[]));
    ensure_same(&before?, &after?, "reading and printing changed the module")
}

fn try_pipeline(
    input: &[u8],
    before: &str,
    [pipeline, filled_in]: [&str; 2],
    target: &str,
    totals: &Totals,
) -> Verdict<usize> {
    let output = engine::transform(input, filled_in, target)?;
    output.report.ensure_refusals_among(FAIR_REFUSALS)?;
    let (results, applied) = (&output.report.results, output.report.count("applied"));
    totals.add("modules validated", 1);
    totals.add(&format!("{pipeline}: results"), results.len() as u64);
    totals.add(&format!("{pipeline}: applied"), applied as u64);
    totals.add(&format!("{pipeline}: loop merges"), before.matches("OpLoopMerge").count() as u64);
    for reason in results.iter().filter_map(|outcome| outcome.reason.as_ref()) {
        totals.add(&format!("{pipeline}: refused as {}", reason.code), 1);
    }
    let after = output.text()?;
    if applied == 0 {
        let [before, after] = [before, &after].map(|feature| feature.matches(" Op").count());
        return ensure(before == after, "nothing was applied, but the module changed").map(|()| 0);
    }
    let reply = engine::check(before, &after, INPUTS)?;
    totals.add("modules checked", 1);
    totals.add(&format!("modules with the verdict {}", text(&reply["verdict"])), 1);
    for function in list(&reply["functions"]) {
        totals.add("inputs tried", function["tried"].as_u64().unwrap());
        totals.add("inputs compared", function["compared"].as_u64().unwrap());
    }
    ensure(reply["verdict"] == "no-difference", reply["functions"].to_string())?;
    Ok(applied)
}

fn try_sample(sample: &Sample, totals: &Totals) -> Verdict {
    sample.shader.features.iter().for_each(|what| totals.add(&format!("shaders with {what}"), 1));
    for (index, form) in sample.forms.iter().enumerate() {
        let encoding = Encoding::ALL[(sample.seed as usize / 3 + index) % 3];
        let input = encoding.encode(&form.binary)?;
        let before = khronos::disassemble(&form.binary, &[])?;
        let blame = |pipeline: &str, fault: String| sample.blame(form, &input, pipeline, &fault);
        ensure_round_trip(&input, sample.target).map_err(|fault| blame("", fault))?;
        for pipeline in pipelines::for_turn(sample.seed + sample.seed / 7 * 3 + index as u64 * 2) {
            let Some(filled_in) = pipelines::fill_in(pipeline, &before) else { continue };
            let applied =
                try_pipeline(&input, &before, [pipeline, &filled_in], sample.target, totals)
                    .map_err(|fault| blame(&filled_in, fault))?;
            totals.add(&format!("{pipeline}: applied to the {} form", form.name), applied as u64);
        }
    }
    Ok(())
}

#[test]
fn every_pipeline_keeps_every_form_valid_and_equivalent() {
    let (totals, seeds, start) = (Totals::default(), corpus::seeds(), Instant::now());
    corpus::check_samples(&seeds, |sample| try_sample(sample, &totals));
    if corpus::is_long_mode() {
        totals.print(&format!("{} shaders in {:.0?}", seeds.len(), start.elapsed()));
    }
    if !corpus::is_whole() {
        return;
    }
    for feature in FEATURES {
        assert!(totals.get(&format!("shaders with {feature}")) > 0, "no shader has: {feature}");
    }
    for &(pipeline, percent) in PIPELINES {
        let [applied, results] = ["applied", "results"].map(|part| format!("{pipeline}: {part}"));
        totals.assert_share(&applied, percent, &results);
        for form in ["glslang", "ssa"] {
            let is_due = percent > 0 && !IDLE.contains(&(pipeline, form));
            let what = format!("{pipeline}: applied to the {form} form");
            assert!(!is_due || totals.get(&what) > 0, "never {what}");
        }
    }
    // A report that left loops out would flatter those shares.
    totals.assert_share("peel<count=1>: applied", 90, "peel<count=1>: loop merges");
    totals.assert_share("inputs compared", 90, "inputs tried");
}

/// The name of a pass and the keys of its parameters.
fn form_of(stage: &str) -> Vec<&str> {
    stage.split_terminator(['<', ';', '>']).map(|form| form.split('=').next().unwrap()).collect()
}

#[test]
fn every_form_of_every_pass_is_in_the_table_of_pipelines() -> Verdict {
    let tested = Vec::from_iter(PIPELINES.iter().map(|(pipeline, _)| form_of(pipeline)));
    let reply = ask(serde_json::json!({"op": "passes"}))?;
    // It has a suite of its own.
    let passes = list(&reply["passes"]).iter().filter(|pass| pass["name"] != "clone");
    let mut forms =
        passes.flat_map(|pass| list(&pass["forms"])).map(|spelling| text(&spelling["spelling"]));
    forms
        .try_for_each(|text| ensure(tested.contains(&form_of(text)), format!("no row is `{text}`")))
}

/// So few inputs would be worthless if a fault in such a shader seldom showed.
#[test]
fn check_mostly_notices_a_negated_loop_test() {
    let totals = Totals::default();
    corpus::check_samples(&Vec::from_iter(0..12), |sample| {
        let source = khronos::disassemble(&sample.forms[1].binary, &[])?;
        let faulty = source.replacen("OpSLessThan ", "OpSGreaterThanEqual ", 1);
        if faulty != source {
            let reply = engine::check(&source, &faulty, INPUTS)?;
            totals.add("planted", 1);
            totals.add("noticed", (reply["verdict"] != "no-difference").into());
        }
        Ok(())
    });
    totals.assert_share("noticed", 70, "planted");
}
