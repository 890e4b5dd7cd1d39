//! The body of a loop in a nest that can often be jammed.

use super::{SUMS, Writer};

impl Writer<'_> {
    /// `counter` is the loop's own, as an `i32`.
    pub fn separable_body(&mut self, counter: &str) {
        let is_outermost = self.around.len() == 1;
        if is_outermost {
            SUMS.iter().for_each(|&sum| self.code.set(sum, counter.into()));
        }
        self.absorb(counter);
        self.separable_statements();
        while self.loops_left > 0 && (is_outermost || self.rng.bool()) {
            self.counted_loop();
            self.separable_statements();
        }
        if is_outermost {
            self.publish_sums();
        }
    }

    fn separable_statements(&mut self) {
        for _ in 0..self.rng.u8(..3) {
            match self.rng.u8(..12) {
                // Most of these forbid jamming, which must then be noticed.
                0 => self.copy_element(),
                1..6 => self.read_element(),
                _ => {
                    let condition = self.condition();
                    self.choose(&condition, Self::read_element, None);
                }
            }
        }
    }

    fn read_element(&mut self) {
        let address = self.moving_address();
        self.absorb_load(&address);
    }

    /// Nothing else in the nest touches `%r`, and the order of the outer iterations shows in it.
    fn publish_sums(&mut self) {
        let mut hash = self.code.value("load i32, ptr %r".into());
        for sum in SUMS.map(|variable| self.code.get(variable)) {
            let scaled = self.code.value(format!("mul i32 {hash}, 31"));
            hash = self.code.value(format!("add i32 {scaled}, {sum}"));
        }
        self.code.emit(format!("store i32 {hash}, ptr %r"));
    }
}
