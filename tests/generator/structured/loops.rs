//! Writes a counted loop.

use super::counter::{Behaviour, Counter, Term, Test};
use super::{A, ARRAYS, Around, B, SUMS, Shape, Variable, Writer};

impl Writer<'_> {
    pub fn counted_loop(&mut self) {
        self.loops_left -= 1;
        let is_alone = self.around.is_empty() && self.loops_left == 0;
        let (counter, behaviour) = match self.shape {
            Shape::Commuting => self.mostly_plain_counter(),
            _ => Counter::new(self.rng, if is_alone { 130 } else { 10 }),
        };
        self.loop_on(counter, behaviour);
    }

    pub fn loop_on(&mut self, counter: Counter, behaviour: Behaviour) {
        let ([header, latch, exit], array) = (self.code.new_blocks(), self.pick(&ARRAYS));
        let (ty, test, terms) = (counter.ty, counter.test, [counter.start, counter.bound]);
        self.around.push(Around { counter, behaviour, variable: 0, array, latch, exit });
        self.headers.push(format!("b{header}"));
        self.depth = self.depth.max(self.around.len() as u32);
        self.note_features();

        let here = self.around.len() - 1;
        let input = self.code.get(B);
        let start = self.position(here, terms[0], &input);
        let variable = self.declare(ty, start);
        self.around[here].variable = variable;
        let may_leave_early = self.shape == Shape::Structured;
        // The loop then leaves before it tests the bound, but a count made ahead of it would not.
        let is_shaky = may_leave_early && terms[1].factor != 0 && self.one_in(6);
        let bound = (is_shaky || self.rng.bool()).then(|| {
            let input = if is_shaky { "%shaky".into() } else { self.code.get(A) };
            let bound = self.position(here, terms[1], &input);
            self.declare(ty, bound)
        });
        self.code.jump(header);
        self.code.begin(header, &[&SUMS[..], &[variable]].concat());
        if is_shaky {
            self.has("bound that may be poison");
            self.go_on_if("%sound", exit);
        } else if may_leave_early && self.one_in(4) {
            self.invariant_exit(exit);
        }
        if test == Test::Top {
            let ([body], value) = (self.code.new_blocks(), self.code.get(variable));
            self.exit_test(&value, bound, body);
            self.code.begin(body, &[]);
        }
        let value = self.counter_as(here, "i32");
        match self.shape {
            Shape::Separable => self.separable_body(&value),
            Shape::Commuting => self.commuting_body(),
            _ => {
                self.absorb(&value);
                self.body();
            }
        }
        self.code.jump(latch);
        self.code.begin(latch, &[]);
        let current = self.code.get(variable);
        let next = self.step(&current);
        self.code.set(variable, next.clone());
        match test {
            Test::Top => self.code.jump(header),
            Test::Next => self.exit_test(&next, bound, header),
            Test::Current => self.exit_test(&current, bound, header),
        }
        self.code.begin(exit, &[]);
        let stays_perfect = self.shape == Shape::Commuting && here > 0;
        if test != Test::Current && !stays_perfect && self.rng.bool() {
            self.has("counter used after its loop");
            let value = self.counter_as(here, "i32");
            self.absorb(&value);
        }
        self.code.forget(variable);
        self.around.pop();
    }

    /// Mostly a `return` that needs no value from the loop, so that the test can simply move out.
    fn invariant_exit(&mut self, exit: usize) {
        self.has("invariant exit at the top");
        let [onward, out] = self.code.new_blocks();
        let way_out = if self.one_in(3) { exit } else { out };
        if self.one_in(4) {
            let mut targets = [onward, onward, way_out];
            self.rng.shuffle(&mut targets);
            let ([default, one, two], input) =
                (targets.map(|target| self.code.edge(target)), self.code.get(B));
            self.code.emit(format!("switch i32 {input}, {default} [ i32 1, {one} i32 2, {two} ]"));
        } else {
            let condition = if self.one_in(3) { self.condition() } else { self.invariant_tree() };
            self.code.branch(&condition, [onward, way_out]);
        }
        if way_out == out {
            self.code.begin(out, &[]);
            self.code.emit("ret i32 %n".into());
        }
        self.code.begin(onward, &[]);
    }

    fn note_features(&mut self) {
        let Around { counter, behaviour, .. } = self.around.last().unwrap();
        let is_constant = [counter.start, counter.step, counter.bound].map(|term| term.factor == 0);
        let features = [
            (counter.ty, true),
            (counter.predicate, true),
            ("top test", counter.test == Test::Top),
            ("bottom test", counter.test != Test::Top),
            ("counting down", counter.step.constant < 0),
            ("long stride", counter.step.constant.abs() > 1),
            ("run-time stride", !is_constant[1]),
            ("constant trip count", is_constant == [true; 3]),
            ("symbolic bound", !is_constant[2]),
            ("counter that wraps", behaviour.wraps_signed && behaviour.wraps_unsigned),
        ];
        self.features.extend(
            features.into_iter().filter(|&(_, is_present)| is_present).map(|(feature, _)| feature),
        );
    }

    /// Leaves for `otherwise` unless the condition holds.
    pub fn go_on_if(&mut self, condition: &str, otherwise: usize) {
        let [onward] = self.code.new_blocks();
        self.code.branch(condition, [onward, otherwise]);
        self.code.begin(onward, &[]);
    }

    /// Computes a term in the integer type of the counter at `level`.
    fn number(&mut self, level: usize, term: Term, input: &str) -> String {
        let counter = &self.around[level].counter;
        let ty = counter.ty.replace("ptr", "i64");
        let [constant, factor] = [term.constant, term.factor].map(|number| counter.signed(number));
        if factor == 0 {
            return constant.to_string();
        }
        let mut value = self.resize(input, "i32", &ty, "zext");
        if factor != 1 {
            value = self.code.value(format!("mul {ty} {value}, {factor}"));
        }
        if constant != 0 {
            value = self.code.value(format!("add {ty} {value}, {constant}"));
        }
        value
    }

    /// A value that the counter at `level` may be compared with.
    pub fn position(&mut self, level: usize, term: Term, input: &str) -> String {
        let number = self.number(level, term, input);
        if self.around[level].counter.ty != "ptr" {
            return number;
        }
        let array = self.code.get(self.around[level].array);
        self.code.value(format!("getelementptr i32, ptr {array}, i64 {number}"))
    }

    pub fn resize(&mut self, value: &str, from: &str, to: &str, extension: &str) -> String {
        let cast = match (from, to) {
            _ if from == to => return value.into(),
            ("i64", _) | (_, "i8") => "trunc",
            _ => extension,
        };
        self.code.value(format!("{cast} {from} {value} to {to}"))
    }

    /// The counter at `level` as an integer. For a pointer that is its distance from its array.
    pub fn counter_as(&mut self, level: usize, to: &str) -> String {
        let Around { counter: Counter { ty, .. }, variable, array, .. } = self.around[level];
        let value = self.code.get(variable);
        if ty == "ptr" {
            let ends = [value, self.code.get(array)];
            let [here, base] =
                ends.map(|end| self.code.value(format!("ptrtoint ptr {end} to i64")));
            let bytes = self.code.value(format!("sub i64 {here}, {base}"));
            return self.resize(&bytes, "i64", to, "");
        }
        let is_signed = self.around[level].behaviour.is_ever_negative || self.rng.bool();
        self.resize(&value, ty, to, if is_signed { "sext" } else { "zext" })
    }

    fn step(&mut self, current: &str) -> String {
        let here = self.around.len() - 1;
        let Around { counter: Counter { ty, step, subtracts, .. }, ref behaviour, .. } =
            self.around[here];
        let promises = [("nuw", behaviour.wraps_unsigned), ("nsw", behaviour.wraps_signed)];
        let sign = if subtracts { -1 } else { 1 };
        let term = Term { constant: sign * step.constant, factor: sign * step.factor };
        let input = self.code.get(B);
        let amount = self.number(here, term, &input);
        if ty == "ptr" {
            let flag = self.pick(&["", "inbounds "]);
            return self
                .code
                .value(format!("getelementptr {flag}i32, ptr {current}, i64 {amount}"));
        }
        let mut opcode = String::from(if subtracts { "sub" } else { "add" });
        for (flag, wraps) in promises {
            if (!wraps || self.is_risky && self.one_in(4)) && self.rng.bool() {
                self.has(flag);
                opcode += &format!(" {flag}");
            }
        }
        self.code.value(format!("{opcode} {ty} {current}, {amount}"))
    }

    /// Spells the test in any of its four ways. With no `bound`, it computes that on the spot.
    fn exit_test(&mut self, value: &str, bound: Option<Variable>, stay: usize) {
        let here = self.around.len() - 1;
        let Around { counter: Counter { ty, predicate, bound: term, .. }, exit, .. } =
            self.around[here];
        let bound = match bound {
            Some(variable) => self.code.get(variable),
            None => {
                let input = self.code.get(A);
                self.position(here, term, &input)
            }
        };
        let (mut predicate, mut operands, mut targets) =
            (predicate.to_string(), [value, &bound], [stay, exit]);
        if self.one_in(3) {
            predicate = exchanged(&predicate, &[["lt", "gt"], ["le", "ge"]]);
            operands.reverse();
        }
        if self.one_in(3) {
            predicate = exchanged(&predicate, &[["lt", "ge"], ["le", "gt"], ["eq", "ne"]]);
            targets.reverse();
        }
        let condition = self.code.value(format!("icmp {predicate} {ty} {}", operands.join(", ")));
        self.code.branch(&condition, targets);
    }
}

fn exchanged(predicate: &str, pairs: &[[&str; 2]]) -> String {
    let mut both_ways = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let found = both_ways.find(|&(relation, _)| predicate.ends_with(relation));
    found.map_or(predicate.into(), |(old, new)| predicate.replace(old, new))
}
