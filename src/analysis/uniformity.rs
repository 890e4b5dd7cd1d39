//! Uniformity analysis: whether all the invocations of a shader that run together agree on a value.
//! The SPIR-V specification calls such a value *dynamically uniform*.
//!
//! ```text
//! settings.gain * 2.0             uniform: it comes from a uniform buffer
//! gl_GlobalInvocationID.x & 1     not uniform
//! ```

use super::alias::member_path;
use crate::ir::*;

/// The uniform variables and specialization constants that `value` is computed from. If it is not
/// uniform, the value on the way on which invocations may disagree, and why.
pub fn uniform_sources(
    function: &Function,
    globals: &Map<Name, Global>,
    value: Value,
) -> Result<Vec<Value>, (Value, &'static str)> {
    let (mut seen, mut pending, mut sources) = (Set::from_iter([value]), vec![value], Vec::new());
    while let Some(value) = pending.pop() {
        let Some(inst) = function.defining_inst(value) else {
            match function.constant(value) {
                Some(Constant::Undef | Constant::Poison) => return Err((value, "is undefined")),
                Some(constant) => {
                    sources.extend(constant.is_unknown().then_some(value));
                    continue;
                }
                None => return Err((value, "is a parameter, and each caller may pass its own")),
            }
        };
        let data = &function[inst];
        let inputs: Vec<Value> = match data.opcode {
            Opcode::Load => {
                let (root, path) = member_path(function, function.argument(inst, 0));
                let global = function.constant(root).and_then(|constant| {
                    if let Constant::Global(name) = constant { globals.get(name) } else { None }
                });
                match global {
                    Some(Global { is_uniform: true, .. }) => [&path[..], &[root]].concat(),
                    Some(Global { is_constant: true, .. }) => {
                        return Err((value, "is an input, of which each invocation has its own"));
                    }
                    _ => return Err((value, "is loaded from memory that invocations can write")),
                }
            }
            Opcode::Phi => match function.sole_input(inst) {
                Some(input) => vec![input],
                None => return Err((value, "depends on the path that each invocation took")),
            },
            // A call without effects may still be asking for its thread's number.
            _ if data.effects.is_empty()
                && data.opcode != Opcode::Call
                && data.arguments().next().is_some() =>
            {
                data.arguments().collect()
            }
            _ => {
                return Err((
                    value,
                    "is the result of an operation that each invocation does for itself",
                ));
            }
        };
        pending.extend(inputs.into_iter().filter(|&value| seen.insert(value)));
    }
    Ok(sources)
}
