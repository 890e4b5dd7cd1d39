//! Works out what an initializer puts where, and puts it there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lang_c::ast::*;
use lang_c::span::Node;

use super::Lowering;
use super::builtins::MEMSET;
use super::globals::{Definition, quoted};
use super::value::{Operand, Place, Value};
use crate::error::{Error, Result};
use crate::lang::c::too_large;
use crate::lang::c::types::{Kind, Length, Type};

/// LLVM must be told every element of a global array, unless all are zero.
const MOST_SPELLED: usize = 4_000_000;

/// What is not mentioned is zero.
pub struct Contents {
    /// With its length, if the initializer gave it one.
    pub ty: Type,
    /// By offset and size, so that a struct comes before what overrides part of it.
    values: BTreeMap<(u64, Reverse<u64>), (Value, std::ops::Range<usize>)>,
}

/// An array or a struct that is being filled.
struct Cursor {
    ty: Type,
    offset: u64,
    next: u64,
}

impl Contents {
    fn within(
        &self,
        offset: u64,
        size: u64,
    ) -> impl Iterator<Item = (&(u64, Reverse<u64>), &Value)> {
        let (first, end) = ((offset, Reverse(size)), (offset + size, Reverse(u64::MAX)));
        self.values.range(first.min(end)..end).map(|(key, entry)| (key, &entry.0))
    }

    fn clear(&mut self, offset: u64, size: u64) {
        for key in Vec::from_iter(self.within(offset, size).map(|(key, _)| *key)) {
            self.values.remove(&key);
        }
    }
}

fn is_text(ty: &Type) -> bool {
    matches!(&ty.kind, Kind::Array(element, _) if element.is_integer() && element.bits() == 8)
}

impl Lowering {
    pub(super) fn contents(
        &mut self,
        ty: &Type,
        initializer: &Node<Initializer>,
    ) -> Result<Contents> {
        self.gather(ty, |this, contents| match &initializer.node {
            Initializer::List(items) => this.list(contents, ty, 0, items),
            Initializer::Expression(expression) => {
                this.at(expression.span, |this| match &expression.node {
                    Expression::StringLiteral(parts) if is_text(ty) => {
                        this.text(contents, ty, 0, &parts.node)
                    }
                    _ if matches!(ty.kind, Kind::Array(..)) => {
                        Err(this.invalid("an array's values must stand in braces"))
                    }
                    _ => this
                        .value(expression)
                        .and_then(|value| this.put(contents, ty, 0, value))
                        .map(|()| 1),
                })
            }
        })
    }

    /// `work` returns how many elements it has seen.
    fn gather(
        &mut self,
        ty: &Type,
        work: impl FnOnce(&mut Self, &mut Contents) -> Result<u64>,
    ) -> Result<Contents> {
        self.size_of(if let Kind::Array(element, Length::Unknown) = &ty.kind {
            element
        } else {
            ty
        })?;
        let mut contents = Contents { ty: ty.clone(), values: BTreeMap::new() };
        let length = work(self, &mut contents)?;
        if let Kind::Array(element, Length::Unknown) = &ty.kind {
            contents.ty = self.within_limits(element.array(Length::Fixed(length)))?;
        }
        Ok(contents)
    }

    fn put(&mut self, contents: &mut Contents, ty: &Type, offset: u64, value: Value) -> Result<()> {
        let (value, size) = (self.convert_implicitly(value, ty)?, self.size_of(ty)?);
        contents.clear(offset, size);
        contents.values.insert((offset, Reverse(size)), (value, self.body.span.clone()));
        Ok(())
    }

    fn text(
        &mut self,
        contents: &mut Contents,
        ty: &Type,
        offset: u64,
        parts: &[String],
    ) -> Result<u64> {
        let bytes = self.string_bytes(parts)?;
        let capacity = ty.size().unwrap_or(bytes.len() as u64);
        // Only the final zero may be left out.
        if bytes.len() as u64 > capacity + 1 {
            return Err(self.invalid(format!(
                "this needs {} bytes, but the array has {capacity}",
                bytes.len()
            )));
        }
        contents.clear(offset, capacity);
        for (index, &byte) in (0..capacity).zip(&bytes) {
            self.put(contents, ty.element(), offset + index, Value::int(Type::INT, byte.into()))?;
        }
        Ok(capacity)
    }

    /// Inner braces may be left out, so `path` leads to the member that is next.
    fn list(
        &mut self,
        contents: &mut Contents,
        ty: &Type,
        offset: u64,
        items: &[Node<InitializerListItem>],
    ) -> Result<u64> {
        contents.clear(offset, ty.size().unwrap_or(0));
        if let [Node { node: InitializerListItem { initializer, .. }, .. }] = items
            && let Initializer::Expression(only) = &initializer.node
            && let Expression::StringLiteral(parts) = &only.node
            && is_text(ty)
        {
            return self.text(contents, ty, offset, &parts.node);
        }
        let whole = if ty.is_scalar() { ty.array(Length::Fixed(1)) } else { ty.clone() };
        let (mut path, mut length) = (vec![Cursor { ty: whole, offset, next: 0 }], 0);
        for item in items {
            self.at(item.span, |this| {
                this.designate(&mut path, &item.node.designation)?;
                this.list_item(contents, &mut path, &item.node.initializer.node)
            })?;
            length = length.max(path[0].next);
        }
        Ok(length)
    }

    fn designate(
        &mut self,
        path: &mut Vec<Cursor>,
        designators: &[Node<Designator>],
    ) -> Result<()> {
        for (depth, designator) in designators.iter().enumerate() {
            path.truncate(depth.max(1));
            if depth > 0 {
                let (ty, offset) = self.take_member(path)?;
                path.push(Cursor { ty, offset, next: 0 });
            }
            let cursor = &mut path[depth];
            cursor.next = match &designator.node {
                Designator::Member(name) => self.field_index(&cursor.ty, name)?,
                Designator::Index(index) if !cursor.ty.is_struct() => {
                    u32::try_from(self.integer_constant(index)?).map_or(u64::MAX, u64::from)
                }
                _ => return Err(self.outside("this designator")),
            };
            if cursor.next == u64::MAX || cursor.ty.member(cursor.next).is_none() {
                return Err(self.invalid("this index lies outside the array"));
            }
        }
        Ok(())
    }

    /// Moves on by one member, out of those arrays and structs that are full.
    fn take_member(&self, path: &mut Vec<Cursor>) -> Result<(Type, u64)> {
        while let Some(cursor) = path.last_mut() {
            if let Some((ty, offset)) =
                cursor.ty.member(cursor.next).filter(|(member, _)| member.size() != Some(0))
            {
                cursor.next += 1;
                return Ok((ty, cursor.offset + offset));
            }
            path.pop();
        }
        Err(self.invalid("there is no room left for this value"))
    }

    fn list_item(
        &mut self,
        contents: &mut Contents,
        path: &mut Vec<Cursor>,
        item: &Initializer,
    ) -> Result<()> {
        let (mut ty, mut offset) = self.take_member(path)?;
        let expression = match item {
            Initializer::List(items) => return self.list(contents, &ty, offset, items).map(drop),
            Initializer::Expression(expression) => expression,
        };
        let string = if let Expression::StringLiteral(parts) = &expression.node {
            Some(&parts.node)
        } else {
            None
        };
        let value = string.is_none().then(|| self.value(expression)).transpose()?;
        let fits = |ty: &Type| {
            ty.is_scalar()
                || value.as_ref().map_or(is_text(ty), |value| value.ty.held() == ty.held())
        };
        while !fits(&ty) {
            path.push(Cursor { ty, offset, next: 0 });
            (ty, offset) = self.take_member(path)?;
        }
        match (string, value) {
            (Some(parts), _) if is_text(&ty) => self.text(contents, &ty, offset, parts).map(drop),
            (_, value) => value
                .map_or_else(|| self.value(expression), Ok)
                .and_then(|value| self.put(contents, &ty, offset, value)),
        }
    }

    pub(super) fn compound_literal(&mut self, literal: &CompoundLiteral) -> Result<Place> {
        let ty = self.type_name(&literal.type_name)?;
        let contents = self
            .gather(&ty, |this, contents| this.list(contents, &ty, 0, &literal.initializer_list))?;
        if self.scopes.len() == 1 {
            let name =
                self.globals.declare_hidden(".literal", &ty, self.body.span.clone()).name.clone();
            return self.define_global(&name, contents).map(|()| self.globals.mention(&name));
        }
        let place = self.temporary("literal", contents.ty.clone())?;
        self.fill(&place, contents).map(|()| place)
    }

    /// Stores the contents in a local object.
    pub(super) fn fill(&mut self, place: &Place, contents: Contents) -> Result<()> {
        let (size, pointer) = (self.size_of(&place.ty)?, place.pointer());
        let covered = contents.values.keys().try_fold(0, |end, (offset, size)| {
            (*offset <= end).then_some(end.max(offset + size.0))
        });
        let is_cleared = covered != Some(size);
        if is_cleared && place.ty.is_scalar() {
            return self.store(place, &Value::zero(place.ty.clone()));
        } else if is_cleared {
            self.globals.intrinsics.insert(MEMSET.into());
            self.body.perform(format!(
                "call void @llvm.memset.p0.i64(ptr {pointer}, i8 0, i64 {size}, i1 false)"
            ));
        }
        for ((offset, _), (value, _)) in contents.values {
            let name = format!("{}.init", place.label.as_deref().unwrap_or("part"));
            let bytes = Value::new(Type::CHAR.pointer(), place.address.clone());
            let address =
                self.advance(bytes, Value::int(Type::LONG, offset.into()), &name)?.operand;
            self.store(
                &Place {
                    ty: value.ty.qualified_like(place.ty.element()),
                    address,
                    ..place.clone()
                },
                &value,
            )?;
        }
        Ok(())
    }

    pub(super) fn define_global(&mut self, name: &str, contents: Contents) -> Result<()> {
        if let Some((_, span)) = contents.values.values().find(|(value, _)| !value.is_constant()) {
            let message =
                "a global's value must be a constant; use `#define`, or assign it in a function";
            return Err(Error::new("invalid-c", message).at(span.clone()));
        }
        let text = spell(&contents, &contents.ty, 0, &mut { MOST_SPELLED });
        let text = text.ok_or_else(|| {
            too_large("its number of elements", MOST_SPELLED, self.body.span.clone())
        })?;
        let symbol = self.globals.get(name);
        (symbol.ty, symbol.definition) = (contents.ty, Definition::Initializer(text));
        Ok(())
    }
}

/// The constant for the part of `contents` at `offset`. None if that takes more than `members_left` members.
fn spell(contents: &Contents, ty: &Type, offset: u64, members_left: &mut usize) -> Option<String> {
    let mut values = contents.within(offset, ty.size()?).map(|(_, value)| value);
    if ty.is_scalar() {
        let value = values.next().cloned().unwrap_or_else(|| Value::zero(ty.clone()));
        return Some(value.operand.spell(&if ty.is_bool() { Type::CHAR } else { ty.clone() }));
    }
    if values.all(|value| value.operand == Operand::Int(0)) {
        return Some("zeroinitializer".into());
    }
    let mut members = Vec::new();
    for (member, within) in (0..).map_while(|index| ty.member(index)) {
        *members_left = members_left.checked_sub(1)?;
        members.push((member.stored(), spell(contents, &member, offset + within, members_left)?));
    }
    if is_text(ty) {
        let bytes = members.iter().map(|(_, text)| text.parse::<i8>().ok().map(|byte| byte as u8));
        return Some(quoted(&bytes.collect::<Option<Vec<_>>>()?));
    }
    let list =
        Vec::from_iter(members.into_iter().map(|(ty, value)| format!("{ty} {value}"))).join(", ");
    Some(if ty.is_struct() { format!("{{ {list} }}") } else { format!("[{list}]") })
}
