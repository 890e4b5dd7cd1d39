//! Cuts the source into what is kept and what is written anew.

use std::ops::Range;

use super::index::Index;
use crate::lang::spirv::lexer::Token;
use crate::lang::spirv::{Part, Target};
use crate::sort::Sort;

pub fn parts(source: &str, index: &Index, bodies: Vec<(Range<usize>, Part)>) -> Vec<Part> {
    let mut changing: Vec<_> =
        bodies.into_iter().map(|(span, part)| (whole_lines(source, span), part)).collect();
    for (_, statement) in
        index.statements.iter().enumerate().filter(|&(position, _)| !index.is_in_function(position))
    {
        let mentions = match statement.op.text {
            "OpName" | "OpDecorate" | "OpDecorateId" | "OpDecorateString" => {
                &statement.operands[..1]
            }
            "OpGroupDecorate" => &statement.operands[1..],
            _ => continue,
        };
        let target = |id: &Token| {
            let definition = index.definition(id.text).filter(|_| index.is_local(id.text));
            Target {
                mention: id.span(),
                source_offset: definition.map(|statement| statement.span().start as u32),
                is_variable: definition.is_some_and(|statement| statement.op.text == "OpVariable"),
            }
        };
        if mentions.iter().any(|id| index.is_local(id.text)) {
            let (line, targets) =
                (whole_lines(source, statement.span()), mentions.iter().map(target).collect());
            let decorations = match statement.op.text {
                "OpName" => Vec::new(),
                "OpGroupDecorate" => index.decorations(statement.word(0)).map(Box::from).collect(),
                _ => vec![statement.word(1).into()],
            };
            changing.push((line.clone(), Part::Annotation { line, targets, decorations }));
        }
    }
    if let Some(first) = index.functions.first() {
        // Debug lines just above a function belong to it.
        let above = index.statements[..first.start].iter().rev();
        let lines = above
            .take_while(|statement| matches!(statement.op.text, "OpLine" | "OpNoLine"))
            .count();
        let start = whole_lines(source, index.statements[first.start - lines].span()).start;
        changing.push((start..start, Part::NewDeclarations));
    }
    changing.order_by_key(|(span, _)| span.start);

    let (mut parts, mut copied) = (Vec::new(), 0);
    for (span, part) in changing {
        parts.extend([Part::Kept(copied..span.start.max(copied)), part]);
        copied = span.end;
    }
    parts.push(Part::Kept(copied..source.len()));
    parts
}

/// `span`, with the indentation before it and the comment and line end after it.
fn whole_lines(source: &str, span: Range<usize>) -> Range<usize> {
    let start = source[..span.start].trim_end_matches([' ', '\t']).len();
    let rest = source[span.end..].split_inclusive('\n').next().unwrap_or_default();
    let is_blank = rest.trim_start().is_empty() || rest.trim_start().starts_with(';');
    start..span.end + if is_blank { rest.len() } else { 1 }
}
