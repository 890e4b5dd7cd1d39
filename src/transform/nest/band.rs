//! A band: loops that lie one in the other, and that a pass reorders together. It is *perfect* if all
//! the work is in the innermost.

use super::expr::Expr;
use super::for_loop::{ForLoop, control_of, input, is_tested_first, loop_at, only_test};
use super::intervals::{Intervals, type_of};
use super::read::Reader;
use super::{derived, entry, narrate, unrotate};
use crate::analysis::Loop;
use crate::analysis::dependence::IntType;
use crate::analysis::induction::View;
use crate::ir::{Block, Function, Inst, Opcode, Role, Set, Value};
use crate::trace::Refusal;
use crate::transform::prepare::{licm, prepare_nest};
use crate::transform::toolkit::simplify::is_removable;
use crate::transform::toolkit::{
    Editor, PassResult, Report, UpdateArea, exit_conditions, recompute,
};

pub struct Band {
    /// From the outermost in.
    pub loops: Vec<ForLoop>,
    pub(super) intervals: Intervals,
    /// The ranges are right only if each of these fits its type.
    pub(super) must_fit: Vec<(Expr, IntType)>,
}

/// How much a pass needs of a loop.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Its test comes first.
    For,
    /// Also, it is entered even when it makes no trip.
    Unguarded,
    /// Its other counters are computed from the tested one, and the loops in it are unguarded.
    Reorderable,
}

/// The loops directly in this one.
pub fn children(editor: &Editor, id: Loop) -> Vec<Loop> {
    let mut inner = editor.inner_loops(id);
    inner.retain(|&inner| editor.analyses.loops.parent(inner) == Some(id));
    inner
}

/// The headers of this loop, of its only child, and so on, up to `most`.
pub fn only_child_chain(editor: &Editor, id: Loop, most: usize) -> Vec<Block> {
    let only_child =
        |&id: &Loop| <[Loop; 1]>::try_from(children(editor, id)).ok().map(|[child]| child);
    std::iter::successors(Some(id), only_child).take(most).map(|id| editor.header(id)).collect()
}

/// The headers of this loop and of the one loop directly in it.
pub fn require_pair(editor: &Editor, report: &mut Report, id: Loop) -> PassResult<[Block; 2]> {
    let header = editor.header(id);
    let pair = match children(editor, id)[..] {
        [] => Err(narrate::no_inner_loop(header)),
        [inner] => Ok([header, editor.header(inner)]),
        _ => Err(narrate::several_inner_loops(header)),
    };
    report.require(editor, "The loop holds just one loop.", pair)
}

/// Brings each loop into the form, as far as that can be done. What cannot is refused when it is read.
pub fn normalise(editor: &mut Editor, report: &mut Report, headers: &[Block], form: Form) {
    prepare_nest(editor, report, loop_at(editor, headers[0]));
    for (level, &header) in headers.iter().enumerate().rev() {
        unrotate::test_at_top(editor, report, header);
        match form {
            Form::Unguarded => entry::enter_always(editor, report, header),
            Form::Reorderable if level > 0 => entry::enter_always(editor, report, header),
            _ => {}
        }
        if form == Form::Reorderable {
            derived::compute_from_counter(editor, report, header);
        }
        leave_by_phis_alone(editor, header);
    }
    // What does not depend on a counter goes above the whole band, where any of its loops can use it.
    for (level, &header) in headers.iter().enumerate().rev() {
        let mut wanted = Vec::new();
        for id in headers[level..].iter().map(|&header| loop_at(editor, header)) {
            wanted.extend(exit_conditions(editor, id));
            let phis = editor.function.phis(editor.header(id));
            wanted.extend(phis.map(|phi| input(editor.function, phi, editor.entering_edge(id))));
        }
        if editor.preheader(loop_at(editor, header)).is_some() {
            licm::hoist_for(editor, report, loop_at(editor, header), &wanted);
        }
    }
}

/// Folds the phis of a block that one edge enters.
pub(super) fn fold_lone_phis(function: &mut Function, block: Block) {
    for phi in Vec::from_iter(function.phis(block)) {
        if let &[edge] = &function[block].incoming[..] {
            function.replace_inst(phi, input(function, phi, edge));
        }
    }
}

/// The uses of `value` that lie outside the loop.
pub fn uses_after(editor: &Editor, id: Loop, value: Value) -> Vec<(Inst, usize)> {
    let function = &*editor.function;
    let is_outside =
        |&(user, _): &(Inst, usize)| !editor.analyses.loops.contains(id, function.block_of(user));
    function.uses(value).filter(is_outside).collect()
}

/// Afterwards, code after the loop uses nothing of it but its header's phis.
fn leave_by_phis_alone(editor: &mut Editor, header: Block) {
    let id = loop_at(editor, header);
    let Ok(test) = only_test(editor, id) else { return };
    let control = control_of(editor, id, &test);
    if !is_tested_first(editor, &control) {
        return;
    }
    let exit = editor.function[control.leave].to;
    fold_lone_phis(editor.function, exit);
    let top = control.top(editor.function);
    for inst in Vec::from_iter(editor.function.insts_in(&top)).into_iter().rev() {
        let Some(value) = editor.function[inst].result.expand() else { continue };
        let (uses, ty) = (uses_after(editor, id, value), editor.function[value].ty.clone());
        let is_number = ty.int_bits().is_some() && !uses.is_empty();
        let known =
            is_number.then(|| editor.induction(id).at(value, View::Wrapping, exit).as_constant());
        for (user, slot) in uses {
            if let Some(number) = known.flatten() {
                let constant = editor.function.int_constant(&ty, number as u128);
                editor.function.set_operand(user, slot, constant);
            } else if !editor.function[inst].is_phi() {
                recompute(editor.function, value, user, slot);
            }
        }
    }
}

impl Band {
    /// As many of these loops as can be read, if that is at least `fewest`.
    pub fn read(editor: &Editor, headers: &[Block], fewest: usize) -> Result<Self, Refusal> {
        let (mut reader, mut loops) =
            (Reader::new(editor, loop_at(editor, headers[0])), Vec::new());
        for &header in headers {
            match reader.for_loop(loop_at(editor, header)) {
                Ok(read) => loops.push(read),
                Err(refusal) if loops.len() < fewest => return Err(refusal),
                Err(_) => return Self::read(editor, &headers[..loops.len()], fewest),
            }
        }
        Ok(Self { loops, intervals: reader.intervals, must_fit: reader.must_fit })
    }

    /// Reads all of them, as a step.
    pub fn require(
        editor: &Editor,
        report: &mut Report,
        headers: &[Block],
        goal: &str,
    ) -> PassResult<Self> {
        let band = Self::read(editor, headers, headers.len());
        let band = report.require(editor, narrate::ARE_FOR_LOOPS, band)?;
        report.step(editor, &narrate::READ_RANGES, |_| narrate::read_ranges(editor, &band, goal));
        Ok(band)
    }

    pub fn headers(&self) -> Vec<Block> {
        self.loops.iter().map(|own| own.control.header).collect()
    }

    pub fn innermost(&self) -> &ForLoop {
        &self.loops[self.loops.len() - 1]
    }

    pub fn fits_counter(&self, editor: &Editor, expr: &Expr, own: &ForLoop) -> bool {
        self.intervals.of(expr).fits(type_of(editor.function, own.counter, own.is_signed))
    }

    pub fn update_area(&self, editor: &Editor) -> UpdateArea {
        let id = self.loops[0].id(editor);
        UpdateArea::of_loop(editor, id, editor.area_of(id))
    }
}

/// Whether `inst` would yield the same anywhere further on in the loop, and does nothing else.
pub(super) fn can_sink(editor: &Editor, id: Loop, inst: Inst) -> bool {
    let (function, mut aliasing) = (&*editor.function, editor.aliasing(id));
    match aliasing.access(inst) {
        Some(read) if !read.writes => !function
            .insts_in(&editor.loop_blocks(id))
            .any(|other| aliasing.may_clobber(other, read)),
        // Each copy of a `freeze` may choose another number.
        _ => {
            is_removable(function, inst)
                && function[inst].effects.is_empty()
                && !matches!(
                    function[inst].opcode,
                    Opcode::Phi | Opcode::Alloca(_) | Opcode::Freeze
                )
        }
    }
}

/// The blocks of the loop that are in no loop inside it.
pub(super) fn own_blocks(editor: &Editor, id: Loop) -> Vec<Block> {
    let mut blocks = editor.loop_blocks(id);
    blocks.retain(|&block| editor.analyses.loops.innermost(block) == Some(id));
    blocks
}

/// What `outer` does besides running `inner`, if that cannot move into `inner`. `whole` is the band's outermost loop.
pub fn imperfection(
    editor: &Editor,
    whole: Loop,
    [outer, inner]: [&ForLoop; 2],
) -> Option<Refusal> {
    let (function, id) = (&*editor.function, outer.id(editor));
    let (blocks, test) = (own_blocks(editor, id), function[outer.control.stay].from);
    let stays = |&inst: &Inst| match function[inst].opcode {
        Opcode::Jump | Opcode::Debug | Opcode::LoopMerge => false,
        Opcode::Branch => function.block_of(inst) != test,
        Opcode::Phi => function.block_of(inst) != outer.control.header,
        _ => !can_sink(editor, whole, inst),
    };
    if let Some(inst) = function
        .insts_in(&blocks)
        .filter(stays)
        .min_by_key(|&inst| function[inst].effects.is_empty())
    {
        return Some(narrate::imperfect(editor, inst));
    }
    // A value may pass through both loops, if only the inner one looks at it.
    let mut passing = Set::default();
    for phi in inner.carried(function) {
        let around = function.defining_inst(input(function, phi, inner.control.entry));
        let passes_through = |&around: &Inst| {
            let is_other_use = |(user, slot): (Inst, usize)| {
                user != phi
                    && function[user].operands[slot].role != Role::Debug
                    && editor.analyses.loops.contains(id, function.block_of(user))
            };
            outer.carried(function).contains(&around)
                && input(function, around, outer.control.back) == function.result(phi)
                && !function.uses(function.result(around)).any(is_other_use)
        };
        match around.filter(passes_through) {
            Some(around) => _ = passing.insert(around),
            None => return Some(narrate::value_between(function, phi)),
        }
    }
    let stray = outer.carried(function).into_iter().find(|phi| !passing.contains(phi));
    stray.map(|phi| narrate::value_between(function, phi))
}
