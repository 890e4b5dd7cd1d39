//! Metadata, attribute groups and comdats that are mentioned, but were not pasted.

use super::tokens::{lines, span, text_at};
use crate::ir::{Map, Set};
use crate::lang::llvm::DECLARE_SCOPES;
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::mends::Mends;

const METADATA: &str =
    "left out metadata that is not defined, so its hints and debug information are lost";
const GROUPS: &str = "left out attribute groups that are not defined, so their functions are assumed to have any effect, but not to be convergent";

fn is_node(token: &Token) -> bool {
    token.kind == Kind::Metadata && token.id().is_some()
}

pub fn drop_undefined(source: &str) -> Mends {
    let lines = Vec::from_iter(lines(source));
    let defined = Set::from_iter(lines.iter().filter_map(|line| {
        let name = if line[0].text == "attributes" { 1 } else { 0 };
        (text_at(line, name + 1) == "=").then(|| line[name].text)
    }));
    let lost = lost_nodes(&lines, &defined);
    let is_lost = |token: &Token| lost.contains(token.text);
    let has_word = |line: &[Token], start| line.iter().any(|token| token.text.starts_with(start));
    // A scope without its declaration would promise more than it did.
    let has_lost_scope =
        lines.iter().any(|line| has_word(line, DECLARE_SCOPES) && line.iter().any(is_lost));

    let mut mends = Mends::default();
    for line in &lines {
        let is_only_a_note = line[0].kind == Kind::Metadata
            || line[0].text.starts_with("#dbg_")
            || line[0].text != "declare"
                && (has_word(line, "@llvm.dbg.") || has_word(line, DECLARE_SCOPES));
        if is_only_a_note && line.iter().any(is_lost) {
            mends.replace(span(line), "");
            mends.tell_once("missing-metadata", line[0].start, METADATA);
            continue;
        }
        for (index, token) in line.iter().enumerate().skip(1) {
            let next = line.get(index + 1).unwrap_or(token);
            let is_scope = has_lost_scope && matches!(token.text, "!alias.scope" | "!noalias");
            let (last, code, message) = match token.kind {
                Kind::Metadata if !is_node(token) && (is_lost(next) || is_scope) => {
                    (next, "missing-metadata", METADATA)
                }
                Kind::Hash if token.id().is_some() && !defined.contains(token.text) => {
                    (token, "missing-attributes", GROUPS)
                }
                Kind::Word if let Some(last) = undefined_comdat(line, index, &defined) => {
                    (last, "missing-comdat", "left out comdats that are not defined")
                }
                _ => continue,
            };
            let before = &line[index - 1];
            mends.replace(
                if before.text == "," { before.start } else { before.end() }..last.end(),
                "",
            );
            mends.tell_once(code, token.start, message);
        }
    }
    mends
}

/// The nodes that are not defined, and those that mention one of them.
fn lost_nodes<'s>(lines: &[Vec<Token<'s>>], defined: &Set<&str>) -> Set<&'s str> {
    let mut users: Map<&str, Vec<&str>> = Map::default();
    for line in lines {
        for node in line.iter().filter(|token| is_node(token)) {
            users.entry(node.text).or_default().extend(is_node(&line[0]).then_some(line[0].text));
        }
    }
    let mut pending = Vec::from_iter(users.keys().copied().filter(|name| !defined.contains(name)));
    let mut lost = Set::default();
    while let Some(node) = pending.pop() {
        if lost.insert(node) {
            pending.extend(&users[node]);
        }
    }
    lost
}

/// The last token of `comdat` or `comdat($name)`, if that names none.
fn undefined_comdat<'t, 's>(
    line: &'t [Token<'s>],
    index: usize,
    defined: &Set<&str>,
) -> Option<&'t Token<'s>> {
    (line[index].text == "comdat" && line[0].kind != Kind::Comdat).then_some(())?;
    let (name, last) = match text_at(line, index + 1) {
        "(" => (line.get(index + 2)?, line.get(index + 3)?),
        _ => (line.iter().find(|token| token.kind == Kind::Global)?, &line[index]),
    };
    (!defined.contains(format!("${}", name.text.get(1..)?).as_str())).then_some(last)
}
