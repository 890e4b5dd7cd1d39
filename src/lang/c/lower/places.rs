//! Objects in memory: finding them, reading them and writing them.

use lang_c::ast::*;
use lang_c::span::Node;

use super::builtins::copying_intrinsic;
use super::operators::Operator;
use super::value::{Operand, Place, Subscript, Value};
use super::{Binding, Lowering, range};
use crate::error::{Error, Result, suggestion};
use crate::lang::c::types::{Kind, Length, Type};

const LONGEST_LABEL: usize = 24;

fn joined(whole: &Option<String>, part: &str) -> Option<String> {
    whole
        .as_ref()
        .map(|whole| format!("{whole}.{part}"))
        .filter(|label| label.len() <= LONGEST_LABEL)
}

fn is_size(ty: &Type) -> bool {
    ty.is_integer() && !ty.is_signed() && ty.bits() == 64
}

impl Lowering {
    /// None if the expression is only a value. Then nothing has been lowered.
    pub(super) fn place_if_any(&mut self, expression: &Node<Expression>) -> Result<Option<Place>> {
        self.at(expression.span, |this| {
            Ok(Some(match &expression.node {
                Expression::Identifier(name) => match this.look_up(&name.node.name)? {
                    Binding::Local(place) => place,
                    Binding::Global(symbol) => this.globals.mention(&symbol),
                    _ => return Ok(None),
                },
                Expression::StringLiteral(parts) => {
                    let bytes = this.string_bytes(&parts.node)?;
                    this.globals.string(bytes, range(expression.span))
                }
                Expression::UnaryOperator(unary)
                    if unary.node.operator.node == UnaryOperator::Indirection =>
                {
                    let pointer = this.value(&unary.node.operand)?;
                    let label = joined(&pointer.label, "0");
                    this.dereference(Value { label, ..pointer })?
                }
                Expression::BinaryOperator(binary)
                    if binary.node.operator.node == BinaryOperator::Index =>
                {
                    this.element(&binary.node)?
                }
                Expression::Member(member) => this.member(&member.node)?,
                Expression::CompoundLiteral(literal) => this.compound_literal(&literal.node)?,
                _ => return Ok(None),
            }))
        })
    }

    pub(super) fn place(&mut self, expression: &Node<Expression>) -> Result<Place> {
        let message = "this is only a value; a variable, an element or a member is needed here";
        self.place_if_any(expression)?
            .ok_or_else(|| Error::new("invalid-c", message).at(range(expression.span)))
    }

    fn dereference(&self, pointer: Value) -> Result<Place> {
        let ty = pointer
            .ty
            .pointee()
            .ok_or_else(|| self.invalid(format!("this needs a pointer, not `{}`", pointer.ty)))?;
        Ok(Place::new(ty.clone(), pointer.operand, pointer.label))
    }

    fn element(&mut self, syntax: &BinaryOperatorExpression) -> Result<Place> {
        let (a, b) = (self.value(&syntax.lhs)?, self.value(&syntax.rhs)?);
        let (array, index) = if a.ty.is_integer() && !b.ty.is_integer() { (b, a) } else { (a, b) };
        if array.ty.pointee().is_none() || !index.ty.is_integer() {
            return Err(self.invalid(format!(
                "`[]` takes an array and an integer, not `{}` and `{}`",
                array.ty, index.ty
            )));
        }
        let position =
            index.label.clone().or_else(|| index.as_int().map(|number| number.to_string()));
        let label =
            joined(&array.label, position.as_deref().unwrap_or("at")).unwrap_or("element".into());
        let ty = if is_size(&index.ty) { Type::SIZE } else { Type::LONG };
        let index = self.convert(index, &ty)?;
        let index = Value::new(ty, self.widened(index));
        let mut subscripts = array.subscripts.clone();
        if let Some(length) = array.length.clone() {
            subscripts.push(Subscript { index: index.operand.spell(&Type::LONG), length });
        }
        let (is_array, start) = (array.length.is_some(), self.body.size);
        let address = self.advance(array, index, &format!("{label}.ptr"))?;
        if is_array && self.body.size > start {
            self.flag(&address, "row");
        }
        Ok(Place { subscripts, ..self.dereference(Value { label: Some(label), ..address })? })
    }

    /// A truth value becomes a number when it is first spelled, and must do so only once.
    fn widened(&mut self, index: Value) -> Operand {
        match index.operand {
            Operand::Truth(_) => Operand::Register(self.spell(&index)),
            other => other,
        }
    }

    /// `pointer + index`.
    pub(super) fn advance(&mut self, pointer: Value, index: Value, name: &str) -> Result<Value> {
        let pointee =
            pointer.ty.pointee().filter(|ty| !ty.is_void()).cloned().unwrap_or(Type::CHAR);
        let is_unsigned = is_size(&index.ty);
        let index = self.convert(index, &Type::LONG)?;
        let (unit, index) = self.in_fixed_units(&pointee, index)?;
        let size = self.size_of(&unit)?;
        let operand = match index.as_int() {
            Some(0) => pointer.operand,
            Some(index)
                if let Some(folded) =
                    self.displaced(&pointer.operand, index * i128::from(size)) =>
            {
                folded
            }
            _ => {
                let (base, index) = (self.spell(&pointer), self.spell(&index));
                let text =
                    format!("getelementptr inbounds {}, ptr {base}, i64 {index}", unit.stored());
                let register = self.body.compute(name, text);
                if is_unsigned {
                    self.body.flag(&register, "written");
                }
                Operand::Register(register)
            }
        };
        Ok(Value::new(pointer.ty, operand))
    }

    /// A constant address, where one is wanted. In code, an instruction is easier to read.
    fn displaced(&self, address: &Operand, bytes: i128) -> Option<Operand> {
        match address {
            _ if !self.body.is_scratch => None,
            Operand::Address { global, offset } => Some(Operand::Address {
                global: global.clone(),
                offset: offset.wrapping_add(bytes as i64),
            }),
            Operand::Int(address) => {
                Some(Value::int(Type::SIZE, address.wrapping_add(bytes)).operand)
            }
            _ => None,
        }
    }

    /// `count` objects of `ty`, as a number of objects whose size is a constant.
    pub(super) fn in_fixed_units(&mut self, ty: &Type, count: Value) -> Result<(Type, Value)> {
        let (Kind::Array(element, length), true) = (&ty.kind, ty.has_variable_size()) else {
            return Ok((ty.clone(), count));
        };
        let length = match length {
            Length::Fixed(length) => Value::int(Type::LONG, (*length).into()),
            Length::Variable(register) => {
                Value::new(Type::LONG, Operand::Register(register.clone()))
            }
            Length::Unknown => return Ok((ty.clone(), count)),
        };
        let count = match count.as_int() {
            Some(0) => count,
            Some(1) => length,
            _ => {
                let product = self.operate(Operator::Multiply, count, length)?;
                self.flag(&product, "row");
                product
            }
        };
        self.in_fixed_units(element, count)
    }

    pub(super) fn size_in_bytes(&mut self, ty: &Type) -> Result<Value> {
        let (unit, count) = self.in_fixed_units(ty, Value::int(Type::LONG, 1))?;
        self.operate(Operator::Multiply, count, Value::int(Type::SIZE, self.size_of(&unit)?.into()))
    }

    fn member(&mut self, syntax: &MemberExpression) -> Result<Place> {
        let is_arrow = syntax.operator.node == MemberOperator::Indirect;
        let value = self.value(&syntax.expression)?;
        let subscripts = if is_arrow { Vec::new() } else { value.subscripts.clone() };
        let whole = match (value.ty.pointee(), is_arrow) {
            (Some(_), true) => self.dereference(value)?,
            (None, false) => Place::new(value.ty, value.operand, value.label),
            _ => {
                let (what, wanted) = if is_arrow { ("no", ".") } else { ("a", "->") };
                let message = format!("`{}` is {what} pointer; use `{wanted}`", value.ty);
                return Err(Error::new("invalid-c", message).at(range(syntax.operator.span)));
            }
        };
        let (index, name) =
            (self.field_index(&whole.ty, &syntax.identifier)?, &syntax.identifier.node.name);
        let (ty, offset) = whole.ty.member(index).expect("the field was just found");
        let label = joined(&whole.label, name).unwrap_or(name.clone());
        let address = self.displaced(&whole.address, offset.into()).unwrap_or_else(|| {
            let text = format!(
                "getelementptr inbounds {}, ptr {}, i32 0, i32 {index}",
                whole.ty.stored(),
                whole.pointer()
            );
            Operand::Register(self.body.compute(&format!("{label}.ptr"), text))
        });
        let is_trailing = whole.ty.member(index + 1).is_none();
        Ok(Place {
            subscripts,
            is_trailing,
            ..Place::new(ty.qualified_like(&whole.ty), address, Some(label))
        })
    }

    pub(super) fn field_index(&self, ty: &Type, name: &Node<Identifier>) -> Result<u64> {
        let (record, wanted) = (ty.record(), &name.node.name);
        let names = || {
            record
                .iter()
                .filter_map(|record| record.layout.get())
                .flat_map(|layout| &layout.fields)
                .map(|field| &field.name)
        };
        names().position(|name| name == wanted).map(|position| position as u64).ok_or_else(|| {
            let message = format!("`{ty}` has no member `{wanted}`{}", suggestion(wanted, names()));
            Error::new("invalid-c", message).at(range(name.span))
        })
    }

    /// An array or a function gives a pointer to itself.
    pub(super) fn load(&mut self, place: &Place) -> Result<Value> {
        let (ty, label) = (&place.ty, place.label.clone());
        let in_place = |ty| Value {
            label: label.clone(),
            subscripts: place.subscripts.clone(),
            ..Value::new(ty, place.address.clone())
        };
        match &ty.kind {
            Kind::Array(element, length) => {
                let length = match length {
                    _ if place.is_trailing => None,
                    Length::Fixed(length) => Some(length.to_string()),
                    Length::Variable(register) => Some(register.clone()),
                    Length::Unknown => None,
                };
                return Ok(Value { length, ..in_place(element.pointer()) });
            }
            Kind::Function(_) => return Ok(in_place(ty.pointer())),
            Kind::Struct(_) => return self.size_of(ty).map(|_| in_place(ty.clone())),
            Kind::Void => return Err(self.invalid("a `void *` points to no value; cast it first")),
            _ => {}
        }
        let name = label.as_ref().map_or("value".into(), |label| match place.pointer() {
            slot if slot.ends_with(".addr") => format!("{label}.val"),
            _ => label.clone(),
        });
        let text = format!(
            "load {}, ptr {}, align {}{}",
            access(place),
            place.pointer(),
            ty.align(),
            subscripts(place)
        );
        let mut register = self.body.compute(&name, text);
        if ty.is_bool() && !place.is_private {
            register =
                self.body.compute(&format!("{name}.bit"), format!("trunc i8 {register} to i1"));
        }
        Ok(Value { label, ..Value::new(ty.kind.clone().into(), Operand::Register(register)) })
    }

    /// The value has the place's type.
    pub(super) fn store(&mut self, place: &Place, value: &Value) -> Result<()> {
        let (pointer, ty) = (place.pointer(), &place.ty);
        let text = if ty.is_struct() {
            self.globals.intrinsics.insert(copying_intrinsic("memcpy"));
            let (source, size, is_volatile) =
                (self.spell(value), self.size_of(ty)?, ty.is_volatile || value.ty.is_volatile);
            format!(
                "call void @llvm.memcpy.p0.p0.i64(ptr {pointer}, ptr {source}, i64 {size}, i1 {is_volatile})"
            )
        } else {
            let stored = if ty.is_bool() && !place.is_private { &Type::CHAR } else { ty };
            let operand = self.spell_as(value.clone(), stored)?;
            format!(
                "store {} {operand}, ptr {pointer}, align {}{}",
                access(place),
                ty.align(),
                subscripts(place)
            )
        };
        self.body.perform(text);
        Ok(())
    }

    /// Stores a struct that is held in a register.
    pub(super) fn store_whole(&mut self, place: &Place, register: &str) {
        self.body.perform(format!(
            "store {} {register}, ptr {}, align {}",
            access(place),
            place.pointer(),
            place.ty.align()
        ));
    }
}

/// What follows `load` or `store`.
fn access(place: &Place) -> String {
    let ty = if place.is_private { place.ty.held() } else { place.ty.stored() };
    if place.ty.is_volatile { format!("volatile {ty}") } else { ty }
}

/// What ends a `load` or a `store`, and tells the reader of the subscripts that led there.
fn subscripts(place: &Place) -> String {
    let spell =
        |Subscript { index, length }: &Subscript| format!(", !subscript {index} of {length}");
    place.subscripts.iter().map(spell).collect()
}
