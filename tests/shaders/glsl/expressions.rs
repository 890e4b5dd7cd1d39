//! Integer expressions and conditions.

use super::{Scope, Writer};

impl Writer<'_> {
    /// An `int` that is the same in every invocation and iteration.
    pub(super) fn invariant(&mut self) -> &'static str {
        self.pick(["n", "m", "mode", "int(count)", "bias.y"])
    }

    fn operand(&mut self, scope: &Scope) -> String {
        match self.rng.u8(..8) {
            0..3 if !scope.counters.is_empty() => self.rng.choice(&scope.counters).unwrap().clone(),
            3 => self.invariant().into(),
            4 => self.rng.i32(1..40).to_string(),
            _ => self.pick(["a", "b", "int(acc >> 3)"]).into(),
        }
    }

    /// An `int` with no side effect.
    pub(super) fn value(&mut self, scope: &Scope) -> String {
        let (x, y) = (self.operand(scope), self.operand(scope));
        match self.rng.u8(..10) {
            0 => format!("inputs.data[({x} + lane) & 31]"),
            1 => format!("{}({x}, {y})", self.pick(["min", "max"])),
            2 => format!("(({x} & 255) {} (({y} & 7) + 1))", self.pick(["/", "%"])),
            3 => format!("({x} > {y} ? {x} : 9)"),
            4 => format!("({} * {} + {x})", self.invariant(), self.invariant()),
            _ => format!("({x} {} {y})", self.pick(["+", "-", "*", "^"])),
        }
    }

    /// A `bool`. The scope becomes that of the code which it guards.
    pub(super) fn condition(&mut self, scope: &mut Scope) -> String {
        let first = self.comparison(scope);
        if !self.one_in(4) {
            return first;
        }
        self.note("short circuit");
        scope.diverge();
        format!("{first} {} probe({})", self.pick(["&&", "||"]), self.operand(scope))
    }

    fn comparison(&mut self, scope: &mut Scope) -> String {
        match (self.rng.u8(..4), scope.counters.last()) {
            (0, _) => {
                self.note("invariant condition");
                format!("({} & {}) != 0", self.invariant(), self.pick(["1", "2"]))
            }
            (1, Some(counter)) => {
                self.note("condition on the counter");
                format!("{counter} {}", self.pick(["< 3", "== 0", "== 2", ">= 2", "> 3"]))
            }
            _ => {
                scope.diverge();
                format!("({} & 3) == {}", self.value(scope), self.rng.u8(..4))
            }
        }
    }
}
