//! What must not be done to a shader, next to the nearest thing that may.
//!
//! The expectations are model-labelled.

use crate::shaders::cases::Case;
use crate::shaders::cloning::ONE_ENTRY;
use crate::shaders::engine::{transform, transform_in_process};
use crate::shaders::khronos;
use crate::shaders::listing::Listing;
use crate::support::{Verdict, check_all, ensure};

const TARGET: &str = "vulkan1.1";

const SHADER: &str = "#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) uniform Uniforms { int n; int m; };
layout(binding = 1) buffer Data { int data[]; };
HELPER
void main() {
  int own = data[0];
  for (int i = 0; i < BOUND; i++) {
    if (CONDITION) data[i] += 1;
    WORK;
  }
}
";

/// A stage, a helper function, and a statement that threads must reach together.
const CONVERGENT: [[&str; 3]; 5] = [
    ["comp", "", "barrier()"],
    ["comp", "", "data[i] = subgroupAdd(i)"],
    ["comp", "void wait() { barrier(); }", "wait()"],
    ["frag", "", "data[i] = int(dFdx(gl_FragCoord.x * float(i)))"],
    ["frag", "layout(binding = 2) uniform sampler2D s;", "data[i] = int(texture(s, vec2(i)).x)"],
];

/// The same kinds of statement, which each thread may do alone.
const INDEPENDENT: [[&str; 3]; 2] = [
    ["comp", "void count() { atomicAdd(data[0], 1); }", "count()"],
    [
        "frag",
        "layout(binding = 2) uniform sampler2D s;",
        "data[i] = int(textureLod(s, vec2(i), 0).x)",
    ],
];

fn compile([stage, helper, work]: [&str; 3], bound: &str, condition: &str) -> Verdict<Vec<u8>> {
    let holes = [("HELPER", helper), ("WORK", work), ("BOUND", bound), ("CONDITION", condition)];
    let source =
        holes.iter().fold(SHADER.to_string(), |text, (hole, filling)| text.replace(hole, filling));
    khronos::compile(&source, stage, TARGET, &[])
}

/// `expected` is `applied`, or the code of a refusal.
fn expect(binary: &[u8], pipeline: &str, expected: &str) -> Verdict {
    let output = transform(binary, pipeline, TARGET)?;
    let [result] = &output.report.results[..] else { return Err(format!("{:?}", output.report)) };
    let outcome = result.reason.as_ref().map_or(&result.status, |reason| &reason.code);
    ensure(outcome == expected, format!("{pipeline} is not `{expected}`: {result:?}"))?;
    ensure((output.binary == binary) == result.reason.is_some(), "only `applied` means a change")
}

#[test]
fn convergent_operations_forbid_a_hand_over_at_run_time() {
    let convergent = CONVERGENT.map(|kind| (kind, "convergent"));
    let kinds = [&convergent[..], &INDEPENDENT.map(|kind| (kind, "applied"))].concat();
    check_all(&kinds, |&(kind, expected)| {
        let binary = compile(kind, "own", "i < m")?;
        ["unroll<count=3;runtime>", "peel<count=1;last>", "split<count=1;last>", "split"]
            .iter()
            .try_for_each(|pipeline| expect(&binary, pipeline, expected))
            .map_err(|fault| format!("{}: {fault}", kind[2]))
    });
}

#[test]
fn a_barrier_allows_what_all_threads_do_alike() -> Verdict {
    let binary = compile(CONVERGENT[0], "6", "i < 2")?;
    ["unroll<count=3;runtime>", "unroll<full>", "peel<count=1;last>", "split", "rotate"]
        .iter()
        .try_for_each(|pipeline| expect(&binary, pipeline, "applied"))
}

#[test]
fn a_barrier_allows_versions_only_on_a_uniform() -> Verdict {
    let conditions = [("m > 3", "applied"), ("int(gl_LocalInvocationID.x) > 3", "convergent")];
    conditions.into_iter().try_for_each(|(condition, expected)| {
        let binary = compile(CONVERGENT[0], "n", condition)?;
        let assembly = khronos::disassemble(&binary, &[])?;
        let comparison = assembly.lines().find(|line| line.contains("OpSGreaterThan")).unwrap();
        let value = comparison.split_whitespace().next().unwrap();
        let found = Listing::new(&assembly).uniform_in_a_loop().map(|(_, value)| value);
        ensure((found == Some(value)) == (expected == "applied"), "the listing is misread")?;
        expect(&binary, &format!("version<on={value}>"), expected)
    })
}

#[test]
fn logical_pointers_cannot_be_checked_for_overlap() -> Verdict {
    let binary = compile(["comp", "", "data[i] = data[i + m]"], "n", "i < 2")?;
    expect(&binary, "version<alias>", "logical-pointers")?;
    let source = khronos::disassemble(&binary, &[])?;
    let request = serde_json::json!({"op": "opt", "source": source, "pipeline": "version<alias>"});
    let reason = &crate::support::api::ask(request)?["results"][0]["reason"];
    ensure(reason["class"] == "unsupported", reason.to_string())
}

#[test]
fn a_cycle_with_two_entries_is_refused_with_the_rule() -> Verdict {
    let case = Case::read("switch-shared-target");
    let pipeline = "clone<blocks=%head+%body;incoming=%entry:%head>";
    let output = transform_in_process(&case.source, pipeline, &case.target)?;
    let refusal = output.report.ensure_refusals_among(&[]).err().unwrap_or_default();
    let is_named = refusal.contains("`unstructured`") && refusal.ends_with(ONE_ENTRY);
    ensure(is_named, format!("{:?}", output.report))?;
    ensure(output.binary == case.binary, "the module changed")
}
