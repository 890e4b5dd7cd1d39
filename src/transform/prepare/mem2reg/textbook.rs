//! The pass `mem2reg`: SSA construction as courses teach it (Cytron and others, 1991; LLVM's PromoteMemToReg).
//!
//! 1. A variable needs a phi wherever two of its definitions meet: in the iterated dominance frontier of the
//!    blocks that store to it. Where it is dead, the phi is left out.
//! 2. The phis are placed, with no inputs.
//! 3. A walk down the dominator tree keeps a stack of each variable's values. A store or a phi pushes one, a load
//!    takes the top, and so do the phis of the next blocks.

use super::{Slot, find_slots, narrate, phi_name};
use crate::analysis::{Frontiers, reaching};
use crate::ir::{Block, Function, Inst, Map, Opcode, Role, Set, Value};
use crate::transform::passes::dominators::narrate::{FRONTIERS, MOST_PARTS, frontiers};
use crate::transform::toolkit::{Editor, PassResult, Report, conclude, create_phi_value};

/// Where one variable is defined, and where its definitions meet.
pub(super) struct Plan {
    pub definitions: Vec<Block>,
    /// The iterated frontier, round by round.
    pub rounds: Vec<Vec<Block>>,
    /// Of those, the blocks where it is live.
    pub needed: Vec<Block>,
}

pub fn run(editor: &mut Editor, report: &mut Report) -> PassResult {
    let (start, tree) = (editor.function.mark(), Frontiers::new(editor.function));
    // Promoting a pointer can leave what it pointed to with plain loads and stores.
    loop {
        let slots = find_slots(editor);
        if slots.is_empty() {
            break;
        }
        report.step(editor, &narrate::FIND, |function| narrate::found(function, &slots));
        let plans = Vec::from_iter(slots.iter().map(|slot| plan(editor.function, &tree, slot)));
        report.step(editor, &narrate::DEFINITIONS, |function| {
            narrate::definitions(function, &slots, &plans)
        });
        report.step(editor, &FRONTIERS, |function| frontiers(function, &tree));
        for (slot, plan) in slots.iter().zip(&plans).take(MOST_PARTS) {
            report.part(editor, |function| narrate::iterated_for(function, &tree, slot, plan));
        }
        report
            .step(editor, &narrate::ITERATE, |function| narrate::iterated(function, &tree, &plans));

        let phis = place_phis(editor, report, &slots, &plans);
        Renamer::new(editor.function, &slots, &phis).run(editor, report, &tree);
        remove_variables(editor, report, &slots, &phis);
    }
    if editor.function.mark() != start {
        conclude(editor, report, narrate::ACHIEVED);
    }
    Ok(())
}

fn plan(function: &Function, tree: &Frontiers, slot: &Slot) -> Plan {
    let mut definitions = Vec::from_iter(slot.at_end.keys().copied());
    definitions.sort_unstable();
    let exposed = slot.loads.iter().filter(|load| load.stored_in_own_block.is_none());
    let readers = Vec::from_iter(exposed.map(|load| function.block_of(load.inst)));
    let live =
        Set::from_iter(reaching(function, &readers, |block| slot.at_end.contains_key(&block)));
    let rounds = tree.iterated(&definitions);
    let mut needed =
        Vec::from_iter(rounds.iter().flatten().copied().filter(|block| live.contains(block)));
    needed.sort_unstable();
    Plan { definitions, rounds, needed }
}

/// Returns each phi with its variable's place in `slots`.
fn place_phis(
    editor: &mut Editor,
    report: &mut Report,
    slots: &[Slot],
    plans: &[Plan],
) -> Vec<(Inst, usize)> {
    let mut phis = Vec::new();
    for (index, (slot, plan)) in
        slots.iter().zip(plans).enumerate().filter(|(_, (_, plan))| !plan.needed.is_empty())
    {
        let (function, mut added) = (&mut *editor.function, Vec::new());
        let (name, variable) = (phi_name(function, slot), function.defining_inst(slot.address));
        for &block in &plan.needed {
            let result =
                create_phi_value(function, &name, &function[block].name.to_string(), &slot.ty);
            function.share_variable(result, slot.address);
            let phi = function.insert_phi(block, result, &[]);
            variable.into_iter().for_each(|variable| function.take_source_from(phi, variable));
            added.push(phi);
        }
        report.part(editor, |function| narrate::phis_of(function, slot, &added));
        phis.extend(added.into_iter().map(|phi| (phi, index)));
    }
    report.step(editor, &narrate::PLACE_PHIS, |_| narrate::placed_empty(phis.len()));
    phis
}

pub(super) struct Renamer<'a> {
    pub slots: &'a [Slot],
    /// By its address or by one of its phis, each variable's place in `slots`.
    variables: Map<Value, usize>,
    pub stacks: Vec<Vec<Value>>,
    /// Each push that has not been popped: the depth of its block, and its variable.
    pushes: Vec<(u32, usize)>,
}

/// What was done in one block.
#[derive(Default)]
pub(super) struct Visit {
    pub popped: usize,
    pub pushed: Vec<Value>,
    pub loaded: Vec<Value>,
    /// Each phi that got an input, and that input.
    pub filled: Vec<(Inst, Value)>,
}

impl<'a> Renamer<'a> {
    fn new(function: &Function, slots: &'a [Slot], phis: &[(Inst, usize)]) -> Self {
        let addresses = slots.iter().map(|slot| slot.address).zip(0..);
        let results = phis.iter().map(|&(phi, index)| (function.result(phi), index));
        Self {
            slots,
            variables: addresses.chain(results).collect(),
            stacks: vec![Vec::new(); slots.len()],
            pushes: Vec::new(),
        }
    }

    fn run(mut self, editor: &mut Editor, report: &mut Report, tree: &Frontiers) {
        for &(block, depth) in &tree.preorder {
            let visit = self.visit(editor.function, block, depth);
            report
                .part(editor, |function| narrate::renamed_in(function, tree, block, &visit, &self));
        }
        // No value reaches these, so each starts with empty stacks.
        let reached = Set::from_iter(tree.blocks());
        for block in
            Vec::from_iter(editor.function.blocks().filter(|block| !reached.contains(block)))
        {
            self.visit(editor.function, block, 0);
        }
        report.step(editor, &narrate::RENAME, |function| narrate::renamed(function, tree));
    }

    fn visit(&mut self, function: &mut Function, block: Block, depth: u32) -> Visit {
        let mut visit = Visit::default();
        while let Some((_, variable)) = self.pushes.pop_if(|(level, _)| *level >= depth) {
            self.stacks[variable].pop();
            visit.popped += 1;
        }
        for inst in function[block].insts.clone() {
            let data = &function[inst];
            let (owner, defined) = match data.opcode {
                Opcode::Phi => (function.result(inst), Some(function.result(inst))),
                Opcode::Alloca(_) => (function.result(inst), data.operand_with(Role::Initializer)),
                Opcode::Store => (function.argument(inst, 1), Some(function.argument(inst, 0))),
                Opcode::Load => (function.argument(inst, 0), None),
                _ => continue,
            };
            // A phi stands for its variable, but an access through it is none to the variable.
            let is_own = |&variable: &usize| data.is_phi() || self.slots[variable].address == owner;
            let Some(variable) = self.variables.get(&owner).copied().filter(is_own) else {
                continue;
            };
            if let Some(value) = defined {
                self.stacks[variable].push(value);
                self.pushes.push((depth, variable));
                visit.pushed.push(value);
            }
            match function[inst].opcode {
                Opcode::Store => function.remove_inst(inst),
                Opcode::Load => {
                    let value = self.top(function, variable, depth);
                    function.replace_inst(inst, value);
                    visit.loaded.push(value);
                }
                _ => {}
            }
        }
        for edge in function.outgoing(block).to_vec() {
            for phi in Vec::from_iter(function.phis(function[edge].to)) {
                if let Some(&variable) = self.variables.get(&function.result(phi)) {
                    let value = self.top(function, variable, depth);
                    function.append_operand(phi, Role::Input(edge), value);
                    visit.filled.push((phi, value));
                }
            }
        }
        visit
    }

    fn top(&self, function: &mut Function, variable: usize, depth: u32) -> Value {
        match (self.stacks[variable].last(), &self.slots[variable].ty) {
            (_, ty) if depth == 0 => function.poison(ty),
            (Some(&value), _) => value,
            (None, ty) => function.undef(ty),
        }
    }
}

fn remove_variables(
    editor: &mut Editor,
    report: &mut Report,
    slots: &[Slot],
    phis: &[(Inst, usize)],
) {
    for slot in slots {
        let function = &mut *editor.function;
        for &inst in slot.markers.iter().chain(&function.defining_inst(slot.address)) {
            if function[inst].block.is_some() {
                function.remove_inst(inst);
            }
        }
        report.part(editor, |function| narrate::removed(function, slot));
    }
    // Two stores of one value need no phi, and one such phi can make another needless.
    let (function, mut folded) = (&mut *editor.function, 0);
    let mut pending = Vec::from_iter(phis.iter().map(|&(phi, _)| phi));
    let own = Set::from_iter(pending.iter().copied());
    while let Some(phi) = pending.pop() {
        if let Some(value) =
            function[phi].block.is_some().then(|| function.sole_input(phi)).flatten()
        {
            pending.extend(
                function[function.result(phi)].users.iter().filter(|user| own.contains(user)),
            );
            function.replace_inst(phi, value);
            folded += 1;
        }
    }
    report.step(editor, &narrate::REPLACE_LOADS, |_| narrate::emptied(folded));
}
