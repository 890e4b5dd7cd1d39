//! Looks for a way to wrap a graph so that it fits a room.

use super::{Arranger, Graph, Layout, Rect, Wrap, layout};

/// How tall the outermost loops and copies may be, in hundredths of the room. One that is kept low leaves space
/// above and below it, and may spare the function a column.
const SHARES: [i32; 6] = [93, 86, 76, 66, 54, 42];
/// What a region needs around one that it holds.
const FRAME: i32 = 48;
/// No region is wrapped to be lower than this.
const LEAST_HEIGHT: i32 = 130;
/// Wires and gaps take at least so much beside each node, and below it.
const SURROUNDINGS: [i32; 2] = [24, 16];
/// No layout fills more of its room, in hundredths.
const FULLEST: i64 = 75;

/// Strays make for a narrow picture, but one with long detours.
pub fn fit(graph: &Graph, room: [i32; 2], arranger: &mut Arranger) -> Option<Layout> {
    if is_hopeless(graph, room) {
        return None;
    }
    [false, true].into_iter().find_map(|allows_strays| best(graph, room, allows_strays, arranger))
}

/// Of the layouts that fit, the one with the fewest columns, and then with the most room to spare.
fn best(
    graph: &Graph,
    room: [i32; 2],
    allows_strays: bool,
    arranger: &mut Arranger,
) -> Option<Layout> {
    let mut fitting: Option<Layout> = None;
    for share in SHARES {
        let mut limits = vec![room[1]];
        for region in &graph.regions[1..] {
            let around = region.parent.filter(|&parent| parent > 0).map(|parent| limits[parent]);
            let limit = around.map_or(room[1] * share / 100, |limit| limit - FRAME);
            limits.push(limit.max(LEAST_HEIGHT));
        }
        let tried = layout(graph, Wrap::Within { limits: &limits, allows_strays }, arranger);
        let is_plain = tried.cuts.iter().all(|&(region, _)| region == 0);
        let cost = |layout: &Layout| (layout.cuts.len(), overflow(graph, layout, room));
        let is_better = fitting.as_ref().is_none_or(|best| cost(&tried) < cost(best));
        if is_better && overflow(graph, &tried, room) <= 1.0 {
            fitting = Some(tried);
            // Lower limits could only cut through loops that are whole now.
            if is_plain {
                break;
            }
        }
    }
    fitting
}

/// How many times too large for the room the part of a layout that matters is.
pub fn overflow(graph: &Graph, layout: &Layout, [width, height]: [i32; 2]) -> f64 {
    let mut needed = layout.regions[0];
    if graph.nodes.iter().any(|node| !node.matters) {
        let rects = graph.nodes.iter().zip(&layout.nodes).filter(|(node, _)| node.matters);
        needed = rects.map(|(_, &rect)| rect).reduce(Rect::union).unwrap_or(needed);
    }
    f64::max(
        f64::from(needed.width) / f64::from(width),
        f64::from(needed.height) / f64::from(height),
    )
}

fn is_hopeless(graph: &Graph, [width, height]: [i32; 2]) -> bool {
    let mut area = 0;
    for node in graph.nodes.iter().filter(|node| node.matters) {
        if node.width > width || node.height > height {
            return true;
        }
        area += i64::from(node.width + SURROUNDINGS[0]) * i64::from(node.height + SURROUNDINGS[1]);
    }
    100 * area > FULLEST * i64::from(width) * i64::from(height)
}
