//! What each phase of the cloner tells the reader.

use super::{Cloner, Move};
use crate::analysis::{Analyses, Area};
use crate::ir::{Block, Edge, Function, Inst, Role, Value};
use crate::trace::{Mention, Narration, Phase, Tone, counted, listed};

const fn phase(id: &'static str, upstream: &'static str, analyses_are_current: bool) -> Phase {
    Phase { id, upstream, analyses_are_current }
}

pub const CLASSIFY_EDGES: Phase = phase("classify-edges", "ART: CheckRemappingInfoIsValid", true);
pub const CLONE_BLOCKS: Phase = phase("clone-blocks", "ART: CloneBasicBlocks", false);
pub const REMAP_OPERANDS: Phase = phase("remap-operands", "ART: ReplaceInputsWithCopies", false);
pub const REMAP_EDGES: Phase =
    phase("remap-edges", "ART: RemapOrigInternalOrIncomingEdge, RemapCopyInternalEdge", false);
pub const REPAIR: Phase = phase("repair-analyses", "ART: AdjustControlFlowInfo", true);
pub const RESOLVE_PHIS: Phase =
    phase("resolve-phis", "ART: ResolvePhi, FixSubgraphClosedSSAAfterCloning", true);
pub const CLEAN_UP: Phase = phase("clean-up", "ART: ArePhiInputsTheSame", true);
pub const VERIFY: Phase = phase("verify", "ART: VerifyGraph", true);

type Told = (String, Narration);

impl Cloner {
    fn entry_of(&self, version: usize) -> Block {
        self.versions[version].block(self.blocks[0])
    }

    /// "the copy" or "each copy"
    fn each_copy(&self) -> &'static str {
        if self.copies().len() == 1 { "the copy" } else { "each copy" }
    }

    pub(super) fn narrate_classes(&self, function: &Function) -> Told {
        let arriving = self.blocks.iter().flat_map(|&block| &function[block].incoming).copied();
        let (internal, incoming): (Vec<Edge>, Vec<Edge>) =
            arriving.partition(|&it| self.members.contains(&function[it].from));
        let back = listed(function, self.remapping.copy.iter().copied());
        let plan = if self.remapping.incoming.is_empty() {
            format!(
                "The back edge {back} will lead on into a copy, and the last copy’s back edge will close the loop."
            )
        } else {
            format!(
                "The incoming edge will enter a copy, and that copy’s back edge (here {back}) will lead on instead of back."
            )
        };
        let text = format!(
            "An edge that touches the loop is incoming ({}), outgoing ({}) or internal ({}). Which of \
             them get a new target is all that tells peeling from unrolling. {plan}",
            listed(function, incoming.iter().copied()),
            listed(function, self.outgoing.iter().copied()),
            if internal.len() == 1 {
                "the other one".into()
            } else {
                format!("the other {}", internal.len())
            },
        );
        let narration = Narration::from(text)
            .showing(incoming, Tone::Incoming)
            .showing(internal, Tone::Internal);
        (
            "Classify the edges".into(),
            narration.showing(self.outgoing.iter().copied(), Tone::Outgoing),
        )
    }

    pub(super) fn narrate_copies(&self, function: &Function) -> Told {
        let text = format!(
            "Every block is copied with its instructions: {} becomes {}. Internal edges are copied \
             inside {}, and outgoing edges keep their targets. Nothing leads into a copy yet, so its \
             header’s phis have no input from outside, and its operands still name the original’s values.",
            self.entry_of(0).mention(function),
            listed(function, (1..self.versions.len()).map(|version| self.entry_of(version))),
            self.each_copy(),
        );
        let times = match self.copies().len() {
            1 => String::new(),
            2 => " twice".into(),
            count => format!(" {count} times"),
        };
        (format!("Clone {}{times}", counted(self.blocks.len(), "block")), text.into())
    }

    pub(super) fn narrate_operands(&self, function: &Function, scopes: usize) -> Told {
        let first = &self.versions[1];
        let operands = || function.insts_in(&self.blocks).flat_map(|inst| &function[inst].operands);
        let is_named = |value: Value| function.defining_inst(value).is_some();
        let inside = |value: Value| is_named(value) && first.value(value) != value;
        let mut text = match operands().find(|it| it.role == Role::Argument && inside(it.value)) {
            Some(example) => format!(
                "A copy must compute with its own values. Each operand is looked up in the value map, so {} becomes {}.",
                example.value.mention(function),
                first.value(example.value).mention(function),
            ),
            None => "A copy must compute with its own values, so each operand is looked up in the value map.".into(),
        };
        let is_outer = |value: Value| {
            !inside(value) && (is_named(value) || function[value].def == crate::ir::Def::Param)
        };
        if let Some(outer) = operands().find(|it| it.role == Role::Argument && is_outer(it.value)) {
            text += &format!(
                " What is defined outside, like {}, is not in the map and stays.",
                outer.value.mention(function)
            );
        }
        if let Some(kept) = operands().find(|it| it.role == Role::Environment && inside(it.value)) {
            text += &format!(
                " State kept for the runtime, like {} in its bundle, is a use like any other.",
                kept.value.mention(function)
            );
        }
        if scopes > 0 {
            let scopes = counted(scopes, "alias scope");
            text += &format!(
                " The loop declares {scopes}, good for one iteration only, so {} gets its own.",
                self.each_copy()
            );
        }
        ("Remap the operands".into(), text.into())
    }

    fn describe_move(&self, function: &Function, it: &Move) -> String {
        let kind = if self.remapping.incoming.contains(&it.edge) { "incoming" } else { "back" };
        format!(
            "The {kind} edge from {} now goes to {} instead of {}.",
            function[it.edge].from.mention(function),
            self.versions[it.new].block(it.target).mention(function),
            self.versions[it.old].block(it.target).mention(function),
        )
    }

    pub(super) fn narrate_move(&self, function: &Function, it: &Move) -> Narration {
        self.describe_move(function, it).into()
    }

    pub(super) fn narrate_moves(&self, function: &Function) -> Told {
        let mut sentences: Vec<_> =
            self.moves.iter().take(3).map(|it| self.describe_move(function, it)).collect();
        if self.moves.len() > 3 {
            sentences.push("The other copies are chained in the same way.".into());
        }
        sentences.push(match function.phis(self.entry_of(0)).next() {
            Some(_) => {
                "The graph now has its final shape, but the phis still describe the old edges."
                    .into()
            }
            None => "The graph now has its final shape.".into(),
        });
        (format!("Remap {}", counted(self.moves.len(), "edge")), sentences.join(" ").into())
    }

    pub(super) fn narrate_repair(
        &self,
        function: &Function,
        analyses: &Analyses,
        area: &Area,
    ) -> Told {
        let header = self.entry_of(0);
        let back =
            analyses.loops.headed_by(header).map(|id| analyses.loops.header_edges(function, id).1);
        let back = back.unwrap_or_default();
        let mut text = format!(
            "Back edges, loops and dominators are worked out again, but only in the marked area: the \
             preheader, the original, {}, and the blocks that they immediately dominate. The back edge is {}, so {}.",
            if self.copies().len() == 1 { "its copy" } else { "its copies" },
            listed(function, back.iter().copied()),
            match (self.remapping.original.is_empty(), self.copies().len()) {
                (true, 1) => "the copy is no loop: it runs at most once",
                (true, _) => "the copies are no loops: each runs at most once",
                (false, _) => "the original and what was copied form one loop",
            },
        );
        let example = area.fringe().first().copied().unwrap_or(header);
        if let Some(idom) = analyses.dominators.idom(example) {
            text += &format!(
                " The immediate dominator of {} is {}.",
                example.mention(function),
                idom.mention(function)
            );
        }
        let area = area.blocks().iter().chain(area.fringe()).copied();
        (
            "Repair loops and dominators".into(),
            Narration::from(text).showing(area, Tone::Area).showing(back, Tone::Subject),
        )
    }

    pub(super) fn narrate_entry_phi(&self, function: &Function, phi: Inst) -> Narration {
        let arrival = |it: &Move| {
            let receiver = self.versions[it.new].inst(phi);
            let value = function[receiver].operand_with(Role::Input(it.edge))?;
            let from = function[it.edge].from.mention(function);
            Some(format!(
                "{} receives {} from {from}",
                receiver.mention(function),
                value.mention(function)
            ))
        };
        let arrivals: Vec<_> = self.moves.iter().take(3).filter_map(arrival).collect();
        let rest = if self.moves.len() > 3 { ", and so on" } else { "" };
        let text = format!(
            "The inputs of {} travel with their edges: {}{rest}.",
            phi.mention(function),
            arrivals.join("; ")
        );
        Narration::from(text).showing(self.moves.iter().map(|it| it.edge), Tone::Subject)
    }

    pub(super) fn narrate_phis(&self, function: &Function) -> Told {
        let mut sentences = vec!["A phi needs exactly one input per incoming edge.".to_string()];
        sentences.extend(
            function
                .phis(self.entry_of(0))
                .next()
                .map(|phi| self.narrate_entry_phi(function, phi).text),
        );
        if let Some(phi) =
            self.outgoing.iter().find_map(|&edge| function.phis(function[edge].to).next())
        {
            sentences.push(format!(
                "A phi in an exit, like {}, gains an input for each copied way out.",
                phi.mention(function)
            ));
        }
        if sentences.len() == 1 {
            sentences
                .push("This loop’s header and exits have no phis, so none needs repair.".into());
        }
        ("Resolve the phis".into(), sentences.join(" ").into())
    }

    pub(super) fn narrate_result(&self, function: &Function) -> Told {
        let (header, copies) = (self.entry_of(0).mention(function), self.copies().len());
        let result = match (self.remapping.original.is_empty(), copies) {
            (true, 1) => format!(
                "The first iteration now runs in the copy, and the loop at {header} does the rest."
            ),
            (true, _) => format!(
                "The first {copies} iterations now run in the copies, and the loop at {header} does the rest."
            ),
            (false, _) => format!(
                "One trip around {header} now does up to {} iterations. Every copy kept its exit test, so any trip count works.",
                copies + 1
            ),
        };
        let text = format!(
            "In all the blocks that changed, every phi matches its edges and every definition dominates its uses. {result}"
        );
        ("Verify the result".into(), text.into())
    }
}

pub fn exit_phi(function: &Function, phi: Inst, added: &[(Edge, Value)]) -> Narration {
    let text = format!(
        "{} can now be reached from {} too, so {} gains the matching {}: {}.",
        function.block_of(phi).mention(function),
        listed(function, added.iter().map(|&(edge, _)| function[edge].from)),
        phi.mention(function),
        if added.len() == 1 { "input" } else { "inputs" },
        listed(function, added.iter().map(|&(_, value)| value)),
    );
    Narration::from(text).showing(added.iter().map(|&(edge, _)| edge), Tone::Subject)
}

pub fn folded_phi(function: &Function, phi: Value, value: Value) -> Narration {
    format!(
        "{} can only be {}, so that takes its place.",
        phi.mention(function),
        value.mention(function)
    )
    .into()
}

pub fn clean_up(function: &Function, folded: &[(Value, Value)]) -> Told {
    let Some(&(phi, value)) = folded.first() else {
        return (
            "Clean up".into(),
            "Cloning left no phi with a single input, so there is nothing to fold."
                .to_string()
                .into(),
        );
    };
    let text = format!(
        "A copied header has only one way in, so its phis choose nothing. {} Nothing else is \
         simplified, so that the copies stay there to be seen.",
        folded_phi(function, phi, value).text
    );
    (format!("Clean up {}", counted(folded.len(), "phi")), text.into())
}
