//! The functions of a program, and the data that they share.

use std::sync::Arc;

use super::{Constant, DataLayout, Function, Map, Name, ParamAttributes, SourceTypes, Type};

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Those that have a body, in source order.
    pub functions: Vec<Function>,
    pub globals: Map<Name, Global>,
    /// The functions that have no body, with what is promised about each argument.
    pub declarations: Map<Name, Vec<ParamAttributes>>,
    pub layout: DataLayout,
    /// The instructions that the core does not model are those of SPIR-V.
    pub is_shader: bool,
    /// A shader's first entry point.
    pub entry: Option<Name>,
    /// What a shader shares with the world outside. Empty for other programs.
    pub ports: Vec<Port>,
    pub source_types: Arc<SourceTypes>,
    /// LLVM IR's variables and functions, in source order.
    pub symbols: Vec<Name>,
    /// The types of LLVM IR's functions.
    pub signatures: Map<Name, Prototype>,
    places: Map<Name, usize>,
}

#[derive(Clone, Debug)]
pub struct Prototype {
    pub result: Type,
    pub is_result_zero_extended: bool,
    pub params: Vec<Type>,
    pub is_variadic: bool,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub ty: Type,
    /// None when another module defines it. For an alias, what it stands for.
    pub initializer: Option<Constant>,
    pub is_constant: bool,
    pub is_alias: bool,
    /// No other global names the same memory.
    pub is_distinct: bool,
    /// Its address may be null.
    pub may_be_missing: bool,
    /// No other module can name it.
    pub is_private: bool,
    /// Each thread has its own.
    pub is_thread_local: bool,
    /// All invocations of a shader that run together read the same from it.
    pub is_uniform: bool,
    /// As a power of two, if the source states it.
    pub alignment: Option<u8>,
}

/// What a function can know about the module around it.
#[derive(Clone, Copy)]
pub struct Environment<'m> {
    pub globals: &'m Map<Name, Global>,
    pub declarations: &'m Map<Name, Vec<ParamAttributes>>,
    pub layout: &'m DataLayout,
    pub is_shader: bool,
}

/// A shader's input, output, uniform or buffer, or one member of a block of them.
#[derive(Clone, Debug)]
pub struct Port {
    pub name: Name,
    pub global: Name,
    pub member: Option<u64>,
    pub ty: Type,
    pub is_input: bool,
    pub is_output: bool,
    pub is_unsigned: bool,
    /// An array that is as long as its buffer.
    pub is_unsized: bool,
}

impl Module {
    pub fn add_function(&mut self, function: Function) {
        self.places.insert(function.name.clone(), self.functions.len());
        self.functions.push(function);
    }

    /// One function, to be edited.
    pub fn open(&mut self, index: usize) -> (&mut Function, Environment<'_>) {
        let Self { functions, globals, declarations, layout, is_shader, .. } = self;
        (
            &mut functions[index],
            Environment { globals, declarations, layout, is_shader: *is_shader },
        )
    }

    #[cfg(feature = "cli")]
    pub fn environment(&self) -> Environment<'_> {
        let Self { globals, declarations, layout, is_shader, .. } = self;
        Environment { globals, declarations, layout, is_shader: *is_shader }
    }

    pub fn port(&self, name: &Name) -> Option<&Port> {
        self.ports.iter().find(|port| port.name == *name)
    }

    pub fn function(&self, name: &Name) -> Option<&Function> {
        self.places.get(name).map(|&index| &self.functions[index])
    }
}
