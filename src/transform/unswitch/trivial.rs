//! Trivial unswitching: an exit that the first iteration takes, or none does, moves out of the loop.

use super::candidates::{Candidate, Kind};
use super::specialize::{Knowledge, specialize};
use super::versions::combine_leaves;
use crate::analysis::Loop;
use crate::ir::*;
use crate::trace::{Mention, Narration, Phase, Refusal, RefusalClass, Tone, listed};
use crate::transform::context::{Context, PassResult};
use crate::transform::copy_loop::close;
use crate::transform::counting::preheader_of;
use crate::transform::site::Site;
use crate::transform::split_edges::split_edges;

const HOIST: Phase = Phase::new("hoist-exit", "LLVM: unswitchTrivialBranch, unswitchTrivialSwitch");

/// Why a candidate is not trivial.
pub enum Obstacle {
    StaysInLoop,
    /// This branch comes first.
    Branch(Option<Inst>),
    Effect(Inst),
    Convergent(Inst),
    /// This phi in the exit gets a value from the loop.
    VaryingPhi(Inst),
    Unclosed,
}

impl Obstacle {
    pub fn describe(&self, function: &Function) -> String {
        match *self {
            Self::StaysInLoop => "it decides more than whether to leave the loop".into(),
            Self::Branch(Some(inst)) => {
                format!("the branch in {} comes first", function.block_of(inst).mention(function))
            }
            Self::Branch(None) => "an inner loop comes first".into(),
            Self::Effect(inst) => {
                format!("the side effect of {} comes first", inst.mention(function))
            }
            Self::Convergent(inst) => format!("{} is convergent", inst.mention(function)),
            Self::VaryingPhi(phi) => {
                format!("{} takes a value that the loop computes", phi.mention(function))
            }
            Self::Unclosed => "a value leaves the loop that no phi may carry".into(),
        }
    }

    pub fn refusal(&self, function: &Function, candidate: &Candidate) -> Refusal {
        let (class, code, culprit) = match *self {
            Self::Effect(inst) => (RefusalClass::Illegal, "side-effect", Some(inst)),
            Self::Convergent(inst) => (RefusalClass::Illegal, "convergent", Some(inst)),
            Self::VaryingPhi(inst) | Self::Branch(Some(inst)) => {
                (RefusalClass::NoCandidate, "not-trivial", Some(inst))
            }
            _ => (RefusalClass::NoCandidate, "not-trivial", None),
        };
        let message = format!(
            "{} is not trivial: {}",
            candidate.handle(function).mention(function),
            self.describe(function)
        );
        Refusal::new(class, code, message).at(culprit.into_iter().chain([candidate.inst]))
    }
}

/// What the first iteration meets on its way to its first choice.
pub struct FirstIteration {
    id: Loop,
    first_branch: Option<Inst>,
    pub effect: Option<Inst>,
    convergent: Option<Inst>,
    is_closed: bool,
}

impl FirstIteration {
    pub fn new(context: &Context, id: Loop, is_closed: bool) -> Self {
        let (function, loops, header) =
            (&*context.function, &context.analyses.loops, context.header(id));
        let next = |&block: &Block| {
            let next =
                function.successors(block).next().filter(|_| function.ends_in(block, Opcode::Jump));
            next.filter(|&it| it != header && loops.innermost(it) == Some(id))
        };
        let path: Vec<Block> = std::iter::successors(Some(header), next).collect();
        // What a shader does on its way out of a loop, it does with the threads that leave with it.
        let mut watched = context.region(id);
        watched.retain(|&block| !loops.contains(id, block));
        watched.extend(&path);
        let with = |blocks: &[Block], effects| {
            function.insts_in(blocks).find(|&it| function[it].effects.intersects(effects))
        };
        let last = function
            .terminator(path[path.len() - 1])
            .filter(|&it| function[it].opcode != Opcode::Jump);
        let (effect, convergent) = (
            with(&path, Effects::WRITES | Effects::MAY_NOT_RETURN),
            with(&watched, Effects::CONVERGENT),
        );
        Self { id, first_branch: last, effect, convergent, is_closed }
    }

    /// The edges by which `candidate` can leave from before the loop.
    pub fn exits(&self, context: &Context, candidate: &Candidate) -> Result<Vec<Edge>, Obstacle> {
        let (function, loops, data) =
            (&*context.function, &context.analyses.loops, &context.function[candidate.inst]);
        let mut exits = match candidate.kind {
            Kind::Whole => data.edges.to_vec(),
            Kind::Leaves { .. } => Vec::from_iter(candidate.decided_edge(function)),
            _ => Vec::new(),
        };
        // A case that cannot happen is not worth a test.
        let is_impossible = |block| {
            data.opcode == Opcode::Switch
                && function.ends_in(block, Opcode::Unreachable)
                && function.end_of(block) == function.phis(block).count()
        };
        exits.retain(|&edge| {
            !loops.contains(self.id, function[edge].to) && !is_impossible(function[edge].to)
        });
        let varying_phi = |edge: Edge| {
            let varies = |&phi: &Inst| {
                function[phi]
                    .operand_with(Role::Input(edge))
                    .is_some_and(|it| loops.defines(function, self.id, it))
            };
            function.phis(function[edge].to).find(varies)
        };
        let first = *exits.first().ok_or(Obstacle::StaysInLoop)?;
        exits.retain(|&edge| varying_phi(edge).is_none());
        match (self.convergent, varying_phi(first), self.effect) {
            _ if self.first_branch != Some(candidate.inst) => {
                Err(Obstacle::Branch(self.first_branch))
            }
            _ if !self.is_closed => Err(Obstacle::Unclosed),
            (Some(inst), ..) => Err(Obstacle::Convergent(inst)),
            (_, Some(phi), _) if exits.is_empty() => Err(Obstacle::VaryingPhi(phi)),
            (.., Some(inst)) if !context.is_forced => Err(Obstacle::Effect(inst)),
            _ => Ok(exits),
        }
    }
}

pub fn unswitch(
    context: &mut Context,
    id: Loop,
    candidate: &Candidate,
    exits: &[Edge],
) -> PassResult<Site> {
    if let Some(effect) = FirstIteration::new(context, id, true).effect {
        context.note_forced(format!(
            "the exit moved above the side effect of {}",
            effect.mention(context.function)
        ));
    }
    // Not its region: a shader's `break` blocks will be reached with the other value.
    let blocks = context.analyses.loops.blocks(context.function, id);
    let preheader = preheader_of(context, id)?;
    let mut site = context.quietly(|context| close(context, id));
    let condition = match &candidate.kind {
        Kind::Leaves { leaves, forced } => combine_leaves(context, preheader, leaves, *forced),
        _ => candidate.condition(context.function),
    };
    split_edges(context, &[context.function.outgoing(preheader)[0]], "split");
    test_before(context.function, preheader, candidate, condition, exits);
    site.repair(context);
    context.step(&HOIST, |function| {
        let targets = listed(function, exits.iter().map(|&edge| function[edge].to).collect::<std::collections::BTreeSet<_>>());
        let text = format!(
            "{} now tests {} and leaves for {targets} at once. The phis there get the same values as from the loop, since those are invariant too.",
            preheader.mention(function),
            condition.mention(function)
        );
        ("Test before the loop".into(), Narration::from(text).showing(exits.iter().copied(), Tone::Outgoing))
    });

    let (function, inst) = (&mut *context.function, candidate.inst);
    let stays_if = u128::from(function[inst].edges[0] != exits[0]);
    let known = match &candidate.kind {
        _ if function[inst].opcode == Opcode::Switch => {
            drop_cases(function, inst, exits);
            Vec::new()
        }
        Kind::Leaves { leaves, .. } => leaves.iter().map(|&leaf| (leaf, stays_if)).collect(),
        _ => vec![(condition, stays_if)],
    };
    specialize(context, &mut site, &[Knowledge { blocks, known, taken: Vec::new() }]);
    Ok(site)
}

/// Ends `preheader` in a test that leaves wherever `exits` do, and otherwise enters the loop.
fn test_before(
    function: &mut Function,
    preheader: Block,
    candidate: &Candidate,
    condition: Value,
    exits: &[Edge],
) {
    let (inner, entering) = (function[candidate.inst].clone(), function.outgoing(preheader)[0]);
    let is_switch = inner.opcode == Opcode::Switch;
    // A whole branch keeps its text, and so its weights.
    let text = if matches!(candidate.kind, Kind::Whole) && !is_switch {
        inner.text
    } else {
        Text::default()
    };
    let mut outer =
        InstData { text, ..InstData::new(inner.opcode.clone()).with_arguments(&[condition]) };
    for (index, &edge) in inner.edges.iter().enumerate() {
        let leaves = exits.contains(&edge);
        // A case that stays needs no mention if the default stays too.
        if is_switch && index > 0 && !leaves && !exits.contains(&inner.edges[0]) {
            continue;
        }
        let is_first_way_in = !leaves && !outer.edges.contains(&entering);
        outer.edges.push(if is_first_way_in {
            entering
        } else {
            function.create_edge_like(if leaves { edge } else { entering }, preheader)
        });
        outer
            .operands
            .extend(inner.operands.get(index).filter(|_| is_switch && index > 0).copied());
    }
    function.replace_terminator(preheader, outer);
}

/// If the default goes, the last case that stays becomes the default.
fn drop_cases(function: &mut Function, switch: Inst, gone: &[Edge]) {
    let data = function[switch].clone();
    let mut staying: Vec<(Value, Edge)> = data
        .arguments()
        .zip(data.edges.iter().copied())
        .filter(|it| !gone.contains(&it.1))
        .collect();
    if gone.contains(&data.edges[0]) {
        staying.rotate_right(1);
        staying[0].0 = function.argument(switch, 0);
    }
    let (operands, edges): (Vec<Value>, Vec<Edge>) = staying.into_iter().unzip();
    match edges.iter().all(|&edge| function[edge].to == function[edges[0]].to) {
        true => function.always_take(edges[0]),
        false => function.replace_terminator(
            function.block_of(switch),
            InstData::new(Opcode::Switch).with_arguments(&operands).with_edges(&edges),
        ),
    }
}
