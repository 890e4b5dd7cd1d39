//! A loop's statements, and the graph of the dependences between them.
//!
//! SSA has no statements, so they are found again. Each store is one, and so is each result that is used
//! after the loop. It comes with its *slice*: all that it is computed from, and the branches that decide
//! whether it runs (Weiser, "Program Slicing", 1981).

use super::alias::Aliasing;
use super::dependence::{Formula, Kind, Nest, Pair, Reordering};
use super::induction::{Atom, View};
use super::{FlowGraph, Loop, depth_first};
use crate::ir::{Block, Effects, Function, Inst, Map, Opcode, Role, Set};
use crate::sort::Sort;

/// The graph's work grows with the cube of their number.
pub const MOST_STATEMENTS: usize = 64;

pub struct Statement {
    pub root: Inst,
    pub slice: Set<Inst>,
    /// The header's phis in the slice, other than counters.
    pub carried: Vec<Inst>,
}

impl Statement {
    pub fn label(index: usize) -> String {
        format!("S{}", index + 1)
    }
}

pub struct Statements {
    /// In the order of the code.
    pub list: Vec<Statement>,
    /// All the loop's instructions.
    pub insts: Vec<Inst>,
    /// What every statement needs: the exit tests, and counters that are used after the loop.
    pub control: Set<Inst>,
    /// For each branch within an iteration, the block at which its arms meet.
    pub joins: Map<Inst, Block>,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
    /// It joins two iterations of the loop.
    pub is_carried: bool,
    pub is_assumed: bool,
}

pub struct Graph {
    size: usize,
    pub arrows: Vec<Arrow>,
    /// Where each is in `arrows`, by all but whether it is assumed.
    places: Map<(usize, usize, &'static str, bool), usize>,
}

impl Statements {
    /// The loop must have one latch. None if it has too many statements.
    pub fn of(aliasing: &mut Aliasing, id: Loop) -> Option<Self> {
        let (function, loops) = (aliasing.induction.function, &aliasing.induction.analyses.loops);
        let (header, blocks) = (loops.header(id), loops.blocks(function, id));
        let insts = Vec::from_iter(function.insts_in(&blocks));
        let exits = loops
            .exit_edges(function, id)
            .into_iter()
            .filter_map(|edge| function.terminator(function[edge].from));
        let exits = Vec::from_iter(exits);
        let latch = function[*loops.back_edges(function, id).first()?].from;
        let mut joins = joins(function, &blocks, latch);
        joins.retain(|branch, _| !exits.contains(branch));
        let slicer = Slicer::new(function, &blocks, &joins);

        let mut is_counter = |phi: Inst| {
            let course = aliasing.induction.at(function.result(phi), View::Wrapping, header);
            course.atoms().any(|atom| atom == Atom::Counter(id))
        };
        let carried = Vec::from_iter(function.phis(header).filter(|&phi| !is_counter(phi)));
        let is_used_after = |inst: Inst| {
            let mut uses =
                function[inst].result.expand().into_iter().flat_map(|value| function.uses(value));
            uses.any(|(user, slot)| {
                !loops.contains(id, function.block_of(user))
                    && function[user].operands[slot].role != Role::Debug
            })
        };
        let (mut list, mut control) = (Vec::new(), slicer.slice(exits.clone()));
        for &root in insts.iter().filter(|&&inst| {
            function[inst].effects.contains(Effects::WRITES) || is_used_after(inst)
        }) {
            let slice = slicer.slice([&exits[..], &[root]].concat());
            let carried = Vec::from_iter(carried.iter().copied().filter(|phi| slice.contains(phi)));
            if carried.is_empty() && slice.iter().all(|&inst| function[inst].effects.is_empty()) {
                control.extend(slice);
            } else {
                list.push(Statement { root, slice, carried });
            }
            (list.len() <= MOST_STATEMENTS).then_some(())?;
        }
        // A result stands where its last step does, and not with its phi.
        list.order_by_key(|statement| match function[statement.root].opcode {
            Opcode::Phi => insts
                .iter()
                .rposition(|inst| statement.slice.contains(inst) && !control.contains(inst)),
            _ => insts.iter().position(|&inst| inst == statement.root),
        });
        Some(Self { list, insts, control, joins })
    }

    pub fn graph(&self, nest: &mut Nest) -> Graph {
        let mut graph = Graph { size: self.list.len(), arrows: Vec::new(), places: Map::default() };
        let holders = |inst: Inst| {
            (0..self.list.len()).filter(move |&index| self.list[index].slice.contains(&inst))
        };
        for accesses @ [source, sink] in nest.conflicting_pairs() {
            let mut ways = vec![false, true];
            ways.retain(|&is_carried| {
                nest.budget().0 == 0 || nest.may_swap(&InOrder { is_carried }, accesses)
            });
            let is_sure = !ways.is_empty() && nest.budget().0 > 0 && nest.is_understood(accesses);
            for is_carried in ways {
                for (from, to) in
                    holders(source).flat_map(|from| holders(sink).map(move |to| (from, to)))
                {
                    graph.add(Arrow {
                        from,
                        to,
                        kind: nest.kind_of(accesses),
                        is_carried,
                        is_assumed: !is_sure,
                    });
                }
            }
        }
        // Those that share a carried value stay together, or each loop would have to compute it again.
        for (from, statement) in self.list.iter().enumerate() {
            for to in statement.carried.iter().flat_map(|&phi| holders(phi)) {
                graph.add(Arrow {
                    from,
                    to,
                    kind: Kind::Flow,
                    is_carried: true,
                    is_assumed: false,
                });
            }
        }
        graph
    }
}

/// As a `Reordering`, it asks whether there is such a dependence at all.
struct InOrder {
    is_carried: bool,
}

impl Reordering for InOrder {
    fn swaps(&self, pair: &Pair) -> Formula {
        let in_one_iteration = pair.agree_at(0..1);
        Formula::all([
            pair.is_in_order(),
            if self.is_carried { in_one_iteration.negated() } else { in_one_iteration },
        ])
    }
}

impl Graph {
    fn add(&mut self, new: Arrow) {
        // Within one iteration, a statement reads before it writes. That tells nothing.
        if new.from == new.to && !new.is_carried {
            return;
        }
        let key = (new.from, new.to, new.kind.name(), new.is_carried);
        let place = *self.places.entry(key).or_insert(self.arrows.len());
        match self.arrows.get_mut(place) {
            Some(old) => old.is_assumed &= new.is_assumed,
            None => self.arrows.push(new),
        }
    }

    /// The strongly connected components, in an order that follows the arrows, and otherwise the code.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let next =
            |from| self.arrows.iter().filter(move |arrow| arrow.from == from).map(|arrow| arrow.to);
        let reached = Vec::from_iter(
            (0..self.size).map(|from| Set::from_iter(depth_first(from, next).preorder)),
        );
        let (mut left, mut cycles) = (Vec::from_iter(0..self.size), Vec::new());
        let waits = |own: usize, other: usize| {
            reached[other].contains(&own) && !reached[own].contains(&other)
        };
        while let Some(&first) =
            left.iter().find(|&&own| !left.iter().any(|&other| waits(own, other)))
        {
            cycles
                .push(left.extract_if(.., |&mut other| reached[other].contains(&first)).collect());
        }
        cycles
    }
}

/// A branch's arms meet at its immediate postdominator within the iteration.
fn joins(function: &Function, blocks: &[Block], latch: Block) -> Map<Inst, Block> {
    let sources = |block: Block| {
        Vec::from_iter(function.predecessors(block).filter(|_| block != blocks[0])).into_iter()
    };
    let backwards = FlowGraph::new(latch, sources);
    let forks = blocks.iter().filter(|&&block| function.outgoing(block).len() > 1);
    forks.filter_map(|&block| Some((function.terminator(block)?, backwards.idom(block)?))).collect()
}

struct Slicer<'a> {
    function: &'a Function,
    /// For each block of the loop, the branches that decide whether it runs.
    deciding: Map<Block, Vec<Inst>>,
    /// The branches whose arms meet in a block.
    meeting: Map<Block, Vec<Inst>>,
}

impl<'a> Slicer<'a> {
    fn new(function: &'a Function, blocks: &[Block], joins: &Map<Inst, Block>) -> Self {
        let mut deciding = Map::from_iter(blocks.iter().map(|&block| (block, Vec::new())));
        let mut meeting: Map<Block, Vec<Inst>> = Map::default();
        for (&branch, &join) in joins {
            meeting.entry(join).or_default().push(branch);
            let (mut seen, mut pending) = (
                Set::from_iter([join, blocks[0]]),
                Vec::from_iter(function.successors(function.block_of(branch))),
            );
            while let Some(block) = pending.pop() {
                if let Some(branches) = deciding.get_mut(&block).filter(|_| seen.insert(block)) {
                    branches.push(branch);
                    pending.extend(function.successors(block));
                }
            }
        }
        Self { function, deciding, meeting }
    }

    fn slice(&self, mut pending: Vec<Inst>) -> Set<Inst> {
        let (function, mut slice) = (self.function, Set::default());
        while let Some(inst) = pending.pop() {
            let block = function.block_of(inst);
            let Some(deciding) = self.deciding.get(&block).filter(|_| slice.insert(inst)) else {
                continue;
            };
            pending.extend(deciding);
            pending.extend(
                self.meeting.get(&block).into_iter().flatten().filter(|_| function[inst].is_phi()),
            );
            pending.extend(
                function[inst]
                    .operands
                    .iter()
                    .filter_map(|operand| function.defining_inst(operand.value)),
            );
        }
        slice
    }
}
