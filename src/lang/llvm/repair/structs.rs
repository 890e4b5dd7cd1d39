//! Makes up the struct types that were not pasted, from how their fields are used.

use std::collections::BTreeMap;

use super::tokens::{first_type, lines, pointee, span, text_at, uses};
use crate::ir::{Map, Name, Set};
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::mends::Mends;

const MOST_FIELDS: usize = 1000;
const DEEPEST: usize = 16;
const UNSEEN_FIELD: &str = "i32";
const UNSEEN_LENGTH: usize = 64;

/// An index into a struct, or else into an array.
type Step = Option<usize>;

#[derive(Default)]
struct Shape {
    /// The type that it is loaded, stored or indexed as.
    used_as: Option<String>,
    members: BTreeMap<Step, Shape>,
}

pub fn define(source: &str) -> Mends {
    let lines = Vec::from_iter(lines(source));
    let missing = undefined_types(&lines);
    let mut shapes: Map<&str, Shape> =
        missing.iter().map(|token| (token.text, Shape::default())).collect();
    // The member that each value points to, in the function so far.
    let mut pointers: Map<&str, (&str, Vec<Step>)> = Map::default();
    for line in &lines {
        if line[0].text == "define" {
            pointers.clear();
        }
        for (keyword, operands) in uses(line, &["load", "store", "getelementptr"]) {
            let [first, second, rest @ ..] = &operands[..] else { continue };
            let (ty, (pointer_type, pointer)) =
                (&source[span(first_type(first).0)], first_type(second));
            if let Some((root, path)) = pointers.get(text_at(pointer, 0)) {
                // With one index, an address only steps away from the member.
                let says_what = (keyword != "getelementptr"
                    || rest.len() > 1
                    || pointee(pointer_type).is_some())
                    && ty != *root;
                let used_as = &mut shapes.entry(root).or_default().at(path).used_as;
                *used_as = used_as.take().or(says_what.then(|| ty.into()));
            }
            if let Some(shape) =
                shapes.get_mut(ty).filter(|_| keyword == "getelementptr" && rest.len() > 1)
            {
                let indices = rest[1..]
                    .iter()
                    .filter(|tokens| tokens.len() == 2 && tokens[0].kind == Kind::Word)
                    .take(DEEPEST);
                let path = Vec::from_iter(indices.map(|tokens| {
                    tokens[1]
                        .text
                        .parse()
                        .ok()
                        .filter(|&n| tokens[0].text == "i32" && n < MOST_FIELDS)
                }));
                shape.at(&path);
                pointers
                    .extend((text_at(line, 2) == keyword).then_some((line[0].text, (ty, path))));
            }
        }
    }
    let mut mends = Mends::default();
    for Token { text: name, start, .. } in missing {
        let shape = &shapes[name];
        let body =
            if shape.members.is_empty() { format!("{{ {UNSEEN_FIELD} }}") } else { shape.spell() };
        mends.replace(0..0, format!("{name} = type {body}\n"));
        let message = format!(
            "`{name}` is not defined, so it is assumed to be `{body}`; paste its definition, or sizes and offsets may differ from the real ones"
        );
        mends.tell("missing-type", start, message);
    }
    mends
}

/// The first mention of each local name that is no value, no block and no type.
fn undefined_types<'s>(lines: &[Vec<Token<'s>>]) -> Vec<Token<'s>> {
    let mut known = Set::default();
    for line in lines {
        let is_parameter = |tokens: &&[Token]| {
            tokens[1].kind == Kind::Local
                && !matches!(tokens[0].text, "(" | "," | "x" | "{")
                && matches!(tokens[2].text, "," | ")")
        };
        known.extend(
            line.windows(3)
                .filter(|tokens| line[0].text == "define" && is_parameter(tokens))
                .map(|tokens| tokens[1].name()),
        );
        known.extend(line.iter().filter(|token| token.kind == Kind::Label).map(Token::name));
        known.extend(
            line.windows(2)
                .filter(|tokens| tokens[0].kind == Kind::Local && tokens[1].text == "=")
                .map(|tokens| tokens[0].name()),
        );
    }
    let locals = lines
        .iter()
        .flatten()
        .filter(|token| token.kind == Kind::Local && matches!(token.name(), Name::Text(_)));
    locals.filter(|token| known.insert(token.name())).copied().collect()
}

impl Shape {
    fn at(&mut self, path: &[Step]) -> &mut Self {
        path.iter().fold(self, |shape, &step| shape.members.entry(step).or_default())
    }

    fn spell(&self) -> String {
        match (self.members.get(&None), self.members.keys().last()) {
            (Some(element), _) => format!("[{UNSEEN_LENGTH} x {}]", element.spell()),
            (None, Some(&Some(last))) => {
                let field =
                    |index| self.members.get(&Some(index)).map_or(UNSEEN_FIELD.into(), Self::spell);
                format!("{{ {} }}", Vec::from_iter((0..=last).map(field)).join(", "))
            }
            _ => self.used_as.clone().unwrap_or(UNSEEN_FIELD.into()),
        }
    }
}
