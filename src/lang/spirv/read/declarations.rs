//! Types, constants and global variables.

use super::index::Index;
use crate::error::Result;
use crate::ir::*;
use crate::lang::spirv::lexer::{Statement, Token};
use crate::lang::spirv::numbers::Number;
use crate::lang::spirv::phis::Contents;
use crate::lang::spirv::{Spirv, grammar, opcodes};

/// The length that a runtime array has for the interpreter, unless it is given more.
const RUNTIME_ARRAY_LENGTH: u64 = 64;
/// A constant is spelled out in memory, so one that is built by doubling has to stop somewhere.
const LARGEST_CONSTANT: usize = 1 << 14;

#[derive(Default)]
pub struct Declarations<'s> {
    types: Map<&'s str, Type>,
    /// The id of what each pointer type points to.
    pointees: Map<&'s str, &'s str>,
    /// Constants, and the addresses of global variables and functions.
    pub values: Map<&'s str, Typed>,
    /// How deep each type is, and how many nodes each constant has.
    sizes: Map<&'s str, usize>,
    /// How many variables each descriptor set and binding has.
    bindings: Map<[&'s str; 2], usize>,
    /// The capabilities that allow arithmetic on narrow numbers.
    arithmetic: Vec<&'s str>,
    /// Some memory may change at any time.
    pub has_volatile_memory: bool,
}

pub fn storage_class(name: &str) -> Option<u32> {
    Some(grammar::table("StorageClass")?.named(name)?.number)
}

impl<'s> Declarations<'s> {
    pub fn read(index: &Index<'s>, spirv: &mut Spirv, module: &mut Module) -> Result<Self> {
        let mut known = Self::default();
        spirv.variable_pointers.extend(storage_class("PhysicalStorageBuffer"));
        for place in index.statements.iter().filter_map(|statement| binding(index, statement)) {
            *known.bindings.entry(place).or_default() += 1;
        }
        for (place, statement) in index.statements.iter().enumerate() {
            spirv.ids.extend(statement.result.map(|id| id.text.into()));
            match (statement.op.text, statement.word(0)) {
                ("OpFunction", _) => {
                    let ty =
                        Type::new(statement.word(2), TypeKind::Pointer { address_space: u32::MAX });
                    known.values.insert(
                        statement.id(),
                        Typed { ty, constant: Constant::Global(index.name_of(statement.id())) },
                    );
                }
                _ if index.is_in_function(place) => {}
                ("OpCapability", "Kernel") => spirv.is_kernel = true,
                ("OpCapability", name @ ("Int8" | "Int16" | "Float16")) => {
                    known.arithmetic.push(name)
                }
                ("OpCapability", "VariablePointersStorageBuffer") => {
                    spirv.variable_pointers.extend(storage_class("StorageBuffer"))
                }
                ("OpCapability", "VariablePointers") => {
                    spirv.variable_pointers.extend(
                        ["StorageBuffer", "Workgroup"].into_iter().filter_map(storage_class),
                    );
                }
                ("OpDecorate" | "OpMemberDecorate", _) => {
                    known.has_volatile_memory |= statement
                        .operands
                        .iter()
                        .any(|token| matches!(token.text, "Volatile" | "Coherent"));
                }
                ("OpVariable", _) => known.variable(index, statement, module)?,
                (op, _) if op.starts_with("OpType") => {
                    known.declare_type(statement, spirv)?;
                    known.note_contents(index, statement, spirv);
                }
                (op, _) if op.contains("Constant") || op == "OpUndef" => {
                    known.declare_constant(statement, spirv)?
                }
                ("OpUntypedVariableKHR", _) => known.declare_constant(statement, spirv)?,
                _ => {}
            }
        }
        for bits in known.types.values().filter_map(Type::int_bits).chain([1, 32]) {
            let (mut id, declaration) = match bits {
                1 => ("%bool".into(), "OpTypeBool".into()),
                32 => ("%uint".into(), "OpTypeInt 32 0".into()),
                _ => (format!("%uint{bits}"), format!("OpTypeInt {bits} 0")),
            };
            while spirv.ids.contains(id.as_str()) {
                id.push('_');
            }
            spirv
                .int_types
                .entry(bits)
                .or_insert((Type::new(&id, TypeKind::Int { bits }), Some(declaration)));
        }
        Ok(known)
    }

    pub fn ty(&self, id: Token) -> Result<Type> {
        let missing = || id.error(format!("`{}` is not a type that is declared above", id.text));
        self.types.get(id.text).cloned().ok_or_else(missing)
    }

    pub fn pointee(&self, pointer: &Type) -> Option<&Type> {
        self.types.get(self.pointees.get(pointer.spelling())?)
    }

    fn declare_type(&mut self, statement: &Statement<'s>, spirv: &mut Spirv) -> Result<()> {
        let part = |index: usize| self.ty(statement.operands[index]);
        let count = || statement.word(1).parse().ok().filter(|count| (1..=1024).contains(count));
        let count = || count().ok_or_else(|| statement.operands[1].error("expected a small count"));
        let format = Number::declared_by(statement);
        let kind = match (statement.op.text, format) {
            (_, Some(Number::Int { bits: bits @ 2.., .. })) => TypeKind::Int { bits },
            (_, Some(Number::SINGLE)) => TypeKind::Float(FloatKind::Single),
            (_, Some(Number::DOUBLE)) => TypeKind::Float(FloatKind::Double),
            (_, Some(Number::Float { fraction: 10, .. })) => TypeKind::Float(FloatKind::Half),
            ("OpTypeVoid", _) => TypeKind::Void,
            ("OpTypeBool", _) => TypeKind::Int { bits: 1 },
            ("OpTypeVector", _) if part(0)?.member_count().is_none() => {
                TypeKind::Vector { element: part(0)?, len: count()?, scalable: false }
            }
            ("OpTypeMatrix", _) => {
                TypeKind::Array { element: part(0)?, len: count()?.into(), is_len_fixed: true }
            }
            ("OpTypeArray" | "OpTypeRuntimeArray", _) => {
                let len = self.values.get(statement.word(1)).map(|len| &len.constant);
                TypeKind::Array {
                    element: part(0)?,
                    len: len.and_then(default_of).unwrap_or(RUNTIME_ARRAY_LENGTH).max(1),
                    is_len_fixed: matches!(len, Some(Constant::Int(_))),
                }
            }
            ("OpTypeStruct", _) => TypeKind::Struct {
                fields: (0..statement.operands.len()).map(part).collect::<Result<_>>()?,
                packed: false,
            },
            ("OpTypePointer" | "OpTypeUntypedPointerKHR", _) => TypeKind::Pointer {
                address_space: storage_class(statement.word(0)).unwrap_or(u32::MAX),
            },
            ("OpTypeForwardPointer", _) => TypeKind::Pointer {
                address_space: storage_class(statement.word(1)).unwrap_or(u32::MAX),
            },
            (
                "OpTypeImage"
                | "OpTypeSampler"
                | "OpTypeSampledImage"
                | "OpTypeAccelerationStructureKHR",
                _,
            ) => TypeKind::Handle,
            _ => TypeKind::Opaque,
        };
        let id = statement.result.map_or(statement.word(0), |id| id.text);
        let depth = 1 + statement
            .operands
            .iter()
            .filter_map(|token| self.sizes.get(token.text))
            .max()
            .unwrap_or(&0);
        if matches!(kind, TypeKind::Array { .. } | TypeKind::Struct { .. }) {
            if depth > DEEPEST_TYPE as usize {
                return Err(statement
                    .op
                    .error(format!("types nest deeper than the limit of {DEEPEST_TYPE}")));
            }
            self.sizes.insert(id, depth);
        }
        let ty = Type::new(id, kind);
        spirv.formats.extend(format.map(|format| (id.into(), format)));
        if let Some(bits) = ty.int_bits().filter(|_| statement.word(1) != "1") {
            spirv.int_types.entry(bits).or_insert((ty.clone(), None));
        }
        self.pointees
            .extend((statement.op.text == "OpTypePointer").then_some((id, statement.word(1))));
        self.types.insert(id, ty);
        Ok(())
    }

    /// Notes what may keep values of this type out of phis.
    fn note_contents(&self, index: &Index, statement: &Statement, spirv: &mut Spirv) {
        let Some(ty) = self.types.get(statement.id()) else { return };
        let of = |id: &str| spirv.contents.get(id).copied().unwrap_or_default();
        let lacks = |capability| !self.arithmetic.contains(&capability);
        let mut contents = Contents::default();
        match ty.kind() {
            TypeKind::Pointer { .. } if statement.word(0).starts_with("PhysicalStorageBuffer") => {
                spirv.physical_pointers.insert(statement.id().into());
            }
            TypeKind::Pointer { .. } if of(statement.word(1)).bars_variable_pointer => {
                spirv.barred_pointers.insert(statement.id().into());
            }
            TypeKind::Handle => contents.has_handle = true,
            TypeKind::Int { bits: 8 } => contents.has_storage_only = lacks("Int8"),
            TypeKind::Int { bits: 16 } => contents.has_storage_only = lacks("Int16"),
            TypeKind::Float(FloatKind::Half) => contents.has_storage_only = lacks("Float16"),
            TypeKind::Vector { .. } | TypeKind::Array { .. } | TypeKind::Struct { .. } => {
                for part in statement.operands.iter().map(|part| of(part.text)) {
                    contents.has_handle |= part.has_handle;
                    contents.has_storage_only |= part.has_storage_only;
                    contents.bars_variable_pointer |= part.bars_variable_pointer;
                }
                let holds_blocks = statement.op.text.ends_with("Array")
                    && index.decorations(statement.word(0)).any(|name| name.ends_with("Block"));
                contents.is_matrix = statement.op.text == "OpTypeMatrix";
                contents.bars_variable_pointer |= contents.is_matrix || holds_blocks;
            }
            _ => {}
        }
        spirv.contents.insert(statement.id().into(), contents);
    }

    fn declare_constant(&mut self, statement: &Statement<'s>, spirv: &mut Spirv) -> Result<()> {
        let Some(&ty) = statement.operands.first().filter(|_| statement.result.is_some()) else {
            return Ok(());
        };
        let ty = self.ty(ty)?;
        let parts = || statement.operands[1..].iter().filter(|token| token.is_id());
        let size = 1 + parts().map(|id| self.sizes.get(id.text).unwrap_or(&1)).sum::<usize>();
        let is_small = size
            <= if statement.op.text == "OpSpecConstantOp" {
                DEEPEST_TYPE as usize
            } else {
                LARGEST_CONSTANT
            };
        let members = is_small.then(|| {
            parts().map(|id| self.values.get(id.text).cloned()).collect::<Option<Vec<_>>>()
        });
        let constant =
            match (statement.op.text.replacen("OpSpec", "Op", 1).as_str(), members.flatten()) {
                ("OpConstantTrue", _) if ty.int_bits() == Some(1) => Constant::Int(1),
                ("OpConstantFalse" | "OpConstantNull", _) if ty.int_bits().is_some() => {
                    Constant::Int(0)
                }
                ("OpConstantNull", _) => Constant::Zero,
                ("OpUndef", _) => Constant::Undef,
                ("OpConstant", _) => number(spirv, &ty, statement.operands[1])?,
                ("OpConstantComposite", Some(members))
                    if members
                        .iter()
                        .zip(0..)
                        .all(|(statement, index)| ty.member(index) == Some(&statement.ty))
                        && ty.member_count() == Some(members.len() as u64) =>
                {
                    Constant::Aggregate(members)
                }
                ("OpConstantOp", Some(operands)) => {
                    let opcode = opcodes::opcode_named(&format!("Op{}", statement.word(1)));
                    let types: Vec<&Type> = operands.iter().map(|typed| &typed.ty).collect();
                    match opcodes::fits(&opcode, &types, &[], Some(&ty)) {
                        true => Constant::Expression(Box::new(Expression {
                            opcode,
                            flags: Flags::empty(),
                            operands,
                        })),
                        false => Constant::Opaque,
                    }
                }
                _ => Constant::Opaque,
            };
        self.sizes.insert(statement.id(), if constant == Constant::Opaque { 1 } else { size });
        let constant = match constant {
            _ if statement.op.text.starts_with("OpSpec") => {
                Constant::Specializable(Box::new(constant))
            }
            _ => {
                if let Some(plain) = Plain::of(&constant) {
                    spirv
                        .constants
                        .entry((ty.spelling().into(), plain))
                        .or_insert(statement.id().into());
                }
                constant
            }
        };
        self.values.insert(statement.id(), Typed { ty, constant });
        Ok(())
    }

    fn variable(
        &mut self,
        index: &Index<'s>,
        statement: &Statement<'s>,
        module: &mut Module,
    ) -> Result<()> {
        let (pointer, name) = (self.ty(statement.operands[0])?, index.name_of(statement.id()));
        let ty = self
            .pointee(&pointer)
            .cloned()
            .ok_or_else(|| statement.operands[0].error("expected a pointer type"))?;
        let given = self
            .values
            .get(statement.word(2))
            .filter(|typed| typed.ty == ty)
            .map(|typed| typed.constant.clone());
        let initializer = given.unwrap_or(match statement.word(1) {
            "Private" => Constant::Undef,
            // Different resources must look different.
            _ if *ty.kind() == TypeKind::Handle => Constant::Int(
                name.to_string()
                    .bytes()
                    .fold(0, |hash, statement| (hash * 31 + u128::from(statement)) % 997),
            ),
            _ => Constant::Zero,
        });
        let is_constant = self.is_read_only(index, statement);
        let is_same_in_a_group = |name| {
            matches!(
                name,
                "NumWorkgroups" | "WorkgroupId" | "WorkgroupSize" | "SubgroupSize" | "NumSubgroups"
            )
        };
        let is_uniform = is_constant
            && (statement.word(1) != "Input"
                || index.decoration(statement.id(), "BuiltIn").is_some_and(is_same_in_a_group));
        module.globals.insert(
            name.clone(),
            Global {
                ty,
                initializer: Some(initializer),
                is_constant,
                is_alias: false,
                is_distinct: !self.may_share(index, statement),
                may_be_missing: false,
                is_private: false,
                is_thread_local: false,
                is_uniform,
                alignment: None,
            },
        );
        self.values.insert(statement.id(), Typed { ty: pointer, constant: Constant::Global(name) });
        Ok(())
    }

    /// Buffers are distinct unless the source says otherwise, or binds two to one place.
    fn may_share(&self, index: &Index<'s>, variable: &Statement) -> bool {
        let has_company =
            binding(index, variable).is_some_and(|binding| self.bindings[&binding] > 1);
        has_company || index.decoration(variable.id(), "Aliased").is_some()
    }

    /// Up to SPIR-V 1.2, writable buffers lie in `Uniform` storage too.
    pub fn is_read_only(&self, index: &Index, variable: &Statement) -> bool {
        let pointee = self.pointees.get(variable.word(0)).and_then(|id| self.types.get(id));
        let is_array = |ty: &Type| matches!(ty.kind(), TypeKind::Array { .. });
        let block =
            std::iter::successors(pointee, |ty| ty.member(0).filter(|_| is_array(ty))).last();
        match variable.word(1) {
            "Uniform" => block.is_some_and(|ty| index.decoration(ty.spelling(), "Block").is_some()),
            class => matches!(class, "Input" | "UniformConstant" | "PushConstant"),
        }
    }
}

fn binding<'s>(index: &Index<'s>, statement: &Statement) -> Option<[&'s str; 2]> {
    let binding = (statement.op.text == "OpVariable")
        .then(|| index.decoration(statement.id(), "Binding"))??;
    Some([index.decoration(statement.id(), "DescriptorSet").unwrap_or("0"), binding])
}

fn default_of(constant: &Constant) -> Option<u64> {
    match constant {
        Constant::Int(bits) => Some(*bits as u64),
        Constant::Specializable(default) => default_of(default),
        _ => None,
    }
}

/// A literal of the type `ty`.
pub fn number(spirv: &Spirv, ty: &Type, token: Token) -> Result<Constant> {
    let Some(&format) = spirv.formats.get(ty.spelling()).filter(|_| !token.text.starts_with('!'))
    else {
        return Ok(Constant::Opaque);
    };
    let bits = format
        .parse(token.text)
        .ok_or_else(|| token.error(format!("this is no number of the type `{ty}`")))?;
    Ok(match format {
        Number::Int { bits: width, .. } => Constant::Int((bits & u64::MAX >> (64 - width)).into()),
        Number::SINGLE => Constant::Float(f64::from(f32::from_bits(bits as u32)).to_bits()),
        Number::DOUBLE => Constant::Float(bits),
        Number::Float { .. } => Constant::Opaque,
    })
}
