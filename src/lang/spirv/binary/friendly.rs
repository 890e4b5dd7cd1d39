//! Readable names for a binary's ids, like those that `spirv-dis` gives.

use super::disassemble::{Decoded, Word};
use crate::ir::{Map, Set};

/// A type's name holds the names of its parts, so it could grow without end.
const LONGEST_NAME: usize = 80;

/// `text` with an underscore for each letter that an id may not hold.
pub fn sanitized(text: &str) -> String {
    text.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect()
}

/// Each name has its `%`.
pub fn names(module: &[Decoded]) -> Map<u32, String> {
    let (mut names, mut taken) = (Map::<u32, String>::default(), Set::default());
    for decoded in module {
        let id = match (decoded.op, decoded.operands.first()) {
            ("OpName" | "OpDecorate", Some(&Word::Id(target))) => Some(target),
            _ => decoded.result,
        };
        let Some((id, wanted)) =
            id.filter(|id| !names.contains_key(id)).zip(suggest(decoded, &names))
        else {
            continue;
        };
        let mut name = sanitized(&wanted);
        name.truncate(LONGEST_NAME);
        if name.bytes().all(|byte| byte.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !taken.insert(name.clone()) {
            name = format!("{name}_{id}");
        }
        names.insert(id, format!("%{name}"));
    }
    names
}

fn suggest(decoded: &Decoded, names: &Map<u32, String>) -> Option<String> {
    let named = |index: usize| match decoded.operands.get(index) {
        Some(Word::Id(id)) => names.get(id).map_or(id.to_string(), |name| name[1..].into()),
        _ => decoded.text(index).into(),
    };
    Some(match (decoded.op, decoded.text(0)) {
        ("OpName", _) => named(1),
        ("OpDecorate", _) if decoded.text(1) == "BuiltIn" => format!("gl_{}", named(2)),
        ("OpTypeVoid" | "OpTypeBool", _) => decoded.op["OpType".len()..].to_lowercase(),
        ("OpTypeInt", width) => {
            let sizes = [("8", "char"), ("16", "short"), ("32", "int"), ("64", "long")];
            let size = sizes.iter().find(|size| size.0 == width)?.1;
            format!("{}{size}", if decoded.text(1) == "0" { "u" } else { "" })
        }
        ("OpTypeFloat", "16") => "half".into(),
        ("OpTypeFloat", "32") => "float".into(),
        ("OpTypeFloat", "64") => "double".into(),
        ("OpTypeVector", _) => format!("v{}{}", named(1), named(0)),
        ("OpTypeMatrix", _) => format!("mat{}{}", named(1), named(0)),
        ("OpTypeArray", _) => format!("_arr_{}_{}", named(0), named(1)),
        ("OpTypeRuntimeArray", _) => format!("_runtimearr_{}", named(0)),
        ("OpTypePointer", class) => format!("_ptr_{class}_{}", named(1)),
        ("OpTypeStruct", _) => format!("_struct_{}", decoded.result?),
        ("OpConstantTrue", _) => "true".into(),
        ("OpConstantFalse", _) => "false".into(),
        ("OpConstant", _) => format!("{}_{}", named(0), named(1).replace('-', "n")),
        _ => return None,
    })
}
