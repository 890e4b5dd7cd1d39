//! The graph of a loop's statements, as an exhibit.

use crate::analysis::statements::{Graph, Statement, Statements};
use crate::ir::{Function, Opcode};
use crate::notation::Notation;
use crate::trace::{Mention, StatementArrow, StatementGraph, StatementNode};

pub fn statement_graph(
    function: &Function,
    statements: &Statements,
    graph: &Graph,
) -> StatementGraph {
    let cycles = graph.cycles();
    let node = |(index, statement): (usize, &Statement)| StatementNode {
        label: Statement::label(index),
        text: match function[statement.root].opcode {
            Opcode::Store => {
                format!("{} = …", Notation::new(function, None).accessed(statement.root))
            }
            _ => format!("{} = …", statement.root.bare(function)),
        },
        group: cycles.iter().position(|cycle| cycle.contains(&index)).unwrap_or(0),
    };
    let arrows = graph.arrows.iter().map(|arrow| StatementArrow {
        from: arrow.from,
        to: arrow.to,
        kind: arrow.kind.name(),
        is_carried: arrow.is_carried,
        is_assumed: arrow.is_assumed,
    });
    StatementGraph {
        nodes: statements.list.iter().enumerate().map(node).collect(),
        arrows: arrows.collect(),
    }
}
