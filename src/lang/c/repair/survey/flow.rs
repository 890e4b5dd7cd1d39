//! Tells a fragment's inputs and results from its temporaries, by definite assignment: a variable is an input
//! unless every path sets it before reading it.
//!
//! ```text
//! for (i = 0; i < n; i++) { t = a[i]; s += t * t; }    →    n, s: inputs    s: a result    i, t: neither
//! ```

use super::Survey;
use crate::ir::Set;

#[derive(Clone, Copy)]
struct Assignment {
    is_in_loop: bool,
    /// How many labels had been met. A later one may be reached without passing this assignment.
    labels: usize,
}

#[derive(Default)]
pub struct Usage {
    pub is_mentioned: bool,
    /// It may be read before it is set.
    pub is_input: bool,
    /// By more than a constant initializer.
    pub is_written: bool,
    pub is_set_at_end: bool,
    pub is_measured: bool,
    /// It is called with an argument that has a side effect.
    pub has_impure_argument: bool,
    /// By something other than its own update.
    is_read: bool,
    is_written_in_loop: bool,
    /// In a loop, by more than a constant step or a `for`'s third clause.
    is_computed: bool,
    /// A loop reads a value of it that is from before the loop or from an earlier iteration.
    is_carried: bool,
    ends_in_write: bool,
    ends_in_loop: bool,
    assignment: Option<Assignment>,
}

impl Usage {
    /// Whether its last value may be what the code is there for.
    pub fn is_left_over(&self) -> bool {
        let is_accumulated = self.is_carried && self.is_written_in_loop && self.ends_in_loop;
        self.is_written && (self.ends_in_write || is_accumulated)
    }

    /// Whether it only keeps the loop's place, as a counter or a walking pointer does.
    pub fn is_cursor(&self, is_pointer: bool) -> bool {
        self.is_read && self.is_written_in_loop && (is_pointer || !self.is_computed)
    }
}

#[derive(Default)]
pub struct Flow {
    pub loops: usize,
    pub labels: usize,
    pub is_in_step: bool,
    /// Each name that was set, with what held before. Leaving a branch takes these back.
    log: Vec<(usize, Option<Assignment>)>,
}

impl Flow {
    /// A `goto` may make a loop of whatever follows a label.
    fn is_in_loop(&self) -> bool {
        self.loops > 0 || self.labels > 0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Step,
    Other,
}

impl Survey {
    fn assignment(&self, name: usize) -> Option<Assignment> {
        self.names[name].usage.assignment.filter(|assignment| assignment.labels == self.flow.labels)
    }

    /// As `s += x` reads `s`.
    pub(super) fn read_for_update(&mut self, name: usize) {
        let (assignment, is_in_loop) = (self.assignment(name), self.flow.is_in_loop());
        let usage = &mut self.names[name].usage;
        usage.is_input |= assignment.is_none();
        usage.is_carried |=
            is_in_loop && !assignment.is_some_and(|assignment| assignment.is_in_loop);
        (usage.ends_in_write, usage.ends_in_loop) = (false, is_in_loop);
    }

    pub(super) fn read(&mut self, name: usize) {
        self.read_for_update(name);
        self.note_value_used(name);
    }

    pub(super) fn note_value_used(&mut self, name: usize) {
        self.names[name].usage.is_read = true;
    }

    pub(super) fn update(&mut self, name: usize, change: Change) {
        let is_in_loop = self.flow.is_in_loop();
        // A `for` sets its counter plainly, and may stand in another loop.
        let is_computed = is_in_loop && change == Change::Other && !self.flow.is_in_step;
        let usage = &mut self.names[name].usage;
        (usage.is_written, usage.ends_in_write) = (true, true);
        usage.is_written_in_loop |= is_in_loop;
        usage.is_computed |= is_computed;
        self.effects += 1;
    }

    /// From here on it has a value.
    pub(super) fn set(&mut self, name: usize) {
        let assignment =
            Assignment { is_in_loop: self.flow.is_in_loop(), labels: self.flow.labels };
        let earlier = self.names[name].usage.assignment.replace(assignment);
        self.flow.log.push((name, earlier));
    }

    /// Walks code that may not run. Returns the names that it sets.
    pub(super) fn perhaps(&mut self, work: impl FnOnce(&mut Self)) -> Set<usize> {
        let mark = self.flow.log.len();
        work(self);
        let undone = self.flow.log.split_off(mark);
        let set = undone
            .iter()
            .map(|&(name, _)| name)
            .filter(|&name| self.assignment(name).is_some())
            .collect();
        for (name, earlier) in undone.into_iter().rev() {
            self.names[name].usage.assignment = earlier;
        }
        set
    }

    /// The function's names start at `first`.
    pub(super) fn end_flow(&mut self, first: usize) {
        for name in first..self.names.len() {
            self.names[name].usage.is_set_at_end = self.assignment(name).is_some();
        }
        self.flow = Flow::default();
    }
}
