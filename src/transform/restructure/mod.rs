//! Restores structured control flow after a transform.
//!
//! Transforms edit the plain graph, and merge instructions go stale as they do. This mends the
//! broken rules one kind at a time, and keeps every construct that still fits.

mod forward;
mod loops;
mod selections;

use super::context::{Context, PassResult, Stop};
use super::reconnect::reconnect_bypassed;
use super::site::Site;
use super::split_edges::split_edges;
use crate::analysis::structure::{Flaw, Kind, Structure};
use crate::ir::{Block, Edge, Function, InstData, Opcode, Set};
use crate::trace::{Mention, Narration, Phase, Refusal, RefusalClass, Tone};

const RESTRUCTURE: Phase =
    Phase::new("restructure", "SPIRV-Tools: UpdateLoopMergeInst, MergeReturnPass");

/// A break gets past one construct per round, and SPIR-V nests at most 1,023.
const MOST_ROUNDS: usize = 8 * 1023;

/// The parts tell every change. The step tells as many as fit in this many bytes.
const LONGEST_SUMMARY: usize = 360;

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

/// How much there is to learn from a change, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Interest {
    Routine,
    OwnBlock,
    Marked,
    Wrapped,
    Looped,
    Forwarded,
}

impl Mend {
    fn interest(&self) -> Interest {
        match self {
            Self::Forward(..) => Interest::Forwarded,
            Self::WrapperToLoop(_) => Interest::Looped,
            Self::Wrap { .. } => Interest::Wrapped,
            Self::MarkSelection(..) | Self::MarkLoop { .. } => Interest::Marked,
            Self::OwnMerge(..) | Self::MoveContinue { .. } => Interest::OwnBlock,
            _ => Interest::Routine,
        }
    }
}

/// A step, if anything needs mending.
pub fn restructure(context: &mut Context, site: &mut Site) -> PassResult {
    if !context.language.is_structured() {
        return Ok(());
    }
    let mut told = Vec::new();
    for round in 0.. {
        let structure = Structure::new(context.function, site.area.entry(), site.merge);
        let dead = dead_blocks(context.function, &structure, site);
        let flaws = structure.flaws(context.analyses).next().unwrap_or_default();
        let mends = plan(context, &structure, site, &flaws);
        context.function.remove_blocks(&dead);
        if !dead.is_empty() {
            site.repair(context);
            continue;
        }
        match flaws.first() {
            None => break,
            Some(&flaw) if mends.is_empty() || round > MOST_ROUNDS => return refuse(context, flaw),
            Some(_) => {}
        }
        let bypasses_definitions = matches!(mends[0], Mend::Forward(..));
        for mend in mends {
            let interest = mend.interest();
            let (sentence, block) = apply(context, site, mend);
            context.part(|_| Narration::from(sentence.clone()).showing([block], Tone::Subject));
            told.push((interest, sentence, block));
        }
        site.repair(context);
        if bypasses_definitions {
            reconnect_bypassed(context, &site.area)?;
        }
    }
    if !told.is_empty() {
        context.step(&RESTRUCTURE, |function| narrate(function, told));
    }
    Ok(())
}

/// The blocks in or leading into the site that neither a path nor a claim reaches.
fn dead_blocks(function: &Function, structure: &Structure, site: &Site) -> Vec<Block> {
    let sources = structure.order[1..].iter().flat_map(|&block| function.predecessors(block));
    let mut pending: Vec<Block> = site.area.blocks().iter().copied().chain(sources).collect();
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
fn plan(context: &Context, structure: &Structure, site: &Site, flaws: &[Flaw]) -> Vec<Mend> {
    let function = &*context.function;
    let mend = |&flaw: &Flaw| match flaw {
        Flaw::StaleMerge(header) => Some(Mend::DropMerge(header)),
        Flaw::ForeignMerge(header) => {
            let construct = structure.construct(header)?;
            let mut own = structure.edges_into(construct.merge).0;
            own.retain(|&edge| structure.dominates(header, function[edge].from));
            Some(match construct.kind {
                Kind::Loop | Kind::Switch if !own.is_empty() => Mend::OwnMerge(header, own),
                _ => Mend::DropMerge(header),
            })
        }
        Flaw::SeveralBackEdges(it) => Some(Mend::OwnLatch(structure.edges_into(it).1)),
        Flaw::UnmarkedLoop(header) => Some(loops::plan_marking(context, structure, header)),
        Flaw::BadContinue(header) => loops::plan_continue(function, structure, header),
        Flaw::ForkInHeader(header) => Some(Mend::SplitHeader(header)),
        Flaw::UnmarkedBranch(it) => Some(selections::plan_marking(function, structure, site, it)),
        Flaw::BadCase(edge) => Some(Mend::OwnCase(edge)),
        Flaw::Irreducible(_) | Flaw::UnclaimedJoin(_) | Flaw::BadExit(..) => None,
    };
    match flaws.first() {
        Some(Flaw::Irreducible(_)) => loops::plan_false_entries(context, structure),
        Some(Flaw::UnclaimedJoin(_)) => selections::plan_joins(function, structure, site, flaws),
        Some(Flaw::BadExit(..)) => forward::plan_exits(function, structure, flaws),
        _ => flaws.iter().filter_map(mend).collect(),
    }
}

/// Returns a sentence about the change, and the block to point at.
fn apply(context: &mut Context, site: &Site, mend: Mend) -> (String, Block) {
    match mend {
        Mend::DropMerge(header) => (drop_merge(context, header), header),
        Mend::OwnMerge(header, edges) => {
            let (shared, own) =
                (context.function[edges[0]].to, split_edges(context, &edges, "own"));
            let function = &mut *context.function;
            function.retarget(function.claims_of(header)[0], own);
            let [header, shared, name] = [header, shared, own].map(|it| it.mention(function));
            let text = format!(
                "{header} no longer dominates {shared}, and so gets a merge block of its own, {name}."
            );
            (text, own)
        }
        Mend::OwnLatch(edges) => {
            let latch = split_edges(context, &edges, "backedge");
            (
                format!(
                    "A loop needs one latch of its own, which is now {}.",
                    latch.mention(context.function)
                ),
                latch,
            )
        }
        Mend::MarkLoop { header, latch, exit } => {
            loops::mark(context.function, header, latch, exit)
        }
        Mend::MoveContinue { header, back, needs_block } => {
            loops::move_continue(context, header, &back, needs_block)
        }
        Mend::SplitHeader(header) => {
            let function = &mut *context.function;
            let lower = function.split_block(header, function.end_of(header), "choice");
            let text = format!(
                "A loop header cannot head a selection too, so its branch moves to {}.",
                lower.mention(function)
            );
            (text, lower)
        }
        Mend::MarkSelection(header, merge) => selections::mark(context.function, header, merge),
        Mend::Wrap { below, entering, merge } => {
            selections::wrap(context, site.area.entry(), below, &entering, merge)
        }
        Mend::WrapperToLoop(header) => loops::from_wrapper(context, site.area.entry(), header),
        Mend::OwnCase(edge) => selections::own_case(context, edge),
        Mend::Forward(header, edges) => forward::forward(context, header, edges),
    }
}

fn drop_merge(context: &mut Context, header: Block) -> String {
    let function = &mut *context.function;
    let is_loop = function.continue_target(header).is_some();
    function.merge_inst(header).into_iter().for_each(|merge| function.remove_inst(merge));
    let header_name = header.mention(function);
    match is_loop && context.analyses.loops.headed_by(header).is_none() {
        true => format!("{header_name} heads no loop, so it loses its `OpLoopMerge`."),
        false => format!("The merge instruction of {header_name} no longer fits, and is dropped."),
    }
}

/// A merge block for a construct that nothing leaves.
fn insert_unreachable(function: &mut Function, header: Block) -> Block {
    let block = function.insert_block_like(header, "merge", Some(header));
    function.append_inst(block, InstData::new(Opcode::Unreachable));
    block
}

fn refuse(context: &mut Context, flaw: Flaw) -> PassResult {
    let block = flaw.block(context.function);
    let message = format!(
        "the result cannot be structured at {}, because {}",
        block.mention(context.function),
        flaw.rule()
    );
    context.step(&RESTRUCTURE, |_| {
        let narration = Narration::from(format!("This is refused: {message}."));
        ("The result cannot be structured".into(), narration.showing([block], Tone::Problem))
    });
    Err(Stop::Refused(Refusal::new(RefusalClass::Illegal, "unstructured", message).at([block])))
}

fn narrate(function: &Function, mut told: Vec<(Interest, String, Block)>) -> (String, Narration) {
    let mut text = "A shader’s control flow must nest.".to_string();
    let blocks: Vec<Block> = told.iter().map(|it| it.2).collect();
    // A construct may have made way for a stronger one since, and copies repeat each other.
    let mut seen = Set::default();
    let is_superseded = |interest, block| match interest {
        Interest::Marked => {
            function.merge_inst(block).is_none()
                || function.outgoing(block).len() == 1 && function.continue_target(block).is_none()
        }
        Interest::Wrapped => !function.ends_in(block, Opcode::Switch),
        _ => false,
    };
    told.retain(|&(interest, _, block)| !is_superseded(interest, block) && seen.insert(interest));
    told.sort_by_key(|it| std::cmp::Reverse(it.0));
    for (_, sentence, _) in told {
        if text.len() + sentence.len() < LONGEST_SUMMARY || !text.contains('`') {
            text += &format!(" {sentence}");
        }
    }
    ("Restore structured control flow".into(), Narration::from(text).showing(blocks, Tone::Subject))
}
