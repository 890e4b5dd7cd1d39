//! Pipelines, spelled as `opt` spells them: `lcssa,unroll<count=4>`.

use std::fmt;

use super::{PASSES, Pass};
use crate::error::{Error, Result, suggestion};

/// A pass with its parameters.
#[derive(Clone)]
pub struct Invocation {
    pub pass: &'static Pass,
    pub count: u32,
    /// The loop that this pass alone is to visit.
    pub header: Option<String>,
}

impl Invocation {
    pub fn with_defaults(pass: &'static Pass) -> Self {
        Self { pass, count: pass.default_count.unwrap_or(0), header: None }
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.pass.default_count {
            Some(_) => write!(out, "{}<count={}>", self.pass.name, self.count),
            None => out.write_str(self.pass.name),
        }
    }
}

pub fn parse_pipeline(pipeline: &str) -> Result<Vec<Invocation>> {
    if pipeline.trim().is_empty() {
        return Ok(Vec::new());
    }
    let mut column = 1;
    let parse = |text: &str| {
        let start = column + text.chars().take_while(|letter| letter.is_whitespace()).count();
        column += text.chars().count() + 1;
        parse_pass(text.trim()).map_err(|cause| {
            Error::new("bad-pipeline", format!("in the pipeline, at column {start}: {cause}"))
        })
    };
    split_outside_quotes(pipeline, ',').map(parse).collect()
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    })
}

fn parse_pass(text: &str) -> std::result::Result<Invocation, String> {
    let (name, parameters) = match text.split_once('<') {
        Some((name, rest)) => {
            let unclosed =
                || format!("`{text}` does not end in `>`; parameters are separated by `;`");
            (name.trim(), rest.strip_suffix('>').ok_or_else(unclosed)?)
        }
        None => (text, ""),
    };
    let pass = PASSES.iter().find(|pass| pass.name == name).ok_or_else(|| unknown_pass(name))?;
    let mut invocation = Invocation::with_defaults(pass);
    for parameter in
        split_outside_quotes(parameters, ';').map(str::trim).filter(|it| !it.is_empty())
    {
        match (parameter.split_once('='), pass.default_count) {
            (Some((key, value)), Some(_)) if key.trim() == "count" => {
                let count = value.trim().parse().ok().filter(|&count| count > 0);
                let bad = || {
                    format!("`count` must be a whole number from 1 to {}, not `{value}`", u32::MAX)
                };
                invocation.count = count.ok_or_else(bad)?;
            }
            (Some((key, value)), _) if key.trim() == "loop" => {
                invocation.header = Some(value.trim().into())
            }
            (_, Some(_)) => {
                return Err(format!(
                    "`{name}` takes `count=N` and `loop=HEADER`, not `{parameter}`"
                ));
            }
            (_, None) => {
                return Err(format!("`{name}` takes only `loop=HEADER`, not `{parameter}`"));
            }
        }
    }
    Ok(invocation)
}

fn unknown_pass(name: &str) -> String {
    let names: Vec<_> = PASSES.iter().map(|pass| pass.name).collect();
    match suggestion(name, &names) {
        _ if name.is_empty() => "a pass's name is missing".into(),
        hint if hint.is_empty() => {
            format!("`{name}` is not a pass; the passes are {}", names.join(", "))
        }
        hint => format!("`{name}` is not a pass{hint}"),
    }
}
