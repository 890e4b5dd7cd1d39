//! The function that a pass edits, with all that is known about it.

use super::{PassResult, Stop};
use crate::analysis::alias::Aliasing;
use crate::analysis::dependence::Budget;
use crate::analysis::induction::Induction;
use crate::analysis::safety::{Outset, sure_to_run};
use crate::analysis::structure::loop_region;
use crate::analysis::{Analyses, Area, Loop};
use crate::ir::{Block, Edge, Environment, Function, Inst, Opcode, Printer, Rules, Set, Value};

pub struct Editor<'a> {
    /// Every change to it goes into its journal.
    pub function: &'a mut Function,
    pub analyses: &'a mut Analyses,
    pub environment: Environment<'a>,
    pub rules: &'a dyn Rules,
    /// For naming an instruction in a sentence.
    pub printer: &'a dyn Printer,
    pub request: Request,
    /// How many instructions may still be added.
    pub growth_left: usize,
    /// How many more steps dependence analysis may take.
    pub solver_budget: Budget,
}

/// How the pass was asked for.
#[derive(Clone, Copy, Default)]
pub struct Request {
    /// The user asked for this very loop.
    pub is_named: bool,
    pub is_forced: bool,
    /// Only the outcome and the growth are wanted, so large copies need not be made.
    pub is_trial: bool,
}

impl Editor<'_> {
    pub fn header(&self, id: Loop) -> Block {
        self.analyses.loops.header(id)
    }

    /// The blocks of the natural loop, in reverse postorder.
    pub fn loop_blocks(&self, id: Loop) -> Vec<Block> {
        self.analyses.loops.blocks(self.function, id)
    }

    /// The blocks that are copied with a loop, header first. In a shader, they include those that
    /// break out of it.
    pub fn region(&self, id: Loop) -> Vec<Block> {
        loop_region(self.function, &self.analyses.loops, id, self.rules.is_structured())
    }

    pub fn area_of(&self, id: Loop) -> Area {
        Area::new(self.function, &self.analyses.dominators, self.region(id))
    }

    /// All the loops inside this one, the outer ones first.
    pub fn inner_loops(&self, id: Loop) -> Vec<Loop> {
        self.analyses.loops.outer_first(self.loop_blocks(id).into_iter()).split_off(1)
    }

    pub fn is_defined_in(&self, id: Loop, value: Value) -> bool {
        self.analyses.loops.defines(self.function, id, value)
    }

    pub fn entering_edges(&self, id: Loop) -> Vec<Edge> {
        self.analyses.loops.entering_edges(self.function, id)
    }

    pub fn back_edges(&self, id: Loop) -> Vec<Edge> {
        self.analyses.loops.back_edges(self.function, id)
    }

    /// For a loop in canonical form, which has just one.
    pub fn entering_edge(&self, id: Loop) -> Edge {
        self.entering_edges(id)[0]
    }

    /// For a loop in canonical form, which has just one.
    pub fn latch(&self, id: Loop) -> Block {
        self.function[self.back_edges(id)[0]].from
    }

    pub fn is_back_edge(&self, edge: Edge) -> bool {
        self.analyses.loops.is_back_edge(self.function[edge].from, self.function[edge].to)
    }

    pub fn is_latch(&self, block: Block) -> bool {
        self.function.outgoing(block).iter().any(|&edge| self.is_back_edge(edge))
    }

    /// The one block that enters the loop, if it does nothing else: it neither branches nor heads a
    /// construct, and no construct ends at the header instead.
    pub fn preheader(&self, id: Loop) -> Option<Block> {
        let function = &*self.function;
        let &[edge] = &self.entering_edges(id)[..] else { return None };
        let (block, header) = (function[edge].from, function[edge].to);
        let is_claimed =
            function[header].claims.iter().any(|&claim| function[claim].from != header);
        let only_jumps =
            function.ends_in(block, Opcode::Jump) && function.merge_inst(block).is_none();
        (only_jumps && !is_claimed).then_some(block)
    }

    pub fn expect_preheader(&self, id: Loop) -> PassResult<Block> {
        self.preheader(id)
            .ok_or_else(|| Stop::Fault("a loop in canonical form has no preheader".into()))
    }

    /// The instructions that run in the first iteration whenever the loop is entered.
    pub fn sure_to_run(&self, id: Loop, outset: &Outset) -> Set<Inst> {
        sure_to_run(self.function, &self.analyses.loops, id, &self.loop_blocks(id), outset)
    }

    pub fn induction(&self, id: Loop) -> Induction<'_> {
        Induction::new(self.function, self.analyses, self.environment.layout, id)
    }

    /// It answers for accesses in any two iterations of the loop.
    pub fn aliasing(&self, id: Loop) -> Aliasing<'_> {
        Aliasing::across_iterations(self.function, self.analyses, self.environment, id)
    }

    /// It answers for accesses in any iterations of any of the loops.
    pub fn aliasing_among(&self, loops: &[Loop]) -> Aliasing<'_> {
        loops[1..].iter().copied().fold(self.aliasing(loops[0]), Aliasing::also_across)
    }
}
