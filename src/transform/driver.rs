//! Runs passes over the loops of one function.

use super::Invocation;
use super::context::{Context, Stop};
use super::counting::{exit_conditions, prepare};
use super::mem2reg;
use super::passes::Work;
use crate::analysis::dependence::Budget;
use crate::analysis::induction::Summary;
use crate::analysis::{Analyses, Loop, verify};
use crate::error::{Error, Result};
use crate::ir::{Block, Environment, Function, Language};
use crate::trace::{Outcome, Phase, Recorder, Refusal, RefusalClass, Run, Step};

/// How many instructions one pipeline may add to a module. Copying a nest doubles it per level.
pub const GROWTH_LIMIT: usize = 2_000_000;
/// A pipeline that stays within this is never held back by that limit.
#[cfg(feature = "cli")]
pub const UNHINDERED_GROWTH: usize = GROWTH_LIMIT - super::legality::LARGEST_COPY as usize;

/// How many steps one pipeline may record. Each holds its explanation.
pub const STEP_LIMIT: usize = 250_000;

/// How long dependence analysis may work on one nest: under a second.
const STEPS_PER_NEST: u32 = 400_000;
/// All the trials in one function share so many steps. After that each gets enough for a plain nest.
const STEPS_FOR_ALL_TRIALS: u32 = 400_000;
const FEWEST_STEPS_PER_TRIAL: u32 = 2_000;

const LOWER: Phase = Phase::new("lower", "clang: CodeGenFunction");
const UNDO: Phase = Phase::new("undo", "");

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Keep steps, and the journal that they point into.
    pub record: bool,
    /// After each loop, verify the whole function and audit the cached analyses.
    pub verify_each: bool,
    /// As if every pass had `force`.
    pub force: bool,
}

/// Why a loop is visited.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Routine,
    Named,
    /// To see what would happen if it were named.
    Trial,
}

pub struct Driver<'a> {
    pub function: &'a mut Function,
    pub analyses: Analyses,
    pub growth_left: usize,
    /// The most of `GROWTH_LIMIT` that has been spent, or asked for, at any time.
    pub peak_growth: usize,
    pub steps_left: usize,
    solver_steps_for_trials: u32,
    environment: Environment<'a>,
    pub language: &'a dyn Language,
    options: Options,
}

impl<'a> Driver<'a> {
    pub fn new(
        (function, environment): (&'a mut Function, Environment<'a>),
        language: &'a dyn Language,
        options: Options,
    ) -> Self {
        let analyses = Analyses::compute(function);
        let (growth_left, peak_growth, steps_left) = (GROWTH_LIMIT, 0, STEP_LIMIT);
        Self {
            function,
            analyses,
            growth_left,
            peak_growth,
            steps_left,
            solver_steps_for_trials: STEPS_FOR_ALL_TRIALS,
            environment,
            language,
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
        for (passes_done, invocation) in pipeline.iter().enumerate() {
            let (named, places) = self.places(invocation, chosen);
            for (places_done, &header) in places.iter().enumerate() {
                let is_named = named == header && (named.is_some() || invocation.has("blocks"));
                let (run, successor) = self.apply(
                    invocation,
                    header,
                    if is_named { Purpose::Named } else { Purpose::Routine },
                )?;
                self.steps_left =
                    self.steps_left.checked_sub(run.steps.len()).ok_or_else(too_many_steps)?;
                runs.push(Run { pass: passes_done, ..run });
                if header.is_some() && header == chosen {
                    chosen = successor;
                }
                let share = (places_done + 1) as f64 / places.len() as f64;
                progress((passes_done as f64 + share) / pipeline.len() as f64);
            }
        }
        if runs.iter().any(|run| matches!(run.outcome, Outcome::Applied)) {
            self.verify()?;
        }
        Ok(runs)
    }

    /// The header that the user asked for, and those to visit. No header is the whole function.
    fn places(
        &self,
        invocation: &Invocation,
        chosen: Option<Block>,
    ) -> (Option<Block>, Vec<Option<Block>>) {
        let (function, forest) = (&*self.function, &self.analyses.loops);
        let named = match &invocation.header {
            Some(header) => forest.find(function, header).map(|id| forest.header(id)),
            None => chosen,
        };
        let loops = match (invocation.pass.work, named.map(|it| forest.headed_by(it))) {
            (Work::Function(_), _) => {
                let has_block =
                    |name| function.blocks().any(|it| function[it].name.is_spelled(name));
                let is_elsewhere =
                    invocation.has("blocks") && !invocation.list("blocks").any(has_block);
                return (None, if is_elsewhere { Vec::new() } else { vec![None] });
            }
            (_, None) if invocation.header.is_some() => Vec::new(),
            (_, None) => forest.inner_first(function.blocks()),
            (Work::Nest(_), Some(Some(id))) => {
                forest.inner_first(forest.blocks(function, id).into_iter())
            }
            _ => return (named, vec![named]),
        };
        (named, loops.into_iter().map(|id| Some(forest.header(id))).collect())
    }

    /// Finishes the lowering of C: its variables become values. Returns the steps.
    pub fn lower(&mut self) -> Vec<Step> {
        let mut context = self.context();
        context.step(&LOWER, |_| {
            let text = "Each statement has become blocks, and each operator an instruction. For now every variable has a slot in memory: to read it is a `load`, and to assign it a `store`.";
            ("Lower C to LLVM IR".into(), text.to_string().into())
        });
        mem2reg::promote(&mut context);
        let steps = context.recorder.into_steps();
        if !self.options.record {
            self.function.forget_history();
        }
        steps
    }

    /// Finds out what a pass would do to a loop, by doing it and taking it back.
    pub fn dry_run(&mut self, invocation: &Invocation, header: Block) -> Result<Run> {
        let start = self.function.mark();
        let visit = self.visit(invocation, Some(header), Purpose::Trial);
        self.function.seek(start);
        self.analyses.rollback();
        Ok(visit?.0)
    }

    /// What a pass would know about a loop once it had prepared it.
    pub fn summarize(&mut self, id: Loop) -> Summary {
        let mut context = self.context();
        let start = context.function.mark();
        prepare(&mut context, id, |context| exit_conditions(context, id));
        let summary = context.induction(id).summarize(id);
        self.function.seek(start);
        self.analyses.rollback();
        summary
    }

    fn apply(
        &mut self,
        invocation: &Invocation,
        header: Option<Block>,
        purpose: Purpose,
    ) -> Result<(Run, Option<Block>)> {
        let size = self.function.inst_count();
        let visit = self.visit(invocation, header, purpose)?;
        let asked =
            self.growth_left.saturating_sub(visit.0.growth.try_into().unwrap_or(usize::MAX));
        self.growth_left = (self.growth_left + size).saturating_sub(self.function.inst_count());
        let spent = GROWTH_LIMIT.saturating_sub(self.growth_left.min(asked));
        self.peak_growth = self.peak_growth.max(spent);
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

    /// Also returns the header of the loop that this one has become.
    fn visit(
        &mut self,
        invocation: &Invocation,
        header: Option<Block>,
        purpose: Purpose,
    ) -> Result<(Run, Option<Block>)> {
        let (start, id) =
            (self.function.mark(), header.and_then(|it| self.analyses.loops.headed_by(it)));
        let (is_estimating, is_named) = (purpose == Purpose::Trial, purpose != Purpose::Routine);
        let is_forced = self.options.force || invocation.is_forced;
        let allowed = match purpose {
            Purpose::Trial => {
                self.solver_steps_for_trials.clamp(FEWEST_STEPS_PER_TRIAL, STEPS_PER_NEST)
            }
            _ => STEPS_PER_NEST,
        };
        let solver_budget = Budget(allowed);
        let mut context = Context {
            is_estimating,
            is_named,
            is_forced,
            solver_budget,
            successor: header,
            ..self.context()
        };
        let result = match (invocation.pass.work, id) {
            (Work::Function(run), _) => run(&mut context, invocation),
            (Work::Loop(run), Some(id)) => run(&mut context, id, invocation),
            (Work::Nest(run), Some(id)) => run(&mut context, id),
            (_, None) => {
                context.notes.push("The loop is gone: an earlier pass left none.".into());
                Ok(())
            }
        };
        let has_edited = context.function.mark() != start;
        let spent = allowed - context.solver_budget.0;
        let was_cut_short = spent == allowed && allowed < STEPS_PER_NEST;
        let outcome = match result {
            Err(Stop::Refused(refusal))
                if was_cut_short && refusal.class != RefusalClass::Illegal =>
            {
                Outcome::Refused(not_tried().at(header))
            }
            Ok(()) if !has_edited => Outcome::Unchanged,
            Ok(()) | Err(Stop::Estimated) => Outcome::Applied,
            Err(Stop::Fault(fault)) => return Err(self.internal(&fault)),
            Err(Stop::Refused(refusal)) => Outcome::Refused(refusal),
        };
        if has_edited && let Outcome::Refused(refusal) = &outcome {
            context.successor = header;
            context.function.revert_to(start);
            context.analyses.rollback();
            context.step(&UNDO, |_| {
                let text = format!("The transform was refused: {}. So its preparation is taken back, and the function is exactly as it was.", refusal.message);
                ("Undo the preparation".into(), text.into())
            });
        }
        let Context { checklist, notes, recorder, growth, successor, if_forced, witness, .. } =
            context;
        if purpose == Purpose::Trial {
            self.solver_steps_for_trials = self.solver_steps_for_trials.saturating_sub(spent);
        }
        let (transform, steps) = (invocation.to_string(), recorder.into_steps());
        let run = Run {
            transform,
            pass: 0,
            header,
            was_named: is_named,
            was_forced: is_forced,
            if_forced,
            witness: witness.filter(|_| matches!(outcome, Outcome::Applied)),
            outcome,
            growth,
            checklist,
            notes,
            steps,
        };
        Ok((run, successor))
    }

    fn context(&mut self) -> Context<'_> {
        Context {
            recorder: Recorder::new(self.function, self.options.record),
            function: self.function,
            analyses: &mut self.analyses,
            language: self.language,
            environment: self.environment,
            growth_left: self.growth_left,
            growth: 0,
            solver_budget: Budget(STEPS_PER_NEST),
            is_estimating: false,
            is_named: false,
            is_forced: self.options.force,
            has_broken_a_rule: false,
            if_forced: None,
            witness: None,
            successor: None,
            checklist: Vec::new(),
            notes: Vec::new(),
        }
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

fn not_tried() -> Refusal {
    let message =
        "other nests of this function used up the time for trials; run the pass to find out";
    Refusal::new(RefusalClass::TooCostly, "not-tried", message)
}

fn too_many_steps() -> Error {
    let message = format!(
        "the trace is longer than the limit of {STEP_LIMIT} steps; name a function or a loop"
    );
    Error::new("too-large", message)
}
