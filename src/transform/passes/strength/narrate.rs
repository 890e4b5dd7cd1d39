//! What `strength-reduce` tells the reader.

use crate::analysis::Loop;
use crate::analysis::alias::{Object, objects_of};
use crate::analysis::induction::Polynomial;
use crate::ir::{Function, Inst, Name, Opcode, Value};
use crate::notation::literals::identifier;
use crate::prose::spelled_out;
use crate::trace::{Caption, Mention, Phase, counted};
use crate::transform::toolkit::Editor;

pub const REDUCE: Phase = Phase::new("reduce-strength", "LLVM: LoopStrengthReduce").by("value");

pub const ACHIEVED: &str = "Where the loop multiplied a counter, it now only adds.";

/// `a_at` for an address in `a`.
pub fn name_for(function: &Function, inst: Inst) -> String {
    if matches!(function[inst].opcode, Opcode::Binary(_)) {
        return "product".into();
    }
    let array = match objects_of(function, function.result(inst))[..] {
        [Object::Global(name)] => name,
        [Object::Argument(value) | Object::Variable(value)] => &function[value].name,
        _ => &Name::None,
    };
    match array {
        Name::Text(array) => identifier(&format!("{array}_at")),
        _ => "at".into(),
    }
}

pub fn what_moves(editor: &Editor, id: Loop, inst: Inst, step: &Polynomial) -> String {
    let (function, amount) = (&*editor.function, editor.induction(id).show(step));
    let unit = match function[inst].opcode {
        Opcode::Binary(_) => "",
        _ if amount == "1" => " element",
        _ => " elements",
    };
    format!(
        "{} moves by `{amount}`{unit} in every iteration.",
        spelled_out(function, function.result(inst))
    )
}

pub fn reduced_one(function: &Function, what_moves: &str, counter: Value) -> String {
    format!("{what_moves} {} keeps up with it by one addition.", counter.mention(function))
}

pub fn reduced(
    function: &Function,
    what_moves: &[String],
    counter: Value,
    are_addresses: bool,
) -> Caption {
    let (noun, aside) = match are_addresses {
        true => (
            "address",
            " To find an element, its index no longer has to be multiplied by its size.",
        ),
        false => ("product", ""),
    };
    let title = format!("Turn {} into counters", counted(what_moves.len(), noun));
    let title = if what_moves.len() == 1 { title.replace("counters", "a counter") } else { title };
    Caption::new(title, reduced_one(function, &what_moves[0], counter) + aside)
}
