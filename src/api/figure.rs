//! A step as one piece of HTML that needs no script: what an embed shows until it has loaded, and on paper.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::recording::{Moment, Recording};
use super::request::Format;
use super::step::ask;
use crate::error::Result;
use crate::quiz::Question;
use crate::trace::{Exhibit, TreeNode};
use crate::trace::{Space, Stage};
use crate::view::{Escaped, Style, Theme};

impl Recording {
    /// It is one line, since a blank one would end it in Markdown.
    pub(super) fn figure(&mut self, moment: Moment, style: &Style, theme: Theme) -> Result<String> {
        let asked = moment.step.filter(|_| moment.is_exercise).map(|step| ask(self, step));
        let questions =
            asked.transpose()?.map_or(Vec::new(), |questions_reply| questions_reply.questions);
        let (shown, caption) = match moment.step {
            Some(step) if !questions.is_empty() => {
                let before =
                    Moment { step: step.checked_sub(1), is_plain: true, ..Moment::default() };
                (before, questions.iter().map(question).collect())
            }
            Some(_) => (moment, self.caption(moment)?),
            None => (moment, String::new()),
        };
        let picture = BASE64_STANDARD.encode(self.export(shown, style, Format::Svg, theme)?);
        Ok(format!(
            "<figure style=\"margin:0\"><img alt=\"The control-flow graph\" \
             style=\"display:block;max-width:100%;max-height:21cm;margin:auto;break-inside:avoid\" \
             src=\"data:image/svg+xml;base64,{picture}\">\
             <figcaption style=\"break-inside:avoid\">{caption}</figcaption></figure>"
        ))
    }

    fn caption(&mut self, moment: Moment) -> Result<String> {
        let frame = self.visit(moment)?.frame;
        let Some(((run, index), narration)) = frame.step.zip(frame.narration) else {
            return Ok(String::new());
        };
        let step = &run.steps[index];
        let exhibit = step.narration.exhibit.as_ref().map_or(String::new(), exhibit);
        Ok(format!("<p><b>{}.</b> {}</p>{exhibit}", prose(&step.title), prose(&narration.text)))
    }
}

/// Code stands between backticks.
fn prose(text: &str) -> String {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => Escaped(piece).to_string(),
        _ => format!("<code>{}</code>", Escaped(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}

fn question(question: &Question) -> String {
    let choices = question.choices.iter().map(|choice| format!("<li>{}</li>", prose(&choice.text)));
    format!(
        "<p><b>Predict.</b> {}</p><ul>{}</ul>",
        prose(&question.prompt),
        String::from_iter(choices)
    )
}

/// The first row holds the headings.
fn table(title: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |(index, cells): (usize, Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", prose(cell)));
        format!("<tr>{}</tr>", String::from_iter(cells))
    };
    let rows = String::from_iter(rows.into_iter().enumerate().map(row));
    format!(
        "<table style=\"break-inside:avoid;margin-block:0.7em\"><caption>{}</caption>{rows}</table>",
        prose(title)
    )
}

fn exhibit(exhibit: &Exhibit) -> String {
    let headings = |names: &[&str]| Vec::from_iter(names.iter().map(|&name| name.into()));
    match exhibit {
        Exhibit::Candidates { budget, rows } => {
            let rows = rows.iter().map(|row| {
                let verdict =
                    if row.is_chosen { format!("Chosen: {}", row.why) } else { row.why.clone() };
                vec![row.condition.clone(), (row.growth * row.multiplier).to_string(), verdict]
            });
            let title = format!("Candidates, with a budget of {budget}");
            table(&title, [headings(&["Condition", "Cost", "Verdict"])].into_iter().chain(rows))
        }
        Exhibit::Forests { before, after } => {
            let node = |node: &TreeNode| {
                format!("{}`%{}`", "· ".repeat(node.depth as usize - 1), node.name)
            };
            let row = |index| {
                Vec::from([before, after].map(|tree| tree.get(index).map_or(String::new(), node)))
            };
            let rows = (0..before.len().max(after.len())).map(row);
            table("The loop forest", [headings(&["Before", "After"])].into_iter().chain(rows))
        }
        Exhibit::Iterations(space) => {
            let rows = space.dependences.iter().map(|dependence_row| {
                let order = match (dependence_row.is_harmful, dependence_row.is_assumed) {
                    (false, _) => "✓ Kept",
                    (true, true) => "? Not ruled out",
                    (true, false) => "✗ At risk",
                };
                vec![
                    format!("{} → {}", dependence_row.source, dependence_row.sink),
                    format!("({})", dependence_row.vector.join(", ")),
                    order.into(),
                ]
            });
            let rows = [headings(&["Dependence", "Vector", "Order"])].into_iter().chain(rows);
            let dependences = if space.dependences.is_empty() {
                String::new()
            } else {
                table("Dependences", rows)
            };
            order(space, false) + &order(space, true) + &dependences
        }
    }
}

/// The iterations, each with its number in the order of execution.
fn order(space: &Space, is_jammed: bool) -> String {
    let mut columns = Vec::from_iter(space.cells.iter().map(|cell| (cell.stage, cell.column)));
    columns.sort_unstable();
    columns.dedup();
    let heading = |&(stage, column): &(Stage, i32)| match stage {
        Stage::Fore => "Fore".into(),
        Stage::Sub => space.axes[1].label(column),
        Stage::Aft => "Aft".into(),
    };
    let corner = format!("{} ↓, {} →", space.axes[0].meaning, space.axes[1].meaning);
    let mut rows = vec![Vec::from_iter([corner].into_iter().chain(columns.iter().map(heading)))];
    let numbered = Vec::from_iter(space.cells.iter().enumerate());
    for cells in numbered.chunk_by(|a, b| a.1.row == b.1.row) {
        let number = |place: &(Stage, i32)| {
            let cell = cells.iter().find(|(_, cell)| (cell.stage, cell.column) == *place);
            cell.map_or(String::new(), |(index, cell)| {
                (1 + if is_jammed { cell.turn } else { *index }).to_string()
            })
        };
        rows.push(
            [space.axes[0].label(cells[0].1.row)]
                .into_iter()
                .chain(columns.iter().map(number))
                .collect(),
        );
    }
    let title = if is_jammed {
        format!("The order when jammed by {}", space.factor)
    } else {
        "The order before".into()
    };
    let assumed =
        String::from_iter(space.assumed.iter().map(|assumption| format!(", with `{assumption}`")));
    table(&(title + &assumed), rows)
}
