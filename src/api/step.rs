//! The `step` operation: all that is known about one step, beyond its picture.

use std::ops::Range;

use serde::Serialize;

use super::recording::{Moment, Recording, Visit};
use super::reply::loop_forest;
use super::request::{Section, StepRequest};
use super::results::PlaceInfo;
use crate::analysis::{Analyses, Frontiers, irreducible_cycles};
use crate::error::Result;
use crate::ir::{Block, Edit, Function, Language, Map, Mark, Replica};
use crate::quiz::{Question, questions};
use crate::trace::{DominatorTree, Phase, TreeNode, invariants};
use crate::view::{DiffLine, Order, diff, plain_text};

/// A section that was not asked for is null.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StepReply {
    edits: Option<Vec<EditInfo>>,
    /// One per copy that this pass has made of this loop so far.
    maps: Option<Vec<CopyMap>>,
    invariants: Option<Vec<InvariantInfo>>,
    diff: Option<Vec<DiffLine>>,
    trees: Option<Trees>,
    /// Only for a pass of another compiler.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) replayed: Option<super::replay::Replayed>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EditInfo {
    kind: &'static str,
    /// The block or instruction as it is after the edit, or was before its removal.
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CopyMap {
    tag: String,
    blocks: Vec<MapEntry>,
    values: Vec<MapEntry>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapEntry {
    original: String,
    copy: String,
    /// The copy has been folded away since.
    removed: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InvariantInfo {
    id: &'static str,
    statement: &'static str,
    holds: bool,
    breaches: Vec<BreachInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BreachInfo {
    message: String,
    place: Option<PlaceInfo>,
}

/// Analysed afresh, for the graph as it is at this step.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trees {
    dominators: Vec<TreeNode>,
    /// For each of those, its dominance frontier.
    frontiers: Vec<Vec<String>>,
    /// The dominator tree, unless it is too large to draw.
    drawing: Option<Order>,
    loops: Vec<TreeNode>,
    /// The blocks of each irreducible cycle.
    irreducible: Vec<Vec<String>>,
}

pub fn describe(
    recording: &mut Recording,
    step: usize,
    request: &StepRequest,
) -> Result<StepReply> {
    let moment = Moment { step: Some(step), part: request.part, ..Moment::default() };
    let Visit { function, language, frame, input, .. } = recording.visit(moment)?;
    let (run, index) = frame.step.expect("a numbered step belongs to a run");
    let wants = |section| request.include.as_ref().is_none_or(|wanted| wanted.contains(&section));
    let Range { start, end } = frame.edits;
    let compared = if request.diff_from_input == Some(true) { input } else { start };
    Ok(StepReply {
        edits: wants(Section::Edits).then(|| edits(function, language, start..end)),
        maps: wants(Section::Maps).then(|| maps(function, run.steps[0].edits.start..end)),
        invariants: wants(Section::Invariants)
            .then(|| invariant_infos(function, language, run.steps[index].phase)),
        diff: wants(Section::Diff).then(|| diff(function, language, compared..end)),
        trees: wants(Section::Trees).then(|| trees(function)),
        replayed: None,
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QuestionsReply {
    pub questions: Vec<Question>,
}

pub fn ask(recording: &mut Recording, step: usize) -> Result<QuestionsReply> {
    let Visit { function, language, frame, layout, .. } =
        recording.visit(Moment { step: Some(step), ..Moment::default() })?;
    let (run, index) = frame.step.expect("a numbered step belongs to a run");
    Ok(QuestionsReply {
        questions: questions(function, (language, layout), run, &run.steps[index], step + 1),
    })
}

/// Replays the span, so that each edit is shown as it was made.
fn edits(function: &mut Function, language: &dyn Language, span: Range<Mark>) -> Vec<EditInfo> {
    function.seek(span.start);
    let edits = function.edits(span).to_vec();
    let describe = |edit: Edit| {
        function.seek(function.mark().next());
        let name = |block: Block| language.spell_block(function, block);
        let text = |inst| plain_text(function, language, inst);
        let (kind, text) = match edit {
            Edit::InsertBlock { block, .. } => ("insert-block", name(block)),
            Edit::RemoveBlock { block, .. } => ("remove-block", name(block)),
            Edit::InsertInst { inst, .. } => ("insert-instruction", text(inst)),
            Edit::RemoveInst { inst, .. } => ("remove-instruction", text(inst)),
            Edit::InsertOperand { inst, .. } => ("insert-operand", text(inst)),
            Edit::RemoveOperand { inst, .. } => ("remove-operand", text(inst)),
            Edit::SetOperand { inst, .. } => ("set-operand", text(inst)),
            Edit::SetFlags { inst, .. } => ("set-flags", text(inst)),
            Edit::Retarget { edge, old, new } => (
                "retarget-edge",
                format!("{} → {} (was {})", name(function[edge].from), name(new), name(old)),
            ),
        };
        EditInfo { kind, text }
    };
    edits.into_iter().map(describe).collect()
}

fn maps(function: &Function, span: Range<Mark>) -> Vec<CopyMap> {
    let mut maps: Map<Replica, CopyMap> = Map::default();
    let empty = |&replica: &Replica| CopyMap {
        tag: function[replica].tag.to_string(),
        blocks: Vec::new(),
        values: Vec::new(),
    };
    for edit in function.edits(span) {
        if let Edit::InsertBlock { block, .. } = *edit
            && let Some(origin) = function[block].origin
        {
            let (original, copy) =
                (function[origin.original].name.to_string(), function[block].name.to_string());
            let entry = MapEntry { original, copy, removed: !function[block].is_attached };
            maps.entry(origin.replica).or_insert_with_key(empty).blocks.push(entry);
        } else if let Edit::InsertInst { inst, .. } = *edit
            && let Some(value) = function[inst].result.expand()
            && let Some(origin) = function[value].origin
        {
            let (original, copy) =
                (function[origin.original].name.to_string(), function[value].name.to_string());
            let entry = MapEntry { original, copy, removed: function[inst].block.is_none() };
            maps.entry(origin.replica).or_insert_with_key(empty).values.push(entry);
        }
    }
    function.replicas().filter_map(|replica| maps.remove(&replica)).collect()
}

fn invariant_infos(
    function: &Function,
    language: &dyn Language,
    phase: &Phase,
) -> Vec<InvariantInfo> {
    let infos = invariants(function, language, phase).into_iter().map(|state| InvariantInfo {
        id: state.id,
        statement: state.statement,
        holds: state.breaches.is_empty(),
        breaches: Vec::from_iter(state.breaches.into_iter().map(|breach| BreachInfo {
            message: breach.message,
            place: breach.place.map(|place| PlaceInfo::new(function, place)),
        })),
    });
    infos.collect()
}

fn trees(function: &Function) -> Trees {
    let analyses = Analyses::compute(function);
    let tree = Frontiers::new(function);
    let node =
        |&(block, depth): &(Block, u32)| TreeNode { name: function[block].name.to_string(), depth };
    let names = |blocks: Vec<Block>| {
        blocks.into_iter().map(|block| function[block].name.to_string()).collect()
    };
    let irreducible =
        irreducible_cycles(function).into_iter().map(|cycle| names(cycle.blocks)).collect();
    Trees {
        dominators: tree.preorder.iter().map(node).collect(),
        frontiers: tree.blocks().map(|block| names(tree.of(block).to_vec())).collect(),
        drawing: DominatorTree::new(function, &tree, false)
            .as_ref()
            .map(crate::view::tree::drawing),
        loops: loop_forest(function, &analyses),
        irreducible,
    }
}
