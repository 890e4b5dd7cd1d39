//! Checks the invariants of SSA form, and lists each place where one is broken.

use super::*;
use crate::prose::Mention;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invariant {
    /// Phis come first in a block, and its one terminator last.
    BlockShape,
    /// Edges end at blocks of the function, and none at its entry.
    EdgeTargets,
    /// A phi has exactly one input per incoming edge, of its own type.
    PhiInputs,
    /// Every path from the entry to a use passes through the definition.
    Dominance,
    /// Use lists and predecessor lists mirror the instructions.
    Bookkeeping,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub invariant: Invariant,
    pub block: Block,
    pub inst: Option<Inst>,
    pub message: String,
}

/// What the verifier has to know about paths.
pub trait Dominance {
    fn is_reachable(&self, block: Block) -> bool;
    /// Every block dominates itself, and any block that cannot be reached.
    fn dominates(&self, dominator: Block, block: Block) -> bool;
}

pub fn verify_blocks(
    function: &Function,
    blocks: impl IntoIterator<Item = Block>,
    paths: &impl Dominance,
) -> Vec<Violation> {
    Verifier::new(function, paths, true).check(blocks)
}

/// Leaves out the bookkeeping, which no source text can get wrong.
pub fn verify_ssa(function: &Function, paths: &impl Dominance) -> Vec<Violation> {
    Verifier::new(function, paths, false).check(function.blocks())
}

struct Verifier<'a, D> {
    function: &'a Function,
    paths: &'a D,
    checks_bookkeeping: bool,
    /// Where instructions stand, in the blocks whose ids do not tell by being in order.
    places: Map<Inst, usize>,
    found: Vec<Violation>,
}

impl<'a, D: Dominance> Verifier<'a, D> {
    fn new(function: &'a Function, paths: &'a D, checks_bookkeeping: bool) -> Self {
        Self { function, paths, checks_bookkeeping, places: Map::default(), found: Vec::new() }
    }

    fn check(mut self, blocks: impl IntoIterator<Item = Block>) -> Vec<Violation> {
        for block in blocks {
            self.check_block(block);
        }
        self.found
    }

    fn check_block(&mut self, block: Block) {
        self.check_shape(block);
        self.check_edges(block);
        let function = self.function;
        if !function[block].insts.is_sorted() {
            self.places.extend(function[block].insts.iter().copied().zip(0..));
        }
        for &inst in &function[block].insts {
            if function[inst].is_phi() {
                self.check_phi(inst);
            }
            for (slot, operand) in function[inst].operands.iter().enumerate() {
                if !matches!(function[operand.value].def, Def::Constant(_)) {
                    self.check_use(inst, slot);
                }
            }
            if self.checks_bookkeeping {
                self.check_users(inst);
            }
        }
    }

    fn check_shape(&mut self, block: Block) {
        let function = self.function;
        if function.terminator(block).is_none() {
            let message = format!("{} does not end in a terminator", block.mention(function));
            let inst = function[block].insts.last().copied();
            self.found.push(Violation { invariant: Invariant::BlockShape, block, inst, message });
        }
        for pair in function[block].insts.windows(2) {
            let (above, below) = (&function[pair[0]], &function[pair[1]]);
            if above.opcode.is_terminator() {
                self.report(
                    Invariant::BlockShape,
                    pair[1],
                    "nothing may follow a terminator".into(),
                );
            } else if below.is_phi() && !above.is_phi() {
                self.report(
                    Invariant::BlockShape,
                    pair[1],
                    "phis must come first in a block".into(),
                );
            }
        }
    }

    fn check_edges(&mut self, block: Block) {
        let function = self.function;
        let Some(terminator) = function.terminator(block) else { return };
        for &edge in function.outgoing(block) {
            let target = &function[function[edge].to];
            let name = || function[edge].to.mention(function);
            if !target.is_attached {
                self.report(Invariant::EdgeTargets, terminator, format!("{} was removed", name()));
            } else if function[edge].to == function.entry() {
                let message = format!("{} is the entry block, so nothing may branch to it", name());
                self.report(Invariant::EdgeTargets, terminator, message);
            }
            let is_listed =
                || function[edge].from == block && target.incoming.binary_search(&edge).is_ok();
            if self.checks_bookkeeping && !is_listed() {
                let message = format!("{} does not list this edge", name());
                self.report(Invariant::Bookkeeping, terminator, message);
            }
        }
        if self.checks_bookkeeping
            && function[block].incoming.iter().any(|&edge| function[edge].to != block)
        {
            let message = format!("{} lists an edge that goes elsewhere", block.mention(function));
            self.report(Invariant::Bookkeeping, terminator, message);
        }
    }

    fn check_phi(&mut self, phi: Inst) {
        let function = self.function;
        let incoming = &function[function.block_of(phi)].incoming;
        let (name, ty) = (|| phi.mention(function), &function[function.result(phi)].ty);
        let source = |edge: Edge| function[edge].from.mention(function);
        let mut is_covered = smallvec::SmallVec::<[bool; 16]>::from_elem(false, incoming.len());
        for (edge, value) in function[phi].inputs() {
            let message = match incoming.binary_search(&edge) {
                Err(_) => {
                    format!("{} has an input from {} with no edge to match", name(), source(edge))
                }
                Ok(index) if std::mem::replace(&mut is_covered[index], true) => {
                    format!("{} has two inputs for one edge from {}", name(), source(edge))
                }
                Ok(_) if function[value].ty != *ty => {
                    format!("{} is a `{ty}`, but its input from {} is not", name(), source(edge))
                }
                Ok(_) => continue,
            };
            self.report(Invariant::PhiInputs, phi, message);
        }
        for (&edge, _) in incoming.iter().zip(is_covered).filter(|(_, covered)| !covered) {
            let message = format!("{} has no input for the edge from {}", name(), source(edge));
            self.report(Invariant::PhiInputs, phi, message);
        }
    }

    /// For a value that is no constant.
    fn check_use(&mut self, user: Inst, slot: usize) {
        let function = self.function;
        let Operand { value, role } = function[user].operands[slot];
        let (ValueData { def, users, .. }, name) = (&function[value], || value.mention(function));
        if self.checks_bookkeeping && users.binary_search(&user).is_err() {
            self.report(Invariant::Bookkeeping, user, format!("{} does not list this use", name()));
        }
        if !matches!(def, Def::Inst(_) | Def::Pending) {
            return;
        }
        let definition = function.defining_inst(value);
        let Some((definition, home)) = definition.zip(function.defining_block(value)) else {
            return self.report(Invariant::Dominance, user, format!("{} is not defined", name()));
        };
        let can_run = || self.paths.is_reachable(function.use_block(user, slot));
        if role != Role::Debug && !self.is_available(definition, user, role) && can_run() {
            let (home, place) =
                (home.mention(function), function.use_block(user, slot).mention(function));
            let message = if home == place {
                format!("{} is used before it is defined", name())
            } else {
                format!(
                    "{} is defined in {home}, which does not dominate its use in {place}",
                    name()
                )
            };
            self.report(Invariant::Dominance, user, message);
        }
    }

    fn is_available(&self, def: Inst, user: Inst, role: Role) -> bool {
        let (function, home) = (self.function, self.function.block_of(def));
        let place = match role {
            Role::Input(edge) => function[edge].from,
            _ => function.block_of(user),
        };
        if matches!(function[def].opcode, Opcode::Invoke)
            && let Some(&normal) = function[def].edges.first()
        {
            role == Role::Input(normal) || self.edge_dominates(normal, place)
        } else if home == place {
            matches!(role, Role::Input(_)) || self.comes_before(def, user)
        } else {
            self.paths.dominates(home, place)
        }
    }

    fn comes_before(&self, first: Inst, second: Inst) -> bool {
        if self.places.is_empty() {
            return first < second;
        }
        let places = self.places.get(&first).zip(self.places.get(&second));
        places.map_or(first < second, |(first, second)| first < second)
    }

    fn edge_dominates(&self, edge: Edge, block: Block) -> bool {
        let target = self.function[edge].to;
        let mut others = self.function[target].incoming.iter().filter(|&&other| other != edge);
        self.paths.dominates(target, block)
            && others.all(|&other| self.paths.dominates(target, self.function[other].from))
    }

    fn check_users(&mut self, inst: Inst) {
        let function = self.function;
        let Some(result) = function[inst].result.expand() else { return };
        if function.uses(result).count() != function[result].users.len() {
            let message = format!("{} lists a use that does not exist", result.mention(function));
            self.report(Invariant::Bookkeeping, inst, message);
        }
    }

    fn report(&mut self, invariant: Invariant, inst: Inst, message: String) {
        let block = self.function.block_of(inst);
        self.found.push(Violation { invariant, block, inst: Some(inst), message });
    }
}
