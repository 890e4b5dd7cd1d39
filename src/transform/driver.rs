//! Runs passes over the loops of one function.

use super::Invocation;
use super::context::{Context, Stop};
use crate::analysis::{Analyses, Loop, verify};
use crate::error::{Error, Result};
use crate::ir::{Function, Language};
use crate::trace::{Outcome, Phase, Recorder, Run};

/// How many instructions one pipeline may add to a module. Copying a nest doubles it per level.
pub const GROWTH_LIMIT: usize = 2_000_000;

const UNDO: Phase = Phase { id: "undo", upstream: "", analyses_are_current: true };

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Keep steps, and the journal that they point into.
    pub record: bool,
    /// After each loop, verify the whole function and audit the cached analyses.
    pub verify_each: bool,
}

pub struct Driver<'a> {
    pub function: &'a mut Function,
    pub analyses: Analyses,
    pub growth_left: usize,
    language: &'a dyn Language,
    options: Options,
}

impl<'a> Driver<'a> {
    pub fn new(function: &'a mut Function, language: &'a dyn Language, options: Options) -> Self {
        let analyses = Analyses::compute(function);
        Self { function, analyses, growth_left: GROWTH_LIMIT, language, options }
    }

    /// Runs each pass on the `chosen` loop, or on every loop that there is when the pass begins.
    /// `progress` is told the share of the work that is done.
    pub fn run(
        &mut self,
        pipeline: &[Invocation],
        chosen: Option<Loop>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for (passes_done, invocation) in pipeline.iter().enumerate() {
            let forest = &self.analyses.loops;
            let named = match &invocation.header {
                Some(header) => forest.find(self.function, header),
                None => chosen,
            };
            let loops = match named {
                None if invocation.header.is_some() => Vec::new(),
                None => forest.inner_first(self.function.blocks()),
                Some(id) if invocation.pass.covers_nest => {
                    forest.inner_first(forest.blocks(self.function, id).into_iter())
                }
                Some(id) => vec![id],
            };
            for (loops_done, &id) in loops.iter().enumerate() {
                runs.push(Run {
                    pass: passes_done,
                    was_named: named == Some(id),
                    ..self.apply(invocation, id)?
                });
                let share = (loops_done + 1) as f64 / loops.len() as f64;
                progress((passes_done as f64 + share) / pipeline.len() as f64);
            }
        }
        if runs.iter().any(|run| matches!(run.outcome, Outcome::Applied)) {
            self.verify()?;
        }
        Ok(runs)
    }

    /// Finds out what a pass would do to a loop, by doing it and taking it back.
    pub fn dry_run(&mut self, invocation: &Invocation, id: Loop) -> Result<Run> {
        let start = self.function.mark();
        let run = self.visit(invocation, id);
        self.function.seek(start);
        self.analyses.rollback();
        run
    }

    fn apply(&mut self, invocation: &Invocation, id: Loop) -> Result<Run> {
        let size = self.function.inst_count();
        let run = self.visit(invocation, id)?;
        self.growth_left = (self.growth_left + size).saturating_sub(self.function.inst_count());
        self.analyses.commit();
        if !self.options.record {
            self.function.forget_history();
        }
        if self.options.verify_each {
            self.verify()?;
            self.analyses.audit(self.function).map_err(|fault| self.internal(&fault))?;
        }
        Ok(run)
    }

    fn visit(&mut self, invocation: &Invocation, id: Loop) -> Result<Run> {
        let (start, header) = (self.function.mark(), self.analyses.loops.header(id));
        let mut context = Context {
            recorder: Recorder::new(self.function, self.options.record),
            function: self.function,
            analyses: &mut self.analyses,
            language: self.language,
            growth_left: self.growth_left,
            checklist: Vec::new(),
            notes: Vec::new(),
        };
        let result = (invocation.pass.run)(&mut context, id, invocation);
        let has_edited = context.function.mark() != start;
        let outcome = match result {
            Ok(()) if has_edited => Outcome::Applied,
            Ok(()) => Outcome::Unchanged,
            Err(Stop::Fault(fault)) => return Err(self.internal(&fault)),
            Err(Stop::Refused(refusal)) => Outcome::Refused(refusal),
        };
        if has_edited && matches!(outcome, Outcome::Refused(_)) {
            context.function.revert_to(start);
            context.analyses.rollback();
            let text = "A refused transform leaves the function exactly as it was.";
            context.step(&UNDO, |_| ("Undo the preparation".into(), text.to_string().into()));
        }
        let Context { checklist, notes, recorder, .. } = context;
        let (transform, steps) = (invocation.to_string(), recorder.into_steps());
        Ok(Run { transform, pass: 0, header, was_named: false, outcome, checklist, notes, steps })
    }

    fn verify(&self) -> Result<()> {
        verify(self.function).first().map_or(Ok(()), |it| Err(self.internal(&it.message)))
    }

    fn internal(&self, fault: &str) -> Error {
        let name = &self.function.name;
        Error::new(
            "internal",
            format!("a fault in Loopscope, not in your input: in `@{name}`, {fault}"),
        )
    }
}
