//! `licm`: loop-invariant code motion (Muchnick, *Advanced Compiler Design and Implementation*; LLVM's LICM).
//!
//! ```text
//! for (…) a[i] = x * y;    →    t = x * y;  for (…) a[i] = t;
//! ```
//!
//! An instruction is invariant if all its operands come from before the loop, or are invariant
//! themselves. A load, or a call that only reads, also needs that nothing in the loop may write what it
//! reads. An invariant
//! instruction moves to the preheader if that can do no harm, or if the loop would have run it anyway.

mod narrate;

use std::collections::hash_map::Entry;

use super::{canonicalize, fold_trivial_phis};
use crate::analysis::Loop;
use crate::analysis::alias::Aliasing;
use crate::analysis::safety::{Outset, is_readable_before, is_speculatable, sure_to_run};
use crate::ir::{Block, Effects, Flags, Function, Inst, Map, Opcode, Role, Set, Value};
use crate::transform::toolkit::{
    Editor, PassResult, Report, conclude, edge_refusal, merge_equal, note_speculated,
};

/// For so many of the instructions that stay, a note says why.
const MOST_NOTES: usize = 3;

/// Why an instruction with invariant operands can move, or cannot.
#[derive(Clone, Copy)]
enum Verdict {
    Harmless,
    /// It could go wrong, but the loop would have run it anyway.
    SureToRun,
    Clobbered(Inst),
    MayTrap,
    /// A call that does more than compute its result.
    HasEffects,
}

struct Plan {
    /// Operands come before their users.
    moving: Vec<(Inst, Verdict)>,
    staying: Vec<(Inst, Verdict)>,
    /// What the first iteration runs whenever the loop is entered.
    sure: Set<Inst>,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let start = editor.function.mark();
    hoist_all(editor, report, id, |_| Outset::default())?;
    if editor.function.mark() != start {
        conclude(editor, report, narrate::ACHIEVED);
    }
    Ok(())
}

/// `outset` says what more is known about the first iteration.
pub fn hoist_all(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    outset: impl Fn(&Editor) -> Outset,
) -> PassResult {
    let start = editor.function.mark();
    fold_trivial_phis(editor, id);
    let mut plan = Plan::new(editor, id, &outset(editor), |_| true);
    if plan.moving.is_empty() {
        editor.function.seek(start);
    } else if editor.preheader(id).is_none() {
        let refusal = edge_refusal(editor, &editor.entering_edges(id));
        report.forbid(editor, "The loop can be given a preheader.", refusal)?;
        canonicalize(editor, report, id);
        plan = Plan::new(editor, id, &outset(editor), |_| true);
    }
    plan.carry_out(editor, report, id);
    for &(inst, verdict) in plan.staying.iter().take(MOST_NOTES) {
        report.note(narrate::verdict(editor.function, inst, verdict));
    }
    Ok(())
}

/// How many instructions could move, if that much were known about the first iteration.
pub fn count_movable(editor: &Editor, id: Loop, outset: &Outset) -> usize {
    Plan::new(editor, id, outset, |_| true).moving.len()
}

/// Hoists only what `wanted` are computed from. If nothing can move, there is no step.
pub fn hoist_for(editor: &mut Editor, report: &mut Report, id: Loop, wanted: &[Value]) {
    hoist_with(editor, report, id, wanted, &Outset::default());
}

/// Likewise, if more is known about the first iteration.
pub fn hoist_with(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    wanted: &[Value],
    outset: &Outset,
) {
    let function = &*editor.function;
    let (mut slice, mut pending) = (Set::default(), wanted.to_vec());
    while let Some(value) = pending.pop() {
        if editor.is_defined_in(id, value)
            && let Some(inst) = function.defining_inst(value)
            && slice.insert(inst)
        {
            pending.extend(function[inst].operands.iter().map(|operand| operand.value));
        }
    }
    let has_invariant_operands = |&inst: &Inst| {
        function[inst].operands.iter().all(|operand| !editor.is_defined_in(id, operand.value))
    };
    if !slice.iter().any(has_invariant_operands) {
        return;
    }
    let plan = Plan::new(editor, id, outset, |inst| slice.contains(&inst));
    if !plan.moving.is_empty() {
        plan.carry_out(editor, report, id);
    }
}

impl Plan {
    /// In reverse postorder each operand is judged before its users, so one walk is enough.
    fn new(editor: &Editor, id: Loop, outset: &Outset, is_wanted: impl Fn(Inst) -> bool) -> Self {
        let (function, blocks) = (&*editor.function, editor.loop_blocks(id));
        let writes = |&inst: &Inst| function[inst].effects.contains(Effects::WRITES);
        let writers: Vec<Inst> = function.insts_in(&blocks).filter(writes).collect();
        let sure = sure_to_run(function, &editor.analyses.loops, id, &blocks, outset);
        let mut plan = Self { moving: Vec::new(), staying: Vec::new(), sure };
        let (mut aliasing, mut moved) = (editor.aliasing(id), Set::default());
        for inst in function.insts_in(&blocks).filter(|&inst| is_wanted(inst)) {
            let Some(result) = function[inst].result.expand() else { continue };
            let is_invariant = |value| moved.contains(&value) || !editor.is_defined_in(id, value);
            if !function[inst].operands.iter().all(|operand| is_invariant(operand.value)) {
                continue;
            }
            match plan.judge(editor, &mut aliasing, id, inst, &writers) {
                Some(verdict @ (Verdict::Harmless | Verdict::SureToRun)) => {
                    moved.insert(result);
                    plan.moving.push((inst, verdict));
                }
                Some(verdict) => plan.staying.push((inst, verdict)),
                None => {}
            }
        }
        plan
    }

    /// None for what never moves, such as a phi.
    fn judge(
        &self,
        editor: &Editor,
        aliasing: &mut Aliasing,
        id: Loop,
        inst: Inst,
        writers: &[Inst],
    ) -> Option<Verdict> {
        let data = &editor.function[inst];
        let if_risky =
            if self.sure.contains(&inst) { Verdict::SureToRun } else { Verdict::MayTrap };
        if matches!(data.opcode, Opcode::Load | Opcode::Call) && data.effects == Effects::READS {
            if let Some(&writer) =
                writers.iter().find(|&&writer| aliasing.may_disturb(writer, inst))
            {
                return Some(Verdict::Clobbered(writer));
            }
            let is_readable = data.opcode == Opcode::Load
                && is_readable_before(
                    &mut aliasing.induction,
                    editor.environment.globals,
                    id,
                    inst,
                );
            return Some(if is_readable { Verdict::Harmless } else { if_risky });
        }
        if data.opcode == Opcode::Call && !data.effects.is_empty() {
            let is_used = !editor.function[editor.function.result(inst)].users.is_empty();
            return is_used.then_some(Verdict::HasEffects);
        }
        if is_speculatable(editor.function, inst) {
            return Some(Verdict::Harmless);
        }
        let only_computes = data.effects.is_empty()
            && matches!(
                data.opcode,
                Opcode::Binary(_) | Opcode::MemberAddress(_) | Opcode::Call | Opcode::Opaque
            );
        (only_computes || data.flags.contains(Flags::PARTIAL)).then_some(if_risky)
    }

    fn carry_out(&self, editor: &mut Editor, report: &mut Report, id: Loop) {
        if let Some(preheader) = editor.preheader(id) {
            let mut hoisted = Hoisted::default();
            for &(inst, verdict) in &self.moving {
                self.hoist(editor.function, inst, preheader);
                hoisted.merge_if_repeated(editor.function, inst);
                report.part(editor, |function| narrate::verdict(function, inst, verdict));
            }
        }
        report.step(editor, &narrate::HOIST, |function| narrate::hoisted(function, self));
    }

    fn hoist(&self, function: &mut Function, inst: Inst, preheader: Block) {
        function.move_inst(inst, preheader, function.end_of(preheader));
        // A scope may speak of one iteration, and the load now stands for all.
        function.take_operand(inst, Role::InScopes);
        function.take_operand(inst, Role::OutsideScopes);
        if !self.sure.contains(&inst) {
            note_speculated(function, inst);
        }
    }
}

/// The hoisted instructions, by their text and their operands. Analyses must see that two loads of one
/// size are the same number.
#[derive(Default)]
struct Hoisted(Map<(String, Vec<Value>), Inst>);

impl Hoisted {
    fn merge_if_repeated(&mut self, function: &mut Function, inst: Inst) {
        let may_merge = |inst: Inst| {
            matches!(function[inst].opcode, Opcode::Load | Opcode::MemberAddress(_))
                && !function[inst].flags.contains(Flags::UNMERGEABLE)
        };
        let key = (function[function[inst].text].to_string(), function[inst].arguments().collect());
        match self.0.entry(key) {
            Entry::Occupied(earlier) if may_merge(inst) && may_merge(*earlier.get()) => {
                merge_equal(function, *earlier.get(), inst);
            }
            entry => _ = entry.or_insert(inst),
        }
    }
}
