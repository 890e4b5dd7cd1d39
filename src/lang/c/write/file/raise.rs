//! Declarations for a module of LLVM IR, which has no signs, and no types for what pointers point to.
//!
//! ```text
//! define void @f(ptr %a) { … load double, ptr %a … }        →      void f(double *a)
//! ```
//!
//! The IR may read any memory as any type, and C may not. Where that could matter, pointers lead to
//! types such as `any_int`, which have GNU C's attribute `may_alias`.

use super::FileScope;
use super::scope::RESERVED;
use crate::ir::*;
use crate::lang::c::write::lines::Line;
use crate::notation::literals::identifier;

/// So many values are followed from a pointer, in search of its use.
const MOST_FOLLOWED: usize = 64;
const FOR_ANY_ACCESS: [(&str, &str); 6] = [
    ("any_short", "short "),
    ("any_int", "int "),
    ("any_long", "long "),
    ("any_float", "float "),
    ("any_double", "double "),
    ("any_pointer", "void *"),
];

pub fn names_for_any_access() -> impl Iterator<Item = String> {
    FOR_ANY_ACCESS.into_iter().map(|(name, _)| name.into())
}

pub fn typedefs_for_any_access(words: &Set<&str>) -> Vec<Line> {
    let used = FOR_ANY_ACCESS.into_iter().filter(|(name, _)| words.contains(name));
    used.map(|(name, ty)| Line::of(format!("typedef {ty}{name} __attribute__((may_alias));")))
        .collect()
}

fn for_any_access(ty: SourceType) -> SourceType {
    let place = match ty.kind {
        SourceKind::Int { bits: bits @ 16.., .. } => bits.ilog2() - 4,
        SourceKind::Float { bits } => bits.ilog2() - 2,
        SourceKind::Pointer(_) => 5,
        SourceKind::Array(ref element, extent) => {
            return for_any_access((**element).clone()).array(extent);
        }
        _ => return ty,
    };
    SourceType { alias: Some(FOR_ANY_ACCESS[place as usize].0.into()), ..ty }
}

/// Whether memory is accessed as several types, and the module does not say that C's rule holds.
pub fn may_pun(module: &Module) -> bool {
    let (mut types, mut is_promised) = (Set::default(), true);
    for function in &module.functions {
        for (inst, (address, ty)) in
            function.insts().filter_map(|inst| Some((inst, function.access(inst)?)))
        {
            if !function.is_slot(address) && ty.int_bits() != Some(8) {
                types.insert(ty.spelling());
                is_promised &= function[function[inst].text].contains("!tbaa");
            }
        }
    }
    types.len() > 1 && !is_promised
}

/// The type that is first loaded, stored or stepped over at `pointer`.
pub fn pointee_by_use(function: &Function, pointer: Value) -> Option<&Type> {
    let (mut pending, mut next) = (vec![pointer], 0);
    while let Some(&pointer) = pending.get(next).filter(|_| next < MOST_FOLLOWED) {
        next += 1;
        for (inst, slot) in function.uses(pointer).take(MOST_FOLLOWED) {
            let mut follow =
                |value| pending.extend(Some(value).filter(|value| !pending.contains(value)));
            match (&function[inst].opcode, function.access(inst)) {
                (_, Some((address, ty))) if address == pointer => return Some(ty),
                // Unoptimized code keeps each pointer in a variable.
                (_, Some((variable, _))) if function.is_slot(variable) => {
                    let loads = function[variable]
                        .users
                        .iter()
                        .filter(|&&user| function[user].opcode == Opcode::Load);
                    loads.for_each(|&load| follow(function.result(load)));
                }
                (Opcode::ElementAddress(ty), _)
                    if slot == 0 && ty.member(0).unwrap_or(ty).int_bits() != Some(8) =>
                {
                    return Some(ty);
                }
                (Opcode::ElementAddress(ty), _)
                    if slot == 0 && matches!(ty.kind(), TypeKind::Struct { .. }) =>
                {
                    return Some(ty);
                }
                (Opcode::ElementAddress(_) | Opcode::Phi | Opcode::Select, _) => {
                    follow(function.result(inst))
                }
                _ => {}
            }
        }
    }
    None
}

fn type_by_use(
    types: &SourceTypes,
    may_pun: bool,
    function: &Function,
    value: Value,
) -> Option<SourceType> {
    let plain = types.raised(&function[value].ty)?;
    let pointee = plain.pointee().and_then(|_| types.raised(pointee_by_use(function, value)?));
    Some(
        pointee.map_or(plain, |pointee| {
            if may_pun { for_any_access(pointee) } else { pointee }.pointer()
        }),
    )
}

impl FileScope<'_> {
    pub fn type_by_use(&self, function: &Function, value: Value) -> SourceType {
        type_by_use(&self.types, self.may_pun, function, value).unwrap_or(SourceType::OTHER)
    }

    pub fn type_of_slot(&self, function: &Function, slot: Value, lowered: &Type) -> SourceType {
        let is_whole = |&&user: &&Inst| {
            function.access(user).is_some_and(|(address, ty)| address == slot && ty == lowered)
        };
        let is_private = function[slot].users.iter().all(|user| is_whole(&user));
        let loaded = function[slot]
            .users
            .iter()
            .filter(|&&user| is_private && function[user].opcode == Opcode::Load);
        let mut by_use = loaded.map(|&load| self.type_by_use(function, function.result(load)));
        let typed = by_use.find(|ty| ty.pointee().is_some_and(|pointee| !pointee.is_void()));
        typed.or_else(|| self.types.raised(lowered)).unwrap_or(SourceType::OTHER)
    }

    /// For an access to memory that is declared as something else.
    pub fn type_for_cast(&self, lowered: &Type) -> SourceType {
        let ty = self.types.raised(lowered).unwrap_or(SourceType::OTHER);
        // The source's own cast may have been to `long long`, which is not `long`.
        let may_be_twin = self.types.has_long_long
            && ty.element().size == Some(8)
            && matches!(ty.element().kind, SourceKind::Int { .. });
        if !self.is_from_c || may_be_twin { for_any_access(ty) } else { ty }
    }
}

struct Raiser<'m> {
    types: SourceTypes,
    shapes: Shapes<'m>,
    seen: Set<String>,
}

pub fn declarations(module: &Module, may_pun: bool) -> SourceTypes {
    let mut raiser = Raiser {
        types: SourceTypes::default(),
        shapes: Shapes::new(&module.layout),
        seen: Set::default(),
    };
    raiser.add_structs_of(module);
    let mut types = raiser.types;
    for name in &module.symbols {
        let ty = match (module.globals.get(name), module.signatures.get(name)) {
            (Some(global), _) => variable(&types, global),
            (_, Some(prototype)) if !name.to_string().starts_with("llvm.") => {
                signature(&types, may_pun, module, name, prototype)
            }
            _ => None,
        };
        types.globals.extend(ty.map(|ty| (name.clone(), ty)));
    }
    types
}

fn variable(types: &SourceTypes, global: &Global) -> Option<SourceType> {
    let ty = types.raised(&global.ty).filter(|_| !global.is_alias && !global.is_thread_local)?;
    let ty = match &ty.kind {
        SourceKind::Array(element, Extent::Fixed(0)) if global.initializer.is_none() => {
            (**element).clone().repeated()
        }
        _ => ty,
    };
    Some(if global.is_constant { ty.qualified(Qualifiers::CONST) } else { ty })
}

fn signature(
    types: &SourceTypes,
    may_pun: bool,
    module: &Module,
    name: &Name,
    prototype: &Prototype,
) -> Option<SourceType> {
    let with_sign = |ty: SourceType, is_unsigned: bool| match ty.kind {
        SourceKind::Int { bits, .. } if is_unsigned => SourceType::int(bits, false),
        _ => ty,
    };
    let parameter = |(index, lowered): (usize, &Type)| match module.function(name) {
        Some(function) => {
            let Param { value, attributes } = &function.params[index];
            let ty = with_sign(
                type_by_use(types, may_pun, function, *value)?,
                attributes.is_zero_extended,
            );
            // C is particular about the parameters of `main`.
            let is_main = name.is_spelled("main") && ty.pointee().is_some();
            Some(if is_main { SourceType::int(8, true).pointer().pointer() } else { ty })
        }
        None => Some(with_sign(
            types.raised(lowered)?,
            module.declarations[name][index].is_zero_extended,
        )),
    };
    let parameters: Vec<SourceType> =
        prototype.params.iter().enumerate().map(parameter).collect::<Option<_>>()?;
    let result = with_sign(types.raised(&prototype.result)?, prototype.is_result_zero_extended);
    let has_array = parameters.iter().chain([&result]).any(SourceType::is_array);
    let signature = Signature { result, parameters, is_variadic: prototype.is_variadic };
    (!has_array).then(|| SourceType::new(SourceKind::Function(signature.into()), None))
}

impl Raiser<'_> {
    fn add_structs_of(&mut self, module: &Module) {
        for name in &module.symbols {
            module.globals.get(name).into_iter().for_each(|global| self.add(&global.ty));
            let prototype = module.signatures.get(name).into_iter();
            prototype
                .flat_map(|prototype| prototype.params.iter().chain([&prototype.result]))
                .for_each(|ty| self.add(ty));
        }
        for function in &module.functions {
            for data in function.insts().map(|inst| &function[inst]) {
                if let Opcode::Alloca(ty) | Opcode::ElementAddress(ty) = &data.opcode {
                    self.add(ty);
                }
                for value in data.arguments().chain(data.result.expand()) {
                    self.add(&function[value].ty);
                    if let Some(Constant::Expression(expression)) = function.constant(value)
                        && let Opcode::ElementAddress(ty) = &expression.opcode
                    {
                        self.add(ty);
                    }
                }
            }
        }
    }

    /// Defines the structs within `ty`, the inner ones first, if C would lay them out as the IR does.
    fn add(&mut self, ty: &Type) {
        let Some(shape) = self.shapes.shape(ty).filter(|_| ty.member_count().is_some()) else {
            return;
        };
        let TypeKind::Struct { fields, .. } = ty.kind() else {
            return ty.member(0).into_iter().for_each(|element| self.add(element));
        };
        if !self.seen.insert(ty.spelling().into()) {
            return;
        }
        fields.iter().for_each(|field| self.add(field));
        let field = |(index, (lowered, &(offset, _))): (usize, (&Type, &(u64, u64)))| {
            let is_aligned =
                |align: u64| offset.is_multiple_of(align) && shape.size.is_multiple_of(align);
            let ty = self
                .types
                .raised(lowered)
                .filter(|_| is_aligned(natural_alignment(&self.shapes, lowered)))?;
            Some(Field { name: format!("f{index}"), offset, ty })
        };
        let Some(fields) =
            fields.iter().zip(&shape.fields).enumerate().map(field).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let stem = ty.spelling().strip_prefix('%').map_or("anon".into(), |name| {
            identifier(name.split_once('.').map_or(name, |(_, tag)| tag))
        });
        let mut names = Some(format!("struct {stem}"))
            .filter(|_| RESERVED.split_whitespace().all(|word| word != stem))
            .into_iter()
            .chain((1..).map(|number| format!("struct {stem}_{number}")));
        let name = names
            .find(|name| self.types.structs.iter().all(|record| record.name != *name))
            .unwrap_or_default();
        self.types.definitions.push(TypeDefinition::Struct(self.types.structs.len()));
        self.types.structs.push(Record {
            name,
            lowered: ty.spelling().into(),
            fields,
            size: Some(shape.size),
            is_from_header: false,
        });
    }
}

/// What C would give it, even if the IR packs it.
fn natural_alignment(shapes: &Shapes, ty: &Type) -> u64 {
    match ty.kind() {
        TypeKind::Struct { fields, .. } => {
            fields.iter().map(|field| natural_alignment(shapes, field)).max().unwrap_or(1)
        }
        TypeKind::Array { element, .. } => natural_alignment(shapes, element),
        _ => shapes.shape(ty).map_or(1, |shape| shape.align),
    }
}
