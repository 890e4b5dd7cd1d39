//! Cuts the outer loop's body into parts that its copies can run one after another.
//!
//! A part has one way in. It ends in one edge, or else in a *shared* branch: one that ends or guards an
//! inner loop, and which all copies take together. For a plain nest the parts are Fore, Sub and Aft.
//!
//! ```text
//! for (i …) { a;  if (m > 0) do { b; if (x) c; } while (…);  d; }
//!
//! parts:      a, m > 0 (shared)    b, x, c, … (shared)    d
//! ```
//!
//! The branch on `x` is not shared: both its arms get to the same place, so each copy can go its own way.

use super::narrate;
use crate::analysis::Loop;
use crate::ir::{Block, Edge, Function, Map, Set};
use crate::sort::Sort;
use crate::trace::Refusal;
use crate::transform::toolkit::{Editor, split_edges};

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

/// That of the outer loop.
pub fn back_edge(parts: &[Part]) -> Edge {
    parts[parts.len() - 1].exits[0]
}

/// `leave` is the exit that counts the loop. The first part begins at the header, and the last ends at the latch.
pub fn partition(editor: &mut Editor, id: Loop, leave: Edge) -> Result<Vec<Part>, Refusal> {
    check_shape(editor, id, leave)?;
    // Arms that meet only in the next part get a block to meet in first.
    for part in Body::new(editor, id, leave).cut() {
        if !part.is_shared && part.exits.len() > 1 {
            split_edges(editor, &part.exits, "join");
        }
    }
    Ok(Body::new(editor, id, leave).cut())
}

fn check_shape(editor: &Editor, id: Loop, leave: Edge) -> Result<(), Refusal> {
    let (function, blocks) = (&*editor.function, editor.loop_blocks(id));
    let positions: Map<Block, usize> = blocks.iter().copied().zip(0..).collect();
    for &edge in blocks.iter().flat_map(|&block| function.outgoing(block)) {
        match positions.get(&function[edge].to) {
            None if edge != leave => return Err(narrate::side_exit(function, edge)),
            Some(&position)
                if position <= positions[&function[edge].from] && !editor.is_back_edge(edge) =>
            {
                return Err(narrate::irreducible(function, edge));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Where all paths from a block get to, before they get to any part's entry.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Entry(Block),
    /// A branch whose arms have different goals.
    SharedBranch(Block),
}

struct Body<'f> {
    function: &'f Function,
    /// In reverse postorder.
    blocks: Vec<Block>,
    leave: Edge,
    /// The blocks at which parts begin. At first these are the loop headers.
    entries: Set<Block>,
}

impl<'f> Body<'f> {
    fn new(editor: &'f Editor, id: Loop, leave: Edge) -> Self {
        let blocks = editor.loop_blocks(id);
        let headers = blocks
            .iter()
            .copied()
            .filter(|&block| editor.analyses.loops.headed_by(block).is_some());
        Self { function: editor.function, entries: headers.collect(), blocks, leave }
    }

    /// Each new entry can make another branch shared, or another block a join of two parts.
    fn cut(mut self) -> Vec<Part> {
        loop {
            let count_before = self.entries.len();
            let goals = self.cut_after_shared_branches();
            let owners = self.cut_at_joins();
            if self.entries.len() == count_before {
                return self.parts(&goals, &owners);
            }
        }
    }

    fn onward(&self, block: Block) -> impl Iterator<Item = Edge> + use<'f> {
        let leave = self.leave;
        self.function.outgoing(block).iter().copied().filter(move |&edge| edge != leave)
    }

    /// Works backwards, and returns each block's goal.
    fn cut_after_shared_branches(&mut self) -> Map<Block, Goal> {
        let mut goals = Map::default();
        for &block in self.blocks.iter().rev() {
            let targets = Vec::from_iter(self.onward(block).map(|edge| self.function[edge].to));
            let goal_of = |target: &Block| {
                if self.entries.contains(target) { Goal::Entry(*target) } else { goals[target] }
            };
            let goal = the_only(targets.iter().map(goal_of));
            if goal.is_none() {
                self.entries.extend(targets);
            }
            goals.insert(block, goal.unwrap_or(Goal::SharedBranch(block)));
        }
        goals
    }

    /// Works forwards, and returns the entry of each block's part.
    fn cut_at_joins(&mut self) -> Map<Block, Block> {
        let mut owners = Map::default();
        for &block in &self.blocks {
            let behind =
                self.function.predecessors(block).filter_map(|from| owners.get(&from).copied());
            let owner = match the_only(behind) {
                Some(owner) if !self.entries.contains(&block) => owner,
                _ => block,
            };
            self.entries.insert(owner);
            owners.insert(block, owner);
        }
        owners
    }

    fn parts(&self, goals: &Map<Block, Goal>, owners: &Map<Block, Block>) -> Vec<Part> {
        let mut parts = Vec::new();
        for entry in self.blocks.iter().filter(|block| self.entries.contains(block)) {
            let blocks =
                Vec::from_iter(self.blocks.iter().copied().filter(|block| owners[block] == *entry));
            let edges = blocks.iter().flat_map(|&block| self.onward(block));
            let exits =
                edges.filter(|&edge| self.entries.contains(&self.function[edge].to)).collect();
            parts.push(Part {
                blocks,
                exits,
                is_shared: matches!(goals[entry], Goal::SharedBranch(_)),
            });
        }
        // The part with the back edge comes last.
        parts.order_by_key(|part| self.function[part.exits[0]].to == self.blocks[0]);
        parts
    }
}

/// The item that all of them are, if there is one.
fn the_only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}
