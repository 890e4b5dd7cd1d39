//! What a loop's body branches on. The names of invariant conditions begin with `inv`.

use super::counter::{PREDICATES, Term};
use super::{A, B, SUMS, Writer};

impl Writer<'_> {
    pub fn condition(&mut self) -> String {
        match self.rng.u8(..8) {
            0..4 => self.on_counter(),
            4 | 5 => self.invariant_tree(),
            6 => {
                self.has("partly invariant tree");
                let parts = [self.invariant_tree(), self.on_data()];
                self.join("t", parts)
            }
            _ => self.on_data(),
        }
    }

    pub fn on_data(&mut self) -> String {
        let sum = self.any_of(&SUMS);
        let rest = self.code.value(format!("urem i32 {sum}, 5"));
        self.code.value(format!("icmp ne i32 {rest}, 0"))
    }

    /// Compares a counter with a value that it is likely to pass.
    fn on_counter(&mut self) -> String {
        self.has("comparison on a counter");
        let level = self.some_level();
        let (counter, variable) = (&self.around[level].counter, self.around[level].variable);
        let (ty, step) = (counter.ty, counter.step.constant);
        let constant = counter.start.constant + step * self.rng.i128(0..4) + self.rng.i128(-1..2);
        let term = Term { constant, factor: self.pick(&[0, step.signum()]) };
        let input = self.any_of(&[A, B]);
        let mut operands = [self.code.get(variable), self.position(level, term, &input)];
        self.rng.shuffle(&mut operands);
        let mut predicate = self.pick(&PREDICATES).to_string();
        if ty == "ptr" {
            predicate = predicate.replace('s', "u");
        }
        self.code.value(format!("icmp {predicate} {ty} {}", operands.join(", ")))
    }

    /// Mostly the innermost loop.
    pub fn some_level(&mut self) -> usize {
        if self.one_in(4) { self.rng.usize(..self.around.len()) } else { self.around.len() - 1 }
    }

    pub fn invariant(&mut self) -> String {
        let input = match self.is_risky && self.one_in(3) {
            true => self.pick(&["%x", "%shaky"]).into(),
            false => self.any_of(&[A, B]),
        };
        let (predicate, bound) = (self.pick(&["ult", "sgt", "ne"]), self.rng.u8(1..6));
        self.code.named("inv", format!("icmp {predicate} i32 {input}, {bound}"))
    }

    pub fn invariant_tree(&mut self) -> String {
        match self.rng.u8(..6) {
            0 | 1 => {
                self.has("invariant tree");
                let parts = [self.invariant_tree(), self.invariant()];
                self.join("inv", parts)
            }
            2 => {
                self.has("select that hides poison");
                let shaky = self.code.named("inv", "icmp ugt i32 %shaky, 1".into());
                self.code.named("inv", format!("select i1 %sound, i1 {shaky}, i1 false"))
            }
            _ => self.invariant(),
        }
    }

    fn join(&mut self, stem: &str, mut parts: [String; 2]) -> String {
        self.rng.shuffle(&mut parts);
        let [left, right] = parts;
        let instruction = match self.rng.u8(..4) {
            0 => format!("and i1 {left}, {right}"),
            1 => format!("or i1 {left}, {right}"),
            2 => format!("select i1 {left}, i1 {right}, i1 false"),
            _ => format!("select i1 {left}, i1 true, i1 {right}"),
        };
        self.code.named(stem, instruction)
    }
}
