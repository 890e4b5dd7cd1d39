//! The bytes that a loop's accesses cover, in terms of what is known before the loop.

use super::Loop;
use super::alias::{Access, Aliasing};
use super::induction::{Atom, Comparison, Induction, Polynomial, View};
use crate::ir::{Effects, Inst, TypeKind, Value};

/// The lengths of this many strides can be added up without overflow.
const MOST_STRIDES: usize = 7;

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

pub fn conflicts(aliasing: &mut Aliasing, id: Loop) -> Conflicts {
    let (function, loops) = (aliasing.induction.function, &aliasing.induction.analyses.loops);
    let blocks = loops.blocks(function, id);
    let touching = function
        .insts_in(&blocks)
        .filter(|&it| function[it].effects.intersects(Effects::READS | Effects::WRITES));
    let accesses: Vec<Access> = touching.filter_map(|inst| aliasing.access(inst)).collect();
    let mut found = Conflicts::default();
    let may_conflict = |aliasing: &mut Aliasing, a: Access, b: Access| {
        a.inst != b.inst && (a.writes || b.writes) && aliasing.may_overlap(a, b)
    };
    for &access in &accesses {
        match range_of(&mut aliasing.induction, id, access) {
            Some(range) => found.add(range),
            None if accesses.iter().any(|&other| may_conflict(aliasing, access, other)) => {
                found.unbounded.push(access.inst)
            }
            None => {}
        }
    }
    for (second, later) in found.ranges.iter().enumerate() {
        for (first, earlier) in
            found.ranges[..second].iter().enumerate().filter(|it| it.1.base != later.base)
        {
            if earlier
                .accesses
                .iter()
                .any(|&a| later.accesses.iter().any(|&b| may_conflict(aliasing, a, b)))
            {
                found.pairs.push([first, second]);
            }
        }
    }
    found
}

impl Conflicts {
    fn add(&mut self, new: Range) {
        let course = |range: &Range| {
            Vec::from_iter(
                range.strides.iter().map(|it| (it.id, it.bytes.clone(), it.is_before_test)),
            )
        };
        let offset_in = |old: &Range| {
            new.first
                .minus(&old.first)?
                .as_constant()
                .filter(|it| it.abs() < 1 << 20 && course(old) == course(&new))
        };
        match self.ranges.iter_mut().find_map(|old| Some((offset_in(old)?, old))) {
            Some((offset, old)) => {
                old.size = old.size.max(offset + new.size) - offset.min(0);
                old.first = if offset < 0 { new.first } else { old.first.clone() };
                old.accesses.extend(new.accesses);
            }
            None => self.ranges.push(new),
        }
    }
}

fn range_of(induction: &mut Induction, id: Loop, access: Access) -> Option<Range> {
    let (function, loops) = (induction.function, &induction.analyses.loops);
    let (place, width) = (function.block_of(access.inst), induction.width(access.pointer)?);
    let (mut first, mut strides) =
        (induction.at(access.pointer, View::Wrapping, place), Vec::new());
    for around in
        loops.ancestors(loops.innermost(place)).take_while(|&it| loops.depth(it) >= loops.depth(id))
    {
        let bytes;
        (first, bytes) = first.split(Atom::Counter(around))?;
        if bytes != Polynomial::default() {
            let exit = induction.main_test(around).filter(|it| it.is_exact())?;
            let (is_before_test, test) =
                (!induction.is_behind(around, &exit, place), exit.comparison);
            let is_known =
                [&bytes, &test.start, &test.bound].iter().all(|it| induction.is_invariant(id, it));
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
