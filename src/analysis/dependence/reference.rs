//! One load or store of a nest: which cell it touches, and in which iterations it runs.

use super::formula::Formula;
use super::unknowns::{WIDE, first_load_of};
use crate::analysis::Loop;
use crate::analysis::alias::{Access, member_path};
use crate::analysis::induction::{Atom, ExitTest, Induction, Polynomial, Streak, View};
use crate::ir::{Block, Edge, Orderings, Value};

/// How many blocks above an access are searched for conditions.
const MOST_GUARDS: usize = 64;

pub struct Reference {
    pub access: Access,
    /// The loops around it, from the nest's outermost inwards.
    pub loops: Vec<Loop>,
    /// For a shader, the variable that the subscripts index.
    pub root: Option<Value>,
    /// A shader's indices, or else the address in bytes. Each is affine, or has a value that is not.
    pub subscripts: Vec<Result<Polynomial, Value>>,
    /// In terms of the loops' counters.
    pub domain: Formula,
    /// It runs in every iteration of its domain.
    pub is_certain: bool,
}

impl Reference {
    pub fn new(induction: &mut Induction, id: Loop, access: Access) -> Self {
        let (function, forest) = (induction.function, &induction.analyses.loops);
        let place = function.block_of(access.inst);
        let mut loops: Vec<Loop> = forest
            .ancestors(forest.innermost(place))
            .take_while(|&it| forest.depth(it) >= forest.depth(id))
            .collect();
        loops.reverse();
        let (root, path) = member_path(function, access.pointer);
        let (root, indices) =
            if path.is_empty() { (None, vec![access.pointer]) } else { (Some(root), path) };
        let subscripts =
            indices.into_iter().map(|it| subscript(induction, id, it, place)).collect();
        let (domain, is_certain) = domain(induction, &loops, place);
        Self { access, loops, root, subscripts, domain, is_certain }
    }
}

/// The polynomial with each value as one unknown, if only counters change within the nest.
pub fn over_counters(
    induction: &Induction,
    id: Loop,
    polynomial: &Polynomial,
) -> Result<Polynomial, Option<Value>> {
    let values = polynomial.atoms().filter_map(|atom| match atom {
        Atom::Value { value, .. } => induction.varies_in(id, atom).then_some(value),
        _ => None,
    });
    let function = induction.function;
    let unknown = |atom| {
        let Atom::Value { value, is_signed } = atom else { return None };
        let is_signed = is_signed || function[value].ty.int_bits().is_none_or(|it| it >= WIDE);
        Some(Atom::Value { value: first_load_of(function, value), is_signed }.into())
    };
    values.last().map_or_else(|| polynomial.replaced(unknown).ok_or(None), |value| Err(Some(value)))
}

fn subscript(
    induction: &mut Induction,
    id: Loop,
    index: Value,
    place: Block,
) -> Result<Polynomial, Value> {
    let (polynomial, width) =
        (induction.at(index, View::Wrapping, place), induction.width(index).unwrap_or(64));
    // With narrow indices or huge factors, different numbers could wrap around to one cell.
    let is_tame = polynomial.as_constant().is_some()
        || width >= WIDE && polynomial.terms().all(|it| it.1.abs() < 1 << (width / 2 + 4));
    over_counters(induction, id, &polynomial)
        .map_err(|it| it.unwrap_or(index))
        .and_then(|it| if is_tame { Ok(it) } else { Err(index) })
}

/// That `test` passes in the iteration `counter`, if that can be said.
pub fn passes(
    induction: &Induction,
    id: Loop,
    test: &ExitTest,
    counter: &Polynomial,
) -> Option<Formula> {
    let it = &test.comparison;
    if let Some(Streak::Exactly(passes)) = it.streak() {
        return Some(Formula::at_most(counter, 1, &(passes as i128).into()));
    }
    let is_plain = it.width >= WIDE
        && it.is_exact()
        && it.approaches()
        && it.predicate.accepts != Orderings::EQUAL;
    let tested = over_counters(induction, id, &it.start)
        .ok()?
        .plus(&it.step.times(counter)?)
        .filter(|_| is_plain)?;
    let (bound, margin) =
        (over_counters(induction, id, &it.bound).ok()?, it.predicate.is_strict().into());
    Some(if it.is_upward() {
        Formula::at_most(&tested, margin, &bound)
    } else {
        Formula::at_most(&bound, margin, &tested)
    })
}

/// When `place` runs, and whether that is all there is to say.
pub fn domain(induction: &mut Induction, loops: &[Loop], place: Block) -> (Formula, bool) {
    let (function, analyses, zero) =
        (induction.function, induction.analyses, Polynomial::default());
    let (mut parts, mut is_certain, mut exit_edges) = (Vec::new(), true, Vec::new());
    for &around in loops {
        let counter = Polynomial::from(Atom::Counter(around));
        let bound = induction.main_test(around).and_then(|test| {
            exit_edges.push(test.stay);
            if induction.is_behind(around, &test, place) {
                return passes(induction, loops[0], &test, &counter);
            }
            let passed_before = passes(induction, loops[0], &test, &counter.minus(&1.into())?)?;
            Some(Formula::Any(vec![passed_before, Formula::equal(&counter, &zero)]))
        });
        is_certain &= bound.is_some() && induction.exit_branches(around).len() == 1;
        parts.extend(bound.into_iter().chain([Formula::at_most(&zero, 0, &counter)]));
    }
    for block in analyses.dominators.ancestors(place).take(MOST_GUARDS) {
        let home =
            analyses.loops.innermost(block).filter(|_| analyses.loops.contains(loops[0], block));
        let is_unavoidable = |id| induction.spine(id).any(|it| it == block);
        let is_optional = home.is_some_and(|id| !is_unavoidable(id));
        let ends_loop = |edge: Edge| {
            analyses
                .loops
                .innermost(function[edge].from)
                .is_some_and(|it| !analyses.loops.contains(it, block))
        };
        match function[block].incoming[..] {
            [edge]
                if function.outgoing(function[edge].from).len() == 1
                    || exit_edges.contains(&edge)
                    || ends_loop(edge) => {}
            [edge] if let Some(guard) = guard(induction, loops[0], edge) => parts.push(guard),
            _ => is_certain &= !is_optional || analyses.loops.headed_by(block).is_some(),
        }
    }
    (Formula::All(parts), is_certain)
}

/// What holds on `edge`, if it compares affine values.
fn guard(induction: &mut Induction, id: Loop, edge: Edge) -> Option<Formula> {
    let ((predicate, sides), place) =
        (induction.condition_on(edge)?, induction.function[edge].from);
    induction.function[sides[0]].ty.int_bits().filter(|bits| (2..=64).contains(bits))?;
    let [a, b] = sides.map(|it| induction.at(it, View::Signed, place));
    let [a, b] = [over_counters(induction, id, &a).ok()?, over_counters(induction, id, &b).ok()?];
    let margin = predicate.is_strict().into();
    match (predicate.signed && !predicate.is_equality(), predicate.accepts) {
        (true, accepts) if accepts.contains(Orderings::LESS) => {
            Some(Formula::at_most(&a, margin, &b))
        }
        (true, _) => Some(Formula::at_most(&b, margin, &a)),
        (false, Orderings::EQUAL) => Some(Formula::equal(&a, &b)),
        // An unsigned order says no more than this about signed numbers.
        _ if predicate.is_equality()
            || predicate.is_strict() && !induction.analyses.loops.contains(id, place) =>
        {
            Some(Formula::unequal(&a, &b))
        }
        _ => None,
    }
}
