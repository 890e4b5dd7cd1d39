//! The table of passes, and pipelines, as data. With these a client needs no parser of its own.

use serde::{Serialize, Serializer};

use crate::transform::{
    Argument, Invocation, PASSES, PAYOFF, Parameter, ParameterKind, parse_pass, split_pipeline,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PassesReply {
    passes: Vec<PassInfo>,
    /// The pass that shows what the others have made possible.
    payoff: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PassInfo {
    name: &'static str,
    summary: &'static str,
    default_count: Option<u32>,
    /// It visits a whole function, and takes no `loop`.
    acts_on_function: bool,
    forms: Vec<FormInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FormInfo {
    /// With capitals for what is to be filled in: `peel<count=N;last>`.
    spelling: String,
    summary: &'static str,
    /// It must be told which blocks or which value.
    needs_names: bool,
    parameters: Vec<ParameterInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ParameterInfo {
    key: &'static str,
    #[cfg_attr(test, ts(type = r#""word" | "number" | "value" | "blocks" | "edges""#))]
    kind: &'static str,
    /// Of a number.
    default: Option<u32>,
}

impl ParameterInfo {
    fn new(parameter: &Parameter) -> Self {
        let (kind, default) = match parameter.kind {
            ParameterKind::Word => ("word", None),
            ParameterKind::Number { default } => ("number", Some(default)),
            ParameterKind::Limit => ("number", None),
            ParameterKind::Value => ("value", None),
            ParameterKind::Blocks => ("blocks", None),
            ParameterKind::Edges { .. } => ("edges", None),
        };
        Self { key: parameter.key, kind, default }
    }
}

impl PassesReply {
    pub fn new() -> Self {
        let passes = PASSES.iter().map(|pass| PassInfo {
            name: pass.name,
            summary: pass.forms[0].summary,
            default_count: pass.default_count(),
            acts_on_function: pass.acts_on_function(),
            forms: Vec::from_iter(pass.forms.iter().map(|form| FormInfo {
                spelling: pass.spell(form),
                summary: form.summary,
                needs_names: form.needs_names(),
                parameters: form.parameters.iter().map(ParameterInfo::new).collect(),
            })),
        });
        Self { passes: passes.collect(), payoff: PAYOFF }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PipelineReply {
    passes: Vec<PassUse>,
}

/// One pass of a pipeline. Its names have no `%` and no quotes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PassUse {
    /// All of its text, if it has a fault.
    name: String,
    /// In the order of its form, with defaults filled in.
    #[cfg_attr(test, ts(as = "std::collections::BTreeMap<String, ArgumentValue>"))]
    parameters: InOrder,
    #[serde(rename = "loop")]
    header: Option<String>,
    /// Why it is not understood.
    fault: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum ArgumentValue {
    Word(#[cfg_attr(test, ts(type = "true"))] bool),
    Number(u32),
    Value(String),
    Blocks(Vec<String>),
    Edges(Vec<[String; 2]>),
}

/// An object whose keys keep their order.
struct InOrder(Vec<(&'static str, ArgumentValue)>);

impl Serialize for InOrder {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl PipelineReply {
    pub fn new(pipeline: &str) -> Self {
        let read = |(_, text)| match parse_pass(text) {
            Ok(invocation) => PassUse::new(&invocation),
            Err(fault) => PassUse {
                name: text.into(),
                parameters: InOrder(Vec::new()),
                header: None,
                fault: Some(fault),
            },
        };
        Self { passes: split_pipeline(pipeline).map(read).collect() }
    }
}

impl PassUse {
    fn new(invocation: &Invocation) -> Self {
        let mut parameters = Vec::new();
        for (key, argument) in &invocation.arguments.0 {
            let value = match argument {
                Argument::Word => ArgumentValue::Word(true),
                Argument::Number(number) => ArgumentValue::Number(*number),
                Argument::Value(name) => ArgumentValue::Value(bare(name)),
                Argument::Blocks(names) => {
                    ArgumentValue::Blocks(names.iter().map(|name| bare(name)).collect())
                }
                Argument::Edges(edges) => ArgumentValue::Edges(
                    edges.iter().map(|edge| [bare(&edge.from), bare(&edge.to)]).collect(),
                ),
            };
            parameters.push((*key, value));
        }
        if invocation.is_forced {
            parameters.push(("force", ArgumentValue::Word(true)));
        }
        let header = invocation.header.as_deref().map(bare);
        Self {
            name: invocation.pass.name.into(),
            parameters: InOrder(parameters),
            header,
            fault: None,
        }
    }
}

fn bare(name: &str) -> String {
    let name = name.trim();
    name.strip_prefix('%').unwrap_or(name).replace('"', "")
}
