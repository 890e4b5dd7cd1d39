//! From machine integers to whole numbers.
//!
//! The solver's numbers have no ends. A machine's wrap around, and the same bits are one number to
//! `sext` and `slt`, and another to `zext` and `ult`. Everything that the solver learns about a value
//! passes through here, always for one width and one signedness.
//!
//! ```text
//! %x = add nsw i32 %i, 1     signed:    i + 1, since anything else would be poison
//! %x = add i32 %i, 1         unsigned:  i + 1, where the solver can show that this is below 2³²;
//!                                       elsewhere an atom x, with 0 ≤ x < 2³² and x ≡ i + 1 (mod 2³²)
//! %x = xor i32 %i, %n        either:    an atom of which only its range is known
//! ```
//!
//! A fact that cannot be shown is left out. That can only add dependences, and never yields a witness.

use std::ops::Range;

use super::formula::Formula;
use super::model::Model;
use super::search::Answer;
use crate::analysis::induction::{Atom, Polynomial, View};
use crate::ir::{BinaryOp, Block, Opcode, Value};

/// How many values deep an atom is looked into.
const DEEPEST: usize = 24;
/// Many values are asked about, and to give up on one costs only precision.
const STEPS_TO_SHOW_A_FIT: u32 = 1500;
/// Up to this width, the solver can afford an unknown for how often a number has wrapped around.
const NARROW: u32 = 16;

/// One way of reading bits as a number.
#[derive(Clone, Copy, PartialEq)]
pub struct IntType {
    pub bits: u32,
    pub is_signed: bool,
}

impl IntType {
    pub fn modulus(self) -> i128 {
        1 << self.bits
    }

    pub fn range(self) -> Range<i128> {
        let least = if self.is_signed { -self.modulus() / 2 } else { 0 };
        least..least + self.modulus()
    }

    /// The number that these bits stand for.
    pub fn number(self, bits: u128) -> i128 {
        let least = self.range().start;
        (bits as i128).wrapping_sub(least).rem_euclid(self.modulus()) + least
    }

    pub fn holds(self, number: &Polynomial) -> Formula {
        Formula::within(number, &self.range())
    }
}

/// A value is the one number of type `ty` that differs from `whole` by a multiple of the modulus.
struct Congruence {
    whole: Polynomial,
    ty: IntType,
}

impl Model<'_> {
    /// None for a value that is no integer or pointer of at most 64 bits.
    pub fn int_type(&self, value: Value, is_signed: bool) -> Option<IntType> {
        let is_truth = self.function[value].ty.int_bits() == Some(1);
        let bits = if is_truth { 1 } else { self.induction.width(value)? };
        Some(IntType { bits, is_signed })
    }

    /// The very number that `value` is whenever `place` runs, unless it is poison.
    pub fn number(&mut self, value: Value, is_signed: bool, place: Block) -> Polynomial {
        let polynomial = self.induction.at(value, View::exact(is_signed), place);
        self.simplified(&polynomial, place)
    }

    /// A number that has the bits of `value`, and perhaps more above them.
    pub fn residue(&mut self, value: Value, place: Block) -> Polynomial {
        let polynomial = self.induction.at(value, View::Wrapping, place);
        self.simplified(&polynomial, place)
    }

    /// The number of type `ty` that `residue` wraps around to, in `place`.
    pub(super) fn wrapped(
        &mut self,
        residue: &Polynomial,
        ty: IntType,
        place: Block,
    ) -> Polynomial {
        let whole = self.simplified(residue, place);
        let varies = whole.atoms().any(|atom| self.varies(atom));
        let congruence = Congruence { whole, ty };
        self.if_it_fits(&congruence, place).unwrap_or_else(|| {
            self.helper(varies, |model, number| model.congruent(number, &congruence, varies))
        })
    }

    /// With a polynomial in place of each atom that can be shown not to wrap around in `place`.
    pub(super) fn simplified(&mut self, polynomial: &Polynomial, place: Block) -> Polynomial {
        let atoms = Vec::from_iter(polynomial.atoms());
        let simpler =
            Vec::from_iter(atoms.iter().map(|&atom| (atom, self.simplified_atom(atom, place))));
        let replacement =
            |atom| simpler.iter().find(|pair| pair.0 == atom).map(|pair| pair.1.clone());
        polynomial.replaced(replacement).unwrap_or_else(|| polynomial.clone())
    }

    fn simplified_atom(&mut self, atom: Atom, place: Block) -> Polynomial {
        let Atom::Value { value, is_signed } = atom else { return atom.into() };
        if let Some(known) = self.simplifications.get(&(atom, place)) {
            return known.clone();
        }
        let home =
            self.function.defining_block(value).and_then(|block| self.forest.innermost(block));
        if home.is_some_and(|id| !self.forest.contains(id, place)) {
            return self.left_by_a_loop(value, is_signed);
        }
        let value = self.first_equal_load(value);
        let same = Polynomial::from(Atom::Value { value, is_signed });
        self.simplifications.insert((atom, place), same.clone());
        let found = self.deeper(|model| {
            let Congruence { whole, ty } = model.congruence(value, is_signed)?;
            let whole = model.simplified(&whole, place);
            model.if_it_fits(&Congruence { whole, ty }, place)
        });
        let number = found.unwrap_or(same);
        self.simplifications.insert((atom, place), number.clone());
        number
    }

    /// After its loop, a value is what it was in the last iteration, and it is not known which that is.
    fn left_by_a_loop(&mut self, value: Value, is_signed: bool) -> Polynomial {
        let atom = Atom::Value { value, is_signed };
        if !self.unseen.contains_key(&atom) {
            let ty = self.int_type(value, is_signed);
            let define = |_: &mut Self, number: &Polynomial| {
                Formula::all(ty.map(|ty| ty.holds(number)).into_iter().chain([Formula::Unknown]))
            };
            let number = self.helper(self.varies(atom), define);
            self.unseen.insert(atom, number);
        }
        self.unseen[&atom].clone()
    }

    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == DEEPEST {
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// The polynomial for the value, if in `place` it always wraps around equally often.
    fn if_it_fits(
        &mut self,
        Congruence { whole, ty }: &Congruence,
        place: Block,
    ) -> Option<Polynomial> {
        if let Some(number) = whole.as_constant() {
            let least = ty.range().start;
            return Some(((number - least).rem_euclid(ty.modulus()) + least).into());
        }
        // A polynomial's constant is kept signed, so an unsigned number may lie one modulus above it.
        let may_be_shifted = !ty.is_signed && whole.constant_term() < 0;
        [Some(0), may_be_shifted.then(|| ty.modulus())].into_iter().flatten().find_map(|shift| {
            let number = whole.plus(&shift.into())?;
            let fits =
                |model: &mut Self, ty: IntType| model.is_never(ty.holds(&number).negated(), place);
            // With a huge stride, the ends of 64 bits overflow the solver. Those of 32 bits do not.
            let half = IntType { bits: 32, ..*ty };
            (fits(self, *ty) || ty.bits > half.bits && fits(self, half)).then_some(number)
        })
    }

    /// Whether a short search shows that `event` cannot hold when `place` runs.
    pub(super) fn is_never(&mut self, event: Formula, place: Block) -> bool {
        let question = self.with_definitions(Formula::all([self.context(place), event]));
        matches!(self.budget.solve_within(&question.relaxed(), STEPS_TO_SHOW_A_FIT), Answer::No)
    }

    /// None if the value is an input, or is not understood.
    fn congruence(&mut self, value: Value, is_signed: bool) -> Option<Congruence> {
        let ty = self.int_type(value, is_signed)?;
        let place = self.function.defining_block(value).unwrap_or(self.function.entry());
        if let Some((operand, narrower)) =
            self.low_bits(value).filter(|&(_, narrower)| is_signed || !narrower.is_signed)
        {
            let whole = self.induction.at(operand, View::Wrapping, place).wrapped(narrower.bits);
            return Some(Congruence { whole, ty: narrower });
        }
        let whole = self.induction.at(value, View::Wrapping, place);
        let is_itself = whole == Atom::Value { value, is_signed }.into();
        let whole = if is_itself { self.computed(value)? } else { whole };
        Some(Congruence { whole, ty })
    }

    /// `x & 255` is the low 8 bits of `x`, unsigned, and `x << 32 >> 32` its low 32 bits, signed.
    fn low_bits(&self, value: Value) -> Option<(Value, IntType)> {
        let function = self.function;
        let (inst, width) = (function.defining_inst(value)?, self.induction.width(value)?);
        let Opcode::Binary(op) = function[inst].opcode else { return None };
        let (operand, constant) =
            (function.argument(inst, 0), function.int(function.argument(inst, 1))?);
        match op {
            BinaryOp::And if (constant + 1).is_power_of_two() => {
                let bits = constant.trailing_ones();
                (1..width).contains(&bits).then_some((operand, IntType { bits, is_signed: false }))
            }
            BinaryOp::ArithmeticShiftRight if constant < width.into() => {
                let shift = function.defining_inst(operand)?;
                let is_undone = function[shift].opcode == Opcode::Binary(BinaryOp::ShiftLeft)
                    && function.int(function.argument(shift, 1)) == Some(constant);
                let ty = IntType { bits: width - constant as u32, is_signed: true };
                is_undone.then(|| (function.argument(shift, 0), ty))
            }
            _ => None,
        }
    }

    /// What holds of the value in every run.
    pub(super) fn define_value(&mut self, value: Value, is_signed: bool) -> Formula {
        let atom = Atom::Value { value, is_signed };
        let Some(ty) = self.int_type(value, is_signed) else { return Formula::Unknown };
        let number = Polynomial::from(atom);
        let Some(Congruence { whole, ty }) =
            self.deeper(|model| model.congruence(value, is_signed))
        else {
            return Formula::all([ty.holds(&number), self.facts_about_input(value, ty)]);
        };
        // No fact about a place may go in here, so only atoms that are equal everywhere are merged.
        let atoms = Vec::from_iter(whole.atoms());
        let mut renamed = Vec::new();
        for other in atoms {
            if let Atom::Value { value: operand, is_signed } = other {
                renamed.push((other, self.seen_from(operand, is_signed, value)));
            }
        }
        let replacement =
            |atom| renamed.iter().find(|pair| pair.0 == atom).map(|pair| pair.1.clone());
        match whole.replaced(replacement) {
            Some(whole) => self.congruent(&number, &Congruence { whole, ty }, self.varies(atom)),
            None => Formula::all([ty.holds(&number), Formula::Unknown]),
        }
    }

    /// The atom for `operand`, as the instruction that computes `user` sees it.
    fn seen_from(&mut self, operand: Value, is_signed: bool, user: Value) -> Polynomial {
        let home =
            self.function.defining_block(operand).and_then(|block| self.forest.innermost(block));
        match (home, self.function.defining_block(user)) {
            (Some(id), Some(place)) if !self.forest.contains(id, place) => {
                self.left_by_a_loop(operand, is_signed)
            }
            _ => Atom::Value { value: self.first_equal_load(operand), is_signed }.into(),
        }
    }

    fn congruent(
        &mut self,
        number: &Polynomial,
        Congruence { whole, ty }: &Congruence,
        varies: bool,
    ) -> Formula {
        let Some(gap) = number.minus(whole) else {
            return Formula::all([ty.holds(number), Formula::Unknown]);
        };
        let is_multiple = self.modulo(&gap, &(0..1), ty.bits, varies);
        Formula::all([ty.holds(number), is_multiple])
    }

    /// That `number`, plus some multiple of 2 to the `bits`, lies in `range`. The likely multiples come first.
    pub(super) fn modulo(
        &mut self,
        number: &Polynomial,
        range: &Range<i128>,
        bits: u32,
        varies: bool,
    ) -> Formula {
        let modulus = 1_i128 << bits;
        let shifted = |times: i128| range.start + times * modulus..range.end + times * modulus;
        let is_far = Formula::within(number, &(shifted(-2).end..shifted(2).start)).negated();
        let is_a_multiple = match bits {
            ..=NARROW => {
                let times = self.helper(varies, |_, _| true.into());
                let rest =
                    times.times(&modulus.into()).and_then(|multiple| number.minus(&multiple));
                rest.map_or(Formula::Unknown, |rest| Formula::within(&rest, range))
            }
            _ => Formula::Unknown,
        };
        let near = [0, 1, -1].map(|times| Formula::within(number, &shifted(times)));
        Formula::any(near.into_iter().chain([Formula::all([is_far, is_a_multiple])]))
    }
}
