//! The dominator tree, as an exhibit.

use serde::Serialize;

use super::{Exhibit, Narration, Place, Tone};
use crate::analysis::Frontiers;
use crate::ir::{Block, Function};

/// A larger tree could not be read.
const MOST_NODES: usize = 40;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DominatorTree {
    /// In preorder.
    pub nodes: Vec<DominatorNode>,
    /// While variables are renamed: each one's name, and its stack from the bottom up.
    pub stacks: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DominatorNode {
    pub name: String,
    /// 1 at the top.
    pub depth: u32,
    /// Null if frontiers are not shown.
    pub frontier: Option<Vec<String>>,
    #[serde(skip)]
    pub tone: Option<Tone>,
}

impl DominatorTree {
    pub fn new(function: &Function, frontiers: &Frontiers, shows_frontiers: bool) -> Option<Self> {
        let name = |block: &Block| function[*block].name.to_string();
        let node = |&(block, depth): &(Block, u32)| DominatorNode {
            name: name(&block),
            depth,
            frontier: shows_frontiers.then(|| frontiers.of(block).iter().map(name).collect()),
            tone: None,
        };
        let is_small = frontiers.preorder.len() <= MOST_NODES;
        is_small.then(|| Self {
            nodes: frontiers.preorder.iter().map(node).collect(),
            stacks: Vec::new(),
        })
    }
}

impl Narration {
    /// The tree gets the colours that the graph has been given.
    pub fn with_tree(mut self, frontiers: &Frontiers, tree: Option<DominatorTree>) -> Self {
        let Some(mut tree) = tree else { return self };
        for (node, block) in tree.nodes.iter_mut().zip(frontiers.blocks()) {
            let given = self.highlights.iter().rfind(|&&(place, _)| place == Place::Block(block));
            node.tone = given.map(|&(_, tone)| tone);
        }
        self.exhibit = Some(Exhibit::Tree(tree));
        self
    }
}
