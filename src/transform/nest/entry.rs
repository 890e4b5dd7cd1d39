//! Lets control enter a loop even where a guard went around it. The loop's own test then sends it on.
//!
//! ```text
//! if (m > 0) for (j = 0; j < m; j++) …      →      for (j = 0; j < m; j++) …
//! ```
//!
//! `rotate` and `peel` leave such guards. They would keep a nest from being perfect, and two loops apart.

use super::band::{can_sink, fold_lone_phis};
use super::for_loop::{Control, control_of, input, is_tested_first, loop_at, only_test};
use super::narrate;
use super::recount::{DEEPEST, is_same_computation, sink};
use crate::analysis::depth_first;
use crate::analysis::facts::Facts;
use crate::analysis::induction::{Calculator, View};
use crate::analysis::safety::{is_speculatable, is_well_defined};
use crate::ir::*;
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Builder, Editor, Report, UpdateArea, note_speculated};

/// More blocks than this before a loop are no mere guard.
const MOST_GUARDED: usize = 256;

/// The ways around a loop.
struct Bypass {
    /// The block above them all, and the one in which they meet the loop's exit.
    fork: Block,
    join: Block,
    /// The loop's own way into `join`, and the others.
    exit: Edge,
    edges: Vec<Edge>,
    /// Those between the fork and the loop or the join, in reverse postorder.
    blocks: Vec<Block>,
}

pub fn enter_always(editor: &mut Editor, report: &mut Report, header: Block) {
    let id = loop_at(editor, header);
    let Ok(test) = only_test(editor, id) else { return };
    let control = control_of(editor, id, &test);
    let Some(bypass) = is_tested_first(editor, &control).then(|| find(editor, &control)).flatten()
    else {
        return;
    };
    let start = editor.function.mark();
    let mut update = UpdateArea::of_function(editor);
    if reroute(editor, &control, &bypass).is_none() {
        return editor.function.revert_to(start);
    }
    let preheader = control.preheader(editor.function);
    drop_idle_guard(editor.function, &bypass, preheader);
    update.prune(editor);
    report
        .step(editor, &narrate::ENTER_ALWAYS, |function| narrate::entered_always(function, header));
}

fn find(editor: &Editor, control: &Control) -> Option<Bypass> {
    let (function, dominators, loops) =
        (&*editor.function, &editor.analyses.dominators, &editor.analyses.loops);
    let mut exit = control.leave;
    while function[function[exit].to].incoming.len() == 1 {
        let block = function[exit].to;
        let is_empty = function[block].insts.len() == function.phis(block).count() + 1;
        (is_empty && function.ends_in(block, Opcode::Jump)).then_some(())?;
        exit = function.outgoing(block)[0];
    }
    let (join, around) = (function[exit].to, loops.parent(loops.headed_by(control.header)?));
    let fork = dominators.idom(join).filter(|_| loops.headed_by(join).is_none())?;
    let edges =
        Vec::from_iter(function[join].incoming.iter().copied().filter(|&edge| edge != exit));
    let (mut members, mut pending) = (Set::from_iter([fork]), edges.clone());
    pending.push(control.entry);
    while let Some(edge) = pending.pop() {
        let block = function[edge].from;
        let is_plain =
            function.ends_in(block, Opcode::Jump) || function.ends_in(block, Opcode::Branch);
        (is_plain && loops.innermost(block) == around && members.len() < MOST_GUARDED)
            .then_some(())?;
        if members.insert(block) {
            pending.extend(&function[block].incoming);
        }
    }
    let within =
        |block| function.successors(block).filter(|next| members.contains(next) && *next != fork);
    let blocks = depth_first(fork, within).reverse_postorder().split_off(1);
    (loops.innermost(join) == around).then_some(Bypass { fork, join, exit, edges, blocks })
}

/// None if the loop uses a value that a way around it does not have, or might run on such a way.
fn reroute(editor: &mut Editor, control: &Control, bypass: &Bypass) -> Option<()> {
    let id = loop_at(editor, control.header);
    let mut block = editor.function[control.leave].to;
    while block != bypass.join {
        fold_lone_phis(editor.function, block);
        block = editor.function.successors(block).next()?;
    }
    let (predicate, sides) = editor.induction(id).condition_on(control.stay)?;
    let is_counter = |side| {
        editor.function.phis(control.header).find(|&phi| editor.function.result(phi) == side)
    };
    let counter = is_counter(sides[0])?;
    let end = as_the_guard_has_it(editor.function, control, bypass, sides[1]);
    let first = constant_or_itself(editor, input(editor.function, counter, control.entry), control);
    hoist(editor, bypass, first)?;
    hoist(editor, bypass, end)?;
    if !bypass.edges.iter().all(|&edge| fails_on(editor, edge, predicate, [first, end])) {
        empty_the_range(editor, control, bypass, predicate, [first, end])?;
    }

    // The rest of what the loop uses from behind the guard moves into its body.
    let behind = Vec::from_iter(editor.function.insts_in(&bypass.blocks));
    let is_quiet =
        !behind.iter().any(|&inst| editor.function[inst].effects.contains(Effects::WRITES));
    let sinking = behind.iter().copied().filter(|&inst| is_quiet && can_sink(editor, id, inst));
    sink(editor, control, &Vec::from_iter(sinking));
    let function = &mut *editor.function;
    let is_needed = |inst: Inst| {
        let mut uses =
            function[inst].result.expand().into_iter().flat_map(|value| function.uses(value));
        uses.any(|(user, slot)| editor.analyses.loops.contains(id, function.use_block(user, slot)))
    };
    (!function.insts_in(&bypass.blocks).any(is_needed)).then_some(())?;

    let old_preheader = control.preheader(function);
    let preheader = function.split_block(old_preheader, function.end_of(old_preheader), "entry");
    let entering = function.outgoing(old_preheader)[0];
    let starts = Vec::from_iter(function.phis(control.header));
    let mut handed_on = Set::default();
    for phi in Vec::from_iter(function.phis(bypass.join)) {
        let left = input(function, phi, bypass.exit);
        let carrier = starts.iter().copied().find(|&start| function.result(start) == left);
        let from_loop = function
            .defining_block(left)
            .is_some_and(|home| editor.analyses.loops.contains(id, home));
        let is_first =
            bypass.edges.iter().all(|&edge| function.are_same(input(function, phi, edge), first));
        match carrier {
            Some(carrier) if carrier == counter => is_first.then_some(())?,
            Some(carrier) => handed_on.insert(carrier).then_some(())?,
            None => (!from_loop).then_some(())?,
        }
        let own = carrier.map_or(left, |carrier| input(function, carrier, control.entry));
        let mut inputs = vec![(entering, own)];
        inputs.extend(bypass.edges.iter().map(|&edge| (edge, input(function, phi, edge))));
        let start = joined(function, preheader, &inputs);
        if let Some(carrier) = carrier.filter(|&carrier| carrier != counter) {
            set_start(function, carrier, control, start);
        }
        function.replace_inst(phi, if carrier.is_some() { left } else { start });
    }
    set_start(function, counter, control, first);
    for phi in starts.into_iter().filter(|phi| *phi != counter && !handed_on.contains(phi)) {
        let own = input(function, phi, control.entry);
        if function.defining_block(own).is_some_and(|home| bypass.blocks.contains(&home)) {
            let nothing = function.poison(&function[own].ty.clone());
            let inputs = bypass.edges.iter().map(|&edge| (edge, nothing)).chain([(entering, own)]);
            let start = joined(function, preheader, &Vec::from_iter(inputs));
            set_start(function, phi, control, start);
        }
    }
    bypass.edges.iter().for_each(|&edge| function.retarget(edge, preheader));
    Some(())
}

fn set_start(function: &mut Function, phi: Inst, control: &Control, start: Value) {
    if let Some(slot) = function[phi].slot_with(Role::Input(control.entry)) {
        function.set_operand(phi, slot, start);
    }
}

/// A phi of `inputs`, unless they are all one value. The first is the loop's own, and may be poison.
fn joined(function: &mut Function, block: Block, inputs: &[(Edge, Value)]) -> Value {
    let (own, other) = (inputs[0].1, inputs[inputs.len() - 1].1);
    if inputs.iter().all(|&(_, value)| function.are_same(value, other)) {
        return other;
    }
    let result = function.create_value_like(own, "start");
    function.insert_phi(block, result, inputs);
    result
}

/// `rotate` gives the guard its own copy of the bound. That one then serves the loop too.
fn as_the_guard_has_it(
    function: &mut Function,
    control: &Control,
    bypass: &Bypass,
    bound: Value,
) -> Value {
    let condition =
        function.terminator(bypass.fork).and_then(|branch| function[branch].arguments().next());
    let compared = condition
        .and_then(|condition| function.defining_inst(condition))
        .into_iter()
        .flat_map(|compare| function[compare].arguments());
    let Some(copy) = Vec::from_iter(compared)
        .into_iter()
        .find(|&other| is_same_computation(function, other, bound, DEEPEST))
    else {
        return bound;
    };
    for (user, slot) in Vec::from_iter(function.uses(bound)) {
        if function.block_of(user) == function[control.stay].from {
            function.set_operand(user, slot, copy);
        }
    }
    remove_if_unused(function, bound);
    copy
}

/// After `peel`, a loop starts at `0 + 1`.
fn constant_or_itself(editor: &mut Editor, value: Value, control: &Control) -> Value {
    let id = loop_at(editor, control.header);
    let number = editor.induction(id).at(value, View::Wrapping, control.header).as_constant();
    let ty = editor.function[value].ty.clone();
    number.map_or(value, |number| editor.function.int_constant(&ty, number as u128))
}

/// Makes `value` available in the fork. It loses its promises, since it will be tested on more ways.
fn hoist(editor: &mut Editor, bypass: &Bypass, value: Value) -> Option<()> {
    let Some(inst) = editor.function.defining_inst(value) else { return Some(()) };
    let home = editor.function.block_of(inst);
    if editor.function[inst].opcode == Opcode::Cast(CastOp::ZeroExtend)
        || bypass.blocks.contains(&home)
    {
        editor.function.set_flags(inst, editor.function[inst].flags - Flags::PROMISES);
    }
    if !bypass.blocks.contains(&home) {
        return editor
            .analyses
            .dominators
            .ancestors(bypass.fork)
            .any(|above| above == home)
            .then_some(());
    }
    let is_shallow = editor.function[home].insts.len() < MOST_GUARDED;
    (is_shallow && is_speculatable(editor.function, inst)).then_some(())?;
    for operand in Vec::from_iter(editor.function[inst].arguments()) {
        hoist(editor, bypass, operand)?;
    }
    editor.function.move_inst(inst, bypass.fork, editor.function.end_of(bypass.fork));
    note_speculated(editor.function, inst);
    Some(())
}

/// Whether the loop's first test would fail after `edge`, and be no branch on poison.
fn fails_on(editor: &mut Editor, edge: Edge, predicate: Predicate, sides: [Value; 2]) -> bool {
    let (block, start) = (editor.function[edge].from, editor.function.mark());
    let enters = Builder::new(editor.function, editor.rules, block, 64)
        .compare("enters", predicate, sides[0], sides[1]);
    let function = &*editor.function;
    let mut facts = Facts::new(function, editor.analyses, editor.environment.layout);
    let conditions = facts.conditions_on(edge);
    let is_tested = |side: Value| {
        let compares = conditions.iter().filter_map(|known| function.defining_inst(known.value));
        compares
            .filter(|&inst| matches!(function[inst].opcode, Opcode::Compare(_)))
            .any(|inst| function[inst].arguments().any(|operand| operand == side))
    };
    let is_safe =
        |side| !editor.rules.has_poison() || is_well_defined(function, side) || is_tested(side);
    let is_never_taken = conditions.iter().any(|known| {
        facts
            .decide_under(known.value, block, &[])
            .is_some_and(|(number, _)| number != known.number)
    });
    let outcome =
        function.int(enters).or_else(|| Some(facts.decide_under(enters, block, &conditions)?.0));
    let fails = is_never_taken || outcome == Some(0) && sides.into_iter().all(is_safe);
    editor.function.revert_to(start);
    fails
}

/// For a guard of one branch: the loop ends where it starts, unless the guard would have let it run.
fn empty_the_range(
    editor: &mut Editor,
    control: &Control,
    bypass: &Bypass,
    predicate: Predicate,
    [first, end]: [Value; 2],
) -> Option<()> {
    let function = &*editor.function;
    let is_straight = bypass.blocks.iter().all(|&block| function.ends_in(block, Opcode::Jump));
    let is_safe = !editor.rules.has_poison() || is_well_defined(function, first);
    (is_straight && is_safe && predicate.is_strict() && bypass.edges.len() == 1).then_some(())?;
    let branch = function.terminator(bypass.fork)?;
    let mut above = editor.analyses.dominators.ancestors(control.header);
    let enters_if_true = above.any(|block| block == function[function[branch].edge_if(true)].to);
    let [yes, no] = if enters_if_true { [end, first] } else { [first, end] };
    let (condition, test) =
        (function.argument(branch, 0), function.terminator(function[control.stay].from)?);
    let compare = function.defining_inst(function.argument(test, 0))?;
    let slot = function[compare].operands.iter().position(|operand| operand.value == end)?;
    let new_end = Builder::new(editor.function, editor.rules, bypass.fork, 64)
        .select("end", condition, yes, no);
    editor.function.set_operand(compare, slot, new_end);
    Some(())
}

/// If nothing is left on any way from the fork to `preheader`, one way will do.
fn drop_idle_guard(function: &mut Function, bypass: &Bypass, preheader: Block) {
    let is_idle =
        |&block: &Block| function[block].insts.len() == 1 && function.ends_in(block, Opcode::Jump);
    let branch = function
        .terminator(bypass.fork)
        .filter(|&branch| function[branch].opcode == Opcode::Branch);
    if let Some(branch) = branch
        && bypass.blocks.iter().all(is_idle)
        && function.phis(preheader).next().is_none()
    {
        let condition = function.argument(branch, 0);
        function.always_take(function[branch].edges[0]);
        remove_if_unused(function, condition);
    }
}
