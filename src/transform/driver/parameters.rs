//! The parameters that a form of a pass takes, and the arguments that a pipeline gives for them.

use std::fmt;

use crate::transform::passes::clone::EdgeName;

pub struct Parameter {
    pub key: &'static str,
    pub kind: Kind,
    /// The form is not meant unless it is given.
    pub is_required: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// It has no value, and only tells one form from another: `last`.
    Word,
    /// From 1 up.
    Number { default: u32 },
    /// A number from 1 up that may be left out, and then sets no limit.
    Limit,
    /// The name of a value.
    Value,
    /// `A+B`
    Blocks,
    /// `A:B+C:D`. Help shows the example.
    Edges { example: &'static str },
}

#[derive(Clone)]
pub enum Argument {
    Word,
    Number(u32),
    Value(String),
    Blocks(Vec<String>),
    Edges(Vec<EdgeName>),
}

impl Parameter {
    pub const fn word(key: &'static str) -> Self {
        Self { key, kind: Kind::Word, is_required: true }
    }

    pub const fn count(default: u32) -> Self {
        Self::number("count", default)
    }

    pub const fn number(key: &'static str, default: u32) -> Self {
        Self::optional(key, Kind::Number { default })
    }

    pub const fn required(key: &'static str, kind: Kind) -> Self {
        Self { key, kind, is_required: true }
    }

    pub const fn optional(key: &'static str, kind: Kind) -> Self {
        Self { key, kind, is_required: false }
    }

    pub fn takes_value(&self) -> bool {
        !matches!(self.kind, Kind::Word)
    }

    /// What it is when a pipeline leaves it out.
    pub fn default(&self) -> Option<Argument> {
        match self.kind {
            Kind::Word => Some(Argument::Word),
            Kind::Number { default } => Some(Argument::Number(default)),
            Kind::Limit | Kind::Value | Kind::Blocks | Kind::Edges { .. } => None,
        }
    }

    /// Reads what follows `key=`. The error is a clause.
    pub fn read(&self, text: &str) -> Result<Argument, String> {
        let items =
            || split_outside_quotes(text, '+').map(str::trim).filter(|item| !item.is_empty());
        match self.kind {
            Kind::Word => Ok(Argument::Word),
            Kind::Number { .. } | Kind::Limit => match text.parse() {
                Ok(number @ 1..) => Ok(Argument::Number(number)),
                _ => Err(format!(
                    "`{}` must be a whole number from 1 to {}, not `{text}`",
                    self.key,
                    u32::MAX
                )),
            },
            Kind::Value => Ok(Argument::Value(text.into())),
            Kind::Blocks if items().next().is_none() => {
                Err(format!("`{}` names no block", self.key))
            }
            Kind::Blocks => Ok(Argument::Blocks(items().map(String::from).collect())),
            Kind::Edges { .. } => {
                items().map(read_edge).collect::<Result<_, _>>().map(Argument::Edges)
            }
        }
    }
}

fn read_edge(text: &str) -> Result<EdgeName, String> {
    match Vec::from_iter(split_outside_quotes(text, ':'))[..] {
        [from, to] => Ok(EdgeName { from: from.into(), to: to.into() }),
        _ => Err(format!("an edge is spelled `FROM:TO`, not `{text}`")),
    }
}

pub fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    })
}

/// As help shows it: `count=N`.
impl fmt::Display for Parameter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let placeholder = match self.kind {
            Kind::Word => return out.write_str(self.key),
            Kind::Number { .. } | Kind::Limit => "N",
            Kind::Value => "VALUE",
            Kind::Blocks => "A+B",
            Kind::Edges { example } => example,
        };
        write!(out, "{}={placeholder}", self.key)
    }
}

/// In the order of the form's parameters.
#[derive(Clone, Default)]
pub struct Arguments(pub Vec<(&'static str, Argument)>);

impl Arguments {
    fn get(&self, key: &str) -> Option<&Argument> {
        self.0.iter().find(|(own, _)| *own == key).map(|(_, argument)| argument)
    }

    /// Of a parameter that the form has.
    pub fn number(&self, key: &str) -> u32 {
        match self.get(key) {
            Some(&Argument::Number(number)) => number,
            _ => unreachable!("a number has a default"),
        }
    }

    pub fn limit(&self, key: &str) -> Option<u32> {
        self.get(key).map(|_| self.number(key))
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        match self.get(key) {
            Some(Argument::Value(name)) => Some(name),
            _ => None,
        }
    }

    pub fn edges(&self, key: &str) -> &[EdgeName] {
        match self.get(key) {
            Some(Argument::Edges(edges)) => edges,
            _ => &[],
        }
    }

    /// The blocks that the pass is to work on. It visits only a function that has some of them.
    pub fn blocks(&self) -> &[String] {
        let lists = self.0.iter().find_map(|(_, argument)| match argument {
            Argument::Blocks(blocks) => Some(&blocks[..]),
            _ => None,
        });
        lists.unwrap_or_default()
    }

    /// Each as a pipeline spells it.
    pub fn spelled(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(key, argument)| match argument {
            Argument::Word => key.to_string(),
            Argument::Number(number) => format!("{key}={number}"),
            Argument::Value(name) => format!("{key}={name}"),
            Argument::Blocks(blocks) => format!("{key}={}", blocks.join("+")),
            Argument::Edges(edges) => {
                let edges = Vec::from_iter(
                    edges.iter().map(|EdgeName { from, to }| format!("{from}:{to}")),
                );
                format!("{key}={}", edges.join("+"))
            }
        })
    }
}
