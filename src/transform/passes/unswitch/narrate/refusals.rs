//! Why a candidate will not do.

use crate::analysis::Loop;
use crate::analysis::uniformity::uniform_sources;
use crate::ir::{Function, Value};
use crate::trace::RefusalClass::{Illegal, NoCandidate, TooCostly, Unproven};
use crate::trace::{Mention, Refusal, listed};
use crate::transform::passes::unswitch::candidates::Candidate;
use crate::transform::passes::unswitch::cost::{BUDGET, Cost};
use crate::transform::passes::unswitch::trivial::Obstacle;
use crate::transform::toolkit::Editor;

pub fn no_candidate(editor: &Editor, id: Loop, named: Option<Value>) -> Refusal {
    let Some(value) = named else {
        let mut message = "every branch, switch and select in it depends on something that may change, or that cannot safely be computed before the loop".to_string();
        if editor.rules.is_structured() {
            message += ". The branch back to the header does not count: a shader must keep it";
        }
        return Refusal::new(NoCandidate, "no-invariant", message).at([editor.header(id)]);
    };
    let name = value.mention(editor.function);
    if !editor.is_defined_in(id, value) {
        return Refusal::new(
            NoCandidate,
            "no-invariant",
            format!("nothing in the loop branches on {name}"),
        );
    }
    let message = format!(
        "{name} may change from one iteration to the next, or cannot safely be computed before the loop"
    );
    Refusal::new(Illegal, "not-invariant", message).at(editor.function.defining_inst(value))
}

pub fn why_not_trivial(function: &Function, obstacle: &Obstacle) -> String {
    match *obstacle {
        Obstacle::StaysInLoop => "it decides more than whether to leave the loop".into(),
        Obstacle::Branch(Some(inst)) => {
            format!("the branch in {} comes first", function.block_of(inst).mention(function))
        }
        Obstacle::Branch(None) => "an inner loop comes first".into(),
        Obstacle::Effect(inst) => {
            format!("the side effect of {} comes first", inst.mention(function))
        }
        Obstacle::Convergent(inst) => format!("{} is convergent", inst.mention(function)),
        Obstacle::VaryingPhi(phi) => {
            format!("{} takes a value that the loop computes", phi.mention(function))
        }
        Obstacle::Unclosed => "a value leaves the loop that no phi may carry".into(),
    }
}

pub fn not_trivial(function: &Function, candidate: &Candidate, obstacle: &Obstacle) -> Refusal {
    let (class, code, culprit) = match *obstacle {
        Obstacle::Effect(inst) => (Illegal, "side-effect", Some(inst)),
        Obstacle::Convergent(inst) => (Illegal, "convergent", Some(inst)),
        Obstacle::VaryingPhi(inst) | Obstacle::Branch(Some(inst)) => {
            (NoCandidate, "not-trivial", Some(inst))
        }
        _ => (NoCandidate, "not-trivial", None),
    };
    let name = candidate.handle(function).mention(function);
    let message = format!("{name} is not trivial: {}", why_not_trivial(function, obstacle));
    Refusal::new(class, code, message).at(culprit.into_iter().chain([candidate.inst]))
}

pub fn over_budget(candidate: &Candidate, cost: Cost) -> Refusal {
    let message =
        format!("the cheapest candidate costs {}, and the budget is {BUDGET}", cost.total());
    Refusal::new(TooCostly, "over-budget", message).at([candidate.inst])
}

/// `input` is computed from `source`, of which `why` says how it may differ between invocations.
pub fn not_uniform(
    function: &Function,
    candidate: &Candidate,
    input: Value,
    source: Value,
    why: &str,
) -> Refusal {
    let message = if input == source {
        format!("{} {why}", input.mention(function))
    } else {
        format!(
            "{} is computed from {}, which {why}",
            input.mention(function),
            source.mention(function)
        )
    };
    Refusal::new(Unproven, "not-uniform", message)
        .at(function.defining_inst(source).into_iter().chain([candidate.inst]))
}

pub fn why_uniform(editor: &Editor, candidate: &Candidate) -> String {
    let function = &*editor.function;
    let sources_of =
        |input| uniform_sources(function, editor.environment.globals, input).unwrap_or_default();
    let sources = listed(function, candidate.inputs(function).into_iter().flat_map(sources_of));
    format!("It depends only on {sources}, which all invocations share and none can change.")
}
