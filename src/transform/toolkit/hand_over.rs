//! Makes one version of a loop stop early, and a second go on from there.
//!
//! ```text
//! first:  for (i = 0; i < end; i++) body;
//! second: for (; i < n; i++) body;        // starts from the first loop's `i`
//! ```
//!
//! If the program's counter cannot be used, the first loop gets one of its own:
//! `do { body; } while (left-- != 0)`.

use super::{
    Bound, Builder, Editor, Entries, Limit, Report, UpdateArea, Version, fold_branches, narrate,
    split_edges,
};
use crate::analysis::Loop;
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
    /// Where the first loop is to stop.
    pub limit: Limit,
    /// The last round may end the whole loop. So the latch's own test is kept, for after that round.
    pub defers_test: bool,
    pub old_test: OldTest,
}

/// What becomes of the exit test in the first loop's header, when a new one is put there.
#[derive(Clone, Copy, PartialEq)]
pub enum OldTest {
    /// It comes after the new one, as it is.
    Kept,
    /// It passes whenever the new one does, which takes its place and this edge.
    Replaced { stay: Edge },
    /// It comes after the new one, and leaves for the second loop too, which makes the same test again.
    /// Then the first loop is left for one place only.
    Repeated { leave: Edge },
}

impl OldTest {
    /// `passing` are the tests that `limit` makes sure to pass. All edges are the original's.
    pub fn under(limit: Limit, editor: &Editor, id: Loop, passing: &[Edge]) -> Self {
        let (function, header) = (&*editor.function, editor.header(id));
        // The second loop will run the header once more for the same iteration.
        let is_harmless = |&inst: &Inst| function[inst].effects.is_empty();
        let is_at_top = matches!(limit, Limit::Bound(Bound { is_tested_at_top: true, .. }));
        if !is_at_top || !function[header].insts.iter().all(is_harmless) {
            return Self::Kept;
        }
        match editor.induction(id).exit_branches(id).first() {
            Some(&(stay, _)) if function[stay].from != header => Self::Kept,
            Some(&(stay, leave)) if !passing.contains(&stay) => Self::Repeated { leave },
            Some(&(stay, _)) if sole_condition(function, header).is_some() => {
                Self::Replaced { stay }
            }
            _ => Self::Kept,
        }
    }
}

/// The instruction in `block` that nothing but its branch uses.
fn sole_condition(function: &Function, block: Block) -> Option<Inst> {
    let condition = function.argument(function.terminator(block)?, 0);
    let is_own =
        function.defining_block(condition) == Some(block) && function[condition].users.len() == 1;
    function.defining_inst(condition).filter(|_| is_own)
}

/// The first loop, once it hands over.
pub struct HandedOver {
    /// The edge by which it leaves.
    pub leave: Edge,
    /// The edge that a replaced test has given to the new one, and the comparison that it has left unused.
    replaced: Option<(Edge, Inst)>,
}

impl HandedOver {
    /// Like [`fold_branches`], which must now spare a test that was replaced.
    pub fn fold_tests(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
        mut taken: Vec<Edge>,
        why: &str,
    ) {
        if let Some((stay, comparison)) = self.replaced {
            taken.retain(|&edge| edge != stay);
            editor.function.remove_inst(comparison);
        }
        fold_branches(editor, report, update, &taken, why);
    }
}

/// The end of the first loop, once it has a way out.
struct LoopEnd {
    /// The two edges of the new test.
    stay: Edge,
    leave: Edge,
    /// The edges that arrive above the second loop. The first is `leave`, unless a test lies between.
    onward: Vec<Edge>,
    is_at_top: bool,
}

impl HandOver<'_> {
    /// This is a step.
    pub fn attach(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
    ) -> HandedOver {
        let header = editor.function[self.entries.first].to;
        let replaced = match self.old_test {
            OldTest::Replaced { stay } => {
                sole_condition(editor.function, header).map(|old| (self.first.edge(stay), old))
            }
            _ => None,
        };
        let end = match self.limit {
            Limit::Bound(bound) if bound.is_tested_at_top => self.make_exit_at_top(editor.function),
            _ => self.make_exit_at_bottom(editor),
        };
        let (counter, again) = match self.limit {
            Limit::Bound(bound) => self.test_bound(editor, &end, bound),
            Limit::BackedgesTaken(count) => self.add_countdown(editor, &end, count),
        };
        self.add_branch(editor.function, &end, again);
        let resume = |&phi: &Inst| self.resume(editor.function, phi, &end);
        let resumed: Vec<Value> = self.phis.iter().filter_map(resume).collect();
        update.repair(editor);
        report.step(editor, &narrate::HAND_OVER, |function| {
            narrate::handed_over(function, self, counter, &end.onward, &resumed)
        });
        HandedOver { leave: end.leave, replaced }
    }

    fn make_exit_at_top(&self, function: &mut Function) -> LoopEnd {
        let (header, between) =
            (function[self.entries.first].to, function[self.entries.second].from);
        let stay = match self.old_test {
            OldTest::Replaced { stay } => self.first.edge(stay),
            _ => {
                // The header keeps its phis, and all else moves to a block below it.
                function.split_block(header, function.phis(header).count(), "old");
                function.outgoing(header)[0]
            }
        };
        let mut onward = vec![function.create_edge(header, between)];
        if let OldTest::Repeated { leave } = self.old_test {
            let exit = self.first.edge(leave);
            for phi in Vec::from_iter(function.phis(function[exit].to)) {
                function.take_operand(phi, Role::Input(exit));
            }
            function.retarget(exit, between);
            onward.push(exit);
        }
        LoopEnd { stay, leave: onward[0], onward, is_at_top: true }
    }

    fn make_exit_at_bottom(&self, editor: &mut Editor) -> LoopEnd {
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
            let stay = editor.function.outgoing(latch)[0];
            return LoopEnd { stay, leave, onward: vec![leave], is_at_top: false };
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
        LoopEnd { stay: new_back, leave, onward: vec![back], is_at_top: false }
    }

    /// What the first version of `phi` has for the round that the new test is about.
    fn upcoming(&self, function: &Function, phi: Inst, end: &LoopEnd) -> Option<Value> {
        let phi = self.first.inst(phi);
        match end.is_at_top {
            true => Some(function.result(phi)),
            false => function[phi].operand_with(Role::Input(end.stay)),
        }
    }

    /// Returns the counter, and whether to go round again.
    fn test_bound(&self, editor: &mut Editor, end: &LoopEnd, bound: Bound) -> (Value, Value) {
        let function = &mut *editor.function;
        let counter = self.upcoming(function, bound.counter, end);
        let (counter, block) =
            (counter.expect("a phi has an input for each edge"), function[end.stay].from);
        let width = function[counter].ty.int_bits().unwrap_or(32);
        let mut builder = Builder::new(function, editor.rules, block, width);
        (counter, builder.compare("again", bound.predicate, counter, bound.end))
    }

    /// Returns the new counter, and whether to go round again.
    fn add_countdown(&self, editor: &mut Editor, end: &LoopEnd, count: Value) -> (Value, Value) {
        let function = &mut *editor.function;
        let (header, latch) = (function[end.stay].to, function[end.stay].from);
        let ty = function[count].ty.clone();
        let width = ty.int_bits().unwrap_or(32);
        let left = function.create_value_after(&Name::None, "left", ty);
        let phi = function.insert_phi(header, left, &[(self.entries.first, count)]);

        let mut builder = Builder::new(function, editor.rules, latch, width);
        let (zero, one) = (builder.number(0), builder.number(1));
        let fewer = builder.binary("fewer", BinaryOp::Sub, left, one);
        let again = builder.compare("again", Predicate::NOT_EQUAL, left, zero);
        function.append_operand(phi, Role::Input(end.stay), fewer);
        (left, again)
    }

    fn add_branch(&self, function: &mut Function, end: &LoopEnd, again: Value) {
        let branch = InstData::new(Opcode::Branch).with_arguments(&[again]);
        function
            .replace_terminator(function[end.stay].from, branch.with_edges(&[end.stay, end.leave]));
        let header = function[self.entries.first].to;
        if let Some(&merge_claim) = function.claims_of(header).first() {
            function.retarget(merge_claim, function[end.leave].to);
        }
    }

    /// Makes the second version of `phi` start from what the first would have had next.
    fn resume(&self, function: &mut Function, phi: Inst, end: &LoopEnd) -> Option<Value> {
        let (next, later) = (self.upcoming(function, phi, end)?, self.second.inst(phi));
        let slot = function[later].slot_with(Role::Input(self.entries.second))?;
        let (initial, between) = (function[later].operands[slot].value, function[end.onward[0]].to);
        let input = |&edge: &Edge| (edge, if end.onward.contains(&edge) { next } else { initial });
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
