//! Access ranges: the bytes that a loop's accesses cover, in terms of what is known before the loop.
//! LLVM's LoopAccessAnalysis computes the same for its run-time checks.
//!
//! ```text
//! for (i = 0; i < n; i++) a[i + 1] = 0;      with `int *a`: from a + 4 up to a + 4n + 4
//! ```

use super::Loop;
use super::alias::{Access, Aliasing, derived_from};
use super::induction::{Atom, Comparison, ExitTest, Induction, Polynomial, View};
use crate::ir::{Function, Inst, Map, Role, TypeKind, Value};

/// The lengths of this many strides can be added up without overflow.
const MOST_STRIDES: usize = 7;

const MOST_DERIVED: usize = 32;

/// How an address moves in one loop.
#[derive(Clone)]
pub struct Stride {
    pub id: Loop,
    pub bytes: Polynomial,
    /// The loop ends when this fails, or sooner.
    pub test: Comparison,
    /// The access also runs in the iteration in which the test fails.
    pub is_before_test: bool,
}

/// Accesses that move in step, a constant distance apart.
pub struct Range {
    pub base: Value,
    /// The lowest address in the first iteration, and how many bytes from there that iteration covers.
    pub first: Polynomial,
    pub size: i128,
    pub strides: Vec<Stride>,
    pub accesses: Vec<Access>,
}

#[derive(Default)]
pub struct Conflicts {
    pub ranges: Vec<Range>,
    /// Ranges with different bases that may overlap, and of which one is written.
    pub pairs: Vec<[usize; 2]>,
    /// Accesses that may overlap others too, but whose range is not known.
    pub unbounded: Vec<Inst>,
}

/// For one loop, or for two that follow each other. `aliasing` must answer across all of them.
pub fn conflicts(aliasing: &mut Aliasing, loops: &[Loop]) -> Conflicts {
    let Induction { function, analyses, .. } = aliasing.induction;
    let accesses_in = |&id: &Loop| {
        let blocks = analyses.loops.blocks(function, id);
        Vec::from_iter(function.insts_in(&blocks).filter_map(|inst| aliasing.access(inst)))
    };
    let accesses = Vec::from_iter(loops.iter().map(accesses_in));
    let all_samples = samples(function, &accesses.concat());
    let mut found = Conflicts::default();
    let (mut tests, mut alike) = (Map::default(), Map::default());
    for (&id, accesses) in loops.iter().zip(accesses) {
        let mut induction = Induction::new(function, analyses, aliasing.environment.layout, id);
        induction.assumed = aliasing.induction.assumed.clone();
        for access in accesses {
            match range_of(&mut induction, id, access, &mut tests) {
                Some(range) => found.add(range, &mut alike),
                None if any_conflict(aliasing, &[access], &all_samples) => {
                    found.unbounded.push(access.inst)
                }
                None => {}
            }
        }
    }
    let sampled = Vec::from_iter(
        found.ranges.iter().map(|range| (range.base, samples(function, &range.accesses))),
    );
    for (second, (base, later)) in sampled.iter().enumerate() {
        for (first, (other_base, earlier)) in sampled[..second].iter().enumerate() {
            if base != other_base && any_conflict(aliasing, earlier, later) {
                found.pairs.push([first, second]);
            }
        }
    }
    found
}

fn any_conflict(aliasing: &mut Aliasing, some: &[Access], others: &[Access]) -> bool {
    let mut pairs = some.iter().flat_map(|&a| others.iter().map(move |&b| (a, b)));
    pairs.any(|(a, b)| a.inst != b.inst && (a.writes || b.writes) && aliasing.may_overlap(a, b))
}

/// Accesses from one pointer and in the same scopes overlap the same arrays. Two stand for all, since
/// an access is not compared with itself.
fn samples(function: &Function, accesses: &[Access]) -> Vec<Access> {
    let mut seen = Map::default();
    let is_needed = |access: &Access| {
        let origin =
            std::iter::successors(Some(access.pointer), |&value| derived_from(function, value));
        let scopes = [Role::InScopes, Role::OutsideScopes]
            .map(|role| function[access.inst].operand_with(role));
        let count =
            seen.entry((origin.take(MOST_DERIVED).last(), scopes, access.writes)).or_insert(0);
        *count += 1;
        *count <= 2
    };
    accesses.iter().copied().filter(is_needed).collect()
}

/// What ranges must share to be joined: their first address but for its constant, and their strides.
type Course = (Option<Polynomial>, Vec<(Loop, Polynomial, bool)>);

impl Conflicts {
    fn add(&mut self, new: Range, alike: &mut Map<Course, Vec<usize>>) {
        let strides = new
            .strides
            .iter()
            .map(|stride| (stride.id, stride.bytes.clone(), stride.is_before_test));
        let course = (new.first.minus(&new.first.constant_term().into()), strides.collect());
        let candidates = alike.entry(course).or_default();
        let offset_in = |old: &Range| {
            new.first.minus(&old.first)?.as_constant().filter(|distance| distance.abs() < 1 << 20)
        };
        match candidates.iter().find_map(|&index| Some((offset_in(&self.ranges[index])?, index))) {
            Some((offset, index)) => {
                let old = &mut self.ranges[index];
                old.size = old.size.max(offset + new.size) - offset.min(0);
                old.first = if offset < 0 { new.first } else { old.first.clone() };
                old.accesses.extend(new.accesses);
            }
            None => {
                candidates.push(self.ranges.len());
                self.ranges.push(new);
            }
        }
    }
}

fn range_of(
    induction: &mut Induction,
    id: Loop,
    access: Access,
    tests: &mut Map<Loop, Option<ExitTest>>,
) -> Option<Range> {
    let (function, loops) = (induction.function, &induction.analyses.loops);
    let (place, width) = (function.block_of(access.inst), induction.width(access.pointer)?);
    let (mut first, mut strides) =
        (induction.at(access.pointer, View::Wrapping, place), Vec::new());
    for around in loops
        .ancestors(loops.innermost(place))
        .take_while(|&outer| loops.depth(outer) >= loops.depth(id))
    {
        let bytes;
        (first, bytes) = first.split(Atom::Counter(around))?;
        if bytes != Polynomial::default() {
            let exit = tests.entry(around).or_insert_with(|| induction.main_test(around));
            let exit = exit.clone().filter(|test| test.is_exact())?;
            let (is_before_test, test) =
                (!induction.is_behind(around, &exit, place), exit.comparison);
            let is_known = [&bytes, &test.start, &test.bound]
                .iter()
                .all(|polynomial| induction.is_invariant(id, polynomial));
            strides.push((is_known && test.width <= width).then_some(Stride {
                id: around,
                bytes,
                test,
                is_before_test,
            })?);
        }
    }
    let is_pointer = |value: Value| matches!(function[value].ty.kind(), TypeKind::Pointer { .. });
    let base = first.terms().find_map(|(product, factor)| match (&product[..], factor) {
        (&[Atom::Value { value, .. }], 1) => is_pointer(value).then_some(value),
        _ => None,
    })?;
    let size = access.size.filter(|&size| size < 1 << 20 && width >= 32)?.into();
    let is_known = induction.is_invariant(id, &first) && strides.len() <= MOST_STRIDES;
    is_known.then(|| Range { base, first, size, strides, accesses: vec![access] })
}
