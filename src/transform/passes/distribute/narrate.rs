//! What `distribute` tells the reader.

use crate::analysis::Loop;
use crate::analysis::statements::{Graph, MOST_STATEMENTS, Statement, Statements};
use crate::ir::{Block, Edge, Function};
use crate::trace::RefusalClass::{NoCandidate, TooCostly};
use crate::trace::{Caption, Exhibit, Mention, NewOrder, Phase, Refusal, Tone, joined};
use crate::transform::nest::legality::Words;
use crate::transform::nest::statement_graph::statement_graph;
use crate::transform::toolkit::Editor;

pub const GRAPH: Phase = Phase::new("find-cycles", "LLVM: InstPartitionContainer");
pub const CHAIN: Phase = Phase::new("chain-loops", "LLVM: InstPartitionContainer::cloneLoops");
pub const KEEP: Phase = Phase::new("keep-statements", "LLVM: InstPartition::removeUnusedInsts");

pub const GOAL: &str = "Distribution gives statements loops of their own, so that one with a recurrence no longer holds up the others.";
pub const RULE: &str =
    "In separate loops, all iterations of one statement come before any of the next.";
pub const ROWS: &str = "statements";
pub const WORDS: Words = Words {
    doing: "parting the statements",
    anyway: "part the statements anyway",
    done: "the statements were parted",
};

pub fn new_order() -> NewOrder {
    NewOrder {
        title: "Distributed".into(),
        description: "Each loop runs its rows to their end before the next begins.",
    }
}

pub fn several(
    editor: &Editor,
    id: Loop,
    statements: Option<Statements>,
) -> Result<Statements, Refusal> {
    let refusal = match statements {
        Some(statements) if statements.list.len() > 1 => return Ok(statements),
        Some(_) => Refusal::new(
            NoCandidate,
            "one-statement",
            "it has no two stores or results that could be parted",
        ),
        None => Refusal::new(
            TooCostly,
            "too-many-statements",
            format!("it has more than {MOST_STATEMENTS} statements"),
        ),
    };
    Err(refusal.at([editor.header(id)]))
}

fn labels(group: &[usize]) -> String {
    joined(&Vec::from_iter(group.iter().map(|&index| Statement::label(index))))
}

pub fn graph(
    function: &Function,
    statements: &Statements,
    graph: &Graph,
    groups: &[Vec<usize>],
) -> Caption {
    let plan = match groups {
        [_] => "Here all lie on one cycle.".into(),
        _ => format!(
            "Here that gives {} loops: {}.",
            groups.len(),
            Vec::from_iter(groups.iter().map(|group| labels(group))).join(", then ")
        ),
    };
    let text = format!(
        "An arrow says that one statement must see what another has done. Those on a cycle must share a loop, and the loops follow the arrows. {plan}"
    );
    Caption::new("Find the cycles", text)
        .showing(statements.list.iter().map(|statement| statement.root), Tone::Subject)
        .with_exhibit(Exhibit::Statements(statement_graph(function, statements, graph)))
}

pub fn chained(function: &Function, leave: Edge, header: Block) -> Caption {
    let text = format!(
        "When the copy ends, control goes on to the original at {}, which starts from the beginning again.",
        header.mention(function)
    );
    Caption::new("Run the copy first", text).showing([leave], Tone::Subject)
}

pub fn kept(function: &Function, header: Block, group: &[usize]) -> Caption {
    let text = format!(
        "The loop at {} keeps {}, its counter, and all that those are computed from. The rest goes.",
        header.mention(function),
        labels(group)
    );
    Caption::new(format!("Keep only {}", labels(group)), text).showing([header], Tone::Subject)
}

pub fn achieved(loops: usize) -> String {
    format!(
        "There are {loops} loops now. Each can be reordered or run in parallel by what its own statements allow."
    )
}
