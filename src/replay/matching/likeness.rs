//! How much an instruction of the new version is like one of the old, and so a block like a block.

use std::hash::BuildHasher;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxBuildHasher;

use crate::ir::arithmetic::{commutes, signed};
use crate::ir::*;

/// What the operands can add to an instruction's score, or take from it.
const OPERANDS: f32 = 0.8;
/// A pair that scores less is no pair.
pub const LEAST: f32 = 0.3;
/// So many instructions of the old block are aligned at a time, with a few more of the new.
const WINDOW: usize = 48;
const SLACK: usize = 12;

/// One version of the function.
pub struct Side<'a> {
    pub function: &'a Function,
    /// A hash of each instruction's operation and type.
    labels: SecondaryMap<Inst, u64>,
    /// What each block does, which leaves out its phis and a plain jump.
    pub bodies: SecondaryMap<Block, Vec<Inst>>,
}

impl<'a> Side<'a> {
    pub fn new(function: &'a Function, printer: &dyn Printer) -> Self {
        let (mut labels, mut bodies) = (SecondaryMap::new(), SecondaryMap::<_, Vec<_>>::new());
        for inst in function.insts() {
            let data = &function[inst];
            let ty = data.result.expand().map(|result| function[result].ty.spelling());
            labels[inst] = FxBuildHasher.hash_one((
                printer.mnemonic(function, inst),
                ty,
                function.callee(inst),
            ));
            if !matches!(data.opcode, Opcode::Phi | Opcode::Jump | Opcode::Debug)
                && !data.opcode.is_merge()
            {
                bodies[function.block_of(inst)].push(inst);
            }
        }
        Self { function, labels, bodies }
    }

    pub fn label(&self, inst: Inst) -> u64 {
        self.labels[inst]
    }

    /// The label with the constant operands, which makes most instructions rare.
    pub fn fingerprint(&self, inst: Inst) -> u64 {
        let function = self.function;
        let constant =
            |value| (function.int(value), function.constant(value).and_then(Constant::global_name));
        let constants =
            function[inst].arguments().map(|value| FxBuildHasher.hash_one(constant(value)));
        constants.fold(self.label(inst), u64::wrapping_add)
    }

    /// What `value` only passes on, as an exit's phi or a `freeze` does.
    fn source_of(&self, value: Value) -> Value {
        let function = self.function;
        let passed_on = |&value: &Value| {
            let inst = function.defining_inst(value)?;
            match function[inst].opcode {
                Opcode::Phi => function.sole_input(inst),
                Opcode::Freeze => function[inst].arguments().next(),
                _ => None,
            }
        };
        std::iter::successors(Some(value), passed_on).take(8).last().unwrap_or(value)
    }
}

pub struct Likeness<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    /// A number stays with what it names, as in SPIR-V. LLVM numbers everything anew.
    pub numbers_last: bool,
    /// The instructions that have been traced so far.
    pub origins: Map<Inst, Inst>,
}

/// Instructions of two blocks that correspond, in order.
#[derive(Default)]
pub struct Alignment {
    pub pairs: Vec<(Inst, Inst)>,
    pub score: f32,
    /// How far it reaches into the new block, and into the old.
    pub ends: [usize; 2],
}

impl Likeness<'_> {
    /// 1 for the same name, and less for one that was made from it. None if either is only a number.
    pub fn of_names(&self, new: &Name, old: &Name) -> Option<f32> {
        match (new, old) {
            (Name::Text(new), Name::Text(old)) => Some(match new.strip_prefix(old.as_str()) {
                Some("") => 1.0,
                Some(suffix) if suffix.starts_with(['.', '_']) => 0.4,
                _ => -0.3,
            }),
            (Name::Number(new), Name::Number(old)) if self.numbers_last && new == old => Some(1.0),
            _ => None,
        }
    }

    /// 0 if they have nothing in common, and 1 if they do the same to the same. Names and lines can add to that.
    pub fn of_insts(&self, new: Inst, old: Inst) -> f32 {
        let (after, before) = (self.new.function, self.old.function);
        let (a, b) = (&after[new], &before[old]);
        let results =
            a.result.expand().zip(b.result.expand()).map(|(a, b)| (&after[a], &before[b]));
        let mut score = 1.0;
        if self.new.label(new) != self.old.label(old) {
            // A pass may widen a counter, or ask its question the other way round.
            let is_kin = matches!((&a.opcode, &b.opcode), (Opcode::Compare(_), Opcode::Compare(_)))
                || matches!(a.opcode, Opcode::Binary(_) | Opcode::Phi) && a.opcode == b.opcode;
            let are_integers =
                results.is_some_and(|(a, b)| a.ty.int_bits().and(b.ty.int_bits()).is_some());
            if !(is_kin && are_integers) {
                return 0.0;
            }
            score = 0.6;
        }
        score += results.and_then(|(a, b)| self.of_names(&a.name, &b.name)).unwrap_or(0.0);
        score += a.location.zip(b.location).map_or(0.0, |(a, b)| if a == b { 0.7 } else { -0.5 });
        (score + OPERANDS * self.of_operands(a, b)) / (1.0 + OPERANDS)
    }

    /// From -1 to 1.
    pub fn of_operands(&self, new: &InstData, old: &InstData) -> f32 {
        let count = new.arguments().count().max(old.arguments().count());
        let sum = |olds: &mut dyn Iterator<Item = Value>| {
            new.arguments().zip(olds).map(|(new, old)| self.of_values(new, old)).sum::<f32>()
        };
        let mut best = sum(&mut old.arguments());
        if count == 2 && best < 2.0 && matches!(new.opcode, Opcode::Binary(op) if commutes(op)) {
            best = best.max(sum(&mut old.arguments().skip(1).chain(old.arguments())));
        }
        if count == 0 { 1.0 } else { best / count as f32 }
    }

    /// 1 if `new` is known to stand for `old`, -1 if it is known not to, and between for a hint.
    pub fn of_values(&self, new: Value, old: Value) -> f32 {
        let (after, before) = (self.new.function, self.old.function);
        let (new, old) = (self.new.source_of(new), self.old.source_of(old));
        let is_phi = |function: &Function, inst: Inst| function[inst].is_phi();
        match (&after[new].def, &before[old].def) {
            (Def::Constant(a), Def::Constant(b)) => {
                let number = |function: &Function, value| {
                    Some(signed(function.int(value)?, function[value].ty.int_bits()?))
                };
                match number(after, new).zip(number(before, old)) {
                    Some((a, b)) => {
                        if a == b {
                            1.0
                        } else {
                            -0.6
                        }
                    }
                    None => {
                        if a.constant == b.constant {
                            1.0
                        } else {
                            -1.0
                        }
                    }
                }
            }
            (Def::Param, Def::Param) => {
                let place = |function: &Function, value| {
                    function.params.iter().position(|param| param.value == value)
                };
                if place(after, new) == place(before, old) { 1.0 } else { -1.0 }
            }
            (&Def::Inst(a), &Def::Inst(b)) => match self.origins.get(&a) {
                Some(&origin) if origin == b => 1.0,
                // In a copy, a header's phi gives way to one of its inputs.
                Some(&origin) if is_phi(before, b) => {
                    let is_input = before[b]
                        .inputs()
                        .take(8)
                        .any(|(_, input)| before.defining_inst(input) == Some(origin));
                    if is_input { 0.8 } else { 0.0 }
                }
                Some(_) if is_phi(after, a) => 0.0,
                Some(_) => -0.7,
                None if self.new.label(a) == self.old.label(b) => {
                    if self.new.fingerprint(a) == self.old.fingerprint(b) { 0.8 } else { 0.2 }
                }
                None if is_phi(after, a) || is_phi(before, b) => 0.3,
                None => -0.3,
            },
            // A loop's dump does not show where this one is defined.
            (Def::Pending, Def::Inst(_)) => {
                if after[new].name == before[old].name {
                    1.0
                } else {
                    0.3
                }
            }
            (_, &Def::Inst(b)) => {
                if is_phi(before, b) {
                    0.4
                } else {
                    0.0
                }
            }
            (Def::Scopes(_), Def::Scopes(_)) => 1.0,
            _ => -0.6,
        }
    }

    /// Aligns `old` with the beginning of `new`, which may go on with what other blocks did.
    pub fn align(&self, new: &[Inst], old: &[Inst]) -> Alignment {
        let mut whole = Alignment::default();
        for (index, olds) in old.chunks(WINDOW).enumerate() {
            let start = whole.ends[0];
            let news = &new[start..new.len().min(start + olds.len() + SLACK)];
            for (row, column, score) in self.heaviest_common_subsequence(news, olds) {
                whole.pairs.push((news[row], olds[column]));
                whole.score += score.min(1.5);
                whole.ends = [start + row + 1, index * WINDOW + column + 1];
            }
        }
        whole
    }

    /// The textbook's table. Of two equal answers, it gives the one that ends earlier in `new`.
    fn heaviest_common_subsequence(&self, new: &[Inst], old: &[Inst]) -> Vec<(usize, usize, f32)> {
        const SKIPPING: f32 = 0.15;
        let width = old.len() + 1;
        // What can still be gained from each pair of places on, and the score of that pair if it is taken.
        let mut table = vec![(0.0_f32, 0.0); (new.len() + 1) * width];
        for row in (0..new.len()).rev() {
            for column in (0..old.len()).rev() {
                let (at, score) = (row * width + column, self.of_insts(new[row], old[column]));
                let (taken, skipped) = (
                    score + table[at + width + 1].0,
                    table[at + 1].0.max(table[at + width].0 - SKIPPING),
                );
                table[at] = if score >= LEAST && taken >= skipped {
                    (taken, score)
                } else {
                    (skipped, 0.0)
                };
            }
        }
        let (mut pairs, mut row, mut column) = (Vec::new(), 0, 0);
        while row < new.len() && column < old.len() {
            match table[row * width + column] {
                (_, score) if score > 0.0 => {
                    pairs.push((row, column, score));
                    (row, column) = (row + 1, column + 1);
                }
                (best, _) if best == table[row * width + column + 1].0 => column += 1,
                _ => row += 1,
            }
        }
        pairs
    }
}
