//! `loop-simplify`: a preheader, dedicated exits and one latch.

use super::context::{Context, PassResult};
use super::legality::edge_refusal;
use super::split_edges::{split_edges, split_entry};
use crate::analysis::Loop;
use crate::ir::{Block, Edge, Function, Map, Opcode, Set};
use crate::trace::{Check, Mention, Narration, Phase, Refusal, Tone, counted, listed};

const CANONICALIZE: Phase = Phase::new("canonicalize", "LLVM: simplifyLoop");

#[derive(Clone, Copy)]
enum Purpose {
    Preheader,
    Exit,
    Latch,
}

#[derive(Default)]
struct Changes {
    added: Vec<(Purpose, Block)>,
    /// Why other blocks could not be added.
    refusals: Vec<Refusal>,
}

pub fn run(context: &mut Context, id: Loop) -> PassResult {
    let start = context.function.mark();
    let refusal = canonicalize(context, id).into_iter().next();
    let condition = "A block can be put on every edge that needs one.";
    context.checklist.push(Check::new(condition, refusal.clone()));
    context.allow_partly(start, refusal, "simplified")
}

/// Does what the language allows, as one step, and returns what stood in the way of the rest.
pub fn canonicalize(context: &mut Context, id: Loop) -> Vec<Refusal> {
    let mut changes = Changes::default();

    if preheader(context, id).is_none() {
        let entering = context.entering_edges(id);
        changes.split(context, &entering, Purpose::Preheader);
    }

    for (exit, edges) in exits(context, id) {
        if edges.len() < context.function[exit].incoming.len() {
            changes.split(context, &edges, Purpose::Exit);
        }
    }

    let (_, back) = context.analyses.loops.header_edges(context.function, id);
    if back.len() > 1 {
        changes.split(context, &back, Purpose::Latch);
    }

    let header = context.analyses.loops.header(id);
    let loops = &context.analyses.loops;
    context.recorder.step(context.function, &CANONICALIZE, |function| {
        changes.narrate(function, header, loops.header_edges(function, id))
    });
    changes.refusals
}

/// The one block that enters the loop, if it does nothing else: it neither branches nor heads a
/// construct, and no construct ends at the header instead.
pub fn preheader(context: &Context, id: Loop) -> Option<Block> {
    let function = &*context.function;
    let &[edge] = &context.entering_edges(id)[..] else { return None };
    let (block, header) = (function[edge].from, function[edge].to);
    let is_claimed = function[header].claims.iter().any(|&it| function[it].from != header);
    let is_plain = function.ends_in(block, Opcode::Jump) && function.merge_inst(block).is_none();
    (is_plain && !is_claimed).then_some(block)
}

/// Each block that the loop leaves to, with the edges that lead there.
fn exits(context: &Context, id: Loop) -> Vec<(Block, Vec<Edge>)> {
    let (function, blocks) = (&*context.function, context.region(id));
    let inside: Set<Block> = blocks.iter().copied().collect();
    let mut exits: Map<Block, Vec<Edge>> = Map::default();
    for block in blocks {
        let leaving =
            function.outgoing(block).iter().filter(|&&it| !inside.contains(&function[it].to));
        leaving.for_each(|&edge| exits.entry(function[edge].to).or_default().push(edge));
    }
    let mut exits: Vec<_> = exits.into_iter().collect();
    exits.sort_unstable();
    exits
}

impl Changes {
    fn split(&mut self, context: &mut Context, edges: &[Edge], purpose: Purpose) {
        if let Some(refusal) = edge_refusal(context, edges) {
            return self.refusals.push(refusal);
        }
        let suffix = match purpose {
            Purpose::Preheader => "preheader",
            Purpose::Exit => "loopexit",
            Purpose::Latch => "backedge",
        };
        let block = match purpose {
            Purpose::Latch => split_edges(context, edges, suffix),
            Purpose::Preheader | Purpose::Exit => split_entry(context, edges, suffix),
        };
        self.added.push((purpose, block));
        context.part(|function| describe(function, purpose, block).into());
    }

    fn narrate(
        &self,
        function: &Function,
        header: Block,
        edges: (Vec<Edge>, Vec<Edge>),
    ) -> (String, Narration) {
        let sources =
            |edges: &[Edge]| listed(function, edges.iter().map(|&edge| function[edge].from));
        let mut text = format!(
            "A loop is easiest to transform with one way in (a preheader), one way back to {} (a \
             latch), and exit blocks that only the loop reaches.",
            header.mention(function)
        );
        if self.added.is_empty() && self.refusals.is_empty() {
            let (preheader, latch) = (sources(&edges.0), sources(&edges.1));
            text += &format!(
                " This loop has all three: its preheader is {preheader}, and its latch is {latch}."
            );
        }
        for &(purpose, block) in self.added.iter().take(3) {
            text += &format!(" {}", describe(function, purpose, block));
        }
        if self.added.len() > 3 {
            text += &format!(" In all, this adds {}.", counted(self.added.len(), "block"));
        }
        if let Some(refusal) = self.refusals.first() {
            text += &format!(" One place stays as it is: {}.", refusal.message);
        }
        let title = if self.added.is_empty() {
            "Check the loop’s shape"
        } else {
            "Put the loop in canonical form"
        };
        let into_header = edges.0.into_iter().chain(edges.1);
        (title.into(), Narration::from(text).showing(into_header, Tone::Subject))
    }
}

fn describe(function: &Function, purpose: Purpose, block: Block) -> String {
    let (name, sources) = (block.mention(function), listed(function, function.predecessors(block)));
    let target = listed(function, function.successors(block));
    match purpose {
        Purpose::Preheader => {
            format!("The new preheader {name} takes what entered from {sources}.")
        }
        Purpose::Exit if !function[block].claims.is_empty() => format!(
            "{target} is also reached from outside, so {name} takes its place as the merge block."
        ),
        Purpose::Exit => {
            format!("{target} is also reached from outside, so the loop now leaves through {name}.")
        }
        Purpose::Latch => format!("The back edges from {sources} now meet in one latch, {name}."),
    }
}
