//! The types of what a function's arguments point to, and of the globals that it can reach.
//!
//! C declares them. In LLVM IR a pointer has no target type, so that is inferred from its uses.

use super::events::Sight;
use super::shapes::Shapes;
use super::value::Leaf;
use crate::ir::{
    Constant, DEEPEST_TYPE, Effects, Extent, Field, Function, Inst, Map, Module, Name, Opcode, Set,
    SourceKind, SourceType, Type, TypeKind, Value,
};

/// How many functions are searched for globals, and how many values for the uses of one pointer.
const MOST_FUNCTIONS: usize = 64;
const MOST_FOLLOWED: usize = 512;
/// `double ***` has this many.
const MOST_STARS: u32 = 3;

pub struct Contents {
    pub structs: Vec<Vec<Field>>,
    /// For each parameter, its name and the array that it would point into.
    pub arguments: Vec<(String, SourceType)>,
    /// Those of the function first, then those of its callees.
    pub globals: Vec<(Name, SourceType)>,
    /// The callees that only read memory, and which. Both sides of a check go by the original's word.
    pub(super) readers: Map<Name, Sight>,
    /// What memory holds if nothing says otherwise.
    pub usual: SourceType,
    pub pointer_bits: u32,
}

impl Contents {
    pub fn new(module: &Module, function: &Function) -> Self {
        let mut inference = Inference {
            module,
            shapes: Shapes::new(&module.layout),
            structs: module
                .source_types
                .structs
                .iter()
                .map(|record| record.fields.clone())
                .collect(),
            translated: Map::default(),
        };
        let declared = module.source_types.parameters.get(&function.name);
        let mut arguments = Vec::new();
        for (index, param) in function.params.iter().enumerate() {
            let target = match declared.map(|types| &types[index].kind) {
                Some(SourceKind::Pointer(target))
                    if !matches!(target.kind, SourceKind::Other | SourceKind::Function(_)) =>
                {
                    SourceType::clone(target)
                }
                _ => inference.target(function, param.value, MOST_STARS),
            };
            let name = match &function[param.value].name {
                Name::Number(number) => format!("%{number}"),
                name => name.to_string(),
            };
            arguments.push((name, target.repeated()));
        }
        let (functions, globals) = reachable(module, function);
        let globals = globals.into_iter().map(|name| {
            let declared = module.source_types.globals.get(name).cloned();
            (
                name.clone(),
                declared.unwrap_or_else(|| inference.translate(&module.globals[name].ty, 0)),
            )
        });
        let globals = globals.collect();
        let mut accessed = accessed_leaves(function, module).into_iter();
        let usual =
            accessed.find(|leaf| !matches!(leaf, Leaf::Pointer(_))).unwrap_or(Leaf::Int(32));
        Self {
            structs: inference.structs,
            arguments,
            globals,
            readers: readers(&functions),
            usual: scalar_type(usual),
            pointer_bits: module.layout.pointer(0).bits,
        }
    }

    pub fn global(&self, name: &Name) -> Option<&SourceType> {
        self.globals.iter().find(|(other, _)| other == name).map(|(_, ty)| ty)
    }

    /// The scalar that a type is, or is an array of.
    pub fn leaf(&self, ty: &SourceType) -> Option<Leaf> {
        match ty.element().kind {
            SourceKind::Int { bits, .. } => Some(Leaf::Int(bits)),
            SourceKind::Float { bits: 32 } => Some(Leaf::Single),
            SourceKind::Float { .. } => Some(Leaf::Double),
            SourceKind::Pointer(_) => Some(Leaf::Pointer(self.pointer_bits)),
            _ => None,
        }
    }

    /// The type of a list of numbers that is given for an object of this type.
    pub fn leaf_for_list(&self, ty: &SourceType) -> Leaf {
        let first_field = |ty: &SourceType| match ty.element().kind {
            SourceKind::Struct(index) => self.structs[index].first().map(|field| &field.ty),
            _ => None,
        };
        let mut inwards = std::iter::successors(Some(ty), |&ty| first_field(ty));
        inwards.find_map(|ty| self.leaf(ty)).or(self.leaf(&self.usual)).unwrap_or(Leaf::Int(32))
    }

    /// The fixed lengths of the arrays, which are the sizes that the function was likely written for.
    pub fn lengths(&self) -> Vec<u64> {
        let types =
            self.arguments.iter().map(|(_, ty)| ty).chain(self.globals.iter().map(|(_, ty)| ty));
        let mut lengths = Vec::new();
        for mut ty in types {
            while let SourceKind::Array(element, extent) = &ty.kind {
                if let Extent::Fixed(length) = extent {
                    lengths.push(*length);
                }
                ty = element;
            }
        }
        lengths
    }
}

pub fn scalar_type(leaf: Leaf) -> SourceType {
    let kind = match leaf {
        Leaf::Int(bits) => SourceKind::Int { bits, is_signed: true },
        Leaf::Single | Leaf::Double => SourceKind::Float { bits: leaf.bits() },
        Leaf::Pointer(_) => SourceKind::Pointer(SourceType::OTHER.into()),
    };
    SourceType::new(kind, Some(leaf.bytes().next_power_of_two() as u64))
}

fn instructions(function: &Function) -> impl Iterator<Item = Inst> {
    function.blocks().flat_map(|block| function[block].insts.iter().copied())
}

/// The functions and the variables that `function` names, directly or not.
fn reachable<'m>(module: &'m Module, function: &'m Function) -> (Vec<&'m Function>, Vec<&'m Name>) {
    let (mut functions, mut globals) = (vec![function], Vec::new());
    let (mut seen, mut searched) = (Set::from_iter([&function.name]), 0);
    while let Some(&function) = functions.get(searched).filter(|_| searched < MOST_FUNCTIONS) {
        searched += 1;
        let operands = instructions(function).flat_map(|inst| &function[inst].operands);
        let constants = operands.filter_map(|operand| function.constant(operand.value));
        for name in constants.filter_map(Constant::global_name).filter(|&name| seen.insert(name)) {
            functions.extend(module.function(name));
            globals.extend(module.globals.contains_key(name).then_some(name));
        }
    }
    (functions, globals)
}

fn readers(functions: &[&Function]) -> Map<Name, Sight> {
    let (mut readers, mut others) = (Map::default(), Set::default());
    for &function in functions {
        for inst in instructions(function) {
            let (Some(callee), data) = (function.callee(inst), &function[inst]) else { continue };
            if data.effects == Effects::READS {
                readers.insert(callee.clone(), Sight::of_call(data.effects, data.flags));
            } else {
                others.insert(callee);
            }
        }
    }
    readers.retain(|callee, _| !others.contains(callee));
    readers
}

/// The scalar types that a function loads and stores, other than in its own variables. Never empty.
pub fn accessed_leaves(function: &Function, module: &Module) -> Vec<Leaf> {
    let shapes = Shapes::new(&module.layout);
    let accesses = instructions(function).filter_map(|inst| function.access(inst));
    let outside = accesses.filter(|&(address, _)| !function.is_slot(address));
    let leaves = Vec::from_iter(outside.filter_map(|(_, ty)| shapes.leaf(ty).ok()));
    if leaves.is_empty() { vec![Leaf::Int(32)] } else { leaves }
}

struct Inference<'m> {
    module: &'m Module,
    shapes: Shapes<'m>,
    structs: Vec<Vec<Field>>,
    /// By the identity of the type, which the module keeps alive.
    translated: Map<usize, SourceType>,
}

/// What is done with a pointer, and with those computed from it.
#[derive(Default)]
struct Uses<'m> {
    accesses: Vec<(&'m Function, Inst)>,
    /// The first array or struct that an address is computed in.
    aggregate: Option<&'m Type>,
}

impl<'m> Inference<'m> {
    fn translate(&mut self, ty: &Type, depth: u32) -> SourceType {
        if let Some(known) = self.translated.get(&ty.identity()) {
            return known.clone();
        }
        let Some(shape) = self.shapes.shape(ty).ok().filter(|_| depth < DEEPEST_TYPE) else {
            return SourceType::OTHER;
        };
        let kind = match ty.kind() {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                let length = ty.member_count().filter(|&length| length > 0);
                let element = self.translate(element, depth + 1).into();
                SourceKind::Array(element, length.map_or(Extent::Unknown, Extent::Fixed))
            }
            TypeKind::Struct { fields, .. } => {
                let field = |(index, ty): (usize, &Type)| Field {
                    name: index.to_string(),
                    offset: shape.fields[index].0,
                    ty: self.translate(ty, depth + 1),
                };
                let fields = fields.iter().enumerate().map(field).collect();
                self.structs.push(fields);
                SourceKind::Struct(self.structs.len() - 1)
            }
            _ => self.shapes.leaf(ty).map_or(SourceKind::Other, |leaf| scalar_type(leaf).kind),
        };
        let translated = SourceType::new(kind, Some(shape.size));
        self.translated.entry(ty.identity()).or_insert(translated).clone()
    }

    fn target(&mut self, function: &'m Function, pointer: Value, stars: u32) -> SourceType {
        if stars == 0 || !matches!(function[pointer].ty.kind(), TypeKind::Pointer { .. }) {
            return SourceType::OTHER;
        }
        let Uses { accesses, aggregate } = self.uses(function, pointer);
        let first = accesses.first().and_then(|&(function, inst)| {
            Some((function, inst, self.shapes.leaf(function.access(inst)?.1).ok()?))
        });
        if let Some(aggregate) = aggregate.map(|ty| self.translate(ty, 0)) {
            // An optimizer may step over `[400 x i8]` where the source had a row of floats.
            let element = aggregate.element();
            let fits = |(.., leaf): (_, _, Leaf)| element.size == Some(leaf.bytes() as u64);
            if matches!(element.kind, SourceKind::Struct(_)) || first.is_none_or(fits) {
                return aggregate;
            }
        }
        match first {
            Some((function, inst, leaf @ Leaf::Pointer(_)))
                if function[inst].opcode == Opcode::Load =>
            {
                let target = self.target(function, function.result(inst), stars - 1);
                SourceType { kind: SourceKind::Pointer(target.into()), ..scalar_type(leaf) }
            }
            Some((.., leaf)) => scalar_type(leaf),
            None => SourceType::OTHER,
        }
    }

    fn uses(&self, function: &'m Function, pointer: Value) -> Uses<'m> {
        let (mut uses, mut seen, mut pending) =
            (Uses::default(), Set::default(), vec![(function, pointer)]);
        while let Some((function, pointer)) = pending.pop().filter(|_| seen.len() < MOST_FOLLOWED) {
            if !seen.insert((&function.name, pointer)) {
                continue;
            }
            for (inst, slot) in function.uses(pointer) {
                let result = function[inst].result.expand().map(|result| (function, result));
                match (&function[inst].opcode, function.access(inst)) {
                    (_, Some((address, _))) if address == pointer => {
                        uses.accesses.push((function, inst))
                    }
                    // Unoptimized code keeps each pointer in a variable.
                    (_, Some((variable, _))) if function.is_slot(variable) => {
                        let users = function[variable].users.iter();
                        let loads = users.filter(|&&user| function[user].opcode == Opcode::Load);
                        pending.extend(loads.map(|&load| (function, function.result(load))));
                    }
                    (Opcode::ElementAddress(ty), _) if slot == 0 => {
                        uses.aggregate = uses.aggregate.or(ty.member_count().map(|_| ty));
                        pending.extend(result);
                    }
                    (Opcode::Phi | Opcode::Select | Opcode::Cast(_), _) => pending.extend(result),
                    _ => {
                        let callee =
                            function.callee(inst).and_then(|name| self.module.function(name));
                        let param = |callee: &'m Function| {
                            Some((callee, callee.params.get(slot.checked_sub(1)?)?.value))
                        };
                        pending.extend(callee.and_then(param));
                    }
                }
            }
        }
        uses
    }
}
