//! What a compiler's debug information (`-g`) says about a function: its lines, and its variables' names.

use std::num::NonZeroU32;

use super::{Function, Inst, Map, Value};

/// A line of the source that a compiler read, with as much of the column as fits a byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location(NonZeroU32);

impl Location {
    /// Line 0 is no place.
    pub fn new(line: u32, column: u32) -> Option<Self> {
        let packed = NonZeroU32::new(line.checked_mul(256)?)?;
        Some(Self(packed | column.min(255)))
    }

    pub fn line(self) -> u32 {
        self.0.get() / 256
    }
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// The name of the source file.
    pub file: Option<String>,
    /// The variable that each value is a version of, and which version.
    versions: Map<Value, (String, u32)>,
    version_counts: Map<String, u32>,
}

impl DebugInfo {
    /// Makes `value` the next version of `variable`, unless it is a version of one already.
    pub fn assign(&mut self, value: Value, variable: &str) {
        self.versions.entry(value).or_insert_with(|| {
            let count = self.version_counts.entry(variable.into()).or_default();
            *count += 1;
            (variable.into(), *count - 1)
        });
    }

    pub fn variable(&self, value: Value) -> Option<&str> {
        self.versions.get(&value).map(|(variable, _)| variable.as_str())
    }

    /// `s`, `s1`, `s2`; or `s_1` where `s1` might be taken for another variable.
    pub fn versioned_name(&self, value: Value) -> Option<String> {
        let (name, version) = self.versions.get(&value)?;
        Some(super::variables::versioned(name, *version, |plain| {
            self.version_counts.contains_key(plain)
        }))
    }
}

impl Function {
    /// The name that debug information gives `value`.
    pub fn debug_name(&self, value: Value) -> Option<String> {
        self.debug.as_ref()?.versioned_name(value)
    }

    pub fn debug_variable(&self, value: Value) -> Option<&str> {
        self.debug.as_ref()?.variable(value)
    }

    /// A phi that joins versions of one variable is another, even if no record says so.
    pub fn name_phis(&mut self) {
        let Some(mut debug) = self.debug.take() else { return };
        for phi in self.insts().filter(|&inst| self[inst].is_phi()) {
            let inputs = self[phi]
                .inputs()
                .map(|(_, value)| value)
                .filter(|&value| self.constant(value).is_none());
            let mut variables = inputs.map(|value| debug.variable(value));
            let first = variables
                .next()
                .flatten()
                .filter(|&first| variables.all(|other| other == Some(first)));
            if let Some(variable) = first.map(String::from) {
                debug.assign(self.result(phi), &variable);
            }
        }
        self.debug = Some(debug);
    }

    pub fn set_location(&mut self, inst: Inst, location: Option<Location>) {
        self.insts[inst].location = location;
    }
}
