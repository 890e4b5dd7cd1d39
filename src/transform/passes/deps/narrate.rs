//! What `deps` tells the reader.

use super::survey::{Survey, SurveyedDependence};
use crate::ir::Block;
use crate::trace::{
    Caption, Exhibit, Phase, Refusal, RefusalClass, Space, StatementGraph, Table, counted, joined,
};

const UPSTREAM: &str = "LLVM: DependenceInfo::depends";
pub const LIST: Phase = Phase::new("list-dependences", UPSTREAM);
pub const SPACE: Phase = Phase::new("iteration-space", UPSTREAM);
pub const GRAPH: Phase = Phase::new("statement-graph", "LLVM: DataDependenceGraph");
pub const STRIDES: Phase = Phase::new("strides", "LLVM: CacheCost");
pub const VERDICT: Phase = Phase::new("independence", "LLVM: LoopAccessInfo");

pub const ONLY_SHOWS: &str = "It changes no code, but its steps show the dependences.";
/// More rows than this are no help to a reader.
const MOST_LISTED: usize = 40;

pub const CAN_BE_LISTED: &str = "The nest's dependences are few enough to be listed.";

pub fn too_many(header: Block, limit: usize, things: &str) -> Refusal {
    let message = format!("it has more {things} than the limit of {limit}");
    Refusal::new(RefusalClass::TooCostly, "too-many-dependences", message).at([header])
}

fn name_of<'a>(survey: &'a Survey, header: &'a str) -> &'a str {
    survey.loops.iter().find(|own| own.header == header).map_or(header, |own| &own.name)
}

impl SurveyedDependence {
    /// `(1, −1)`, with a direction wherever the distance varies.
    pub fn vector(&self) -> String {
        let component = |(direction, distance): (&&str, &Option<i64>)| {
            distance
                .map_or(direction.to_string(), |distance| distance.to_string().replace('-', "−"))
        };
        format!(
            "({})",
            Vec::from_iter(self.direction.iter().zip(&self.distance).map(component)).join(", ")
        )
    }

    /// What shows it, or why nothing does.
    pub fn evidence(&self) -> String {
        match (self.reduction, &self.unknown, &self.example) {
            (_, Some(unknown), _) => format!("not ruled out: {unknown}"),
            (Some(name), ..) => format!("a reduction: {name}"),
            (.., example) => example.clone().unwrap_or_default(),
        }
    }
}

pub fn listed_dependences(survey: &Survey) -> Caption {
    let rule = "Two accesses to one cell must keep their order if one of them writes: flow is a read of what was written, anti a write over what was read, and output a second write.";
    if survey.dependences.is_empty() {
        return Caption::new("List the dependences", format!("{rule} Here there are no such two."));
    }
    let row = |own: &SurveyedDependence| {
        let carrier = own
            .carried_by
            .as_ref()
            .map_or("no loop".into(), |header| format!("`{}`", name_of(survey, header)));
        vec![
            format!("{}: `{}` → `{}`, {}", own.kind, own.from, own.to, own.evidence()),
            format!("`{}`", own.vector()),
            carrier,
        ]
    };
    let rows = survey.dependences.iter().take(MOST_LISTED).map(row);
    let mut table = Table::new("Dependences".into(), &["Dependence", "Vector", "Carried by"], rows);
    if survey.dependences.len() > MOST_LISTED {
        table.note = format!("These are the first {MOST_LISTED} of {}.", survey.dependences.len());
    }
    let text = format!(
        "{rule} A vector tells how many steps each counter takes from the first to the second. The outermost loop that takes one carries the dependence."
    );
    Caption::new(format!("List {}", counted(survey.dependences.len(), "dependence")), text)
        .with_exhibit(Exhibit::Table(table))
}

pub fn space(space: Space) -> Caption {
    let text = "Each circle is one iteration, and each arrow a dependence between two. Any order is right in which every arrow's tail runs before its head.";
    Caption::new("Draw the iterations", text).with_exhibit(Exhibit::Iterations(space.into()))
}

pub fn graph(graph: StatementGraph) -> Caption {
    let is_on_cycle = |index: usize| {
        graph.arrows.iter().any(|arrow| {
            arrow.to == index && graph.nodes[arrow.from].group == graph.nodes[index].group
        })
    };
    let cyclic = Vec::from_iter(
        (0..graph.nodes.len())
            .filter(|&index| is_on_cycle(index))
            .map(|index| graph.nodes[index].label.clone()),
    );
    let finding = if cyclic.is_empty() {
        "Here there is none.".into()
    } else {
        format!("Here that holds for {}.", joined(&cyclic))
    };
    let text = format!(
        "A statement on a cycle depends on an earlier run of itself. That is a recurrence, and `distribute` cannot break it. {finding}"
    );
    Caption::new("Find the cycles", text).with_exhibit(Exhibit::Statements(graph))
}

pub fn strides(survey: &Survey) -> Caption {
    let headings = Vec::from_iter(
        ["Access"].into_iter().chain(survey.loops.iter().map(|own| own.name.as_str())),
    );
    let rows = survey.accesses.iter().take(MOST_LISTED).map(|access| {
        let strides = survey.loops.iter().map(|own| {
            let stride = access.strides.iter().find(|stride| stride.header == own.header);
            stride.map_or(String::new(), |stride| stride.stride.clone().unwrap_or("varies".into()))
        });
        let verb = if access.writes { "write" } else { "read" };
        [format!("{verb} `{}`", access.access)].into_iter().chain(strides).collect()
    });
    let text = "A stride is how many cells an access moves on in one iteration of a loop. A cache fetches neighbours together, so it serves a nest best if the innermost loop has strides of 0 and 1.";
    Caption::new("Measure the strides", text).with_exhibit(Exhibit::Table(Table::new(
        "Strides".into(),
        &headings,
        rows,
    )))
}

pub fn verdict(survey: &Survey) -> Caption {
    let rows = survey.loops.iter().map(|own| {
        vec![
            format!("`{}`", own.name),
            own.why.as_ref().map_or("✓ yes".into(), |why| format!("✗ no: {why}")),
        ]
    });
    let free = Vec::from_iter(
        survey.loops.iter().filter(|own| own.is_independent).map(|own| format!("`{}`", own.name)),
    );
    let finding = if free.is_empty() {
        "Here no loop is such.".into()
    } else {
        format!("Here that holds for {}.", joined(&free))
    };
    let text = format!(
        "The iterations of a loop that carries no dependence may run in any order, or all at once. {finding}"
    );
    let table = Table::new("Independent iterations".into(), &["Loop", "Independent?"], rows);
    Caption::new("Which loops are parallel?", text).with_exhibit(Exhibit::Table(table))
}
