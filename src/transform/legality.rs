//! Whether a loop may be copied.

use super::context::{Context, PassResult, Stop};
use super::lcssa::live_outs;
use crate::analysis::induction::Comparison;
use crate::analysis::uniformity::uniform_sources;
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Edge, Effects, Function, Inst, Obstacle, Value};
use crate::trace::{
    Check, Mention, Narration, Phase, Place, Refusal, RefusalClass, Tone, counted, listed,
};

const CHECK: Phase = Phase::new("check", "ART: IsSubgraphClonable");

pub const LIVE_OUTS_TAKE_PHIS: &str = "Every value that leaves the loop may pass through a phi.";

/// How many instructions the copies of one loop may have.
pub const LARGEST_COPY: u64 = 250_000;
/// To say what a pass would do, copies larger than this are not made.
const LARGEST_TRIAL: u64 = 2000;

/// Fills in the checklist for copying `area` and moving the edges `to_move`, as one step.
pub fn check_copyable(
    context: &mut Context,
    area: &Area,
    to_move: &[Edge],
    goal: &str,
) -> PassResult {
    let checks = copy_checks(context, area, to_move);
    let refusal = checks.iter().find_map(|(_, refusal)| refusal.clone());
    context.checklist.extend(checks.map(|(condition, refusal)| Check::new(condition, refusal)));
    if refusal.is_none() {
        note_hints(context, area);
    }
    context.step(&CHECK, |function| narrate(function, area, goal, refusal.as_ref()));
    refusal.map_or(Ok(()), |refusal| Err(Stop::Refused(refusal)))
}

fn copy_checks(
    context: &Context,
    area: &Area,
    to_move: &[Edge],
) -> [(&'static str, Option<Refusal>); 3] {
    [
        ("Every instruction may be duplicated.", instruction_refusal(context, area.blocks())),
        (LIVE_OUTS_TAKE_PHIS, live_out_refusal(context, area)),
        ("The edges into the header may be sent elsewhere.", edge_refusal(context, to_move)),
    ]
}

/// Why a loop that has a preheader cannot be given a second version, if so.
pub fn copy_refusal(context: &Context, id: Loop) -> Option<Refusal> {
    copy_checks(context, &context.area_of(id), &[]).into_iter().find_map(|it| it.1)
}

/// Must come before the copying.
pub fn check_growth(context: &mut Context, blocks: &[Block], copies: u64) -> PassResult {
    let (growth, left) = (
        (context.function.insts_in(blocks).count() as u64).saturating_mul(copies),
        context.growth_left,
    );
    context.growth = context.growth.saturating_add(growth);
    context.growth_left = left.saturating_sub(growth as usize);
    let refusal = (growth > LARGEST_COPY.min(left as u64)).then(|| {
        let limit = match growth > LARGEST_COPY {
            true => format!("one copying may add only {LARGEST_COPY}"),
            false => format!("this pipeline may add only {left} more"),
        };
        let message = format!("the copies would add {growth} instructions, and {limit}");
        Refusal::new(RefusalClass::TooCostly, "growth-limit", message).at([blocks[0]])
    });
    // A pass that copies in several rounds lists this once.
    if refusal.is_some() || context.growth == growth {
        context.forbid("The copies fit within the limit on code growth.", refusal)?;
    }
    if context.is_estimating && growth > LARGEST_TRIAL { Err(Stop::Estimated) } else { Ok(()) }
}

/// For a transform after which threads could be in different versions of `blocks` at once.
pub fn convergence_refusal(context: &Context, blocks: &[Block]) -> Option<Refusal> {
    let function = &*context.function;
    let inst =
        function.insts_in(blocks).find(|&it| function[it].effects.contains(Effects::CONVERGENT))?;
    let (word, block) =
        (context.language.mnemonic(function, inst), function.block_of(inst).mention(function));
    let message = format!(
        "the `{word}` in {block} is convergent: threads that met there could now wait in different copies of it"
    );
    Some(Refusal::new(RefusalClass::Illegal, "convergent", message).at([inst]))
}

/// For a loop that hands over to another when `comparison` fails. A constant point is the same for all threads.
pub fn check_no_convergence(
    context: &mut Context,
    id: Loop,
    comparison: &Comparison,
) -> PassResult {
    let refusal =
        convergence_refusal(context, &context.region(id)).filter(|_| comparison.streak().is_none());
    context.forbid("The hand-over would part no threads that must run together.", refusal)
}

/// For versions of `blocks` that `condition` chooses between.
pub fn check_uniform(context: &mut Context, blocks: &[Block], condition: Value) -> PassResult {
    let may_differ =
        uniform_sources(context.function, context.environment.globals, condition).is_err();
    let refusal = convergence_refusal(context, blocks).filter(|_| may_differ);
    context.forbid("The choice would part no threads that must run together.", refusal)
}

fn refuse(class: RefusalClass, obstacle: Obstacle, what: String, evidence: Vec<Place>) -> Refusal {
    Refusal::new(class, obstacle.code, format!("{what}, because {}", obstacle.because)).at(evidence)
}

pub fn instruction_refusal(context: &Context, blocks: &[Block]) -> Option<Refusal> {
    let function = &*context.function;
    function.insts_in(blocks).find_map(|inst| {
        let obstacle = context.language.copy_obstacle(function, inst)?;
        let (word, block) = (context.language.mnemonic(function, inst), function.block_of(inst));
        let what = format!("the `{word}` in {} cannot be copied", block.mention(function));
        Some(refuse(RefusalClass::Illegal, obstacle, what, vec![Place::Inst(inst)]))
    })
}

pub fn live_out_refusal(context: &Context, area: &Area) -> Option<Refusal> {
    let function = &*context.function;
    let leaving = live_outs(context, area);
    let uses = leaving.iter().flat_map(|it| it.uses.iter().map(|&(user, _)| (it.value, user)));
    let mut pending: Vec<(Value, Inst)> = uses.rev().collect();
    let is_inside = |&it: &Value| function.defining_block(it).is_some_and(|it| area.contains(it));
    while let Some((value, user)) = pending.pop() {
        let Some(obstacle) = context.language.phi_obstacle(function, value, user) else { continue };
        match function.defining_inst(value) {
            // Its operands will leave the loop in its place.
            Some(inst) if context.language.can_recompute(function, inst) => {
                pending.extend(function[inst].arguments().filter(is_inside).map(|it| (it, user)));
            }
            _ => return Some(phi_refusal(function, value, user, obstacle)),
        }
    }
    None
}

pub fn phi_refusal(function: &Function, value: Value, user: Inst, obstacle: Obstacle) -> Refusal {
    let (name, place) = (value.mention(function), function.block_of(user).mention(function));
    let what = format!("{name} cannot be brought out of the loop to its use in {place}");
    let evidence = function.defining_inst(value).into_iter().chain([user]).map(Place::Inst);
    refuse(RefusalClass::Illegal, obstacle, what, evidence.collect())
}

pub fn edge_refusal(context: &Context, edges: &[Edge]) -> Option<Refusal> {
    edges.iter().find_map(|&edge| {
        let obstacle = context.language.split_obstacle(context.function, edge)?;
        let what = format!("the edge {} cannot be moved", edge.mention(context.function));
        Some(refuse(RefusalClass::Unsupported, obstacle, what, vec![Place::Edge(edge)]))
    })
}

fn note_hints(context: &mut Context, area: &Area) {
    let function = &*context.function;
    let back = function[area.entry()].incoming.iter().find(|&&it| area.contains(function[it].from));
    let hints = back.map(|&edge| context.language.hints_against_copying(function, edge));
    let note = |hint| {
        format!("`{hint}` asks compilers to leave this loop alone; your request outranks it.")
    };
    context.notes.extend(hints.into_iter().flatten().map(note));
}

fn narrate(
    function: &Function,
    area: &Area,
    goal: &str,
    refusal: Option<&Refusal>,
) -> (String, Narration) {
    let blocks = || area.blocks().iter().copied();
    let Some(refusal) = refusal else {
        let text = format!(
            "{goal} This loop has {} ({}) and {}, and nothing in it forbids a copy.{}",
            counted(area.blocks().len(), "block"),
            listed(function, blocks()),
            counted(function.insts_in(area.blocks()).count(), "instruction"),
            function
                .merge_block(area.entry())
                .map_or("", |_| " In a shader, the loop includes its `break` and `return` blocks."),
        );
        return (
            "Check that the loop can be copied".into(),
            Narration::from(text).showing(blocks(), Tone::Subject),
        );
    };
    let text =
        format!("{goal} That is refused here: {}. The function stays as it was.", refusal.message);
    let narration = Narration::from(text).showing(refusal.evidence.iter().copied(), Tone::Problem);
    ("The loop cannot be copied".into(), narration)
}
