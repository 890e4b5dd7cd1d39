//! Exhibits as tables, for files and for paper.

use crate::sort::Sort;
use crate::trace::{
    CandidateRow, DependenceRow, DominatorNode, DominatorTree, Exhibit, Space, Stage,
    StatementGraph, Table, TreeNode,
};

impl Table {
    /// None for an iteration space with no dependence, and for costs that have not been measured.
    pub fn of(exhibit: &Exhibit) -> Option<Self> {
        match exhibit {
            Exhibit::Candidates { budget, rows } => Some(Self::new(
                format!("Candidates, with a budget of {budget}"),
                &["Condition", "Cost", "Verdict"],
                rows.iter().map(candidate),
            )),
            Exhibit::Table(table) => Some(table.clone()),
            Exhibit::Costs => None,
            Exhibit::Tree(tree) => Some(dominators(tree)),
            Exhibit::Statements(graph) => Some(statements(graph)),
            Exhibit::Forests { before, after } => Some(forests(before, after)),
            Exhibit::Iterations(space) if space.dependences.is_empty() => None,
            Exhibit::Iterations(space) => Some(Self::new(
                "Dependences".into(),
                &["Dependence", "Vector", "Order"],
                space.dependences.iter().map(|row| dependence(space, row)),
            )),
        }
    }

    /// The iterations, each with its number in the order of execution.
    pub fn of_order(space: &Space, is_new: bool) -> Self {
        let columns = space.columns();
        let corner = format!("{} ↓, {} →", space.axes[0].meaning, space.axes[1].meaning);
        let headings = columns.iter().map(|&column| space.heading(column));
        let mut rows = vec![Vec::from_iter([corner].into_iter().chain(headings))];
        let mut numbered = Vec::from_iter(space.cells.iter().enumerate());
        numbered.order_by_key(|(_, cell)| cell.row);
        for cells in numbered.chunk_by(|a, b| a.1.row == b.1.row) {
            let number = |place: &(Stage, i32)| {
                let cell = cells.iter().find(|(_, cell)| (cell.stage, cell.column) == *place);
                cell.map_or(String::new(), |(index, cell)| {
                    (1 + if is_new { cell.turn } else { *index }).to_string()
                })
            };
            let label = space.axes[0].label(cells[0].1.row);
            rows.push([label].into_iter().chain(columns.iter().map(number)).collect());
        }
        let title = match space.new_order.as_ref().filter(|_| is_new) {
            Some(order) => format!("The order when {}", order.title.to_lowercase()),
            None => "The order before".into(),
        };
        Self { title: title + &assumptions(space), rows, note: String::new() }
    }
}

/// A clause for each, with its comma.
pub fn assumptions(space: &Space) -> String {
    space.assumed.iter().map(|assumption| format!(", with `{assumption}`")).collect()
}

fn statements(StatementGraph { nodes, arrows }: &StatementGraph) -> Table {
    let rows = nodes.iter().enumerate().map(|(index, node)| {
        let sources = arrows.iter().filter(|arrow| arrow.to == index);
        let mut sources = Vec::from_iter(sources.map(|arrow| nodes[arrow.from].label.as_str()));
        sources.sort_unstable();
        sources.dedup();
        vec![
            format!("{}: `{}`", node.label, node.text),
            sources.join(", "),
            (node.group + 1).to_string(),
        ]
    });
    Table::new("Statements".into(), &["Statement", "Depends on", "Loop"], rows)
}

fn dominators(DominatorTree { nodes, .. }: &DominatorTree) -> Table {
    let row = |node: &DominatorNode| {
        let frontier = node.frontier.iter().flatten().map(|name| format!("`{name}`"));
        vec![
            format!("{}`{}`", "· ".repeat(node.depth as usize - 1), node.name),
            Vec::from_iter(frontier).join(", "),
        ]
    };
    let heading = if nodes[0].frontier.is_some() { "Frontier" } else { "" };
    Table::new("The dominator tree".into(), &["Block", heading], nodes.iter().map(row))
}

fn candidate(row: &CandidateRow) -> Vec<String> {
    let verdict = if row.is_chosen { format!("Chosen: {}", row.why) } else { row.why.clone() };
    vec![row.condition.clone(), (row.growth * row.multiplier).to_string(), verdict]
}

fn forests(before: &[TreeNode], after: &[TreeNode]) -> Table {
    let node =
        |node: &TreeNode| format!("{}`%{}`", "· ".repeat(node.depth as usize - 1), node.name);
    let row =
        |index| Vec::from([before, after].map(|tree| tree.get(index).map_or(String::new(), node)));
    let rows = (0..before.len().max(after.len())).map(row);
    Table::new("The loop forest".into(), &["Before", "After"], rows)
}

fn dependence(space: &Space, row: &DependenceRow) -> Vec<String> {
    let is_seen = space.arrows.iter().any(|arrow| arrow.is_reversed && arrow.kind == row.kind);
    let order = match (row.is_harmful, row.is_assumed) {
        (false, _) => "✓ Kept",
        (true, true) => "? Not ruled out",
        (true, false) if is_seen => "✗ Reversed",
        (true, false) => "✗ At risk",
    };
    vec![
        format!("{} → {}", row.source, row.sink),
        format!("({})", row.vector.join(", ")),
        order.into(),
    ]
}
