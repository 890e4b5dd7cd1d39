//! What is said about another compiler's pass, and which of ours does the same.

use super::copies::{Kinship, Pairs};
use super::events::{Event, Events, LoopEvent};
use crate::analysis::Analyses;
use crate::ir::{Block, Function, Inst, Opcode, Printer, Set, Value};
use crate::notation::Notation;
use crate::prose::{Mention, counted, joined, spelled_out};
use crate::sort::Sort;

/// So many loops get a sentence of their own.
const MOST_TOLD: usize = 3;

/// Passes that our own resemble, by a part of their names. What a pass did to a loop counts before this.
const COUNTERPARTS: [(&str, &str); 8] = [
    ("SROAPass", "mem2reg"),
    ("PromotePass", "mem2reg"),
    ("ssa-rewrite", "mem2reg"),
    ("eliminate-local-multi-store", "mem2reg"),
    ("GVNPass", "gvn"),
    ("redundancy-elimination", "gvn"),
    ("IndVarSimplifyPass", "indvars"),
    ("loop-reduce", "strength-reduce"),
];

/// One of our passes, without the loop that it is to work on.
pub struct Counterpart {
    pub pass: &'static str,
    pub parameters: Vec<String>,
    /// In the old version.
    pub header: Option<Block>,
}

pub fn counterpart(pass: &str, events: &Events) -> Option<Counterpart> {
    let of_event = |LoopEvent { header, event, .. }: &LoopEvent| {
        let (pass, parameters) = match *event {
            Event::Unrolled { count, has_remainder_loop: false, has_leftovers: false } => {
                ("unroll", format!("count={count}"))
            }
            Event::Unrolled { count, .. } => ("unroll", format!("count={count};runtime")),
            Event::FullyUnrolled { .. } => ("unroll", "full".into()),
            Event::Peeled { count } => ("peel", format!("count={count}")),
            Event::Unswitched { .. } => ("unswitch", String::new()),
            Event::Versioned { .. } => ("version", "alias".into()),
            Event::Rotated => ("rotate", String::new()),
            Event::Hoisted { .. } => ("licm", String::new()),
            Event::Promoted if pass.contains("LICM") => ("licm", "promote".into()),
            Event::Simplified => ("loop-simplify", String::new()),
            Event::Closed => ("lcssa", String::new()),
            _ => return None,
        };
        let parameters = parameters.split_terminator(';').map(String::from).collect();
        Some(Counterpart { pass, parameters, header: Some(*header) })
    };
    let by_name = COUNTERPARTS.iter().find(|(part, _)| pass.contains(part));
    let by_name =
        by_name.map(|&(_, pass)| Counterpart { pass, parameters: Vec::new(), header: None });
    by_name.or_else(|| events.of_loops.iter().find_map(of_event))
}

/// A loop goes by its line where that is one of the user's.
fn place_of(function: &Function, header: Block) -> String {
    let loops = Analyses::compute(function).loops;
    let has_lines = function.is_from_c() || function.debug.is_some();
    let line =
        loops.headed_by(header).filter(|_| has_lines).and_then(|id| loops.line(function, id));
    line.map_or_else(|| header.mention(function), |line| format!("line {line}"))
}

fn predicate(before: &Function, printer: &dyn Printer, event: &Event) -> String {
    // As the picture has it.
    let words = |condition: Value| match before.defining_inst(condition) {
        Some(test)
            if before.debug.is_some() && matches!(before[test].opcode, Opcode::Compare(_)) =>
        {
            format!("`{}`", Notation::new(before, Some(printer)).expression(test))
        }
        _ => spelled_out(before, condition),
    };
    match *event {
        Event::Vectorized { elements, lanes, keeps_scalar } => format!(
            "now works on {elements} elements at once{}{}",
            if elements > lanes {
                format!(", in {} vectors of {lanes}", elements / lanes)
            } else {
                String::new()
            },
            if keeps_scalar {
                ". The old loop stays, for the iterations that are left"
            } else {
                ""
            },
        ),
        Event::Unrolled { count, has_remainder_loop: true, .. } => {
            format!("was copied {count} times, with a remainder loop")
        }
        Event::Unrolled { count, has_leftovers: true, .. } => {
            format!("was copied {count} times, with straight code for the iterations that are left")
        }
        Event::Unrolled { count, .. } => format!("was copied {count} times, with no remainder"),
        Event::FullyUnrolled { count: 1 } => "runs at most once, and so is a loop no more".into(),
        Event::FullyUnrolled { count } => {
            format!("was unrolled fully: {count} copies stand in its place")
        }
        Event::Peeled { count } => format!("had {} peeled off", counted(count, "iteration")),
        Event::Unswitched { versions: 1, condition } => {
            format!("was unswitched: {} is now tested once, before it", words(condition))
        }
        Event::Unswitched { versions, condition } => {
            format!(
                "was unswitched: {} is tested once, and chooses among {versions} versions",
                words(condition)
            )
        }
        Event::Versioned { versions } => format!("now has {versions} versions"),
        Event::Rotated => "was rotated: its test now stands at its end".into(),
        Event::Replaced { call: Some(ref call) } => format!("was replaced by a call to `{call}`"),
        Event::Replaced { call: None } => "is gone".into(),
        Event::Hoisted { count } => {
            format!("had {} hoisted out of it", counted(count, "instruction"))
        }
        Event::Promoted => "now keeps in phis what it kept in memory".into(),
        Event::Widened([from, to]) => format!("now counts in {to} bits, not {from}"),
        Event::Simplified => {
            "was put in simple form: one preheader, one back edge, and exits of its own".into()
        }
        Event::Closed => "now passes its values out through phis at its exits".into(),
    }
}

pub fn explanation(
    [before, after]: [&Function; 2],
    printer: &dyn Printer,
    events: &Events,
    kinship: &Kinship,
) -> String {
    let mut sentences = Vec::new();
    let told = Vec::from_iter(
        events
            .of_loops
            .iter()
            .take(MOST_TOLD)
            .map(|own| (predicate(before, printer, &own.event), place_of(before, own.header))),
    );
    for alike in told.chunk_by(|a, b| a.0 == b.0) {
        let mut places = Vec::from_iter(alike.iter().map(|(_, place)| place.clone()));
        places.dedup();
        let subject = if alike.len() == 1 { "The loop" } else { "Each loop" };
        sentences.push(format!("{subject} at {} {}.", joined(&places), alike[0].0));
    }
    let new = events.new_loops.iter().take(MOST_TOLD - told.len());
    sentences
        .extend(new.map(|&header| format!("There is a new loop at {}.", place_of(after, header))));
    match events.of_loops.len() + events.new_loops.len() {
        0 => sentences.push(tally([before, after], printer, kinship)),
        count if count > MOST_TOLD => {
            sentences.push(format!("{} changed too.", counted(count - MOST_TOLD, "more loop")))
        }
        _ => {}
    }
    sentences.join(" ")
}

/// For a pass that left the loops' shapes alone: "It removed 2 blocks and 3 `load`. It added 1 `phi`."
fn tally([before, after]: [&Function; 2], printer: &dyn Printer, kinship: &Kinship) -> String {
    let Pairs { blocks, insts } = &kinship.kept;
    let sentence = |verb: &str,
                    function: &Function,
                    block_count: usize,
                    is_meant: &dyn Fn(Inst) -> bool| {
        let mut kinds: Vec<(String, usize)> = Vec::new();
        let counts = |&inst: &Inst| {
            !matches!(function[inst].opcode, Opcode::Debug | Opcode::Jump) && is_meant(inst)
        };
        for kind in function.insts().filter(counts).map(|inst| printer.mnemonic(function, inst)) {
            match kinds.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, count)) => *count += 1,
                None => kinds.push((kind, 1)),
            }
        }
        kinds.order_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut amounts = Vec::from_iter((block_count > 0).then(|| counted(block_count, "block")));
        amounts
            .extend(kinds.iter().take(MOST_TOLD).map(|(kind, count)| format!("{count} `{kind}`")));
        let others: usize = kinds.iter().skip(MOST_TOLD).map(|(_, count)| count).sum();
        amounts.extend((others > 0).then(|| counted(others, "other instruction")));
        (!amounts.is_empty()).then(|| format!("It {verb} {}.", joined(&amounts)))
    };
    let kept = Set::from_iter(insts.values().copied());
    let has_moved = |old| {
        insts.get(&old).is_some_and(|&new| {
            blocks.get(&before.block_of(old)).is_some_and(|&home| home != after.block_of(new))
        })
    };
    let sentences = [
        sentence("removed", before, before.blocks().count() - blocks.len(), &|old| {
            !insts.contains_key(&old)
        }),
        sentence("added", after, after.blocks().count() - blocks.len(), &|new| {
            !kept.contains(&new)
        }),
        sentence("moved", before, 0, &has_moved),
    ];
    match Vec::from_iter(sentences.into_iter().flatten()) {
        sentences if sentences.is_empty() => {
            "It changed only operands, flags or the order of things.".into()
        }
        sentences => sentences.join(" "),
    }
}

pub const ONLY_A_LOOP: &str = "The log shows only the loop here, so the grey blocks may be out of date; `-print-loop-func-scope` prints them too.";

/// For the first whole dump after others that were not.
pub fn catching_up(passes: &[String]) -> Option<String> {
    let passes = Vec::from_iter(passes.iter().map(|pass| format!("`{pass}`")));
    let sentence = || {
        format!(
            " Some of this may be the work of {}, which the log did not show in full.",
            joined(&passes)
        )
    };
    (!passes.is_empty()).then(sentence)
}
