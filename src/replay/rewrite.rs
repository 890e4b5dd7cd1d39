//! Edits one function until it reads like another, with as few edits as their pairs allow.
//!
//! That puts a change which another compiler made into a journal, so that it is drawn like one of ours. It
//! also puts the dump of a loop in its place.

use super::copies::Pairs;
use crate::ir::*;

/// Hints and scopes are numbered anew in each dump, and no picture shows them.
fn matters(operand: &&Operand) -> bool {
    !matches!(operand.role, Role::InScopes | Role::OutsideScopes | Role::LoopHints | Role::Input(_))
}

fn code_of(function: &Function, block: Block) -> impl Iterator<Item = Inst> {
    function[block].insts.iter().copied().filter(|&inst| function[inst].opcode != Opcode::Debug)
}

pub struct Rewriter<'a> {
    target: &'a mut Function,
    model: &'a Function,
    /// Of the model.
    printer: &'a dyn Printer,
    /// These four lead from the model to the target.
    pub blocks: Map<Block, Block>,
    pub insts: Map<Inst, Inst>,
    pub values: Map<Value, Value>,
    edges: Map<Edge, Edge>,
}

impl<'a> Rewriter<'a> {
    /// A pair of instructions is kept only if operands and flags are all that tells them apart.
    pub fn new(
        target: &'a mut Function,
        (model, printer): (&'a Function, &'a dyn Printer),
        pairs: &Pairs,
    ) -> Self {
        let is_kept = |&(&own, &other): &(&Inst, &Inst)| {
            let (a, b) = (&model[own], &target[other]);
            let roles = |data: &InstData| {
                Vec::from_iter(data.operands.iter().filter(matters).map(|operand| operand.role))
            };
            let stays = pairs.blocks.get(&model.block_of(own)) == Some(&target.block_of(other));
            a.opcode == b.opcode
                && (a.alignment, a.edges.len(), roles(a)) == (b.alignment, b.edges.len(), roles(b))
                && a.result.expand().map(|value| &model[value].ty)
                    == b.result.expand().map(|value| &target[value].ty)
                && printer.mnemonic(model, own) == printer.mnemonic(target, other)
                && (stays || !a.is_phi() && a.edges.is_empty())
        };
        let insts =
            Map::from_iter(pairs.insts.iter().filter(is_kept).map(|(&own, &other)| (own, other)));
        let results = insts.iter().filter_map(|(&own, &other)| {
            model[own].result.expand().zip(target[other].result.expand())
        });
        let params =
            model.params.iter().zip(&target.params).map(|(own, other)| (own.value, other.value));
        let params = params.filter(|&(own, other)| {
            model[own].ty == target[other].ty && model.params.len() == target.params.len()
        });
        let values = results.chain(params).collect();
        let edges = insts
            .iter()
            .flat_map(|(&own, &other)| {
                model[own].edges.iter().copied().zip(target[other].edges.iter().copied())
            })
            .collect();
        Self { target, model, printer, blocks: pairs.blocks.clone(), insts, values, edges }
    }

    /// `doomed` are the blocks of the target that go. Those that are neither paired nor doomed are left as they are.
    pub fn rewrite(&mut self, doomed: &[Block]) {
        let model = self.model;
        self.add_blocks();
        model.blocks().for_each(|block| self.add_edges(block));
        let missing = Vec::from_iter(
            model
                .blocks()
                .flat_map(|block| code_of(model, block))
                .filter(|inst| !self.insts.contains_key(inst)),
        );
        for result in missing.iter().filter_map(|&inst| model[inst].result.expand()) {
            self.add_value(result, Def::Pending);
        }
        missing.into_iter().for_each(|inst| self.add_inst(inst));

        let wanted = |block| Vec::from_iter(code_of(model, block).map(|inst| self.insts[&inst]));
        let plans =
            Vec::from_iter(model.blocks().map(|block| (self.blocks[&block], wanted(block))));
        for (block, wanted) in &plans {
            self.remove_all_but(*block, wanted);
        }
        for &block in doomed {
            while let Some(&inst) = self.target[block].insts.last() {
                self.target.remove_inst(inst);
            }
        }
        for (block, wanted) in &plans {
            self.fill(*block, wanted);
        }
        model
            .blocks()
            .flat_map(|block| code_of(model, block))
            .for_each(|inst| self.set_targets(inst));
        model
            .blocks()
            .flat_map(|block| code_of(model, block))
            .for_each(|inst| self.set_operands(inst));
        self.target.remove_blocks(doomed);
    }

    fn add_blocks(&mut self) {
        let (model, mut previous) = (self.model, None);
        let mut pending = Vec::from_iter(model.blocks());
        // A loop's dump may name a block that is nowhere to be found.
        pending.extend(
            model
                .blocks()
                .flat_map(|block| model.successors(block))
                .filter(|&block| !model[block].is_attached),
        );
        for block in pending {
            previous = Some(*self.blocks.entry(block).or_insert_with(|| {
                let new = self.target.create_block(model[block].name.clone());
                self.target.insert_block(new, previous);
                new
            }));
        }
    }

    /// An edge outlives its terminator if the new one goes the same way.
    fn add_edges(&mut self, block: Block) {
        let (model, from) = (self.model, self.blocks[&block]);
        let mut spare = self.target.outgoing(from).to_vec();
        for &edge in model.outgoing(block).iter().chain(model.claims_of(block)) {
            let to = self.blocks[&model[edge].to];
            let same = spare.iter().position(|&other| self.target[other].to == to);
            self.edges.entry(edge).or_insert_with(|| match same {
                _ if model[edge].is_claim => self.target.create_claim(from, to),
                Some(index) => spare.remove(index),
                None => self.target.create_edge(from, to),
            });
        }
    }

    fn add_value(&mut self, value: Value, def: Def) -> Value {
        let (model, target) = (self.model, &mut *self.target);
        let new = target.create_value(model[value].name.clone(), model[value].ty.clone(), def);
        if let Some((own, other)) = model.variables.as_ref().zip(target.variables.as_mut())
            && let Some(variable) = own.holding(value)
        {
            other.assign_by_name(&variable.name, new);
        }
        if let Some((variable, debug)) = model.debug_variable(value).zip(target.debug.as_mut()) {
            debug.assign(new, variable);
        }
        self.values.insert(value, new);
        new
    }

    /// What `value` of the model is in the target.
    fn value(&mut self, value: Value) -> Value {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let constant = match &self.model[value].def {
            Def::Constant(literal) => literal.constant.clone(),
            Def::Scopes(_) => Constant::Opaque,
            _ => return self.add_value(value, Def::Param),
        };
        let text = self.target.keep_text(&self.printer.spell_value(self.model, value));
        self.add_value(value, Def::Constant(Literal { constant, text }.into()))
    }

    fn add_inst(&mut self, inst: Inst) {
        let model = &self.model[inst];
        let operands = model.operands.iter().filter(matters);
        let data = InstData {
            operands: operands
                .map(|&Operand { value, role }| Operand { value: self.value(value), role })
                .collect(),
            edges: model.edges.iter().map(|edge| self.edges[edge]).collect(),
            result: model.result.expand().map(|value| self.values[&value]).into(),
            text: self.target.keep_text(&self.model[model.text]),
            replica: None.into(),
            source_offset: 0,
            ..model.clone()
        };
        self.insts.insert(inst, self.target.create_inst(data));
    }

    /// Leaves the longest run of `wanted` that is in its order already.
    fn remove_all_but(&mut self, block: Block, wanted: &[Inst]) {
        let places = Map::from_iter(wanted.iter().copied().zip(0..));
        let present = Vec::from_iter(code_of(self.target, block));
        let staying = longest_rising(&Vec::from_iter(
            present.iter().filter_map(|inst| places.get(inst).copied()),
        ));
        for &inst in present.iter().rev() {
            if places.get(&inst).is_none_or(|place| !staying.contains(place)) {
                self.target.remove_inst(inst);
            }
        }
    }

    fn fill(&mut self, block: Block, wanted: &[Inst]) {
        let mut index = 0;
        for &inst in wanted {
            // Debug records stay where they are, after the phis and before the terminator.
            let insts = &self.target[block].insts[index..];
            if !self.target[inst].is_phi() {
                index += insts
                    .iter()
                    .take_while(|&&other| self.target[other].opcode == Opcode::Debug)
                    .count();
            }
            if self.target[inst].block.is_none() {
                self.target.attach_inst(inst, block, index);
            }
            index += 1;
        }
    }

    fn set_targets(&mut self, inst: Inst) {
        for edge in &self.model[inst].edges {
            let (own, to) = (self.edges[edge], self.blocks[&self.model[*edge].to]);
            if self.target[own].to != to {
                self.target.retarget(own, to);
            }
        }
    }

    fn set_operand(&mut self, inst: Inst, slot: usize, wanted: Value) {
        let (model, present) = (self.model, self.target[inst].operands[slot].value);
        let is_same = match (&model[wanted].def, &self.target[present].def) {
            (Def::Constant(a), Def::Constant(b)) => {
                a.constant == b.constant && model[wanted].ty == self.target[present].ty
            }
            (Def::Scopes(_), Def::Scopes(_)) => true,
            _ => false,
        };
        if !is_same {
            let wanted = self.value(wanted);
            self.target.set_operand(inst, slot, wanted);
        }
    }

    fn set_operands(&mut self, inst: Inst) {
        let (model, own) = (&self.model[inst], self.insts[&inst]);
        self.target.set_flags(own, model.flags);
        let slots =
            self.target[own].operands.iter().enumerate().filter(|(_, operand)| matters(operand));
        let slots = Vec::from_iter(slots.map(|(slot, _)| slot));
        for (slot, operand) in slots.into_iter().zip(model.operands.iter().filter(matters)) {
            self.set_operand(own, slot, operand.value);
        }
        let block = self.target.block_of(own);
        for (edge, _) in Vec::from_iter(self.target[own].inputs()) {
            if self.target[block].incoming.binary_search(&edge).is_err() {
                self.target.take_operand(own, Role::Input(edge));
            }
        }
        for (edge, value) in model.inputs() {
            let role = Role::Input(self.edges[&edge]);
            match self.target[own].slot_with(role) {
                Some(slot) => self.set_operand(own, slot, value),
                None => {
                    let value = self.value(value);
                    self.target.append_operand(own, role, value);
                }
            }
        }
    }
}

/// A longest rising subsequence, by patience sorting.
fn longest_rising(numbers: &[usize]) -> Set<usize> {
    let (mut tops, mut below) = (Vec::new(), Map::default());
    for &number in numbers {
        let pile = tops.partition_point(|&top| top < number);
        below.extend(pile.checked_sub(1).map(|left| (number, tops[left])));
        match tops.get_mut(pile) {
            Some(top) => *top = number,
            None => tops.push(number),
        }
    }
    std::iter::successors(tops.last().copied(), |number| below.get(number).copied()).collect()
}
