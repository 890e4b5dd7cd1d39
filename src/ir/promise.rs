//! Promises, and what a transform must do about them.
//!
//! Much of an IR's annotation tells the compiler something that it may rely on: this sum does not
//! overflow, these iterations are independent. Such a promise is made for the code as it stands, and
//! a transform can make it false. Each language lists its promises in one table of [`Rule`]s.

use super::Map;

/// What a transform does to the instruction or the loop that makes a promise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It is copied, and each copy does a share of its work.
    Copy,
    /// It runs where the program would not have run it.
    Speculate,
    /// It also stands for another, which may have promised less.
    Merge,
    /// Its iterations get other contents, or another order.
    Reorder,
}

/// What becomes of a promise, from the mildest to the most severe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Keep,
    Drop,
    /// It cannot be taken back, so the change is not made.
    Forbid,
}

/// Names, between spaces, and their fates in the order of [`Change`]. A name that ends in `.` stands
/// for all that begin so.
pub type Rule = (&'static str, [Fate; 4]);

pub struct PromiseTable(Map<&'static str, [Fate; 4]>);

impl PromiseTable {
    pub fn new(rules: &[Rule]) -> Self {
        let named = |&(names, fates): &Rule| names.split(' ').map(move |name| (name, fates));
        Self(rules.iter().flat_map(named).collect())
    }

    /// What the table does not know might promise anything about the place where it stood.
    pub fn fate(&self, name: &str, change: Change) -> Fate {
        let families = name.rmatch_indices('.').map(|(dot, _)| &name[..=dot]);
        match std::iter::once(name).chain(families).find_map(|key| self.0.get(key)) {
            Some(fates) => fates[change as usize],
            None if change == Change::Copy => Fate::Keep,
            None => Fate::Drop,
        }
    }

    /// Whether `name` is still promised after all of `changes`.
    pub fn survives(&self, name: &str, mut changes: impl Iterator<Item = Change>) -> bool {
        changes.all(|change| self.fate(name, change) == Fate::Keep)
    }
}
