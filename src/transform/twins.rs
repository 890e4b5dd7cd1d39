//! Two versions of one loop: side by side behind a branch, or one handing over to the other.

use super::builder::Builder;
use super::cloner::{Cloner, Pattern, Version};
use super::context::{Context, PassResult};
use super::site::Site;
use super::split_edges::split_edges;
use crate::analysis::induction::Calculator;
use crate::ir::*;
use crate::trace::{Mention, Narration, Phase, Tone, listed};

const FORK: Phase = Phase::new("add-guard", "ART: CopyIncomingEdgesForVersioning");
const HAND_OVER: Phase = Phase::new("hand-over", "SPIRV-Tools: CloneAndAttachLoopToHeader");

/// Two ways into one block. Each is the only edge out of its source.
#[derive(Clone, Copy)]
pub struct Fork {
    pub first: Edge,
    pub second: Edge,
}

/// Doubles `entering`, the jump into a region, as a step. `condition` chooses the first way. With
/// none, nothing takes the second yet. `suffixes` name the blocks on the two ways.
pub fn fork(
    context: &mut Context,
    site: &mut Site,
    entering: Edge,
    condition: Option<Value>,
    suffixes: [&str; 2],
    second_after: Option<Block>,
) -> Fork {
    let EdgeData { from, to: entry, .. } = context.function[entering];
    let (mut first, second) =
        (entering, context.function.insert_way_like(entering, suffixes[1], second_after));
    let block = context.function[second].from;
    if let Some(condition) = condition {
        let taken = split_edges(context, &[entering], suffixes[0]);
        first = context.function.outgoing(taken)[0];
        context.function.branch_unless(from, condition, block);
    }
    site.repair(context);
    context.step(&FORK, |function| {
        let [entry, first_name, second_name] = [entry, function[first].from, block].map(|it| it.mention(function));
        let (title, text) = match condition {
            Some(condition) => ("Add the choosing branch", format!(
                "{} now chooses between {first_name} and {second_name}. Both still lead to {entry}, so nothing has changed yet. One of the two will lead to a copy.",
                condition.mention(function)
            )),
            None => ("Add a second way in", format!("{second_name} will be where the first loop hands over to the second. Nothing reaches it yet.")),
        };
        (title.into(), Narration::from(text).showing([first, second], Tone::Incoming))
    });
    Fork { first, second }
}

/// Copies the loop `blocks`, and sends `incoming` to the copy.
pub fn copy_behind(
    context: &mut Context,
    site: &mut Site,
    blocks: &[Block],
    incoming: Edge,
    tag: &str,
) -> PassResult<Cloner> {
    let mut cloner = Cloner::with_pattern(blocks, Pattern::Version, vec![incoming], vec![]);
    cloner.run(context, site, tag, 1).map(|()| cloner)
}

pub struct HandOver<'a> {
    pub fork: Fork,
    /// The phis of the original header, and the versions that `fork`'s two ways lead to.
    pub phis: &'a [Inst],
    pub versions: [&'a Version; 2],
    /// How many rounds follow the first.
    pub rounds: Value,
    /// The last round may end the whole loop. So the latch's own test is kept, for after that round.
    pub defers_test: bool,
}

impl HandOver<'_> {
    /// Gives the first loop a counter, and when that runs out sends it to the second, as one step.
    /// Returns the edge by which it leaves.
    pub fn attach(&self, context: &mut Context, site: &mut Site) -> Edge {
        let Fork { first, second } = self.fork;
        let (header, middle) = (context.function[first].to, context.function[second].from);
        let back = context.function[header].incoming.iter().copied().find(|&it| it != first);
        let back = back.expect("the first version is a loop");
        let (back, leave, onward) = self.make_exit(context, back, middle);
        let latch = context.function[back].from;

        let function = &mut *context.function;
        let ty = function[self.rounds].ty.clone();
        let left = function.create_value_after(&Name::None, "left", ty.clone());
        let counter = function.insert_phi(header, left, &[(first, self.rounds)]);
        let mut builder =
            Builder::new(function, context.language, latch, ty.int_bits().unwrap_or(32));
        let (zero, one) = (builder.number(0), builder.number(1));
        let (next, more) = (
            builder.binary("fewer", BinaryOp::Sub, left, one),
            builder.compare("again", Predicate::NOT_EQUAL, left, zero),
        );
        function.append_operand(counter, Role::Input(back), next);
        function.replace_terminator(
            latch,
            InstData::new(Opcode::Branch).with_arguments(&[more]).with_edges(&[back, leave]),
        );
        if let Some(&claim) = function.claims_of(header).first() {
            function.retarget(claim, function[leave].to);
        }

        let resumed: Vec<Value> =
            self.phis.iter().filter_map(|&phi| self.resume(function, phi, back, onward)).collect();
        site.repair(context);
        context.step(&HAND_OVER, |function| {
            let mut text = format!("{} counts down, and at zero the loop leaves for {}.", left.mention(function), middle.mention(function));
            if self.defers_test {
                text += " On the way the old test is made once, in case the last iteration is done already.";
            }
            if !resumed.is_empty() {
                text += &format!(" What follows must go on where that loop stopped, so it starts from {}.", listed(function, resumed.iter().copied()));
            }
            ("Hand over when the count runs out".into(), Narration::from(text).showing([onward], Tone::Outgoing))
        });
        leave
    }

    /// Returns the back edge, a new edge by which its source is to leave, and the edge into `middle`.
    fn make_exit(&self, context: &mut Context, back: Edge, middle: Block) -> (Edge, Edge, Edge) {
        let EdgeData { from: latch, to: header, .. } = context.function[back];
        if !self.defers_test {
            let jumps = context.function.ends_in(latch, Opcode::Jump);
            let latch = if jumps { latch } else { split_edges(context, &[back], "count") };
            let leave = context.function.create_edge(latch, middle);
            return (context.function.outgoing(latch)[0], leave, leave);
        }
        let function = &mut *context.function;
        let after = function.split_block(latch, function.end_of(latch), "after");
        let (leave, new_back) = (function.outgoing(latch)[0], function.create_edge(latch, header));
        for phi in function.phis(header).collect::<Vec<_>>() {
            function
                .take_operand(phi, Role::Input(back))
                .into_iter()
                .for_each(|it| function.append_operand(phi, Role::Input(new_back), it));
        }
        function.retarget(back, middle);
        function.move_loop_hints(after, latch);
        (new_back, leave, back)
    }

    /// Makes the second version of `phi` start from what the first would have had next.
    fn resume(
        &self,
        function: &mut Function,
        phi: Inst,
        back: Edge,
        onward: Edge,
    ) -> Option<Value> {
        let [earlier, later] = self.versions.map(|version| version.inst(phi));
        let next = function[earlier].operand_with(Role::Input(back))?;
        let slot = function[later].slot_with(Role::Input(self.fork.second))?;
        let (initial, middle) = (function[later].operands[slot].value, function[onward].to);
        let inputs: Vec<_> = function[middle]
            .incoming
            .iter()
            .map(|&it| (it, if it == onward { next } else { initial }))
            .collect();
        let resumed = function.create_value_like(function.result(phi), "resume");
        function.insert_phi(middle, resumed, &inputs);
        function.set_operand(later, slot, resumed);
        Some(resumed)
    }
}

/// A loop that came from a hand-over has a countdown. If its copy only passes that on, the copy need
/// not count: it makes `rounds + 1` iterations. Otherwise each further split would carry one more phi.
pub fn retire_countdowns(
    context: &mut Context,
    entering: Edge,
    leave: Edge,
    rounds: Value,
) -> bool {
    let function = &mut *context.function;
    let start = function.mark();
    for phi in Vec::from_iter(function.phis(function[entering].to)) {
        let Some((step, resumed)) = idle_countdown(function, phi, leave) else { continue };
        let Some(first) = function[phi].operand_with(Role::Input(entering)) else { continue };
        let Some(bits) =
            function[first].ty.int_bits().filter(|_| function[first].ty == function[rounds].ty)
        else {
            continue;
        };
        let mut builder = Builder::new(function, context.language, function[entering].from, bits);
        let (unused, one) =
            (builder.binary("unused", BinaryOp::Sub, first, rounds), builder.number(1));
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

/// The subtraction of 1 from `phi`, and the phi beyond `leave` that is the only other to use either.
fn idle_countdown(function: &Function, phi: Inst, leave: Edge) -> Option<(Inst, Inst)> {
    let counter = function.result(phi);
    let [step] = function[counter].users[..] else { return None };
    let is_countdown = function[step].opcode == Opcode::Binary(BinaryOp::Sub)
        && function[step].flags.is_empty()
        && function.argument(step, 0) == counter
        && function.int(function.argument(step, 1)) == Some(1);
    let next = is_countdown.then(|| function.result(step))?;
    let resumed = match function[next].users[..] {
        [a, b] if a == phi => b,
        [a, b] if b == phi => a,
        _ => return None,
    };
    (function[resumed].operand_with(Role::Input(leave)) == Some(next)).then_some((step, resumed))
}

fn bypass_if_empty(function: &mut Function, block: Block) {
    let ([arriving], [onward]) = (&function[block].incoming[..], function.outgoing(block)) else {
        return;
    };
    let (arriving, target) = (*arriving, function[*onward].to);
    if function[block].insts.len() == 1
        && function[block].claims.is_empty()
        && function.phis(target).next().is_none()
    {
        function.retarget(arriving, target);
        function.remove_blocks(&[block]);
    }
}
