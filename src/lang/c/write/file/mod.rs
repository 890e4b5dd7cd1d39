//! What stands around the functions: includes, types, prototypes and variables.

mod helpers;
mod initializers;
mod raise;
mod scope;

pub use helpers::INTEGER_INTRINSICS;
pub use raise::pointee_by_use;
pub use scope::FileScope;

use super::expressions::Translator;
use super::flow::Webs;
use super::lines::Line;
use super::locals::Scopes;
use super::support::{CODE, constant_obstacle};
use crate::error::{Error, Result};
use crate::ir::*;
use crate::notation::{Declarators, flattened};

pub fn assemble(scope: &FileScope, functions: Vec<Vec<Line>>) -> Result<Vec<Line>> {
    let (prototypes, variables) = (prototypes(scope), variables(scope)?);
    let mut rest = vec![definitions(scope), scope.helpers(), prototypes, variables];
    rest.extend(functions);
    let code = String::from_iter(rest.iter().flatten().map(|line| line.content() + "\n"));
    let words =
        Set::from_iter(code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_'));
    let sections =
        [includes(scope, &words), raise::typedefs_for_any_access(&words)].into_iter().chain(rest);
    let sections = Vec::from_iter(sections.filter(|section| !section.is_empty()));
    Ok(sections.join(&Line::default()))
}

fn includes(scope: &FileScope, words: &Set<&str>) -> Vec<Line> {
    let mut headers = scope.types.headers.clone();
    if words.contains("uintptr_t") && scope.address_type().alias.is_some() {
        headers.push("stdint.h");
    }
    let mut seen = Set::default();
    headers.retain(|&header| seen.insert(header));
    headers.into_iter().map(|header| Line::of(format!("#include <{header}>"))).collect()
}

fn definitions(scope: &FileScope) -> Vec<Line> {
    let (types, declarators) = (&*scope.types, scope.declarators());
    // A tag that is first met in a parameter list would be known only there.
    let is_in_function = |ty: &SourceType| declarators.name_of(ty).contains(")(");
    let mut all = types.structs.iter().flat_map(|record| &record.fields).map(|field| &field.ty);
    let has_functions = all.any(is_in_function)
        || types.definitions.iter().any(|definition| matches!(definition, TypeDefinition::Typedef(_, ty) if declarators.name_of(ty).contains('(')));
    let early = types.structs.iter().filter(|record| {
        !record.is_from_header
            && record.name.starts_with("struct ")
            && (has_functions || record.size.is_none())
    });
    let mut lines = Vec::from_iter(early.map(|record| Line::of(format!("{};", record.name))));
    for definition in &types.definitions {
        match definition {
            TypeDefinition::Typedef(name, ty) => {
                lines.push(Line::of(format!("typedef {};", declarators.declare(ty, name))))
            }
            TypeDefinition::Struct(index) => {
                let Record { name, fields, .. } = &types.structs[*index];
                let has_tag = name.starts_with("struct ");
                lines.push(Line::of(if has_tag {
                    format!("{name} {{")
                } else {
                    "typedef struct {".into()
                }));
                for Field { name, ty, .. } in fields {
                    let ty = ty.qualified(ty.element().qualifiers - Qualifiers::CONST);
                    lines.push(Line {
                        depth: 1,
                        ..Line::of(declarators.declare(&flattened(&ty, 0), name) + ";")
                    });
                }
                lines.push(Line::of(match (has_tag, scope.is_from_c) {
                    (false, _) => format!("}} {name};"),
                    (true, true) => "};".into(),
                    (true, false) => "} __attribute__((may_alias));".into(),
                }));
            }
        }
    }
    lines
}

fn named_in<'c>(constant: &'c Constant, names: &mut Vec<&'c Name>) {
    match constant {
        Constant::Global(name) => names.push(name),
        Constant::Aggregate(parts) => parts.iter().for_each(|part| named_in(&part.constant, names)),
        Constant::Expression(expression) => {
            expression.operands.iter().for_each(|part| named_in(&part.constant, names))
        }
        _ => {}
    }
}

/// For the functions that are used before they are defined, or are never defined.
fn prototypes(scope: &FileScope) -> Vec<Line> {
    let module = scope.module;
    let (mut named, mut early, mut defined) = (Vec::new(), Set::default(), Set::default());
    module
        .globals
        .values()
        .filter_map(|global| global.initializer.as_ref())
        .for_each(|constant| named_in(constant, &mut named));
    early.extend(named);
    for function in &module.functions {
        defined.insert(&function.name);
        early.extend(function.globals.keys().filter(|name| !defined.contains(name)));
    }
    let is_wanted = |name: &&Name| {
        let is_function = scope
            .types
            .globals
            .get(*name)
            .is_some_and(|ty| matches!(ty.kind, SourceKind::Function(_)));
        is_function
            && early.contains(name)
            && (defined.contains(name) || !scope.types.from_headers.contains(name))
    };
    let prototype = |name: &Name| {
        let signature = scope.signature(name);
        // A row's length is known only by its parameter's name, which a prototype may leave out.
        let unnamed = vec!["*".to_string(); signature.parameters.len()];
        let declarators = Declarators { types: &scope.types, parameters: &unnamed };
        let list = signature.parameters.iter().map(|ty| declarators.name_of(ty)).collect();
        Line::of(scope.heading(name, declarators, list) + ";")
    };
    module.symbols.iter().filter(is_wanted).map(prototype).collect()
}

fn variables(scope: &FileScope) -> Result<Vec<Line>> {
    let (module, webs, nowhere) = (
        scope.module,
        Webs::default(),
        Function::new(Name::None, Type::new("void", TypeKind::Void)),
    );
    let translator = Translator::new(scope, &nowhere, &webs, Scopes::new(&webs, &|_| false));
    let (mut early, mut lines, mut declared) = (Vec::new(), Vec::new(), Set::default());
    let is_written = |name: &Name| {
        !scope.is_string(name)
            && !scope.types.from_headers.contains(name)
            && !name.to_string().starts_with("llvm.")
    };
    let declaration = |name: &Name| {
        let fault = |why: String| {
            Error::new(CODE, format!("the variable `@{name}` has no spelling in C: {why}"))
        };
        let global = &module.globals[name];
        let ty = scope
            .types
            .globals
            .get(name)
            .ok_or_else(|| fault(format!("C has no such `{}`", global.ty)))?;
        let obstacle =
            global.initializer.as_ref().and_then(|constant| constant_obstacle(scope, constant));
        obstacle.map_or_else(
            || Ok(scope.declarators().declare(ty, &scope.name(name))),
            |why| Err(fault(why)),
        )
    };
    for (name, global) in module
        .symbols
        .iter()
        .filter(|name| is_written(name))
        .filter_map(|name| Some((name, module.globals.get(name)?)))
    {
        declared.insert(name);
        let (text, storage) = (declaration(name)?, if global.is_private { "static " } else { "" });
        let Some(constant) = &global.initializer else {
            lines.push(Line::of(format!("extern {text};")));
            continue;
        };
        let mut named = Vec::new();
        named_in(constant, &mut named);
        for later in named.into_iter().filter(|&other| {
            module.globals.contains_key(other) && is_written(other) && declared.insert(other)
        }) {
            let storage = if module.globals[later].is_private { "static" } else { "extern" };
            early.push(Line::of(format!("{storage} {};", declaration(later)?)));
        }
        let typed = Typed { ty: global.ty.clone(), constant: constant.clone() };
        lines.push(Line::of(match initializers::is_zero(constant) {
            true => format!("{storage}{text};"),
            false => format!(
                "{storage}{text} = {};",
                scope.initializer(&translator, &typed, &scope.types.globals[name])
            ),
        }));
    }
    early.extend(lines);
    Ok(early)
}
