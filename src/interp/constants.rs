//! Constants, and the globals that they name. A global comes into being when it is first mentioned.

use super::Machine;
use super::execute::Operand;
use super::fill::Filling;
use super::input::Pattern;
use super::library::standard_output;
use super::memory::Owner;
use super::naming::Declared;
use super::value::{Certainty, Flow, Leaf, Scalar, Scalars, mix, mix_text, unsupported};
use crate::ir::{Constant, Global, Name, Opcode, Type, TypeKind};

/// An external array may be declared with no length.
const UNSIZED_GLOBAL: u64 = 4096;

impl<'m> Machine<'m> {
    pub(super) fn constant(&mut self, constant: &'m Constant, ty: &Type) -> Flow<Scalars> {
        let leaves = self.shapes.leaves(ty)?;
        let each = |scalar: &dyn Fn(Leaf) -> Scalar| {
            leaves.iter().map(|&(_, leaf)| scalar(leaf)).collect()
        };
        let scalars: Scalars = match constant {
            Constant::Int(bits) => each(&|_| Scalar::exact(*bits)),
            Constant::Float(bits) => {
                each(&|leaf| Scalar::exact(leaf.encode(f64::from_bits(*bits))))
            }
            Constant::Zero => each(&|_| Scalar::default()),
            Constant::Poison => each(&|_| Scalar::POISON),
            Constant::Undef => each(&|leaf| Scalar {
                certainty: Certainty::Undef,
                ..Scalar::exact(self.choice(leaf))
            }),
            Constant::Global(name) => [self.global(name)?].into(),
            Constant::BlockAddress { function, block } => {
                [self.block_address(function, block)?].into()
            }
            Constant::Bytes(bytes) => {
                bytes.iter().map(|&byte| Scalar::exact(byte.into())).collect()
            }
            Constant::Splat(lane) => {
                self.constant(&lane.constant, &lane.ty)?.repeat(leaves.len()).into()
            }
            Constant::Aggregate(members) => {
                let members =
                    members.iter().map(|member| self.constant(&member.constant, &member.ty));
                members.collect::<Flow<Vec<_>>>()?.concat().into()
            }
            Constant::Expression(expression) => {
                let operand = |typed: &'m crate::ir::Typed| {
                    Ok(Operand {
                        scalars: self.constant(&typed.constant, &typed.ty)?,
                        ty: &typed.ty,
                    })
                };
                let operands = expression.operands.iter().map(operand).collect::<Flow<Vec<_>>>()?;
                // The reader does not check the types within a constant expression.
                match (&expression.opcode, &operands[..]) {
                    (Opcode::ElementAddress(_), [_, ..])
                    | (Opcode::Cast(_), [_])
                    | (Opcode::Binary(_) | Opcode::Compare(_), [_, _])
                        if operands.iter().all(|operand| operand.scalars.len() == 1) =>
                    {
                        self.compute(&expression.opcode, expression.flags, &operands, ty)?
                    }
                    _ => return unsupported("this kind of constant expression"),
                }
            }
            Constant::Specializable(default) => self.constant(default, ty)?,
            Constant::Opaque => return unsupported("inline assembly, or a constant of this kind"),
        };
        if scalars.len() == leaves.len() {
            Ok(scalars)
        } else {
            unsupported(format!("this constant as a `{ty}`"))
        }
    }

    pub(super) fn block_address(&mut self, function: &Name, block: &Name) -> Flow<Scalar> {
        self.global(&Name::Text(format!("{function}%{block}").into()))
    }

    /// A pointer to a global. A function is an object of no bytes.
    pub(super) fn global(&mut self, name: &Name) -> Flow<Scalar> {
        if let Some(&pointer) = self.globals.get(name) {
            return Ok(pointer);
        }
        let global = self.module.globals.get(name);
        if let Some(Global { is_alias: true, initializer: Some(Constant::Global(target)), .. }) =
            global
            && self.module.globals.get(target).is_none_or(|global| !global.is_alias)
        {
            return self.global(target);
        }
        let size = match global {
            Some(Global { ty, initializer: None, .. }) => self
                .shapes
                .shape(ty)
                .map(|shape| shape.size)
                .ok()
                .filter(|&size| size > 0)
                .unwrap_or(UNSIZED_GLOBAL),
            Some(Global { is_alias: true, .. }) => {
                return unsupported(format!("the alias `@{name}`"));
            }
            Some(Global { ty, .. }) => self.shapes.shape(ty)?.size,
            None => 0,
        };
        let ty = self.memory.contents.global(name).cloned();
        let (pointer, object) = self.memory.allocate_lazily(Owner::Global(name.clone()), size)?;
        object.declared = ty.map(|ty| Declared { name: name.to_string(), ty, start: 0 }.into());
        self.globals.insert(name.clone(), pointer);
        self.uninitialized_globals.extend(global.map(|global| (pointer, name.clone(), global)));
        Ok(pointer)
    }

    /// The program does not do this, so it is not logged.
    pub(super) fn initialize_globals(&mut self) -> Flow<()> {
        let watchers = (self.memory.log.take(), self.memory.cache.take());
        let outcome = self.write_initializers();
        (self.memory.log, self.memory.cache) = watchers;
        outcome
    }

    fn write_initializers(&mut self) -> Flow<()> {
        // A list, and not recursion, because globals can point to one another without end.
        while let Some((pointer, name, global)) = self.uninitialized_globals.pop() {
            let mut pattern = self.given_globals.get(&name).cloned();
            match &global.initializer {
                Some(initializer) => self.write_constant(pointer, initializer, &global.ty)?,
                None if name.is_spelled("stdout") => {
                    let stream = self.global(&standard_output())?;
                    self.store(pointer, &global.ty, &[stream])?;
                }
                None => pattern = pattern.or_else(|| self.unknown_contents(&name, &global.ty)),
            }
            if let (Some(id), Some(object)) = (pointer.object, self.memory.object_mut(pointer)) {
                object.is_writable = !global.is_constant;
                (object.written, object.touched) = (0..0, 0..0);
                object.filling = pattern.map(|pattern| Filling { pattern, depth: 0 }.into());
                let made = object.cells.len() as u64;
                self.memory.fill(id, 0..made)?;
            }
        }
        Ok(())
    }

    fn write_constant(&mut self, pointer: Scalar, constant: &'m Constant, ty: &Type) -> Flow<()> {
        let size = self.shapes.shape(ty)?.size;
        match constant {
            Constant::Zero => {}
            Constant::Undef => {
                let undef = self.undef_cell();
                self.memory.cells_mut(pointer, size)?.fill(undef);
            }
            Constant::Bytes(bytes) => {
                for (cell, &byte) in self.memory.cells_mut(pointer, size)?.iter_mut().zip(bytes) {
                    cell.byte = byte;
                }
            }
            Constant::Aggregate(members) if !matches!(ty.kind(), TypeKind::Vector { .. }) => {
                for (member, index) in members.iter().zip(0..) {
                    let place = pointer.offset_by(self.shapes.member(ty, index)?.0);
                    self.write_constant(place, &member.constant, &member.ty)?;
                }
            }
            _ => {
                let scalars = self.constant(constant, ty)?;
                self.store(pointer, ty, &scalars)?;
            }
        }
        Ok(())
    }

    /// Memory that another module defines holds small seeded numbers, and null pointers.
    fn unknown_contents(&self, name: &Name, ty: &Type) -> Option<Pattern> {
        let leaf = self.shapes.element(ty).filter(|leaf| !matches!(leaf, Leaf::Pointer(_)))?;
        let seed = mix_text(self.seed, &format!("@{name}"));
        let values = (0..13).map(|index| small_number(leaf, mix(seed, index))).collect();
        Some(Pattern::Repeated { leaf, values })
    }
}

/// Mostly near zero, where the interesting branches are.
pub fn small_number(leaf: Leaf, random: u64) -> u128 {
    let number = [0, 0, 1, -1, 2, 3, (random >> 8) as i128 % 16, (random >> 8) as i128 % 200 - 100]
        [random as usize % 8];
    if leaf.is_float() {
        leaf.encode(number as f64 / 2.0)
    } else {
        super::value::truncated(number as u128, leaf.bits())
    }
}
