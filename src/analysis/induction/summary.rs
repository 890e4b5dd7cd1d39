//! What is known about a loop, in words.

use serde::Serialize;

use super::{Induction, Polynomial, View};
use crate::analysis::Loop;
use crate::prose::Mention;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The header's phis that change by the same amount in every iteration.
    pub recurrences: Vec<Recurrence>,
    pub trip_count: Option<TripCount>,
    /// If there is none, a clause that names what is in the way.
    pub why_uncounted: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recurrence {
    pub name: String,
    /// What sentences call it: `%i`, or `i` in C.
    pub word: String,
    pub start: String,
    /// For a pointer, in bytes.
    pub step: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TripCount {
    /// How many whole iterations there are: a number in decimal, or a formula.
    pub value: String,
    pub is_constant: bool,
    /// If not, the counter may wrap around, and then the loop runs longer.
    pub is_exact: bool,
    /// If so, it may end sooner.
    pub has_other_exits: bool,
}

impl Induction<'_> {
    pub fn summarize(&mut self, id: Loop) -> Summary {
        let (function, loops) = (self.function, &self.analyses.loops);
        let header = loops.header(id);
        let recurrence = |phi| {
            let polynomial = self.at(function.result(phi), View::Wrapping, header);
            let (start, step) =
                self.affine(id, &polynomial).filter(|(_, step)| *step != Polynomial::default())?;
            let name = function[function.result(phi)].name.to_string();
            let word = phi.bare(function);
            Some(Recurrence { name, word, start: self.show(&start), step: self.show(&step) })
        };
        let recurrences = function.phis(header).filter_map(recurrence).collect();
        let trip_count = self.main_test(id).and_then(|test| {
            let exits = loops.exit_edges(function, id).into_iter();
            let constant = test.trip_count().map(|count| count.to_string());
            Some(TripCount {
                is_constant: constant.is_some(),
                is_exact: test.is_exact(),
                value: constant
                    .or_else(|| test.comparison.show_count(self, test.is_at_bottom.into()))?,
                has_other_exits: exits.count() > 1,
            })
        });
        Summary { recurrences, trip_count, why_uncounted: None }
    }
}

impl TripCount {
    /// Such as "at most %n trips", with the count between `quotes`.
    pub fn phrase(&self, quotes: &str) -> String {
        let most = if self.has_other_exits { "at most " } else { "" };
        let noun = if self.value == "1" { "trip" } else { "trips" };
        let caveat = if self.is_exact { "" } else { " unless it wraps" };
        format!("{most}{quotes}{}{quotes} {noun}{caveat}", self.value)
    }
}

impl std::fmt::Display for TripCount {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.phrase(""))
    }
}

impl std::fmt::Display for Recurrence {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let sign = if self.step.starts_with('−') { "" } else { "+" };
        write!(out, "{} from {} by {sign}{}", self.word, self.start, self.step)
    }
}
