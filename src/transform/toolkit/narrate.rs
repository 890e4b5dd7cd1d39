//! What the toolkit's own steps and refusals tell the reader.

use super::{Editor, Entries, Frozen, HandOver, LARGEST_COPY, Limit, OldTest, Report, TripCount};
use crate::analysis::induction::ExitTest;
use crate::analysis::uncounted;
use crate::analysis::{Area, Loop};
use crate::error::suggestion;
use crate::ir::{Block, Edge, Function, Inst, Obstacle, Opcode, Value};
use crate::trace::RefusalClass::{Illegal, NoCandidate, TooCostly, Unproven, Unsupported};
use crate::trace::{Caption, Mention, Phase, Refusal, RefusalClass, Tone, counted, listed};

pub const REFUSE: Phase = Phase::new("check", "");
pub const CHECK: Phase = Phase::new("check", "ART: IsSubgraphClonable");
pub const COUNT: Phase = Phase::new("count-trips", "ART: InductionVarRange; LLVM: ScalarEvolution");
pub const COMPUTE: Phase = Phase::new("compute-count", "LLVM: SCEVExpander");
pub const CONDITION: Phase = Phase::new("make-condition", "LLVM: unswitchNontrivialInvariants");
pub const GUARD: Phase = Phase::new("add-guard", "ART: CopyIncomingEdgesForVersioning");
pub const HAND_OVER: Phase = Phase::new("hand-over", "SPIRV-Tools: CloneAndAttachLoopToHeader");
pub const FOLD: Phase = Phase::new("fold-tests", "ART: TryToEvaluateIfCondition; LLVM: UnrollLoop");
pub const VERIFY: Phase = Phase::new("verify", "ART: VerifyGraph").concluding();
pub const RESULT: Phase = Phase::new("verify", "").concluding();

// Checks.

pub fn refused(condition: &str, refusal: &Refusal) -> Caption {
    let text = format!("This must hold: {condition} But {}.", refusal.message);
    Caption::new("The transform is refused", text).showing(refusal.evidence.clone(), Tone::Problem)
}

pub fn copyable(function: &Function, area: &Area, goal: &str) -> Caption {
    let blocks = area.blocks();
    let mut text = format!(
        "{goal} This loop has {} ({}) and {}, and nothing in it forbids a copy.",
        counted(blocks.len(), "block"),
        listed(function, blocks),
        counted(function.insts_in(blocks).count(), "instruction"),
    );
    if function.merge_block(area.entry()).is_some() {
        text += " In a shader, the loop includes its `break` and `return` blocks.";
    }
    Caption::new("Check that the loop can be copied", text).showing(blocks, Tone::Subject)
}

pub fn not_copyable(goal: &str, refusal: &Refusal) -> Caption {
    let text =
        format!("{goal} That is refused here: {}. The function stays as it was.", refusal.message);
    Caption::new("The loop cannot be copied", text).showing(refusal.evidence.clone(), Tone::Problem)
}

pub fn overruled_hint(hint: &str) -> String {
    format!("`{hint}` asks compilers to leave this loop alone; your request outranks it.")
}

pub fn too_much_growth(growth: u64, left: usize, header: Block) -> Refusal {
    let limit = if growth > LARGEST_COPY {
        format!("one copying may add only {LARGEST_COPY}")
    } else {
        format!("this pipeline may add only {left} more")
    };
    let message = format!("the copies would add {growth} instructions, and {limit}");
    Refusal::new(TooCostly, "growth-limit", message).at([header])
}

pub fn convergent(editor: &Editor, inst: Inst) -> Refusal {
    let message = format!(
        "{} is convergent: threads that met there could now wait in different copies of it",
        editor.describe(inst)
    );
    Refusal::new(Illegal, "convergent", message).at([inst])
}

impl Editor<'_> {
    /// "the `call` in `%body`"
    pub fn describe(&self, inst: Inst) -> String {
        let (function, block) = (&*self.function, self.function.block_of(inst));
        if function.is_from_c() && function[inst].opcode == Opcode::Call {
            return format!("the call {}", inst.mention(function));
        }
        format!("the `{}` in {}", self.printer.mnemonic(function, inst), block.mention(function))
    }
}

fn obstructed(class: RefusalClass, what: &str, obstacle: Obstacle) -> Refusal {
    Refusal::new(class, obstacle.code, format!("{what}, because {}", obstacle.because))
}

pub fn uncopyable(editor: &Editor, inst: Inst, obstacle: Obstacle) -> Refusal {
    obstructed(Illegal, &format!("{} cannot be copied", editor.describe(inst)), obstacle).at([inst])
}

pub fn takes_no_phi(function: &Function, value: Value, user: Inst, obstacle: Obstacle) -> Refusal {
    let (name, place) = (value.mention(function), function.block_of(user).mention(function));
    let what = format!("{name} cannot be brought out of the loop to its use in {place}");
    obstructed(Illegal, &what, obstacle).at(function.defining_inst(value).into_iter().chain([user]))
}

pub fn unmovable(function: &Function, edge: Edge, obstacle: Obstacle) -> Refusal {
    let what = format!("the edge {} cannot be moved", edge.mention(function));
    obstructed(Unsupported, &what, obstacle).at([edge])
}

// Trip counts.

impl From<uncounted::Obstacle> for Refusal {
    fn from(uncounted::Obstacle { message, evidence }: uncounted::Obstacle) -> Self {
        Self::new(Unproven, "unknown-trip-count", message).at(evidence)
    }
}

pub fn counted_trips(editor: &Editor, id: Loop, test: &ExitTest) -> Caption {
    let (function, mut induction) = (&*editor.function, editor.induction(id));
    let (block, trip_count) = (function[test.stay].from, induction.summarize(id).trip_count);
    let mut text = format!(
        "In iteration k, counted from 0, the test in {} asks whether `{}`.",
        block.mention(function),
        test.comparison.show(&induction)
    );
    if let Some(trip_count) = trip_count {
        text += &format!(" So the loop makes {}.", trip_count.phrase("`"));
    }
    let branch = function.terminator(block);
    let compare = branch.and_then(|branch| function.defining_inst(function.argument(branch, 0)));
    Caption::new("Count the trips", text).showing(compare, Tone::Subject)
}

pub fn computed_count(
    function: &Function,
    purpose: &str,
    count: TripCount,
    frozen: &[Frozen],
) -> Caption {
    let mut text = match (count.limit, count.guard) {
        (Limit::Bound(bound), guard) => {
            let (counter, end) = (bound.counter.mention(function), bound.end.mention(function));
            let side = if bound.predicate.is_strict() { "reaches" } else { "passes" };
            let guard = guard
                .map(|guard| format!(" {} says whether it runs at all.", guard.mention(function)));
            format!(
                "{purpose} So it ends when {counter} {side} {end}.{}",
                guard.unwrap_or_default()
            )
        }
        (Limit::BackedgesTaken(repeats), Some(guard)) => format!(
            "{purpose} {} says whether it runs at all, and {} how often it then repeats. (Their sum might not fit the type.)",
            guard.mention(function),
            repeats.mention(function)
        ),
        (Limit::BackedgesTaken(repeats), None) => format!(
            "{purpose} After its first time round, it repeats {} times.",
            repeats.mention(function)
        ),
    };
    if !frozen.is_empty() {
        let values = listed(function, frozen.iter().map(|frozen| frozen.operand));
        text += &format!(
            " Branching on poison is undefined, and the original may never test {values}, hence the `freeze`."
        );
    }
    let title =
        if let Limit::Bound(_) = count.limit { "Compute the bound" } else { "Compute the count" };
    Caption::new(title, text)
}

pub fn group_size(factor: u32) -> String {
    format!("Each time round, the main loop will do {}.", counted(factor as usize, "iteration"))
}

pub const GROUP_ALWAYS_PASSES: &str = "A group begins only if all its iterations are sure to, so the old exit test always passes in the main loop.";

// Conditions and guards.

pub fn not_a_condition(function: &Function, value: Value) -> Refusal {
    let message = format!(
        "{} is a `{}`, and only a truth value or an integer of at most 128 bits can choose",
        value.mention(function),
        function[value].ty
    );
    Refusal::new(Unsupported, "not-a-condition", message).at(function.defining_inst(value))
}

pub fn unknown_value(function: &Function, name: &str, values: &[Value]) -> Refusal {
    let names = values.iter().map(|&value| function[value].name.to_string());
    let hint = suggestion(name.trim_start_matches('%'), names);
    Refusal::new(NoCandidate, "unknown-value", format!("the function has no value `{name}`{hint}"))
}

pub fn unavailable(function: &Function, value: Value, block: Block) -> Refusal {
    let (name, place) = (value.mention(function), block.mention(function));
    let message = format!("{name} is not known by the end of {place}, and cannot be moved there");
    Refusal::new(Illegal, "not-invariant", message).at(function.defining_inst(value))
}

pub fn made_condition(
    function: &Function,
    value: Value,
    frozen: Value,
    condition: Value,
) -> Caption {
    let (name, mut sentences) = (value.mention(function), Vec::new());
    if function[value].ty.int_bits() > Some(1) {
        sentences.push(format!("The branch will ask whether {name} is other than zero."));
    }
    if frozen != value {
        sentences.push(format!(
            "{name} may be poison, and branching on poison is undefined. The original may never have done that, so `freeze` first turns poison into some fixed value."
        ));
    }
    Caption::new("Make the condition", sentences.join(" "))
        .showing(function.defining_inst(condition), Tone::Subject)
}

pub fn guarded(function: &Function, condition: Option<Value>, entries: Entries) -> Caption {
    let entry = function[entries.second].to.mention(function);
    let first = function[entries.first].from.mention(function);
    let second = function[entries.second].from.mention(function);
    let caption = match condition {
        Some(condition) => Caption::new(
            "Add the choosing branch",
            format!(
                "{} now chooses between {first} and {second}. Both still lead to {entry}, so nothing has changed yet. One of the two will lead to a copy.",
                condition.mention(function)
            ),
        ),
        None => Caption::new(
            "Add a second way in",
            format!(
                "{second} will be where the first loop hands over to the second. Nothing reaches it yet."
            ),
        ),
    };
    caption.showing([entries.first, entries.second], Tone::Incoming)
}

pub fn handed_over(
    function: &Function,
    hand_over: &HandOver,
    counter: Value,
    onward: &[Edge],
    resumed: &[Value],
) -> Caption {
    let (counter, target) = (counter.mention(function), function[onward[0]].to.mention(function));
    let (title, mut text) = match hand_over.limit {
        Limit::Bound(bound) => (
            "Hand over at the bound",
            format!(
                "A new test compares {counter} with {}. When it fails, the loop leaves for {target}.",
                bound.end.mention(function)
            ),
        ),
        Limit::BackedgesTaken(_) => (
            "Hand over when the count runs out",
            format!("{counter} counts down, and at zero the loop leaves for {target}."),
        ),
    };
    text += match hand_over.old_test {
        OldTest::Kept => "",
        OldTest::Replaced { .. } => {
            " It takes the place of the old test, which passes whenever the new one does."
        }
        OldTest::Repeated { .. } => {
            " The old test now leaves for there too, since the second loop makes it again."
        }
    };
    if hand_over.defers_test {
        text +=
            " On the way the old test is made once, in case the last iteration is done already.";
    }
    if !resumed.is_empty() {
        let resumed = listed(function, resumed);
        text += &format!(
            " What follows must go on where that loop stopped, so it starts from {resumed}."
        );
    }
    Caption::new(title, text).showing(onward, Tone::Outgoing)
}

// The end of a transform.

pub fn folded(function: &Function, why: &str, taken: &[Edge], dead: &[Block]) -> Caption {
    let mut text = why.to_string();
    if !dead.is_empty() {
        text += &format!(" Then no path reaches {}, which can go.", listed(function, dead));
    }
    let title = match *taken {
        [] => "Fold the condition".into(),
        [edge] => {
            format!("Fold the test in {}", function[edge].from.bare(function))
        }
        _ => format!("Fold {} tests", taken.len()),
    };
    Caption::new(title, text).showing(taken, Tone::Subject)
}

/// What a forced pass must add when it calls its result valid.
pub fn caveat(report: &Report) -> Option<&'static str> {
    if report.witness.is_some() {
        Some("it has reversed a dependence")
    } else if report.has_broken_a_rule {
        Some("the result may be wrong")
    } else {
        None
    }
}

pub fn verified(achieved: &str, caveat: Option<&str>) -> Caption {
    let text = format!(
        "In all the blocks that changed, every phi matches its edges and every definition dominates its uses. {achieved}"
    );
    match caveat {
        Some(caveat) => Caption::new(
            "Verify the forced result",
            format!("{text} But valid is not right: the pass was forced, and {caveat}."),
        ),
        None => Caption::new("Verify the result", text),
    }
}
