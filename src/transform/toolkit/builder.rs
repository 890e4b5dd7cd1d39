//! Writes instructions at the end of a block, as LLVM's IRBuilder does. What can be simplified, or has
//! just been written, is not written.

use super::simplify::simplify;
use crate::analysis::induction::{Atom, Calculator, Polynomial};
use crate::analysis::safety::is_well_defined;
use crate::ir::{
    BinaryOp, Block, CastOp, Flags, Function, Inst, InstData, Map, Name, Opcode, Predicate, Rules,
    Type, TypeKind, Value, arithmetic,
};
use crate::sort::Sort;

pub struct Builder<'a> {
    pub function: &'a mut Function,
    rules: &'a dyn Rules,
    block: Block,
    /// The width in which polynomials are computed.
    pub width: u32,
    /// The program would not have been undefined if an input were poison, so we must not make it so.
    pub must_freeze: bool,
    pub frozen: Vec<Frozen>,
    /// By polynomial and width.
    computed: Map<(Polynomial, u32), Value>,
    written: Vec<Inst>,
}

/// A `freeze` that the builder has written.
#[derive(Clone, Copy)]
pub struct Frozen {
    pub operand: Value,
    pub result: Value,
}

impl<'a> Builder<'a> {
    pub fn new(function: &'a mut Function, rules: &'a dyn Rules, block: Block, width: u32) -> Self {
        Self {
            function,
            rules,
            block,
            width,
            must_freeze: true,
            frozen: Vec::new(),
            computed: Map::default(),
            written: Vec::new(),
        }
    }

    /// Any instruction that has a result, such as a load or a float sum. It is to be called `name`.
    pub fn instruction(
        &mut self,
        name: &str,
        opcode: Opcode,
        arguments: &[Value],
        ty: Type,
    ) -> Value {
        self.simplified(name, InstData::new(opcode).with_arguments(arguments), ty)
    }

    /// Its result is used only where it has not wrapped around. `promise` says so, if the language can.
    pub fn exact_binary(
        &mut self,
        name: &str,
        op: BinaryOp,
        left: Value,
        right: Value,
        promise: Flags,
    ) -> Value {
        let ty = self.rules.int_type(self.width_of(left));
        self.promising(name, Opcode::Binary(op), &[left, right], ty, promise)
    }

    /// Like `instruction`, with flags if the language has them.
    pub fn promising(
        &mut self,
        name: &str,
        opcode: Opcode,
        arguments: &[Value],
        ty: Type,
        promise: Flags,
    ) -> Value {
        let mut data = InstData::new(opcode).with_arguments(arguments);
        if self.rules.has_poison() {
            data.flags = promise;
        }
        self.simplified(name, data, ty)
    }

    fn simplified(&mut self, name: &str, data: InstData, ty: Type) -> Value {
        if !self.would_drop_a_value(&data)
            && let Some(value) = simplify(self.function, &data, &ty)
        {
            return value;
        }
        let data = self.with_unsigned_operands(data);
        if let Some(earlier) = self.find_written(&data, &ty) {
            return earlier;
        }
        let result = self.function.create_value_after(&Name::None, name, ty);
        self.write(result, data)
    }

    /// `x & false` is written out, so that the steps after it have a condition to name. `cleanup` folds it.
    fn would_drop_a_value(&self, data: &InstData) -> bool {
        let numbers = || data.arguments().filter_map(|value| self.function.int(value));
        match data.opcode {
            Opcode::Binary(op) if numbers().count() == 1 => {
                let width = self.width_of(data.operands[0].value);
                !numbers().any(|bits| arithmetic::is_neutral(op, bits, width))
            }
            _ => false,
        }
    }

    fn with_unsigned_operands(&mut self, mut data: InstData) -> InstData {
        let slots = match data.opcode {
            Opcode::Binary(op) if arithmetic::divides(op) => 0..2,
            Opcode::Select if self.function[data.operands[1].value].ty.int_bits().is_some() => 1..3,
            _ => return data,
        };
        for operand in &mut data.operands[slots] {
            operand.value = self.unsigned(operand.value);
        }
        data
    }

    fn find_written(&self, data: &InstData, ty: &Type) -> Option<Value> {
        let function = &*self.function;
        let is_same = |&&inst: &&Inst| {
            let earlier = &function[inst];
            earlier.opcode == data.opcode
                && earlier.flags == data.flags
                && earlier.effects.is_empty()
                && function[function.result(inst)].ty == *ty
                && earlier.operands.len() == data.operands.len()
                && earlier.arguments().zip(data.arguments()).all(|(a, b)| function.are_same(a, b))
        };
        self.written.iter().find(is_same).map(|&inst| function.result(inst))
    }

    fn write(&mut self, result: Value, data: InstData) -> Value {
        let inst = self.function.insert_before_end(self.block, data.with_result(result));
        self.written.push(inst);
        result
    }

    /// The result is named after the operand.
    fn cast(&mut self, op: CastOp, value: Value, suffix: &str, ty: Type) -> Value {
        let data = InstData::new(Opcode::Cast(op)).with_arguments(&[value]);
        let is_alike = |&earlier: &Value| self.function[earlier].ty.is_spelled_like(&ty);
        if let Some(earlier) = self.find_written(&data, &ty).filter(is_alike) {
            return earlier;
        }
        let name = self.function[value].name.clone();
        let result = self.function.create_value_after(&name, suffix, ty);
        self.write(result, data)
    }

    fn width_of(&self, value: Value) -> u32 {
        self.function[value].ty.int_bits().unwrap_or(self.width)
    }

    pub fn truth(&mut self, holds: bool) -> Value {
        self.function.int_constant(&self.rules.int_type(1), holds.into())
    }

    /// `value`, but with poison and `undef` replaced by something fixed.
    pub fn freeze(&mut self, value: Value) -> Value {
        if !self.must_freeze || !self.rules.has_poison() || is_well_defined(self.function, value) {
            return value;
        }
        if let Some(earlier) = self.frozen.iter().find(|frozen| frozen.operand == value) {
            return earlier.result;
        }
        let result = self.function.create_value_like(value, "frozen");
        self.frozen.push(Frozen { operand: value, result });
        self.write(result, InstData::new(Opcode::Freeze).with_arguments(&[value]))
    }

    /// `value` in the builder's width.
    pub fn resize(&mut self, value: Value, is_signed: bool) -> Value {
        let (ty, from) = (self.rules.int_type(self.width), self.width_of(value));
        let (op, suffix) = match self.function[value].ty.kind() {
            TypeKind::Pointer { .. } => (CastOp::PointerToInt, "address"),
            _ if from == self.width => return value,
            _ if from > self.width => (CastOp::Truncate, "narrow"),
            _ if is_signed => (CastOp::SignExtend, "wide"),
            _ => (CastOp::ZeroExtend, "wide"),
        };
        let cast = InstData::new(Opcode::Cast(op)).with_arguments(&[value]);
        simplify(self.function, &cast, &ty).unwrap_or_else(|| self.cast(op, value, suffix, ty))
    }

    /// SPIR-V tells signed types from unsigned ones, and some instructions take only the latter.
    pub fn unsigned(&mut self, value: Value) -> Value {
        let ty = self.rules.int_type(self.width_of(value));
        if self.rules.has_poison() || self.function[value].ty.spelling() == ty.spelling() {
            return value;
        }
        self.cast(CastOp::Bitcast, value, "unsigned", ty)
    }

    /// `value`, for a use that wants its type spelled as `ty` is.
    pub fn spelled_as(&mut self, value: Value, ty: &Type) -> Value {
        match self.function.int(value) {
            _ if self.function[value].ty.is_spelled_like(ty) => value,
            Some(bits) => self.function.int_constant(ty, bits),
            None => self.cast(CastOp::Bitcast, value, "typed", ty.clone()),
        }
    }

    pub fn and(&mut self, name: &str, left: Value, right: Value) -> Value {
        self.binary(name, BinaryOp::And, left, right)
    }

    /// True if all of `conditions` are. The last instruction is called `name`.
    pub fn all(&mut self, name: &str, conditions: &[Value]) -> Value {
        let mut all = self.truth(true);
        for (index, &condition) in conditions.iter().enumerate() {
            let is_last = index + 1 == conditions.len();
            all = self.and(if is_last { name } else { "both" }, all, condition);
        }
        all
    }

    fn atom(&mut self, atom: Atom) -> Value {
        let Atom::Value { value, is_signed } = atom else {
            unreachable!("a counter has no value outside its loop")
        };
        let key = (atom.into(), self.width);
        if let Some(&known) = self.computed.get(&key) {
            return known;
        }
        let frozen = self.freeze(value);
        let resized = self.resize(frozen, is_signed);
        self.computed.insert(key, resized);
        resized
    }
}

impl Calculator for Builder<'_> {
    type Number = Value;

    fn number(&mut self, number: i128) -> Value {
        self.function.int_constant(&self.rules.int_type(self.width), number as u128)
    }

    fn polynomial(&mut self, name: &str, polynomial: &Polynomial) -> Value {
        let key = (polynomial.clone(), self.width);
        if let Some(&known) = self.computed.get(&key) {
            return known;
        }
        // What is added comes first, and a constant last, as a person would write it.
        let mut terms: Vec<_> = polynomial.terms().collect();
        terms.order_by_key(|&(product, factor)| (factor < 0, product.is_empty()));
        let mut sum = self.number(0);
        for (index, &(product, factor)) in terms.iter().enumerate() {
            let term_name = if terms.len() == 1 && factor > 0 { name } else { "term" };
            let mut term = self.number(factor.wrapping_abs());
            for &atom in product {
                let atom = self.atom(atom);
                term = self.binary(term_name, BinaryOp::Mul, atom, term);
            }
            let op = if factor < 0 { BinaryOp::Sub } else { BinaryOp::Add };
            sum = self.binary(if index + 1 == terms.len() { name } else { "part" }, op, sum, term);
        }
        self.computed.insert(key, sum);
        sum
    }

    fn binary(&mut self, name: &str, op: BinaryOp, left: Value, right: Value) -> Value {
        let ty = self.rules.int_type(self.width_of(left));
        self.instruction(name, Opcode::Binary(op), &[left, right], ty)
    }

    fn compare(&mut self, name: &str, predicate: Predicate, left: Value, right: Value) -> Value {
        if predicate == Predicate::AT_LEAST && self.function.int(right) == Some(0) {
            return self.truth(true);
        }
        self.instruction(name, Opcode::Compare(predicate), &[left, right], self.rules.int_type(1))
    }

    fn select(&mut self, name: &str, condition: Value, yes: Value, no: Value) -> Value {
        let ty = self.rules.int_type(self.width_of(yes));
        self.instruction(name, Opcode::Select, &[condition, yes, no], ty)
    }
}
