//! Makes a module of one function in a log, and of what that names.
//!
//! The types, globals and declarations come from the latest dump of the whole module. Metadata and attribute
//! groups are numbered anew all the time, so a function that was printed on its own goes without them.

use std::ops::Range;
use std::rc::Rc;

use super::{Log, Scope, Sighting, text};
use crate::ir::{Map, Set};
use crate::lang::llvm::drop_undefined;
use crate::lang::llvm::lexer::{Kind, Lexer};
use crate::lang::rewritten::Rewritten;
use crate::sort::Sort;

/// How much of the module comes with a function.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Enough to draw it. Other functions are only declared.
    Outline,
    /// Enough to run it, and to compile it.
    Everything,
}

/// Of debug information, a picture needs only these.
const NODES_DRAWN: [&str; 4] = ["!DILocation", "!DILocalVariable", "!DISubprogram", "!DIFile"];

/// The lines of a module that stand outside its functions.
#[derive(Default)]
pub struct Parts {
    /// By what each defines, such as `@a`, `%struct.node`, `#0` or `!7`.
    named: Map<String, Range<usize>>,
    targets: Vec<Range<usize>>,
    /// Such as `!llvm.module.flags`.
    roots: Vec<Range<usize>>,
}

impl Parts {
    fn of(source: &str, module: Range<usize>) -> Self {
        let (mut parts, mut start, mut is_in_body) = (Self::default(), module.start, false);
        for line in source[module].split_inclusive('\n') {
            let (span, code) = (start..start + line.len(), line.trim_start());
            start = span.end;
            is_in_body =
                if is_in_body { !code.starts_with('}') } else { code.starts_with("define ") };
            let mut tokens = Lexer::new(code, 0);
            let Some(first) = (!is_in_body).then(|| tokens.token()) else { continue };
            match (first.kind, first.text) {
                (_, "target") => parts.targets.push(span),
                (Kind::Metadata, _) if first.id().is_none() => parts.roots.push(span),
                (_, "declare" | "attributes") => {
                    let name = tokens.find(|token| matches!(token.kind, Kind::Global | Kind::Hash));
                    parts.named.extend(name.map(|name| (name.text.into(), span)));
                }
                (Kind::Global | Kind::Local | Kind::Metadata | Kind::Comdat, name) => {
                    parts.named.insert(name.into(), span);
                }
                _ => {}
            }
        }
        parts
    }
}

impl Log {
    /// The latest dump of the whole module, as of `dump`.
    fn module_at(&self, dump: usize) -> Rc<Parts> {
        let Some(index) = self.scopes[..=dump].iter().rposition(|&scope| scope == Scope::Module)
        else {
            return Rc::default();
        };
        let mut kept = self.parts.borrow_mut();
        kept.take_if(|(other, _)| *other != index);
        kept.get_or_insert_with(|| {
            (index, Parts::of(&self.source, self.dumps[index].body.clone()).into())
        })
        .1
        .clone()
    }

    fn as_it_stands(&self, span: Range<usize>) -> Rewritten {
        let mut piece = Rewritten::default();
        piece.push(&self.source[span.clone()], span);
        piece
    }

    /// Without the metadata and the attribute groups that it names.
    fn bare(&self, span: Range<usize>) -> Rewritten {
        let (text, mut piece) = (&self.source[span.clone()], Rewritten::default());
        piece.append_from(&drop_undefined(text).apply(text), span.start);
        piece
    }

    fn first_line(&self, function: &Sighting) -> Range<usize> {
        let start = function.span.start;
        start..start + self.text(function).lines().next().map_or(0, str::len)
    }

    fn definition(&self, function: &Sighting) -> Rewritten {
        match function.scope {
            Scope::Module => self.as_it_stands(function.span.clone()),
            _ => self.bare(function.span.clone()),
        }
    }

    fn declaration(&self, function: &Sighting) -> Rewritten {
        let (line, mut piece) = (self.first_line(function), Rewritten::default());
        let header = self.bare(line.clone()).text;
        piece.push(&header.replacen("define", "declare", 1).replace(" {", ""), line);
        piece
    }

    /// The blocks of a loop, as the whole body of the function that is `around` them.
    fn body_of_loop(&self, dump: &Sighting, around: &Sighting) -> Rewritten {
        let mut piece = self.bare(self.first_line(around));
        for span in text::distinct_blocks(&self.source, dump.span.clone()) {
            piece.append(&self.bare(span));
        }
        piece.push("\n}", dump.span.end..dump.span.end);
        piece
    }

    pub(super) fn excerpt(
        &self,
        subject: &Sighting,
        around: Option<&Sighting>,
        reach: Reach,
    ) -> Rewritten {
        let parts = self.module_at(subject.dump);
        let own = around
            .map_or_else(|| self.definition(subject), |around| self.body_of_loop(subject, around));
        let own_name = Lexer::new(&own.text, 0).find(|token| token.kind == Kind::Global);
        let own_name = own_name.map(|name| name.name());
        let mut known = Set::<String>::default();
        let is_annotated = subject.scope == Scope::Module && reach == Reach::Everything;
        let lines = parts.targets.iter().chain(parts.roots.iter().filter(|_| is_annotated));
        let mut pending = Vec::from_iter(lines.map(|line| self.as_it_stands(line.clone())));
        pending.push(own);

        let mut pieces = Vec::new();
        while let Some(piece) = pending.pop() {
            for token in Lexer::new(&piece.text, 0) {
                let is_name = matches!(
                    token.kind,
                    Kind::Global | Kind::Local | Kind::Metadata | Kind::Hash | Kind::Comdat
                );
                let line = is_name.then(|| parts.named.get(token.text)).flatten();
                if (line.is_none() && token.kind != Kind::Global)
                    || !known.insert(token.text.into())
                {
                    continue;
                }
                let is_there =
                    |seen: &&Sighting| seen.dump <= subject.dump && seen.scope != Scope::Loop;
                let other = (token.kind == Kind::Global)
                    .then(|| token.name())
                    .filter(|name| Some(name) != own_name.as_ref());
                let seen = other.and_then(|name| self.sightings.get(&name));
                pending.extend(
                    match (line, seen.and_then(|seen| seen.iter().rfind(is_there)), reach) {
                        (Some(line), _, Reach::Outline) => Some(self.outline_of(token.text, line)),
                        (Some(line), _, Reach::Everything) => Some(self.as_it_stands(line.clone())),
                        (None, function, Reach::Outline) => {
                            function.map(|function| self.declaration(function))
                        }
                        (None, function, Reach::Everything) => {
                            function.map(|function| self.definition(function))
                        }
                    },
                );
                // A plain `comdat` means the one that has its owner's name.
                let comdat = token.text.replacen('@', "$", 1);
                let line = parts.named.get(&comdat).filter(|_| known.insert(comdat));
                pending.extend(line.map(|line| self.as_it_stands(line.clone())));
            }
            pieces.push(piece);
        }
        pieces.order_by_key(|piece| piece.offset_in_source(0));
        let mut module = Rewritten::default();
        for piece in pieces {
            let end = piece.offset_in_source(piece.text.len());
            module.append(&piece);
            module.push(if piece.text.ends_with('\n') { "" } else { "\n" }, end..end);
        }
        module
    }

    /// A node that describes a type or a compilation unit is emptied, since it leads to all the others.
    fn outline_of(&self, name: &str, line: &Range<usize>) -> Rewritten {
        let kind = Lexer::new(&self.source[line.clone()], 0)
            .skip(2)
            .find(|token| token.text != "distinct");
        match kind.filter(|kind| kind.text.starts_with("!DI") && !NODES_DRAWN.contains(&kind.text))
        {
            Some(_) => {
                let mut piece = Rewritten::default();
                piece.push(&format!("{name} = !{{}}"), line.clone());
                piece
            }
            None => self.as_it_stands(line.clone()),
        }
    }
}
