//! The boxes of a picture. Each is a block, or a whole loop or copy that is folded.

use super::card::Card;
use super::regions::Version;
use super::stage::Stage;
use crate::ir::{Block, Edge, Function, Map, Set};
use crate::prose::counted;

pub struct Tiles {
    pub list: Vec<Tile>,
    /// Whether each region has an outline. One that is folded, or lies in a fold, has none.
    pub is_outlined: Vec<bool>,
    of_block: Map<Block, usize>,
}

pub struct Tile {
    /// For a fold, its entry.
    pub block: Block,
    pub fold: Option<Fold>,
}

pub struct Fold {
    pub region: usize,
    /// The user collapsed it. Otherwise it was folded for want of room.
    pub is_collapsed: bool,
    exits: Vec<Edge>,
}

impl Tiles {
    /// Both sets hold regions.
    pub fn new(stage: &Stage, collapsed: &Set<usize>, folded: &Set<usize>) -> Self {
        let regions = &stage.regions;
        // The outermost fold around each region.
        let mut fold_of: Vec<Option<usize>> = Vec::new();
        for (index, region) in regions.list.iter().enumerate() {
            let own = (collapsed.contains(&index) || folded.contains(&index)).then_some(index);
            fold_of.push(region.parent.and_then(|parent| fold_of[parent]).or(own));
        }
        let is_outlined = fold_of.iter().map(Option::is_none).collect();
        let mut tiles = Self { list: Vec::new(), is_outlined, of_block: Map::default() };
        for &block in &stage.blocks {
            let region = fold_of[regions.home(block)];
            let shown = region.map_or(block, |region| regions.list[region].entry);
            let index = *tiles.of_block.entry(shown).or_insert_with(|| {
                let fold = |region| Fold {
                    region,
                    is_collapsed: collapsed.contains(&region),
                    exits: Vec::new(),
                };
                tiles.list.push(Tile { block: shown, fold: region.map(fold) });
                tiles.list.len() - 1
            });
            tiles.of_block.insert(block, index);
        }
        for course in &stage.courses {
            let (from, to) = (tiles.of_block[&course.from], tiles.of_block[&course.to]);
            if let Some(fold) = &mut tiles.list[from].fold
                && from != to
                && !fold.exits.contains(&course.edge)
            {
                fold.exits.push(course.edge);
            }
        }
        tiles
    }

    pub fn of(&self, block: Block) -> Option<usize> {
        self.of_block.get(&block).copied()
    }
}

impl Fold {
    pub fn card(&self, function: &Function, stage: &Stage) -> Card {
        let region = stage.regions.list[self.region];
        let blocks = counted(region.size, "block");
        let (title, summary) = match (region.is_loop, region.version) {
            (false, Some(Version::Copy(replica))) => (function[replica].tag.to_string(), blocks),
            (false, _) => ("original".into(), blocks),
            (true, _) => (function[region.entry].name.to_string(), format!("loop of {blocks}")),
        };
        Card { has_more: !self.is_collapsed, ..Card::of_fold(title, summary, &self.exits) }
    }
}
