//! The body of a loop.

use super::{A, ARRAYS, B, SUMS, Writer};

impl Writer<'_> {
    pub fn body(&mut self) {
        let count = self.rng.usize(1..5);
        let nested = (self.loops_left > 0 && !self.one_in(3)).then(|| self.rng.usize(..count));
        for index in 0..count {
            self.statement();
            if nested == Some(index) {
                self.counted_loop();
            }
        }
    }

    fn statement(&mut self) {
        match self.rng.u8(..16) {
            0..4 => {
                let condition = self.condition();
                let has_else = self.rng.bool();
                self.choose(&condition, Self::simple, has_else.then_some(Self::simple));
            }
            4 | 5 => self.jump_out(),
            6 => self.switch(),
            7 | 8 => self.guarded(),
            9 => self.clobbered_condition(),
            10..13 => self.copy_element(),
            _ => self.simple(),
        }
    }

    pub fn choose(&mut self, on: &str, then: impl FnOnce(&mut Self), other: Option<fn(&mut Self)>) {
        let [yes, no, join] = self.code.new_blocks();
        self.code.branch(on, [yes, if other.is_some() { no } else { join }]);
        self.code.begin(yes, &[]);
        then(self);
        self.code.jump(join);
        if let Some(other) = other {
            self.code.begin(no, &[]);
            other(self);
            self.code.jump(join);
        }
        self.code.begin(join, &[]);
    }

    /// One that does not branch.
    fn simple(&mut self) {
        let sum = self.any_of(&SUMS);
        match self.rng.u8(..8) {
            0 => self.code.emit(format!("call void @observe(i32 {sum})")),
            1 => {
                self.has("invariant select");
                let condition = self.invariant();
                let chosen = self.code.value(format!("select i1 {condition}, i32 {sum}, i32 9"));
                self.absorb(&chosen);
            }
            2 | 3 => {
                self.has("invariant load");
                let address = self.fixed_address();
                self.absorb_load(&address);
            }
            4 => {
                let address = self.fixed_address();
                self.code.emit(format!("store i32 {sum}, ptr {address}"));
            }
            5 => self.copy_element(),
            _ => self.absorb(&sum),
        }
    }

    pub fn absorb_load(&mut self, address: &str) {
        let loaded = self.code.value(format!("load i32, ptr {address}"));
        self.absorb(&loaded);
    }

    /// `break` or `continue`, of any loop around, or `return`.
    fn jump_out(&mut self) {
        let (condition, level) = (self.condition(), self.some_level());
        let (exit, latch) = (self.around[level].exit, self.around[level].latch);
        match self.rng.u8(..5) {
            0 => self.go_on_if(&condition, latch),
            1 => {
                let [onward, out] = self.code.new_blocks();
                self.code.branch(&condition, [onward, out]);
                self.code.begin(out, &[]);
                self.leave();
                self.code.begin(onward, &[]);
            }
            _ => {
                self.has("side exit");
                self.go_on_if(&condition, exit);
            }
        }
    }

    fn switch(&mut self) {
        self.has("invariant switch");
        let input = self.any_of(&[A, B]);
        let value = self.code.named("inv", format!("and i32 {input}, 3"));
        let ([first, second, join], around) = (self.code.new_blocks(), self.around.last().unwrap());
        let others = [first, join, around.exit, around.latch];
        let mut targets = [first, second, join, self.pick(&others)];
        self.rng.shuffle(&mut targets);
        let [default, cases @ ..] = targets.map(|target| self.code.edge(target));
        let cases: String = (0..3).map(|case| format!("i32 {case}, {} ", cases[case])).collect();
        self.code.emit(format!("switch i32 {value}, {default} [ {cases}]"));
        for (arm, onward) in [(first, self.pick(&[second, join])), (second, join)] {
            self.code.begin(arm, &[]);
            self.simple();
            self.code.jump(onward);
        }
        self.code.begin(join, &[]);
    }

    /// Something invariant that is undefined where its guard does not hold.
    fn guarded(&mut self) {
        match self.rng.u8(..3) {
            0 => {
                self.has("guarded division");
                let (divisor, opcode) = (self.any_of(&[A, B]), self.pick(&["udiv", "srem"]));
                let guard = self.code.named("inv", format!("icmp ne i32 {divisor}, 0"));
                let divide = |writer: &mut Self| {
                    let quotient = writer.code.value(format!("{opcode} i32 %n, {divisor}"));
                    writer.absorb(&quotient);
                };
                self.choose(&guard, divide, None);
            }
            1 => {
                self.has("guarded load");
                self.choose("%sound", |writer| writer.absorb_load("%perhaps"), None);
            }
            _ => {
                self.has("guarded branch on poison");
                let branch = |writer: &mut Self| {
                    let condition = writer.code.named("inv", "icmp ult i32 %shaky, 3".into());
                    writer.choose(&condition, Self::simple, None);
                };
                self.choose("%sound", branch, None);
            }
        }
    }

    fn clobbered_condition(&mut self) {
        self.has("condition that one arm may clobber");
        let (address, predicate) = (self.fixed_address(), self.pick(&["eq", "ne"]));
        let loaded = self.code.value(format!("load i32, ptr {address}"));
        let bit = self.code.value(format!("and i32 {loaded}, 1"));
        let condition = self.code.value(format!("icmp {predicate} i32 {bit}, 0"));
        let clobber = |writer: &mut Self| {
            let address = if writer.rng.bool() { address } else { writer.fixed_address() };
            let sum = writer.any_of(&SUMS);
            writer.code.emit(format!("store i32 {sum}, ptr {address}"));
        };
        self.choose(&condition, clobber, None);
    }

    pub fn copy_element(&mut self) {
        let from = if self.one_in(4) { self.fixed_address() } else { self.moving_address() };
        let (to, sum) = (self.moving_address(), self.any_of(&SUMS));
        let loaded = self.code.value(format!("load i32, ptr {from}"));
        let changed = self.code.value(format!("add i32 {loaded}, {sum}"));
        self.code.emit(format!("store i32 {changed}, ptr {to}"));
        self.absorb(&loaded);
    }

    fn fixed_address(&mut self) -> String {
        let base = match self.rng.bool() {
            true => self.any_of(&ARRAYS),
            false => self.pick(&["%r", "@global"]).into(),
        };
        let index = self.rng.u8(..3);
        self.code.value(format!("getelementptr inbounds i32, ptr {base}, i64 {index}"))
    }

    /// Follows one counter or two, if they stay within the arrays.
    pub fn moving_address(&mut self) -> String {
        let (level, mut address) = (self.some_level(), self.any_of(&ARRAYS));
        let flag = self.pick(&["", "inbounds "]);
        let mut indices = vec![self.rng.i8(-2..3).to_string()];
        let can_index = |writer: &Self, level: usize| {
            let around = &writer.around[level];
            around.counter.ty != "ptr" && !around.behaviour.is_far_from_zero
        };
        if self.around[level].counter.ty == "ptr" {
            address = self.code.get(self.around[level].variable);
        } else if can_index(self, level) {
            self.has("array indexed by a counter");
            let index = self.counter_as(level, "i64");
            let scale = match self.rng.u8(..4) {
                0 => {
                    let input = self.code.get(B);
                    let wide = self.resize(&input, "i32", "i64", "zext");
                    let bits = self.code.value(format!("and i64 {wide}, 3"));
                    self.code.value(format!("sub i64 {bits}, 1"))
                }
                _ => self.pick(&["1", "1", "2", "-1"]).into(),
            };
            indices.push(self.code.value(format!("mul i64 {index}, {scale}")));
        } else {
            let index = self.counter_as(level, "i64");
            indices.push(self.code.value(format!("and i64 {index}, 7")));
        }
        if level > 0 && can_index(self, 0) && self.rng.bool() {
            indices.push(self.counter_as(0, "i64"));
        }
        indices.iter().fold(address, |base, index| {
            self.code.value(format!("getelementptr {flag}i32, ptr {base}, i64 {index}"))
        })
    }
}
