//! The `code` operation: the function as C, at one step of a trace.

use serde::Serialize;

use super::recording::{Moment, Recording};
use crate::analysis::FlowGraph;
use crate::error::{Error, Result};
use crate::ir::{Mark, verify_ssa};
use crate::job::Emit;
use crate::lang::CLine;
use crate::view::{CodeLine, code};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CodeReply {
    lines: Vec<CodeLine>,
    /// If not, the IR is broken at this step, and the lines are those of the last step at which it was whole.
    is_current: bool,
}

impl Recording {
    pub(super) fn code(&mut self, step: Option<usize>) -> Result<CodeReply> {
        self.ensure_whole()?;
        if let Some(setting) = &mut self.setting {
            let earlier = setting.earlier.lines_of_c().unwrap_or_default();
            let (lines, index) = (self.lines_of_c()?, self.finished.functions[0].index);
            let program = &self.finished.program;
            let lines = code(&program.module.functions[index], &*program.syntax, &lines, &earlier);
            return Ok(CodeReply { lines, is_current: true });
        }
        let (index, marks) = self.marks_back_from(step)?;
        let is_current = self.is_valid_at(index, marks[0]);
        let mut valid = marks.into_iter().filter(|&mark| self.is_valid_at(index, mark));
        let now = valid.next().unwrap_or_default();
        let before = valid.next().filter(|_| is_current).unwrap_or(now);

        let program = &mut self.finished.program;
        let mut lines_at = |mark| {
            program.module.functions[index].seek(mark);
            program.write_function_as_c(index)
        };
        let (earlier, lines) = (lines_at(before)?, lines_at(now)?);
        let lines = code(&program.module.functions[index], &*program.syntax, &lines, &earlier);
        Ok(CodeReply { lines, is_current })
    }

    /// The dump of a loop leaves the rest of its function to be guessed, so that is never written out.
    fn ensure_whole(&self) -> Result<()> {
        let mut functions = self.finished.runs_by_function().map(|(function, _)| function);
        match functions.any(|function| function.blocks().any(|block| function.is_unseen(block))) {
            true => Err(Error::new("fragment", "The log shows only a part of the function here")),
            false => Ok(()),
        }
    }

    /// Of its one function, at its last step.
    fn lines_of_c(&mut self) -> Result<Vec<CLine>> {
        let step = self.step_count().checked_sub(1);
        let index = self.visit(Moment { step, ..Moment::default() })?.index;
        self.finished.program.write_function_as_c(index)
    }

    /// The whole file, with the function as `code` shows it. The functions that the trace has yet to
    /// visit are as they came.
    pub(super) fn file_as_c(&mut self, step: Option<usize>) -> Result<String> {
        let (index, marks) = self.marks_back_from(step)?;
        let now = marks.into_iter().find(|&mark| self.is_valid_at(index, mark));
        for visited in &self.finished.functions {
            let last = visited.runs.iter().flat_map(|run| &run.steps).next_back();
            self.finished.program.module.functions[visited.index].seek(match last {
                _ if visited.index == index => now.unwrap_or_default(),
                Some(last) if visited.index < index => last.edits.end,
                _ => visited.start,
            });
        }
        self.finished.emit(Some(Emit::C))
    }

    /// The function of `step`, by its place in the module. Then its state after that step, after each
    /// step before, and at the start.
    fn marks_back_from(&mut self, step: Option<usize>) -> Result<(usize, Vec<Mark>)> {
        let visit = self.visit(Moment { step, ..Moment::default() })?;
        let (index, mut marks) = (visit.index, vec![visit.frame.edits.end]);
        let earlier = self.steps_of_function_until(step).into_iter().rev();
        marks.extend(earlier.map(|step| step.edits.start));
        Ok((index, marks))
    }

    fn is_valid_at(&mut self, index: usize, mark: Mark) -> bool {
        let function = &mut self.finished.program.module.functions[index];
        function.seek(mark);
        verify_ssa(function, &FlowGraph::of_function(function)).is_empty()
    }
}
