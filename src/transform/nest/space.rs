//! What all pictures of an iteration space share: axes, arrows, and the list of dependences.

use crate::analysis::Loop;
use crate::analysis::dependence::*;
use crate::analysis::induction::View;
use crate::ir::{Inst, Orderings, Set};
use crate::sort::Sort;
use crate::trace::{Arrow, Axis, DependenceRow, Mention};
use crate::transform::toolkit::Editor;

/// The picture has a budget of its own, so that recording cannot change a verdict.
pub const BUDGET: Budget = Budget(40_000);

/// A cell holds so many iterations of each deeper loop, for so many such loops.
const DEEPER_TRIPS: i128 = 4;
const DEEPER_LOOPS: usize = 3;
pub const MOST_EXECUTIONS: usize = 2000;
/// More dependences than this are no help to a reader.
const MOST_LISTED: usize = 12;

/// One access in one iteration.
pub struct Execution {
    pub inst: Inst,
    pub cell: usize,
    pub footprint: Footprint,
}

/// With no dependence for any values, only those that bound the grid are worth naming.
pub fn assumed(sample: &Sample, dependences: &[DependenceRow]) -> Vec<String> {
    let inputs = sample.inputs.iter().filter(|input| input.is_bound || !dependences.is_empty());
    inputs.map(|input| format!("{} = {}", input.name, input.number)).collect()
}

/// The counters of each iteration that a cell stands for, of an access within `depth` loops.
pub fn iterations_in(fixed: &[i128], depth: usize) -> impl Iterator<Item = Vec<i128>> {
    let free = depth.saturating_sub(fixed.len()).min(DEEPER_LOOPS);
    (0..DEEPER_TRIPS.pow(free as u32)).map(move |choice| {
        let digits = (0..).map(|place| choice / DEEPER_TRIPS.pow(place.min(40)) % DEEPER_TRIPS);
        fixed.iter().copied().chain(digits).take(depth).collect()
    })
}

/// `is_reversed` is told two places in `executions`, which are in the original order.
pub fn arrows(
    editor: &Editor,
    nest: &mut Nest,
    executions: &[Execution],
    is_reversed: impl Fn(usize, usize) -> bool,
) -> Vec<Arrow> {
    let (conflicting, mut arrows) = (Set::from_iter(nest.conflicting_pairs()), Vec::new());
    for (position, later) in executions.iter().enumerate() {
        let before = executions[..position].iter().enumerate().rev();
        for (at, earlier) in
            before.filter(|(_, earlier)| earlier.footprint.overlaps(&later.footprint))
        {
            let kind = Kind::between(editor.function, earlier.inst, later.inst);
            let arrow = Arrow {
                from: earlier.cell,
                to: later.cell,
                kind: kind.name(),
                is_reversed: is_reversed(at, position),
            };
            if arrow.from != arrow.to
                && conflicting.contains(&[earlier.inst, later.inst])
                && !arrows.contains(&arrow)
            {
                arrows.push(arrow);
            }
            // What came before the last write is ordered by way of that write.
            if kind != Kind::Anti {
                break;
            }
        }
    }
    arrows
}

pub fn axis(editor: &Editor, id: Loop) -> Axis {
    let (function, header, mut induction) =
        (&*editor.function, editor.header(id), editor.induction(id));
    let by_counter =
        induction.main_counter(id).filter(|_| function.is_from_c()).and_then(|counter| {
            let value = induction.at(counter, View::Wrapping, header);
            let (first, step) = induction.affine(id, &value)?;
            Some(Axis {
                meaning: format!("values of {}", counter.mention(function)),
                first: first.as_constant()?.try_into().ok()?,
                step: step.as_constant()?.try_into().ok()?,
                names: Vec::new(),
            })
        });
    let meaning = format!("iterations of {}", header.mention(function));
    by_counter.unwrap_or(Axis { meaning, first: 0, step: 1, names: Vec::new() })
}

/// The dependences that some loop of the nest carries, the harmful ones first.
pub fn dependence_rows(
    editor: &Editor,
    nest: &mut Nest,
    order: &dyn Reordering,
    gravest: Option<&Hazard>,
) -> Vec<DependenceRow> {
    let mut rows = Vec::new();
    for pair in nest.conflicting_pairs().into_iter().take(4 * MOST_LISTED) {
        // What is assumed at one level is assumed at all, so the outermost will do.
        let levels = if nest.is_understood(pair) { nest.common_depth(pair) } else { 1 };
        for carrier in 0..levels {
            let Some(dependence) = nest.carried_by(pair, carrier) else { continue };
            let is_harmful = gravest.is_some_and(|gravest| {
                let at_level = AtLevel(order, carrier);
                gravest.accesses() == pair && levels == 1 || nest.may_swap(&at_level, pair)
            });
            rows.push(DependenceRow {
                source: dependence.source.mention(editor.function),
                sink: dependence.sink.mention(editor.function),
                kind: dependence.kind.name(),
                vector: dependence.vector.iter().map(spell).collect(),
                is_assumed: dependence.is_assumed,
                is_harmful,
            });
        }
    }
    rows.order_by_key(|row| !row.is_harmful);
    rows.truncate(MOST_LISTED);
    rows
}

pub fn spell(&Component { directions, distance }: &Component) -> String {
    if let Some(distance) = distance {
        return distance.to_string().replace('-', "−");
    }
    let signs = [
        (Orderings::LESS, "<"),
        (Orderings::LESS | Orderings::EQUAL, "≤"),
        (Orderings::EQUAL, "0"),
        (Orderings::GREATER, ">"),
        (Orderings::GREATER | Orderings::EQUAL, "≥"),
    ];
    signs
        .into_iter()
        .find(|&(meaning, _)| meaning == directions)
        .map_or("*", |(_, sign)| sign)
        .into()
}

/// An order, as it bears on the dependences that one loop carries.
struct AtLevel<'a>(&'a dyn Reordering, usize);

impl Reordering for AtLevel<'_> {
    fn swaps(&self, pair: &Pair) -> Formula {
        let Self(order, level) = *self;
        let differs = Formula::unequal(&FIRST.counter(level), &SECOND.counter(level));
        Formula::all([order.swaps(pair), pair.agree_at(0..level), differs])
    }
}
