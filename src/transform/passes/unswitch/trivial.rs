//! Trivial unswitching: an exit that the first iteration takes, or none does, moves out of the loop.
//! No copy is needed. But nothing that can be seen may happen before that exit, or it would be skipped.

use super::candidates::{Candidate, Kind};
use super::narrate;
use super::specialize::{Fact, Knowledge, specialize};
use super::test_before::make_condition;
use crate::analysis::Loop;
use crate::ir::{Block, Edge, Effects, Function, Inst, InstData, Opcode, Role, Value};
use crate::transform::prepare::close_loop;
use crate::transform::toolkit::{Editor, PassResult, Report, UpdateArea, split_edges};

/// Why a candidate is not trivial.
pub enum Obstacle {
    StaysInLoop,
    /// This branch comes first, or else an inner loop does.
    Branch(Option<Inst>),
    Effect(Inst),
    Convergent(Inst),
    /// This phi in the exit gets a value from the loop.
    VaryingPhi(Inst),
    Unclosed,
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
    pub fn new(editor: &Editor, id: Loop, is_closed: bool) -> Self {
        let (function, loops, header) =
            (&*editor.function, &editor.analyses.loops, editor.header(id));
        let (mut path, mut last) = (vec![header], header);
        while function.ends_in(last, Opcode::Jump)
            && let Some(next) = function.successors(last).next()
            && next != header
            && loops.innermost(next) == Some(id)
        {
            path.push(next);
            last = next;
        }
        // What a shader does on its way out of a loop, it does with the threads that leave with it.
        let mut watched = editor.region(id);
        watched.retain(|&block| !loops.contains(id, block));
        watched.extend(&path);
        let first_with = |blocks: &[Block], effects| {
            function.insts_in(blocks).find(|&inst| function[inst].effects.intersects(effects))
        };
        Self {
            id,
            first_branch: function
                .terminator(last)
                .filter(|&inst| function[inst].opcode != Opcode::Jump),
            effect: first_with(&path, Effects::WRITES | Effects::MAY_NOT_RETURN),
            convergent: first_with(&watched, Effects::CONVERGENT),
            is_closed,
        }
    }

    /// The edges by which `candidate` can leave from before the loop.
    pub fn exits(&self, editor: &Editor, candidate: &Candidate) -> Result<Vec<Edge>, Obstacle> {
        let mut exits = self.invariant_exits(editor, candidate);
        let first = *exits.first().ok_or(Obstacle::StaysInLoop)?;
        if self.first_branch != Some(candidate.inst) {
            return Err(Obstacle::Branch(self.first_branch));
        }
        if !self.is_closed {
            return Err(Obstacle::Unclosed);
        }
        if let Some(inst) = self.convergent {
            return Err(Obstacle::Convergent(inst));
        }
        exits.retain(|&edge| self.varying_phi(editor, edge).is_none());
        if exits.is_empty()
            && let Some(phi) = self.varying_phi(editor, first)
        {
            return Err(Obstacle::VaryingPhi(phi));
        }
        match self.effect {
            Some(inst) if !editor.request.is_forced => Err(Obstacle::Effect(inst)),
            _ => Ok(exits),
        }
    }

    fn invariant_exits(&self, editor: &Editor, candidate: &Candidate) -> Vec<Edge> {
        let (function, data) = (&*editor.function, &editor.function[candidate.inst]);
        let mut edges = match candidate.kind {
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
        edges.retain(|&edge| {
            !editor.analyses.loops.contains(self.id, function[edge].to)
                && !is_impossible(function[edge].to)
        });
        edges
    }

    fn varying_phi(&self, editor: &Editor, exit: Edge) -> Option<Inst> {
        let function = &*editor.function;
        function.phis(function[exit].to).find(|&phi| {
            function[phi]
                .operand_with(Role::Input(exit))
                .is_some_and(|input| editor.is_defined_in(self.id, input))
        })
    }
}

pub fn unswitch(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    candidate: &Candidate,
    exits: &[Edge],
) -> PassResult<UpdateArea> {
    if let Some(effect) = FirstIteration::new(editor, id, true).effect {
        report.note_forced(&narrate::skipped_effect(editor.function, effect));
    }
    // Not its region: a shader's `break` blocks will be reached with the other value.
    let (blocks, preheader) = (editor.loop_blocks(id), editor.expect_preheader(id)?);
    let mut update = report.quietly(|report| close_loop(editor, report, id));
    let (condition, invariants) = match &candidate.kind {
        Kind::Leaves { leaves, .. } => {
            (make_condition(editor, report, id, preheader, candidate), leaves.clone())
        }
        _ => (candidate.condition(editor.function), vec![candidate.condition(editor.function)]),
    };
    split_edges(editor, &[editor.entering_edge(id)], "split");
    hoist_exits(editor.function, preheader, candidate, condition, exits);
    update.repair(editor);
    report.step(editor, &narrate::HOIST_EXIT, |function| {
        narrate::hoisted_exit(function, preheader, condition, exits)
    });

    // The loop is entered only if none of those exits is taken.
    let (function, mut facts) = (&mut *editor.function, Vec::new());
    if function[candidate.inst].opcode == Opcode::Switch {
        drop_cases(function, candidate.inst, exits);
    } else {
        let stays_if = function[candidate.inst].edge_if(true) != exits[0];
        facts.extend(invariants.into_iter().map(|value| Fact { value, number: stays_if.into() }));
    }
    specialize(editor, report, &mut update, &[Knowledge { blocks, facts, taken: None }]);
    Ok(update)
}

/// Ends `preheader` in a test that leaves wherever `exits` do, and otherwise enters the loop.
fn hoist_exits(
    function: &mut Function,
    preheader: Block,
    candidate: &Candidate,
    condition: Value,
    exits: &[Edge],
) {
    let (inner, entering) = (function[candidate.inst].clone(), function.outgoing(preheader)[0]);
    let is_switch = inner.opcode == Opcode::Switch;
    let mut outer = InstData::new(inner.opcode.clone()).with_arguments(&[condition]);
    // A whole branch keeps its text, and so its weights.
    if matches!(candidate.kind, Kind::Whole) && !is_switch {
        outer.text = inner.text;
    }
    for (index, &edge) in inner.edges.iter().enumerate() {
        let (leaves, is_case) = (exits.contains(&edge), is_switch && index > 0);
        // A case that stays needs no mention if the default stays too.
        if is_case && !leaves && !exits.contains(&inner.edges[0]) {
            continue;
        }
        let hoisted = if leaves {
            function.create_edge_like(edge, preheader)
        } else if outer.edges.contains(&entering) {
            function.create_edge_like(entering, preheader)
        } else {
            entering
        };
        outer.edges.push(hoisted);
        if is_case {
            outer.operands.push(inner.operands[index]);
        }
    }
    function.replace_terminator(preheader, outer);
}

/// If the default goes, the last case that stays becomes the default.
fn drop_cases(function: &mut Function, switch: Inst, gone: &[Edge]) {
    let data = &function[switch];
    let staying =
        data.arguments().zip(data.edges.iter().copied()).filter(|(_, edge)| !gone.contains(edge));
    let (mut operands, mut edges): (Vec<Value>, Vec<Edge>) = staying.unzip();
    if gone.contains(&data.edges[0]) {
        edges.rotate_right(1);
        operands.pop();
        operands.insert(0, function.argument(switch, 0));
    }
    if edges.iter().all(|&edge| function[edge].to == function[edges[0]].to) {
        function.always_take(edges[0]);
    } else {
        let smaller = InstData::new(Opcode::Switch).with_arguments(&operands).with_edges(&edges);
        function.replace_terminator(function.block_of(switch), smaller);
    }
}
