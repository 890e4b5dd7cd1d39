//! Cuts the outer loop's body into parts that its copies can run one after another.
//!
//! For a plain nest these are Fore, Sub and Aft. In general there is a cut at each inner header, and
//! after each *shared* branch: one that ends or guards an inner loop, which all copies take together.

use crate::analysis::Loop;
use crate::ir::{Block, Edge, Function, Map, Set};
use crate::trace::{Mention, Refusal, RefusalClass};
use crate::transform::context::Context;
use crate::transform::split_edges::split_edges;

pub struct Part {
    /// The first is its only way in.
    pub blocks: Vec<Block>,
    /// Its one edge to the next part, or all the edges of its shared branch.
    pub exits: Vec<Edge>,
    pub is_shared: bool,
}

impl Part {
    pub fn last(&self, function: &Function) -> Block {
        function[self.exits[0]].from
    }
}

/// Where control must get to from a block.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Entry(Block),
    SharedBranch(Block),
}

/// `leave` is the exit that counts the loop. The first part begins at the header, and the last ends at the latch.
pub fn partition(context: &mut Context, id: Loop, leave: Edge) -> Result<Vec<Part>, Refusal> {
    check_shape(context, id, leave)?;
    let is_unfinished = |part: &Part| !part.is_shared && part.exits.len() > 1;
    for part in cut(context, id, leave).into_iter().filter(is_unfinished) {
        split_edges(context, &part.exits, "join");
    }
    Ok(cut(context, id, leave))
}

fn check_shape(context: &Context, id: Loop, leave: Edge) -> Result<(), Refusal> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let blocks = loops.blocks(function, id);
    let places: Map<Block, usize> = blocks.iter().copied().zip(0..).collect();
    for &edge in
        blocks.iter().flat_map(|&block| function.outgoing(block)).filter(|&&edge| edge != leave)
    {
        let (from, to, name) = (function[edge].from, function[edge].to, edge.mention(function));
        let (code, message) = match places.get(&to) {
            None => (
                "side-exit",
                format!("{name} leaves the nest, when later copies would have begun already"),
            ),
            Some(&place) if place <= places[&from] && !loops.is_back_edge(from, to) => {
                ("irreducible", format!("{name} closes a cycle that is no natural loop"))
            }
            _ => continue,
        };
        return Err(Refusal::new(RefusalClass::Unsupported, code, message).at([edge]));
    }
    Ok(())
}

fn cut(context: &Context, id: Loop, leave: Edge) -> Vec<Part> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let blocks = loops.blocks(function, id);
    let onward =
        |block| function.outgoing(block).iter().copied().filter(move |&edge| edge != leave);
    let mut entries: Set<Block> =
        blocks.iter().copied().filter(|&block| loops.headed_by(block).is_some()).collect();
    loop {
        let (known, mut goals, mut owners) =
            (entries.len(), Map::<Block, Goal>::default(), Map::<Block, Block>::default());
        for &block in blocks.iter().rev() {
            let mut ahead = onward(block)
                .map(|it| function[it].to)
                .map(|it| if entries.contains(&it) { Goal::Entry(it) } else { goals[&it] });
            let common = ahead.next().filter(|&first| ahead.all(|other| other == first));
            goals.insert(block, common.unwrap_or(Goal::SharedBranch(block)));
            entries.extend(onward(block).map(|it| function[it].to).filter(|_| common.is_none()));
        }
        for &block in &blocks {
            let mut behind =
                function.predecessors(block).filter_map(|from| owners.get(&from).copied());
            let common = behind
                .next()
                .filter(|&first| !entries.contains(&block) && behind.all(|other| other == first));
            owners.insert(block, common.unwrap_or(block));
            entries.extend(common.is_none().then_some(block));
        }
        if entries.len() == known {
            let part = |&entry: &Block| {
                let own: Vec<Block> =
                    blocks.iter().copied().filter(|block| owners[block] == entry).collect();
                let exits = own
                    .iter()
                    .flat_map(|&it| onward(it))
                    .filter(|&it| entries.contains(&function[it].to))
                    .collect();
                Part {
                    blocks: own,
                    exits,
                    is_shared: matches!(goals[&entry], Goal::SharedBranch(_)),
                }
            };
            let mut parts: Vec<Part> =
                blocks.iter().filter(|block| entries.contains(block)).map(part).collect();
            parts.sort_by_key(|part| function[part.exits[0]].to == blocks[0]);
            return parts;
        }
    }
}
