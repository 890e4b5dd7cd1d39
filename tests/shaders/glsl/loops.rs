//! Loops of every spelling. None runs more than seven times.

use super::{Scope, Writer};

/// How a loop counts.
struct Counter {
    declaration: String,
    test: String,
    step: String,
    as_int: String,
}

impl Writer<'_> {
    pub(super) fn write_loop(&mut self, scope: &Scope) {
        self.loops_left -= 1;
        let mut inner = Scope { branches: 0, in_switch: false, ..scope.clone() };
        let Counter { declaration, test, step, as_int } = self.counter(&mut inner);
        (inner.may_break, inner.may_continue) = (true, true);
        inner.counters.push(as_int.clone());
        if inner.counters.len() == 3 {
            self.note("three-deep nest");
        }
        if scope.branches > 0 {
            self.note("loop in a branch");
        }
        let kind = self.pick(["for", "for", "for", "while", "do-while", "endless loop"]);
        self.note(kind);
        if kind == "for" {
            self.open(format!("for ({declaration}; {test}; {step}) {{"));
            self.body(&inner);
            return self.close("}");
        }
        // The step comes first, where no `continue` can skip it.
        self.line(format!("{declaration};"));
        self.open(match kind {
            "while" => format!("while ({test}) {{"),
            "do-while" => "do {".into(),
            _ => format!("for (;;) {{ if (!({test})) break;"),
        });
        self.line(format!("{step};"));
        self.body(&inner);
        self.close(if kind == "do-while" { format!("}} while ({test});") } else { "}".into() });
        self.mix(&as_int);
    }

    fn body(&mut self, scope: &Scope) {
        let [before, after] = [(); 2].map(|()| self.rng.usize(..=2));
        self.block(scope, before);
        self.mix(scope.counters.last().unwrap());
        if scope.is_lockstep {
            self.convergent_statement();
        }
        if self.loops_left > 0 && scope.counters.len() < 3 && self.rng.bool() {
            self.write_loop(scope);
        }
        self.block(scope, after);
    }

    /// A `do` loop steps once before any test, so each test also fails one step past its bound.
    fn counter(&mut self, scope: &mut Scope) -> Counter {
        self.loops += 1;
        let name = format!("i{}", self.loops);
        // Or else few loops would have a barrier.
        let stays_uniform = scope.is_lockstep && scope.counters.is_empty();
        let mut bound = self.bound(scope, stays_uniform);
        let is_unsigned = self.one_in(4);
        let (kind, as_int) = if is_unsigned {
            self.note("unsigned counter");
            bound = format!("uint({bound})");
            ("uint", format!("int({name})"))
        } else {
            ("int", name.clone())
        };
        let (start, test, step) = match self.rng.u8(..6) {
            0 => {
                self.note("counting down");
                (format!("{bound} + 1"), self.pick(["> 0", "!= 0", ">= 1"]).into(), "--")
            }
            1 => {
                self.note("stride");
                ("1".into(), format!("< {bound} * 2"), self.pick([" += 2", " += 3"]))
            }
            2 => ("1".into(), format!("<= {bound}"), "++"),
            _ => ("0".into(), format!("< {bound}"), "++"),
        };
        let mut test = format!("{name} {test}");
        if !stays_uniform && self.one_in(5) {
            self.note("call in a loop's test");
            scope.diverge();
            test = format!("{test} && ({as_int} < 2 || probe(a))");
        }
        let declaration = format!("{kind} {name} = {start}");
        Counter { declaration, test, step: format!("{name}{step}"), as_int }
    }

    /// An `int` from 0 to 6.
    fn bound(&mut self, scope: &mut Scope, stays_uniform: bool) -> String {
        match self.rng.u8(..if stays_uniform { 2 } else { 3 }) {
            0 => {
                self.note("constant trip count");
                self.rng.u8(2..=6).to_string()
            }
            1 => {
                self.note("uniform trip count");
                let value = self.invariant();
                if self.rng.bool() {
                    format!("({value} & 5)")
                } else {
                    format!("clamp({value}, 0, 6)")
                }
            }
            _ => {
                self.note("divergent trip count");
                scope.diverge();
                format!("min(inputs.limits[(lane + {}) & 15] & 7, 6)", self.loops)
            }
        }
    }
}
