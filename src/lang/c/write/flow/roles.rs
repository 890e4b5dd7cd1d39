//! What becomes of each instruction: nothing, a statement, or a part of each tree that uses it.
//!
//! Conversions, addresses and a counter's intermediate values cost a reader nothing, and so are written
//! again wherever they are used. That gives `a[i + 1]`, and one `i += 4` for a whole unrolled loop.

use super::poison::defined_values;
use crate::analysis::Analyses;
use crate::ir::arithmetic::{divides, signed};
use crate::ir::*;

/// No tree that is written again and again has more operations than this.
const LARGEST_REPEATED: usize = 24;

pub struct Roles<'f> {
    function: &'f Function,
    /// The instructions that have an effect, and those that these need.
    live: Set<Inst>,
    /// Those that are written at each use, with the size of the tree.
    repeated: Map<Inst, usize>,
    /// A counter's later values, by how far each is from the counter.
    pub steps: Map<Inst, Step>,
    pub counters: Set<Value>,
    /// The counters whose steps have been added up.
    shortened: Set<Value>,
    pub defined: Set<Value>,
}

/// A value that is a constant more than another.
#[derive(Clone, Copy)]
pub struct Step {
    pub base: Value,
    pub amount: i128,
    pub flags: Flags,
}

/// Intrinsics that only tell an optimizer something.
pub fn is_only_a_hint(function: &Function, inst: Inst) -> bool {
    let is_assumption = |name: &Name| name.is_spelled("llvm.assume");
    matches!(function[inst].opcode, Opcode::Debug | Opcode::DeclareScopes)
        || function[inst].flags.contains(Flags::MARKS_LIFETIME)
        || function.callee(inst).is_some_and(is_assumption)
}

impl<'f> Roles<'f> {
    /// `order` has operands before their uses.
    pub fn new(function: &'f Function, analyses: &Analyses, order: &[Block]) -> Self {
        let (live, defined) =
            (live_insts(function, analyses, order), defined_values(function, order));
        let (repeated, steps, counters, shortened) = Default::default();
        let mut roles = Self { function, live, repeated, steps, counters, shortened, defined };
        let mut repeatable = Set::default();
        for &header in order.iter().filter(|&&block| analyses.loops.headed_by(block).is_some()) {
            for phi in function.phis(header) {
                repeatable.extend(roles.follow_counter(analyses, phi));
            }
        }
        let insts =
            Vec::from_iter(function.insts_in(order).filter(|inst| roles.live.contains(inst)));
        for &inst in insts.iter().rev() {
            if roles.is_cheap(inst, &repeatable) {
                repeatable.insert(inst);
            }
        }
        for &inst in insts.iter().filter(|inst| repeatable.contains(inst)) {
            let sources =
                roles.operands(inst).into_iter().filter_map(|value| function.defining_inst(value));
            let size = 1 + sources.filter_map(|source| roles.repeated.get(&source)).sum::<usize>();
            if size <= LARGEST_REPEATED {
                roles.repeated.insert(inst, size);
            }
        }
        roles
    }

    pub fn is_live(&self, inst: Inst) -> bool {
        self.live.contains(&inst)
    }

    /// The instruction to write in the place of `value`.
    pub fn repeated(&self, value: Value) -> Option<Inst> {
        self.function.defining_inst(value).filter(|inst| self.repeated.contains_key(inst))
    }

    /// Whether `value` is the address of a variable that is declared once for the whole function.
    pub fn is_slot(&self, value: Value) -> bool {
        self.function.defining_inst(value).is_some_and(|inst| is_fixed_alloca(self.function, inst))
    }

    /// The source's variable that `value` is to be kept in. None while that still has its slot.
    pub fn variable(&self, value: Value) -> Option<usize> {
        let (function, variables) = (self.function, self.function.variables.as_ref()?);
        let is_stored = |&user: &Inst| {
            function[user].opcode == Opcode::Store
                && variables.at_slot(function.argument(user, 1)).is_some_and(|slot| slot.is_private)
        };
        variables.identity(value).filter(|_| !function[value].users.iter().any(is_stored))
    }

    pub fn operands(&self, inst: Inst) -> Vec<Value> {
        match self.steps.get(&inst) {
            Some(step) => vec![step.base],
            None => self.function[inst].arguments().collect(),
        }
    }

    /// Adds the values that must be in variables where `value` is written.
    pub fn leaves(&self, value: Value, leaves: &mut Vec<Value>) {
        match self.repeated(value) {
            Some(inst) => {
                self.operands(inst).into_iter().for_each(|operand| self.leaves(operand, leaves))
            }
            None if self.function.constant(value).is_some() || self.is_slot(value) => {}
            None => leaves.push(value),
        }
    }

    pub fn leaves_of(&self, inst: Inst) -> Vec<Value> {
        let mut leaves = Vec::new();
        self.operands(inst).into_iter().for_each(|operand| self.leaves(operand, &mut leaves));
        leaves
    }

    /// The statements of a block, the terminator last. `k++` waits for the last use of the old `k`.
    pub fn statements(&self, block: Block) -> Vec<Inst> {
        let function = self.function;
        let is_statement = |&inst: &Inst| {
            self.is_live(inst)
                && !function[inst].is_phi()
                && !self.repeated.contains_key(&inst)
                && !is_fixed_alloca(function, inst)
        };
        let mut insts = Vec::from_iter(function[block].insts.iter().copied().filter(is_statement));
        for index in (0..insts.len()).rev() {
            let Some(step) =
                self.steps.get(&insts[index]).copied().or_else(|| step_of(function, insts[index]))
            else {
                continue;
            };
            let new = function.result(insts[index]);
            // In `*to++ = *from++`, the store uses the old `from` by way of the load.
            let (mut from_old, mut last_use) = (vec![step.base], None);
            let later = insts[..insts.len() - 1].iter().enumerate().skip(index + 1);
            for (place, &inst) in later.take(LARGEST_REPEATED) {
                let leaves = self.leaves_of(inst);
                if leaves.contains(&new) {
                    break;
                } else if leaves.iter().any(|leaf| from_old.contains(leaf)) {
                    last_use = Some(place);
                    let result = function[inst].result.expand();
                    from_old.extend(result.filter(|&result| self.variable(result).is_none()));
                }
            }
            if let Some(place) = last_use.filter(|_| self.variable(new).is_some()) {
                insts[index..=place].rotate_left(1);
            }
        }
        insts
    }

    /// If `phi` changes by constant steps, notes those, and returns the ones that need no statement.
    fn follow_counter(&mut self, analyses: &Analyses, phi: Inst) -> Vec<Inst> {
        let (function, header, counter) =
            (self.function, self.function.block_of(phi), self.function.result(phi));
        let is_back =
            |&(edge, _): &(Edge, Value)| analyses.loops.is_back_edge(function[edge].from, header);
        let [(_, last)] = Vec::from_iter(function[phi].inputs().filter(is_back))[..] else {
            return Vec::new();
        };
        let (mut chain, mut value) = (Vec::new(), last);
        while value != counter {
            let link = function
                .defining_inst(value)
                .and_then(|inst| Some((inst, step_of(function, inst)?)));
            let is_alike = |&(inst, _): &(Inst, Step)| {
                let is_other_variable =
                    self.variable(value).is_some_and(|own| Some(own) != self.variable(counter));
                !is_other_variable
                    && chain.first().is_none_or(|&(other, _): &(Inst, Step)| {
                        have_one_unit(function, inst, other)
                    })
            };
            let Some((inst, step)) = link.filter(is_alike) else { return Vec::new() };
            chain.push((inst, step));
            value = step.base;
        }
        let mut total = Step { base: counter, amount: 0, flags: Flags::all() };
        for &(inst, step) in chain.iter().rev() {
            total = Step {
                amount: total.amount + step.amount,
                flags: total.flags & step.flags,
                ..total
            };
            // A sum that does not fit is right only modulo the width.
            let width = function[counter].ty.int_bits().unwrap_or(64);
            if signed(total.amount as u128, width) != total.amount {
                total.flags = Flags::empty();
            }
            self.steps.insert(inst, total);
        }
        self.counters.insert(counter);
        if chain.iter().any(|(_, step)| step.flags.contains(Flags::MERGED)) {
            self.shortened.insert(counter);
        }
        // The last value can wait for the back edge if nothing else needs it, or if the loop's test looks
        // at the old one, as in `while (n-- > 0)`, or if it was first computed for `a[i + 1]`.
        let can_wait = function[last].users.iter().all(|&user| user == phi || !self.is_live(user))
            || function.defining_block(last) == Some(header) && tests(function, header, counter)
            || function.is_from_c()
                && self.variable(counter).is_some()
                && self.variable(last).is_none();
        chain.into_iter().map(|(inst, _)| inst).skip(usize::from(!can_wait)).collect()
    }

    /// Whether it is a sum such as `i + 2` that the source had no statement for, or that once was a step of `i`.
    fn is_near_a_counter(&self, inst: Inst) -> bool {
        let Some(step) = step_of(self.function, inst).filter(|_| !self.steps.contains_key(&inst))
        else {
            return false;
        };
        let was_a_step =
            |own| self.shortened.contains(&step.base) && Some(own) == self.variable(step.base);
        self.counters.contains(&step.base)
            && self.variable(self.function.result(inst)).is_none_or(was_a_step)
    }

    /// `repeatable` has been settled for all that come later.
    fn is_cheap(&self, inst: Inst, repeatable: &Set<Inst>) -> bool {
        let (function, data) = (self.function, &self.function[inst]);
        let Some(value) = data.result.expand() else { return false };
        let mut users = function.uses(value).filter(|&(user, slot)| {
            self.is_live(user)
                && matches!(function[user].operands[slot].role, Role::Argument | Role::Input(_))
        });
        let sole_user = users.next().map(|(user, _)| user).filter(|_| users.next().is_none());
        let is_part_of_repeated = sole_user.is_some_and(|user| {
            let is_address =
                matches!(function[user].opcode, Opcode::ElementAddress(_) | Opcode::Binary(_))
                    || is_resize(&function[user].opcode) && feeds_address(function, user);
            is_address
                && repeatable.contains(&user)
                && !self.steps.contains_key(&user)
                && function[user].block == data.block
        });
        match data.opcode {
            Opcode::Freeze => true,
            _ if self.is_near_a_counter(inst) => true,
            _ if self.variable(value).is_some() || self.steps.contains_key(&inst) => false,
            Opcode::Cast(op) => !matches!(op, CastOp::FloatToSigned | CastOp::FloatToUnsigned),
            Opcode::ElementAddress(_) => true,
            Opcode::Binary(op) => {
                data.flags.contains(Flags::IN_ROW)
                    || is_part_of_repeated
                        && (!divides(op) || function.int(function.argument(inst, 1)).is_some())
            }
            _ => false,
        }
    }
}

fn is_resize(opcode: &Opcode) -> bool {
    matches!(opcode, Opcode::Cast(CastOp::SignExtend | CastOp::ZeroExtend | CastOp::Truncate))
}

fn feeds_address(function: &Function, inst: Inst) -> bool {
    function[function.result(inst)].users.iter().any(|&user| {
        matches!(function[user].opcode, Opcode::ElementAddress(_))
            || function[user].flags.contains(Flags::IN_ROW)
    })
}

fn is_fixed_alloca(function: &Function, inst: Inst) -> bool {
    matches!(function[inst].opcode, Opcode::Alloca(_))
        && function[inst].block.expand() == Some(function.entry())
        && function[inst].arguments().all(|count| function.int(count) == Some(1))
}

/// Whether the branch that ends `block` compares `value`.
fn tests(function: &Function, block: Block, value: Value) -> bool {
    let condition =
        function.terminator(block).and_then(|branch| function[branch].arguments().next());
    let compare = condition.and_then(|condition| function.defining_inst(condition));
    compare.is_some_and(|compare| function[compare].arguments().any(|side| side == value))
}

fn step_of(function: &Function, inst: Inst) -> Option<Step> {
    let data = &function[inst];
    let sign = match data.opcode {
        Opcode::Binary(BinaryOp::Add) => 1,
        Opcode::Binary(BinaryOp::Sub) => -1,
        Opcode::ElementAddress(_) if data.arguments().count() == 2 => 1,
        _ => return None,
    };
    let amount = function.argument(inst, 1);
    let width = function[amount].ty.int_bits().filter(|&width| width > 1)?;
    Some(Step {
        base: function.argument(inst, 0),
        amount: sign * signed(function.int(amount)?, width),
        flags: data.flags,
    })
}

fn have_one_unit(function: &Function, a: Inst, b: Inst) -> bool {
    !matches!(function[a].opcode, Opcode::ElementAddress(_))
        || function[a].opcode == function[b].opcode
}

fn live_insts(function: &Function, analyses: &Analyses, order: &[Block]) -> Set<Inst> {
    let has_effect = |&inst: &Inst| {
        let data = &function[inst];
        let is_harmless =
            Effects::READS.contains(data.effects) && !data.flags.contains(Flags::VOLATILE);
        (data.opcode.is_terminator() || !is_harmless) && !is_only_a_hint(function, inst)
    };
    let mut pending = Vec::from_iter(function.insts_in(order).filter(has_effect));
    let mut live = Set::from_iter(pending.iter().copied());
    while let Some(inst) = pending.pop() {
        let inputs = function[inst]
            .inputs()
            .filter(|&(edge, _)| analyses.dominators.is_reachable(function[edge].from));
        for value in function[inst].arguments().chain(inputs.map(|(_, value)| value)) {
            pending.extend(function.defining_inst(value).filter(|&source| live.insert(source)));
        }
    }
    live
}
