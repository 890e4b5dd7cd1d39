//! A step as one piece of HTML that needs no script: what an embed shows until it has loaded, and on paper.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::recording::{Moment, Recording};
use super::request::Format;
use super::step::ask;
use crate::error::Result;
use crate::quiz::Question;
use crate::trace::{Exhibit, Table};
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
        let style =
            &Style { hides_facts: questions.iter().any(Question::is_about_facts), ..style.clone() };
        let picture = BASE64_STANDARD.encode(self.export(shown, style, Format::Svg, theme)?);
        Ok(format!(
            "<figure style=\"margin:0\"><img alt=\"The control-flow graph\" \
             style=\"display:block;max-width:100%;max-height:21cm;margin:auto;break-inside:avoid\" \
             src=\"data:image/svg+xml;base64,{picture}\">\
             <figcaption style=\"break-inside:avoid\">{caption}</figcaption></figure>"
        ))
    }

    fn caption(&mut self, moment: Moment) -> Result<String> {
        let exhibit = self
            .measured_exhibit(Moment { part: None, ..moment })?
            .as_ref()
            .map_or(String::new(), exhibit);
        let frame = self.visit(moment)?.frame;
        let Some(((run, index), narration)) = frame.step.zip(frame.narration) else {
            return Ok(String::new());
        };
        let step = &run.steps[index];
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

fn table(Table { title, rows, note }: Table) -> String {
    let row = |(index, cells): (usize, Vec<String>)| {
        let tag = if index == 0 { "th" } else { "td" };
        let cells = cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", prose(cell)));
        format!("<tr>{}</tr>", String::from_iter(cells))
    };
    let rows = String::from_iter(rows.into_iter().enumerate().map(row));
    format!(
        "<table style=\"break-inside:avoid;margin-block:0.7em\"><caption>{}</caption>{rows}</table>{}",
        prose(&title),
        prose(&note)
    )
}

fn exhibit(exhibit: &Exhibit) -> String {
    let mut tables = Vec::new();
    if let Exhibit::Iterations(space) = exhibit {
        tables.push(Table::of_order(space, false));
        tables.extend(space.new_order.is_some().then(|| Table::of_order(space, true)));
    }
    tables.into_iter().chain(Table::of(exhibit)).map(table).collect()
}
