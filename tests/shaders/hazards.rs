//! What a shader's decorations and types promise, or forbid. Model-labelled.

use crate::shaders::engine::{self, Transformed};
use crate::shaders::khronos;
use crate::support::{Verdict, check_all, ensure};

const TARGET: &str = "vulkan1.2";

fn from_glsl(source: &str, pipeline: &str) -> Verdict<Transformed> {
    engine::transform(&khronos::compile(source, "comp", TARGET, &[])?, pipeline, TARGET)
}

fn from_assembly(source: &str, pipeline: &str) -> Verdict<Transformed> {
    engine::transform(source.as_bytes(), pipeline, "vulkan1.1")
}

/// The instructions of the first function, up to its first loop.
fn before_the_loop(result: &Transformed) -> Verdict<String> {
    let text = result.text()?;
    Ok(text[text.find("OpFunction ").unwrap()..text.find("OpLoopMerge").unwrap()].into())
}

fn refusal(result: &Transformed) -> Option<&str> {
    Some(&result.report.results.last()?.reason.as_ref()?.code)
}

#[test]
fn an_unsigned_bound_hides_no_dependence() -> Verdict {
    let result = from_glsl(include_str!("hazards/unsigned-bound.comp"), "unroll-and-jam")?;
    assert_eq!(refusal(&result), Some("reversed-dependence"));
    Ok(())
}

#[test]
fn a_jammed_loop_no_longer_promises_a_distance() {
    let hints = [
        ("dependency_infinite", "DependencyInfinite"),
        ("dependency_length(4)", "DependencyLength"),
    ];
    check_all(&hints, |(attribute, control)| {
        let source = include_str!("hazards/dependency-infinite.comp")
            .replace("dependency_infinite", attribute);
        ensure(from_glsl(&source, "")?.text()?.contains(control), "there is no hint to drop")?;
        let result = from_glsl(&source, "unroll-and-jam")?;
        ensure(result.report.count("applied") == 1, "it is not jammed")?;
        ensure(!result.text()?.contains(control), format!("`{control}` is kept"))
    });
}

#[test]
fn a_decoration_counts_when_it_comes_through_a_group() -> Verdict {
    let source = include_str!("hazards/decoration-group.spvasm");
    assert!(!before_the_loop(&from_assembly(source, "licm")?)?.contains("OpLoad"));
    let unaliased = source.replace("%grp Aliased", "%grp Restrict");
    assert!(before_the_loop(&from_assembly(&unaliased, "licm")?)?.contains("OpLoad"));
    Ok(())
}

#[test]
fn an_access_stays_under_its_guard_unless_it_is_in_bounds() -> Verdict {
    let source = include_str!("hazards/guarded-access.comp");
    // `n` and `k` are loaded before the loop in any case.
    let hoisted_loads = |source: &str| {
        before_the_loop(&from_glsl(source, "mem2reg,licm")?)
            .map(|id| id.matches("OpLoad").count() - 2)
    };
    assert_eq!(hoisted_loads(source)?, 0);
    assert_eq!(hoisted_loads(&source.replace("sh[kk]", "sh[3]"))?, 1);
    Ok(())
}

#[test]
fn a_sum_that_must_not_wrap_is_not_speculated_as_it_is() -> Verdict {
    let source = include_str!("hazards/no-signed-wrap.spvasm");
    let result = from_assembly(source, "licm")?;
    let is_hoisted = before_the_loop(&result)?.contains("OpIAdd");
    assert!(!is_hoisted || !result.text()?.contains("NoSignedWrap"), "{}", result.text()?);
    let may_wrap = source.replace("OpDecorate %w NoSignedWrap\n", "");
    assert!(before_the_loop(&from_assembly(&may_wrap, "licm")?)?.contains("OpIAdd"));
    Ok(())
}

#[test]
fn a_phi_does_not_get_its_variables_decorations() {
    check_all(&["mem2reg", "unroll<count=3;runtime>"], |pipeline| {
        let result = from_glsl(include_str!("hazards/buffer-reference.comp"), pipeline)?;
        ensure(result.report.count("applied") == 1, format!("`{pipeline}` does not apply"))
    });
}

/// `transform` has `spirv-val` judge the result.
#[test]
fn no_phi_has_a_type_that_forbids_it() {
    check_all(&["lcssa", "peel", "unroll<count=2>"], |pipeline| {
        let pointer = from_assembly(include_str!("hazards/pointer-to-matrix.spvasm"), pipeline)?;
        ensure(pointer.report.count("applied") == 1, format!("`{pipeline}` does not apply"))?;
        let short = from_assembly(include_str!("hazards/storage-only-type.spvasm"), pipeline)?;
        short.report.ensure_refusals_among(&["escaping-storage-type"])
    });
}

#[test]
fn a_phi_of_one_value_and_itself_is_that_value() -> Verdict {
    let binary = khronos::compile(include_str!("hazards/self-phi.comp"), "comp", TARGET, &[])?;
    let binary = khronos::optimize(&binary, TARGET, "--ssa-rewrite")?;
    let result = engine::transform(&binary, "unswitch", TARGET)?;
    assert_eq!(result.report.results.last().unwrap().status, "applied");
    Ok(())
}
