//! Trees whose value is an address, and the loads and stores through them.

use super::Translator;
use super::numbers::{Kind, Number, Range};
use crate::ir::*;
use crate::lang::c::write::tree::{Operation, Tree};
use crate::notation::{Expr, Index, Object, Word};

fn is_null(tree: &Tree) -> bool {
    matches!(
        tree,
        Tree::Constant(Typed { constant: Constant::Zero | Constant::Undef | Constant::Poison, .. })
    )
}

/// An array stands for its first element.
fn decayed(object: Object) -> Object {
    object.element(Index::constant(0)).unwrap_or(object)
}

/// A pointer's value, and its type.
fn pointed_at((expr, ty): (Expr, SourceType)) -> Object {
    Object::at(expr, ty.pointee().cloned().unwrap_or(SourceType::OTHER))
}

impl Translator<'_> {
    /// What `tree` points to.
    pub(super) fn object(&self, tree: &Tree, is_needed: bool) -> Object {
        match tree {
            Tree::Read(web, value) => pointed_at((self.variable(*web, *value), self.type_of(*web))),
            Tree::Slot(slot) => {
                let (name, ty) = self.slots[slot].clone();
                Object::variable(
                    Expr::Word(Word { text: name, value: Some(*slot), operand: None }),
                    ty,
                )
            }
            Tree::Constant(Typed { constant: Constant::Global(name), .. }) => {
                self.scope.global(name)
            }
            Tree::Updated => self.updated.borrow().clone().expect("it stands within a store"),
            Tree::Choice(parts) => self.chosen_object(&parts[..], is_needed),
            Tree::Operation(operation) => {
                self.computed_object(operation, is_needed || operation.is_defined)
            }
            _ => Object::at(Expr::cast("void *".into(), Expr::word("0")), SourceType::OTHER),
        }
    }

    fn computed_object(&self, operation: &Operation, is_needed: bool) -> Object {
        let operands = &operation.operands;
        match &operation.opcode {
            Opcode::ElementAddress(unit) if is_needed => self.element(operation, unit),
            Opcode::ElementAddress(unit) => self.element_anywhere(operation, unit),
            Opcode::Cast(CastOp::IntToPointer) => {
                let bits = operands[0].ty(self.function).and_then(Type::int_bits).unwrap_or(1);
                let number = self.number(&operands[0], is_needed);
                let number = if bits < 64 { number.exact(bits, false) } else { number };
                let wide =
                    if number.kind.bits == 64 { number } else { number.cast(Kind::int(64, true)) };
                Object::at(Expr::cast("void *".into(), wide.expr), SourceType::OTHER)
            }
            Opcode::Cast(_) => self.object(&operands[0], is_needed),
            Opcode::Freeze => self.object(&operands[0], false),
            Opcode::Select => self.chosen_object(operands, is_needed),
            Opcode::Alloca(_) => {
                let (element, count) = self.allocated(operation);
                let size = Expr::word(format!("sizeof({})", self.declarators().name_of(&element)));
                let bytes = Expr::call("__builtin_alloca", vec![Expr::binary(count, "*", size)]);
                Object::at(bytes, SourceType::OTHER).cast(self.declarators(), &element)
            }
            _ => pointed_at(self.declared_value(operation)),
        }
    }

    /// The element and the length, if `tree` makes an array whose length is known only at run time.
    pub fn allocation(&self, tree: &Tree) -> Option<(SourceType, Expr)> {
        let operation =
            tree.operation().filter(|operation| matches!(operation.opcode, Opcode::Alloca(_)))?;
        // What `alloca` gives may be empty, has no type and outlives its block. So only an array becomes one.
        let slot = self.function.result(operation.inst?);
        self.function.variables.as_ref()?.at_slot(slot).map(|_| self.allocated(operation))
    }

    fn allocated(&self, operation: &Operation) -> (SourceType, Expr) {
        let Opcode::Alloca(unit) = &operation.opcode else {
            unreachable!("only an `alloca` allocates")
        };
        let slot = operation.inst.map(|inst| self.function.result(inst));
        let variable = slot
            .zip(self.function.variables.as_ref())
            .and_then(|(slot, variables)| variables.at_slot(slot));
        let whole = variable.map(|variable| Object::variable(Expr::word(""), variable.ty.clone()));
        let element = whole.and_then(|whole| whole.part_stored_as(self.declarators(), unit));
        let count = operation
            .operands
            .first()
            .map_or(Expr::word("1"), |count| self.index(count, true).expr);
        (
            element
                .map_or_else(|| self.scope.type_for_cast(unit), |element| element.ty.unqualified()),
            count,
        )
    }

    fn chosen_object(&self, parts: &[Tree], is_needed: bool) -> Object {
        let typed = if is_null(&parts[1]) { &parts[2] } else { &parts[1] };
        let [model, other] = [typed, &parts[2]]
            .map(|arm| decayed(self.object(arm, is_needed).settled(self.declarators())).ty);
        let ty = model.qualified(model.element().qualifiers | other.element().qualifiers);
        let [yes, no] = [1, 2].map(|arm| self.typed_pointer(&parts[arm], &ty, is_needed));
        Object::at(Expr::choice(self.test(&parts[0], is_needed, true), yes, no), ty)
    }

    /// A pointer to `target` itself, and not only one that C would convert to that.
    fn typed_pointer(&self, tree: &Tree, target: &SourceType, is_needed: bool) -> Expr {
        if is_null(tree) && !target.is_void() {
            return self.scope.null();
        }
        let (object, declarators) = (self.object(tree, is_needed), self.declarators());
        let part = object.part(declarators, |ty| ty.is_compatible(target));
        part.unwrap_or_else(|| object.cast(declarators, target)).address()
    }

    /// `tree` where C converts it to a pointer to `target` by itself.
    pub(super) fn pointer(&self, tree: &Tree, target: &SourceType, is_needed: bool) -> Expr {
        if is_null(tree) {
            return self.scope.null();
        }
        let (object, declarators) = (self.object(tree, is_needed), self.declarators());
        let is_data = |ty: &SourceType| !matches!(ty.kind, SourceKind::Function(_));
        let part = object.part(declarators, |ty| {
            ty.is_compatible(target)
                || ty.is_void() && is_data(target)
                || target.is_void() && is_data(ty)
        });
        match part.filter(|part| target.element().qualifiers.contains(part.ty.element().qualifiers))
        {
            Some(part) if target.is_void() => decayed(part).address(),
            Some(part) => part.address(),
            // The lengths in such a type are another function's parameters.
            None if target.is_array() && target.size.is_none() => {
                object.cast(declarators, &SourceType::OTHER).address()
            }
            None => object.cast(declarators, target).address(),
        }
    }

    /// An index is signed, unless the source's was not.
    fn index(&self, tree: &Tree, may_be_unsigned: bool) -> Index {
        let (number, bits) =
            (self.number(tree, true), tree.ty(self.function).and_then(Type::int_bits).unwrap_or(1));
        let number = match may_be_unsigned && number.literal.is_none() && bits == 64 {
            true => number,
            false => number.exact(bits.max(2), true),
        };
        Index {
            number: number.literal.map(|number| number as i64),
            expr: number.expr,
            is_in_row: false,
        }
    }

    /// The address is sure to be within its object.
    fn element(&self, operation: &Operation, unit: &Type) -> Object {
        let (mut base, declarators) =
            (self.object(&operation.operands[0], true), self.declarators());
        let index = |tree: &Tree| Index {
            is_in_row: operation.flags.contains(Flags::IN_ROW),
            ..self.index(tree, operation.flags.contains(Flags::AS_WRITTEN))
        };
        let indices = Vec::from_iter(operation.operands[1..].iter().map(index));
        let mut rows = Some(base.clone()).filter(|base| base.offset == 0 && indices.len() == 1);
        while let Some(row) = rows.filter(|row| !row.factors().is_empty()) {
            let count = row
                .factors()
                .into_iter()
                .try_fold(Some(&operation.operands[1]), |count, factor| {
                    self.divided(count?, factor)
                });
            if let Some(count) = count.filter(|_| {
                row.part_stored_as(declarators, unit)
                    .is_some_and(|part| part.ty.size == fixed_size(&row.ty))
            }) {
                return row.advance(declarators, count.map_or(Index::constant(1), index));
            }
            rows = row.element(Index::constant(0));
        }
        if let (Some(8), &[Index { number: Some(bytes), .. }]) = (unit.int_bits(), &indices[..])
            && base.ty.element().size != Some(1)
        {
            base.offset = base.offset.wrapping_add(bytes);
            return base;
        }
        // An optimizer may step over `[4 x i8]` where it means any type of that size.
        let size = self.raised(unit).size;
        let by_size = || {
            base.part(declarators, |ty| ty.size == size)
                .filter(|_| indices.len() == 1 && !self.scope.is_from_c)
        };
        let typed = base.part_stored_as(declarators, unit).or_else(by_size);
        let typed =
            typed.unwrap_or_else(|| base.cast(declarators, &self.scope.type_for_cast(unit)));
        typed.follow(declarators, indices).expect("the reader checked the indices")
    }

    /// What `product` is a multiple of a row's length by. The inner None stands for 1.
    fn divided<'t>(&self, product: &'t Tree, length: Extent) -> Option<Option<&'t Tree>> {
        let is_product = |operation: &&Operation| {
            operation.opcode == Opcode::Binary(BinaryOp::Mul)
                && operation.flags.contains(Flags::IN_ROW)
        };
        let operands = product.operation().filter(is_product).map(|operation| &operation.operands);
        let factor = operands.map_or(product, |operands| &operands[1]);
        let is_length = match length {
            Extent::Fixed(length) => factor.bits() == Some(length.into()),
            Extent::Parameter(index) => {
                let cast = factor.operation().filter(|cast| {
                    matches!(cast.opcode, Opcode::Cast(CastOp::SignExtend | CastOp::ZeroExtend))
                });
                matches!(cast.map_or(factor, |cast| &cast.operands[0]), Tree::Read(_, value) if *value == self.function.params[index].value)
            }
            Extent::Unknown => false,
        };
        is_length.then(|| operands.map(|operands| &operands[0]))
    }

    /// The address may lie outside its object, which C allows only of a number.
    fn element_anywhere(&self, operation: &Operation, unit: &Type) -> Object {
        let shapes = Shapes::new(&self.scope.module.layout);
        let (mut sum, mut ty) = (self.address_as_number(&operation.operands[0], false).expr, unit);
        for (place, tree) in operation.operands[1..].iter().enumerate() {
            let (number, bits) = (
                self.number(tree, false),
                tree.ty(self.function).and_then(Type::int_bits).unwrap_or(1),
            );
            let number = number.exact(bits.max(2), true);
            let member = number.literal.unwrap_or(0) as u64;
            let (offset, size) = match (place, ty.kind()) {
                (0, _) => (None, shapes.shape(ty).map(|shape| shape.size)),
                (_, TypeKind::Struct { .. }) => {
                    (shapes.member(ty, member).map(|(offset, _)| offset), None)
                }
                _ => (None, shapes.member(ty, 1).map(|(size, _)| size)),
            };
            let bytes = match (offset, number.literal, size.unwrap_or(0)) {
                (Some(offset), ..) => Number::literal(offset.into()).expr,
                (_, Some(count), size) => {
                    Number::literal((count as i64).wrapping_mul(size as i64).into()).expr
                }
                (.., 1) => number.expr,
                (.., size) => Expr::binary(
                    number.expr,
                    "*",
                    Number::literal(size.into()).cast(Kind::int(64, false)).expr,
                ),
            };
            sum = if bytes.is_word("0") { sum } else { Expr::sum(sum, bytes) };
            ty = if place == 0 { ty } else { ty.member(member).unwrap_or(ty) };
        }
        Object::at(Expr::cast("void *".into(), sum), SourceType::OTHER)
    }

    pub(super) fn address_as_number(&self, tree: &Tree, is_needed: bool) -> Number {
        let ty = self.scope.address_type();
        let address = decayed(self.object(tree, is_needed).settled(self.declarators())).address();
        Number::declared(Expr::cast(self.declarators().name_of(&ty), address), &ty)
    }

    /// C orders pointers only within one object, so any other order is that of their numbers.
    pub(super) fn comparable_pointers(
        &self,
        operation: &Operation,
        predicate: Predicate,
        is_needed: bool,
    ) -> [Expr; 2] {
        let sides = [&operation.operands[0], &operation.operands[1]];
        let is_from_source = self.scope.is_from_c
            && operation
                .inst
                .is_some_and(|inst| !self.function[self.function[inst].text].is_empty());
        let is_ordered_in_c = is_from_source && is_needed && !sides.into_iter().any(is_null);
        if !predicate.is_equality() && !is_ordered_in_c {
            let kind = Kind::int(64, predicate.signed);
            return sides.map(|side| self.address_as_number(side, is_needed).in_kind(kind).expr);
        }
        let model = self
            .object(sides[usize::from(is_null(sides[0]))], is_needed)
            .settled(self.declarators());
        let ty = if matches!(model.expr, Expr::Prefix(..)) { model.ty } else { decayed(model).ty };
        sides.map(|side| self.typed_pointer(side, &ty, is_needed))
    }

    /// The source's `p - q`.
    pub(super) fn distance(&self, operation: &Operation, is_needed: bool) -> Option<Number> {
        let (difference, size) = match operation.opcode {
            Opcode::Binary(BinaryOp::SignedDiv) => {
                (operation.operands[0].operation()?, operation.operands[1].bits()? as u64)
            }
            _ => (operation, 1),
        };
        if difference.opcode != Opcode::Binary(BinaryOp::Sub)
            || !difference.flags.contains(Flags::AS_WRITTEN)
            || !is_needed
        {
            return None;
        }
        let pointer = |side: &Tree| {
            let cast = side
                .operation()
                .filter(|cast| cast.opcode == Opcode::Cast(CastOp::PointerToInt))?;
            self.object(&cast.operands[0], true)
                .part(self.declarators(), |ty| ty.size == Some(size))
        };
        let (left, right) = (pointer(&difference.operands[0])?, pointer(&difference.operands[1])?);
        // A number of bytes that a division is yet to follow is not the source's difference.
        let is_whole = left.ty.is_compatible(&right.ty)
            && (size > 1 || matches!(left.expr, Expr::Prefix(..) | Expr::Index(..)));
        is_whole.then(|| {
            Number::new(Expr::binary(left.address(), "-", right.address()), Kind::int(64, true))
        })
    }

    fn is_aligned(&self, access: &Operation) -> bool {
        let needed =
            Shapes::new(&self.scope.module.layout).shape(&access.ty).map_or(1, |shape| shape.align);
        access
            .inst
            .and_then(|inst| self.function[inst].alignment)
            .is_none_or(|power| 1 << power >= needed)
    }

    /// The lvalue for an access at `object`. `suits` is asked about the declared type that is found there.
    fn place(
        &self,
        object: Object,
        access: &Operation,
        suits: impl Fn(&SourceType) -> bool,
    ) -> Object {
        let (declarators, is_volatile) =
            (self.declarators(), access.flags.contains(Flags::VOLATILE));
        let part = object.part_stored_as(declarators, &access.ty);
        let qualifiers = if is_volatile { Qualifiers::VOLATILE } else { Qualifiers::empty() };
        match part {
            Some(part) if suits(&part.ty) && part.ty.qualifiers.contains(qualifiers) => {
                part.like_its_neighbours(self.function)
            }
            Some(part) if suits(&part.ty.unqualified()) => {
                part.clone().cast(declarators, &part.ty.qualified(qualifiers))
            }
            _ => object
                .cast(declarators, &self.scope.type_for_cast(&access.ty).qualified(qualifiers)),
        }
    }

    pub(super) fn load(&self, load: &Operation) -> (Expr, SourceType) {
        if !self.is_aligned(load) {
            let (ty, bytes) =
                (self.raised(&load.ty), SourceType::OTHER.qualified(Qualifiers::CONST));
            return (
                Expr::call(
                    self.scope.unaligned_load(&ty),
                    vec![self.pointer(&load.operands[0], &bytes, true)],
                ),
                ty,
            );
        }
        let Object { expr, ty, .. } =
            self.place(self.object(&load.operands[0], true), load, |_| true);
        (expr, ty)
    }

    pub(super) fn store(&self, store: &Operation) -> Expr {
        let (value, address, is_needed) =
            (&store.operands[0], &store.operands[1], self.is_from_source(store));
        let object = self.object(address, true);
        self.updated.replace(Some(object.clone()));
        if !self.is_aligned(store) {
            let ty = self.raised(&store.ty);
            let arguments = vec![
                self.pointer(address, &SourceType::OTHER, true),
                self.converted(value, &ty, is_needed),
            ];
            return Expr::call(self.scope.unaligned_store(&ty), arguments);
        }
        let suits = |ty: &SourceType| {
            let is_bool = matches!(ty.kind, SourceKind::Int { bits: 1, .. });
            !ty.qualifiers.contains(Qualifiers::CONST)
                && (!is_bool || self.number(value, is_needed).range.is_within(Range(0, 1)))
        };
        let place = self.place(object, store, suits);
        Expr::assignment(place.expr, self.converted(value, &place.ty, is_needed))
    }

    /// Then its operands are what the source computed, and so are not poison.
    pub(super) fn is_from_source(&self, operation: &Operation) -> bool {
        self.scope.is_from_c && !operation.flags.contains(Flags::SPECULATED)
    }
}

/// The size of the largest part whose size is fixed.
fn fixed_size(ty: &SourceType) -> Option<u64> {
    match &ty.kind {
        SourceKind::Array(element, _) if ty.size.is_none() => fixed_size(element),
        _ => ty.size,
    }
}
