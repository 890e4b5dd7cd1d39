//! Pipelines, spelled as `opt` spells them: `lcssa,unroll<count=4>`.

use std::fmt;

use super::parameters::{Arguments, split_outside_quotes};
use super::table::{Form, PASSES, Pass};
use crate::error::{Error, Result, Side, suggestion};

/// Each pass costs a look at every loop, and a line in the report.
const MOST_PASSES: usize = 1000;

/// A form of a pass, with its arguments.
#[derive(Clone)]
pub struct Invocation {
    pub pass: &'static Pass,
    pub form: &'static Form,
    pub arguments: Arguments,
    /// The loop that this pass alone is to visit.
    pub header: Option<String>,
    /// It is to skip the safety rules that can be skipped, to show why they are there.
    pub is_forced: bool,
}

impl Invocation {
    pub fn with_defaults(pass: &'static Pass, form: &'static Form) -> Self {
        let defaults = form
            .parameters
            .iter()
            .filter_map(|parameter| Some((parameter.key, parameter.default()?)));
        Self {
            pass,
            form,
            arguments: Arguments(defaults.collect()),
            header: None,
            is_forced: false,
        }
    }

    /// Whether it is for one place, and so not for every function.
    pub fn names_a_place(&self) -> bool {
        self.header.is_some() || !self.arguments.blocks().is_empty()
    }
}

/// Without its loop.
impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut parameters = Vec::from_iter(self.arguments.spelled());
        if self.is_forced {
            parameters.push("force".into());
        }
        out.write_str(&self.pass.spell_with(parameters))
    }
}

/// The text of each pass, after its offset.
pub fn split_pipeline(pipeline: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut offset = 0;
    let pieces = split_outside_quotes(pipeline, ',').map(move |text| {
        let start = offset + text.len() - text.trim_start().len();
        offset += text.len() + 1;
        (start, text.trim())
    });
    let is_blank = pipeline.trim().is_empty();
    pieces.filter(move |_| !is_blank)
}

pub fn parse_pipeline(pipeline: &str) -> Result<Vec<Invocation>> {
    let mut passes = Vec::new();
    for (start, text) in split_pipeline(pipeline) {
        let pass = match passes.len() {
            MOST_PASSES => Err(format!("a pipeline may have at most {MOST_PASSES} passes")),
            _ => parse_pass(text),
        };
        passes.push(pass.map_err(|cause| {
            let column = pipeline[..start].chars().count() + 1;
            let error =
                Error::new("bad-pipeline", format!("in the pipeline, at column {column}: {cause}"));
            Error { side: Some(Side::Pipeline), ..error.at(start..start + text.len()) }
        })?);
    }
    Ok(passes)
}

/// A parameter as it was typed: `key`, or `key=value`.
struct Given<'t> {
    key: &'t str,
    value: Option<&'t str>,
}

/// The error is a clause.
pub fn parse_pass(text: &str) -> std::result::Result<Invocation, String> {
    let (name, inside) = match text.split_once('<') {
        Some((name, rest)) => match rest.strip_suffix('>') {
            Some(inside) => (name.trim(), inside),
            None => {
                return Err(format!(
                    "`{text}` does not end in `>`; parameters are separated by `;`"
                ));
            }
        },
        None => (text, ""),
    };
    let pass = PASSES.iter().find(|pass| pass.name == name).ok_or_else(|| unknown_pass(name))?;

    let (mut given, mut header, mut is_forced) = (Vec::new(), None, false);
    for item in split_outside_quotes(inside, ';').map(str::trim).filter(|item| !item.is_empty()) {
        let (key, value) = item
            .split_once('=')
            .map_or((item, None), |(key, value)| (key.trim(), Some(value.trim())));
        match (key, value) {
            // Any pass on loops takes these two.
            ("loop", Some(name)) if !pass.acts_on_function() => header = Some(name.into()),
            ("force", None) if !pass.acts_on_function() => is_forced = true,
            _ => given.push(Given { key, value }),
        }
    }

    let form = pass
        .forms
        .iter()
        .find(|form| fits(form, &given))
        .ok_or_else(|| not_understood(text, pass))?;
    let mut arguments = Arguments::default();
    for parameter in form.parameters {
        let argument = match given.iter().rfind(|given| given.key == parameter.key) {
            Some(given) => Some(parameter.read(given.value.unwrap_or_default())?),
            None => parameter.default(),
        };
        arguments.0.extend(argument.map(|argument| (parameter.key, argument)));
    }
    Ok(Invocation { pass, form, arguments, header, is_forced })
}

fn fits(form: &Form, given: &[Given]) -> bool {
    let is_known = |given: &Given| {
        form.parameters.iter().any(|parameter| {
            parameter.key == given.key && parameter.takes_value() == given.value.is_some()
        })
    };
    let is_given = |key| given.iter().any(|given| given.key == key && given.value != Some(""));
    given.iter().all(is_known)
        && form.parameters.iter().all(|parameter| !parameter.is_required || is_given(parameter.key))
}

fn not_understood(text: &str, pass: &Pass) -> String {
    let forms = Vec::from_iter(pass.forms.iter().map(|form| format!("`{}`", pass.spell(form))));
    let header = if pass.acts_on_function() { "" } else { ", and may be given `loop=HEADER`" };
    format!("`{text}` is not understood; `{}` is spelled {}{header}", pass.name, forms.join(" or "))
}

fn unknown_pass(name: &str) -> String {
    if name.is_empty() {
        return "a pass's name is missing".into();
    }
    let names: Vec<_> = PASSES.iter().map(|pass| pass.name).collect();
    match suggestion(name, &names).as_str() {
        "" => format!("`{name}` is not a pass; the passes are {}", names.join(", ")),
        hint => format!("`{name}` is not a pass{hint}"),
    }
}
