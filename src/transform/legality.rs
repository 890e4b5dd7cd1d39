//! Whether a loop may be copied.

use super::context::{Context, PassResult, Stop};
use super::lcssa::live_outs;
use crate::analysis::Area;
use crate::ir::{Edge, Function, Inst, Obstacle, Value};
use crate::trace::{
    Check, Mention, Narration, Phase, Place, Refusal, RefusalClass, Tone, counted, listed,
};

const CHECK: Phase =
    Phase { id: "check", upstream: "ART: IsSubgraphClonable", analyses_are_current: true };

pub const LIVE_OUTS_TAKE_PHIS: &str = "Every value that leaves the loop may pass through a phi.";

/// Fills in the checklist for making `copies` of `area` and moving the edges `to_move`, as one step.
pub fn check_copyable(
    context: &mut Context,
    area: &Area,
    to_move: &[Edge],
    copies: u32,
    goal: &str,
) -> PassResult {
    let checks = [
        ("Every instruction may be duplicated.", instruction_refusal(context, area)),
        (LIVE_OUTS_TAKE_PHIS, live_out_refusal(context, area)),
        ("The edges into the header may be sent elsewhere.", edge_refusal(context, to_move)),
        ("The copies fit within the limit on code growth.", growth_refusal(context, area, copies)),
    ];
    let refusal = checks.iter().find_map(|(_, refusal)| refusal.clone());
    context.checklist.extend(checks.map(|(condition, refusal)| Check { condition, refusal }));
    if refusal.is_none() {
        note_hints(context, area);
    }
    context.step(&CHECK, |function| narrate(function, area, goal, refusal.as_ref()));
    refusal.map_or(Ok(()), |refusal| Err(Stop::Refused(refusal)))
}

fn refuse(class: RefusalClass, obstacle: Obstacle, what: String, evidence: Vec<Place>) -> Refusal {
    Refusal {
        code: obstacle.code,
        class,
        message: format!("{what}, because {}", obstacle.because),
        evidence,
    }
}

fn instruction_refusal(context: &Context, area: &Area) -> Option<Refusal> {
    let function = &*context.function;
    function.insts_in(area.blocks()).find_map(|inst| {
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

fn growth_refusal(context: &Context, area: &Area, copies: u32) -> Option<Refusal> {
    let growth = context.function.insts_in(area.blocks()).count() as u64 * u64::from(copies);
    (growth > context.growth_left as u64).then(|| Refusal {
        code: "growth-limit",
        class: RefusalClass::TooCostly,
        message: format!(
            "the copies would add {growth} instructions, and this pipeline may add only {} more",
            context.growth_left
        ),
        evidence: vec![Place::Block(area.entry())],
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
            "{goal} This loop has {} ({}) and {}, and nothing in it forbids a copy.",
            counted(area.blocks().len(), "block"),
            listed(function, blocks()),
            counted(function.insts_in(area.blocks()).count(), "instruction"),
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
