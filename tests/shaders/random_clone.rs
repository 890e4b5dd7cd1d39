//! Random blocks and edges for `clone`, and the graph that they should give.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::shaders::listing::{Block, Listing, reachable};

type Edge<'a> = (&'a str, &'a str);

/// A label, and whether its copy is meant.
type Node<'a> = (&'a str, bool);

pub struct RandomClone<'a> {
    /// The function's blocks that can run, the entry first.
    function: Vec<&'a Block<'a>>,
    blocks: Vec<&'a str>,
    incoming: Vec<Edge<'a>>,
    original: Vec<Edge<'a>>,
    copy: Vec<Edge<'a>>,
}

impl<'a> RandomClone<'a> {
    /// Each edge fits its set, and at least one leads to the copy.
    pub fn new(listing: &'a Listing<'a>, rng: &mut Rng) -> Self {
        loop {
            let function = reachable(rng.choice(&listing.functions).unwrap());
            let blocks = random_blocks(&function, rng);
            let edges = function
                .iter()
                .flat_map(|block| block.successors.iter().map(|&to| (block.label, to)));
            let (inner, entering): (Vec<Edge>, Vec<Edge>) = edges
                .filter(|&(_, to)| blocks.contains(&to))
                .partition(|&(from, _)| blocks.contains(&from));
            let incoming = some_of(&entering, 60, rng);
            let [original, copy] = [(); 2].map(|()| some_of(&inner, 25, rng));
            if !incoming.is_empty() || !original.is_empty() {
                return Self { function, blocks, incoming, original, copy };
            }
        }
    }

    pub fn pipeline(&self) -> String {
        let mut text = format!("clone<blocks={}", self.blocks.join("+"));
        let sets =
            [("incoming", &self.incoming), ("original", &self.original), ("copy", &self.copy)];
        for (key, edges) in sets.iter().filter(|(_, edges)| !edges.is_empty()) {
            let edges = Vec::from_iter(edges.iter().map(|(from, to)| format!("{from}:{to}")));
            text += &format!(";{key}={}", edges.join("+"));
        }
        text + ">"
    }

    /// Whether each cycle of the result has one entry. If so, the graph can be folded into its entry
    /// by merging blocks into their only predecessors.
    pub fn is_reducible(&self) -> bool {
        let (entry, mut graph) = ((self.function[0].label, false), BTreeMap::new());
        let mut pending = vec![entry];
        while let Some(node) = pending.pop() {
            graph.entry(node).or_insert_with(|| {
                pending.extend(self.successors(node));
                self.successors(node)
            });
        }
        while let Some((node, predecessor)) = with_one_predecessor(&graph) {
            let onward = graph.remove(&node).unwrap();
            graph.get_mut(&predecessor).unwrap().extend(onward);
        }
        graph.len() == 1
    }

    fn successors(&self, (label, is_copy): Node<'a>) -> BTreeSet<Node<'a>> {
        let block = self.function.iter().find(|block| block.label == label).unwrap();
        let ends_in_copy = |edge: Edge| match is_copy {
            true => self.blocks.contains(&edge.1) && !self.copy.contains(&edge),
            false => self.incoming.contains(&edge) || self.original.contains(&edge),
        };
        block.successors.iter().map(|&to| (to, ends_in_copy((label, to)))).collect()
    }
}

fn with_one_predecessor<'a>(
    graph: &BTreeMap<Node<'a>, BTreeSet<Node<'a>>>,
) -> Option<(Node<'a>, Node<'a>)> {
    graph.keys().find_map(|node| {
        let mut sources =
            graph.iter().filter(|(from, onward)| *from != node && onward.contains(node));
        let first = *sources.next()?.0;
        sources.next().is_none().then_some((*node, first))
    })
}

/// A stretch of the listing, as neighbours have edges between them. One in three has holes.
fn random_blocks<'a>(function: &[&Block<'a>], rng: &mut Rng) -> Vec<&'a str> {
    let (start, longest) = (rng.usize(1..=function.len()), if rng.bool() { 4 } else { 24 });
    let stretch = function[start..].iter().take(rng.usize(1..=longest));
    let labels = Vec::from_iter(stretch.map(|block| block.label));
    some_of(&labels, if rng.u8(..3) == 0 { 60 } else { 100 }, rng)
}

fn some_of<T: Copy>(items: &[T], percent: u8, rng: &mut Rng) -> Vec<T> {
    items.iter().copied().filter(|_| rng.u8(..100) < percent).collect()
}
