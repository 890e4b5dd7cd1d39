//! The variables of a function that was written in C, and the SSA values that they became.
//!
//! ```text
//! s = 0;                   s  = phi(0, s1)        `s` and `s1` are versions 0 and 1 of one variable
//! … s += a[i]; …           s1 = s + a[i]
//! ```
//!
//! A copy of a value, or a phi that joins its copies, is a new version of the same variable.

use std::sync::Arc;

use super::{Extent, Function, Map, SourceType, SourceTypes, Value};

#[derive(Clone, Debug)]
pub struct SourceVariable {
    pub name: String,
    pub ty: SourceType,
    /// Its address is never taken, so `mem2reg` removes its slot.
    pub is_private: bool,
    /// It is a parameter that was written as an array of this length.
    pub written_length: Option<Extent>,
}

#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub types: Arc<SourceTypes>,
    list: Vec<SourceVariable>,
    /// By the address of its slot, each variable's place in `list`.
    slots: Map<Value, usize>,
    /// The variable that each value is a version of, and which version.
    versions: Map<Value, (usize, u32)>,
    /// By name, since two variables of one name must not be confused either.
    numbering: Map<String, Numbering>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Numbering {
    last: u32,
    is_zero_taken: bool,
}

impl Variables {
    pub fn new(types: Arc<SourceTypes>) -> Self {
        Self { types, ..Self::default() }
    }

    pub fn declare(&mut self, slot: Value, variable: SourceVariable) {
        self.slots.insert(slot, self.list.len());
        self.list.push(variable);
    }

    /// Makes `value` a version of the variable at `slot`, unless it is one of another already.
    /// A value that `deserves_plain_name` is version 0, if no other is.
    pub fn assign(&mut self, slot: Value, value: Value, deserves_plain_name: bool) {
        if let Some(&variable) = self.slots.get(&slot) {
            self.add_version(variable, value, deserves_plain_name);
        }
    }

    fn add_version(&mut self, variable: usize, value: Value, deserves_plain_name: bool) {
        if self.versions.contains_key(&value) {
            return;
        }
        let numbering = self.numbering.entry(self.list[variable].name.clone()).or_default();
        let version = if deserves_plain_name && !numbering.is_zero_taken {
            numbering.is_zero_taken = true;
            0
        } else {
            numbering.last += 1;
            numbering.last
        };
        self.versions.insert(value, (variable, version));
    }

    pub fn at_slot(&self, address: Value) -> Option<&SourceVariable> {
        self.slots.get(&address).map(|&variable| &self.list[variable])
    }

    pub fn holding(&self, value: Value) -> Option<&SourceVariable> {
        self.versions.get(&value).map(|&(variable, _)| &self.list[variable])
    }

    /// The same for all versions of one variable, and for no other value.
    pub fn identity(&self, value: Value) -> Option<usize> {
        self.versions.get(&value).map(|&(variable, _)| variable)
    }

    /// `s`, `s1`, `s2`; or `s_1` where `s1` might be taken for another variable.
    pub fn versioned_name(&self, value: Value) -> Option<String> {
        let &(variable, version) = self.versions.get(&value)?;
        let name = &self.list[variable].name;
        Some(versioned(name, version, |plain| {
            self.list.iter().any(|other| other.name == plain)
                || self.types.globals.contains_key(&super::Name::Text(plain.into()))
        }))
    }

    /// Makes `value` a version of the variable that has this name, if there is one.
    pub fn assign_by_name(&mut self, name: &str, value: Value) {
        if let Some(variable) = self.list.iter().position(|variable| variable.name == name) {
            self.add_version(variable, value, false);
        }
    }
}

pub(super) fn versioned(name: &str, version: u32, is_taken: impl Fn(&str) -> bool) -> String {
    match format!("{name}{version}") {
        _ if version == 0 => name.into(),
        plain if name.ends_with(|letter: char| letter.is_ascii_digit()) || is_taken(&plain) => {
            format!("{name}_{version}")
        }
        plain => plain,
    }
}

impl Function {
    pub fn is_from_c(&self) -> bool {
        self.variables.is_some()
    }

    /// Makes `first` a version of a variable that the source does not have, if this is a function of C.
    pub fn invent_variable(&mut self, name: &str, ty: Option<SourceType>, first: Value) {
        let (Some(variables), Some(ty)) = (&mut self.variables, ty) else { return };
        let variable =
            SourceVariable { name: name.into(), ty, is_private: true, written_length: None };
        variables.list.push(variable);
        variables.add_version(variables.list.len() - 1, first, true);
    }

    /// Makes `value` a version of the variable that `model` is a version, or the slot, of.
    pub fn share_variable(&mut self, value: Value, model: Value) {
        if let Some(debug) = &mut self.debug
            && let Some(variable) = debug.variable(model).map(String::from)
        {
            debug.assign(value, &variable);
        }
        let Some(variables) = &mut self.variables else { return };
        match variables.versions.get(&model) {
            Some(&(variable, _)) => variables.add_version(variable, value, false),
            None => variables.assign(model, value, true),
        }
    }
}
