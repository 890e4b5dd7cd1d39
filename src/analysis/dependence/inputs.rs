//! The run-time values that a caller is free to choose. Only those may be set by a witness.

use super::formula::Formula;
use super::integers::IntType;
use super::model::Model;
use crate::analysis::alias::{Object, derived_from, objects_of};
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::arithmetic::{signed, truncated};
use crate::ir::{
    BinaryOp, Constant, Def, Effects, Function, Inst, Opcode, TypeKind, Value, ValueRange,
};

impl Model<'_> {
    pub fn is_input(&self, value: Value) -> bool {
        let function = self.function;
        let Some(inst) = function.defining_inst(value) else {
            let is_chosen_by_host = matches!(function.constant(value), Some(Constant::Specializable(default)) if !default.is_unknown());
            return function[value].def == Def::Param
                || is_chosen_by_host
                || self.is_pointer(value);
        };
        if self.defines(value) {
            return false;
        }
        match function[inst].opcode {
            // Nothing is asked about where an array lies.
            _ if self.is_pointer(value) => true,
            Opcode::Load => self.loads_what_the_caller_left(inst),
            Opcode::ArrayLength(_) => true,
            Opcode::Call => function.callee(inst).is_some_and(|name| {
                let is_intrinsic = name.to_string().starts_with("llvm.");
                self.environment.declarations.contains_key(name) && !is_intrinsic
            }),
            _ => false,
        }
    }

    pub fn is_pointer(&self, value: Value) -> bool {
        matches!(self.function[value].ty.kind(), TypeKind::Pointer { .. })
    }

    fn loads_what_the_caller_left(&self, load: Inst) -> bool {
        let (function, globals) = (self.function, self.environment.globals);
        let objects = objects_of(function, function.argument(load, 0));
        let is_settled = |object: &Object| match object {
            Object::Global(name) => globals.get(name).is_none_or(|global| {
                let starts_as_written =
                    global.is_constant || global.is_private || function.name.is_spelled("main");
                starts_as_written && !self.environment.is_shader
            }),
            _ => false,
        };
        let is_global = objects.iter().any(|object| matches!(object, Object::Global(_)));
        !objects.iter().any(is_settled)
            && self.stores_before_the_nest(load).next().is_none()
            && !(is_global && self.follows_a_call_that_writes(load))
    }

    /// Those outside the nest that write a value of the loaded type to an object that `load` reads.
    pub(super) fn stores_before_the_nest(&self, load: Inst) -> impl Iterator<Item = Inst> {
        let function = self.function;
        let objects = objects_of(function, function.argument(load, 0));
        let stores_there = move |&inst: &Inst| {
            function[inst].opcode == Opcode::Store
                && function[function.argument(inst, 0)].ty == function[function.result(load)].ty
                && !self.contains(function.block_of(inst))
                && objects_of(function, function.argument(inst, 1))
                    .iter()
                    .any(|object| objects.contains(object))
        };
        function
            .blocks()
            .flat_map(|block| function[block].insts.iter().copied())
            .filter(stores_there)
    }

    /// A function that is only declared could do anything, but one with a body does one thing.
    fn follows_a_call_that_writes(&self, load: Inst) -> bool {
        let (function, home) = (self.function, self.function.block_of(load));
        let is_writing_call = |&inst: &Inst| {
            function[inst].effects.contains(Effects::WRITES)
                && function
                    .callee(inst)
                    .is_some_and(|name| !self.environment.declarations.contains_key(name))
        };
        let dominators = &self.induction.analyses.dominators;
        let mut earlier = dominators.ancestors(home).flat_map(|block| {
            function[block].insts.iter().copied().take_while(move |&inst| inst != load)
        });
        earlier.any(|inst| is_writing_call(&inst))
    }

    /// What more than its type is known of a value that no congruence describes.
    pub(super) fn facts_about_input(&mut self, value: Value, ty: IntType) -> Formula {
        let function = self.function;
        let number = Polynomial::from(Atom::Value { value, is_signed: ty.is_signed });
        if !self.is_input(value) {
            return Formula::all([self.mask_limit(value, &number), Formula::Unknown]);
        }
        let promised = function.param_attributes(value).and_then(|param| param.range);
        let range = promised.or_else(|| function.range_of(value));
        let mut facts = Vec::from_iter(range.map(|range| within(&number, range, ty)));
        // Nothing shows that two loads from one address agree, and nothing that they can differ.
        let earlier = self.loads.iter().take_while(|&&other| other != value);
        if let Some(&other) =
            earlier.into_iter().find(|&&other| look_alike(function, other, value, false))
        {
            let other = Atom::Value { value: other, is_signed: ty.is_signed };
            facts.push(Formula::any([Formula::equal(&number, &other.into()), Formula::Unknown]));
        }
        Formula::all(facts)
    }

    /// `x & 10` is somewhere from 0 to 10.
    fn mask_limit(&self, value: Value, number: &Polynomial) -> Formula {
        let function = self.function;
        let limit = || {
            let inst = function.defining_inst(value)?;
            (function[inst].opcode == Opcode::Binary(BinaryOp::And)).then_some(())?;
            let mask =
                signed(function.int(function.argument(inst, 1))?, self.induction.width(value)?);
            (mask >= 0).then(|| Formula::within(number, &(0..mask + 1)))
        };
        limit().unwrap_or(true.into())
    }

    /// The first load that is sure to give the same as `value`, or else `value`. A front end loads a
    /// uniform, or `matrix->columns`, anew at each mention.
    pub(super) fn first_equal_load(&mut self, value: Value) -> Value {
        let function = self.function;
        let is_load = |inst: Inst| {
            function[inst].opcode == Opcode::Load && function[inst].effects == Effects::READS
        };
        let Some(load) = function.defining_inst(value).filter(|&inst| is_load(inst)) else {
            return value;
        };
        let above =
            function[function.block_of(load)].insts.iter().rev().skip_while(|&&inst| inst != load);
        let unchanged =
            above.take_while(|&&inst| !function[inst].effects.contains(Effects::WRITES));
        let loaded = unchanged.filter(|&&inst| is_load(inst)).map(|&inst| function.result(inst));
        let value = loaded
            .filter(|&other| look_alike(function, other, value, true))
            .last()
            .unwrap_or(value);
        if self.defines(value) {
            return value;
        }
        let is_read_only = |object: &Object| matches!(object, Object::Global(name) if self.environment.globals.get(name).is_some_and(|global| global.is_constant));
        let never_changes =
            objects_of(function, function.argument(load, 0)).iter().all(is_read_only);
        let is_equal = |&&other: &&Value| {
            other == value || never_changes && look_alike(function, other, value, true)
        };
        if let Some(&first) = self.loads.iter().find(is_equal) {
            return first;
        }
        self.loads.push(value);
        value
    }
}

/// A value outside its promised range is poison, and then no defined run depends on it.
fn within(number: &Polynomial, ValueRange(first, end): ValueRange, ty: IntType) -> Formula {
    let read = |bits: u128| {
        if ty.is_signed { signed(bits, ty.bits) } else { truncated(bits, ty.bits) as i128 }
    };
    let (first, last) = (read(first), read(end.wrapping_sub(1)));
    let ends = [Formula::at_most(&first.into(), number), Formula::at_most(number, &last.into())];
    if first <= last { Formula::all(ends) } else { Formula::any(ends) }
}

/// Whether they are one value, or loads from addresses that are spelled alike. With `must_be_sure`,
/// the addresses are equal too.
pub fn look_alike(function: &Function, a: Value, b: Value, must_be_sure: bool) -> bool {
    let address = |loaded: Value| {
        let load =
            function.defining_inst(loaded).filter(|&inst| function[inst].opcode == Opcode::Load)?;
        Some(function.argument(load, 0))
    };
    let Some((mut first, mut second)) = address(a).zip(address(b)) else { return a == b };
    while !function.are_same(first, second) {
        let bases = derived_from(function, first).zip(derived_from(function, second));
        let steps = function.defining_inst(first).zip(function.defining_inst(second));
        let Some((bases, (one, other))) = bases.zip(steps) else {
            return !must_be_sure && look_alike(function, first, second, false);
        };
        let indices = |inst: Inst| function[inst].arguments().skip(1);
        if function[one].opcode != function[other].opcode
            || indices(one).count() != indices(other).count()
            || !indices(one).zip(indices(other)).all(|(a, b)| function.are_same(a, b))
        {
            return false;
        }
        (first, second) = bases;
    }
    function[a].ty == function[b].ty
}
