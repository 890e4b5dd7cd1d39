//! A nest at concrete sizes: which iterations it makes then, and which cells they touch.

use super::formula::{Formula, Point, value_at};
use super::reference::Reference;
use super::{Nest, Witness};
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{Block, Inst, Value};

pub struct Sample {
    /// The run-time values that were free to choose.
    pub inputs: Vec<Input>,
    point: Point,
    accesses: Vec<SampledAccess>,
    /// The outermost loop, and one directly in it.
    loops: [Loop; 2],
    /// In terms of their counters.
    outer_completes: Formula,
    inner_goes_round: Formula,
}

pub struct Input {
    pub name: String,
    pub number: i128,
    /// It decides how often the two loops go round.
    pub is_bound: bool,
}

pub struct SampledAccess {
    reference: Reference,
    places: Vec<Block>,
}

/// What one execution of an access touches.
pub struct Footprint {
    root: Option<Value>,
    subscripts: Vec<i128>,
    size: i128,
}

impl Footprint {
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut pairs = self.subscripts.iter().zip(&other.subscripts);
        self.root == other.root
            && pairs.all(|(&own, &others)| own < others + other.size && others < own + self.size)
    }
}

impl SampledAccess {
    pub fn inst(&self) -> Inst {
        self.reference.access.inst
    }

    pub fn is_in(&self, id: Loop) -> bool {
        self.reference.loops.contains(&id)
    }

    /// How many of the nest's loops are around it.
    pub fn depth(&self) -> usize {
        self.places.len()
    }

    /// As in [`Pair::places_in`](super::Pair::places_in).
    pub fn place_in(&self, level: usize) -> Block {
        self.places[level]
    }
}

impl Sample {
    pub fn accesses(&self) -> &[SampledAccess] {
        &self.accesses
    }

    pub fn completes_iteration(&self, outer: i128) -> bool {
        outer == 0 || self.outer_completes.may_hold_at(&self.at(&self.loops, &[outer]))
    }

    pub fn goes_round(&self, outer: i128, inner: i128) -> bool {
        self.inner_goes_round.may_hold_at(&self.at(&self.loops, &[outer, inner]))
    }

    /// None if it does not run in that iteration, or if its address is not known.
    pub fn footprint(&self, access: &SampledAccess, counters: &[i128]) -> Option<Footprint> {
        Self::footprint_at(&access.reference, self.at(&access.reference.loops, counters))
    }

    fn footprint_at(reference: &Reference, point: Point) -> Option<Footprint> {
        let subscripts =
            reference.subscripts.iter().map(|subscript| value_at(&subscript.residue, &point));
        let footprint = Footprint {
            root: reference.root,
            subscripts: subscripts.collect::<Option<_>>()?,
            size: reference.size().unwrap_or(1),
        };
        reference.domain.may_hold_at(&point).then_some(footprint)
    }

    fn at(&self, loops: &[Loop], counters: &[i128]) -> Point {
        let mut point = self.point.clone();
        point.extend(loops.iter().zip(counters).map(|(&id, &number)| (Atom::Counter(id), number)));
        point
    }
}

impl Nest<'_> {
    /// Each run-time size is `size`, unless the witness has another. `inner` is directly in the outermost loop.
    pub fn sample(&mut self, inner: Loop, size: i128, witness: Option<&Witness>) -> Sample {
        let (point, chosen) = self.assumptions(inner, size, witness);
        let (inner_goes_round, model) = (self.inner_domain(inner), &mut self.model);
        let bounds = model.with_definitions(inner_goes_round.clone()).atoms();
        let input = |atom: Atom| Input {
            name: model.induction.show(&atom.into()),
            number: point[&atom],
            is_bound: bounds.contains(&atom),
        };
        let sampled = |reference: &Reference| SampledAccess {
            places: (0..reference.loops.len())
                .map(|level| reference.place_in(model, level))
                .collect(),
            reference: reference.clone(),
        };
        let outer = model.outermost[0];
        Sample {
            inputs: chosen.into_iter().map(input).collect(),
            accesses: self.references.iter().map(sampled).collect(),
            loops: [outer, inner],
            outer_completes: model.completes_iteration(&Polynomial::from(Atom::Counter(outer))),
            inner_goes_round,
            point,
        }
    }

    /// What `values` are in the body of the last of `loops`. None if there is no such iteration.
    pub fn values_in<const N: usize>(
        &mut self,
        sample: &Sample,
        loops: &[Loop],
        counters: &[i128],
        values: [(Value, bool); N],
    ) -> Option<[i128; N]> {
        let (id, domain) = (loops[loops.len() - 1], self.inner_domain(loops[loops.len() - 1]));
        let numbers = values.map(|(value, is_signed)| {
            self.model.number(value, is_signed, self.model.forest.header(id))
        });
        let atoms = numbers.iter().flat_map(Polynomial::atoms).chain(domain.atoms()).collect();
        let point = self.completed(sample.at(loops, counters), atoms);
        let numbers =
            numbers.iter().map(|number| value_at(number, &point)).collect::<Option<Vec<_>>>()?;
        numbers.try_into().ok().filter(|_| domain.may_hold_at(&point))
    }

    /// Like [`Sample::footprint`], also where a bound is a minimum or a quotient.
    pub fn footprint_in(
        &mut self,
        sample: &Sample,
        SampledAccess { reference, .. }: &SampledAccess,
        counters: &[i128],
    ) -> Option<Footprint> {
        let addresses = reference.subscripts.iter().flat_map(|subscript| subscript.residue.atoms());
        let atoms = addresses.chain(reference.domain.atoms()).collect();
        Sample::footprint_at(
            reference,
            self.completed(sample.at(&reference.loops, counters), atoms),
        )
    }

    /// What the executions of one loop are sorted by, in its present order.
    pub fn time_of(&self, access: Inst, counters: &[i128]) -> Vec<i128> {
        let (position, mut time) = (self.positions[&access], Vec::new());
        for (level, &counter) in counters.iter().enumerate() {
            let own = self.references[position].loops.get(level + 1);
            let first_alike = self
                .references
                .iter()
                .position(|other| own.is_some() && other.loops.get(level + 1) == own);
            time.extend([counter, first_alike.unwrap_or(position) as i128]);
        }
        time
    }

    /// With those of `atoms` that follow from the point.
    fn completed(&mut self, point: Point, mut atoms: Vec<Atom>) -> Point {
        atoms.retain(|atom| !point.contains_key(atom));
        let definitions = self.model.definitions_of(atoms.clone());
        let is_determined = !atoms.is_empty() && definitions.given(&point).is_understood();
        is_determined
            .then(|| self.model.budget.solve_given(&definitions, &point))
            .flatten()
            .unwrap_or(point)
    }

    /// A number for each atom that is the same throughout the nest, and the atoms that were free to choose.
    fn assumptions(
        &mut self,
        inner: Loop,
        size: i128,
        witness: Option<&Witness>,
    ) -> (Point, Vec<Atom>) {
        let mut atoms = self.inner_domain(inner).atoms();
        for reference in self.references.iter() {
            atoms.extend(reference.domain.atoms());
            atoms.extend(
                reference.subscripts.iter().flat_map(|subscript| subscript.residue.atoms()),
            );
        }
        let model = &mut self.model;
        atoms.retain(|&atom| !model.varies(atom));
        let definitions = model.definitions_of(atoms.clone());
        atoms.extend(definitions.atoms());
        atoms.sort_unstable();
        atoms.dedup();

        let (mut point, mut chosen) = (Point::new(), Vec::new());
        for (&atom, index) in atoms.iter().zip(1..) {
            let usual = match atom {
                Atom::Counter(_) => 0,
                // Different pointers lie far apart.
                Atom::Value { value, .. } if model.is_pointer(value) => {
                    point.insert(atom, index << 40);
                    continue;
                }
                Atom::Value { value, is_signed } => {
                    let is_truth = model.function[value].ty.int_bits() == Some(1);
                    let is_open = model.is_input(value)
                        || model.definition(atom).parts().contains(&Formula::Unknown);
                    if !is_open || is_signed == is_truth {
                        continue;
                    }
                    chosen.push(atom);
                    if is_truth { 1 } else { size }
                }
                Atom::Unknown(_) => continue,
            };
            point.insert(
                atom,
                witness.and_then(|witness| witness.point.get(&atom).copied()).unwrap_or(usual),
            );
        }
        let whole = model.budget.solve_given(&definitions.relaxed(), &point);
        (whole.unwrap_or(point), chosen)
    }

    fn inner_domain(&self, inner: Loop) -> Formula {
        let (function, forest) = (self.model.function, self.model.forest);
        self.model.runs(function[forest.back_edges(function, inner)[0]].from)
    }
}
