//! Where several blocks or instructions share an origin, decides which one *is* it, and groups the others into copies.

use std::cmp::Reverse;

use super::matching::Matching;
use crate::analysis::{Analyses, LoopForest};
use crate::ir::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Block(Block),
    Inst(Inst),
}

/// One block or instruction of the new version, with its origin.
struct Descendant {
    item: Item,
    origin: Item,
    /// The stretch of the function that it lies in. No origin occurs twice in one.
    stretch: usize,
    /// The one with the highest is taken to be the origin itself.
    rank: (bool, bool, Reverse<usize>),
}

/// Blocks and instructions that are one and the same: from one version to the other.
#[derive(Default)]
pub struct Pairs {
    pub blocks: Map<Block, Block>,
    pub insts: Map<Inst, Inst>,
}

pub struct Kinship {
    /// From the old version to the new.
    pub kept: Pairs,
    /// Each with the one that is kept, and its stretch.
    copies: Vec<(Item, Item, usize)>,
}

impl Kinship {
    pub fn new(before: &Function, after: &Function, matching: &Matching) -> Self {
        let descendants = descendants(before, after, matching);
        let mut heirs: Map<Item, &Descendant> = Map::default();
        for descendant in &descendants {
            let heir = heirs.entry(descendant.origin).or_insert(descendant);
            *heir = if descendant.rank > heir.rank { descendant } else { heir };
        }
        let mut kinship = Self { kept: Pairs::default(), copies: Vec::new() };
        for &Descendant { item, origin, stretch, .. } in &descendants {
            match (origin, item, heirs[&origin].item) {
                (_, _, heir) if heir != item => kinship.copies.push((item, heir, stretch)),
                (Item::Block(old), Item::Block(new), _) => _ = kinship.kept.blocks.insert(old, new),
                (Item::Inst(old), Item::Inst(new), _) => _ = kinship.kept.insts.insert(old, new),
                _ => {}
            }
        }
        kinship
    }

    /// Gives the copies the origins and the colours that our own cloner would have.
    pub fn mark_copies(&self, after: &mut Function) {
        let mut replicas: Map<usize, Replica> = Map::default();
        for &(item, heir, stretch) in &self.copies {
            let number = replicas.len() + 1;
            let replica = *replicas
                .entry(stretch)
                .or_insert_with(|| after.create_replica(format!("copy{number}").into()));
            match (item, heir) {
                (Item::Block(block), Item::Block(original)) => {
                    after.mark_block_as_copy(block, Origin { original, replica })
                }
                (Item::Inst(inst), Item::Inst(original)) => {
                    after.mark_inst_as_copy(inst, Origin { original, replica })
                }
                _ => {}
            }
        }
    }
}

fn descendants(before: &Function, after: &Function, matching: &Matching) -> Vec<Descendant> {
    let [old_loops, new_loops] = [before, after].map(|function| Analyses::compute(function).loops);
    let depth = |loops: &LoopForest, block| loops.innermost(block).map(|id| loops.depth(id));
    let origin_of =
        |block| matching.blocks.get(&block).copied().filter(|_| !matching.rests.contains(&block));
    let mut counts: Map<Block, usize> = Map::default();
    for origin in matching.order.iter().filter_map(|&block| origin_of(block)) {
        *counts.entry(origin).or_default() += 1;
    }
    let is_copied = |block: Block| counts.get(&block).is_some_and(|&count| count > 1);
    let lies_in_copy = |origin: Block| {
        is_copied(origin)
            || old_loops
                .ancestors(old_loops.innermost(origin))
                .any(|id| is_copied(old_loops.header(id)))
    };

    let (mut found, mut stretches) = (Vec::new(), Vec::<Set<Item>>::new());
    let mut stretch_at_end: Map<Block, usize> = Map::default();
    for &block in &matching.order {
        let inherited =
            after.predecessors(block).find_map(|from| stretch_at_end.get(&from).copied());
        let mut current = inherited.filter(|_| origin_of(block).is_none_or(lies_in_copy));
        let mut add = |item, origin, home: Block, has_its_name| {
            let stretch =
                current.filter(|&stretch| stretches[stretch].insert(origin)).unwrap_or_else(|| {
                    stretches.push(Set::from_iter([origin]));
                    stretches.len() - 1
                });
            current = Some(stretch);
            let is_as_deep = depth(&new_loops, block) == depth(&old_loops, home);
            found.push(Descendant {
                item,
                origin,
                stretch,
                rank: (is_as_deep, has_its_name, Reverse(stretch)),
            });
        };
        let keeps = |new: &Name, old: &Name| matches!(new, Name::Text(_)) && new == old;
        let has_its_name =
            origin_of(block).is_some_and(|origin| keeps(&after[block].name, &before[origin].name));
        if let Some(origin) = origin_of(block) {
            add(Item::Block(block), Item::Block(origin), origin, has_its_name);
        }
        for (&inst, &origin) in
            after[block].insts.iter().filter_map(|inst| matching.insts.get_key_value(inst))
        {
            let results = after[inst].result.expand().zip(before[origin].result.expand());
            let has_its_name = results
                .map_or(has_its_name, |(new, old)| keeps(&after[new].name, &before[old].name));
            add(Item::Inst(inst), Item::Inst(origin), before.block_of(origin), has_its_name);
        }
        stretch_at_end.extend(
            current
                .filter(|_| {
                    origin_of(block).is_none_or(lies_in_copy)
                        && (inherited.is_some() || origin_of(block).is_some())
                })
                .map(|stretch| (block, stretch)),
        );
    }
    found
}
