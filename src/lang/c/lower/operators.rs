//! Arithmetic and comparisons on values.

use std::cmp::Ordering;

use lang_c::ast::BinaryOperator;

use super::Lowering;
use super::value::{Operand, Value};
use crate::error::{Error, Result};
use crate::lang::c::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

use Operator::*;

/// For an assignment, the operator that it applies first, if any.
pub fn assignment_operator(operator: &BinaryOperator) -> Option<Option<Operator>> {
    use BinaryOperator as It;
    Some(Some(match operator {
        It::Assign => return Some(None),
        It::AssignPlus => Add,
        It::AssignMinus => Subtract,
        It::AssignMultiply => Multiply,
        It::AssignDivide => Divide,
        It::AssignModulo => Remainder,
        It::AssignShiftLeft => ShiftLeft,
        It::AssignShiftRight => ShiftRight,
        It::AssignBitwiseAnd => And,
        It::AssignBitwiseOr => Or,
        It::AssignBitwiseXor => Xor,
        _ => return None,
    }))
}

/// None for those that do more than compute a value from two others.
pub fn plain_operator(operator: &BinaryOperator) -> Option<Operator> {
    use BinaryOperator as It;
    Some(match operator {
        It::Plus => Add,
        It::Minus => Subtract,
        It::Multiply => Multiply,
        It::Divide => Divide,
        It::Modulo => Remainder,
        It::ShiftLeft => ShiftLeft,
        It::ShiftRight => ShiftRight,
        It::BitwiseAnd => And,
        It::BitwiseOr => Or,
        It::BitwiseXor => Xor,
        It::Less => Less,
        It::LessOrEqual => LessOrEqual,
        It::Greater => Greater,
        It::GreaterOrEqual => GreaterOrEqual,
        It::Equals => Equal,
        It::NotEquals => NotEqual,
        _ => return None,
    })
}

impl Operator {
    /// The result's name, and LLVM's spelling for signed, unsigned and floating operands.
    fn spellings(self) -> (&'static str, [&'static str; 3]) {
        match self {
            Add => ("add", ["add nsw", "add", "fadd"]),
            Subtract => ("sub", ["sub nsw", "sub", "fsub"]),
            Multiply => ("mul", ["mul nsw", "mul", "fmul"]),
            Divide => ("div", ["sdiv", "udiv", "fdiv"]),
            Remainder => ("rem", ["srem", "urem", ""]),
            ShiftLeft => ("shl", ["shl", "shl", ""]),
            ShiftRight => ("shr", ["ashr", "lshr", ""]),
            And => ("and", ["and", "and", ""]),
            Or => ("or", ["or", "or", ""]),
            Xor => ("xor", ["xor", "xor", ""]),
            Less => ("cmp", ["icmp slt", "icmp ult", "fcmp olt"]),
            LessOrEqual => ("cmp", ["icmp sle", "icmp ule", "fcmp ole"]),
            Greater => ("cmp", ["icmp sgt", "icmp ugt", "fcmp ogt"]),
            GreaterOrEqual => ("cmp", ["icmp sge", "icmp uge", "fcmp oge"]),
            Equal => ("cmp", ["icmp eq", "icmp eq", "fcmp oeq"]),
            NotEqual => ("cmp", ["icmp ne", "icmp ne", "fcmp une"]),
        }
    }

    /// None unless it is a comparison. NaN has no order.
    fn accepts(self, order: Option<Ordering>) -> Option<bool> {
        Some(order.map_or(
            self == NotEqual,
            match self {
                Less => Ordering::is_lt,
                LessOrEqual => Ordering::is_le,
                Greater => Ordering::is_gt,
                GreaterOrEqual => Ordering::is_ge,
                Equal => Ordering::is_eq,
                NotEqual => Ordering::is_ne,
                _ => return None,
            },
        ))
    }

    /// None if the operands are not constants, or if C leaves the result undefined.
    fn fold(self, a: &Value, b: &Value) -> Option<Value> {
        let ty = a.ty.clone();
        let can_shift = |by: i128| (0..ty.bits().into()).contains(&by);
        Some(match (&a.operand, &b.operand) {
            (&Operand::Int(a), &Operand::Int(b)) => Value::int(
                ty.clone(),
                match self {
                    Add => a + b,
                    Subtract => a - b,
                    Multiply => a.wrapping_mul(b),
                    Divide => a.checked_div(b)?,
                    Remainder => a.checked_rem(b)?,
                    ShiftLeft if can_shift(b) => a << b,
                    ShiftRight if can_shift(b) => a >> b,
                    And => a & b,
                    Or => a | b,
                    Xor => a ^ b,
                    _ => return None,
                },
            ),
            // A double has so many bits to spare that rounding twice gives a float's own result.
            (Operand::Float(a), Operand::Float(b)) => Value::float(
                ty,
                match self {
                    Add => a + b,
                    Subtract => a - b,
                    Multiply => a * b,
                    Divide => a / b,
                    _ => return None,
                },
            ),
            _ => return None,
        })
    }
}

impl Lowering {
    pub(super) fn operate(&mut self, operator: Operator, a: Value, b: Value) -> Result<Value> {
        let ty = match (operator, a.ty.pointee(), b.ty.pointee()) {
            _ if operator.accepts(None).is_some() => return self.compare(operator, a, b),
            (Add, Some(_), None) if b.ty.is_integer() => return self.advance(a, b, "ptr"),
            (Add, None, Some(_)) if a.ty.is_integer() => return self.advance(b, a, "ptr"),
            (Subtract, Some(_), None) if b.ty.is_integer() => {
                let distance = self.convert(b, &Type::LONG)?;
                let back = self.operate(Subtract, Value::zero(Type::LONG), distance)?;
                return self.advance(a, back, "ptr");
            }
            (Subtract, Some(_), Some(_)) => return self.distance(a, b),
            (ShiftLeft | ShiftRight, ..) if a.ty.is_integer() && b.ty.is_integer() => {
                a.ty.promoted()
            }
            _ if a.ty.is_integer() && b.ty.is_integer() => a.ty.common(&b.ty),
            (Add | Subtract | Multiply | Divide, ..)
                if a.ty.is_arithmetic() && b.ty.is_arithmetic() =>
            {
                a.ty.common(&b.ty)
            }
            _ => return Err(self.mismatch(&a, &b)),
        };
        let (a, b) = (self.convert(a, &ty)?, self.convert(b, &ty)?);
        if let Some(folded) = operator.fold(&a, &b) {
            return Ok(folded);
        }
        let is_bitwise = matches!(operator, And | Or | Xor);
        let operand = match (&a.operand, &b.operand) {
            (Operand::Truth(a), Operand::Truth(b)) if is_bitwise => {
                let [a, b] = [a, b]
                    .map(|register| Value::new(Type::BOOL, Operand::Register(register.clone())));
                Operand::Truth(self.instruction(operator, &a, &b))
            }
            _ => Operand::Register(self.instruction(operator, &a, &b)),
        };
        Ok(Value::new(ty, operand))
    }

    pub(super) fn compare(&mut self, operator: Operator, a: Value, b: Value) -> Result<Value> {
        let is_pointer = |value: &Value| value.ty.pointee().is_some() || value.as_int() == Some(0);
        let ty = match a.ty.is_arithmetic() && b.ty.is_arithmetic() {
            true => a.ty.common(&b.ty),
            false if is_pointer(&a) && is_pointer(&b) => Type::VOID.pointer(),
            false => return Err(self.mismatch(&a, &b)),
        };
        let (a, b) = (self.convert(a, &ty)?, self.convert(b, &ty)?);
        let order = match (&a.operand, &b.operand) {
            (Operand::Int(a), Operand::Int(b)) => Some(a.cmp(b)),
            (Operand::Float(a), Operand::Float(b)) => a.partial_cmp(b),
            _ => {
                return Ok(Value::new(
                    Type::INT,
                    Operand::Truth(self.instruction(operator, &a, &b)),
                ));
            }
        };
        Ok(Value::int(Type::INT, (operator.accepts(order) == Some(true)).into()))
    }

    fn instruction(&mut self, operator: Operator, a: &Value, b: &Value) -> String {
        let (name, spellings) = operator.spellings();
        let [signed, unsigned, float] = spellings;
        let opcode = if a.ty.is_float() {
            float
        } else if a.ty.is_signed() {
            signed
        } else {
            unsigned
        };
        let text = format!("{opcode} {} {}, {}", a.ty.held(), self.spell(a), self.spell(b));
        let register = self.body.compute(name, text);
        if operator == ShiftLeft && a.ty.is_signed() {
            self.body.flag(&register, "written");
        }
        register
    }

    /// See [`Flags::AS_WRITTEN`](crate::ir::Flags) and `IN_ROW`.
    pub(super) fn flag(&mut self, value: &Value, flag: &str) {
        if let Operand::Register(register) | Operand::Truth(register) = &value.operand {
            self.body.flag(register, flag);
        }
    }

    fn mismatch(&self, a: &Value, b: &Value) -> Error {
        self.invalid(format!("this operator does not take `{}` and `{}`", a.ty, b.ty))
    }

    fn distance(&mut self, a: Value, b: Value) -> Result<Value> {
        let pointee = a.ty.pointee().filter(|ty| !ty.is_void()).cloned().unwrap_or(Type::CHAR);
        let (a, b) = (self.convert(a, &Type::SIZE)?, self.convert(b, &Type::SIZE)?);
        let bytes = self.operate(Subtract, a, b)?;
        self.flag(&bytes, "written");
        let bytes = self.convert(bytes, &Type::LONG)?;
        match self.size_in_bytes(&pointee).and_then(|value| self.convert(value, &Type::LONG))? {
            size if size.as_int() == Some(1) => Ok(bytes),
            size => self.operate(Divide, bytes, size),
        }
    }
}
