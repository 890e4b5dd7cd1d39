//! The nested regions that a picture keeps together: loops, copies, and what they were copied from.
//!
//! Giving a copy and its original a region each is what makes them come out in one shape.

use crate::analysis::{Analyses, depth_first};
use crate::ir::{Block, Function, Map, Replica, Set};

pub struct Regions {
    /// Region 0 is the function. A region comes after its parent.
    pub list: Vec<Region>,
    /// The innermost region of each block that is in any.
    homes: Map<Block, usize>,
}

#[derive(Clone, Copy)]
pub struct Region {
    pub parent: Option<usize>,
    pub entry: Block,
    pub is_loop: bool,
    pub version: Option<Version>,
    /// How many blocks it holds, at any depth.
    pub size: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Original,
    Copy(Replica),
}

impl Region {
    /// What is written on its outline. A copy of a loop is none once its back edge has moved.
    pub fn label(&self, function: &Function, is_loop: bool) -> String {
        match (self.version, is_loop) {
            (Some(Version::Copy(replica)), true) => format!("{} loop", function[replica].tag),
            (Some(Version::Copy(replica)), false) => function[replica].tag.to_string(),
            (Some(Version::Original), _) => "original".into(),
            (None, true) => "loop".into(),
            (None, false) => String::new(),
        }
    }
}

impl Regions {
    pub fn new(function: &Function) -> Self {
        let whole = Region {
            parent: None,
            entry: function.entry(),
            is_loop: false,
            version: None,
            size: 0,
        };
        let mut regions = Self { list: vec![whole], homes: Map::default() };
        regions.add_loops(function);
        for (blocks, version) in versions(function) {
            regions.add_group(function, &blocks, version);
        }
        regions.put_parents_first();
        regions
    }

    pub fn home(&self, block: Block) -> usize {
        self.homes.get(&block).copied().unwrap_or(0)
    }

    /// `region`, its parent, and so on outwards.
    pub fn around(&self, region: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(region), |&index| self.list[index].parent)
    }

    fn add_loops(&mut self, function: &Function) {
        let loops = Analyses::compute(function).loops;
        let mut indices = Map::default();
        for id in loops.outer_first(function.blocks()) {
            let parent = Some(loops.parent(id).map_or(0, |parent| indices[&parent]));
            indices.insert(id, self.list.len());
            self.list.push(Region {
                parent,
                entry: loops.header(id),
                is_loop: true,
                version: None,
                size: 0,
            });
        }
        for block in function.blocks() {
            let home = loops.innermost(block).map_or(0, |id| indices[&id]);
            self.homes.insert(block, home);
            self.list[home].size += 1;
        }
        for index in (1..self.list.len()).rev() {
            let Region { parent, size, .. } = self.list[index];
            self.list[parent.unwrap_or(0)].size += size;
        }
    }

    /// Wraps `blocks` in a region, unless that would cut through another or have a second way in.
    fn add_group(&mut self, function: &Function, blocks: &[Block], version: Version) {
        let members: Set<Block> = blocks.iter().copied().collect();
        let mut held: Map<usize, usize> = Map::default();
        for region in blocks.iter().flat_map(|&block| self.around(self.home(block))) {
            *held.entry(region).or_default() += 1;
        }
        let Some(parent) =
            self.around(self.home(blocks[0])).find(|region| held[region] == blocks.len())
        else {
            return;
        };
        if parent != 0 && self.list[parent].size == blocks.len() {
            self.list[parent].version.get_or_insert(version);
            return;
        }
        let children: Vec<usize> =
            held.keys().copied().filter(|&child| self.list[child].parent == Some(parent)).collect();
        let is_entered =
            |&block: &Block| function.predecessors(block).any(|from| !members.contains(&from));
        let holds_parents_entry =
            members.contains(&self.list[parent].entry) && blocks[0] != self.list[parent].entry;
        if children.iter().any(|child| held[child] != self.list[*child].size)
            || blocks[1..].iter().any(is_entered)
            || holds_parents_entry
        {
            return;
        }
        let group = self.list.len();
        self.list.push(Region {
            parent: Some(parent),
            entry: blocks[0],
            is_loop: false,
            version: Some(version),
            size: blocks.len(),
        });
        for child in children {
            self.list[child].parent = Some(group);
        }
        for block in blocks {
            self.homes
                .entry(*block)
                .and_modify(|home| *home = if *home == parent { group } else { *home });
        }
    }

    fn put_parents_first(&mut self) {
        let mut children = vec![Vec::new(); self.list.len()];
        for (index, region) in self.list.iter().enumerate().skip(1) {
            children[region.parent.unwrap_or(0)].push(index);
        }
        let order = depth_first(0, |index| children[index].iter().copied()).reverse_postorder();
        let mut moved = vec![0; order.len()];
        for (new, &old) in order.iter().enumerate() {
            moved[old] = new;
        }
        let renumbered = |&old: &usize| Region {
            parent: self.list[old].parent.map(|parent| moved[parent]),
            ..self.list[old]
        };
        self.list = order.iter().map(renumbered).collect();
        for home in self.homes.values_mut() {
            *home = moved[*home];
        }
    }
}

/// Every copy and every original, entry first and newest first. When a set of blocks was copied as
/// part of a larger one, its image in that copy is a set too.
fn versions(function: &Function) -> Vec<(Vec<Block>, Version)> {
    let mut found: Vec<(Vec<Block>, Version)> = Vec::new();
    let mut by_entry: Map<Block, Vec<usize>> = Map::default();
    for replica in function.replicas() {
        let attached =
            function[replica].blocks.iter().filter(|&&block| function[block].is_attached);
        let pairs: Vec<(Block, Block)> =
            attached.filter_map(|&copy| Some((function[copy].origin?.original, copy))).collect();
        let (originals, copies): (Vec<Block>, Vec<Block>) = pairs.iter().copied().unzip();
        let copy_of: Map<Block, Block> = pairs.into_iter().collect();
        let inside = originals
            .iter()
            .filter_map(|entry| by_entry.get(entry))
            .flatten()
            .map(|&index| &found[index]);
        let image = |(blocks, version): &(Vec<Block>, Version)| {
            let image: Option<Vec<Block>> =
                blocks.iter().map(|block| copy_of.get(block).copied()).collect();
            Some((image.filter(|blocks| blocks.len() < copies.len())?, *version))
        };
        let mut new: Vec<_> = inside.filter_map(image).collect();
        let is_known = originals
            .first()
            .and_then(|entry| by_entry.get(entry))
            .is_some_and(|sets| sets.iter().any(|&set| found[set].0 == originals));
        new.extend((!is_known).then_some((originals, Version::Original)));
        new.push((copies, Version::Copy(replica)));
        for set in new.into_iter().filter(|(blocks, _)| !blocks.is_empty()) {
            by_entry.entry(set.0[0]).or_default().push(found.len());
            found.push(set);
        }
    }
    found.retain(|(blocks, _)| blocks.iter().all(|&block| function[block].is_attached));
    found.reverse();
    found
}
