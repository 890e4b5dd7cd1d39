//! Pipelines, spelled as `opt` spells them: `lcssa,unroll<count=4>`.

use std::fmt;

use super::passes::Form;
use super::{PASSES, Pass};
use crate::error::{Error, Result, Side, suggestion};

/// Each pass costs a look at every loop, and a line in the report.
const MOST_PASSES: usize = 1000;

/// A pass with its parameters.
#[derive(Clone)]
pub struct Invocation {
    pub pass: &'static Pass,
    form: &'static Form,
    /// 0 if the form takes none.
    pub count: u32,
    /// The loop that this pass alone is to visit.
    pub header: Option<String>,
    /// It is to skip the safety rules that can be skipped, to show why they are there.
    pub is_forced: bool,
    /// The parameters that name blocks, edges or a value.
    names: Vec<(&'static str, String)>,
}

impl Invocation {
    pub fn with_defaults(pass: &'static Pass, form: &'static Form) -> Self {
        let count =
            if form.keys().any(|key| key == "count") { pass.default_count.unwrap_or(1) } else { 0 };
        Self { pass, form, count, header: None, is_forced: false, names: Vec::new() }
    }

    /// Whether it has a parameter such as `last`.
    pub fn has(&self, key: &str) -> bool {
        self.form.keys().any(|other| other == key)
    }

    pub fn named(&self, key: &str) -> Option<&str> {
        self.names.iter().find(|it| it.0 == key).map(|it| it.1.as_str())
    }

    /// The items of a parameter such as `blocks=A+B`.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        split_outside_quotes(self.named(key).unwrap_or_default(), '+')
            .map(str::trim)
            .filter(|it| !it.is_empty())
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spelled = |key: &str| match self.named(key) {
            _ if key == "count" => Some(format!("count={}", self.count)),
            Some(names) => Some(format!("{key}={names}")),
            None => (!takes_value(self.form, key)).then(|| key.into()),
        };
        match self
            .form
            .keys()
            .filter_map(spelled)
            .chain(self.is_forced.then(|| "force".into()))
            .collect::<Vec<_>>()
            .join(";")
            .as_str()
        {
            "" => out.write_str(self.pass.name),
            parameters => write!(out, "{}<{parameters}>", self.pass.name),
        }
    }
}

pub fn parse_pipeline(pipeline: &str) -> Result<Vec<Invocation>> {
    if pipeline.trim().is_empty() {
        return Ok(Vec::new());
    }
    let mut next = 0;
    let parse = |(index, text): (usize, &str)| {
        let start = next + text.len() - text.trim_start().len();
        next += text.len() + 1;
        let pass = match index {
            MOST_PASSES => Err(format!("a pipeline may have at most {MOST_PASSES} passes")),
            _ => parse_pass(text.trim()),
        };
        pass.map_err(|cause| {
            let column = pipeline[..start].chars().count() + 1;
            let error =
                Error::new("bad-pipeline", format!("in the pipeline, at column {column}: {cause}"));
            Error { side: Some(Side::Pipeline), ..error.at(start..start + text.trim().len()) }
        })
    };
    split_outside_quotes(pipeline, ',').enumerate().map(parse).collect()
}

pub fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    })
}

fn takes_value(form: &Form, key: &str) -> bool {
    form.parameters.split(';').any(|it| it.split_once('=').is_some_and(|it| it.0 == key))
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
    let parameters =
        split_outside_quotes(parameters, ';').map(str::trim).filter(|it| !it.is_empty());
    let split = |it| {
        str::split_once(it, '=').map_or((it, None), |(key, value)| (key.trim(), Some(value.trim())))
    };
    // Any pass on loops takes these.
    let is_common =
        |it: &_| matches!(it, ("loop", Some(_)) | ("force", None)) && !pass.acts_on_function();
    let (common, given): (Vec<_>, Vec<_>) = parameters.map(split).partition(is_common);

    let fits = |form: &&Form| {
        let is_known = |&(key, value): &(&str, Option<&str>)| {
            form.keys().any(|it| it == key) && takes_value(form, key) == value.is_some()
        };
        // A word must be given, and so must the first name. All else may be left out.
        let is_needed = |&(index, key): &(usize, &str)| {
            !takes_value(form, key) || index == 0 && form.needs_names()
        };
        let is_given =
            |(_, key): (usize, &str)| given.iter().any(|it| it.0 == key && it.1 != Some(""));
        given.iter().all(is_known) && form.keys().enumerate().filter(is_needed).all(is_given)
    };
    let form = pass.forms.iter().find(fits).ok_or_else(|| {
        let forms: Vec<String> =
            pass.forms.iter().map(|form| format!("`{}`", pass.spell(form))).collect();
        let header = if pass.acts_on_function() { "" } else { ", and may be given `loop=HEADER`" };
        format!("`{text}` is not understood; `{name}` is spelled {}{header}", forms.join(" or "))
    })?;
    let mut invocation = Invocation::with_defaults(pass, form);
    invocation.header = common.iter().rev().find_map(|it| it.1).map(String::from);
    invocation.is_forced = common.iter().any(|it| it.0 == "force");
    for key in form.keys() {
        match given.iter().rfind(|it| it.0 == key).and_then(|it| it.1) {
            Some(value) if key == "count" => {
                let bad = || {
                    format!("`count` must be a whole number from 1 to {}, not `{value}`", u32::MAX)
                };
                invocation.count = value.parse().ok().filter(|&count| count > 0).ok_or_else(bad)?;
            }
            value => invocation.names.extend(value.map(|value| (key, value.into()))),
        }
    }
    if invocation.has("blocks") && invocation.list("blocks").next().is_none() {
        return Err("`blocks` names no block".into());
    }
    let edges = ["incoming", "original", "copy"].into_iter().flat_map(|key| invocation.list(key));
    if let Some(edge) = edges.into_iter().find(|edge| split_outside_quotes(edge, ':').count() != 2)
    {
        return Err(format!("an edge is spelled `FROM:TO`, not `{edge}`"));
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
