//! Writes integer arithmetic at the end of a block, and folds what is constant.

use crate::analysis::induction::{Atom, Calculator, Polynomial};
use crate::analysis::safety::is_well_defined;
use crate::ir::arithmetic::{self, truncated};
use crate::ir::*;

pub struct Builder<'a> {
    pub function: &'a mut Function,
    language: &'a dyn Language,
    block: Block,
    /// The width in which polynomials are computed.
    pub width: u32,
    /// The program would not have been undefined if an input were poison, so we must not make it so.
    pub must_freeze: bool,
    /// The values that were frozen, and their frozen forms.
    pub frozen: Vec<(Value, Value)>,
    known: Map<(Polynomial, u32), Value>,
    made: Vec<Inst>,
}

impl<'a> Builder<'a> {
    pub fn new(
        function: &'a mut Function,
        language: &'a dyn Language,
        block: Block,
        width: u32,
    ) -> Self {
        Self {
            function,
            language,
            block,
            width,
            must_freeze: true,
            frozen: Vec::new(),
            known: Map::default(),
            made: Vec::new(),
        }
    }

    fn emit(&mut self, name: &str, opcode: Opcode, arguments: &[Value], ty: Type) -> Value {
        let function = &*self.function;
        let is_same = |&&it: &&Inst| {
            let operands = function[it].arguments().zip(arguments);
            function[it].opcode == opcode
                && operands
                    .into_iter()
                    .all(|(a, &b)| function.are_same(a, b) && function[a].ty == function[b].ty)
        };
        if let Some(&earlier) = self.made.iter().find(is_same) {
            return function.result(earlier);
        }
        let result = self.function.create_value_after(&Name::None, name, ty);
        self.define(result, opcode, arguments)
    }

    fn define(&mut self, result: Value, opcode: Opcode, arguments: &[Value]) -> Value {
        let data =
            InstData { result: result.into(), ..InstData::new(opcode).with_arguments(arguments) };
        self.made.push(self.function.insert_inst(
            self.block,
            self.function.end_of(self.block),
            data,
        ));
        result
    }

    fn cast(&mut self, op: CastOp, value: Value, suffix: &str, ty: Type) -> Value {
        let name = self.function[value].name.clone();
        let result = self.function.create_value_after(&name, suffix, ty);
        self.define(result, Opcode::Cast(op), &[value])
    }

    fn bits(&self, value: Value) -> u32 {
        self.function[value].ty.int_bits().unwrap_or(self.width)
    }

    pub fn truth(&mut self, holds: bool) -> Value {
        self.function.create_int(&self.language.int_type(1), holds.into())
    }

    /// `value`, but with poison and `undef` replaced by something fixed.
    pub fn frozen(&mut self, value: Value) -> Value {
        if !self.must_freeze || !self.language.has_poison() || is_well_defined(self.function, value)
        {
            return value;
        }
        self.frozen.iter().find(|it| it.0 == value).map(|it| it.1).unwrap_or_else(|| {
            let result = self.function.create_value_like(value, "frozen");
            self.frozen.push((value, result));
            self.define(result, Opcode::Freeze, &[value])
        })
    }

    /// `value` in the builder's width.
    pub fn resized(&mut self, value: Value, is_signed: bool) -> Value {
        let (ty, from) = (self.language.int_type(self.width), self.bits(value));
        let (op, suffix) = match self.function[value].ty.kind() {
            TypeKind::Pointer { .. } => (CastOp::PointerToInt, "address"),
            _ if from == self.width => return value,
            _ if from > self.width => (CastOp::Truncate, "narrow"),
            _ => (if is_signed { CastOp::SignExtend } else { CastOp::ZeroExtend }, "wide"),
        };
        match self
            .function
            .int(value)
            .and_then(|it| arithmetic::resize(op, Flags::empty(), it, from, self.width))
        {
            Some(bits) => self.function.create_int(&ty, bits),
            None => self.cast(op, value, suffix, ty),
        }
    }

    /// SPIR-V tells signed types from unsigned ones, and some instructions take only the latter.
    pub fn unsigned(&mut self, value: Value) -> Value {
        let ty = self.language.int_type(self.bits(value));
        let is_signed =
            !self.language.has_poison() && self.function[value].ty.spelling() != ty.spelling();
        if is_signed { self.cast(CastOp::Bitcast, value, "unsigned", ty) } else { value }
    }

    pub fn and(&mut self, name: &str, a: Value, b: Value) -> Value {
        self.binary(name, BinaryOp::And, a, b)
    }

    fn atom(&mut self, atom: Atom) -> Value {
        let Atom::Value { value, is_signed } = atom else {
            unreachable!("a counter has no value outside its loop")
        };
        let key = (atom.into(), self.width);
        self.known.get(&key).copied().unwrap_or_else(|| {
            let frozen = self.frozen(value);
            let resized = self.resized(frozen, is_signed);
            self.known.insert(key, resized);
            resized
        })
    }
}

impl Calculator for Builder<'_> {
    type Number = Value;

    fn number(&mut self, number: i128) -> Value {
        self.function.create_int(&self.language.int_type(self.width), number as u128)
    }

    fn polynomial(&mut self, name: &str, polynomial: &Polynomial) -> Value {
        let key = (polynomial.clone(), self.width);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut terms: Vec<_> = polynomial.terms().collect();
        terms.sort_by_key(|&(product, factor)| (factor < 0, product.is_empty()));
        let mut sum = self.number(0);
        for (index, &(product, factor)) in terms.iter().enumerate() {
            let mut term = self.number(factor.wrapping_abs());
            for &atom in product {
                let atom = self.atom(atom);
                term = self.binary(
                    if terms.len() == 1 && factor > 0 { name } else { "term" },
                    BinaryOp::Mul,
                    atom,
                    term,
                );
            }
            let op = if factor < 0 { BinaryOp::Sub } else { BinaryOp::Add };
            sum = self.binary(if index + 1 == terms.len() { name } else { "part" }, op, sum, term);
        }
        self.known.insert(key, sum);
        sum
    }

    fn binary(&mut self, name: &str, op: BinaryOp, mut a: Value, mut b: Value) -> Value {
        let width = self.bits(a);
        let ty = self.language.int_type(width);
        match (self.function.int(a), self.function.int(b)) {
            (Some(a), Some(b))
                if let Some(bits) = arithmetic::binary(op, Flags::empty(), a, b, width) =>
            {
                return self.function.create_int(&ty, bits);
            }
            (_, Some(bits)) if arithmetic::is_neutral(op, bits, width) => return a,
            (Some(bits), _)
                if arithmetic::commutes(op) && arithmetic::is_neutral(op, bits, width) =>
            {
                return b;
            }
            _ => {}
        }
        if arithmetic::divides(op) {
            (a, b) = (self.unsigned(a), self.unsigned(b));
        }
        self.emit(name, Opcode::Binary(op), &[a, b], ty)
    }

    fn compare(&mut self, name: &str, predicate: Predicate, a: Value, b: Value) -> Value {
        let width = self.bits(a);
        match (self.function.int(a), self.function.int(b).map(|it| truncated(it, width))) {
            (Some(a), Some(b)) => {
                self.truth(arithmetic::compare(predicate, Flags::empty(), a, b, width) == Some(1))
            }
            (_, Some(0)) if predicate == Predicate::AT_LEAST => self.truth(true),
            _ => self.emit(name, Opcode::Compare(predicate), &[a, b], self.language.int_type(1)),
        }
    }

    fn select(&mut self, name: &str, condition: Value, yes: Value, no: Value) -> Value {
        match self.function.int(condition) {
            Some(bits) => [no, yes][bits as usize],
            None => {
                let arguments = [condition, self.unsigned(yes), self.unsigned(no)];
                self.emit(name, Opcode::Select, &arguments, self.language.int_type(self.bits(yes)))
            }
        }
    }
}
