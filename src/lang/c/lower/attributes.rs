//! The GNU attributes that are understood.

use lang_c::ast::Extension;
use lang_c::span::Node;

use super::{Lowering, range};
use crate::error::Result;
use crate::lang::c::outside;

/// Each with what LLVM calls it.
const KEPT: [(&str, &str); 5] = [
    ("const", "nounwind willreturn memory(none)"),
    ("pure", "nounwind willreturn memory(read)"),
    ("noreturn", "noreturn"),
    ("convergent", "convergent"),
    ("noduplicate", "noduplicate"),
];
const HARMLESS: [&str; 10] = [
    "noinline",
    "always_inline",
    "optnone",
    "unused",
    "used",
    "hot",
    "cold",
    "nonnull",
    "format",
    "may_alias",
];

/// What GNU C calls one of LLVM's attributes.
pub fn gnu_name(attribute: &str) -> Option<&'static str> {
    KEPT.iter().find(|&&(_, lowered)| lowered == attribute).map(|&(name, _)| name)
}

impl Lowering {
    /// LLVM's attributes for a function that has these.
    pub(super) fn attributes(&self, extensions: &[Node<Extension>]) -> Result<Vec<&'static str>> {
        let mut attributes = Vec::new();
        for extension in extensions {
            let name = match &extension.node {
                Extension::Attribute(attribute) => attribute.name.node.trim_matches('_'),
                _ => "asm",
            };
            match KEPT.iter().find(|&&(kept, _)| kept == name) {
                Some(kept) => attributes.push(kept.1),
                None if HARMLESS.contains(&name) => {}
                None => {
                    return Err(outside(&format!("the attribute `{name}`"), range(extension.span)));
                }
            }
        }
        Ok(attributes)
    }
}
