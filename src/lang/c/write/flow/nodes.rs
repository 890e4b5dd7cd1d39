//! A node for each block, and one for each edge on which phis need copies.

use cranelift_entity::PrimaryMap;

use super::roles::Roles;
use super::{Class, End, Flow, Node, NodeId, Webs};
use crate::analysis::induction::{ExitTest, Induction};
use crate::analysis::{Analyses, Loop};
use crate::ir::arithmetic::truncated;
use crate::ir::*;
use crate::lang::c::write::tree::{Action, Assignment, Operation, Tree, Web};
use crate::sort::Sort;

struct Builder<'a> {
    function: &'a Function,
    roles: &'a Roles<'a>,
    webs: &'a mut Webs,
}

pub fn build(
    function: &Function,
    analyses: &Analyses,
    layout: &DataLayout,
    roles: &Roles,
    webs: &mut Webs,
) -> Flow {
    let mut builder = Builder { function, roles, webs };
    let mut nodes = PrimaryMap::from_iter(function.blocks_since(0).map(|_| Node::default()));
    let places: Map<Block, usize> = function.blocks().zip((1..).step_by(2)).collect();
    for block in function.blocks().filter(|&block| analyses.dominators.is_reachable(block)) {
        let (mut targets, mut entries) = (Vec::new(), Map::<Block, NodeId>::default());
        for &edge in function.outgoing(block) {
            let (to, copies) = (function[edge].to, builder.copies(edge));
            // A switch's copies stand just before their case, and others just after their source.
            let place = if function.ends_in(block, Opcode::Switch) {
                places[&to] - 1
            } else {
                places[&block] + 1
            };
            let inst = function.terminator(block);
            let on_edge = || match copies.is_empty() {
                true => to,
                false => nodes.push(Node {
                    actions: copies,
                    end: End::Jump(to),
                    inst,
                    place,
                    is_on_edge: true,
                    must_end: false,
                }),
            };
            targets.push(*entries.entry(to).or_insert_with(on_edge));
        }
        let must_end = analyses
            .loops
            .headed_by(block)
            .is_some_and(|id| must_end(function, analyses, layout, id));
        nodes[block] = Node { place: places[&block], must_end, ..builder.node(block, targets) };
    }
    Flow { nodes, entry: function.entry() }
}

fn must_end(function: &Function, analyses: &Analyses, layout: &DataLayout, id: Loop) -> bool {
    let terminator =
        |edge: Edge| function.terminator(function[edge].from).map(|inst| &function[inst]);
    let is_promised = |latch: &InstData| {
        latch
            .operand_with(Role::LoopHints)
            .is_some_and(|hints| function.progress_hints.contains(&function.root_value(hints)))
    };
    let is_condition = |exit: &InstData| exit.flags.contains(Flags::AS_WRITTEN);
    function.must_progress
        || analyses
            .loops
            .back_edges(function, id)
            .into_iter()
            .filter_map(terminator)
            .any(is_promised)
        || analyses
            .loops
            .exit_edges(function, id)
            .into_iter()
            .filter_map(terminator)
            .any(is_condition)
        || Induction::new(function, analyses, layout, id)
            .main_test(id)
            .as_ref()
            .is_some_and(ExitTest::is_exact)
}

impl Builder<'_> {
    fn node(&self, block: Block, targets: Vec<NodeId>) -> Node {
        let (function, mut insts) = (self.function, self.roles.statements(block));
        let terminator = insts.pop().expect("a block ends in a terminator");
        let mut actions = Vec::new();
        for inst in insts {
            let result = function[inst].result.expand();
            let is_used = |&result: &Value| {
                function[result].users.iter().any(|&user| self.roles.is_live(user))
            };
            match result.filter(is_used) {
                Some(result) => self.assign(inst, result, &mut actions),
                None => actions.push(Action::Perform(self.operation(inst))),
            }
        }
        let mut operands = function[terminator].arguments().map(|value| self.tree(value));
        let end = match (&function[terminator].opcode, operands.next()) {
            (Opcode::Jump, _) => End::Jump(targets[0]),
            (Opcode::Branch, Some(condition)) => End::Branch(condition, [targets[0], targets[1]]),
            (Opcode::Switch, Some(selector)) => End::Switch(selector, operands.collect(), targets),
            (Opcode::Return, result) => End::Return(result),
            _ => End::Unreachable,
        };
        Node { actions, end, inst: Some(terminator), ..Node::default() }
    }

    /// The first copy of `s += x` has a constant in the place of `s`. It is written `s = 0; s += x`.
    fn assign(&self, inst: Inst, result: Value, actions: &mut Vec<Action>) {
        let (target, mut value) = (self.webs.of(result), self.operation(inst));
        let reads_target = self.webs.meet(&value.usage().reads, &[target]);
        if let Tree::Operation(operation) = &mut value
            && let [start @ Tree::Constant(_), other] = &mut operation.operands[..]
            && !matches!(other, Tree::Constant(_))
            && !reads_target
            && self.was_update(result)
        {
            let value = std::mem::replace(start, Tree::Read(target, result));
            actions.push(Action::Assign(Assignment { target, result, value, inst: Some(inst) }));
        }
        actions.push(Action::Assign(Assignment { target, result, value, inst: Some(inst) }));
    }

    /// Whether `value` is a copy of one that was computed from its own variable.
    fn was_update(&self, value: Value) -> bool {
        let (function, variable) = (self.function, self.roles.variable(value));
        function.defining_inst(function.root_value(value)).is_some_and(|original| {
            matches!(function[original].opcode, Opcode::Binary(_) | Opcode::FloatBinary(_))
                && variable.is_some()
                && self.roles.variable(function.argument(original, 0)) == variable
        })
    }

    fn tree(&self, value: Value) -> Tree {
        match (self.roles.repeated(value), self.function.constant(value)) {
            (Some(inst), _) => self.operation(inst),
            (_, Some(constant)) => Tree::of_constant(Typed {
                ty: self.function[value].ty.clone(),
                constant: constant.clone(),
            }),
            _ if self.roles.is_slot(value) => Tree::Slot(value),
            _ => Tree::Read(self.webs.of(value), value),
        }
    }

    fn operation(&self, inst: Inst) -> Tree {
        let (function, data) = (self.function, &self.function[inst]);
        let typed = data
            .result
            .expand()
            .or(data.arguments().next())
            .expect("it has a result or an operand");
        let mut operation = Operation {
            opcode: data.opcode.clone(),
            flags: data.flags,
            effects: data.effects,
            ty: if data.result.is_none() && data.opcode == Opcode::Call {
                Type::new("void", TypeKind::Void)
            } else {
                function[typed].ty.clone()
            },
            operands: self.roles.operands(inst).into_iter().map(|value| self.tree(value)).collect(),
            inst: Some(inst),
            is_defined: data
                .result
                .expand()
                .is_none_or(|result| self.roles.defined.contains(&result)),
        };
        if let Some(step) = self.roles.steps.get(&inst) {
            let ty = function[function.argument(inst, 1)].ty.clone();
            let bits = truncated(step.amount as u128, ty.int_bits().unwrap_or(64));
            operation.operands.push(Tree::Constant(Typed { ty, constant: Constant::Int(bits) }));
            operation.flags = step.flags;
            if operation.opcode == Opcode::Binary(BinaryOp::Sub) {
                operation.opcode = Opcode::Binary(BinaryOp::Add);
            }
        }
        Tree::Operation(operation.into())
    }

    fn copies(&mut self, edge: Edge) -> Vec<Action> {
        let (function, mut copies) = (self.function, Vec::new());
        for phi in function.phis(function[edge].to).filter(|&phi| self.roles.is_live(phi)) {
            let Some(input) = function[phi].operand_with(Role::Input(edge)) else { continue };
            let (result, mut value) = (function.result(phi), self.tree(input));
            let target = self.webs.of(result);
            match &mut value {
                Tree::Read(web, _) if *web == target => continue,
                Tree::Operation(operation) => {
                    operation.is_defined |= self.roles.defined.contains(&result)
                }
                _ => {}
            }
            let inst = value.operation().and_then(|operation| operation.inst).or(Some(phi));
            copies.push(Assignment { target, result, value, inst });
        }
        copies.order_by_key(|copy| self.webs.list[copy.target].is_counter);
        let mut copies = self.one_by_one(copies);
        // Counters that stand alone come last, where a `for` can take them over.
        let reads =
            Vec::from_iter(copies.iter().map(|copy| (copy.target, copy.value.usage().reads)));
        copies.sort_by_cached_key(|copy| {
            let own = [copy.target];
            let is_apart = |(target, reads): &(Web, Vec<Web>)| match *target == copy.target {
                true => reads.iter().all(|&read| read == copy.target),
                false => !self.webs.meet(reads, &own),
            };
            self.webs.list[copy.target].is_counter && reads.iter().all(is_apart)
        });
        copies.into_iter().map(Action::Assign).collect()
    }

    /// A block's phis all read before any of them writes. So a variable is written only when no other copy
    /// still needs it, and a cycle, such as a swap, goes through a spare variable.
    fn one_by_one(&mut self, mut waiting: Vec<Assignment>) -> Vec<Assignment> {
        let mut done = Vec::new();
        while !waiting.is_empty() {
            let mut readers: Map<Class, usize> = Map::default();
            for copy in &waiting {
                let others = copy.value.usage().reads.into_iter().map(|web| self.webs.class(web));
                for class in others.filter(|&class| class != self.webs.class(copy.target)) {
                    *readers.entry(class).or_default() += 1;
                }
            }
            let count = done.len();
            done.extend(
                waiting.extract_if(.., |copy| !readers.contains_key(&self.webs.class(copy.target))),
            );
            if done.len() == count {
                done.push(self.set_aside(&mut waiting));
            }
        }
        done
    }

    /// Makes all of `copies` read the old value of the first one's variable from elsewhere.
    fn set_aside(&mut self, copies: &mut [Assignment]) -> Assignment {
        fn redirect(tree: &mut Tree, change: &mut impl FnMut(&mut Tree)) {
            change(tree);
            tree.children_mut().iter_mut().for_each(|child| redirect(child, change));
        }
        let (class, spare) =
            (self.webs.class(copies[0].target), self.webs.spare_for(copies[0].target));
        let mut saved = None;
        for copy in copies.iter_mut() {
            redirect(&mut copy.value, &mut |tree| {
                if let Tree::Read(web, result) = *tree
                    && self.webs.class(web) == class
                {
                    let value = std::mem::replace(tree, Tree::Read(spare, result));
                    saved = Some(Assignment { target: spare, result, value, inst: copy.inst });
                }
            });
        }
        saved.expect("a copy waits only for one that reads its variable")
    }
}
