//! What `indvars` tells the reader.

use super::counters::Rewrite;
use crate::ir::{Block, Function, Inst, Value};
use crate::prose::spelled_out;
use crate::trace::{Caption, Mention, Phase, counted, listed};
use crate::transform::toolkit::Cause;
use crate::transform::toolkit::decided::Decided;

pub const MERGE_COUNTERS: Phase =
    Phase::new("merge-counters", "LLVM: replaceCongruentIVs").by("counter");
pub const ADD_UP: Phase = Phase::new("add-up-constants", "LLVM: InstCombine");
pub const EXIT_VALUES: Phase =
    Phase::new("compute-exit-values", "LLVM: rewriteLoopExitValues").by("value");
pub const FOLD_TESTS: Phase = Phase::new("fold-by-range", "LLVM: eliminateIVComparison");
pub const REMOVE_LOOP: Phase = Phase::new("remove-idle-loop", "LLVM: LoopDeletion");

pub const ACHIEVED: &str =
    "What follows from the counters is no longer worked out anew in each iteration.";

pub fn rewritten(function: &Function, value: Value, rewrite: Rewrite) -> String {
    let name = value.mention(function);
    match rewrite {
        Rewrite::Follow { leader, gap: 0, .. } => {
            format!("{name} equals {} in every iteration.", leader.mention(function))
        }
        Rewrite::Follow { leader, gap, .. } => {
            let sign = if gap < 0 { '-' } else { '+' };
            format!(
                "{name} is `{} {sign} {}` in every iteration.",
                leader.bare(function),
                gap.abs()
            )
        }
        Rewrite::Advance { step, .. } => {
            format!("{name} changes by {step} in every iteration, so it can be a counter itself.")
        }
    }
}

pub fn merged(function: &Function, header: Block, done: &[(Inst, Rewrite)]) -> Caption {
    let (phi, rewrite) = done[0];
    let is_equal = matches!(rewrite, Rewrite::Follow { gap: 0, .. });
    let cause = match Cause::of_insts(function, [phi]).or(Cause::of_block(function, header)) {
        Some(Cause::Jamming) if is_equal => {
            "Jamming has given the fused loop a counter from each row. "
        }
        Some(Cause::Peeling | Cause::Splitting) if !is_equal => {
            "The first iteration, which broke the pattern, is no longer part of this loop. "
        }
        _ => "",
    };
    let outcome = match rewrite {
        Rewrite::Follow { .. } => " So it needs no phi of its own.",
        Rewrite::Advance { .. } => "",
    };
    let title = match is_equal {
        true => format!("Merge {}", counted(done.len() + 1, "equal counter")),
        false => "Turn a lagging value into a counter".into(),
    };
    Caption::new(
        title,
        format!("{cause}{}{outcome}", rewritten(function, function.result(phi), rewrite)),
    )
}

pub fn added_up(function: &Function, shortened: &[Inst], skipped: &[Inst]) -> Caption {
    let cause = Cause::of_insts(function, shortened.iter().chain(skipped).copied());
    let cause = cause.map_or(String::new(), |cause| {
        format!("{} has put one step behind another. ", cause.name())
    });
    let last = shortened.iter().rfind(|&&inst| function[inst].block.is_some());
    let example = last.map_or(String::new(), |&inst| {
        format!(", as in {}", spelled_out(function, function.result(inst)))
    });
    let text = format!(
        "{cause}Two constants that are added in turn can be added at once{example}. Then no sum waits for the one before."
    );
    Caption::new(format!("Shorten {}", counted(shortened.len(), "sum")), text)
}

pub fn exit_value(function: &Function, value: Value, last: Value) -> String {
    format!("When the loop ends, {} is {}.", value.mention(function), spelled_out(function, last))
}

pub fn exit_values(function: &Function, computed: &[(Value, Value)]) -> Caption {
    let (value, last) = computed[0];
    let text = format!(
        "The trip count says where a counter stops. {} What comes after the loop need not wait for it.",
        exit_value(function, value, last)
    );
    Caption::new(format!("Compute {}", counted(computed.len(), "exit value")), text)
}

pub fn folded_tests(
    function: &Function,
    tests: &[Decided],
    dead: &[Block],
    cause: Option<Cause>,
) -> Caption {
    let Decided { condition, number, proof, .. } = &tests[0];
    let mut text = match cause {
        Some(Cause::Peeling) => "Peeling has taken an iteration out of the counter’s range. ",
        Some(Cause::Splitting) => "Splitting has given each loop a part of the counter’s range. ",
        Some(Cause::Unrolling | Cause::Jamming) => {
            "The counter now takes only some of its old values. "
        }
        _ => "",
    }
    .to_string();
    let given = proof.premises.first().map_or(String::new(), |premise| {
        format!(" where {} is {}", spelled_out(function, premise.value), premise.number != 0)
    });
    text += &format!(
        "{} is {} for every value that the counter has{given}.",
        spelled_out(function, *condition),
        *number != 0
    );
    if !dead.is_empty() {
        text += &format!(" So {} can go.", listed(function, dead));
    }
    Caption::new(format!("Fold {} by the counter’s range", counted(tests.len(), "test")), text)
}

pub fn removed_loop(function: &Function, header: Block) -> Caption {
    let text = format!(
        "The loop at {} is sure to end, has no effect, and nothing after it uses its values.",
        header.mention(function)
    );
    Caption::new("Remove a loop that does nothing", text)
}
