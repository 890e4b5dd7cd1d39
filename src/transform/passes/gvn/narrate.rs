//! What `gvn` tells the reader.

use super::numbering::Repeat;
use crate::ir::{Block, Function, Inst, Map, Opcode, Value};
use crate::notation::Notation;
use crate::prose::{cell_of, joined, spelled_out};
use crate::sort::Sort;
use crate::trace::{Caption, Exhibit, Mention, Phase, Table, Tone, counted, listed};
use crate::transform::toolkit::decided::Decided;
use crate::transform::toolkit::{Cause, Editor};

pub const REUSE: Phase =
    Phase::new("reuse-values", "ART: GlobalValueNumberer; LLVM: EarlyCSE").by("value");
pub const FOLD_TESTS: Phase = Phase::new("fold-decided-tests", "LLVM: propagateEquality");

pub const ACHIEVED: &str = "Nothing is computed, loaded or tested that is known already.";

/// The table shows so many values that are repeated, and so many in all.
const MOST_REPEATED: usize = 6;
const MOST_ROWS: usize = 12;

pub fn repeat(function: &Function, &Repeat { inst, value, source }: &Repeat) -> String {
    match (&function[inst].opcode, &function[source].opcode) {
        (Opcode::Load, Opcode::Store) => format!(
            "{} has just been stored to {}, and is still there.",
            value.mention(function),
            cell_of(function, inst)
        ),
        (Opcode::Load, _) => {
            format!("Nothing has written {} since it was last read.", cell_of(function, inst))
        }
        (Opcode::Cast(_), _) if function.is_from_c() => {
            format!("{} has been converted already.", function.argument(inst, 0).mention(function))
        }
        _ => format!("{} has been computed already.", spelled_out(function, function.result(inst))),
    }
}

pub fn reused(editor: &Editor, repeats: &[Repeat]) -> Caption {
    let function = &*editor.function;
    let (loads, others): (Vec<&Repeat>, Vec<&Repeat>) =
        repeats.iter().partition(|repeat| function[repeat.inst].opcode == Opcode::Load);
    let kinds = [(loads.len(), "load"), (others.len(), "computation")].into_iter();
    let kinds = Vec::from_iter(
        kinds.filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)),
    );
    // A conversion or an address says less to a reader than what it is for.
    let mut by_interest = [loads, others].concat();
    by_interest.order_by_key(|repeat| Notation::new(function, None).is_transparent(repeat.inst));
    let text = format!(
        "{}{} Values with one number are equal, so the first stands for the rest.",
        cause(function, by_interest[0]),
        repeat(function, by_interest[0])
    );
    let kept = repeats.iter().map(|repeat| repeat.source);
    Caption::new(
        format!(
            "Remove {} that repeat{}",
            joined(&kinds),
            if repeats.len() == 1 { "s" } else { "" }
        ),
        text,
    )
    .showing(kept, Tone::Subject)
    .with_exhibit(Exhibit::Table(numbers(editor, repeats, &by_interest)))
}

fn cause(function: &Function, &Repeat { inst, source, .. }: &Repeat) -> String {
    let (verb, what) = match function[inst].opcode {
        Opcode::Load => ("read", cell_of(function, source)),
        _ => ("compute", spelled_out(function, function.result(inst))),
    };
    let is_one_copy = function[inst].replica == function[source].replica;
    match Cause::of_insts(function, [inst, source]).filter(|_| !is_one_copy) {
        Some(cause) if function[source].opcode == Opcode::Store => {
            format!(
                "{} has put the store of one iteration ahead of the load of another. ",
                cause.name()
            )
        }
        Some(Cause::Jamming) => format!("Both rows now {verb} {what} in one iteration. "),
        Some(Cause::Unrolling) => format!("Two copies of the body now {verb} {what} in turn. "),
        Some(Cause::Peeling) => "The peeled iteration lies on every path here. ".into(),
        Some(cause) => format!("{} has put one use ahead of the other. ", cause.name()),
        None => String::new(),
    }
}

/// The numbers of the values that are repeated, and of what those are computed from.
fn numbers(editor: &Editor, repeats: &[Repeat], by_interest: &[&Repeat]) -> Table {
    let function = &*editor.function;
    let leaders = repeats.iter().map(|repeat| (function.result(repeat.inst), repeat.value));
    let mut table = Numbers { editor, leaders: leaders.collect(), rows: Vec::new() };
    for repeat in by_interest.iter().take(MOST_REPEATED) {
        if table.rows.len() < MOST_ROWS {
            table.number(repeat.value, Some(repeat.inst), 0);
        }
    }
    let rows = table.rows.iter().zip(1..).map(|((value, key), number)| {
        let count = repeats.iter().filter(|repeat| repeat.value == *value).count();
        let again = if count > 0 { counted(count, "time") } else { String::new() };
        vec![format!("#{number}"), key.clone(), spelled_out(function, *value), again]
    });
    Table::new("Value numbers".into(), &["Number", "Key", "Value", "Met again"], rows)
}

struct Numbers<'a> {
    editor: &'a Editor<'a>,
    leaders: Map<Value, Value>,
    /// Each leader, with its key.
    rows: Vec<(Value, String)>,
}

impl Numbers<'_> {
    /// How `value` stands in a key. `repeated` is an instruction that yields it again.
    fn number(&mut self, value: Value, repeated: Option<Inst>, depth: usize) -> String {
        let (function, leader) =
            (&*self.editor.function, *self.leaders.get(&value).unwrap_or(&value));
        if function.constant(leader).is_some() && repeated.is_none() {
            return leader.bare(function);
        }
        let known = self.rows.iter().position(|(other, _)| *other == leader);
        let place = known.unwrap_or_else(|| {
            let is_repeated = || self.leaders.values().any(|&other| other == leader);
            let inst = repeated.or(function
                .defining_inst(leader)
                .filter(|_| depth < MOST_REPEATED && is_repeated()));
            let key = inst.map_or(String::new(), |inst| self.key(inst, depth));
            self.rows.push((leader, key));
            self.rows.len() - 1
        });
        format!("#{}", place + 1)
    }

    fn key(&mut self, inst: Inst, depth: usize) -> String {
        let function = &*self.editor.function;
        let word = match function[inst].opcode {
            Opcode::ElementAddress(_) | Opcode::MemberAddress(_) => "address".into(),
            _ => self.editor.printer.mnemonic(function, inst),
        };
        let operands = Vec::from_iter(
            function[inst].arguments().take(3).map(|operand| self.number(operand, None, depth + 1)),
        );
        format!("`{word} {}`", operands.join(", "))
    }
}

pub fn folded_tests(function: &Function, tests: &[Decided], dead: &[Block]) -> Caption {
    let Decided { condition, number, proof, user, block, .. } = &tests[0];
    let (premise, fork) = (proof.premises[0], function[proof.premises[0].edge].from);
    let outcome = |value: Value, number: u128| match function[value].ty.int_bits() {
        Some(1) => (number != 0).to_string(),
        _ => format!("`{number}`"),
    };
    let mut text = match Cause::of_insts(
        function,
        function.defining_inst(premise.value).into_iter().chain([*user]),
    ) {
        Some(Cause::Peeling) => "The peeled iteration lies on every path here. ".into(),
        Some(cause) => format!("{} has put one test behind another. ", cause.name()),
        None => String::new(),
    };
    text += &format!(
        "To get from {} to {}, {} must be {}. So {}.",
        fork.mention(function),
        block.mention(function),
        spelled_out(function, premise.value),
        outcome(premise.value, premise.number),
        match premise.value == *condition {
            true => "it need not be tested again".into(),
            false =>
                format!("{} is {}", spelled_out(function, *condition), outcome(*condition, *number)),
        }
    );
    if !dead.is_empty() {
        text += &format!(" No path reaches {} any more.", listed(function, dead));
    }
    Caption::new(
        format!("Fold {} that an earlier branch decides", counted(tests.len(), "test")),
        text,
    )
}
