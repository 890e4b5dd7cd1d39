//! If-conversion of a `?:` whose condition and arms are all invariant.

use super::{narrate, tested};
use crate::analysis::Loop;
use crate::ir::{Block, Edge, Function, Inst, InstData, Opcode, Role, Value};
use crate::transform::prepare::licm;
use crate::transform::toolkit::{Editor, Report, UpdateArea, absorb_successors, exit_conditions};

/// A branch whose two ways meet again at once.
struct Choice {
    fork: Block,
    branch: Inst,
    join: Block,
    /// The edges into the join if the condition is true, and if it is false.
    arrivals: [Edge; 2],
}

pub fn hoist(editor: &mut Editor, report: &mut Report, id: Loop) {
    let mut chosen = Vec::new();
    report.quietly(|report| {
        while let Some(values) = hoist_one(editor, report, id) {
            chosen.extend(values);
        }
        if !chosen.is_empty() {
            licm::hoist_for(editor, report, id, &exit_conditions(editor, id));
        }
    });
    if !chosen.is_empty() {
        report.step(editor, &narrate::SELECT, |function| narrate::selected(function, &chosen));
    }
}

/// Returns the selects that it has made.
fn hoist_one(editor: &mut Editor, report: &mut Report, id: Loop) -> Option<Vec<Value>> {
    let phis = tested(editor, id).into_iter().filter(|&inst| editor.function[inst].is_phi());
    let choices =
        Vec::from_iter(phis.filter_map(|phi| choice_at(editor, editor.function.block_of(phi))));
    for choice in choices {
        let (start, function) = (editor.function.mark(), &*editor.function);
        let inputs = function.phis(choice.join).flat_map(|phi| function[phi].inputs());
        let mut needed = Vec::from_iter(inputs.map(|(_, input)| input));
        needed.push(function.argument(choice.branch, 0));
        licm::hoist_for(editor, report, id, &needed);
        // Hoisting may have merged some of them.
        if is_invariant(editor, id, &choice) {
            return Some(convert(editor, id, &choice));
        }
        editor.function.seek(start);
    }
    None
}

fn choice_at(editor: &Editor, join: Block) -> Option<Choice> {
    let (function, fork) = (&*editor.function, editor.analyses.dominators.idom(join)?);
    let branch =
        function.terminator(fork).filter(|&inst| function[inst].opcode == Opcode::Branch)?;
    let arrival = |edge: Edge| {
        let arm = function[edge].to;
        match function.outgoing(arm) {
            _ if arm == join => Some(edge),
            &[onward] if function[arm].incoming.len() == 1 && function[onward].to == join => {
                Some(onward)
            }
            _ => None,
        }
    };
    let arrivals = [arrival(function[branch].edges[0])?, arrival(function[branch].edges[1])?];
    let is_integer = |phi| function[function.result(phi)].ty.int_bits().is_some();
    let is_plain = function[join].incoming.len() == 2
        && function.phis(join).all(is_integer)
        && function.continue_target(fork).is_none();
    is_plain.then_some(Choice { fork, branch, join, arrivals })
}

fn inputs(function: &Function, phi: Inst, choice: &Choice) -> Option<[Value; 2]> {
    let [yes, no] = choice.arrivals.map(|edge| function[phi].operand_with(Role::Input(edge)));
    Some([yes?, no?])
}

/// Its arms must have nothing left to do.
fn is_invariant(editor: &Editor, id: Loop, choice: &Choice) -> bool {
    let function = &*editor.function;
    let is_outside = |value| !editor.is_defined_in(id, value);
    let is_empty = |edge: Edge| {
        let arm = function[edge].from;
        let does_nothing =
            |&inst: &Inst| matches!(function[inst].opcode, Opcode::Debug | Opcode::Jump);
        arm == choice.fork || function[arm].insts.iter().all(does_nothing)
    };
    is_outside(function.argument(choice.branch, 0))
        && choice.arrivals.into_iter().all(is_empty)
        && function.phis(choice.join).all(|phi| {
            inputs(function, phi, choice).is_some_and(|both| both.into_iter().all(is_outside))
        })
}

fn convert(editor: &mut Editor, id: Loop, choice: &Choice) -> Vec<Value> {
    let (mut update, preheader) = (UpdateArea::of_function(editor), editor.preheader(id));
    let function = &mut *editor.function;
    let (condition, mut selects) = (function.argument(choice.branch, 0), Vec::new());
    for phi in Vec::from_iter(function.phis(choice.join)) {
        let Some((preheader, [yes, no])) = preheader.zip(inputs(function, phi, choice)) else {
            continue;
        };
        let ty = function[function.result(phi)].ty.clone();
        let result = function.create_value_after(&Default::default(), "bound", ty);
        function.share_variable(result, function.result(phi));
        let select = InstData::new(Opcode::Select).with_arguments(&[condition, yes, no]);
        function.insert_before_end(preheader, select.with_result(result));
        function.replace_inst(phi, result);
        selects.push(result);
    }
    function.always_take(function[choice.branch].edges[0]);
    update.prune(editor);
    absorb_successors(editor.function, choice.fork);
    update.repair(editor);
    selects
}
