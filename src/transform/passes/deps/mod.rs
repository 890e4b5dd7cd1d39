//! `deps`: shows a loop's dependences, and changes nothing (LLVM's `print<da>`).
//!
//! The nest is prepared as for a transform, asked about, and then put back as it was.

mod narrate;
mod survey;

pub use survey::Survey;

use crate::analysis::Loop;
use crate::analysis::dependence::Nest;
use crate::analysis::statements::{Statement, Statements};
use crate::ir::{Inst, Map, Set};
use crate::trace::{Space, StatementGraph};
use crate::transform::nest::sketch::{Counted, Line, Sketch};
use crate::transform::nest::space;
use crate::transform::nest::statement_graph::statement_graph;
use crate::transform::nest::{children, legality};
use crate::transform::prepare::{check_depth, prepare_nest};
use crate::transform::toolkit::{Editor, PassResult, Report};

/// The picture is of the loop and of the one so many levels `inside` it.
pub fn run(editor: &mut Editor, report: &mut Report, id: Loop, inside: u32) -> PassResult {
    check_depth(editor, report, id)?;
    if !report.recorder.is_on() {
        report.note(narrate::ONLY_SHOWS);
        return Ok(());
    }
    let found = while_prepared(editor, report, id, |editor, spellings| {
        let survey = Survey::new(editor, id, spellings)?;
        let mut nest = legality::nest_of(editor, &[id]);
        let statements =
            Statements::of(&mut editor.aliasing(id), id).filter(|found| !found.list.is_empty());
        let graph: Option<StatementGraph> = statements
            .as_ref()
            .map(|found| statement_graph(editor.function, found, &found.graph(&mut nest)));
        Ok((survey, draw(editor, &mut nest, id, inside, statements.as_ref()), graph))
    });
    let (survey, space, graph) = report.require(editor, narrate::CAN_BE_LISTED, found)?;
    report.step(editor, &narrate::LIST, |_| narrate::listed_dependences(&survey));
    if let Some(space) = space.filter(|space| !space.cells.is_empty()) {
        report.step(editor, &narrate::SPACE, |_| narrate::space(space));
    }
    if let Some(graph) = graph {
        report.step(editor, &narrate::GRAPH, |_| narrate::graph(graph));
    }
    report.step(editor, &narrate::STRIDES, |_| narrate::strides(&survey));
    report.step(editor, &narrate::VERDICT, |_| narrate::verdict(&survey));
    Ok(())
}

pub fn survey(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult<Survey> {
    check_depth(editor, report, id)?;
    let survey =
        while_prepared(editor, report, id, |editor, spellings| Survey::new(editor, id, spellings));
    report.require(editor, narrate::CAN_BE_LISTED, survey)
}

/// `ask` is told how C spelled each access, before any of its parts had moved.
fn while_prepared<T>(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    ask: impl FnOnce(&Editor, &Map<Inst, String>) -> T,
) -> T {
    let (start, blocks) = (editor.function.mark(), editor.loop_blocks(id));
    let function = &*editor.function;
    let accesses = function
        .insts_in(&blocks)
        .filter(|&inst| function.is_from_c() && function.access(inst).is_some());
    let spellings = accesses.map(|inst| (inst, survey::spelling(editor.function, inst))).collect();
    report.quietly(|report| prepare_nest(editor, report, id));
    let answer = ask(editor, &spellings);
    editor.function.seek(start);
    editor.analyses.rollback();
    answer
}

fn draw(
    editor: &Editor,
    nest: &mut Nest,
    id: Loop,
    inside: u32,
    statements: Option<&Statements>,
) -> Option<Space> {
    nest.set_budget(space::BUDGET);
    let deepest = |&outer: &Loop| {
        children(editor, outer)
            .into_iter()
            .rev()
            .max_by_key(|&inner| editor.inner_loops(inner).len())
    };
    let inner = std::iter::successors(Some(id), deepest)
        .take(1 + inside as usize)
        .last()
        .filter(|&inner| inner != id);
    let counted =
        inner.and_then(|inner| Some([Counted::find(editor, id)?, Counted::find(editor, inner)?]));
    let sketch = match counted {
        Some(pair) => {
            Sketch::plane(editor, nest, pair, (None, 0), None, |_, counters| counters.into())
        }
        None => {
            let line = |(index, own): (usize, &Statement)| Line {
                name: Statement::label(index),
                id,
                accesses: Set::from_iter(own.slice.iter().copied()),
            };
            let lines =
                ("statements".into(), statements?.list.iter().enumerate().map(line).collect());
            Sketch::lines(editor, nest, lines, None, None, |row, column| vec![column, row])
        }
    };
    Some(sketch.finish_unchanged(editor, nest))
}
