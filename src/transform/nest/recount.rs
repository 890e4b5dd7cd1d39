//! Takes the counters out of a band's loops, and puts others in. The body stays where it is.

use super::band::{Band, own_blocks, uses_after};
use super::expr::Expr;
use super::for_loop::{Control, ForLoop, loop_at};
use super::intervals::type_of;
use super::narrate;
use super::room::NewLoop;
use super::write::Writer;
use crate::analysis::Loop;
use crate::analysis::induction::Atom;
use crate::analysis::safety::is_well_defined;
use crate::ir::*;
use crate::sort::Sort;
use crate::transform::toolkit::simplify::{is_removable, remove_if_unused};
use crate::transform::toolkit::{Builder, Editor, Report, revise_loop_hints};

/// How many values deep two bounds are compared.
pub(super) const DEEPEST: u32 = 5;

pub struct Recount {
    writer: Writer,
    /// The first block of the innermost body.
    body: Block,
    outermost: Block,
    /// What lay between the loops. Only their counting still uses it.
    spent: Vec<Value>,
    /// The value that holds each counter which is new.
    names: Vec<(Atom, Value)>,
    /// What the old bounds were computed from. The new ones may still need it.
    leftovers: Vec<Value>,
}

impl Recount {
    /// Readies the loops of `band` from `level` on, which must be a perfect nest. Moving work into the body is a step.
    pub fn begin(editor: &mut Editor, report: &mut Report, band: &Band, level: usize) -> Self {
        let (loops, innermost) = (&band.loops[level..], band.innermost());
        let mut writer = Writer::new(editor, band.intervals.clone());
        for own in &band.loops {
            writer.bind(own.range.counter, own.counter, own.is_signed);
        }
        writer.unseen = unseen_bounds(editor, band, level);
        let outermost = loops[0].id(editor);
        hand_out_counter(editor, &writer, &loops[0]);
        revise_loop_hints(editor, &editor.loop_blocks(outermost), Change::Reorder);

        let mut between = Vec::from_iter(
            loops[..loops.len() - 1].iter().flat_map(|own| own_blocks(editor, own.id(editor))),
        );
        between.extend(innermost.control.top(editor.function));
        let order = editor.loop_blocks(outermost);
        between.order_by_key(|block| order.iter().position(|other| other == block));
        let mut insts = Vec::from_iter(editor.function.insts_in(&between));
        for &inst in &insts {
            if editor.function[inst].opcode == Opcode::Debug {
                editor.function.remove_inst(inst);
            }
        }
        insts
            .retain(|&inst| is_removable(editor.function, inst) && !editor.function[inst].is_phi());
        let sunk = sink(editor, &innermost.control, &insts);
        if !sunk.is_empty() {
            report.step(editor, &narrate::SINK, |function| narrate::sunk(function, &sunk));
        }

        let spent = insts.iter().map(|&inst| editor.function.result(inst)).collect();
        let (body, outermost) = (innermost.control.body(editor.function), loops[0].control.header);
        Self { writer, body, outermost, spent, leftovers: Vec::new(), names: Vec::new() }
    }

    /// Takes the start, the step and the test from each of the counters.
    pub fn release(&mut self, editor: &mut Editor, loops: &[ForLoop]) {
        let mut unused = std::mem::take(&mut self.spent);
        for own in loops {
            unused.extend(release(editor, own));
        }
        self.remove_unused(editor, loop_at(editor, self.outermost), unused);
    }

    fn remove_unused(&mut self, editor: &mut Editor, id: Loop, mut pending: Vec<Value>) {
        while let Some(value) = pending.pop() {
            let function = &*editor.function;
            let Some(inst) =
                function.defining_inst(value).filter(|&inst| function[inst].block.is_some())
            else {
                continue;
            };
            let is_dead = function
                .uses(value)
                .all(|(user, slot)| function[user].operands[slot].role == Role::Debug);
            if !editor.is_defined_in(id, value) {
                self.leftovers.push(value);
            } else if is_dead && is_removable(function, inst) && !function[inst].is_phi() {
                pending.extend(function[inst].operands.iter().map(|operand| operand.value));
                editor.function.poison_uses(value);
                editor.function.remove_inst(inst);
            }
        }
    }

    /// Lets the loop at `control` count with `old`'s counter. Loops must be counted from the outside in.
    pub fn count(
        &mut self,
        editor: &mut Editor,
        control: &Control,
        old: &ForLoop,
        new: &NewLoop,
    ) -> Value {
        match editor.function.defining_inst(old.counter) {
            Some(phi) if new.ty.bits == type_of(editor.function, old.counter, true).bits => {
                self.writer.count(editor, control, phi, &new.range, new.ty);
                old.counter
            }
            _ => self.replace(editor, control, old, new, &new.range.counter.into()),
        }
    }

    /// Gives the loop a new counter of the same name, from which the body gets the old one by `meaning`.
    pub fn replace(
        &mut self,
        editor: &mut Editor,
        control: &Control,
        old: &ForLoop,
        new: &NewLoop,
        meaning: &Expr,
    ) -> Value {
        let known = self.writer.intervals.of(&old.range.counter.into());
        let counter = self.add(editor, control, old.counter, 1, new);
        self.writer.intervals.learn(meaning, known);
        self.writer.substitute(editor, self.body, old.counter, meaning, old.is_signed);
        editor
            .function
            .defining_inst(old.counter)
            .into_iter()
            .for_each(|phi| editor.function.remove_inst(phi));
        counter
    }

    /// Gives the loop a new counter, whose name is that of `model` so many times: `i`, or `ii`.
    pub fn add(
        &mut self,
        editor: &mut Editor,
        control: &Control,
        model: Value,
        repeats: usize,
        new: &NewLoop,
    ) -> Value {
        let function = &mut *editor.function;
        let declared = function.variables.as_ref().and_then(|variables| variables.holding(model));
        let name = declared.map(|variable| match variable.name.len() {
            _ if repeats == 1 => variable.name.clone(),
            1 => variable.name.repeat(repeats),
            _ => format!("{}_tile", variable.name),
        });
        let is_alike = new.ty.bits == type_of(function, model, true).bits;
        let ty =
            if is_alike { function[model].ty.clone() } else { editor.rules.int_type(new.ty.bits) };
        let counter = match &name {
            Some(name) => function.create_value_after(&Name::None, name, ty),
            None => function.create_value_after(
                &function[model].name.clone(),
                if repeats == 1 { "new" } else { "tile" },
                ty,
            ),
        };
        if let Some(name) = name {
            function.invent_variable(
                &name,
                Some(SourceType::int(new.ty.bits, new.ty.is_signed)),
                counter,
            );
        }
        let phi = function.insert_phi(control.header, counter, &[]);
        self.names.push((new.range.counter, counter));
        self.writer.count(editor, control, phi, &new.range, new.ty);
        counter
    }

    /// A clause for each.
    pub fn ranges(&self, editor: &Editor, loops: &[NewLoop]) -> Vec<String> {
        loops.iter().map(|new| narrate::runs(editor, &new.range, &self.names)).collect()
    }

    /// Returns the `ranges` of these loops.
    pub fn finish(self, editor: &mut Editor, loops: &[NewLoop]) -> Vec<String> {
        let ranges = self.ranges(editor, loops);
        self.leftovers.into_iter().for_each(|value| remove_if_unused(editor.function, value));
        ranges
    }
}

/// Leaves the counter's phi with no inputs, and the loop with no test. Returns what they were.
fn release(editor: &mut Editor, ForLoop { control, counter, .. }: &ForLoop) -> Vec<Value> {
    let function = &mut *editor.function;
    let mut released = Vec::new();
    if let Some(phi) = function.defining_inst(*counter) {
        released.extend(
            [control.entry, control.back]
                .map(|edge| function.take_operand(phi, Role::Input(edge)))
                .into_iter()
                .flatten(),
        );
    }
    if let Some(branch) = function.terminator(function[control.stay].from) {
        released.push(function.argument(branch, 0));
        let truth = function.int_constant(&editor.rules.int_type(1), 1);
        function.set_operand(branch, 0, truth);
    }
    released
}

/// Code after the loop gets the counter's final value from a formula, since the counter will end elsewhere.
fn hand_out_counter(editor: &mut Editor, writer: &Writer, own: &ForLoop) {
    let uses = uses_after(editor, own.id(editor), own.counter);
    if uses.is_empty() {
        return;
    }
    let (ty, preheader) = (
        type_of(editor.function, own.counter, own.is_signed),
        own.control.preheader(editor.function),
    );
    let value = writer.write(editor, preheader, "final", &own.range.exit_value(), ty);
    let spelling = editor.function[own.counter].ty.clone();
    let value = Builder::new(editor.function, editor.rules, preheader, ty.bits)
        .spelled_as(value, &spelling);
    uses.into_iter().for_each(|(user, slot)| editor.function.set_operand(user, slot, value));
}

/// The values that only an inner loop tests, and that may be poison if an outer loop makes no trip.
fn unseen_bounds(editor: &mut Editor, band: &Band, level: usize) -> Set<Value> {
    let values = |own: &ForLoop| {
        let atoms = [own.range.first.atoms(), own.range.last.atoms()].concat().into_iter();
        let is_size = |atom: &Atom| band.loops.iter().all(|own| own.range.counter != *atom);
        Vec::from_iter(atoms.filter(is_size).filter_map(|atom| {
            if let Atom::Value { value, .. } = atom { Some(value) } else { None }
        }))
    };
    let may_be_empty = |own: &ForLoop| {
        band.intervals.of(&own.range.last.minus(&own.range.first).times(own.range.step.signum())).0
            < 0
    };
    let loops = &band.loops[level..];
    let sure = 1 + loops.iter().take_while(|own| !may_be_empty(own)).count();
    let seen = Vec::from_iter(loops.iter().take(sure).flat_map(values));
    let mut unseen = Set::from_iter(loops.iter().skip(sure).flat_map(values));
    unseen.retain(|&value| {
        !seen.iter().any(|&other| is_same_computation(editor.function, value, other, DEEPEST))
    });
    // A sum such as `m - 1` only has to give up its promise.
    for inst in
        Vec::from_iter(unseen.iter().filter_map(|&value| editor.function.defining_inst(value)))
    {
        let function = &mut *editor.function;
        if matches!(function[inst].opcode, Opcode::Binary(_))
            && function[inst].arguments().all(|operand| is_well_defined(function, operand))
        {
            function.set_flags(inst, function[inst].flags - Flags::PROMISES);
        }
    }
    unseen
}

/// Whether the two are spelled alike, so that one is poison only if the other is.
pub(super) fn is_same_computation(function: &Function, a: Value, b: Value, depth: u32) -> bool {
    let alike = |(a, b): (Inst, Inst)| {
        let (a, b) = (&function[a], &function[b]);
        matches!(a.opcode, Opcode::Binary(_) | Opcode::Cast(_))
            && (&a.opcode, a.flags & Flags::PROMISES) == (&b.opcode, b.flags & Flags::PROMISES)
            && a.arguments()
                .zip(b.arguments())
                .all(|(a, b)| is_same_computation(function, a, b, depth - 1))
    };
    function.are_same(a, b)
        || depth > 0
            && function[a].ty == function[b].ty
            && function.defining_inst(a).zip(function.defining_inst(b)).is_some_and(alike)
}

/// Lets the loop's body compute for itself what it uses of `insts`, which are in order. Returns what it now computes.
pub(super) fn sink(editor: &mut Editor, control: &Control, insts: &[Inst]) -> Vec<Value> {
    let (id, body) = (loop_at(editor, control.header), control.body(editor.function));
    let (function, mut sunk) = (&mut *editor.function, Vec::new());
    super::band::fold_lone_phis(function, body);
    let top = control.top(function);
    for &inst in insts.iter().rev() {
        let value = function.result(inst);
        let is_inside = |&(user, slot): &(Inst, usize)| {
            let place = function.use_block(user, slot);
            editor.analyses.loops.contains(id, place) && !top.contains(&place)
        };
        let (inside, outside): (Vec<_>, Vec<_>) = function.uses(value).partition(is_inside);
        if inside.is_empty() {
            continue;
        }
        if outside.is_empty() {
            function.move_inst(inst, body, 0);
            sunk.push(value);
        } else {
            let copy = function.create_value_like(value, "sunk");
            function.insert_inst(body, 0, function[inst].clone().with_result(copy));
            inside.into_iter().for_each(|(user, slot)| function.set_operand(user, slot, copy));
            sunk.push(copy);
        }
    }
    sunk.reverse();
    sunk
}
