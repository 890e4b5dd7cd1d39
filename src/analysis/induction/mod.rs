//! Induction analysis: how values change from one iteration to the next, and when loops end. It does the
//! job of LLVM's ScalarEvolution and of ART's HInductionVarAnalysis.
//!
//! ```text
//! for (i = 5; i < n; i += 2) j = 3 * i;      in iteration k:  i = 2k + 5,  j = 6k + 15
//! ```
//!
//! A value is described by a polynomial over loop counters and values that are not understood.
//! Nothing is stored between questions, so the facts follow values into copies by themselves.

mod comparison;
mod count;
mod evaluate;
mod exits;
mod flips;
mod polynomial;
mod progress;
mod summary;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, ExitCount, widened};
pub use count::{Calculator, Count};
pub use exits::ExitTest;
pub use flips::Flip;
pub use polynomial::{Atom, Polynomial};
pub use summary::Summary;

use super::{Analyses, Loop};
use crate::ir::{DataLayout, Def, Function, Map, Opcode, Shapes, Value};
use crate::prose::Mention;
use count::grouped_text;

/// How a value's bits are taken as a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// The polynomial is right modulo 2 to the value's width.
    Wrapping,
    /// The polynomial is the very number, unless the value is poison.
    Signed,
    Unsigned,
}

impl View {
    pub fn exact(is_signed: bool) -> Self {
        if is_signed { Self::Signed } else { Self::Unsigned }
    }
}

/// Answers questions about one loop and the loops in it. The phis of loops around it are just values.
pub struct Induction<'a> {
    pub function: &'a Function,
    pub analyses: &'a Analyses,
    pub shapes: Shapes<'a>,
    /// Loads that are taken to yield a value from before the loop. Whoever says so must check it.
    pub assumed: Map<Value, Value>,
    /// None for the whole function.
    scope: Option<Loop>,
    /// The loop whose step is being looked for. Meanwhile its phis are just values too.
    held: Option<Loop>,
    known: Map<(Value, View, Option<Loop>), Polynomial>,
    depth: usize,
}

impl<'a> Induction<'a> {
    pub fn new(
        function: &'a Function,
        analyses: &'a Analyses,
        layout: &'a DataLayout,
        scope: Loop,
    ) -> Self {
        Self { scope: Some(scope), ..Self::of_function(function, analyses, layout) }
    }

    /// It follows the counters of all loops.
    pub fn of_function(
        function: &'a Function,
        analyses: &'a Analyses,
        layout: &'a DataLayout,
    ) -> Self {
        let shapes = Shapes::new(layout);
        Self {
            function,
            analyses,
            shapes,
            assumed: Map::default(),
            scope: None,
            held: None,
            known: Map::default(),
            depth: 0,
        }
    }

    pub fn varies_in(&self, id: Loop, atom: Atom) -> bool {
        let loops = &self.analyses.loops;
        match atom {
            Atom::Value { value, .. } => loops.defines(self.function, id, value),
            Atom::Unknown(_) => true,
            Atom::Counter(other) => loops.contains(id, loops.header(other)),
        }
    }

    pub fn is_invariant(&self, id: Loop, polynomial: &Polynomial) -> bool {
        !polynomial.atoms().any(|atom| self.varies_in(id, atom))
    }

    /// The start and the step of a polynomial that is affine in the loop. The step may be zero.
    pub fn affine(&self, id: Loop, polynomial: &Polynomial) -> Option<(Polynomial, Polynomial)> {
        let split = polynomial.split(Atom::Counter(id));
        split.filter(|(start, step)| self.is_invariant(id, start) && self.is_invariant(id, step))
    }

    /// The phi by which a reader would tell the loop's iterations apart: an integer that changes by a
    /// constant step. One that a test compares comes before any other.
    pub fn main_counter(&mut self, id: Loop) -> Option<Value> {
        let (function, header) = (self.function, self.analyses.loops.header(id));
        let mut counters = Vec::from_iter(function.phis(header).map(|phi| function.result(phi)));
        counters.retain(|&phi| {
            let value = self.at(phi, View::Wrapping, header);
            let step = self.affine(id, &value).and_then(|(_, step)| step.as_constant());
            function[phi].ty.int_bits().is_some() && step.is_some_and(|step| step != 0)
        });
        let is_compared = |value: Value| {
            function[value]
                .users
                .iter()
                .any(|&user| matches!(function[user].opcode, Opcode::Compare(_)))
        };
        counters.into_iter().min_by_key(|&counter| !is_compared(counter))
    }

    /// In the names of the source, with `k` for a counter.
    pub fn show(&self, polynomial: &Polynomial) -> String {
        polynomial.show(|atom| match atom {
            Atom::Value { value, .. } => match &self.function[value].def {
                Def::Constant(literal)
                    if self.function.int(value).is_none() && !self.function.is_from_c() =>
                {
                    self.function[literal.text].chars().take(24).collect()
                }
                _ => grouped_text(&value.bare(self.function)),
            },
            Atom::Unknown(number) => format!("x{number}"),
            Atom::Counter(id) if Some(id) == self.scope => "k".into(),
            Atom::Counter(id) => {
                format!("k({})", self.analyses.loops.header(id).bare(self.function))
            }
        })
    }
}
