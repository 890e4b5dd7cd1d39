//! Which invariants hold after a step. They are worked out when a step is looked at.

use super::{Mention, Phase, Place};
use crate::analysis::structure::{Structure, structured_order};
use crate::analysis::{Analyses, FlowGraph};
use crate::ir::{Function, Invariant, Rules, Set, verify_blocks};

pub struct InvariantState {
    pub id: &'static str,
    pub statement: &'static str,
    /// Empty when it holds.
    pub breaches: Vec<Breach>,
}

pub struct Breach {
    pub place: Option<Place>,
    pub message: String,
}

const OF_THE_IR: [(Invariant, &str, &str); 5] = [
    (Invariant::BlockShape, "block-shape", "Phis come first in a block, and one terminator last."),
    (Invariant::EdgeTargets, "edge-targets", "Every edge ends at a block, and none at the entry."),
    (Invariant::PhiInputs, "phi-inputs", "Every phi has one input per incoming edge."),
    (Invariant::Dominance, "dominance", "Every definition dominates its uses."),
    (Invariant::Bookkeeping, "use-lists", "Use lists and predecessor lists match the code."),
];

/// `function` must show the moment just after a step of `phase`.
pub fn invariants(function: &Function, rules: &dyn Rules, phase: &Phase) -> Vec<InvariantState> {
    let graph = FlowGraph::of_function(function);
    let violations = verify_blocks(function, function.blocks(), &graph);
    let mut states = Vec::from(OF_THE_IR.map(|(invariant, id, statement)| {
        let breaches = violations.iter().filter(|violation| violation.invariant == invariant).map(
            |violation| Breach {
                place: Some(violation.inst.map_or(Place::Block(violation.block), Place::Inst)),
                message: violation.message.clone(),
            },
        );
        InvariantState { id, statement, breaches: breaches.collect() }
    }));

    // Input may hold dead blocks of its own. Only a dead copy, or its dead original, is unfinished work.
    let reached = Set::from_iter(structured_order(function, function.entry(), None));
    let copied =
        function.blocks().filter_map(|block| Some([function[block].origin?.original, block]));
    let mut stranded: Vec<_> = copied
        .flatten()
        .filter(|&block| function[block].is_attached && !reached.contains(&block))
        .collect();
    stranded.sort_unstable();
    stranded.dedup();
    let breaches = stranded.into_iter().map(|block| Breach {
        place: Some(Place::Block(block)),
        message: format!("no path from the entry reaches {}", block.mention(function)),
    });
    let statement = "Originals and copies can all be reached.";
    states.push(InvariantState { id: "reachable", statement, breaches: breaches.collect() });

    if rules.is_structured() {
        let (structure, analyses) =
            (Structure::new(function, function.entry(), None), Analyses::compute(function));
        let flaws = structure.flaws(&analyses).find(|kind| !kind[0].is_tolerable());
        let breaches = flaws.into_iter().flatten().map(|flaw| Breach {
            place: Some(Place::Block(flaw.block(function))),
            message: format!("at {}: {}", flaw.block(function).mention(function), flaw.rule()),
        });
        let statement = "Control flow nests as its merge instructions say.";
        states.push(InvariantState { id: "structured", statement, breaches: breaches.collect() });
    }

    let message = "they still describe the graph as it was before cloning".into();
    let breaches =
        Vec::from_iter((!phase.analyses_are_current).then_some(Breach { place: None, message }));
    let statement = "The cached dominator tree and loop forest are current.";
    states.push(InvariantState { id: "analyses", statement, breaches });
    states
}
