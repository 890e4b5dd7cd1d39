//! Scalar promotion: a cell of memory lives in a value while a loop runs (LLVM's
//! `promoteLoopAccessesToScalars`; Lu and Cooper, "Register Promotion in C Programs", 1997).
//!
//! ```text
//! do *total += a[i]; while (…);      →      t = *total;  do t += a[i]; while (…);  *total = t;
//! ```
//!
//! The loads can go if nothing else in the loop may write the cell, and reading it beforehand is safe.
//! The stores can move behind the loop if nothing else may read it either, and each way out has passed
//! a store anyway. A path that had none gets none: the cell may be read-only, or another thread's.

mod rewrite;

use crate::analysis::Loop;
use crate::analysis::alias::{Access, Aliasing};
use crate::analysis::facts::Facts;
use crate::analysis::safety::{Outset, is_readable_before};
use crate::ir::{Block, Edge, Effects, Flags, Function, Inst, Opcode, Set, Value};
use crate::sort::Sort;
use crate::transform::toolkit::{Editor, edge_refusal};

pub use rewrite::keep_in_value;

/// Each cell is compared with all that touches memory, so only so many are looked at.
const MOST_CELLS: usize = 64;
/// How many instructions before the loop a store to the cell may be.
const FURTHEST_STORE: usize = 64;

/// The loads and stores of one cell, whose address does not change while the loop runs.
pub struct Cell {
    pub accesses: Vec<Access>,
    /// A store just before the loop, which nothing else can see.
    pub earlier_store: Option<Inst>,
    /// What keeps its loads in the loop, and what its stores.
    pub load_obstacle: Option<Obstacle>,
    pub store_obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Writer(Inst),
    Reader(Inst),
    /// The loop may be left in the middle of this, with no chance to store.
    Stopper(Inst),
    /// The loop might not have touched the cell.
    MayTrap,
    /// There is a way out that passes no store.
    NotAlwaysStored,
    /// The accesses differ in type or in promises, or the language has no place for the value.
    Unsupported,
}

impl Cell {
    pub fn loads(&self) -> impl Iterator<Item = Inst> {
        self.accesses.iter().filter(|access| !access.writes).map(|access| access.inst)
    }

    pub fn stores(&self) -> impl Iterator<Item = Inst> {
        self.accesses.iter().filter(|access| access.writes).map(|access| access.inst)
    }

    pub fn moves_stores(&self) -> bool {
        self.load_obstacle.is_none() && self.store_obstacle.is_none()
    }

    /// How many accesses would leave the loop.
    pub fn gain(&self) -> usize {
        match (self.load_obstacle, self.store_obstacle) {
            (Some(_), _) => 0,
            (None, Some(_)) => self.loads().count(),
            (None, None) => self.accesses.len(),
        }
    }
}

/// What is loaded or stored.
fn moved_value(function: &Function, access: Access) -> Value {
    if access.writes { function.argument(access.inst, 0) } else { function.result(access.inst) }
}

/// All that can be shown about a loop's first iteration.
pub fn outset(editor: &Editor, id: Loop) -> Outset {
    let mut outset = outset_if_entered(editor, id);
    let first_test = editor.induction(id).exit_branches(id).first().copied();
    let facts = Facts::new(editor.function, editor.analyses, editor.environment.layout);
    if !first_test.is_some_and(|(stay, _)| facts.stays_at_first(id, stay)) {
        outset.passed_exit = None;
    }
    outset
}

/// The same, if the first exit test is taken to pass.
pub fn outset_if_entered(editor: &Editor, id: Loop) -> Outset {
    let mut induction = editor.induction(id);
    let mut inner_loops = editor.inner_loops(id);
    inner_loops.retain(|&inner| induction.main_test(inner).is_some_and(|test| test.is_exact()));
    Outset {
        passed_exit: induction.exit_branches(id).first().map(|&(_, leave)| leave),
        finite: inner_loops.into_iter().map(|inner| editor.header(inner)).collect(),
    }
}

/// The cells that the loop stores to.
pub fn find(editor: &Editor, id: Loop, outset: &Outset) -> Vec<Cell> {
    let (function, region) = (&*editor.function, editor.region(id));
    let has_effect = |&inst: &Inst| function[inst].effects.intersects(Effects::UNKNOWN);
    let mut finder = Finder {
        editor,
        id,
        outset,
        aliasing: editor.aliasing(id),
        facts: Facts::new(function, editor.analyses, editor.environment.layout),
        sure: editor.sure_to_run(id, outset),
        others: function.insts_in(&region).filter(has_effect).collect(),
        region,
    };
    let groups = finder.groups();
    groups.into_iter().map(|accesses| finder.judge(accesses)).collect()
}

struct Finder<'a> {
    editor: &'a Editor<'a>,
    id: Loop,
    outset: &'a Outset,
    aliasing: Aliasing<'a>,
    facts: Facts<'a>,
    region: Vec<Block>,
    sure: Set<Inst>,
    /// All that touches memory, or may not return.
    others: Vec<Inst>,
}

impl<'a> Finder<'a> {
    /// The accesses of each cell, a store first.
    fn groups(&mut self) -> Vec<Vec<Access>> {
        let (function, inside) =
            (&*self.editor.function, Set::from_iter(self.region.iter().copied()));
        let mut accesses =
            Vec::from_iter(self.others.iter().filter_map(|&inst| self.aliasing.access(inst)));
        accesses.retain(|access| {
            function.defining_block(access.pointer).is_none_or(|home| !inside.contains(&home))
        });
        accesses.order_by_key(|access| !access.writes);
        let mut groups: Vec<Vec<Access>> = Vec::new();
        for access in accesses {
            match groups.iter().position(|group| self.aliasing.is_same_cell(group[0], access)) {
                Some(index) => groups[index].push(access),
                None if access.writes && groups.len() < MOST_CELLS => groups.push(vec![access]),
                None => {}
            }
        }
        groups
    }

    fn judge(&mut self, accesses: Vec<Access>) -> Cell {
        let earlier_store = self.earlier_store(accesses[0]);
        let mut cell = Cell { accesses, earlier_store, load_obstacle: None, store_obstacle: None };
        let own = Set::from_iter(cell.accesses.iter().map(|access| access.inst));
        let others = Vec::from_iter(self.others.iter().copied().filter(|inst| !own.contains(inst)));
        cell.load_obstacle = self.load_obstacle(&cell, &others);
        if cell.load_obstacle.is_none() {
            cell.store_obstacle = self.store_obstacle(&cell, &others);
        }
        cell
    }

    fn load_obstacle(&mut self, cell: &Cell, others: &[Inst]) -> Option<Obstacle> {
        let (editor, function, model) = (self.editor, &*self.editor.function, cell.accesses[0]);
        let is_like_model = |&access: &Access| {
            let (value, data) = (moved_value(function, access), &function[access.inst]);
            function[value].ty.is_spelled_like(&function[moved_value(function, model)].ty)
                && data.alignment == function[model.inst].alignment
                && !data.flags.contains(Flags::UNMERGEABLE)
                && editor.rules.phi_obstacle(function, value, access.inst).is_none()
        };
        if !cell.accesses.iter().all(is_like_model)
            || edge_refusal(editor, &editor.entering_edges(self.id)).is_some()
        {
            return Some(Obstacle::Unsupported);
        }
        if let Some(writer) = self.first_to_meet(cell, others, Aliasing::may_clobber) {
            return Some(Obstacle::Writer(writer));
        }
        let is_safe = cell.earlier_store.is_some()
            || cell.accesses.iter().any(|access| self.sure.contains(&access.inst))
            || cell.loads().next().is_none_or(|load| {
                is_readable_before(
                    &mut self.aliasing.induction,
                    editor.environment.globals,
                    self.id,
                    load,
                )
            });
        (!is_safe).then_some(Obstacle::MayTrap)
    }

    fn store_obstacle(&mut self, cell: &Cell, others: &[Inst]) -> Option<Obstacle> {
        let (function, inside) =
            (&*self.editor.function, Set::from_iter(self.region.iter().copied()));
        if let Some(reader) = self.first_to_meet(cell, others, Aliasing::may_read) {
            return Some(Obstacle::Reader(reader));
        }
        let may_stop = |&inst: &Inst| {
            function[inst].effects.contains(Effects::MAY_NOT_RETURN)
                || function[inst].opcode == Opcode::Return
        };
        if let Some(stopper) = function.insts_in(&self.region).find(may_stop) {
            return Some(Obstacle::Stopper(stopper));
        }
        let edges = self.region.iter().flat_map(|&block| function.outgoing(block)).copied();
        let exits = Vec::from_iter(edges.filter(|&edge| !inside.contains(&function[edge].to)));
        if exits.is_empty() || edge_refusal(self.editor, &exits).is_some() {
            return Some(Obstacle::Unsupported);
        }
        let storing = Set::from_iter(cell.stores().map(|store| function.block_of(store)));
        let follows_store = |block: Block| {
            let above = self.editor.analyses.dominators.ancestors(block);
            above.take_while(|block| inside.contains(block)).any(|block| storing.contains(&block))
        };
        let each_round_stores = self
            .editor
            .back_edges(self.id)
            .into_iter()
            .all(|edge| follows_store(function[edge].from));
        let is_always_stored = exits.into_iter().all(|exit| {
            follows_store(function[exit].from)
                || each_round_stores && self.outset.passed_exit == Some(exit)
        });
        (!is_always_stored && cell.earlier_store.is_none()).then_some(Obstacle::NotAlwaysStored)
    }

    /// The first of `others` for which `meets` holds with the cell.
    fn first_to_meet(
        &mut self,
        cell: &Cell,
        others: &[Inst],
        meets: fn(&mut Aliasing<'a>, Inst, Access) -> bool,
    ) -> Option<Inst> {
        let header = self.editor.header(self.id);
        others.iter().copied().find(|&other| {
            // An alias scope speaks only of the accesses that run, so each of them has to be asked about.
            cell.accesses.iter().any(|&access| meets(&mut self.aliasing, other, access))
                && !self.aliasing.access(other).is_some_and(|other| {
                    self.aliasing.is_fixed(other.pointer)
                        && self.facts.are_apart(other, cell.accesses[0], header)
                })
        })
    }

    /// In the straight code that leads to the loop.
    fn earlier_store(&mut self, model: Access) -> Option<Inst> {
        let function = &*self.editor.function;
        let jumping_source = |edges: &[Edge]| match *edges {
            [edge] => {
                Some(function[edge].from).filter(|&from| function.ends_in(from, Opcode::Jump))
            }
            _ => None,
        };
        let first = jumping_source(&self.editor.entering_edges(self.id));
        let blocks =
            std::iter::successors(first, |&block| jumping_source(&function[block].incoming));
        for &inst in
            blocks.flat_map(|block| function[block].insts.iter().rev()).take(FURTHEST_STORE)
        {
            match self.aliasing.access(inst) {
                Some(store) if store.writes && self.aliasing.is_same_cell(store, model) => {
                    let [stored, later] =
                        [store, model].map(|access| &function[moved_value(function, access)].ty);
                    let is_alike = stored.is_spelled_like(later)
                        && function[inst].alignment == function[model.inst].alignment;
                    return is_alike.then_some(inst);
                }
                Some(other) if !self.aliasing.may_overlap(model, other) => {}
                _ if function[inst].effects.is_empty() => {}
                _ => return None,
            }
        }
        None
    }
}
