//! A function's graph in Graphviz's DOT language.

use std::fmt::Write;

use super::Detail;
use super::card::{Card, port_label};
use super::changes::Changes;
use super::line::Speller;
use crate::ir::{Function, Printer};

pub fn dot(function: &Function, printer: &dyn Printer, detail: Detail) -> String {
    let speller = Speller { function, printer, changes: &Changes::default() };
    let mut dot = format!("digraph \"{}\" {{\n", escaped(&function.name.to_string()));
    dot += "  node [shape=box, fontname=monospace];\n";
    for block in function.blocks() {
        let card = Card::of_block(&speller, block, detail.in_function(function));
        _ = write!(dot, "  {block} [label=\"{}:", escaped(&function[block].name.to_string()));
        for badge in card.badges.iter() {
            _ = write!(dot, " ({})", escaped(&badge.text));
        }
        dot += "\\l";
        for line in &card.lines {
            for span in line.spans.iter() {
                dot += &escaped(&span.text);
            }
            dot += "\\l";
        }
        dot += "\"];\n";
        for (index, target) in function.successors(block).enumerate() {
            _ = match port_label(function, printer, block, index) {
                label if label.is_empty() => writeln!(dot, "  {block} -> {target};"),
                label => writeln!(dot, "  {block} -> {target} [label=\"{}\"];", escaped(&label)),
            };
        }
    }
    dot + "}\n"
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
