//! Small regions go to `dagre`, which is thorough but too slow for large ones. Its answers are
//! remembered by shape, so a copy of a loop costs nothing.

use dagre::graph::Graph;
use dagre::{EdgeLabel, NodeLabel};

use super::arrange::Row;
use crate::ir::{Map, Set};
use crate::sort::Sort;

const MOST_NODES: usize = 12;

/// A number of nodes, and edges between them.
type Shape = (usize, Vec<(usize, usize)>);

#[derive(Default)]
pub struct SmallRegions {
    /// The middle of each node.
    layouts: Map<Shape, Vec<[f64; 2]>>,
}

impl SmallRegions {
    /// Improves on `ranks`, if the region is small, so that the edges are as short as can be.
    /// Node 0 is alone in the first row.
    pub fn shorten(&mut self, ranks: Vec<usize>, edges: &[(usize, usize)]) -> Vec<usize> {
        let count = ranks.len();
        if count > MOST_NODES {
            return ranks;
        }
        let orphans = (1..count).filter(|&node| edges.iter().all(|&(_, to)| to != node));
        let edges = Vec::from_iter(edges.iter().copied().chain(orphans.map(|node| (0, node))));
        if edges.iter().all(|&edge| is_taut(&ranks, &edges, edge)) {
            return ranks;
        }
        let middles = self.layout(count, edges);
        let mut ys: Vec<f64> = middles.iter().map(|[_, y]| *y).collect();
        ys.order_by(f64::total_cmp);
        ys.dedup();
        middles.iter().map(|[_, y]| ys.partition_point(|above| above < y)).collect()
    }

    fn layout(&mut self, count: usize, mut edges: Vec<(usize, usize)>) -> &[[f64; 2]] {
        let mut seen = Set::default();
        edges.retain(|&edge| seen.insert(edge));
        self.layouts.entry((count, edges)).or_insert_with_key(|(count, edges)| {
            let mut graph = Graph::new();
            for node in 0..*count {
                graph.set_node(
                    node.to_string(),
                    Some(NodeLabel { width: 1.0, height: 1.0, ..Default::default() }),
                );
            }
            for (from, to) in edges {
                graph.set_edge(from.to_string(), to.to_string(), Some(EdgeLabel::default()), None);
            }
            dagre::layout(&mut graph, None);
            let middle = |node: usize| {
                graph
                    .node(&node.to_string())
                    .and_then(|node_label| Some([node_label.x?, node_label.y?]))
            };
            (0..*count).map(|node| middle(node).unwrap_or_default()).collect()
        })
    }

    /// Takes `dagre`'s order, or its mirror image, if that has fewer crossings than `rows` have now
    /// and swaps no more successors.
    pub fn untangle(&mut self, rows: &mut Vec<Row>) {
        let count: usize = rows.iter().map(|row| row.slots.len()).sum();
        let hops: usize = rows.iter().map(|row| row.hops.len()).sum();
        if count > MOST_NODES || hops > 2 * MOST_NODES || tangles(rows).crossings == 0 {
            return;
        }
        let (mut edges, mut first) = (Vec::new(), 0);
        for row in rows.iter() {
            let next = first + row.slots.len();
            edges.extend(row.hops.iter().map(|&(from, to)| (first + from, next + to)));
            first = next;
        }
        let xs: Vec<f64> = self.layout(count, edges).iter().map(|[x, _]| *x).collect();
        for candidate in [1.0, -1.0].map(|direction| reordered(rows, &xs, direction)) {
            let (old, new) = (tangles(rows), tangles(&candidate));
            if new.crossings < old.crossings && new.swapped_successors <= old.swapped_successors {
                *rows = candidate;
            }
        }
    }
}

/// Whether a path that takes one row at a time joins the ends of an edge, which then cannot be shorter.
fn is_taut(ranks: &[usize], edges: &[(usize, usize)], (from, to): (usize, usize)) -> bool {
    let mut steps = edges
        .iter()
        .filter(|&&(source, target)| source == from && ranks[target] == ranks[from] + 1);
    from == to || steps.any(|&(_, next)| is_taut(ranks, edges, (next, to)))
}

/// `xs` holds a number per slot, row after row.
fn reordered(rows: &[Row], mut xs: &[f64], direction: f64) -> Vec<Row> {
    let mut rows = rows.to_vec();
    for rank in 0..rows.len() {
        let mut order: Vec<usize> = (0..rows[rank].slots.len()).collect();
        order.order_by(|&a, &b| (xs[a] * direction).total_cmp(&(xs[b] * direction)));
        xs = &xs[order.len()..];
        let moved =
            |place: &mut usize| *place = order.iter().position(|other| other == place).unwrap_or(0);
        rows[rank].slots = order.iter().map(|&old| rows[rank].slots[old]).collect();
        for (from, _) in rows[rank].hops.iter_mut() {
            moved(from);
        }
        rows[rank].hops.order_by_key(|&(from, _)| from);
        if let Some(above) = rank.checked_sub(1) {
            for (_, to) in rows[above].hops.iter_mut() {
                moved(to);
            }
        }
    }
    rows
}

#[derive(Default)]
struct Tangles {
    crossings: usize,
    swapped_successors: usize,
}

fn tangles(rows: &[Row]) -> Tangles {
    let mut tangles = Tangles::default();
    for Row { hops, .. } in rows {
        for (index, left) in hops.iter().enumerate() {
            for right in hops[index..].iter().filter(|right| right.1 < left.1) {
                tangles.crossings += 1;
                if right.0 == left.0 {
                    tangles.swapped_successors += 1;
                }
            }
        }
    }
    tangles
}
