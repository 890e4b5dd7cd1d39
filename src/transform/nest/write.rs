//! Writes bounds and counters as instructions, in types in which they cannot overflow.
//!
//! A textbook's `ii + 4` overflows if `n` is close to the largest `int`. So a counter that might not fit
//! its old type becomes a `long`. If that is no help, or there is none, `room.rs` tests the sizes first.

use super::expr::Expr;
use super::for_loop::{Control, Range};
use super::intervals::{Intervals, type_of};
use super::read::no_wrap;
use crate::analysis::dependence::IntType;
use crate::analysis::induction::{Atom, Calculator, Polynomial};
use crate::ir::*;
use crate::sort::Sort;
use crate::transform::toolkit::{Builder, Editor};

const LONG: IntType = IntType { bits: 64, is_signed: true };

#[derive(Clone)]
pub struct Writer {
    pub intervals: Intervals,
    /// A shader may have no 64-bit integers.
    has_long: bool,
    /// The value that holds each counter, and whether it is signed. Any other atom is a value itself.
    counters: Map<Atom, (Value, bool)>,
    /// Bounds that the old order may never have come to, and that must be frozen.
    pub unseen: Set<Value>,
}

impl Writer {
    pub fn new(editor: &Editor, intervals: Intervals) -> Self {
        Self {
            intervals,
            has_long: !editor.environment.is_shader,
            counters: Map::default(),
            unseen: Set::default(),
        }
    }

    pub fn bind(&mut self, counter: Atom, value: Value, is_signed: bool) {
        self.counters.insert(counter, (value, is_signed));
    }

    /// Sums and products may wrap on their way, but what is compared or divided must be the very number.
    fn can_compute(&self, expr: &Expr, ty: IntType) -> bool {
        let is_ring = matches!(expr, Expr::Sum(_) | Expr::Times(..));
        let is_right = |operand| {
            self.can_compute(operand, ty) && (is_ring || self.intervals.of(operand).fits(ty))
        };
        expr.operands().iter().all(is_right)
    }

    /// The type in which to compute the bits that `expr` has in `ty`.
    pub fn working_type(&self, expr: &Expr, ty: IntType) -> Option<IntType> {
        let mut choices = [ty, IntType { is_signed: true, ..ty }]
            .into_iter()
            .chain(self.has_long.then_some(LONG));
        choices.find(|&choice| self.can_compute(expr, choice))
    }

    fn holds(&self, expr: &Expr, ty: IntType) -> bool {
        self.intervals.of(expr).fits(ty) && self.working_type(expr, ty).is_some()
    }

    /// A type for a counter with this range, as close to `wanted` as may be.
    pub fn counter_type(&self, range: &Range, wanted: IntType) -> Option<IntType> {
        let choices = [wanted, IntType { is_signed: true, ..wanted }];
        choices.into_iter().chain(self.has_long.then_some(LONG)).find(|&ty| {
            let past = range.last.shifted(range.step);
            let furthest = Expr::extreme([range.first.clone(), past], range.step > 0);
            self.holds(&range.first, ty)
                && self.end_of(range, ty).is_some()
                && self.intervals.of(&furthest).fits(ty)
                && IntType { is_signed: true, ..ty }.range().contains(&range.step.abs())
        })
    }

    /// What the counter is tested against, and whether strictly: `i < n`, but `j <= i` and `i >= 0`.
    fn end_of(&self, range: &Range, ty: IntType) -> Option<(Expr, bool)> {
        let is_round = |last: &Polynomial| {
            last.constant_term() == 0 && (range.step < 0 || last.as_constant().is_none())
        };
        let mut choices =
            [(range.last.shifted(range.step.signum()), true), (range.last.clone(), false)];
        // With no promise on its step, only a strict test shows that a shader's counter never wraps.
        if self.has_long && range.last.as_affine().is_some_and(is_round) {
            choices.reverse();
        }
        choices.into_iter().find(|(end, _)| self.holds(end, ty))
    }

    /// Computes `expr` at the end of `block`. There must be a `working_type` for it.
    pub fn write(
        &self,
        editor: &mut Editor,
        block: Block,
        name: &str,
        expr: &Expr,
        ty: IntType,
    ) -> Value {
        let working = self.working_type(expr, ty).expect("room has been made for each bound");
        let mut builder = Builder::new(editor.function, editor.rules, block, working.bits);
        let value = self.expr(&mut builder, name, expr, working);
        builder.width = ty.bits;
        builder.resize(value, true)
    }

    fn expr(&self, builder: &mut Builder, name: &str, expr: &Expr, ty: IntType) -> Value {
        if let Expr::Affine(polynomial) = expr {
            return self.polynomial(builder, name, polynomial, ty);
        }
        let parts =
            Vec::from_iter(expr.operands().iter().map(|part| self.expr(builder, "part", part, ty)));
        let promise = self.promise([expr].into_iter().chain(expr.operands()), ty);
        match expr {
            Expr::Floor(dividend, divisor) => {
                let may_be_negative = self.intervals.of(dividend).0 < 0;
                floor(builder, name, parts[0], *divisor, ty, may_be_negative)
            }
            Expr::Times(_, factor) => {
                let promise = if ty.range().contains(factor) { promise } else { Flags::empty() };
                let factor = builder.number(*factor);
                builder.exact_binary(name, BinaryOp::Mul, parts[0], factor, promise)
            }
            Expr::Sum(_) => builder.exact_binary(name, BinaryOp::Add, parts[0], parts[1], promise),
            _ => {
                let is_max = matches!(expr, Expr::Max(_));
                let accepts = if is_max { Orderings::GREATER } else { Orderings::LESS };
                parts[1..].iter().fold(parts[0], |best, &other| {
                    let wins = builder.compare(
                        "wins",
                        Predicate { accepts, signed: ty.is_signed },
                        best,
                        other,
                    );
                    builder.select(name, wins, best, other)
                })
            }
        }
    }

    /// That an operation does not wrap, if its operands and its result all fit.
    fn promise<'e>(&self, numbers: impl IntoIterator<Item = &'e Expr>, ty: IntType) -> Flags {
        let all_fit = numbers.into_iter().all(|number| self.intervals.of(number).fits(ty));
        if all_fit { no_wrap(ty.is_signed) } else { Flags::empty() }
    }

    fn polynomial(
        &self,
        builder: &mut Builder,
        name: &str,
        polynomial: &Polynomial,
        ty: IntType,
    ) -> Value {
        if let Some(number) = polynomial.as_constant() {
            return builder.number(number);
        }
        // What is added comes first, and a constant last, as a person would write it.
        let mut terms = Vec::from_iter(polynomial.terms());
        terms.order_by_key(|&(product, factor)| (factor < 0, product.is_empty()));
        let (mut sum, mut so_far) = (builder.number(0), Expr::from(0));
        for (index, &(product, factor)) in terms.iter().enumerate() {
            let name = if index + 1 == terms.len() { name } else { "part" };
            let (mut term, mut size) = (builder.number(factor.abs()), Expr::from(factor.abs()));
            // A bound is affine, so there is at most one.
            if let Some(&atom) = product.first() {
                let (value, scaled) =
                    (self.atom(builder, atom), Expr::from(atom).times(factor.abs()));
                let promise = self.promise([&atom.into(), &size, &scaled], ty);
                (term, size) =
                    (builder.exact_binary(name, BinaryOp::Mul, value, term, promise), scaled);
            }
            let total = so_far.plus(&size.times(factor.signum()));
            let op = if factor < 0 { BinaryOp::Sub } else { BinaryOp::Add };
            sum = builder.exact_binary(
                name,
                op,
                sum,
                term,
                self.promise([&so_far, &size, &total], ty),
            );
            so_far = total;
        }
        sum
    }

    fn atom(&self, builder: &mut Builder, atom: Atom) -> Value {
        let (value, is_signed) = match (self.counters.get(&atom), atom) {
            (Some(&held), _) => held,
            (None, Atom::Value { value, is_signed }) if self.unseen.contains(&value) => {
                (builder.freeze(value), is_signed)
            }
            (None, Atom::Value { value, is_signed }) => (value, is_signed),
            _ => unreachable!("a counter is bound before the loops in it are written"),
        };
        builder.resize(value, is_signed)
    }

    /// Makes the loop at `control` count through `range` with `phi`, which has no inputs and is of type `ty`.
    pub fn count(
        &mut self,
        editor: &mut Editor,
        control: &Control,
        phi: Inst,
        range: &Range,
        ty: IntType,
    ) {
        let (preheader, counter) =
            (control.preheader(editor.function), editor.function.result(phi));
        let (end, is_strict) = self.end_of(range, ty).expect("the type was chosen to hold the end");
        let is_choice = end.as_affine().is_none();
        let end = self.write(editor, preheader, "end", &end, ty);
        if is_choice {
            name_after(editor.function, end, counter, "end", ty);
        }
        let first = self.write(editor, preheader, "first", &range.first, ty);
        let (spelling, function) = (editor.function[counter].ty.clone(), &mut *editor.function);
        let first =
            Builder::new(function, editor.rules, preheader, ty.bits).spelled_as(first, &spelling);
        if function.block_of(phi) != control.header || function.index_of(phi) != 0 {
            function.move_inst(phi, control.header, 0);
        }
        function.append_operand(phi, Role::Input(control.entry), first);

        let next = function.create_value_like(counter, "next");
        let op = if range.step > 0 { BinaryOp::Add } else { BinaryOp::Sub };
        let size = function.int_constant(&spelling, range.step.unsigned_abs());
        let mut step = InstData::new(Opcode::Binary(op)).with_arguments(&[counter, size]);
        step.flags.set(no_wrap(ty.is_signed), editor.rules.has_poison());
        function.insert_before_end(function[control.back].from, step.with_result(next));
        function.append_operand(phi, Role::Input(control.back), next);

        let mut accepts = if range.step > 0 { Orderings::LESS } else { Orderings::GREATER };
        accepts.set(Orderings::EQUAL, !is_strict);
        test_with(editor, control, Predicate { accepts, signed: ty.is_signed }, [counter, end]);
        self.intervals.add_counter(range);
        self.bind(range.counter, counter, ty.is_signed);
    }

    /// Gives `old`'s users the number `expr`, computed at the top of `body`.
    pub fn substitute(
        &self,
        editor: &mut Editor,
        body: Block,
        old: Value,
        expr: &Expr,
        is_signed: bool,
    ) {
        let (end, spelling) = (editor.function.end_of(body), editor.function[old].ty.clone());
        // What widened the old counter can have the wide number itself.
        let extension =
            Opcode::Cast(if is_signed { CastOp::SignExtend } else { CastOp::ZeroExtend });
        let mut widenings = editor.function[old].users.clone();
        widenings.retain(|&mut user| {
            editor.function[user].opcode == extension
                && expr.atoms().iter().any(|atom| self.is_long(editor.function, atom))
                && type_of(editor.function, editor.function.result(user), true) == LONG
        });
        let wide = (!widenings.is_empty()).then(|| self.write(editor, body, "wide", expr, LONG));
        let narrow = (widenings.len() < editor.function[old].users.len()).then(|| {
            let ty = type_of(editor.function, old, is_signed);
            let is_long = expr.atoms().iter().any(|atom| self.is_long(editor.function, atom));
            let value = wide.unwrap_or_else(|| {
                self.write(editor, body, "old", expr, if is_long { LONG } else { ty })
            });
            let mut builder = Builder::new(editor.function, editor.rules, body, ty.bits);
            let value = builder.resize(value, true);
            builder.spelled_as(value, &spelling)
        });
        lift(editor.function, body, end);
        if let Some(value) = wide.or(narrow).filter(|_| expr.atoms().len() > 1) {
            name_after(
                editor.function,
                value,
                old,
                "old",
                type_of(editor.function, value, is_signed || wide.is_some()),
            );
        }
        for (widening, wide) in widenings.into_iter().zip(wide.into_iter().cycle()) {
            editor.function.replace_inst(widening, wide);
        }
        if let Some(narrow) = narrow {
            editor.function.replace_uses(old, narrow);
        }
    }

    fn is_long(&self, function: &Function, atom: &Atom) -> bool {
        self.counters.get(atom).is_some_and(|&(value, _)| function[value].ty.int_bits() == Some(64))
    }
}

/// In C, `value` becomes a variable such as `i_end`.
fn name_after(function: &mut Function, value: Value, counter: Value, suffix: &str, ty: IntType) {
    let declared = function.variables.as_ref().and_then(|all| all.holding(counter));
    if let Some(name) = declared.map(|own| format!("{}_{suffix}", own.name)) {
        function.invent_variable(&name, Some(SourceType::int(ty.bits, ty.is_signed)), value);
    }
}

/// Moves what has been written at the end of `block`, from `start` on, to its top.
pub fn lift(function: &mut Function, block: Block, start: usize) {
    let top = function.phis(block).count();
    let written = function[block].insts[start..function.end_of(block)].to_vec();
    for (index, inst) in written.into_iter().enumerate() {
        function.move_inst(inst, block, top + index);
    }
}

/// Lets the loop go round while the comparison holds.
pub fn test_with(editor: &mut Editor, control: &Control, predicate: Predicate, sides: [Value; 2]) {
    let (block, function) = (editor.function[control.stay].from, &mut *editor.function);
    let more = function.create_value_after(&Name::None, "more", editor.rules.int_type(1));
    let compare = InstData::new(Opcode::Compare(predicate)).with_arguments(&sides);
    function.insert_before_end(block, compare.with_result(more));
    let edges = [control.stay, control.leave];
    match function.terminator(block).filter(|&branch| function[branch].edges[..] == edges) {
        Some(branch) => function.set_operand(branch, 0, more),
        None => function.replace_terminator(
            block,
            InstData::new(Opcode::Branch).with_arguments(&[more]).with_edges(&edges),
        ),
    }
}

fn floor(
    builder: &mut Builder,
    name: &str,
    dividend: Value,
    divisor: i128,
    ty: IntType,
    may_be_negative: bool,
) -> Value {
    if may_be_negative && divisor.count_ones() == 1 {
        let shift = builder.number(divisor.trailing_zeros().into());
        return builder.binary(name, BinaryOp::ArithmeticShiftRight, dividend, shift);
    }
    let (op, size) = (
        if ty.is_signed { BinaryOp::SignedDiv } else { BinaryOp::UnsignedDiv },
        builder.number(divisor),
    );
    if !may_be_negative {
        return builder.binary(name, op, dividend, size);
    }
    // Division rounds towards zero, which is up for a negative number.
    let (zero, one) = (builder.number(0), builder.number(1));
    let quotient = builder.binary("quotient", op, dividend, size);
    let rest = builder.binary("rest", BinaryOp::SignedRem, dividend, size);
    let is_below =
        builder.compare("below", Predicate { accepts: Orderings::LESS, signed: true }, rest, zero);
    let lower = builder.exact_binary("lower", BinaryOp::Sub, quotient, one, no_wrap(true));
    builder.select(name, is_below, lower, quotient)
}
