//! What a step shows beside its picture.

use serde::Serialize;

use crate::analysis::dependence::Space;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Exhibit {
    /// The conditions that could be unswitched. One may be chosen if growth × multiplier is below the budget.
    Candidates {
        budget: u32,
        rows: Vec<CandidateRow>,
    },
    /// The loops of one nest.
    Forests {
        before: Vec<TreeNode>,
        after: Vec<TreeNode>,
    },
    Iterations(Space),
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CandidateRow {
    /// Between backticks.
    pub condition: String,
    /// The value for `unswitch<on=…>` that would choose it, if any would.
    pub on: Option<String>,
    pub block: String,
    pub form: &'static str,
    pub is_trivial: bool,
    pub growth: u32,
    pub multiplier: u32,
    pub is_chosen: bool,
    pub is_barred: bool,
    /// A clause on why it is barred, or else on why it is or is not trivial.
    pub why: String,
}

/// A node of a tree that is listed in preorder.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeNode {
    pub name: String,
    /// 1 at the top.
    pub depth: u32,
}
