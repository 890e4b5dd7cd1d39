//! What a run records about itself: counts, and the path through the outermost call.

use serde::Serialize;

use super::Machine;
use super::value::{Certainty, Leaf, Scalar};
use crate::ir::{Block, Edge, Opcode, Type, Value};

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
}

impl Machine<'_> {
    pub(super) fn observe_block(&mut self, block: Block, over: Option<Edge>) {
        if self.is_observing && self.frames.len() == 1 {
            self.reached.insert(block);
            if self.visits.len() < self.visits_kept {
                self.visits.push(Visit { block, over, values: Vec::new() });
            } else {
                self.visits_kept = 0;
            }
        }
    }

    pub(super) fn observe_value(&mut self, value: Value, scalars: &[Scalar], edge: Option<Edge>) {
        if self.visits_kept > 0 && self.is_observing && self.frames.len() == 1 {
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

    pub(super) fn show_scalar(&self, scalar: Scalar, leaf: Leaf) -> String {
        match scalar.certainty {
            Certainty::Poison => "poison".into(),
            Certainty::Undef => "undef".into(),
            _ if scalar.object.is_some() => self.memory.describe(scalar),
            _ => leaf.show(scalar.bits),
        }
    }
}
