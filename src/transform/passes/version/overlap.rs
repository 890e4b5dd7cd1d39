//! `version<alias>`: a run-time check that a loop's arrays do not overlap, as LLVM's vectorizer makes one.
//!
//! ```text
//! for (i = 0; i < n; i++) a[i] = b[i];    →    if (b - a >= n && a - b >= n) copy; else original;
//! ```
//!
//! The differences are unsigned. In the copy, alias scopes tell later passes what the check has shown.

use super::{assumptions, check, check_no_convergence, narrate};
use crate::analysis::Loop;
use crate::analysis::induction::{Calculator, Count, ExitCount};
use crate::analysis::ranges::{Conflicts, Range, Stride, conflicts};
use crate::ir::{
    BinaryOp, Block, Domain, Function, InstData, Map, Opcode, Predicate, Role, Scope, ScopeList,
    Set, Text, Type, Value,
};
use crate::trace::{Mention, Refusal};
use crate::transform::nest::Neighbours;
use crate::transform::prepare::{close_region, prepare_loop};
use crate::transform::toolkit::{
    Builder, Editor, Guard, PassResult, Report, Stop, Version, check_growth, copy_behind,
    copy_refusal, exit_conditions,
};

pub const MOST_CHECKS: usize = 64;
/// A length is a sum of a few products. Each leaves so many of an address's bits free, for the carries.
const BITS_FOR_CARRIES: u32 = 5;

pub fn version(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check(editor, report, id)?;
    let scope_type = require_scopes(editor, report, id)?;
    check_no_convergence(editor, report, id)?;
    prepare_loop(editor, report, id, |editor| addresses_and_bounds(editor, id));

    let mut found = conflicts(&mut editor.aliasing(id), &[id]);
    if !found.unbounded.is_empty() {
        found = assumptions::with_loads_held_still(editor, report, id, found);
    }
    let blocks = editor.region(id);
    copy_behind_check(editor, report, id, &blocks, &found, &scope_type)
}

/// The loop and the next one share a check and are copied together, so that their copies can be fused.
pub fn version_pair(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let scope_type = require_scopes(editor, report, id)?;
    let Neighbours { loops, blocks, .. } =
        Neighbours::bring_together(editor, report, id, narrate::GOAL_OF_PAIR)?;
    let refusal = loops.into_iter().find_map(|id| copy_refusal(editor, id));
    report.forbid(editor, "Both loops can be copied.", refusal)?;
    check_growth(editor, report, &blocks, 1)?;

    let found = conflicts(&mut editor.aliasing_among(&loops), &loops);
    copy_behind_check(editor, report, loops[0], &blocks, &found, &scope_type)
}

fn require_scopes(editor: &Editor, report: &mut Report, id: Loop) -> PassResult<Type> {
    let scope_type =
        editor.rules.scope_type().ok_or_else(|| narrate::logical_pointers(editor.header(id)));
    report.require(editor, "Addresses can be compared.", scope_type)
}

/// `blocks` begin with the loop `id`.
fn copy_behind_check(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    blocks: &[Block],
    found: &Conflicts,
    scope_type: &Type,
) -> PassResult {
    let header = editor.header(id);
    report.forbid(
        editor,
        "Some accesses may overlap, and their ranges are known before the loop.",
        refusal(editor.function, found, header),
    )?;
    if !found.unbounded.is_empty() {
        report.note(narrate::left_unchecked(editor.function, found));
    }
    report.step(editor, &narrate::FIND_RANGES, |function| narrate::found_ranges(function, found));

    let mut update = close_region(editor, report, id, blocks.to_vec());
    let is_disjoint = build_check(editor, report, id, found)?;
    let guard = Guard::new(Some(is_disjoint), "fast", "slow");
    let entries = guard.insert(editor, report, &mut update, editor.entering_edge(id));
    let cloner = copy_behind(editor, report, &mut update, blocks, entries.first, "fast")?;
    let way_in = editor.function[entries.first].from;
    mark_accesses(editor.function, found, cloner.copy(), way_in, scope_type);
    report.step(editor, &narrate::MARK_SCOPES, |_| narrate::marked());

    let fast = cloner.copy().block(header);
    report.successor = Some(fast);
    update.finish(editor, report, |function| narrate::versioned_on_overlap(function, fast, header))
}

pub fn addresses_and_bounds(editor: &Editor, id: Loop) -> Vec<Value> {
    let (blocks, aliasing) = (editor.region(id), editor.aliasing(id));
    let accesses = editor.function.insts_in(&blocks).filter_map(|inst| aliasing.access(inst));
    let mut wanted = Vec::from_iter(accesses.map(|access| access.pointer));
    for inner in editor.analyses.loops.outer_first(blocks.iter().copied()) {
        wanted.extend(exit_conditions(editor, inner));
    }
    wanted
}

fn refusal(function: &Function, found: &Conflicts, header: Block) -> Option<Refusal> {
    match found.pairs.len() {
        0 if found.unbounded.is_empty() => Some(narrate::nothing_overlaps(header)),
        0 => Some(narrate::unknown_range(function, found)),
        1..=MOST_CHECKS => None,
        pairs => Some(narrate::too_many_checks(pairs, header)),
    }
}

/// The ranges that are in some pair, each with its index.
pub fn checked(found: &Conflicts) -> impl Iterator<Item = (usize, &Range)> {
    found
        .ranges
        .iter()
        .enumerate()
        .filter(|(index, _)| found.pairs.iter().any(|pair| pair.contains(index)))
}

/// The bytes that a range covers.
#[derive(Clone, Copy)]
struct Span {
    lowest: Value,
    length: Value,
}

/// A value must fit in so many bits, or a length could overflow.
#[derive(Clone, Copy, PartialEq)]
struct Limit {
    value: Value,
    bits: u32,
}

struct SpanBuilder<'a> {
    builder: Builder<'a>,
    backedges_taken: Map<Loop, Value>,
    limits: Vec<Limit>,
}

fn build_check(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    found: &Conflicts,
) -> PassResult<Value> {
    let (preheader, width) =
        (editor.expect_preheader(id)?, editor.environment.layout.pointer(0).bits);
    let builder = Builder::new(editor.function, editor.rules, preheader, width);
    let mut span_builder =
        SpanBuilder { builder, backedges_taken: Map::default(), limits: Vec::new() };
    let mut spans = Map::default();
    for (index, range) in checked(found) {
        let span =
            span_builder.span(range).ok_or_else(|| Stop::Fault("a range has no formula".into()))?;
        spans.insert(index, span);
    }

    let SpanBuilder { mut builder, limits, .. } = span_builder;
    let mut conditions = Vec::new();
    for &Limit { value, bits } in &limits {
        let limit = builder.number(1 << bits);
        conditions.push(builder.compare("small", Predicate::BELOW, value, limit));
    }
    // Addresses lie on a circle, so this holds even for a range that wraps around.
    for [first, second] in &found.pairs {
        for (span, other) in [(spans[first], spans[second]), (spans[second], spans[first])] {
            let ahead = builder.binary("ahead", BinaryOp::Sub, other.lowest, span.lowest);
            conditions.push(builder.compare("clear", Predicate::AT_LEAST, ahead, span.length));
        }
    }
    // Two loops may cover the same bytes.
    let mut seen = Set::default();
    conditions.retain(|&condition| seen.insert(condition));
    let is_disjoint = builder.all("disjoint", &conditions);
    report.step(editor, &narrate::BUILD_CHECK, |function| {
        narrate::built_overlap_check(function, is_disjoint, !limits.is_empty())
    });
    Ok(is_disjoint)
}

impl SpanBuilder<'_> {
    /// It starts as the first access, and each loop stretches it up or down.
    fn span(&mut self, range: &Range) -> Option<Span> {
        let mut lowest = self.builder.polynomial("first", &range.first);
        let mut length = self.builder.number(range.size);
        for stride in &range.strides {
            let backedges_taken = self.backedges_taken(stride)?;
            let builder = &mut self.builder;
            let (bytes, zero) = (builder.polynomial("stride", &stride.bytes), builder.number(0));
            let is_backward = builder.compare(
                "backward",
                Predicate { signed: true, ..Predicate::BELOW },
                bytes,
                zero,
            );
            let negated = builder.binary("negated", BinaryOp::Sub, zero, bytes);
            let pace = builder.select("pace", is_backward, negated, bytes);
            self.limit_product(pace, backedges_taken, stride.test.width);

            // An access that comes before the exit test also runs in the iteration in which that fails.
            let builder = &mut self.builder;
            let extra = builder.number(if stride.is_before_test { 1 } else { 0 });
            let moves = builder.binary("moves", BinaryOp::Add, backedges_taken, extra);
            let travel = builder.binary("travel", BinaryOp::Mul, moves, pace);
            let below = builder.select("below", is_backward, travel, zero);
            lowest = builder.binary("low", BinaryOp::Sub, lowest, below);
            length = builder.binary("length", BinaryOp::Add, travel, length);
        }
        Some(Span { lowest, length })
    }

    /// Shares an address's bits between the two factors, and limits each that might need more.
    fn limit_product(&mut self, pace: Value, count: Value, count_width: u32) {
        let (function, available) =
            (&*self.builder.function, self.builder.width - BITS_FOR_CARRIES);
        let pace_bits = match function.int(pace) {
            Some(bytes) => (u128::BITS - bytes.leading_zeros()).min(available),
            None => available / 2,
        };
        let may_exceed =
            |Limit { value, bits }| function.int(value).is_none_or(|number| number >> bits != 0);
        let on_pace = Limit { value: pace, bits: pace_bits };
        let on_count = Limit { value: count, bits: available - pace_bits };
        let is_new = !self.limits.contains(&on_count);
        if may_exceed(on_pace) {
            self.limits.push(on_pace);
        }
        if count_width > on_count.bits && may_exceed(on_count) && is_new {
            self.limits.push(on_count);
        }
    }

    /// How many iterations follow the first that passes the loop's test, in an address's width.
    fn backedges_taken(&mut self, stride: &Stride) -> Option<Value> {
        if let Some(&known) = self.backedges_taken.get(&stride.id) {
            return Some(known);
        }
        let builder = &mut self.builder;
        let address_width = std::mem::replace(&mut builder.width, stride.test.width);
        let count = match stride.test.exit_count() {
            Some(ExitCount::Exactly(passes)) => builder.number(passes.saturating_sub(1) as i128),
            _ => {
                let (Count { holds, further }, zero) =
                    (stride.test.count(builder)?, builder.number(0));
                builder.select("last", holds, further, zero)
            }
        };
        builder.width = address_width;
        let count = builder.resize(count, false);
        self.backedges_taken.insert(stride.id, count);
        Some(count)
    }
}

/// Gives each range a scope, declared in `way_in`. Each access of the fast copy is in its own range's
/// scope, and outside those that it was checked against.
fn mark_accesses(
    function: &mut Function,
    found: &Conflicts,
    fast: &Version,
    way_in: Block,
    ty: &Type,
) {
    let Some(replica) = fast.replica else { return };
    let list = |function: &mut Function, scopes| {
        function.create_scope_list(ty.clone(), ScopeList { scopes, text: Text::default() })
    };
    let mut scopes: Map<usize, Scope> = Map::default();
    for (index, range) in checked(found) {
        let name = function.keep_text(range.base.mention(function).trim_matches(['`', '%', '@']));
        let scope = function.create_scope(name, Domain::Checked(replica), None);
        let declaration =
            InstData::new(Opcode::DeclareScopes).with_arguments(&[list(function, vec![scope])]);
        function.insert_before_end(way_in, declaration);
        scopes.insert(index, scope);
    }
    for (index, range) in checked(found) {
        let partner = |pair: &[usize; 2]| match *pair {
            [own, other] | [other, own] if own == index => Some(scopes[&other]),
            _ => None,
        };
        let others = Vec::from_iter(found.pairs.iter().filter_map(partner));
        for access in &range.accesses {
            let inst = fast.inst(access.inst);
            for (role, added) in
                [(Role::InScopes, &[scopes[&index]][..]), (Role::OutsideScopes, &others)]
            {
                let old = function
                    .take_operand(inst, role)
                    .map_or(&[][..], |old| function.scopes_in(old));
                let joined = [old, added].concat();
                let joined = list(function, joined);
                function.append_operand(inst, role, joined);
            }
        }
    }
}
