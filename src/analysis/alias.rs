//! Alias analysis: whether two instructions may touch the same memory. It reasons as LLVM's BasicAA
//! and ScopedNoAliasAA do, from the objects that pointers are derived from, and from constant offsets.
//!
//! ```text
//! a[i] and b[i]        apart, if `a` is a local array or a `restrict` parameter
//! a[i] and a[i + 1]    apart in one iteration, but not across iterations
//! a[i] and *(a + i)    the same cell in one iteration
//! ```

use smallvec::SmallVec;

use super::induction::{Induction, View};
use super::{Analyses, Loop};
use crate::ir::*;

/// A search through phis and selects gives up after this many values.
const MOST_FOLLOWED: usize = 32;

/// These read nothing but what their arguments point to, though headers say only that they are pure.
const STRING_READERS: [&str; 8] =
    ["strlen", "strnlen", "strcmp", "strncmp", "strchr", "strrchr", "memcmp", "memchr"];

/// A load or a store.
#[derive(Clone, Copy)]
pub struct Access {
    pub inst: Inst,
    pub pointer: Value,
    pub size: Option<u64>,
    pub writes: bool,
}

/// What a pointer is derived from.
#[derive(Clone, Copy, PartialEq)]
pub enum Object<'f> {
    Variable(Value),
    Global(&'f Name),
    Argument(Value),
    Unknown,
}

pub struct Aliasing<'a> {
    pub induction: Induction<'a>,
    pub environment: Environment<'a>,
    /// The two accesses of a question may be in different iterations of these loops. Whatever is defined
    /// elsewhere has one value for both.
    repeating: Vec<Loop>,
    /// They promise nothing from one iteration to the next.
    declared_inside: Vec<Scope>,
    escapes: Map<Value, bool>,
}

/// The pointer that `value` is computed from by adding an offset, or by a cast.
pub fn derived_from(function: &Function, value: Value) -> Option<Value> {
    let inst = function.defining_inst(value)?;
    let is_derived = match function[inst].opcode {
        Opcode::ElementAddress(_) | Opcode::MemberAddress(_) => true,
        Opcode::Cast(op) => matches!(op, CastOp::Bitcast | CastOp::AddressSpace),
        _ => false,
    };
    is_derived.then(|| function.argument(inst, 0))
}

pub fn objects_of(function: &Function, pointer: Value) -> SmallVec<[Object<'_>; 2]> {
    let (mut objects, mut seen, mut pending) = (SmallVec::new(), Set::default(), vec![pointer]);
    while let Some(value) = pending.pop() {
        let inst = function.defining_inst(value).map(|inst| &function[inst]);
        match (derived_from(function, value), inst.map(|data| (&data.opcode, data))) {
            _ if !seen.insert(value) => {}
            _ if seen.len() > MOST_FOLLOWED => return [Object::Unknown][..].into(),
            (Some(base), _) => pending.push(base),
            (_, Some((Opcode::Phi, phi))) => pending.extend(phi.inputs().map(|(_, value)| value)),
            (_, Some((Opcode::Select, select))) => pending.extend(select.arguments().skip(1)),
            (_, Some((Opcode::Alloca(_), _))) => objects.push(Object::Variable(value)),
            _ if function[value].def == Def::Param => objects.push(Object::Argument(value)),
            _ => objects.push(
                function
                    .constant(value)
                    .and_then(Constant::global_name)
                    .map_or(Object::Unknown, Object::Global),
            ),
        }
    }
    objects
}

impl<'a> Aliasing<'a> {
    /// It answers for any two accesses of the function, in one iteration of the loops around both.
    pub fn of_function(
        function: &'a Function,
        analyses: &'a Analyses,
        environment: Environment<'a>,
    ) -> Self {
        Self {
            induction: Induction::of_function(function, analyses, environment.layout),
            environment,
            repeating: Vec::new(),
            declared_inside: Vec::new(),
            escapes: Map::default(),
        }
    }

    /// It answers for any two accesses within one run of the loop, in the same iteration or not.
    pub fn across_iterations(
        function: &'a Function,
        analyses: &'a Analyses,
        environment: Environment<'a>,
        id: Loop,
    ) -> Self {
        let induction = Induction::new(function, analyses, environment.layout, id);
        Self { induction, ..Self::of_function(function, analyses, environment) }.also_across(id)
    }

    pub fn also_across(mut self, id: Loop) -> Self {
        let Induction { function, analyses, .. } = self.induction;
        self.declared_inside
            .extend(declared_scopes(function, &analyses.loops.blocks(function, id)));
        self.repeating.push(id);
        self
    }

    /// Whether it is the same for both accesses of a question.
    pub fn is_fixed(&self, value: Value) -> bool {
        let Induction { function, analyses, .. } = self.induction;
        !self.repeating.iter().any(|&id| analyses.loops.defines(function, id, value))
    }

    /// Whether both surely touch the very same bytes.
    pub fn is_same_cell(&mut self, a: Access, b: Access) -> bool {
        let function = self.induction.function;
        let ((a_root, a_path), (b_root, b_path)) =
            (member_path(function, a.pointer), member_path(function, b.pointer));
        let mut are_equal = |a_part: Value, b_part: Value| {
            a_part == b_part && self.is_fixed(a_part)
                || self.distance((a_part, a.inst), (b_part, b.inst)) == Some(0)
        };
        a.size.is_some()
            && a.size == b.size
            && a_path.len() == b_path.len()
            && are_equal(a_root, b_root)
            && a_path.into_iter().zip(b_path).all(|(a_index, b_index)| are_equal(a_index, b_index))
    }

    /// None unless `inst` is a load or a store with no other effect.
    pub fn access(&self, inst: Inst) -> Option<Access> {
        let function = self.induction.function;
        let (pointer, value) = match (&function[inst].opcode, function[inst].effects) {
            (Opcode::Load, Effects::READS) => (function.argument(inst, 0), function.result(inst)),
            (Opcode::Store, Effects::WRITES) => {
                (function.argument(inst, 1), function.argument(inst, 0))
            }
            _ => return None,
        };
        let size = self.induction.size_of(&function[value].ty);
        Some(Access { inst, pointer, size, writes: function[inst].opcode == Opcode::Store })
    }

    /// Whether `inst` may change what `read` sees.
    pub fn may_clobber(&mut self, inst: Inst, read: Access) -> bool {
        let function = self.induction.function;
        let (data, objects) = (&function[inst], objects_of(function, read.pointer));
        if !data.effects.contains(Effects::WRITES)
            || objects.iter().all(|&object| self.is_constant(object))
        {
            return false;
        }
        if let Some(write) = self.access(inst) {
            return self.may_overlap(write, read);
        }
        let through_arguments = !data.flags.contains(Flags::SPARES_ARGUMENTS);
        self.may_reach(
            inst,
            read,
            through_arguments,
            !data.flags.contains(Flags::SPARES_OTHER_MEMORY),
        )
    }

    /// Whether `inst` may see what `write` stores.
    pub fn may_read(&mut self, inst: Inst, write: Access) -> bool {
        let (function, declarations) = (self.induction.function, self.environment.declarations);
        if !function[inst].effects.contains(Effects::READS) {
            return false;
        }
        if let Some(read) = self.access(inst) {
            return self.may_overlap(write, read);
        }
        let is_string_reader = function.callee(inst).is_some_and(|name| {
            declarations.contains_key(name)
                && STRING_READERS.iter().any(|known| name.is_spelled(known))
        });
        let only_arguments =
            is_string_reader || function[inst].flags.contains(Flags::READS_ONLY_ARGUMENTS);
        self.may_reach(inst, write, true, !only_arguments)
    }

    /// Whether `writer` may change what `reader` yields, which is a load or a call that only reads.
    pub fn may_disturb(&mut self, writer: Inst, reader: Inst) -> bool {
        match (self.access(reader), self.access(writer)) {
            (Some(read), _) => self.may_clobber(writer, read),
            (None, Some(write)) => write.writes && self.may_read(reader, write),
            (None, None) => self.induction.function[writer].effects.contains(Effects::WRITES),
        }
    }

    /// Whether a call, or the like, can get at the memory of `access` in one of these ways.
    fn may_reach(
        &mut self,
        inst: Inst,
        access: Access,
        by_arguments: bool,
        otherwise: bool,
    ) -> bool {
        let function = self.induction.function;
        let is_pointer =
            |&value: &Value| matches!(function[value].ty.scalar().kind(), TypeKind::Pointer { .. });
        let callee_count = usize::from(function.callee(inst).is_some());
        let mut pointers = function[inst].arguments().skip(callee_count).filter(is_pointer);
        let is_passed =
            by_arguments && pointers.any(|value| self.may_share_object(value, access.pointer));
        let objects = objects_of(function, access.pointer);
        let is_public = otherwise && objects.iter().any(|&object| !self.is_private(object));
        (is_passed || is_public) && !self.scopes_forbid(inst, access.inst)
    }

    /// One of the two must write.
    pub fn may_overlap(&mut self, a: Access, b: Access) -> bool {
        self.may_share_memory(a, b) && !self.are_at_distinct_offsets(a, b)
    }

    /// Like `may_overlap`, without looking at offsets.
    pub fn may_share_memory(&mut self, a: Access, b: Access) -> bool {
        self.may_share_object(a.pointer, b.pointer)
            && !self.scopes_forbid(a.inst, b.inst)
            && !self.are_distinct_members(a.pointer, b.pointer)
    }

    fn may_share_object(&mut self, a: Value, b: Value) -> bool {
        let [first, second] = [a, b].map(|value| objects_of(self.induction.function, value));
        first.iter().any(|&a| second.iter().any(|&b| !self.is_apart(a, b) && !self.is_apart(b, a)))
    }

    fn is_apart(&mut self, a: Object, b: Object) -> bool {
        let is_distinct =
            |name| self.environment.globals.get(name).is_some_and(|global| global.is_distinct);
        match (a, b) {
            _ if self.is_constant(a) => true,
            _ if a == b => false,
            (_, Object::Unknown) => self.is_private(a),
            (Object::Global(first), Object::Global(second)) => {
                is_distinct(first) && is_distinct(second)
            }
            _ => self.is_owned(a).is_some(),
        }
    }

    fn is_constant(&self, object: Object) -> bool {
        matches!(object, Object::Global(name) if self.environment.globals.get(name).is_some_and(|global| global.is_constant))
    }

    /// The pointer to an object that is reached only by way of that pointer.
    fn is_owned(&self, object: Object) -> Option<Value> {
        let param = |value| self.induction.function.param_attributes(value);
        match object {
            Object::Variable(value) => Some(value),
            Object::Argument(value) => param(value)
                .filter(|attributes| attributes.is_unaliased || attributes.by_value.is_some())
                .map(|_| value),
            _ => None,
        }
    }

    /// Whether the object is owned, and its address goes nowhere that cannot be followed.
    fn is_private(&mut self, object: Object) -> bool {
        let function = self.induction.function;
        self.is_owned(object).is_some_and(|value| {
            !*self.escapes.entry(value).or_insert_with(|| escapes(function, value))
        })
    }

    /// One access says that it is outside all the scopes that the other has in some domain.
    fn scopes_forbid(&self, a: Inst, b: Inst) -> bool {
        let function = self.induction.function;
        let scopes = |inst: Inst, role| {
            function[inst].operand_with(role).map_or(&[][..], |value| function.scopes_in(value))
        };
        let share_domain = |a: Scope, b: Scope| match (function[a].domain, function[b].domain) {
            (Domain::Read(a), Domain::Read(b)) => function[a] == function[b],
            (a, b) => a == b,
        };
        [(a, b), (b, a)].into_iter().any(|(a, b)| {
            let (within, outside) = (scopes(a, Role::InScopes), scopes(b, Role::OutsideScopes));
            let is_excluded =
                |scope: &Scope| outside.contains(scope) && !self.declared_inside.contains(scope);
            within.iter().any(|&one| {
                within.iter().filter(|&&scope| share_domain(one, scope)).all(is_excluded)
            })
        })
    }

    /// A member's address stays within that member, so two paths that part never meet again.
    fn are_distinct_members(&self, a: Value, b: Value) -> bool {
        let function = self.induction.function;
        let ((first, path), (second, other)) = (member_path(function, a), member_path(function, b));
        let parts = |(&a, &b): (&Value, &Value)| {
            function.int(a).zip(function.int(b)).is_some_and(|(a, b)| a != b)
        };
        first == second && self.is_fixed(first) && path.iter().zip(&other).any(parts)
    }

    fn are_at_distinct_offsets(&mut self, a: Access, b: Access) -> bool {
        let (Some(a_size), Some(b_size)) = (a.size, b.size) else { return false };
        let gap = self.distance((a.pointer, a.inst), (b.pointer, b.inst));
        gap.is_some_and(|gap| gap >= a_size.into() || -gap >= b_size.into())
    }

    /// `to − from`, each as its user sees it, if that is a constant.
    fn distance(&mut self, from: (Value, Inst), to: (Value, Inst)) -> Option<i128> {
        let (function, width) = (self.induction.function, self.induction.width(from.0)?);
        let [from, to] = [from, to]
            .map(|(value, user)| self.induction.at(value, View::Wrapping, function.block_of(user)));
        let stands_still = self.repeating.iter().all(|&id| self.induction.is_invariant(id, &from));
        to.minus(&from)?.wrapped(width).as_constant().filter(|_| stands_still)
    }
}

/// The pointer that a chain of member addresses starts from, and all their indices.
pub fn member_path(function: &Function, mut pointer: Value) -> (Value, Vec<Value>) {
    let mut path = Vec::new();
    let is_member = |&inst: &Inst| matches!(function[inst].opcode, Opcode::MemberAddress(_));
    while let Some(inst) = function.defining_inst(pointer).filter(is_member) {
        path.splice(..0, function[inst].arguments().skip(1));
        pointer = function.argument(inst, 0);
    }
    (pointer, path)
}

fn escapes(function: &Function, pointer: Value) -> bool {
    let (mut seen, mut pending) = (Set::from_iter([pointer]), vec![pointer]);
    while let Some(value) = pending.pop() {
        for (user, slot) in function.uses(value) {
            let data = &function[user];
            match (&data.opcode, slot) {
                (Opcode::Load | Opcode::Debug | Opcode::Compare(_) | Opcode::ArrayLength(_), _)
                | (Opcode::Store, 1) => {}
                _ if data.flags.contains(Flags::MARKS_LIFETIME) => {}
                // `objects_of` gives up on a long chain, which must then count as unknown here too.
                (
                    Opcode::ElementAddress(_)
                    | Opcode::MemberAddress(_)
                    | Opcode::Cast(CastOp::Bitcast),
                    0,
                ) if objects_of(function, function.result(user))[..] != [Object::Unknown] => {
                    pending.extend(data.result.expand().filter(|&value| seen.insert(value)));
                }
                _ => return true,
            }
        }
    }
    false
}

/// The alias scopes that `blocks` begin anew.
pub fn declared_scopes(function: &Function, blocks: &[Block]) -> Vec<Scope> {
    let declarations =
        function.insts_in(blocks).filter(|&inst| function[inst].opcode == Opcode::DeclareScopes);
    let lists = declarations.flat_map(|inst| function[inst].arguments());
    let mut scopes: Vec<Scope> = lists.flat_map(|list| function.scopes_in(list)).copied().collect();
    scopes.sort_unstable();
    scopes.dedup();
    scopes
}
