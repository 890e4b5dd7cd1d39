//! What `payoff` tells the reader, besides what its passes do.

use crate::ir::Function;
use crate::prose::joined;
use crate::trace::{Caption, Exhibit, Phase, counted};

pub const PROMOTE_VARIABLES: Phase = Phase::new("promote-variables", "LLVM: PromoteMemToReg");
pub const TIDY_UP: Phase = Phase::new("tidy-up", "LLVM: InstSimplify, ADCE and SimplifyCFG");
pub const RESULT: Phase = Phase::new("count-costs", "").concluding();

pub fn promoted_variables() -> Caption {
    let text = "The other passes work on values, so the local variables leave memory first. This owes nothing to any transform.";
    Caption::new("Promote the variables", text)
}

/// The sizes are in blocks and in instructions.
pub fn tidied(before: [usize; 2], after: [usize; 2], is_first: bool) -> Caption {
    let fewer = [(0, "block"), (1, "instruction")]
        .into_iter()
        .filter(|&(index, _)| after[index] < before[index]);
    let fewer =
        Vec::from_iter(fewer.map(|(index, noun)| counted(before[index] - after[index], noun)));
    let cause = match is_first {
        true => {
            "Transforms leave their work there to be seen: constants to fold, phis with one input, and chains of blocks."
        }
        false => {
            "The steps before have left constants to fold, values that nothing uses, or blocks to join."
        }
    };
    let outcome = if fewer.is_empty() {
        String::new()
    } else {
        format!(" `cleanup` removes {}.", joined(&fewer))
    };
    Caption::new("Clean up", cause.to_string() + &outcome)
}

pub fn result(function: &Function, has_changed: bool) -> Caption {
    let text = match has_changed {
        true => format!(
            "Value numbering, counter simplification and hoisting find nothing more to do, and {} left. They improve the input too, so only the last two columns say what the transform has earned.",
            counted(function.blocks().count(), "block")
                + if function.blocks().count() == 1 { " is" } else { " are" }
        ),
        false => "The passes find nothing to do here.".into(),
    };
    Caption::new("The payoff", text).with_exhibit(Exhibit::Costs)
}
