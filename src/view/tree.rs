//! Draws a dominator tree. Each subtree gets the width that it needs, and its root stands over the middle of that.

use std::fmt::Write;

use super::card::text_width;
use super::order::Order;
use super::picture::Escaped;
use super::svg::tone_class;
use crate::trace::{DominatorNode, DominatorTree};

const LINE: i32 = 16;
const GAP: i32 = 8;
const LEVEL_GAP: i32 = 14;

fn lines_of(node: &DominatorNode) -> Vec<String> {
    let frontier = node.frontier.iter().flatten().map(|name| format!("→ {name}"));
    [node.name.clone()].into_iter().chain(frontier).collect()
}

fn width_of(lines: &[String]) -> i32 {
    text_width(lines.iter().map(|line| line.chars().count()).max().unwrap_or(0)) + 12
}

pub fn drawing(DominatorTree { nodes, stacks }: &DominatorTree) -> Order {
    let lines = Vec::from_iter(nodes.iter().map(lines_of));
    let parent = |index: usize| (0..index).rfind(|&above| nodes[above].depth < nodes[index].depth);
    // From the leaves up: the width of each subtree, and that of its children together.
    let (mut spans, mut below) = (vec![0; nodes.len()], vec![0; nodes.len()]);
    for index in (0..nodes.len()).rev() {
        spans[index] = below[index].max(width_of(&lines[index]) + GAP);
        parent(index).into_iter().for_each(|above| below[above] += spans[index]);
    }
    let (mut svg, mut height) = (String::from("<g class=\"tree\">"), 0);
    // For each node: the middle of its lower side, and where its next child begins.
    let mut placed: Vec<([i32; 2], i32)> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let (left, top) = parent(index).map_or((0, 2), |above| {
            placed[above].1 += spans[index];
            (placed[above].1 - spans[index], placed[above].0[1] + LEVEL_GAP)
        });
        let (middle, width, tall) = (
            left + spans[index] / 2,
            width_of(&lines[index]),
            lines[index].len() as i32 * LINE + 4,
        );
        if let Some([x, y]) = parent(index).map(|above| placed[above].0) {
            _ = write!(svg, "<path class=\"branch\" d=\"M{x} {y}L{middle} {top}\"/>");
        }
        let opening = format!(
            "class=\"block{}\" data-name=\"{}\"",
            tone_class(node.tone.as_ref()),
            Escaped(&node.name)
        );
        svg += &boxed(&opening, &lines[index], [middle - width / 2, top]);
        placed.push(([middle, top + tall], left + (spans[index] - below[index]) / 2));
        height = height.max(top + tall + 2);
    }

    let (mut right, top) = (GAP / 2, height + LEVEL_GAP);
    for (variable, values) in stacks {
        let lines =
            Vec::from_iter([variable.clone()].into_iter().chain(values.iter().rev().cloned()));
        svg += &boxed("class=\"block stack\"", &lines, [right, top]);
        right += width_of(&lines) + GAP;
        height = height.max(top + lines.len() as i32 * LINE + 6);
    }
    let shows_frontiers = nodes.iter().any(|node| node.frontier.is_some());
    Order {
        title: match (stacks.is_empty(), shows_frontiers) {
            (false, _) => "Below it, each variable’s stack, the top first",
            (true, true) => "Each → is a block in the frontier",
            (true, false) => "Each block stands under its nearest dominator",
        }
        .into(),
        description: "The dominator tree. Each block stands under its immediate dominator.",
        size: [spans[0].max(right), height],
        svg: svg + "</g>",
    }
}

/// The first line is its title.
fn boxed(attributes: &str, lines: &[String], [x, y]: [i32; 2]) -> String {
    let (width, height) = (width_of(lines), lines.len() as i32 * LINE + 4);
    let mut svg = format!(
        "<g {attributes} transform=\"translate({x} {y})\"><rect class=\"box\" width=\"{width}\" height=\"{height}\" rx=\"4\"/>"
    );
    for (line, baseline) in lines.iter().zip((14..).step_by(LINE as usize)) {
        let class = if baseline == 14 { " class=\"name\"" } else { "" };
        _ = write!(svg, "<text{class} x=\"6\" y=\"{baseline}\">{}</text>", Escaped(line));
    }
    svg + "</g>"
}
