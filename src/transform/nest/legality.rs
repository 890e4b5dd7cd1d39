//! Whether a nest's iterations may run in a new order.

use super::for_loop::ForLoop;
use super::reduction::{self, Reduction};
use super::sketch::Sketch;
use super::{narrate, space};
use crate::analysis::Loop;
use crate::analysis::dependence::{Formula, Hazard, Iterations, Nest, Pair, Reordering};
use crate::analysis::induction::ExitTest;
use crate::analysis::ranges::conflicts;
use crate::ir::{Block, Effects, Inst, Map, Opcode};
use crate::trace::{Check, Refusal, RefusalClass};
use crate::transform::toolkit::{Editor, PassResult, Report, convergence_refusal};

const KEEPS_DEPENDENCES: &str = "No dependence is reversed.";
const CARRIES_ONLY_REDUCTIONS: &str = "Only reductions pass from one iteration to the next.";

/// How a pass speaks of itself.
pub struct Words {
    /// "jamming"
    pub doing: &'static str,
    /// "jam it anyway"
    pub anyway: &'static str,
    /// "the nest was jammed"
    pub done: &'static str,
}

/// A pass that would remove an obstacle, if it ran first.
pub struct Remedy {
    pub pass: String,
    /// What it would do: "check that at run time".
    pub effect: String,
}

impl Remedy {
    pub fn new(pass: impl Into<String>, effect: impl Into<String>) -> Self {
        Self { pass: pass.into(), effect: effect.into() }
    }

    pub fn added_to(self, mut refusal: Refusal) -> Refusal {
        refusal.message += &format!("; `{}` first would {}", self.pass, self.effect);
        Refusal { remedy: Some(self.pass), ..refusal }
    }
}

/// A new order, as a pass puts it forward.
pub trait Proposal {
    const WORDS: Words;

    /// A sentence on when it is right.
    fn rule(&self) -> String;

    fn order(&self, nest: &mut Nest) -> Box<dyn Reordering>;

    fn sketch(&self, editor: &Editor, nest: &mut Nest, hazard: Option<&Hazard>) -> Sketch;

    /// For a dependence that it would reverse.
    fn remedy(&self, _: &Editor, _: &mut Nest) -> Option<Remedy> {
        None
    }
}

/// Only plain loads and stores can be put in another order.
pub fn effect_refusal(editor: &Editor, id: Loop) -> Option<Refusal> {
    let (function, aliasing, blocks) =
        (&*editor.function, editor.aliasing(id), editor.loop_blocks(id));
    let must_keep_its_turn = |&inst: &Inst| {
        let has_effect = !Effects::PINNED.contains(function[inst].effects);
        has_effect && aliasing.access(inst).is_none()
            || matches!(function[inst].opcode, Opcode::Alloca(_))
    };
    convergence_refusal(editor, &blocks).or_else(|| {
        function
            .insts_in(&blocks)
            .find(must_keep_its_turn)
            .map(|inst| narrate::ordered_effect(editor, inst))
    })
}

/// A cycle within the loop that might go round for ever.
fn endless_cycle(editor: &Editor, id: Loop) -> Option<Block> {
    let (function, blocks, mut induction) =
        (&*editor.function, editor.loop_blocks(id), editor.induction(id));
    let places: Map<Block, usize> = blocks.iter().copied().zip(0..).collect();
    let mut edges = blocks.iter().flat_map(|&block| function.outgoing(block));
    let irreducible = edges.find(|&&edge| {
        let goes_back =
            places.get(&function[edge].to).is_some_and(|&to| to <= places[&function[edge].from]);
        goes_back && !editor.is_back_edge(edge)
    });
    // The GPU driver resets the device when a shader hangs.
    let mut ends = |inner| {
        editor.environment.is_shader
            || induction.must_end(inner)
            || induction.main_test(inner).as_ref().is_some_and(ExitTest::is_exact)
    };
    let endless = editor.inner_loops(id).into_iter().find(|&inner| !ends(inner));
    irreducible.map(|&edge| function[edge].to).or(endless.map(|inner| editor.header(inner)))
}

/// Whether each iteration that begins also ends.
pub fn always_goes_on(editor: &Editor, id: Loop) -> bool {
    let may_stop = |inst: Inst| editor.function[inst].effects.contains(Effects::MAY_NOT_RETURN);
    !editor.function.insts_in(&editor.loop_blocks(id)).any(may_stop)
        && endless_cycle(editor, id).is_none()
}

/// That no iteration of these loops does anything whose turn matters, but to load and store.
pub fn check_effects(editor: &Editor, report: &mut Report, loops: &[Loop]) -> PassResult {
    let refusal = loops.iter().find_map(|&id| effect_refusal(editor, id));
    report.forbid(editor, "Nothing but loads and stores has an effect.", refusal)?;
    let endless = loops.iter().find_map(|&id| endless_cycle(editor, id));
    report.forbid(
        editor,
        "Each iteration comes to an end.",
        endless.map(|header| narrate::may_not_end(editor.function, header)),
    )
}

/// That the values which the loop hands from one iteration to the next do not depend on their order.
pub fn check_carried(
    editor: &mut Editor,
    report: &mut Report,
    own: &ForLoop,
    words: &Words,
) -> PassResult {
    let (id, mut refusal, mut reductions) = (own.id(editor), None, Vec::new());
    for phi in own.carried(editor.function) {
        match reduction::in_phi(editor, id, phi) {
            Some(found) if found.may_be_reordered(editor.function) => reductions.push((phi, found)),
            Some(found) => {
                refusal =
                    refusal.or(Some(narrate::float_reduction(editor.function, phi, found.name())))
            }
            None => refusal = refusal.or(Some(narrate::recurrence(editor.function, phi))),
        }
    }
    decide(editor, report, CARRIES_ONLY_REDUCTIONS, refusal, words)?;
    loosen(editor, report, reductions);
    Ok(())
}

/// Each reduction comes with the instruction by which a reader knows it.
fn loosen(editor: &mut Editor, report: &mut Report, reductions: Vec<(Inst, Reduction)>) {
    for (_, reduction) in &reductions {
        reduction.drop_promises(editor.function);
    }
    if !reductions.is_empty() {
        report.step(editor, &narrate::REDUCTIONS, |function| {
            narrate::loosened(function, &reductions)
        });
    }
}

/// Puts the condition on the checklist. A refusal ends the pass, unless that is forced.
pub fn decide(
    editor: &Editor,
    report: &mut Report,
    condition: &'static str,
    refusal: Option<Refusal>,
    words: &Words,
) -> PassResult {
    match refusal {
        Some(refusal) if editor.request.is_forced => {
            report.note_forced(&format!("{} although {}", words.done, refusal.message));
            report.checklist.push(Check::new(condition, Some(refusal)));
            Ok(())
        }
        refusal => {
            if refusal.is_some() {
                report.offer_force(words.anyway);
            }
            report.forbid(editor, condition, refusal)
        }
    }
}

/// Ends the step that has shown the dependences.
pub fn decide_on_dependences(
    editor: &Editor,
    report: &mut Report,
    hazard: Option<&Hazard>,
    refusal: Option<Refusal>,
    words: &Words,
) -> PassResult {
    if editor.request.is_forced
        && refusal.as_ref().is_some_and(|refusal| refusal.class == RefusalClass::Illegal)
    {
        report.witness =
            hazard.and_then(Hazard::witness).map(|witness| witness.inputs(editor.function));
    }
    report.quietly(|report| decide(editor, report, KEEPS_DEPENDENCES, refusal, words))
}

/// The run-time check that would rule the hazard out.
pub fn versioning(
    editor: &Editor,
    loops: &[Loop],
    nest: &mut Nest,
    order: &dyn Reordering,
    hazard: &Hazard,
) -> Option<Remedy> {
    match hazard {
        Hazard::PastRow { .. } | Hazard::Undecided(_) if loops.len() == 1 => {
            nest.is_legal_within_rows(order).then(|| {
                Remedy::new(
                    "version<bounds>",
                    "check at run time that each subscript stays within its row",
                )
            })
        }
        Hazard::MayAlias(_) if editor.rules.scope_type().is_some() => {
            let found = conflicts(&mut editor.aliasing_among(loops), loops);
            let pass = if loops.len() == 1 { "version<alias>" } else { "version<alias;pair>" };
            (found.unbounded.is_empty() && !found.pairs.is_empty())
                .then(|| Remedy::new(pass, "check that at run time"))
        }
        _ => None,
    }
}

/// An order in which the terms of these reductions may change places.
struct Excusing<'a> {
    order: &'a dyn Reordering,
    reductions: &'a [Reduction],
}

impl Reordering for Excusing<'_> {
    fn swaps(&self, pair: &Pair) -> Formula {
        let holds_both = |reduction: &Reduction| {
            pair.accesses().iter().all(|inst| reduction.accesses.contains(inst))
        };
        if self.reductions.iter().any(holds_both) { false.into() } else { self.order.swaps(pair) }
    }
}

/// For one loop, or for two that follow each other.
pub fn nest_of<'a>(editor: &'a Editor, loops: &[Loop]) -> Nest<'a> {
    let (aliasing, budget) = (editor.aliasing(loops[0]), editor.solver_budget);
    match *loops {
        [first, second] => Nest::of_siblings(aliasing, [first, second], budget),
        _ => Nest::of_loop(aliasing, loops[0], Iterations::All, budget),
    }
}

/// This is a step, with the picture of both orders.
pub fn check_dependences<P: Proposal>(
    editor: &mut Editor,
    report: &mut Report,
    loops: &[Loop],
    proposal: &P,
) -> PassResult {
    let (function, mut nest) = (&*editor.function, nest_of(editor, loops));
    let (mut reductions, rounded): (Vec<_>, Vec<_>) = reduction::in_memory(editor, loops[0])
        .into_iter()
        .partition(|found| found.may_be_reordered(function));
    let plain = proposal.order(&mut nest);
    reductions.retain(|found| nest.may_swap(&*plain, [found.accesses[1]; 2]));
    let order = Excusing { order: &*plain, reductions: &reductions };
    let hazard = nest.gravest_hazard(&order);
    let refusal = hazard.as_ref().map(|hazard| {
        let mut refusal = narrate::dependence_refusal(function, hazard, P::WORDS.doing);
        if let Some(found) = rounded
            .iter()
            .find(|found| hazard.accesses().iter().all(|inst| found.accesses.contains(inst)))
        {
            refusal.message += &narrate::why_floats_keep_their_order(found.name());
        }
        let remedy = match hazard {
            Hazard::Reversed(_) => proposal.remedy(editor, &mut nest),
            _ => versioning(editor, loops, &mut nest, &order, hazard),
        };
        remedy.into_iter().fold(refusal, |refusal, remedy| remedy.added_to(refusal))
    });
    let budget_left = nest.budget();
    report.step(editor, &narrate::DEPENDENCES, |_| {
        nest.set_budget(space::BUDGET);
        let sketch = proposal.sketch(editor, &mut nest, hazard.as_ref());
        narrate::checked_dependences(
            &proposal.rule(),
            refusal.as_ref(),
            sketch.finish(editor, &mut nest, &order, hazard.as_ref()),
        )
    });
    editor.solver_budget = budget_left;
    decide_on_dependences(editor, report, hazard.as_ref(), refusal, &P::WORDS)?;
    loosen(
        editor,
        report,
        reductions.into_iter().map(|found| (found.accesses[0], found)).collect(),
    );
    Ok(())
}
