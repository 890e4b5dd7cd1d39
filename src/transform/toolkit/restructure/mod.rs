//! Restores structured control flow after a transform, by the rules of the SPIR-V specification's
//! section "Structured Control Flow".
//!
//! ```text
//! loop { a; if (c) break; b; }    peeled →    switch (0) { default:        // a construct to break out of
//!                                               a; if (c) break; b;
//!                                               loop { a; if (c) break; b; } }
//! ```
//!
//! Transforms move a loop's own merge block and continue target where they know better, and let other
//! merge instructions go stale. This mends the broken rules one kind at a time, and keeps every construct
//! that still fits.

mod forward;
mod loops;
mod narrate;
mod selections;

use super::ssa::reconnect_bypassed;
use super::{Editor, PassResult, Report, Stop, UpdateArea, split_edges};
use crate::analysis::structure::{Flaw, Kind, Structure};
use crate::ir::{Block, Edge, Function, InstData, Opcode, Set};

/// A break gets past one construct per round, and SPIR-V nests at most 1,023.
const MOST_ROUNDS: usize = 8 * 1023;

/// One change, decided on the structure as it was when its round began.
enum Mend {
    DropMerge(Block),
    /// Sends these edges through a new block, which becomes the header's merge block.
    OwnMerge(Block, Vec<Edge>),
    /// Sends these back edges through a new block.
    OwnLatch(Vec<Edge>),
    MarkLoop {
        header: Block,
        latch: Block,
        exit: Option<Block>,
    },
    /// Makes the source of the back edge the continue target, or else a new block on that edge.
    MoveContinue {
        header: Block,
        back: Vec<Edge>,
        needs_block: bool,
    },
    SplitHeader(Block),
    /// Makes this the header's merge block. With none, its arms never meet.
    MarkSelection(Block, Option<Block>),
    /// Opens a construct above `below` from which a break leads to `merge`.
    Wrap {
        below: Block,
        entering: Vec<Edge>,
        merge: Block,
    },
    WrapperToLoop(Block),
    OwnCase(Edge),
    /// Sends these edges, which break too far, through the header's merge block.
    Forward(Block, Vec<Edge>),
}

/// A change that has been made.
enum Mended {
    DroppedMerge { header: Block, has_lost_loop: bool },
    OwnMerge { header: Block, shared: Block, own: Block },
    OwnLatch(Block),
    MarkedLoop { header: Block, merge: Block, latch: Block },
    MovedContinue { header: Block, target: Block },
    SplitHeader(Block),
    MarkedSelection { header: Block, merge: Block },
    Wrapped { header: Block, merge: Block },
    Looped { header: Block, merge: Block },
    OwnCase { switch: Block, target: Block, case: Block },
    Forwarded { header: Block, merge: Block, targets: Vec<Block> },
}

/// A step, if anything needs mending.
pub fn restructure(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
) -> PassResult {
    if !editor.rules.is_structured() {
        return Ok(());
    }
    let mut changes = Vec::new();
    for round in 0.. {
        let structure = Structure::new(editor.function, update.area.entry(), update.merge);
        let dead = dead_blocks(editor.function, &structure, update);
        if !dead.is_empty() {
            editor.function.remove_blocks(&dead);
            update.repair(editor);
            continue;
        }
        let Some(flaws) = structure.flaws(editor.analyses).next() else { break };
        let mends = plan(editor, &structure, update, &flaws);
        if mends.is_empty() || round > MOST_ROUNDS {
            let refusal = narrate::unstructured(editor.function, flaws[0]);
            report.step(editor, &narrate::RESTRUCTURE, |_| narrate::refused(&refusal));
            return Err(Stop::Refused(refusal));
        }
        let bypasses_definitions = matches!(mends[0], Mend::Forward(..));
        for mend in mends {
            let mended = apply(editor, update, mend);
            report.part(editor, |function| mended.narrate(function));
            changes.push(mended);
        }
        update.repair(editor);
        if bypasses_definitions {
            reconnect_bypassed(editor, &update.area)?;
        }
    }
    if !changes.is_empty() {
        report.step(editor, &narrate::RESTRUCTURE, |function| narrate::summary(function, &changes));
    }
    Ok(())
}

/// The blocks in or leading into the area that neither a path nor a claim reaches.
fn dead_blocks(function: &Function, structure: &Structure, update: &UpdateArea) -> Vec<Block> {
    let sources = structure.order[1..].iter().flat_map(|&block| function.predecessors(block));
    let mut pending: Vec<Block> = update.area.blocks().iter().copied().chain(sources).collect();
    let (mut dead, mut seen) = (Vec::new(), Set::default());
    while let Some(block) = pending.pop() {
        if !structure.contains(block) && seen.insert(block) {
            dead.push(block);
            pending.extend(function.predecessors(block));
        }
    }
    dead.sort_unstable();
    dead
}

/// `flaws` are all of one kind.
fn plan(editor: &Editor, structure: &Structure, update: &UpdateArea, flaws: &[Flaw]) -> Vec<Mend> {
    let function = &*editor.function;
    let mend = |&flaw: &Flaw| match flaw {
        Flaw::StaleMerge(header) => Some(Mend::DropMerge(header)),
        Flaw::ForeignMerge(header) => {
            let construct = structure.construct(header)?;
            let mut own = structure.forward_edges_into(construct.merge);
            own.retain(|&edge| structure.dominates(header, function[edge].from));
            Some(match construct.kind {
                Kind::Loop | Kind::Switch if !own.is_empty() => Mend::OwnMerge(header, own),
                _ => Mend::DropMerge(header),
            })
        }
        Flaw::SeveralBackEdges(header) => Some(Mend::OwnLatch(structure.back_edges_into(header))),
        Flaw::UnmarkedLoop(header) => Some(loops::plan_marking(editor, structure, header)),
        Flaw::BadContinue(header) => loops::plan_continue(function, structure, header),
        Flaw::ForkInHeader(header) => Some(Mend::SplitHeader(header)),
        Flaw::UnmarkedBranch(block) => {
            Some(selections::plan_marking(function, structure, update, block))
        }
        Flaw::BadCase(edge) => Some(Mend::OwnCase(edge)),
        Flaw::Irreducible(_) | Flaw::UnclaimedJoin(_) | Flaw::BadExit(..) => None,
    };
    match flaws.first() {
        Some(Flaw::Irreducible(_)) => loops::plan_false_entries(editor, structure),
        Some(Flaw::UnclaimedJoin(_)) => selections::plan_joins(function, structure, update, flaws),
        Some(Flaw::BadExit(..)) => forward::plan_exits(function, structure, flaws),
        _ => flaws.iter().filter_map(mend).collect(),
    }
}

fn apply(editor: &mut Editor, update: &UpdateArea, mend: Mend) -> Mended {
    match mend {
        Mend::DropMerge(header) => drop_merge(editor, header),
        Mend::OwnMerge(header, edges) => {
            let shared = editor.function[edges[0]].to;
            let own = split_edges(editor, &edges, "own");
            editor.function.retarget(editor.function.claims_of(header)[0], own);
            Mended::OwnMerge { header, shared, own }
        }
        Mend::OwnLatch(edges) => Mended::OwnLatch(split_edges(editor, &edges, "backedge")),
        Mend::MarkLoop { header, latch, exit } => loops::mark(editor.function, header, latch, exit),
        Mend::MoveContinue { header, back, needs_block } => {
            loops::move_continue(editor, header, &back, needs_block)
        }
        Mend::SplitHeader(header) => {
            let function = &mut *editor.function;
            Mended::SplitHeader(function.split_block(header, function.end_of(header), "choice"))
        }
        Mend::MarkSelection(header, merge) => selections::mark(editor.function, header, merge),
        Mend::Wrap { below, entering, merge } => {
            selections::wrap(editor, update.area.entry(), below, &entering, merge)
        }
        Mend::WrapperToLoop(header) => loops::from_wrapper(editor, update.area.entry(), header),
        Mend::OwnCase(edge) => selections::own_case(editor, edge),
        Mend::Forward(header, edges) => forward::forward(editor, header, edges),
    }
}

fn drop_merge(editor: &mut Editor, header: Block) -> Mended {
    let was_marked_as_loop = editor.function.continue_target(header).is_some();
    if let Some(merge) = editor.function.merge_inst(header) {
        editor.function.remove_inst(merge);
    }
    let has_lost_loop = was_marked_as_loop && editor.analyses.loops.headed_by(header).is_none();
    Mended::DroppedMerge { header, has_lost_loop }
}

/// A merge block for a construct that nothing leaves.
fn insert_unreachable(function: &mut Function, header: Block) -> Block {
    let block = function.insert_block_like(header, "merge", Some(header));
    function.append_inst(block, InstData::new(Opcode::Unreachable));
    block
}
