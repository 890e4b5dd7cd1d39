//! Random control flow, with dominators and loops worked out the slow and obvious way.

use fastrand::Rng;

/// Bounds the depth of nests, since each level multiplies the size of the output.
const HEADERS: usize = 4;

/// Blocks, one bit each.
type Set = u32;

fn has(set: Set, block: usize) -> bool {
    set >> block & 1 == 1
}

#[derive(Clone, Copy, PartialEq)]
pub enum Terminator {
    Return,
    Jump,
    Branch,
    /// Branches forward on an argument.
    Invariant,
    /// Repeats its own block a number of times that is known on entry.
    Counted,
    Switch,
    Invoke,
}

pub struct Block {
    pub terminator: Terminator,
    /// The first is later in the list, so always taking it ends the function.
    pub successors: Vec<usize>,
    pub is_pad: bool,
}

pub struct Loop {
    pub header: usize,
    latches: Set,
    blocks: Set,
}

/// Block 0 is entered from the function's entry, which is not in the list.
pub struct Graph {
    pub blocks: Vec<Block>,
    pub loops: Vec<Loop>,
    reachable: Set,
    /// For each block, those that it dominates.
    dominated: Vec<Set>,
}

impl Graph {
    pub fn new(rng: &mut Rng, has_pads: bool) -> Self {
        let size = rng.usize(3..14);
        let is_inner = |block| (1..size - 1).contains(&block);
        let is_pad =
            (0..size).map(|block| has_pads && is_inner(block) && rng.u8(..4) == 0).collect();
        let headers = rng.choose_multiple(0..size - 1, HEADERS);
        let mut sketch = Sketch { rng, is_pad, headers };
        let blocks = (0..size).map(|block| sketch.block(block)).collect();
        let mut graph = Self { blocks, loops: Vec::new(), reachable: 0, dominated: Vec::new() };
        graph.reachable = graph.reach(0, |_, _| true);
        let dominated = |block| match block {
            0 => graph.reachable,
            _ => graph.reachable & !graph.reach(0, |_, to| to != block),
        };
        graph.dominated = (0..size).map(dominated).collect();
        graph.loops = (0..size).filter_map(|header| graph.natural_loop(header)).collect();
        graph
    }

    /// The blocks that paths of allowed edges lead to, and `start` itself.
    fn reach(&self, start: usize, allows: impl Fn(usize, usize) -> bool) -> Set {
        let (mut seen, mut stack) = (1 << start, vec![start]);
        while let Some(from) = stack.pop() {
            for &to in &self.blocks[from].successors {
                if !has(seen, to) && allows(from, to) {
                    seen |= 1 << to;
                    stack.push(to);
                }
            }
        }
        seen
    }

    fn select(&self, holds: impl Fn(usize) -> bool) -> Set {
        (0..self.blocks.len()).filter(|&block| holds(block)).map(|block| 1 << block).sum()
    }

    fn natural_loop(&self, header: usize) -> Option<Loop> {
        let goes_back = |block: usize| self.blocks[block].successors.contains(&header);
        let latches = self.dominated[header] & self.select(goes_back);
        let reaches_latch = |block| self.reach(block, |_, to| to != header) & latches != 0;
        let blocks = self.dominated[header] & self.select(reaches_latch);
        (latches != 0).then_some(Loop { header, latches, blocks })
    }

    /// Each edge as its source, its position among the source's successors, and its target.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.blocks.iter().enumerate().flat_map(|(from, block)| {
            block.successors.iter().enumerate().map(move |(position, &to)| (from, position, to))
        })
    }

    pub fn dominates(&self, above: usize, below: usize) -> bool {
        has(self.dominated[above], below)
    }

    /// The closest block that dominates this one and is earlier in the list.
    pub fn earlier_dominator(&self, block: usize) -> Option<usize> {
        (0..block).rev().find(|&above| self.dominates(above, block))
    }

    /// Whether a path of allowed edges leads from the entry to the block, and on to it again.
    fn has_cycle(&self, block: usize, allows: impl Fn(usize, usize) -> bool + Copy) -> bool {
        let returns = |&next: &usize| allows(block, next) && has(self.reach(next, allows), block);
        has(self.reachable, block) && self.blocks[block].successors.iter().any(returns)
    }

    pub fn is_in_cycle(&self, block: usize) -> bool {
        self.has_cycle(block, |_, _| true)
    }

    pub fn depth(&self) -> u32 {
        let depth =
            |inner: &Loop| self.loops.iter().filter(|id| has(id.blocks, inner.header)).count();
        self.loops.iter().map(depth).max().unwrap_or(0) as u32
    }

    pub fn features(&self) -> impl Iterator<Item = &'static str> {
        let all = || 0..self.blocks.len();
        let in_cycle = |holds: fn(&Block) -> bool| {
            all().any(|member| holds(&self.blocks[member]) && self.is_in_cycle(member))
        };
        let exits = |id: &Loop| {
            let leaving = self.edges().filter(|edge| has(id.blocks, edge.0));
            leaving.fold(0, |set: Set, edge| set | 1 << edge.2) & !id.blocks
        };
        let is_no_back_edge = |from, to| !self.dominates(to, from);
        let features = [
            ("nest", self.depth() > 1),
            ("three-deep nest", self.depth() > 2),
            ("several exits", self.loops.iter().any(|id| exits(id).count_ones() > 1)),
            ("several latches", self.loops.iter().any(|id| id.latches.count_ones() > 1)),
            ("irreducible cycle", all().any(|member| self.has_cycle(member, is_no_back_edge))),
            ("switch", in_cycle(|block| block.terminator == Terminator::Switch)),
            ("counted loop", in_cycle(|block| block.terminator == Terminator::Counted)),
            ("invariant branch", in_cycle(|block| block.terminator == Terminator::Invariant)),
            ("duplicate edge", in_cycle(Block::has_duplicate_edge)),
        ];
        features.into_iter().filter_map(|(name, occurs)| occurs.then_some(name))
    }
}

impl Block {
    fn has_duplicate_edge(&self) -> bool {
        self.successors
            .iter()
            .enumerate()
            .any(|(index, target)| self.successors[..index].contains(target))
    }
}

/// Draws the edges.
struct Sketch<'a> {
    rng: &'a mut Rng,
    is_pad: Vec<bool>,
    /// The blocks that an edge may go back to.
    headers: Vec<usize>,
}

impl Sketch<'_> {
    fn block(&mut self, block: usize) -> Block {
        let is_pad = self.is_pad[block];
        if block == self.is_pad.len() - 1 || block > 2 && self.rng.u8(..12) == 0 {
            return Block { terminator: Terminator::Return, successors: Vec::new(), is_pad };
        }
        let pads: Vec<usize> = self.targets(block).filter(|&target| self.is_pad[target]).collect();
        let (terminator, others) = match self.rng.u8(..12) {
            0 => (Terminator::Jump, vec![]),
            1 | 2 => (Terminator::Switch, (0..3).map(|_| self.any_block(block)).collect()),
            3 => (Terminator::Invariant, vec![self.later_block(block, 1)]),
            4 if !is_pad && self.headers.contains(&block) => (Terminator::Counted, vec![block]),
            5..9 if !pads.is_empty() => (Terminator::Invoke, vec![self.rng.choice(pads).unwrap()]),
            _ => (Terminator::Branch, vec![self.any_block(block)]),
        };
        // Mostly the next block: long jumps forward make cycles irreducible, and leave few loops.
        let successors = [vec![self.later_block(block, 8)], others].concat();
        Block { terminator, successors, is_pad }
    }

    /// The next block, or one time in `odds` any later one.
    fn later_block(&mut self, block: usize, odds: u8) -> usize {
        let later: Vec<_> =
            (block + 1..self.is_pad.len()).filter(|&target| !self.is_pad[target]).collect();
        if self.rng.u8(..odds) == 0 { self.rng.choice(later).unwrap() } else { later[0] }
    }

    fn any_block(&mut self, block: usize) -> usize {
        let mut blocks: Vec<_> =
            self.targets(block).filter(|&target| !self.is_pad[target]).collect();
        if blocks[0] <= block && self.rng.bool() {
            blocks.retain(|&target| target <= block);
        }
        self.rng.choice(blocks).unwrap()
    }

    fn targets(&self, block: usize) -> impl Iterator<Item = usize> {
        (0..self.is_pad.len())
            .filter(move |target| *target > block || self.headers.contains(target))
    }
}
