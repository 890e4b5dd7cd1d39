//! What each phase of the cloner tells the reader.

use super::{Cloner, Move, Pattern, Remapping};
use crate::analysis::{Analyses, Area};
use crate::ir::{Block, Edge, Function, Inst, Role, Value};
use crate::trace::{Caption, Chapter, Mention, Narration, Phase, Tone, counted, listed};

pub const CLASSIFY_EDGES: Phase = Phase::new("classify-edges", "ART: CheckRemappingInfoIsValid");
pub const CLONE_BLOCKS: Phase =
    cloning("clone-blocks", "ART: CloneBasicBlocks").opening().leaving_analyses_stale();
pub const REMAP_OPERANDS: Phase =
    cloning("remap-operands", "ART: ReplaceInputsWithCopies").leaving_analyses_stale();
pub const REMAP_EDGES: Phase =
    cloning("remap-edges", "ART: RemapOrigInternalOrIncomingEdge, RemapCopyInternalEdge")
        .by("edge")
        .leaving_analyses_stale();
pub const REPAIR: Phase = cloning("repair-analyses", "ART: AdjustControlFlowInfo");
pub const RESOLVE_PHIS: Phase =
    cloning("resolve-phis", "ART: ResolvePhi, FixSubgraphClosedSSAAfterCloning").by("phi");
pub const CLEAN_UP: Phase = cloning("clean-up", "ART: ArePhiInputsTheSame").by("phi");
pub const REPAIR_SSA: Phase = cloning("repair-ssa", "LLVM: SSAUpdater").by("value");

const fn cloning(id: &'static str, upstream: &'static str) -> Phase {
    Phase::new(id, upstream).in_chapter(Chapter::Clone)
}

impl Cloner {
    fn entry_of(&self, version: usize) -> Block {
        self.versions[version].block(self.blocks[0])
    }

    /// "the copy" or "each copy"
    fn each_copy(&self) -> &'static str {
        if self.copies().len() == 1 { "the copy" } else { "each copy" }
    }

    pub(super) fn narrate_classes(&self, function: &Function) -> Caption {
        let arriving = self.blocks.iter().flat_map(|&block| &function[block].incoming).copied();
        let (internal, incoming): (Vec<Edge>, Vec<Edge>) =
            arriving.partition(|&edge| self.members.contains(&function[edge].from));
        let back = listed(function, self.remapping.copy.iter().copied());
        let outgoing = self.leaving_edges(function);
        let plan = match self.pattern {
            Pattern::Unroll => format!(
                "The back edge {back} will lead on into a copy, and the last copy’s back edge will close the loop."
            ),
            Pattern::Peel => format!(
                "The incoming edge will enter a copy, and that copy’s back edge (here {back}) will lead on instead of back."
            ),
            _ => {
                let Remapping { incoming, original, .. } = &self.remapping;
                let to_copy = listed(function, incoming.iter().chain(original).copied());
                format!(
                    "{to_copy} will lead to the copy, and {back} from the copy back to the original."
                )
            }
        };
        let text = format!(
            "An edge that touches the {} is incoming ({}), outgoing ({}) or internal ({}). Which of \
             them get a new target is all that tells one transform from another. {plan}",
            if self.pattern == Pattern::Custom { "blocks" } else { "loop" },
            listed(function, incoming.iter().copied()),
            listed(function, outgoing.iter().copied()),
            match internal.len() {
                0 => "none".into(),
                1 => "the other one".into(),
                count => format!("the other {count}"),
            },
        );
        Caption::new("Classify the edges", text)
            .showing(incoming, Tone::Incoming)
            .showing(internal, Tone::Internal)
            .showing(outgoing, Tone::Outgoing)
    }

    pub(super) fn narrate_copies(&self, function: &Function) -> Caption {
        if let (Some(&edge), skipped) = (self.decided.first(), self.skipped_blocks) {
            let text = format!(
                "This version knows that {} goes to {}, so its copy just jumps there. Only the blocks that it can then reach are copied{}.",
                function[edge].from.mention(function),
                function[edge].to.mention(function),
                if skipped == 0 {
                    ": here, all".into()
                } else {
                    format!(", which leaves out {}", counted(skipped, "block"))
                },
            );
            return Caption::new(format!("Clone {}", counted(self.blocks.len(), "block")), text);
        }
        let text = format!(
            "Every block is copied with its instructions: {} becomes {}. Edges among them are copied \
             inside {}, and outgoing edges keep their targets. Nothing leads into a copy yet, {}and \
             its operands still name the original’s values.",
            self.entry_of(0).mention(function),
            listed(function, (1..self.versions.len()).map(|version| self.entry_of(version))),
            self.each_copy(),
            if function.phis(self.entry_of(0)).next().is_some() {
                "so its phis have no input from outside, "
            } else {
                ""
            },
        );
        let times = match self.copies().len() {
            1 => String::new(),
            2 => " twice".into(),
            count => format!(" {count} times"),
        };
        Caption::new(format!("Clone {}{times}", counted(self.blocks.len(), "block")), text)
    }

    pub(super) fn narrate_operands(&self, function: &Function, scopes: usize) -> Caption {
        let first = &self.versions[1];
        let operands = || function.insts_in(&self.blocks).flat_map(|inst| &function[inst].operands);
        let is_named = |value: Value| function.defining_inst(value).is_some();
        let inside = |value: Value| is_named(value) && first.value(value) != value;
        let mut text = match operands().find(|operand| operand.role == Role::Argument && inside(operand.value)) {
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
        if let Some(outer) =
            operands().find(|operand| operand.role == Role::Argument && is_outer(operand.value))
        {
            text += &format!(
                " What is defined outside, like {}, is not in the map and stays.",
                outer.value.mention(function)
            );
        }
        if let Some(kept) =
            operands().find(|operand| operand.role == Role::Environment && inside(operand.value))
        {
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
        Caption::new("Remap the operands", text)
    }

    pub(super) fn describe_move(&self, function: &Function, moved: &Move) -> String {
        let internal = if self.pattern == Pattern::Custom { "internal" } else { "back" };
        let kind =
            if self.remapping.incoming.contains(&moved.edge) { "incoming" } else { internal };
        format!(
            "The {kind} edge from {} now goes to {} instead of {}.",
            function[moved.edge].from.mention(function),
            self.versions[moved.new].block(moved.target).mention(function),
            self.versions[moved.old].block(moved.target).mention(function),
        )
    }

    pub(super) fn narrate_moves(&self, function: &Function) -> Caption {
        let mut sentences: Vec<_> =
            self.moves.iter().take(3).map(|moved| self.describe_move(function, moved)).collect();
        if self.moves.len() > 3 {
            sentences.push("The other copies are chained in the same way.".into());
        }
        let has_phis = self.moves.iter().any(|moved| function.phis(moved.target).next().is_some());
        if has_phis {
            sentences.push("The phis still describe the old edges.".into());
        }
        Caption::new(format!("Remap {}", counted(self.moves.len(), "edge")), sentences.join(" "))
    }

    pub(super) fn narrate_repair(
        &self,
        function: &Function,
        analyses: &Analyses,
        area: &Area,
    ) -> Caption {
        let header = self.entry_of(0);
        let entries = (0..self.versions.len()).map(|version| self.entry_of(version));
        let candidates: Vec<Block> = if self.pattern.keeps_loops_whole() {
            entries.collect()
        } else {
            area.blocks().to_vec()
        };
        let loops = candidates.into_iter().filter_map(|block| analyses.loops.headed_by(block));
        let back: Vec<Edge> =
            loops.flat_map(|id| analyses.loops.back_edges(function, id)).collect();
        let mut text = format!(
            "Back edges, loops and dominators are worked out again, but only in the marked area. {}{}.",
            match back.len() {
                0 => "There is no back edge".into(),
                1 => format!("The back edge is {}", back[0].mention(function)),
                _ => format!("The back edges are {}", listed(function, back.iter().copied())),
            },
            match (self.pattern, self.copies().len()) {
                (Pattern::Peel, 1) => ", so the copy is no loop: it runs at most once",
                (Pattern::Peel, _) => ", so the copies are no loops: each runs at most once",
                (Pattern::Unroll, _) => ", so the original and what was copied form one loop",
                (Pattern::Version, _) if back.len() > 1 => ", so there are two loops now",
                (Pattern::Rotate, _) => ", so the loop has a new header",
                (Pattern::Custom, _) if !back.is_empty() =>
                    ". A cycle with one way in is a natural loop",
                _ => "",
            },
        );
        let example = area.fringe().first().copied().unwrap_or(header);
        if let Some(idom) = analyses.dominators.idom(example) {
            text += &format!(
                " The immediate dominator of {} is now {}.",
                example.mention(function),
                idom.mention(function)
            );
        }
        let area = area.blocks().iter().chain(area.fringe()).copied();
        Caption::new("Repair loops and dominators", text)
            .showing(area, Tone::Area)
            .showing(back, Tone::Subject)
    }

    pub(super) fn narrate_entry_phi(&self, function: &Function, phi: Inst) -> Narration {
        let arrival = |moved: &Move| {
            let receiver = self.versions[moved.new].inst(phi);
            let value = function[receiver].operand_with(Role::Input(moved.edge))?;
            let from = function[moved.edge].from.mention(function);
            Some(format!(
                "{} receives {} from {from}",
                receiver.mention(function),
                value.mention(function)
            ))
        };
        let arrivals: Vec<_> = self.moves.iter().filter_map(arrival).take(3).collect();
        let rest = if self.moves.len() > 3 { ", and so on" } else { "" };
        let text = format!(
            "The inputs of {} travel with their edges: {}{rest}.",
            phi.mention(function),
            arrivals.join("; ")
        );
        Narration::from(text).showing(self.moves.iter().map(|moved| moved.edge), Tone::Subject)
    }

    pub(super) fn narrate_phis(&self, function: &Function) -> Caption {
        let mut sentences = vec!["A phi needs exactly one input per incoming edge.".to_string()];
        if let Some(phi) = self.moves.iter().find_map(|moved| function.phis(moved.target).next()) {
            sentences.push(self.narrate_entry_phi(function, phi).text);
        }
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
                .push("The blocks whose edges changed have no phis, so none needs repair.".into());
        }
        Caption::new("Resolve the phis", sentences.join(" "))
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

pub fn folded_phi(function: &Function, phi: Inst, value: Value) -> String {
    format!(
        "{} can only be {}, so that takes its place.",
        phi.mention(function),
        value.mention(function)
    )
}

pub fn joined(function: &Function, value: Value, phis: &[Inst]) -> String {
    let blocks = listed(function, phis.iter().map(|&phi| function.block_of(phi)));
    format!("The versions of {} meet in {blocks}, where a phi joins them.", value.mention(function))
}

pub fn repaired_ssa(function: &Function, joined: &[Value]) -> Caption {
    let phis = match joined {
        [] => "Here each use is reached by just one, so no phi is needed.".into(),
        _ => format!(
            "Where both can arrive, a new phi joins them: that is so for {}.",
            listed(function, joined.iter().copied())
        ),
    };
    let text = format!(
        "Each copied value now has two definitions. From every use, a search goes backwards to find the one that reaches it. {phis}"
    );
    Caption::new("Repair SSA", text)
}

pub fn clean_up(function: &Function, folded: &[(Inst, Value)], dead: &[Block]) -> Caption {
    let mut text = match folded.first() {
        None => "Cloning left no phi with a single input, so there is nothing to fold.".into(),
        Some(&(phi, value)) => format!(
            "A block with only one way in has phis that choose nothing. {} Nothing else is \
             simplified, so that the copies stay there to be seen.",
            folded_phi(function, phi, value)
        ),
    };
    if !dead.is_empty() {
        text +=
            &format!(" No path reaches {}, which can go.", listed(function, dead.iter().copied()));
    }
    let title = if folded.is_empty() {
        "Clean up".into()
    } else {
        format!("Clean up {}", counted(folded.len(), "phi"))
    };
    Caption::new(title, text)
}
