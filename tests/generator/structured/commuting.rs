//! Loops whose iterations can often run in any order.

use super::counter::{Behaviour, Counter};
use super::{SUMS, Writer};

impl Writer<'_> {
    /// Only an integer that goes through a range by a constant step can be reordered.
    pub fn mostly_plain_counter(&mut self) -> (Counter, Behaviour) {
        loop {
            let (counter, behaviour) = Counter::new(self.rng, 10);
            let wraps = match counter.predicate.starts_with('u') {
                true => behaviour.wraps_unsigned,
                false => behaviour.wraps_signed,
            };
            let is_plain = counter.ty != "ptr" && counter.step.factor == 0 && !wraps;
            if is_plain && counter.predicate != "eq" || self.one_in(8) {
                return (counter, behaviour);
            }
        }
    }

    /// Two loops that count alike.
    pub fn twin_loops(&mut self) {
        self.loops_left = 0;
        let (counter, behaviour) = self.mostly_plain_counter();
        self.loop_on(counter.clone(), behaviour.clone());
        self.loop_on(counter, behaviour);
    }

    /// Which iterations ran shows in the sums, and their order does not.
    pub fn commuting_body(&mut self) {
        if self.loops_left > 0 {
            return self.counted_loop();
        }
        let mut hash = String::from("1");
        for level in 0..self.around.len() {
            let counter = self.counter_as(level, "i32");
            hash = self.mix(&hash, &counter);
        }
        for _ in 0..self.rng.u8(1..=3) {
            match self.rng.u8(..7) {
                // These may forbid a new order, which must then be noticed.
                0 | 1 => {
                    let address = self.moving_address();
                    self.code.emit(format!("store i32 {hash}, ptr {address}"));
                }
                2..5 => {
                    let address = self.moving_address();
                    let loaded = self.code.value(format!("load i32, ptr {address}"));
                    let term = self.mix(&hash, &loaded);
                    self.add_to_a_sum(&term);
                }
                _ => self.add_to_a_sum(&hash),
            }
        }
    }

    fn mix(&mut self, hash: &str, value: &str) -> String {
        let odd = self.rng.u32(1..5000) * 2 + 1;
        let joined = self.code.value(format!("xor i32 {hash}, {value}"));
        self.code.value(format!("mul i32 {joined}, {odd}"))
    }

    fn add_to_a_sum(&mut self, term: &str) {
        let sum = self.pick(&SUMS);
        let old = self.code.get(sum);
        let new = self.code.value(format!("add i32 {old}, {term}"));
        self.code.set(sum, new);
    }
}
