//! Why a loop has no trip count: the first thing that its exit test depends on, and that is in the way.
//!
//! ```text
//! for (i = 0; i < strlen(s); i++) s[i] = 0;      `strlen` may read what the store to `s[i]` writes
//! ```

use super::Loop;
use super::alias::Aliasing;
use super::induction::View;
use crate::ir::{Effects, Function, Inst, Opcode, Set, TypeKind};
use crate::prose::{Mention, cell_of, listed};

pub struct Obstacle {
    /// A clause.
    pub message: String,
    pub evidence: Vec<Inst>,
}

/// `aliasing` must answer across the iterations of the loop.
pub fn why_uncounted(aliasing: &mut Aliasing, id: Loop) -> Obstacle {
    let (function, loops) = (aliasing.induction.function, &aliasing.induction.analyses.loops);
    let exits = aliasing.induction.exit_branches(id).into_iter();
    let branches =
        Vec::from_iter(exits.filter_map(|(stay, _)| function.terminator(function[stay].from)));
    if branches.is_empty() {
        let message = "no branch that leaves the loop lies on every way round it".into();
        return Obstacle { message, evidence: branches };
    }
    let blocks = loops.blocks(function, id);
    let writes = |&inst: &Inst| function[inst].effects.contains(Effects::WRITES);
    let writers = Vec::from_iter(function.insts_in(&blocks).filter(writes));
    let (mut pending, mut seen) = (Vec::from_iter(branches.iter().rev().copied()), Set::default());
    while let Some(inst) = pending.pop() {
        if let Some(mut obstacle) = obstacle_in(aliasing, id, inst, &writers) {
            obstacle.evidence.splice(..0, branches);
            return obstacle;
        }
        let operands =
            function[inst].arguments().filter(|&value| loops.defines(function, id, value));
        pending.extend(
            operands
                .filter_map(|value| function.defining_inst(value))
                .filter(|&inst| seen.insert(inst)),
        );
    }
    let message = format!(
        "the exit test in {} does not end the loop by comparing a counter with a bound that stays the same",
        listed(function, branches.iter().map(|&branch| function.block_of(branch)))
    );
    Obstacle { message, evidence: branches }
}

fn obstacle_in(
    aliasing: &mut Aliasing,
    id: Loop,
    inst: Inst,
    writers: &[Inst],
) -> Option<Obstacle> {
    let (function, loops) = (aliasing.induction.function, &aliasing.induction.analyses.loops);
    let (data, value) = (&function[inst], function[inst].result.expand()?);
    let has_fixed_operands = data.arguments().all(|operand| !loops.defines(function, id, operand));
    let mut evidence = vec![inst];
    let reason = match data.opcode {
        Opcode::Load | Opcode::Call if data.effects == Effects::READS && has_fixed_operands => {
            match writers.iter().find(|&&writer| aliasing.may_disturb(writer, inst)) {
                Some(&writer) => {
                    evidence.push(writer);
                    disturbance(function, writer, inst)
                }
                None => "the loop might not have read it, so it cannot be read beforehand".into(),
            }
        }
        Opcode::Load if data.effects == Effects::READS => {
            "that is another cell in each iteration".into()
        }
        Opcode::Load | Opcode::Call | Opcode::Invoke if !data.effects.is_empty() => {
            "that may come out differently each time".into()
        }
        Opcode::Phi if function.block_of(inst) != loops.header(id) => {
            "that depends on the path through the loop".into()
        }
        Opcode::Phi if matches!(function[value].ty.kind(), TypeKind::Float(_)) => {
            "a floating counter can be counted only by constant steps that are never rounded".into()
        }
        Opcode::Phi => {
            let polynomial = aliasing.induction.at(value, View::Wrapping, loops.header(id));
            aliasing.induction.affine(id, &polynomial).is_none().then_some(())?;
            "that does not change by the same amount in every iteration".into()
        }
        _ => return None,
    };
    let message = format!("the exit test depends on {}, and {reason}", inst.mention(function));
    Some(Obstacle { message, evidence })
}

/// A clause that says why `reader`, a load or a call, may not yield the same after `writer`.
pub fn disturbance(function: &Function, writer: Inst, reader: Inst) -> String {
    let writer = writer.mention(function);
    match function.callee(reader) {
        Some(callee) => format!("`{callee}` may read what {writer} writes"),
        None if function[reader].opcode == Opcode::Load => {
            format!("{writer} may change {}", cell_of(function, reader))
        }
        None => format!("{writer} may write what it reads"),
    }
}
