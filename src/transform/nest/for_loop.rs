//! A loop as a textbook has it: `for (i = first; i <= last; i += step)`, with no other way out.

use super::expr::Expr;
use super::intervals::type_of;
use super::read::{Reader, no_wrap};
use super::{legality, narrate};
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, ExitTest, View, widened};
use crate::analysis::uncounted::why_uncounted;
use crate::ir::*;
use crate::trace::Refusal;
use crate::transform::toolkit::Editor;

/// The values that a counter takes. It stops before it would pass `last`.
#[derive(Clone)]
pub struct Range {
    pub counter: Atom,
    pub first: Expr,
    pub last: Expr,
    pub step: i128,
}

impl Range {
    /// The last value that it really takes, if it takes any.
    pub fn final_value(&self) -> Expr {
        self.last.aligned(&self.first, -self.step)
    }

    /// What the counter is once the loop has ended.
    pub fn exit_value(&self) -> Expr {
        Expr::extreme([self.first.clone(), self.final_value().shifted(self.step)], self.step > 0)
    }
}

/// The places in a loop that count it.
#[derive(Clone, Copy)]
pub struct Control {
    pub header: Block,
    pub entry: Edge,
    pub back: Edge,
    pub stay: Edge,
    pub leave: Edge,
}

impl Control {
    pub fn preheader(&self, function: &Function) -> Block {
        function[self.entry].from
    }

    /// Where the body begins. Nothing else leads there.
    pub fn body(&self, function: &Function) -> Block {
        function[self.stay].to
    }

    /// From the header to the test.
    pub fn top(&self, function: &Function) -> Vec<Block> {
        let test = function[self.stay].from;
        let next = |&block: &Block| function.successors(block).next().filter(|_| block != test);
        std::iter::successors(Some(self.header), next).collect()
    }
}

#[derive(Clone)]
pub struct ForLoop {
    pub control: Control,
    pub counter: Value,
    pub is_signed: bool,
    pub range: Range,
}

impl ForLoop {
    pub fn id(&self, editor: &Editor) -> Loop {
        loop_at(editor, self.control.header)
    }

    /// The header's other phis.
    pub fn carried(&self, function: &Function) -> Vec<Inst> {
        let phis = function.phis(self.control.header);
        phis.filter(|&phi| function.result(phi) != self.counter).collect()
    }
}

/// A repair of the analyses may number loops anew, so they are remembered by their headers.
pub fn loop_at(editor: &Editor, header: Block) -> Loop {
    editor.analyses.loops.headed_by(header).expect("a reordered loop keeps its header")
}

pub fn input(function: &Function, phi: Inst, edge: Edge) -> Value {
    function[phi].operand_with(Role::Input(edge)).expect("a phi has an input for each edge")
}

/// The loop's test, which must be its only way out.
pub fn only_test(editor: &Editor, id: Loop) -> Result<ExitTest, Refusal> {
    let test = editor.induction(id).main_test(id).filter(|_| editor.preheader(id).is_some());
    let test = test.ok_or_else(|| why_uncounted(&mut editor.aliasing(id), id))?;
    let exits = editor.analyses.loops.exit_edges(editor.function, id);
    match exits.into_iter().find(|&exit| exit != test.leave) {
        Some(exit) => Err(narrate::side_exit(editor.function, exit)),
        None if editor.back_edges(id).len() == 1 => Ok(test),
        None => Err(narrate::not_a_for_loop(editor.function, editor.header(id))),
    }
}

pub fn control_of(editor: &Editor, id: Loop, test: &ExitTest) -> Control {
    let (entry, back) = (editor.entering_edge(id), editor.back_edges(id)[0]);
    Control { header: editor.header(id), entry, back, stay: test.stay, leave: test.leave }
}

/// Whether the test is the first thing that happens in an iteration.
pub fn is_tested_first(editor: &Editor, control: &Control) -> bool {
    let (function, mut block) = (&*editor.function, control.header);
    let must_run_here = |&inst: &Inst| {
        !function[inst].effects.is_empty()
            || matches!(function[inst].opcode, Opcode::Freeze | Opcode::Alloca(_))
    };
    loop {
        if function[block].insts.iter().any(must_run_here) {
            return false;
        }
        match function.outgoing(block) {
            _ if block == function[control.stay].from => return control.stay != control.back,
            &[edge] if function[function[edge].to].incoming.len() == 1 => block = function[edge].to,
            _ => return false,
        }
    }
}

/// The phi's constant step, and the promises of the sum that takes it.
pub fn step_of(editor: &Editor, id: Loop, phi: Inst) -> Option<(i128, Flags)> {
    let (value, mut induction) = (editor.function.result(phi), editor.induction(id));
    editor.function[value].ty.int_bits().filter(|&bits| bits > 1)?;
    let mut step_in = |view| {
        let course = induction.at(value, view, editor.header(id));
        induction.affine(id, &course)?.1.as_constant().filter(|&step| step != 0)
    };
    let step = step_in(View::Wrapping)?;
    let next =
        editor.function.defining_inst(input(editor.function, phi, editor.back_edges(id)[0]))?;
    let is_plain = editor.function[next].arguments().next() == Some(value);
    let kept = [true, false].into_iter().filter(|&is_signed| {
        is_plain
            && editor.function[next].flags.contains(no_wrap(is_signed))
            && step_in(View::exact(is_signed)) == Some(step)
    });
    Some((step, kept.map(no_wrap).collect()))
}

/// What an exit test compares with its bound: the counter, or `(long)i`, or `i + 1`.
struct Tested {
    phi: Inst,
    /// How the counter's bits are read, if it is extended.
    is_extended_signed: Option<bool>,
    lead: i128,
    lead_flags: Flags,
}

fn tested(function: &Function, header: Block, value: Value) -> Option<Tested> {
    let (value, is_extended_signed) =
        widened(function, value).map_or((value, None), |(narrow, sign)| (narrow, Some(sign)));
    let inst = function.defining_inst(value)?;
    let (phi, lead, lead_flags) = match function[inst].opcode {
        Opcode::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) => {
            let amount = function.int(function.argument(inst, 1))?;
            let amount = type_of(function, value, true).number(amount);
            let lead = if op == BinaryOp::Add { amount } else { -amount };
            let flags =
                function[inst].flags & if amount < 0 { no_wrap(true) } else { Flags::all() };
            (function.defining_inst(function.argument(inst, 0))?, lead, flags)
        }
        _ => (inst, 0, Flags::all()),
    };
    let is_counter = function[phi].is_phi() && function.block_of(phi) == header;
    is_counter.then_some(Tested { phi, is_extended_signed, lead, lead_flags })
}

impl Reader<'_> {
    /// Loops must be read from the outside in.
    pub fn for_loop(&mut self, id: Loop) -> Result<ForLoop, Refusal> {
        let (editor, header) = (self.editor, self.editor.header(id));
        let test = only_test(editor, id)?;
        let control = control_of(editor, id, &test);
        let unlike = || narrate::not_a_for_loop(editor.function, header);
        let condition = editor.induction(id).condition_on(test.stay);
        let (predicate, [a, b]) =
            condition.filter(|_| is_tested_first(editor, &control)).ok_or_else(unlike)?;
        let (predicate, tested, bound) = [(predicate, a, b), (predicate.swapped(), b, a)]
            .into_iter()
            .find_map(|(predicate, a, b)| Some((predicate, tested(editor.function, header, a)?, b)))
            .ok_or_else(unlike)?;
        let (step, promises) = step_of(editor, id, tested.phi).ok_or_else(unlike)?;
        let counter = editor.function.result(tested.phi);

        let is_signed = tested.is_extended_signed.unwrap_or(match predicate.is_equality() {
            true => {
                !promises.is_empty() && promises != no_wrap(false) || test.trip_count().is_some()
            }
            false => predicate.signed,
        });
        let unreadable = || narrate::bounds_not_affine(editor.function, header);
        let start = input(editor.function, tested.phi, control.entry);
        let first = self.read(start, is_signed).ok_or_else(unreadable)?;
        let never_wraps = promises.contains(no_wrap(is_signed));
        let last = match test.trip_count() {
            Some(trips) if predicate.is_equality() => first.shifted(step * (trips as i128 - 1)),
            _ => {
                let is_bound_signed =
                    if predicate.is_equality() { is_signed } else { predicate.signed };
                let bound = self.read(bound, is_bound_signed).ok_or_else(unreadable)?;
                let is_sure_to_meet = never_wraps && legality::always_goes_on(editor, id)
                    || step == 1 && !is_signed && first.shifted(tested.lead) == 0.into();
                let approaches = match predicate.is_equality() {
                    true => predicate.is_strict() && is_sure_to_meet,
                    false => predicate.accepts.contains(Orderings::LESS) == (step > 0),
                };
                // A negative counter would look large to an unsigned test.
                let is_misread = is_signed && !is_bound_signed;
                let is_safe =
                    !is_misread || step > 0 && self.intervals.of(&first).0 + tested.lead >= 0;
                (approaches && is_safe).then_some(()).ok_or_else(unlike)?;
                bound.shifted(-tested.lead - step.signum() * i128::from(predicate.is_strict()))
            }
        };

        let range = Range { counter: Atom::Value { value: counter, is_signed }, first, last, step };
        let ty = type_of(editor.function, counter, is_signed);
        if never_wraps
            && step.abs() == 1
            && id == self.outermost
            && legality::always_goes_on(editor, id)
        {
            // `i <= n` would overflow if `n` were the largest number, so it is not.
            self.intervals.assume_fit(&range.last.shifted(step), ty, step);
        }
        let furthest = Expr::extreme([range.first.clone(), range.last.shifted(step)], step > 0);
        let furthest = self.fitting(furthest, ty, never_wraps);
        for end in [&range.first, &furthest] {
            self.fitting(
                end.shifted(tested.lead),
                ty,
                tested.lead_flags.contains(no_wrap(is_signed)),
            );
        }
        self.add_counter(counter, &range);
        Ok(ForLoop { control, counter, is_signed, range })
    }
}
