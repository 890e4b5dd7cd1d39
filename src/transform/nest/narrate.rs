//! What all the passes that reorder iterations tell the reader.

use super::band::Band;
use super::expr::Expr;
use super::for_loop::Range;
use super::legality::Remedy;
use super::reduction::Reduction;
use crate::analysis::dependence::{Hazard, Witness, WitnessedAccess};
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{Block, Edge, Effects, Function, Inst, Value};
use crate::trace::RefusalClass::{Illegal, NoCandidate, Unproven, Unsupported};
use crate::trace::{
    Caption, Chapter, Exhibit, Mention, Phase, Refusal, Space, Tone, joined, listed,
};
use crate::transform::toolkit::Editor;

const fn preparing(id: &'static str, upstream: &'static str) -> Phase {
    Phase::new(id, upstream).in_chapter(Chapter::Prepare)
}

pub const TEST_AT_TOP: Phase = preparing("test-at-top", "the inverse of LLVM's LoopRotate");
pub const ENTER_ALWAYS: Phase = preparing("enter-always", "LLVM: Loop::getLoopGuardBranch");
pub const DERIVE_COUNTERS: Phase = preparing("derive-counters", "LLVM: SCEVExpander");
pub const READ_RANGES: Phase = Phase::new("read-ranges", "LLVM: Loop::getBounds");
pub const REDUCTIONS: Phase = Phase::new("loosen-reductions", "LLVM: RecurrenceDescriptor");
pub const DEPENDENCES: Phase = Phase::new("check-dependences", "LLVM: DependenceInfo::depends");
pub const SINK: Phase = Phase::new("sink", "LLVM: LoopInterchangeTransform::transform");

pub const ARE_FOR_LOOPS: &str = "Each loop counts through a range, and has no other way out.";
pub const IS_PERFECT: &str = "All the work is in the inner loop.";
pub const HAVE_NEW_BOUNDS: &str = "The new bounds can be worked out.";
pub const WHY_SIZES_ARE_TESTED: &str = "The new bounds could overflow for huge sizes, and there is no wider type. So a test will leave such sizes to a copy of the nest, which stays as it is.";

// Refusals.

pub fn several_inner_loops(header: Block) -> Refusal {
    let refusal = Refusal::new(
        Unsupported,
        "imperfect-nest",
        "there are several loops directly inside this one",
    );
    Remedy::new("distribute", "give each an outer loop of its own").added_to(refusal.at([header]))
}

pub fn side_exit(function: &Function, edge: Edge) -> Refusal {
    let message =
        format!("{} leaves the loop before its counter has run out", edge.mention(function));
    Refusal::new(Unsupported, "side-exit", message).at([edge])
}

pub fn not_a_for_loop(function: &Function, header: Block) -> Refusal {
    let message = format!(
        "the loop at {} does not begin each iteration by testing an integer that nears its bound by a constant step",
        header.mention(function)
    );
    Refusal::new(Unsupported, "not-a-for-loop", message).at([header])
}

pub fn bounds_not_affine(function: &Function, header: Block) -> Refusal {
    let message = format!(
        "a bound of the loop at {} changes within the nest, but not as a sum of multiples of its counters",
        header.mention(function)
    );
    Refusal::new(Unsupported, "bounds-not-affine", message).at([header])
}

pub fn not_convex(header: Block) -> Refusal {
    let message = "its iterations do not form a shape that bounds and a stride could describe in the new order";
    Refusal::new(Unsupported, "bounds-not-affine", message).at([header])
}

pub fn no_room(header: Block) -> Refusal {
    let message = "a counter comes too close to the end of its type, or wraps around";
    Refusal::new(Unsupported, "may-overflow", message).at([header])
}

pub fn imperfect(editor: &Editor, inst: Inst) -> Refusal {
    let function = &*editor.function;
    let what = match function[inst].opcode.is_terminator() || function[inst].opcode.is_merge() {
        true => format!("the branch in {}", function.block_of(inst).mention(function)),
        false => inst.mention(function),
    };
    let message =
        format!("{what} lies between the two loops, and runs once for each outer iteration");
    let refusal = Refusal::new(Unsupported, "imperfect-nest", message).at([inst]);
    match function[inst].effects.intersects(Effects::READS | Effects::WRITES) {
        true => Remedy::new("distribute", "give it a loop of its own").added_to(refusal),
        false => refusal,
    }
}

pub fn value_between(function: &Function, phi: Inst) -> Refusal {
    let message = format!(
        "{} is set or used between the two loops; it would take a cell for each outer iteration",
        phi.mention(function)
    );
    Refusal::new(Unsupported, "imperfect-nest", message).at([phi])
}

pub fn recurrence(function: &Function, phi: Inst) -> Refusal {
    let message = format!(
        "each iteration gets {} from the one before, and that is no mere reduction",
        phi.mention(function)
    );
    Refusal::new(Unproven, "carried-value", message).at([phi])
}

pub fn float_reduction(function: &Function, phi: Inst, name: &str) -> Refusal {
    let message = format!(
        "{} would get its terms in another order{}",
        phi.mention(function),
        why_floats_keep_their_order(name)
    );
    Refusal::new(Unproven, "float-reduction", message).at([phi])
}

pub fn why_floats_keep_their_order(name: &str) -> String {
    format!(". A floating-point {name} is rounded at each step, so only fast-math allows that")
}

pub fn no_inner_loop(header: Block) -> Refusal {
    Refusal::new(NoCandidate, "no-inner-loop", "there is no loop inside this one").at([header])
}

pub fn ordered_effect(editor: &Editor, inst: Inst) -> Refusal {
    let message = format!(
        "{} may have an effect that depends on the order of the iterations",
        editor.describe(inst)
    );
    Refusal::new(Unproven, "ordered-effect", message).at([inst])
}

pub fn may_not_end(function: &Function, header: Block) -> Refusal {
    let message =
        format!("the loop at {} has no trip count that shows it to end", header.mention(function));
    Refusal::new(Unproven, "unknown-trip-count", message).at([header])
}

pub fn dependence_refusal(function: &Function, hazard: &Hazard, doing: &str) -> Refusal {
    let [first, second] = hazard.accesses();
    let both = if first == second {
        format!("two runs of {}", first.mention(function))
    } else {
        format!("{} and {}", first.mention(function), second.mention(function))
    };
    let past_row = |witness| {
        format!(
            "{}. That witness runs past a row’s end, which nothing here forbids",
            clash(function, witness, doing)
        )
    };
    let (class, code, message) = match hazard {
        Hazard::Reversed(witness) => {
            (Illegal, "reversed-dependence", clash(function, witness, doing))
        }
        Hazard::PastRow { witness, is_defined: true } => {
            (Illegal, "reversed-dependence", past_row(witness))
        }
        Hazard::PastRow { witness, .. } => (Unproven, "undecided-dependence", past_row(witness)),
        Hazard::MayAlias(_) => {
            (Unproven, "may-alias", format!("nothing says that {both} use different arrays"))
        }
        Hazard::NotAffine(_, value) => (
            Unproven,
            "not-affine",
            format!(
                "{both} may touch the same cell: an address depends on {}, which does not follow the counters, or may wrap around",
                value.mention(function)
            ),
        ),
        Hazard::Undecided(_) => (
            Unproven,
            "undecided-dependence",
            format!(
                "{both} may touch the same cell in the wrong order, depending on conditions or bounds that are not understood"
            ),
        ),
    };
    Refusal::new(class, code, message).at([first, second])
}

/// "at `i` = 0, `j` = 1"
fn when(function: &Function, execution: &WitnessedAccess) -> String {
    match &execution.variables {
        Some(variables) => format!("at {}", equations(function, variables).join(", ")),
        None => {
            let counters = Vec::from_iter(execution.counters.iter().map(i128::to_string));
            format!("in iteration ({}), counted from 0,", counters.join(", "))
        }
    }
}

/// "with `n` = 6, ", or nothing.
fn given(function: &Function, witness: &Witness) -> String {
    let values = equations(function, &witness.values).join(" and ");
    if values.is_empty() { values } else { format!("with {values}, ") }
}

fn clash(function: &Function, witness: &Witness, doing: &str) -> String {
    let [first, second] = witness
        .executions
        .each_ref()
        .map(|own| format!("{} {}", own.inst.mention(function), when(function, own)));
    format!(
        "{}{first} and then {second} touch the same cell, and {doing} would swap them",
        given(function, witness)
    )
}

/// The two iterations, for a reader who knows which accesses are meant.
pub fn iterations_of(function: &Function, witness: &Witness) -> String {
    let [first, second] = witness
        .executions
        .each_ref()
        .map(|own| when(function, own).replace(", counted from 0,", ""));
    format!("{}{first}, and then {second}", given(function, witness))
}

/// What is not known about a dependence that is only not ruled out.
pub fn doubt(function: &Function, hazard: Option<&Hazard>) -> String {
    match hazard {
        Some(Hazard::MayAlias(_)) => "nothing says that they use different arrays".into(),
        Some(Hazard::NotAffine(_, value)) => format!(
            "an address depends on {}, which does not follow the counters",
            value.mention(function)
        ),
        Some(Hazard::PastRow { .. }) => "a subscript may run past the end of its row".into(),
        _ => "it depends on conditions or bounds that are not understood".into(),
    }
}

fn equations(function: &Function, values: &[(Value, i128)]) -> Vec<String> {
    let equation =
        |(value, number): &(Value, i128)| format!("{} = {number}", value.mention(function));
    values.iter().map(equation).collect()
}

// Steps.

pub fn tested_at_top(function: &Function, header: Block) -> Caption {
    let text = format!(
        "The loop at {} tested at its bottom, so it always made a trip. A new range may be empty, so the test moves to the top, as in a `for`.",
        header.mention(function)
    );
    Caption::new("Move the test to the top", text).showing([header], Tone::Subject)
}

pub fn entered_always(function: &Function, header: Block) -> Caption {
    let text = format!(
        "A branch went around the loop at {} when it had nothing to do. Its own test sees to that, so every way now leads through it.",
        header.mention(function)
    );
    Caption::new("Always enter the loop", text).showing([header], Tone::Subject)
}

pub fn derived(function: &Function, values: &[Value], counter: Value) -> Caption {
    let text = format!(
        "{} took a fixed step in each iteration. Now that is computed from {}, and so is right in any order.",
        listed(function, values),
        counter.mention(function)
    );
    Caption::new("Compute the other counters", text)
}

/// "`j` runs from `i` to `n − 1`". `names` gives the counters that are no values of the function yet.
pub fn runs(editor: &Editor, range: &Range, names: &[(Atom, Value)]) -> String {
    let function = &*editor.function;
    let name = |atom: Atom| match (names.iter().find(|named| named.0 == atom), atom) {
        (Some(&(_, value)), _) | (None, Atom::Value { value, .. }) => match value.bare(function) {
            text if text.contains(' ') => format!("({text})"),
            text => text,
        },
        _ => String::new(),
    };
    let show = |bound: &Expr| bound.show(&|polynomial: &Polynomial| polynomial.show(name));
    let direction = if range.step > 0 { "to" } else { "down to" };
    let stride =
        if range.step.abs() == 1 { String::new() } else { format!(" by {}", range.step.abs()) };
    format!(
        "`{}` runs from `{}` {direction} `{}`{stride}",
        name(range.counter),
        show(&range.first),
        show(&range.last)
    )
}

pub fn read_ranges(editor: &Editor, band: &Band, goal: &str) -> Caption {
    let ranges = Vec::from_iter(band.loops.iter().map(|own| runs(editor, &own.range, &[])));
    Caption::new("Read the ranges", format!("{goal} Here {}.", joined(&ranges)))
        .showing(band.headers(), Tone::Subject)
}

pub fn loosened(function: &Function, reductions: &[(Inst, Reduction)]) -> Caption {
    let each = reductions
        .iter()
        .map(|(inst, found)| format!("{} is a {}", inst.mention(function), found.name()));
    let text = format!(
        "{}, which may take its terms in any order. But a partial result may then overflow where none did, so it loses the promise not to.",
        joined(&Vec::from_iter(each))
    );
    let steps = reductions.iter().flat_map(|(_, found)| &found.steps);
    Caption::new("Let the reductions be reordered", text).showing(steps, Tone::Subject)
}

pub fn checked_dependences(rule: &str, refusal: Option<&Refusal>, grid: Space) -> Caption {
    let verdict = refusal.map_or("None do.".into(), |refusal| format!("But {}.", refusal.message));
    let text = format!(
        "{rule} That is right if no two of their accesses to one cell change order. {verdict}"
    );
    Caption::new("Check the dependences", text)
        .showing(refusal.iter().flat_map(|refusal| &refusal.evidence), Tone::Problem)
        .with_exhibit(Exhibit::Iterations(grid.into()))
}

pub fn sunk(function: &Function, values: &[Value]) -> Caption {
    let text = format!(
        "The body used {} from above it. That would not follow the new counters, so the body now computes it itself.",
        listed(function, values)
    );
    Caption::new("Move work into the body", text)
}

pub fn skew_first(factor: i128) -> Remedy {
    Remedy::new(
        format!("skew<factor={factor}>"),
        "shift the rows until no dependence goes to an earlier column",
    )
}
