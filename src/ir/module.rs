//! The functions of a program, and the data that they share.

use super::{Constant, DataLayout, Function, Map, Name, Promises, Type};

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Those that have a body, in source order.
    pub functions: Vec<Function>,
    pub globals: Map<Name, Global>,
    /// The functions that have no body, with what is promised about each argument.
    pub declarations: Map<Name, Vec<Promises>>,
    pub layout: DataLayout,
    places: Map<Name, usize>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub ty: Type,
    /// None when another module defines it. For an alias, what it stands for.
    pub initializer: Option<Constant>,
    pub is_constant: bool,
    pub is_alias: bool,
}

impl Module {
    pub fn add_function(&mut self, function: Function) {
        self.places.insert(function.name.clone(), self.functions.len());
        self.functions.push(function);
    }

    pub fn function(&self, name: &Name) -> Option<&Function> {
        self.places.get(name).map(|&index| &self.functions[index])
    }
}
