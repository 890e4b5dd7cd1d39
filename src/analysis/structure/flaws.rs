//! The rules of structured control flow, and where a function breaks them.

use super::{Construct, Kind, Structure, structural_successors};
use crate::analysis::{Analyses, depth_first};
use crate::ir::{Block, Edge, Map, Opcode, Set};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    /// This header's merge instruction describes a shape that is gone.
    StaleMerge(Block),
    /// This header does not dominate its merge block.
    ForeignMerge(Block),
    /// This edge closes a cycle that has several ways in.
    Irreducible(Edge),
    SeveralBackEdges(Block),
    UnmarkedLoop(Block),
    /// What lies between this header's continue target and its back edge is no continue construct.
    BadContinue(Block),
    /// This loop header also chooses between two ways through the loop.
    ForkInHeader(Block),
    /// Paths meet at this block, and it is no construct's merge block.
    UnclaimedJoin(Block),
    UnmarkedBranch(Block),
    /// This edge of a switch does not begin a case of its own.
    BadCase(Edge),
    /// This edge leaves a construct, the one with this header, in a way that is not allowed.
    BadExit(Edge, Option<Block>),
}

impl Flaw {
    pub fn rule(self) -> &'static str {
        match self {
            Self::StaleMerge(_) => {
                "`OpLoopMerge` belongs in a block that a back edge returns to, and \
                 `OpSelectionMerge` before a conditional branch or a switch"
            }
            Self::ForeignMerge(_) => "a header must dominate its merge block, and may not share it",
            Self::Irreducible(_) => "a cycle may be entered only at its loop header",
            Self::SeveralBackEdges(_) => "a loop must have exactly one back edge",
            Self::UnmarkedLoop(_) => "a back edge must go to a block with an `OpLoopMerge`",
            Self::BadContinue(_) => {
                "every path from a continue target must reach the back edge, and only the block \
                 with that edge may leave the loop"
            }
            Self::UnclaimedJoin(_) => "paths must meet at a merge block",
            Self::ForkInHeader(_) | Self::UnmarkedBranch(_) => {
                "a branch that is no break or continue needs an `OpSelectionMerge`"
            }
            Self::BadCase(_) => {
                "a switch must dominate its cases, and each may fall only into the next"
            }
            Self::BadExit(..) => {
                "a branch may leave a construct only for its merge block, for that of the \
                 innermost switch, or to break or continue the innermost loop"
            }
        }
    }

    /// Input may have it: the specification is laxer here than what we write.
    pub fn is_tolerable(self) -> bool {
        matches!(self, Self::BadContinue(_) | Self::UnclaimedJoin(_) | Self::BadCase(_))
    }

    pub fn block(self, function: &crate::ir::Function) -> Block {
        use Flaw::*;
        match self {
            Irreducible(edge) | BadCase(edge) | BadExit(edge, _) => function[edge].from,
            StaleMerge(block)
            | ForeignMerge(block)
            | SeveralBackEdges(block)
            | UnmarkedLoop(block)
            | BadContinue(block)
            | ForkInHeader(block)
            | UnclaimedJoin(block)
            | UnmarkedBranch(block) => block,
        }
    }
}

impl Structure<'_> {
    /// The flaws of each kind in turn. A kind can be judged only if those before it are absent.
    pub fn flaws<'a>(&'a self, analyses: &'a Analyses) -> impl Iterator<Item = Vec<Flaw>> {
        let function = self.function;
        let blocks = || self.order.iter().copied().filter(|&block| Some(block) != self.last);
        let edges = move || blocks().flat_map(|block| function.outgoing(block)).copied();
        let among = move |test: &dyn Fn(Block) -> bool, flaw: fn(Block) -> Flaw| {
            blocks().filter(|&block| test(block)).map(flaw).collect()
        };
        let is_loop = |block| function.continue_target(block).is_some();
        let kinds = (0..).map_while(move |kind| {
            Some(match kind {
                0 => among(&|block| self.is_stale(block, analyses), Flaw::StaleMerge),
                1 => among(&|block| self.is_foreign(block), Flaw::ForeignMerge),
                2 => edges()
                    .filter(|&edge| self.is_irreducible(edge))
                    .map(Flaw::Irreducible)
                    .collect(),
                3 => among(&|block| self.latch_count(block) > 1, Flaw::SeveralBackEdges),
                4 => among(
                    &|block| self.latch_count(block) > 0 && !is_loop(block),
                    Flaw::UnmarkedLoop,
                ),
                5 => {
                    among(&|block| is_loop(block) && !self.continues_well(block), Flaw::BadContinue)
                }
                6 => among(&|block| is_loop(block) && self.forks(block), Flaw::ForkInHeader),
                7 => self.unclaimed_joins().map(Flaw::UnclaimedJoin).collect(),
                8 => among(
                    &|block| self.construct(block).is_none() && self.forks(block),
                    Flaw::UnmarkedBranch,
                ),
                9 => blocks().flat_map(|block| self.bad_cases(block)).map(Flaw::BadCase).collect(),
                10 => edges().filter_map(|edge| self.bad_exit(edge)).collect(),
                _ => return None,
            })
        });
        kinds.filter(|flaws: &Vec<Flaw>| !flaws.is_empty())
    }

    fn latch_count(&self, header: Block) -> usize {
        let sources = self.back_edges_into(header).into_iter().map(|edge| self.function[edge].from);
        sources.collect::<Set<Block>>().len()
    }

    fn is_stale(&self, header: Block, Analyses { dominators, loops }: &Analyses) -> bool {
        let Some(Construct { kind, merge, .. }) = self.construct(header) else { return false };
        let own = loops.headed_by(header);
        let around =
            |member| loops.headed_by(member).map_or(loops.innermost(member), |id| loops.parent(id));
        let merges_within_a_loop =
            around(merge).is_some_and(|id| Some(id) == own || !loops.contains(id, header));
        let has_lost_its_shape = match self.function.continue_target(header) {
            Some(target) if dominators.is_reachable(target) && own.is_some() => {
                target == merge || target != header && around(target) != own
            }
            Some(target) => {
                let latches = self.back_edges_into(header);
                target == merge
                    || !latches.iter().any(|&edge| self.dominates(target, self.function[edge].from))
            }
            None => {
                kind == Kind::Selection && !self.function.ends_in(header, Opcode::Branch)
                    || own.is_some()
            }
        };
        has_lost_its_shape || merges_within_a_loop || self.dominates(merge, header)
    }

    fn is_foreign(&self, header: Block) -> bool {
        self.construct(header).is_some_and(|construct| !self.dominates(header, construct.merge))
    }

    fn is_irreducible(&self, edge: Edge) -> bool {
        let (from, to) = (self.function[edge].from, self.function[edge].to);
        !self.comes_before(from, to) && !self.is_back_edge(edge)
    }

    /// Whether `latch` could be a continue construct all by itself.
    pub fn can_continue_alone(&self, header: Block, latch: Block) -> bool {
        let function = self.function;
        let allowed = [Some(header), function.merge_block(header)];
        (latch == header || function.merge_inst(latch).is_none())
            && !function.ends_in(latch, Opcode::Switch)
            && function.successors(latch).all(|next| allowed.contains(&Some(next)))
    }

    fn continues_well(&self, header: Block) -> bool {
        let function = self.function;
        let latch = self.back_edges_into(header).first().map(|&edge| function[edge].from);
        let (Some(target), Some(latch)) = (function.continue_target(header), latch) else {
            return false;
        };
        let is_within = |block| self.dominates(target, block);
        let onward = |block| structural_successors(function, block, Some(latch));
        let stays = |&block: &Block| {
            block == latch || onward(block).next().is_some() && onward(block).all(is_within)
        };
        let construct =
            || depth_first(target, |from| onward(from).filter(|&block| is_within(block)));
        self.can_continue_alone(header, latch)
            && (target == latch && latch == header
                || target != header
                    && function[target].claims.len() == 1
                    && is_within(latch)
                    && (target == latch
                        || self.home(latch).is_some_and(|construct| construct.header == header))
                    && construct().postorder.iter().all(stays))
    }

    /// Whether `block` chooses among several ways on, beyond leaving for a merge or continue target.
    fn forks(&self, block: Block) -> bool {
        let function = self.function;
        let goes_on = |to| to != block && self.idom(to) == block && self.claimant(to).is_none();
        match function.outgoing(block) {
            _ if function.ends_in(block, Opcode::Switch) => true,
            &[a, b] => function[a].to != function[b].to && function.successors(block).all(goes_on),
            _ => false,
        }
    }

    fn unclaimed_joins(&self) -> impl Iterator<Item = Block> {
        self.order[1..].iter().copied().filter(|&block| {
            // What follows the last block expects every construct to be closed.
            Some(block) == self.last && self.home(block).is_some()
                || self.is_join(block) && self.claimant(block).is_none() && !self.is_case(block)
        })
    }

    fn is_case(&self, block: Block) -> bool {
        let switch =
            self.construct(self.idom(block)).filter(|construct| construct.kind == Kind::Switch);
        switch.is_some_and(|construct| {
            self.comes_before(block, construct.merge)
                && self.function.predecessors(block).any(|from| from == construct.header)
        })
    }

    fn bad_cases(&self, header: Block) -> Vec<Edge> {
        let Some(Construct { kind: Kind::Switch, merge, .. }) = self.construct(header) else {
            return Vec::new();
        };
        let function = self.function;
        let mut targets: Vec<Block> = function.successors(header).collect();
        let default = targets.remove(0);
        let is_default_alone = !targets.contains(&default);
        targets.dedup();
        let next: Map<Block, Block> =
            targets.windows(2).map(|blocks| (blocks[0], blocks[1])).collect();
        let case_of = |block| {
            let mut above = std::iter::successors(Some(block), |&below| Some(self.idom(below)));
            above
                .find(|&candidate| self.idom(candidate) == header)
                .filter(|_| self.dominates(header, block))
        };
        // The cases that fall into `case`. None stands for a way in that is not allowed.
        let fallers = |case: Block| -> Set<Option<Block>> {
            let sources = self.forward_edges_into(case).into_iter().map(|edge| function[edge].from);
            let is_direct =
                |from| self.innermost(from).is_some_and(|construct| construct.header == header);
            let faller = |from| is_direct(from).then(|| case_of(from)).flatten();
            sources.filter(|&from| from != header).map(faller).collect()
        };
        let mut falling = Set::default();
        let mut is_good = |case: Block| {
            let precedes = |faller: Block| next.get(&faller) == Some(&case);
            self.idom(case) == header
                && self.claimant(case).is_none()
                && match Vec::from_iter(fallers(case))[..] {
                    [] => true,
                    [Some(faller)] if !falling.insert(faller) => false,
                    [Some(_)] if case == default && is_default_alone => true,
                    [Some(faller)] if faller == default && is_default_alone => {
                        fallers(default).into_iter().flatten().all(precedes)
                    }
                    [Some(faller)] => precedes(faller),
                    _ => false,
                }
        };
        let mut seen = Set::from_iter([merge]);
        let edges = function.outgoing(header).iter().copied();
        edges
            .filter(|&edge| seen.insert(function[edge].to) && !is_good(function[edge].to))
            .collect()
    }

    fn bad_exit(&self, edge: Edge) -> Option<Flaw> {
        let (from, to) = (self.function[edge].from, self.function[edge].to);
        let header_of = |construct: Option<Construct>| construct.map(|construct| construct.header);
        let Some(goal) = self.claimant(to).filter(|_| !self.is_back_edge(edge)) else {
            let stays = header_of(self.innermost(from)) == header_of(self.home(to));
            return (!stays && !self.is_back_edge(edge)).then_some(Flaw::BadExit(edge, None));
        };
        if !self.around(from).any(|construct| construct.header == goal.header) {
            return Some(Flaw::BadExit(edge, None));
        }
        let blocks_the_way = |crossed: &Construct| match goal.kind {
            Kind::Selection => true,
            Kind::Switch => crossed.kind != Kind::Selection,
            Kind::Loop => crossed.kind == Kind::Loop,
        };
        self.crossed_by(edge)
            .find(blocks_the_way)
            .map(|construct| Flaw::BadExit(edge, Some(construct.header)))
    }
}
