//! Distance and direction vectors.

use serde::Serialize;

use super::formula::{Formula, value_at};
use super::model::{FIRST, SECOND};
use super::reference::Reference;
use super::search::{Answer, Budget};
use super::{Hazard, Nest, pairs};
use crate::prose::Mention;

/// More than this many are no help to a reader.
const MOST_LISTED: usize = 12;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Dependence {
    /// The access that comes first, and the one that comes second. Names stand between backticks.
    pub source: String,
    pub sink: String,
    kind: &'static str,
    /// For each loop around both: the distance if it is constant, or else `<`, `≤`, `>`, `≥` or `*`.
    pub vector: Vec<String>,
    /// It is only not ruled out.
    pub is_assumed: bool,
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
    pub(super) fn dependences(&mut self, gravest: Option<&Hazard>) -> Vec<Dependence> {
        let (references, function, mut found) =
            (self.references.clone(), self.model.function, Vec::new());
        let conflicting = Vec::from_iter(
            pairs(&references).filter(|&pair| self.may_conflict(pair)).take(4 * MOST_LISTED),
        );
        for pair @ [source, sink] in conflicting {
            let same_cell = self.same_cell(pair);
            let is_in_doubt = same_cell.is_none() || self.obstacle(pair).is_some();
            let same_cell = same_cell.unwrap_or_else(|| self.both_run(pair));
            let (same_cell, depth) =
                (self.model.with_definitions(same_cell).relaxed(), source.shared_depth(sink));
            // What is assumed at one level is assumed at all.
            for carrier in 0..if is_in_doubt { 1 } else { depth } {
                let same_before = (0..carrier)
                    .map(|level| Formula::equal(&FIRST.counter(level), &SECOND.counter(level)));
                let later = Formula::less(&FIRST.counter(carrier), &SECOND.counter(carrier));
                let question = Formula::all(same_before.chain([later, same_cell.clone()]));
                let answer = self.model.budget.solve(&question);
                if matches!(answer, Answer::No) {
                    continue;
                }
                let vector = (0..depth)
                    .map(|level| entry(&mut self.model.budget, &question, &answer, level))
                    .collect();
                let is_named = |hazard: &Hazard| hazard.accesses() == pair.map(|it| it.access.inst);
                let is_harmful = carrier == 0
                    && gravest.is_some_and(|it| is_named(it) || self.hazard(pair, false).is_some());
                found.push(Dependence {
                    source: source.access.inst.mention(function),
                    sink: sink.access.inst.mention(function),
                    kind: kind(source, sink),
                    vector,
                    is_assumed: is_in_doubt || matches!(answer, Answer::Maybe),
                    is_harmful,
                });
            }
        }
        found.sort_by_key(|it| !it.is_harmful);
        found.truncate(MOST_LISTED);
        found
    }
}

/// `answer` is the question's own.
fn entry(budget: &mut Budget, question: &Formula, answer: &Answer, level: usize) -> String {
    let (distance, zero) =
        (SECOND.counter(level).minus(&FIRST.counter(level)).unwrap_or_default(), 0.into());
    let mut can = |more: Formula| !budget.refutes(&Formula::all([question.clone(), more]));
    if let Answer::Yes(point) = answer
        && let Some(number) = value_at(&distance, point)
        && !can(Formula::unequal(&distance, &number.into()))
    {
        return number.to_string().replace('-', "−");
    }
    let signs = [
        Formula::less(&zero, &distance),
        Formula::equal(&zero, &distance),
        Formula::less(&distance, &zero),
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
