//! Conversions between types, and from values to operands.

use lang_c::ast::Expression;
use lang_c::span::Node;

use super::Lowering;
use super::operators::Operator;
use super::value::{Operand, Value};
use crate::error::Result;
use crate::lang::c::types::Type;

impl Lowering {
    /// The operand's text. For a struct, that of its address.
    pub(super) fn spell(&mut self, value: &Value) -> String {
        match &value.operand {
            Operand::Truth(bit) => self.body.compute(
                &format!("{}.int", &bit[1..]),
                format!("zext i1 {bit} to {}", value.ty.held()),
            ),
            operand => operand.spell(&value.ty),
        }
    }

    pub(super) fn spell_as(&mut self, value: Value, ty: &Type) -> Result<String> {
        self.convert(value, ty).map(|value| self.spell(&value))
    }

    /// Likewise, but a struct is loaded.
    pub(super) fn spell_whole(&mut self, value: &Value) -> String {
        let text = self.spell(value);
        if !value.ty.is_struct() {
            return text;
        }
        let name = format!("{}.value", value.label.as_deref().unwrap_or("struct"));
        self.body.compute(
            &name,
            format!("load {}, ptr {text}, align {}", value.ty.held(), value.ty.align()),
        )
    }

    pub(super) fn converted(&mut self, expression: &Node<Expression>, ty: &Type) -> Result<Value> {
        let value = self.value(expression)?;
        self.at(expression.span, |this| this.convert_implicitly(value, ty))
    }

    /// As in an assignment.
    pub(super) fn convert_implicitly(&mut self, value: Value, to: &Type) -> Result<Value> {
        let from = &value.ty;
        let needs_cast = from.pointee().is_some() && to.is_integer() && !to.is_bool()
            || from.is_integer() && to.pointee().is_some() && value.as_int() != Some(0);
        match to.is_void() && !from.is_void() {
            true => Err(self.invalid("no value is wanted here")),
            false if needs_cast => Err(self.invalid(format!(
                "this is `{from}`, but `{to}` is wanted; add a cast if that is meant"
            ))),
            false => self.convert(value, to),
        }
    }

    /// As in a cast.
    pub(super) fn convert(&mut self, value: Value, to: &Type) -> Result<Value> {
        let (from, to) = (value.ty.clone(), Type::from(to.kind.clone()));
        let is_pointer = |ty: &Type| ty.pointee().is_some();
        let mixes_kinds = is_pointer(&from) && to.is_float() || from.is_float() && is_pointer(&to);
        let opcode = match (&value.operand, from.bits().cmp(&to.bits())) {
            _ if to.is_void() => return Ok(Value::NOTHING),
            _ if from.is_struct() && from.held() == to.held() => return Ok(value),
            _ if !from.is_scalar() || !to.is_scalar() || mixes_kinds => {
                return Err(self.invalid(format!("this is `{from}`, which cannot become `{to}`")));
            }
            _ if to.is_bool() => return self.truth(value),
            _ if let Some(folded) = fold(&value, &to) => return Ok(folded),
            (Operand::Truth(bit), _) if !to.is_integer() => {
                let text = format!(
                    "{} i1 {bit} to {}",
                    if to.is_float() { "uitofp" } else { "inttoptr" },
                    to.held()
                );
                return Ok(Value::new(to, Operand::Register(self.body.compute("conv", text))));
            }
            (Operand::Register(bit), _) if from.is_bool() => {
                let truth = Value { ty: Type::INT, operand: Operand::Truth(bit.clone()), ..value };
                return self.convert(truth, &to);
            }
            (Operand::Truth(_), _) => return Ok(Value { ty: to, ..value }),
            // Through another type, the array that a pointer came from is measured in other units.
            _ if from.held() == to.held() => {
                return Ok(Value { label: value.label, ..Value::new(to, value.operand) });
            }
            _ if is_pointer(&from) => "ptrtoint",
            _ if is_pointer(&to) && from.bits() < 64 => {
                return self.convert(value, &Type::LONG).and_then(|value| self.convert(value, &to));
            }
            _ if is_pointer(&to) => "inttoptr",
            (_, order) => match (from.is_float(), to.is_float()) {
                (true, true) => {
                    if order.is_lt() {
                        "fpext"
                    } else {
                        "fptrunc"
                    }
                }
                (true, false) => {
                    if to.is_signed() {
                        "fptosi"
                    } else {
                        "fptoui"
                    }
                }
                (false, true) => {
                    if from.is_signed() {
                        "sitofp"
                    } else {
                        "uitofp"
                    }
                }
                (false, false) if order.is_gt() => "trunc",
                (false, false) => {
                    if from.is_signed() {
                        "sext"
                    } else {
                        "zext"
                    }
                }
            },
        };
        let name =
            value.label.as_ref().map_or("conv".into(), |label| format!("{label}.{}", to.held()));
        let text =
            format!("{opcode} {} {} to {}", from.held(), value.operand.spell(&from), to.held());
        Ok(Value {
            label: value.label,
            ..Value::new(to, Operand::Register(self.body.compute(&name, text)))
        })
    }

    /// Whether a scalar is not zero, as a `_Bool`.
    fn truth(&mut self, value: Value) -> Result<Value> {
        Ok(match &value.operand {
            Operand::Int(number) => Value::int(Type::BOOL, (*number != 0).into()),
            Operand::Address { .. } => Value::int(Type::BOOL, 1),
            Operand::Truth(bit) => Value::new(Type::BOOL, Operand::Register(bit.clone())),
            _ if value.ty.is_bool() => value,
            _ => {
                let (start, label, zero) =
                    (self.body.size, value.label.clone(), Value::zero(value.ty.clone()));
                let mut test = self.compare(Operator::NotEqual, value, zero)?;
                self.flag(&test, "written");
                if let Some(label) = label {
                    self.name_after(&mut test, start, |names| {
                        names.unique(&format!("{label}.set"))
                    });
                }
                self.truth(test)?
            }
        })
    }
}

fn fold(value: &Value, to: &Type) -> Option<Value> {
    match value.operand {
        Operand::Int(number) if !to.is_float() => Some(Value::int(to.clone(), number)),
        // By way of a double, it would be rounded twice.
        Operand::Int(number) if to.bits() == 32 => {
            Some(Value::float(to.clone(), (number as f32).into()))
        }
        Operand::Int(number) => Some(Value::float(to.clone(), number as f64)),
        Operand::Float(number) if to.is_float() => Some(Value::float(to.clone(), number)),
        Operand::Float(number) => Some(Value::int(to.clone(), number as i128))
            .filter(|value| !number.is_nan() && value.as_int() == Some(number as i128)),
        _ => None,
    }
}
