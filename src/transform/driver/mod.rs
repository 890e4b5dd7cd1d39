//! Runs passes over the loops of one function.

mod narrate;
mod parameters;
mod pipeline;
mod table;

pub use parameters::{Argument, Kind as ParameterKind, Parameter};
pub use pipeline::{Invocation, parse_pass, parse_pipeline, split_pipeline};
pub use table::{PASSES, PAYOFF};

use super::passes::deps;
use super::prepare::{mem2reg, prepare_loop};
use super::toolkit::{Editor, PassResult, Report, Request, Stop, exit_conditions};
use crate::analysis::dependence::Budget;
use crate::analysis::induction::Summary;
use crate::analysis::uncounted::why_uncounted;
use crate::analysis::{Analyses, Loop, verify};
use crate::error::{Error, Result};
use crate::ir::{Block, Environment, Function, Language};
use crate::trace::{Chapter, Outcome, Recorder, RefusalClass, Run, Step};
use table::Work;

/// How many instructions one pipeline may add to a module. Copying a nest doubles it per level.
const GROWTH_LIMIT: usize = 2_000_000;
/// A pipeline that stays within this is never held back by that limit.
#[cfg(feature = "cli")]
pub const UNHINDERED_GROWTH: usize = GROWTH_LIMIT - super::toolkit::LARGEST_COPY as usize;

/// How many steps one pipeline may record. Each holds its explanation.
const STEP_LIMIT: usize = 250_000;

/// How long dependence analysis may work on one nest: under a second.
const STEPS_PER_NEST: u32 = 400_000;
/// All the trials in one function share so many steps. After that each gets enough for a plain nest.
const STEPS_FOR_ALL_TRIALS: u32 = 400_000;
const FEWEST_STEPS_PER_TRIAL: u32 = 2_000;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Keep steps, and the journal that they point into.
    pub record: bool,
    /// After each loop, verify the whole function and audit the cached analyses.
    pub verify_each: bool,
    /// As if every pass had `force`.
    pub force: bool,
}

/// What a pipeline may still spend on a module. It is handed from one function to the next.
#[derive(Clone, Copy)]
pub struct Allowance {
    growth: usize,
    steps: usize,
    /// The most growth that has been spent, or asked for, at any time.
    pub peak_growth: usize,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { growth: GROWTH_LIMIT, steps: STEP_LIMIT, peak_growth: 0 }
    }
}

pub struct Driver<'a> {
    pub function: &'a mut Function,
    pub analyses: Analyses,
    pub language: &'a dyn Language,
    pub allowance: Allowance,
    solver_steps_for_trials: u32,
    environment: Environment<'a>,
    options: Options,
}

impl<'a> Driver<'a> {
    pub fn new(
        (function, environment): (&'a mut Function, Environment<'a>),
        language: &'a dyn Language,
        options: Options,
    ) -> Self {
        Self {
            analyses: Analyses::compute(function),
            function,
            language,
            allowance: Allowance::default(),
            solver_steps_for_trials: STEPS_FOR_ALL_TRIALS,
            environment,
            options,
        }
    }

    /// Runs each pass on the loop with the `chosen` header, or on every loop that there is when the
    /// pass begins. `progress` is told the share of the work that is done.
    pub fn run(
        &mut self,
        pipeline: &[Invocation],
        mut chosen: Option<Block>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for (pass, invocation) in pipeline.iter().enumerate() {
            let named = match &invocation.header {
                Some(name) => self.header_named(name),
                None => chosen,
            };
            let places = self.places(invocation, named);
            for (index, &header) in places.iter().enumerate() {
                let is_named =
                    if header.is_some() { header == named } else { invocation.names_a_place() };
                let run = self.apply(invocation, header, is_named)?;
                if header.is_some() && header == chosen {
                    chosen = run.successor;
                }
                runs.push(Run { pass, ..run });
                let share = (index + 1) as f64 / places.len() as f64;
                progress((pass as f64 + share) / pipeline.len() as f64);
            }
        }
        if runs.iter().any(|run| matches!(run.outcome, Outcome::Applied)) {
            self.verify()?;
        }
        Ok(runs)
    }

    pub fn header_named(&self, name: &str) -> Option<Block> {
        self.analyses.loops.find(self.function, name).map(|id| self.analyses.loops.header(id))
    }

    /// The headers to visit, inner loops first. No header is the whole function.
    fn places(&self, invocation: &Invocation, named: Option<Block>) -> Vec<Option<Block>> {
        let (function, forest) = (&*self.function, &self.analyses.loops);
        let loops = match (invocation.form.work, named) {
            (Work::Function(_), _) => {
                let names = invocation.arguments.blocks();
                let is_here = |name: &String| {
                    function.blocks().any(|block| function[block].name.is_spelled(name))
                };
                return if names.is_empty() || names.iter().any(is_here) {
                    vec![None]
                } else {
                    Vec::new()
                };
            }
            (_, None) if invocation.header.is_some() => Vec::new(),
            (_, None) => forest.inner_first(function.blocks()),
            (Work::Nest(_), Some(header)) if let Some(id) = forest.headed_by(header) => {
                forest.inner_first(forest.blocks(function, id).into_iter())
            }
            (_, Some(_)) => return vec![named],
        };
        loops.into_iter().map(|id| Some(forest.header(id))).collect()
    }

    /// Finishes the lowering of C: its variables become values. Returns the steps.
    pub fn lower(&mut self) -> Vec<Step> {
        let (mut editor, mut report) = self.open();
        report.step(&editor, &narrate::LOWER, |_| narrate::lowered());
        mem2reg::promote(&mut editor, &mut report);
        if !self.options.record {
            self.function.forget_history();
        }
        report
            .recorder
            .into_steps()
            .into_iter()
            .map(|step| Step { chapter: Chapter::Lower, ..step })
            .collect()
    }

    /// Finds out what a pass would do to a loop, by doing it and taking it back.
    pub fn try_out(&mut self, invocation: &Invocation, header: Block) -> Result<Run> {
        let (start, allowed) = (
            self.function.mark(),
            self.solver_steps_for_trials.clamp(FEWEST_STEPS_PER_TRIAL, STEPS_PER_NEST),
        );
        let mut budget = Budget(allowed);
        let request = Request { is_named: true, is_trial: true, is_forced: false };
        let visit = self.visit(invocation, Some(header), request, &mut budget);
        self.function.seek(start);
        self.analyses.rollback();
        self.solver_steps_for_trials =
            self.solver_steps_for_trials.saturating_sub(allowed - budget.0);

        let mut run = visit?;
        let was_cut_short = budget.0 == 0 && allowed < STEPS_PER_NEST;
        if was_cut_short
            && matches!(&run.outcome, Outcome::Refused(refusal) if refusal.class != RefusalClass::Illegal)
        {
            run.outcome = Outcome::Refused(narrate::not_tried().at([header]));
        }
        Ok(run)
    }

    /// What a pass would know about a loop once it had prepared it.
    pub fn summarize(&mut self, id: Loop) -> Summary {
        let start = self.function.mark();
        let (mut editor, mut report) = self.open();
        prepare_loop(&mut editor, &mut report, id, |editor| exit_conditions(editor, id));
        let mut summary = editor.induction(id).summarize(id);
        if summary.trip_count.is_none() {
            summary.why_uncounted = Some(why_uncounted(&mut editor.aliasing(id), id).message);
        }
        self.function.seek(start);
        self.analyses.rollback();
        summary
    }

    /// Of the loop and those in it. The error is a clause.
    pub fn dependences(&mut self, id: Loop) -> std::result::Result<deps::Survey, String> {
        let (mut editor, mut report) = self.open();
        deps::survey(&mut editor, &mut report, id).map_err(|stop| match stop {
            Stop::Refused(refusal) => refusal.message,
            Stop::Fault(fault) => fault,
            Stop::Estimated => unreachable!("nothing is copied"),
        })
    }

    /// A visit whose edits stay, and count against the allowance.
    fn apply(
        &mut self,
        invocation: &Invocation,
        header: Option<Block>,
        is_named: bool,
    ) -> Result<Run> {
        let size_before = self.function.inst_count();
        let request = Request {
            is_named,
            is_trial: false,
            is_forced: self.options.force || invocation.is_forced,
        };
        let visit = self.visit(invocation, header, request, &mut Budget(STEPS_PER_NEST))?;

        let Allowance { growth, steps, peak_growth } = &mut self.allowance;
        let left_if_granted = growth.saturating_sub(visit.growth.try_into().unwrap_or(usize::MAX));
        *growth = (*growth + size_before).saturating_sub(self.function.inst_count());
        *peak_growth =
            (*peak_growth).max(GROWTH_LIMIT.saturating_sub(left_if_granted.min(*growth)));
        *steps = steps.checked_sub(visit.steps.len()).ok_or_else(too_many_steps)?;

        self.analyses.commit();
        if !self.options.record {
            self.function.forget_history();
        }
        if self.options.verify_each {
            self.verify()?;
            self.analyses.audit(self.function).map_err(|fault| self.internal(&fault))?;
        }
        Ok(visit)
    }

    /// Runs a pass once. If it is refused, all that it has edited is taken back.
    fn visit(
        &mut self,
        invocation: &Invocation,
        header: Option<Block>,
        request: Request,
        solver_budget: &mut Budget,
    ) -> Result<Run> {
        let start = self.function.mark();
        let (mut editor, mut report) = self.open();
        (editor.request, editor.solver_budget, report.successor) =
            (request, *solver_budget, header);
        let result = dispatch(&mut editor, &mut report, invocation, header);
        *solver_budget = editor.solver_budget;

        let has_edited = editor.function.mark() != start;
        let outcome = match result {
            Ok(()) if !has_edited => Outcome::Unchanged,
            Ok(()) | Err(Stop::Estimated) => Outcome::Applied,
            Err(Stop::Refused(refusal)) => Outcome::Refused(refusal),
            Err(Stop::Fault(fault)) => return Err(self.internal(&fault)),
        };
        if has_edited && let Outcome::Refused(refusal) = &outcome {
            editor.function.revert_to(start);
            editor.analyses.rollback();
            (report.successor, report.witness) = (header, None);
            report.step(&editor, &narrate::UNDO, |_| narrate::undone(refusal));
        }
        Ok(Run {
            successor: report.successor,
            transform: invocation.to_string(),
            pass: 0,
            header,
            was_named: request.is_named,
            was_forced: request.is_forced,
            outcome,
            growth: report.growth,
            if_forced: report.if_forced,
            witness: report.witness,
            checklist: report.checklist,
            notes: report.notes,
            steps: report.recorder.into_steps(),
        })
    }

    fn open(&mut self) -> (Editor<'_>, Report) {
        let report = Report::new(Recorder::new(self.function, self.options.record));
        let editor = Editor {
            function: self.function,
            analyses: &mut self.analyses,
            environment: self.environment,
            rules: self.language,
            printer: self.language,
            request: Request::default(),
            growth_left: self.allowance.growth,
            solver_budget: Budget(STEPS_PER_NEST),
        };
        (editor, report)
    }

    fn verify(&self) -> Result<()> {
        verify(self.function)
            .first()
            .map_or(Ok(()), |violation| Err(self.internal(&violation.message)))
    }

    fn internal(&self, fault: &str) -> Error {
        let name = &self.function.name;
        Error::new(
            "internal",
            format!("a fault in Loopscope, not in your input: in `@{name}`, {fault}"),
        )
    }
}

fn dispatch(
    editor: &mut Editor,
    report: &mut Report,
    invocation: &Invocation,
    header: Option<Block>,
) -> PassResult {
    let id = header.and_then(|header| editor.analyses.loops.headed_by(header));
    match (invocation.form.work, id) {
        (Work::Function(run), _) => run(editor, report, &invocation.arguments),
        (Work::Loop(run), Some(id)) => run(editor, report, id, &invocation.arguments),
        (Work::Nest(run), Some(id)) => run(editor, report, id),
        (_, None) => {
            report.note(narrate::LOOP_IS_GONE);
            Ok(())
        }
    }
}

fn too_many_steps() -> Error {
    let message = format!(
        "the trace is longer than the limit of {STEP_LIMIT} steps; name a function or a loop"
    );
    Error::new("too-large", message)
}
