//! Makes one version of a loop stop after a given count, and a second go on from there.
//!
//! ```text
//! first:  i = start;  left = count;
//!         do { body; i++; } while (left-- != 0);
//! second: for (; i < n; i++) body;        // starts from the first loop's `i`
//! ```
//!
//! The first loop gets a counter of its own, since the program's may wrap around.

use super::{Builder, Editor, Entries, Report, UpdateArea, Version, narrate, split_edges};
use crate::analysis::induction::Calculator;
use crate::ir::{
    BinaryOp, Block, Edge, Function, Inst, InstData, Name, Opcode, Predicate, Role, Value,
};

pub struct HandOver<'a> {
    /// The ways into the two loops, and the versions that they lead to.
    pub entries: Entries,
    pub first: &'a Version,
    pub second: &'a Version,
    /// The phis of the original header.
    pub phis: &'a [Inst],
    /// How many rounds of the first loop follow its first.
    pub backedges_taken: Value,
    /// The last round may end the whole loop. So the latch's own test is kept, for after that round.
    pub defers_test: bool,
}

/// The end of the first loop, once it has a way out.
struct LoopEnd {
    back: Edge,
    /// The new way out, from the source of `back`.
    leave: Edge,
    /// The edge by which that arrives above the second loop. It is `leave`, unless a test lies between.
    onward: Edge,
}

impl HandOver<'_> {
    /// This is a step. Returns the edge by which the first loop leaves.
    pub fn attach(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
    ) -> Edge {
        let end = self.make_exit(editor);
        let countdown = self.add_countdown(editor, &end);
        let resume = |&phi: &Inst| self.resume(editor.function, phi, &end);
        let resumed: Vec<Value> = self.phis.iter().filter_map(resume).collect();
        update.repair(editor);
        report.step(editor, &narrate::HAND_OVER, |function| {
            narrate::handed_over(function, countdown, end.onward, self.defers_test, &resumed)
        });
        end.leave
    }

    fn make_exit(&self, editor: &mut Editor) -> LoopEnd {
        let Entries { first, second } = self.entries;
        let (header, between) = (editor.function[first].to, editor.function[second].from);
        let mut into_header = editor.function[header].incoming.iter().copied();
        let back = into_header.find(|&edge| edge != first).expect("the first version is a loop");
        let mut latch = editor.function[back].from;
        if !self.defers_test {
            if !editor.function.ends_in(latch, Opcode::Jump) {
                latch = split_edges(editor, &[back], "count");
            }
            let leave = editor.function.create_edge(latch, between);
            return LoopEnd { back: editor.function.outgoing(latch)[0], leave, onward: leave };
        }

        // The old test moves to a block after the loop, and its way back now leads to the second loop.
        let function = &mut *editor.function;
        let after = function.split_block(latch, function.end_of(latch), "after");
        let (leave, new_back) = (function.outgoing(latch)[0], function.create_edge(latch, header));
        for phi in Vec::from_iter(function.phis(header)) {
            if let Some(input) = function.take_operand(phi, Role::Input(back)) {
                function.append_operand(phi, Role::Input(new_back), input);
            }
        }
        function.retarget(back, between);
        function.move_loop_hints(after, latch);
        LoopEnd { back: new_back, leave, onward: back }
    }

    fn add_countdown(&self, editor: &mut Editor, end: &LoopEnd) -> Value {
        let function = &mut *editor.function;
        let (header, latch) = (function[end.back].to, function[end.back].from);
        let ty = function[self.backedges_taken].ty.clone();
        let width = ty.int_bits().unwrap_or(32);
        let left = function.create_value_after(&Name::None, "left", ty);
        let phi = function.insert_phi(header, left, &[(self.entries.first, self.backedges_taken)]);

        let mut builder = Builder::new(function, editor.rules, latch, width);
        let (zero, one) = (builder.number(0), builder.number(1));
        let fewer = builder.binary("fewer", BinaryOp::Sub, left, one);
        let again = builder.compare("again", Predicate::NOT_EQUAL, left, zero);
        function.append_operand(phi, Role::Input(end.back), fewer);
        let branch = InstData::new(Opcode::Branch).with_arguments(&[again]);
        function.replace_terminator(latch, branch.with_edges(&[end.back, end.leave]));
        if let Some(&merge_claim) = function.claims_of(header).first() {
            function.retarget(merge_claim, function[end.leave].to);
        }
        left
    }

    /// Makes the second version of `phi` start from what the first would have had next.
    fn resume(&self, function: &mut Function, phi: Inst, end: &LoopEnd) -> Option<Value> {
        let (earlier, later) = (self.first.inst(phi), self.second.inst(phi));
        let next = function[earlier].operand_with(Role::Input(end.back))?;
        let slot = function[later].slot_with(Role::Input(self.entries.second))?;
        let (initial, between) = (function[later].operands[slot].value, function[end.onward].to);
        let input = |&edge: &Edge| (edge, if edge == end.onward { next } else { initial });
        let inputs = Vec::from_iter(function[between].incoming.iter().map(input));
        let resumed = function.create_value_like(function.result(phi), "resume");
        function.insert_phi(between, resumed, &inputs);
        function.set_operand(later, slot, resumed);
        Some(resumed)
    }
}

/// A loop that came from a hand-over has a countdown. If its copy only passes that on, the copy need
/// not count: it makes `backedges_taken + 1` iterations. Otherwise each further split would carry one
/// more phi. Returns whether there was any.
pub fn retire_countdowns(
    editor: &mut Editor,
    entering: Edge,
    leave: Edge,
    backedges_taken: Value,
) -> bool {
    let function = &mut *editor.function;
    let start = function.mark();
    for phi in Vec::from_iter(function.phis(function[entering].to)) {
        let Some(IdleCountdown { step, resumed }) = idle_countdown(function, phi, leave) else {
            continue;
        };
        let Some(first) = function[phi].operand_with(Role::Input(entering)) else { continue };
        let Some(width) = function[first].ty.int_bits() else { continue };
        if function[first].ty != function[backedges_taken].ty {
            continue;
        }
        let mut builder = Builder::new(function, editor.rules, function[entering].from, width);
        let unused = builder.binary("unused", BinaryOp::Sub, first, backedges_taken);
        let one = builder.number(1);
        let rest = builder.binary("rest", BinaryOp::Sub, unused, one);
        function.take_operand(resumed, Role::Input(leave));
        function.append_operand(resumed, Role::Input(leave), rest);
        let block = function.block_of(step);
        function.remove_inst(phi);
        function.remove_inst(step);
        bypass_if_empty(function, block);
    }
    function.mark() != start
}

struct IdleCountdown {
    /// The subtraction of 1.
    step: Inst,
    /// The phi after the loop that is the only other user of the countdown.
    resumed: Inst,
}

fn idle_countdown(function: &Function, phi: Inst, leave: Edge) -> Option<IdleCountdown> {
    let counter = function.result(phi);
    let [step] = function[counter].users[..] else { return None };
    let subtracts_one = function[step].opcode == Opcode::Binary(BinaryOp::Sub)
        && function[step].flags.is_empty()
        && function.argument(step, 0) == counter
        && function.int(function.argument(step, 1)) == Some(1);
    if !subtracts_one {
        return None;
    }
    let next = function.result(step);
    let resumed = match function[next].users[..] {
        [user, other] | [other, user] if user == phi => other,
        _ => return None,
    };
    let is_passed_on = function[resumed].operand_with(Role::Input(leave)) == Some(next);
    is_passed_on.then_some(IdleCountdown { step, resumed })
}

fn bypass_if_empty(function: &mut Function, block: Block) {
    let (&[arriving], &[onward]) = (&function[block].incoming[..], function.outgoing(block)) else {
        return;
    };
    let target = function[onward].to;
    let is_empty = function[block].insts.len() == 1 && function[block].claims.is_empty();
    if is_empty && function.phis(target).next().is_none() {
        function.retarget(arriving, target);
        function.remove_blocks(&[block]);
    }
}
