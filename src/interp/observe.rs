//! What a run records about itself: counts, and the path through the outermost call.

use cranelift_entity::EntityRef;
use serde::Serialize;

use super::Machine;
use super::memory::{Cell, Touch};
use super::naming::Declared;
use super::value::{Certainty, Leaf, Scalar};
use crate::ir::{Block, Edge, Opcode, Set, Type, Value};

const MOST_SCALARS_SHOWN: usize = 16;

/// Instructions executed, in all calls. Phis, merges and debug records cost nothing, and are left out.
#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Counts {
    pub instructions: u32,
    /// Conditional branches and switches.
    pub branches: u32,
    pub loads: u32,
    pub stores: u32,
    /// Only if a cache was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub misses: Option<u32>,
}

impl Counts {
    pub(super) fn note(&mut self, opcode: &Opcode) {
        if *opcode != Opcode::Debug && !opcode.is_merge() {
            self.instructions += 1;
        }
        match opcode {
            Opcode::Branch | Opcode::Switch | Opcode::IndirectBranch => self.branches += 1,
            Opcode::Load => self.loads += 1,
            Opcode::Store => self.stores += 1,
            _ => {}
        }
    }
}

/// One pass through one block.
pub struct Visit {
    pub block: Block,
    pub over: Option<Edge>,
    /// Each value that it defined, and for a phi the edge whose input it took.
    pub values: Vec<(Value, String, Option<Edge>)>,
    /// What it touched, calls included, and for a write what the cells held when the block was over.
    pub(super) accesses: Vec<(Touch, Vec<Cell>)>,
}

impl Machine<'_> {
    /// Whether the running call is the one that was asked for.
    pub(super) fn is_observed(&self) -> bool {
        self.is_observing && self.frames.len() == 1
    }

    pub(super) fn observe_block(&mut self, block: Block, over: Option<Edge>) {
        if self.is_observed() {
            self.block_counts[block.index()] += 1;
            self.observe_accesses();
            if self.visits.len() < self.visits_kept {
                self.visits.push(Visit { block, over, values: Vec::new(), accesses: Vec::new() });
            } else {
                self.end_path();
            }
        }
    }

    fn end_path(&mut self) {
        self.visits_kept = 0;
        self.memory.log.iter_mut().for_each(|log| log.bytes_left = 0);
    }

    /// Gives the latest visit what has been touched since it began.
    pub(super) fn observe_accesses(&mut self) {
        let Some(log) = self.memory.log.as_mut().filter(|_| self.visits_kept > 0) else { return };
        let touches = std::mem::take(&mut log.touches);
        if log.bytes_left == 0 {
            self.visits.pop();
            return self.end_path();
        }
        let with_cells = |touch: Touch| {
            let object = self.memory.object(touch.origin()).filter(|_| touch.is_write);
            let cells = object.map(|object| object.cells[touch.bytes.clone()].to_vec());
            (touch, cells.unwrap_or_default())
        };
        if let Some(visit) = self.visits.last_mut() {
            visit.accesses = touches.into_iter().map(with_cells).collect();
        }
    }

    /// Names a local array of C, so that it can be shown.
    pub(super) fn observe_variable(&mut self, slot: Value, pointer: Scalar) {
        let variables = self.frame().function.variables.as_ref();
        if self.is_observed()
            && self.memory.log.is_some()
            && let Some(variable) = variables.and_then(|variables| variables.at_slot(slot))
            && let Some(object) = self.memory.object_mut(pointer)
        {
            let (name, ty) = (variable.name.clone(), variable.ty.clone());
            object.declared = Some(Declared { name, ty, start: 0 }.into());
        }
    }

    /// How often the outermost call has entered `block`.
    pub fn count_of(&self, block: Block) -> u32 {
        self.block_counts[block.index()]
    }

    pub(super) fn reached(&self) -> Set<Block> {
        let blocks = (0..self.block_counts.len()).map(Block::new);
        blocks.filter(|&block| self.count_of(block) > 0).collect()
    }

    pub(super) fn observe_value(&mut self, value: Value, scalars: &[Scalar], edge: Option<Edge>) {
        if self.visits_kept > 0 && self.is_observed() {
            let text = self.show(scalars, &self.frames[0].function[value].ty);
            if let Some(visit) = self.visits.last_mut() {
                visit.values.push((value, text, edge));
            }
        }
    }

    /// Whether `visits` lacks the end of the path.
    pub fn is_path_cut_short(&self) -> bool {
        self.visits_kept == 0
    }

    pub fn show(&mut self, scalars: &[Scalar], ty: &Type) -> String {
        let leaves = self.shapes.leaves(ty).unwrap_or_default();
        let shown = scalars.iter().zip(leaves.iter()).take(MOST_SCALARS_SHOWN);
        let text = shown
            .map(|(&scalar, &(_, leaf))| self.show_scalar(scalar, leaf))
            .collect::<Vec<_>>()
            .join(",");
        let rest = if scalars.len() > MOST_SCALARS_SHOWN { ",…" } else { "" };
        if ty.member_count().is_some() { format!("<{text}{rest}>") } else { text }
    }

    /// The IR's integers have no sign, but the source's may.
    pub(super) fn show_number(&self, scalar: Scalar, leaf: Leaf, is_unsigned: bool) -> String {
        let text = self.show_scalar(scalar, leaf);
        let is_misread = is_unsigned && !leaf.is_float() && text.starts_with('-');
        if is_misread { scalar.bits.to_string() } else { text }
    }

    pub(super) fn show_scalar(&self, scalar: Scalar, leaf: Leaf) -> String {
        match scalar.certainty {
            Certainty::Poison => "poison".into(),
            Certainty::Undef => "undef".into(),
            _ if scalar.object.is_some() => self.memory.describe(scalar),
            _ => leaf.show(scalar.bits),
        }
    }
}
