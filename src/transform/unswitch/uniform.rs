//! In a shader, all invocations must agree on the condition.

use super::candidates::Candidate;
use crate::analysis::uniformity::uniform_sources;
use crate::trace::{Mention, Refusal, RefusalClass, listed};
use crate::transform::context::Context;

pub fn non_uniform(context: &Context, candidate: &Candidate) -> Option<Refusal> {
    let function = &*context.function;
    let inputs =
        candidate.inputs(function).into_iter().filter(|_| context.language.is_structured());
    let (input, (source, why)) = inputs.into_iter().find_map(|it| {
        Some((it, uniform_sources(function, context.environment.globals, it).err()?))
    })?;
    let message = match input == source {
        true => format!("{} {why}", input.mention(function)),
        false => format!(
            "{} is computed from {}, which {why}",
            input.mention(function),
            source.mention(function)
        ),
    };
    Some(
        Refusal::new(RefusalClass::Unproven, "not-uniform", message)
            .at(function.defining_inst(source).into_iter().chain([candidate.inst])),
    )
}

pub fn why_uniform(context: &Context, candidate: &Candidate) -> String {
    let (function, inputs) = (&*context.function, candidate.inputs(context.function));
    let sources = inputs.iter().flat_map(|&it| {
        uniform_sources(function, context.environment.globals, it).unwrap_or_default()
    });
    format!(
        "It depends only on {}, which all invocations share and none can change.",
        listed(function, sources)
    )
}
