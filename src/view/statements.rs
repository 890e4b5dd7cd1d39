//! Draws a loop's statements in a column, with their dependences as arcs beside it. Arcs that go down are
//! on the left, and those that go up or come back on the right, so a cycle shows as a ring.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::order::Order;
use super::picture::Escaped;
use crate::trace::StatementGraph;

const PITCH: i32 = 54;
const HEIGHT: i32 = 28;
const LETTER: i32 = 8;
/// How much further an arc swings out for each statement that it passes.
const SWING: i32 = 16;
const LABEL_ROOM: i32 = 76;

pub fn drawing(graph: &StatementGraph) -> Order {
    let longest =
        graph.nodes.iter().map(|node| node.label.len() + node.text.chars().count() + 2).max();
    let width = longest.unwrap_or(0) as i32 * LETTER + 16;
    let mut arcs: BTreeMap<[usize; 2], (Vec<&str>, bool)> = BTreeMap::new();
    for arrow in &graph.arrows {
        let (kinds, is_assumed) = arcs.entry([arrow.from, arrow.to]).or_insert((Vec::new(), true));
        kinds.extend((!kinds.contains(&arrow.kind)).then_some(arrow.kind));
        *is_assumed &= arrow.is_assumed;
    }
    let reach = |[from, to]: [usize; 2]| 26 + SWING * from.abs_diff(to) as i32;
    let room = |goes_down: bool| {
        arcs.keys()
            .filter(|[from, to]| (from < to) == goes_down)
            .map(|&ends| reach(ends) + LABEL_ROOM)
            .max()
            .unwrap_or(2)
    };
    let (left, middle) = (room(true), |index: usize| index as i32 * PITCH + PITCH / 2);

    let mut svg = String::from("<g class=\"order statements\">");
    for (index, node) in graph.nodes.iter().enumerate() {
        let is_on_cycle =
            arcs.keys().any(|&[from, to]| to == index && graph.nodes[from].group == node.group);
        _ = write!(
            svg,
            "<rect class=\"statement{}\" x=\"{left}\" y=\"{}\" width=\"{width}\" height=\"{HEIGHT}\" rx=\"6\"/>\
             <text class=\"code\" x=\"{}\" y=\"{}\">{}: {}</text>",
            if is_on_cycle { " cyclic" } else { "" },
            middle(index) - HEIGHT / 2,
            left + width / 2,
            middle(index) + 4,
            node.label,
            Escaped(&node.text),
        );
    }
    for (&ends @ [from, to], (kinds, is_assumed)) in &arcs {
        let (x, outwards) = if from < to { (left, -1) } else { (left + width, 1) };
        let (start, end) = if from < to {
            (middle(from) + 7, middle(to) - 7)
        } else {
            (middle(from) - 7, middle(to) + 7)
        };
        let (far, neck) = (x + outwards * reach(ends), x + outwards * 8);
        _ = write!(
            svg,
            "<g class=\"arrow{}\"><path d=\"M{x} {start}C{far} {start} {far} {end} {neck} {end}\"/>\
             <path class=\"head\" d=\"M{x} {end}L{neck} {}V{}z\"/></g>\
             <text class=\"kinds {}\" x=\"{far}\" y=\"{}\">{}{}</text>",
            if *is_assumed { " assumed" } else { "" },
            end - 4,
            end + 4,
            if from < to { "left" } else { "right" },
            (start + end) / 2 + 4,
            kinds.join(", "),
            if *is_assumed { "?" } else { "" },
        );
    }
    Order {
        title: "Statements".into(),
        description: "The statements, with an arrow for each dependence. The table says the same.",
        size: [left + width + room(false), graph.nodes.len() as i32 * PITCH],
        svg: svg + "</g>",
    }
}
