//! Distance and direction vectors.

use serde::Serialize;

use super::formula::{Answer, Formula, value_at};
use super::reference::Reference;
use super::{Nest, counter};
use crate::prose::Mention;

/// More than this many are no help to a reader.
const MOST_LISTED: usize = 12;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Dependence {
    /// The access that comes first, and the one that comes second. Names stand between backticks.
    source: String,
    sink: String,
    kind: &'static str,
    /// For each loop around both: the distance if it is constant, or else `<`, `≤`, `>`, `≥` or `*`.
    vector: Vec<String>,
    /// It is only not ruled out.
    is_assumed: bool,
    pub is_harmful: bool,
}

pub(super) fn kind(source: &Reference, sink: &Reference) -> &'static str {
    match (source.access.writes, sink.access.writes) {
        (true, true) => "output",
        (true, false) => "flow",
        _ => "anti",
    }
}

impl Nest<'_> {
    /// The dependences that some loop of the nest carries, the harmful ones first.
    pub(super) fn dependences(&mut self) -> Vec<Dependence> {
        let mut found = Vec::new();
        for pair in self.pairs().into_iter().take(4 * MOST_LISTED) {
            let pair @ [source, sink] = pair.map(|it| &self.references[it]);
            let ((same_cell, doubt), depth) = (self.same_cell(pair), source.shared_depth(sink));
            // What is assumed at one level is assumed at all.
            for carrier in 0..if doubt.is_some() { 1 } else { depth } {
                let same_before = (0..carrier)
                    .map(|level| Formula::equal(&counter(0, level), &counter(1, level)));
                let later = Formula::at_most(&counter(0, carrier), 1, &counter(1, carrier));
                let question =
                    Formula::All(same_before.chain([later, same_cell.clone()]).collect());
                if !matches!(question.solve(), Answer::No) {
                    found.push(Dependence {
                        source: source.access.inst.mention(self.function()),
                        sink: sink.access.inst.mention(self.function()),
                        kind: kind(source, sink),
                        vector: (0..depth).map(|level| entry(&question, level)).collect(),
                        is_assumed: doubt.is_some(),
                        is_harmful: carrier == 0 && self.hazard(pair).is_some(),
                    });
                }
            }
        }
        found.sort_by_key(|it| !it.is_harmful);
        found.truncate(MOST_LISTED);
        found
    }
}

fn entry(question: &Formula, level: usize) -> String {
    let (distance, zero) =
        (counter(1, level).minus(&counter(0, level)).unwrap_or_default(), 0.into());
    let can =
        |more: Formula| !matches!(Formula::All(vec![question.clone(), more]).solve(), Answer::No);
    if let Answer::Yes(point) = question.solve()
        && let Some(number) =
            value_at(&distance, &point).filter(|&it| !can(Formula::unequal(&distance, &it.into())))
    {
        return number.to_string().replace('-', "−");
    }
    let signs = [
        Formula::at_most(&zero, 1, &distance),
        Formula::equal(&zero, &distance),
        Formula::at_most(&distance, 1, &zero),
    ];
    match signs.map(can) {
        [true, false, false] => "<",
        [true, true, false] => "≤",
        [false, true, false] => "0",
        [false, false, true] => ">",
        [false, true, true] => "≥",
        _ => "*",
    }
    .into()
}
