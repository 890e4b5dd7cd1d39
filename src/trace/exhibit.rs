//! What a step shows beside its picture.

use serde::Serialize;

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
    Iterations(Box<Space>),
    Statements(StatementGraph),
    Tree(super::DominatorTree),
    Table(Table),
    /// What the passes so far have earned. It takes runs to find out, so it is measured when it is wanted.
    Costs,
}

/// Code stands between backticks.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Table {
    pub title: String,
    /// The first holds the headings.
    pub rows: Vec<Vec<String>>,
    /// What to make of it. It may be empty.
    pub note: String,
}

impl Table {
    pub fn new(title: String, headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let headings = Vec::from_iter(headings.iter().map(|&heading| heading.into()));
        Self { title, rows: [headings].into_iter().chain(rows).collect(), note: String::new() }
    }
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

/// Rows are iterations of the outer loop, and columns those of the first loop in it. Both count from 0.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Space {
    /// The two headers.
    pub outer: String,
    pub inner: String,
    /// What to write on the rows, and on the columns.
    pub axes: [Axis; 2],
    /// How many rows a jam runs together. It is 1 for any other order.
    pub factor: u32,
    /// Null if only the present order is shown.
    pub new_order: Option<NewOrder>,
    /// The run-time values that were assumed, such as `%n = 6`.
    pub assumed: Vec<String>,
    /// In the original order of execution.
    pub cells: Vec<Cell>,
    pub arrows: Vec<Arrow>,
    pub dependences: Vec<DependenceRow>,
}

impl Space {
    /// Fore, the iterations of the inner loop, and Aft.
    pub fn columns(&self) -> Vec<(Stage, i32)> {
        let mut columns = Vec::from_iter(self.cells.iter().map(|cell| (cell.stage, cell.column)));
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    pub fn heading(&self, (stage, column): (Stage, i32)) -> String {
        match stage {
            Stage::Fore => "Fore".into(),
            Stage::Sub => self.axes[1].label(column),
            Stage::Aft => "Aft".into(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NewOrder {
    /// "Jammed by 2"
    pub title: String,
    /// In words, for those who cannot see it.
    pub description: &'static str,
}

/// Iteration k is labelled `first + k·step`, unless it has a name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Axis {
    /// "values of `i`", or "iterations of `for.cond`" if no counter starts from a constant.
    pub meaning: String,
    pub first: i32,
    pub step: i32,
    pub names: Vec<String>,
}

impl Axis {
    pub fn label(&self, iteration: i32) -> String {
        let number = i64::from(self.first) + i64::from(iteration) * i64::from(self.step);
        self.names.get(iteration as usize).cloned().unwrap_or(number.to_string())
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub row: i32,
    pub stage: Stage,
    /// 0 outside `sub`.
    pub column: i32,
    pub is_remainder: bool,
    /// The row and the column of its tile, if the new order has tiles.
    pub tile: Option<[i32; 2]>,
    /// Its place in the new order.
    pub turn: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Fore,
    Sub,
    Aft,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Arrow {
    /// Places in `cells`.
    pub from: usize,
    pub to: usize,
    pub kind: &'static str,
    pub is_reversed: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DependenceRow {
    /// The access that comes first, and the one that comes second. Names stand between backticks.
    pub source: String,
    pub sink: String,
    pub kind: &'static str,
    /// For each loop around both: the distance if it is constant, or else `<`, `≤`, `>`, `≥` or `*`.
    pub vector: Vec<String>,
    /// It is only not ruled out.
    pub is_assumed: bool,
    pub is_harmful: bool,
}

/// A loop's statements, and the dependences between them.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StatementGraph {
    /// In the order of the code.
    pub nodes: Vec<StatementNode>,
    pub arrows: Vec<StatementArrow>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StatementNode {
    /// `S1`
    pub label: String,
    /// `a[i] = …`
    pub text: String,
    /// Those on one cycle have the same. No arrow goes to a lesser one.
    pub group: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StatementArrow {
    /// Places in `nodes`.
    pub from: usize,
    pub to: usize,
    pub kind: &'static str,
    /// It joins two iterations of the loop.
    pub is_carried: bool,
    /// It is only not ruled out.
    pub is_assumed: bool,
}
