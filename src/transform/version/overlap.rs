//! `version<alias>`: a run-time check that a loop's arrays do not overlap.

use crate::analysis::Loop;
use crate::analysis::induction::{Calculator, Count, Streak};
use crate::analysis::ranges::{Conflicts, Range, Stride, conflicts};
use crate::ir::*;
use crate::trace::{Mention, Narration, Phase, Refusal, RefusalClass, Tone, counted, listed};
use crate::transform::builder::Builder;
use crate::transform::cloner::Version;
use crate::transform::context::{Context, PassResult, Stop};
use crate::transform::copy_loop::close;
use crate::transform::counting::{exit_conditions, preheader_of, prepare};
use crate::transform::legality::convergence_refusal;
use crate::transform::twins::{copy_behind, fork};

const FIND: Phase = Phase::new("find-ranges", "LLVM: RuntimePointerChecking");
const BUILD: Phase = Phase::new("build-check", "LLVM: addRuntimeChecks");
const MARK: Phase = Phase::new("mark-scopes", "LLVM: annotateLoopWithNoAlias");

const MOST_CHECKS: usize = 64;

pub fn version(context: &mut Context, id: Loop) -> PassResult {
    let (header, logical) = (
        context.header(id),
        "logical SPIR-V cannot compare pointers, or say that accesses do not overlap",
    );
    let scope_type = context.language.scope_type().ok_or_else(|| {
        Refusal::new(RefusalClass::Unsupported, "logical-pointers", logical).at([header])
    });
    let scope_type = context.require("Addresses can be compared.", scope_type)?;
    context.forbid(
        "The check would part no threads that must run together.",
        convergence_refusal(context, &context.region(id)),
    )?;
    prepare(context, id, |context| {
        let (blocks, aliasing) = (context.region(id), context.aliasing(id));
        let nest = context.analyses.loops.outer_first(blocks.iter().copied()).into_iter();
        let accesses = context.function.insts_in(&blocks).filter_map(|it| aliasing.access(it));
        accesses
            .map(|it| it.pointer)
            .chain(nest.flat_map(|it| exit_conditions(context, it)))
            .collect()
    });
    let blocks = context.region(id);

    let found = conflicts(&mut context.aliasing(id), id);
    context.forbid(
        "Some accesses may overlap, and their ranges are known before the loop.",
        refusal(context.function, &found, header),
    )?;
    if !found.unbounded.is_empty() {
        let accesses = listed(context.function, found.unbounded.iter().copied());
        context.notes.push(format!(
            "The check leaves out {accesses}, whose addresses do not follow a counter."
        ));
    }
    context.step(&FIND, |function| narrate_ranges(function, &found));

    let mut site = close(context, id);
    let is_disjoint = build_check(context, id, &found)?;
    let entering = context.entering_edges(id);
    let fork = fork(context, &mut site, entering[0], Some(is_disjoint), ["fast", "slow"], None);
    let cloner = copy_behind(context, &mut site, &blocks, fork.first, "fast")?;
    mark(
        context.function,
        &found,
        cloner.version(1),
        context.function[fork.first].from,
        &scope_type,
    );
    context.step(&MARK, |_| {
        let text = "In the fast copy each range gets an alias scope, and each access lists the scopes that it \
                    cannot touch. They are declared anew on every entry, because the check speaks of one run of the loop.";
        ("Mark the fast copy’s accesses".into(), text.to_string().into())
    });
    let fast = cloner.version(1).block(header);
    context.successor = Some(fast);
    site.finish(context, |function| {
        let [fast, slow] = [fast, header].map(|it| it.mention(function));
        format!("Later passes may reorder the accesses of the loop at {fast}. When the arrays do overlap, the one at {slow} runs.")
    })
}

fn refusal(function: &Function, found: &Conflicts, header: Block) -> Option<Refusal> {
    let (class, code, message) = match (found.pairs.len(), found.unbounded.first()) {
        (0, None) => (
            RefusalClass::NoCandidate,
            "nothing-to-check",
            "no write can overlap an access through another pointer".into(),
        ),
        (0, Some(access)) => {
            let message = format!(
                "the addresses of {} do not follow a counter whose end is known",
                access.mention(function)
            );
            return Some(
                Refusal::new(RefusalClass::Unproven, "unknown-range", message)
                    .at(found.unbounded.iter().copied()),
            );
        }
        (..=MOST_CHECKS, _) => return None,
        (pairs, _) => (
            RefusalClass::TooCostly,
            "too-many-checks",
            format!("that takes {pairs} comparisons of ranges, and the limit is {MOST_CHECKS}"),
        ),
    };
    Some(Refusal::new(class, code, message).at([header]))
}

fn checked(found: &Conflicts) -> impl Iterator<Item = (usize, &Range)> {
    found
        .ranges
        .iter()
        .enumerate()
        .filter(|(index, _)| found.pairs.iter().any(|pair| pair.contains(index)))
}

struct Check<'a> {
    builder: Builder<'a>,
    /// For each loop, how many iterations follow the first that passes its test.
    furthers: Map<Loop, Value>,
    /// The bounds that keep the lengths from overflowing, as values and their widths.
    limits: Vec<(Value, u32)>,
}

fn build_check(context: &mut Context, id: Loop, found: &Conflicts) -> PassResult<Value> {
    let (preheader, width) =
        (preheader_of(context, id)?, context.environment.layout.pointer(0).bits);
    let builder = Builder::new(context.function, context.language, preheader, width);
    let mut check = Check { builder, furthers: Map::default(), limits: Vec::new() };
    let spans = checked(found)
        .map(|(index, range)| Some((index, check.span(range)?)))
        .collect::<Option<Map<_, _>>>();
    let spans = spans.ok_or_else(|| Stop::Fault("a range has no formula".into()))?;
    let Check { mut builder, limits, .. } = check;
    let mut conditions = Vec::new();
    for &(value, bits) in &limits {
        let limit = builder.number(1 << bits);
        conditions.push(builder.compare("small", Predicate::BELOW, value, limit));
    }
    // Addresses lie on a circle, so this holds even for a range that wraps around.
    for [a, b] in found.pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        let ahead = builder.binary("ahead", BinaryOp::Sub, spans[&b][0], spans[&a][0]);
        conditions.push(builder.compare("clear", Predicate::AT_LEAST, ahead, spans[&a][1]));
    }
    let mut all = builder.truth(true);
    for (index, &condition) in conditions.iter().enumerate() {
        all = builder.and(
            if index + 1 == conditions.len() { "disjoint" } else { "both" },
            all,
            condition,
        );
    }
    context.step(&BUILD, |function| {
        let guard = if limits.is_empty() { "" } else { " A count so large that a length could overflow fails the check." };
        let text = format!(
            "A range is a start and a length in bytes, which comes from the trip count. Two ranges are apart \
             if each starts at least the other’s length ahead of it. {} is true if all are.{guard}",
            all.mention(function)
        );
        ("Build the overlap check".into(), text.into())
    });
    Ok(all)
}

impl Check<'_> {
    /// The lowest address of `range`, and its length.
    fn span(&mut self, range: &Range) -> Option<[Value; 2]> {
        let (mut low, mut length) =
            (self.builder.polynomial("first", &range.first), self.builder.number(range.size));
        for stride in &range.strides {
            let further = self.further(stride)?;
            let (builder, room) = (&mut self.builder, self.limits.len());
            let (bytes, zero) = (builder.polynomial("stride", &stride.bytes), builder.number(0));
            let is_backward = builder.compare(
                "backward",
                Predicate { signed: true, ..Predicate::BELOW },
                bytes,
                zero,
            );
            let negated = builder.binary("negated", BinaryOp::Sub, zero, bytes);
            let size = builder.select("pace", is_backward, negated, bytes);

            let spare_bits = builder.width - 5;
            let size_bits = builder
                .function
                .int(size)
                .map_or(spare_bits / 2, |it| 128 - it.leading_zeros())
                .min(spare_bits);
            let is_large = |builder: &Builder, value, bits| {
                builder.function.int(value).is_none_or(|it| it >> bits != 0)
            };
            self.limits.extend(is_large(builder, size, size_bits).then_some((size, size_bits)));
            let limit = (further, spare_bits - size_bits);
            if stride.test.width > limit.1
                && is_large(builder, further, limit.1)
                && !self.limits[..room].contains(&limit)
            {
                self.limits.push(limit);
            }

            let extra = builder.number(stride.is_before_test.into());
            let moves = builder.binary("moves", BinaryOp::Add, further, extra);
            let travel = builder.binary("travel", BinaryOp::Mul, moves, size);
            let below = builder.select("below", is_backward, travel, zero);
            (low, length) = (
                builder.binary("low", BinaryOp::Sub, low, below),
                builder.binary("length", BinaryOp::Add, travel, length),
            );
        }
        Some([low, length])
    }

    fn further(&mut self, stride: &Stride) -> Option<Value> {
        if !self.furthers.contains_key(&stride.id) {
            let builder = &mut self.builder;
            let width = std::mem::replace(&mut builder.width, stride.test.width);
            let zero = builder.number(0);
            let further = match stride.test.streak() {
                Some(Streak::Exactly(passes)) => builder.number(passes.saturating_sub(1) as i128),
                _ => {
                    let Count { holds, further } = stride.test.count(builder)?;
                    builder.select("last", holds, further, zero)
                }
            };
            builder.width = width;
            self.furthers.insert(stride.id, builder.resized(further, false));
        }
        Some(self.furthers[&stride.id])
    }
}

fn mark(function: &mut Function, found: &Conflicts, fast: &Version, entry: Block, ty: &Type) {
    let Some(replica) = fast.replica else { return };
    let list = |function: &mut Function, scopes| {
        function.create_scope_list(ty.clone(), ScopeList { scopes, text: Text::default() })
    };
    let mut scopes = Map::default();
    for (index, range) in checked(found) {
        let name = function.keep_text(range.base.mention(function).trim_matches(['`', '%', '@']));
        scopes.insert(index, function.create_scope(name, Domain::Checked(replica), None));
        let declaration = InstData::new(Opcode::DeclareScopes)
            .with_arguments(&[list(function, vec![scopes[&index]])]);
        function.insert_inst(entry, function.end_of(entry), declaration);
    }
    for (index, range) in checked(found) {
        let partners = found
            .pairs
            .iter()
            .filter(|pair| pair.contains(&index))
            .map(|pair| scopes[&(pair[0] + pair[1] - index)]);
        let promises =
            [(Role::InScopes, vec![scopes[&index]]), (Role::OutsideScopes, partners.collect())];
        for (access, (role, new)) in range
            .accesses
            .iter()
            .flat_map(|it| promises.iter().map(move |promise| (fast.inst(it.inst), promise)))
        {
            let old = function
                .take_operand(access, *role)
                .map_or(Vec::new(), |it| function.scopes_in(it).to_vec());
            let joined = list(function, [&old[..], new].concat());
            function.append_operand(access, *role, joined);
        }
    }
}

fn narrate_ranges(function: &Function, found: &Conflicts) -> (String, Narration) {
    let [a, b] = found.pairs[0].map(|it| found.ranges[it].base.mention(function));
    let text = format!(
        "Nothing says that {a} and {b} point to different memory, and the loop writes through one of them. \
         But each address moves by a fixed stride, so all that it covers is known before the loop. That leaves {} to check.",
        counted(found.pairs.len(), "pair")
    );
    let accesses = checked(found).flat_map(|(_, range)| &range.accesses).map(|it| it.inst);
    (
        "Find the ranges that may overlap".into(),
        Narration::from(text).showing(accesses, Tone::Subject),
    )
}
