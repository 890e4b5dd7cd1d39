//! A copy's Fore starts from what the copy before it gives to the header's phis. That copy's Aft
//! has not run yet, so Fore must compute those values.

use super::partition::Part;
use crate::analysis::Loop;
use crate::analysis::induction::View;
use crate::analysis::safety::is_speculatable;
use crate::ir::{BinaryOp, Block, Function, Inst, InstData, Opcode, Role, Set, Value};
use crate::trace::{Mention, Phase, Refusal, RefusalClass, listed};
use crate::transform::context::Context;
use crate::transform::promises::note_speculated;

const MOVE: Phase = Phase::new("move-operands", "LLVM: moveHeaderPhiOperandsToForeBlocks");

#[derive(Default)]
pub struct Operands {
    /// Operands first.
    moving: Vec<Inst>,
    /// Counters whose next value cannot move, each with its step. An optimizer may step a counter
    /// in each arm of a branch, and join the results in a phi.
    stepped: Vec<(Inst, i128)>,
    /// The phis that only Aft needs, such as a running total. They can wait for the Aft before.
    waiting: Vec<Inst>,
    /// The blocks that run before those have their values.
    early: Set<Block>,
}

fn back_edge(parts: &[Part]) -> Role {
    Role::Input(parts[parts.len() - 1].exits[0])
}

impl Operands {
    pub fn find(context: &Context, id: Loop, parts: &[Part]) -> Result<Self, Refusal> {
        let (function, loops) = (&*context.function, &context.analyses.loops);
        let early = parts[..parts.len() - 1].iter().flat_map(|it| it.blocks.clone()).collect();
        let mut found = Self { early, ..Self::default() };
        let (mut pending, waiting): (Vec<Inst>, _) =
            function.phis(context.header(id)).partition(|&phi| {
                found.early_uses(context, phi).any(|it| {
                    function[it.0].opcode != Opcode::Debug
                        && loops.contains(id, function.block_of(it.0))
                })
            });
        found.waiting = waiting;
        let mut moving = Set::default();
        while let Some(phi) = pending.pop() {
            let Some(next) = function[phi].operand_with(back_edge(parts)) else { continue };
            match slice(context, id, &parts[0], next) {
                Ok(slice) => {
                    pending.extend(found.waiting.extract_if(.., |it| slice.contains(it)));
                    moving.extend(slice);
                }
                Err(late) => {
                    let step = constant_step(context, id, phi, next, parts);
                    found.stepped.push((phi, step.ok_or_else(|| refusal(function, phi, late))?));
                }
            }
        }
        let blocks = loops.blocks(function, id);
        let must_move =
            |it: &Inst| moving.contains(it) && !parts[0].blocks.contains(&function.block_of(*it));
        found.moving = function.insts_in(&blocks).filter(must_move).collect();
        Ok(found)
    }

    fn early_uses(
        &self,
        context: &Context,
        phi: Inst,
    ) -> impl Iterator<Item = (Inst, usize)> + use<> {
        let function = &*context.function;
        let uses = function.uses(function.result(phi));
        let early =
            uses.filter(|&(user, slot)| self.early.contains(&function.use_block(user, slot)));
        Vec::from_iter(early).into_iter()
    }

    /// This is a step.
    pub fn move_to_fore(&self, context: &mut Context, parts: &[Part]) {
        for &phi in &self.waiting {
            // A debugger must not be shown a value that is not there yet.
            for (user, slot) in self.early_uses(context, phi) {
                let function = &mut *context.function;
                if function[user].opcode == Opcode::Debug {
                    let unknown = function.create_poison(function[function.result(phi)].ty.clone());
                    function.set_operand(user, slot, unknown);
                }
            }
        }
        let function = &mut *context.function;
        let (fore, mut computed) = (parts[0].last(function), self.moving.clone());
        for &inst in &self.moving {
            function.move_inst(inst, fore, function.end_of(fore));
            note_speculated(function, inst);
        }
        for &(phi, step) in &self.stepped {
            let counter = function.result(phi);
            let step = function.create_int(&function[counter].ty.clone(), step as u128);
            let next = function.create_value_like(counter, "next");
            let mut sum =
                InstData::new(Opcode::Binary(BinaryOp::Add)).with_arguments(&[counter, step]);
            sum.result = next.into();
            computed.push(function.insert_inst(fore, function.end_of(fore), sum));
            function.take_operand(phi, back_edge(parts));
            function.append_operand(phi, back_edge(parts), next);
        }
        context.step(&MOVE, |function| {
            let rule = "The second copy’s Fore will run before the first copy’s Aft, so it cannot wait for Aft to compute its counter.";
            let verb = if self.stepped.is_empty() { "moves to" } else { "is now computed in" };
            let (title, done) = match computed[..] {
                [] => ("Look for operands in Aft", "Here Fore computes all that it needs already.".into()),
                _ => ("Move operands from Aft to Fore", format!("So {} {verb} {}.", listed(function, computed.iter().copied()), fore.mention(function))),
            };
            (title.into(), format!("{rule} {done}").into())
        });
    }
}

/// The instructions in the loop that `value` is computed from, as far back as Fore. The error is
/// one that cannot move there.
fn slice(context: &Context, id: Loop, fore: &Part, value: Value) -> Result<Set<Inst>, Inst> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let (mut slice, mut pending) = (Set::default(), vec![value]);
    while let Some(value) = pending.pop() {
        let inside = function.defining_inst(value).filter(|_| loops.defines(function, id, value));
        let Some(inst) = inside.filter(|&it| slice.insert(it)) else { continue };
        match fore.blocks.contains(&function.block_of(inst)) {
            true => {}
            false if is_speculatable(function, inst) => pending.extend(function[inst].arguments()),
            false => return Err(inst),
        }
    }
    Ok(slice)
}

fn constant_step(
    context: &Context,
    id: Loop,
    phi: Inst,
    next: Value,
    parts: &[Part],
) -> Option<i128> {
    let (function, mut induction) = (&*context.function, context.induction(id));
    let (counter, latch) = (function.result(phi), parts[parts.len() - 1].last(function));
    function[counter].ty.int_bits()?;
    let [before, after] = [counter, next].map(|it| induction.at(it, View::Wrapping, latch));
    after.minus(&before)?.as_constant()
}

fn refusal(function: &Function, phi: Inst, late: Inst) -> Refusal {
    let message = format!(
        "the next {} depends on {}, which is known only after the inner loop has begun, and the next copy needs it before",
        phi.mention(function),
        late.mention(function)
    );
    Refusal::new(RefusalClass::Unproven, "carried-value", message).at([phi, late])
}
