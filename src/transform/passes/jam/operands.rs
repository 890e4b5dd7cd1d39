//! A copy's Fore starts from what the copy before it gives to the header's phis. That copy's Aft
//! has not run yet, so Fore must compute those values.
//!
//! ```text
//! Fore: i = phi(0, next)              Fore: i = phi(0, next);  next = i + 1
//! Sub:  …                        →    Sub:  …
//! Aft:  next = i + 1                  Aft:
//! ```

use super::narrate;
use super::partition::{Part, back_edge};
use crate::analysis::Loop;
use crate::analysis::induction::View;
use crate::analysis::safety::is_speculatable;
use crate::ir::{BinaryOp, Block, Function, Inst, InstData, Opcode, Role, Set, Value};
use crate::trace::Refusal;
use crate::transform::toolkit::{Editor, Report, note_speculated};

pub struct Operands {
    /// Operands first.
    moving: Vec<Inst>,
    /// Counters whose next value cannot move, each with its step. An optimizer may step a counter
    /// in each arm of a branch, and join the results in a phi.
    stepped: Vec<(Inst, i128)>,
    /// The phis that only Aft needs, such as a running total. They can wait for the Aft before.
    waiting: Vec<Inst>,
}

impl Operands {
    pub fn find(editor: &Editor, id: Loop, parts: &[Part]) -> Result<Self, Refusal> {
        let (function, loops) = (&*editor.function, &editor.analyses.loops);
        let early = blocks_before_aft(parts);
        let is_needed_early = |&phi: &Inst| {
            uses_in(function, &early, phi).into_iter().any(|(user, _)| {
                function[user].opcode != Opcode::Debug
                    && loops.contains(id, function.block_of(user))
            })
        };
        let (mut needed, mut waiting): (Vec<Inst>, Vec<Inst>) =
            function.phis(editor.header(id)).partition(is_needed_early);
        let (mut sources, mut stepped) = (Set::default(), Vec::new());
        while let Some(phi) = needed.pop() {
            let Some(next) = function[phi].operand_with(Role::Input(back_edge(parts))) else {
                continue;
            };
            match backward_slice(editor, id, &parts[0], next) {
                Ok(slice) => {
                    // A phi that the next value is computed from is needed early too.
                    needed.extend(waiting.extract_if(.., |other| slice.contains(other)));
                    sources.extend(slice);
                }
                Err(late) => match constant_step(editor, id, phi, next) {
                    Some(step) => stepped.push((phi, step)),
                    None => return Err(narrate::carried_value(function, phi, late)),
                },
            }
        }
        let must_move = |inst: &Inst| {
            sources.contains(inst) && !parts[0].blocks.contains(&function.block_of(*inst))
        };
        let moving = function.insts_in(&editor.loop_blocks(id)).filter(must_move).collect();
        Ok(Self { moving, stepped, waiting })
    }

    /// This is a step.
    pub fn move_to_fore(&self, editor: &mut Editor, report: &mut Report, parts: &[Part]) {
        let function = &mut *editor.function;
        self.hide_waiting_phis(function, parts);
        let (fore, mut computed) = (parts[0].last(function), self.moving.clone());
        for &inst in &self.moving {
            function.move_inst(inst, fore, function.end_of(fore));
            note_speculated(function, inst);
        }
        for &(phi, step) in &self.stepped {
            let counter = function.result(phi);
            let step = function.int_constant(&function[counter].ty.clone(), step as u128);
            let next = function.create_value_like(counter, "next");
            let sum = InstData::new(Opcode::Binary(BinaryOp::Add)).with_arguments(&[counter, step]);
            computed.push(function.insert_before_end(fore, sum.with_result(next)));
            function.take_operand(phi, Role::Input(back_edge(parts)));
            function.append_operand(phi, Role::Input(back_edge(parts)), next);
        }
        report.step(editor, &narrate::MOVE_OPERANDS, |function| {
            narrate::moved_operands(function, &computed, fore, self.stepped.is_empty())
        });
    }

    /// A debugger must not be shown a value that is not there yet.
    fn hide_waiting_phis(&self, function: &mut Function, parts: &[Part]) {
        let early = blocks_before_aft(parts);
        for &phi in &self.waiting {
            for (user, slot) in uses_in(function, &early, phi) {
                if function[user].opcode == Opcode::Debug {
                    let unknown = function.poison(&function[function.result(phi)].ty.clone());
                    function.set_operand(user, slot, unknown);
                }
            }
        }
    }
}

fn blocks_before_aft(parts: &[Part]) -> Set<Block> {
    parts[..parts.len() - 1].iter().flat_map(|part| &part.blocks).copied().collect()
}

fn uses_in(function: &Function, blocks: &Set<Block>, phi: Inst) -> Vec<(Inst, usize)> {
    let uses = function.uses(function.result(phi));
    uses.filter(|&(user, slot)| blocks.contains(&function.use_block(user, slot))).collect()
}

/// The instructions in the loop that `value` is computed from, as far back as Fore. The error is
/// one that cannot move there.
fn backward_slice(editor: &Editor, id: Loop, fore: &Part, value: Value) -> Result<Set<Inst>, Inst> {
    let function = &*editor.function;
    let (mut slice, mut pending) = (Set::default(), vec![value]);
    while let Some(value) = pending.pop() {
        if editor.is_defined_in(id, value)
            && let Some(inst) = function.defining_inst(value)
            && slice.insert(inst)
            && !fore.blocks.contains(&function.block_of(inst))
        {
            if !is_speculatable(function, inst) {
                return Err(inst);
            }
            pending.extend(function[inst].arguments());
        }
    }
    Ok(slice)
}

fn constant_step(editor: &Editor, id: Loop, phi: Inst, next: Value) -> Option<i128> {
    let (mut induction, counter, latch) =
        (editor.induction(id), editor.function.result(phi), editor.latch(id));
    editor.function[counter].ty.int_bits()?;
    let before = induction.at(counter, View::Wrapping, latch);
    induction.at(next, View::Wrapping, latch).minus(&before)?.as_constant()
}
