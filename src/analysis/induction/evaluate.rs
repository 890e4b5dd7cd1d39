//! From a value to its polynomial.

use super::{Atom, Induction, Polynomial, View};
use crate::analysis::Loop;
use crate::ir::arithmetic::signed;
use crate::ir::*;

/// Past this many instructions from the value asked about, a value is taken as it is.
const DEEPEST: usize = 100;

impl Induction<'_> {
    /// The width of an integer or a pointer, up to 64 bits.
    pub fn width(&self, value: Value) -> Option<u32> {
        let ty = &self.function[value].ty;
        let is_number = matches!(
            ty.kind(),
            TypeKind::Int { bits: 2.. } | TypeKind::Pointer { address_space: 0 }
        );
        let is_known = ty.int_bits().is_some() || !self.shapes.layout.is_unknown;
        self.shapes.bits(ty).filter(|&bits| is_number && is_known && bits <= 64)
    }

    /// The bytes that a value of this type takes in memory.
    pub fn size_of(&self, ty: &Type) -> Option<u64> {
        self.shapes.shape(ty).filter(|_| !self.shapes.layout.is_unknown).map(|shape| shape.size)
    }

    /// Optimizers fold `&T[15][0]` to `getelementptr (i8, ptr @T, i64 960)`, which is `@T + 960`.
    fn constant_address(&self, value: Value, view: View, width: u32) -> Option<Polynomial> {
        let mut constant = self.function.constant(value).filter(|_| view != View::Signed)?;
        let global = *self.function.globals.get(constant.global_name()?)?;
        let mut address = self.atom(global, view);
        while let Constant::Expression(expression) = constant {
            if let Opcode::ElementAddress(ty) = &expression.opcode {
                if view == View::Unsigned && !expression.flags.contains(Flags::IN_BOUNDS) {
                    return None;
                }
                let index = |operand: &Typed| match operand.constant {
                    Constant::Int(bits) => {
                        Some(signed(bits, operand.ty.int_bits()?.min(width)).into())
                    }
                    _ => None,
                };
                let indices = expression.operands[1..].iter().map(index).collect::<Option<_>>()?;
                address = address.plus(&self.offset(ty, indices)?)?;
            }
            constant = &expression.operands[0].constant;
        }
        Some(address)
    }

    fn atom(&self, value: Value, view: View) -> Polynomial {
        let is_signed = view != View::Unsigned
            && self.function[value].ty.int_bits().is_some_and(|bits| bits > 1);
        Atom::Value { value, is_signed }.into()
    }

    /// `value`, as an instruction in `place` sees it.
    pub fn at(&mut self, value: Value, view: View, place: Block) -> Polynomial {
        self.over(value, view, place, None).unwrap_or_else(|| self.atom(value, view))
    }

    /// Likewise, for a phi's input. None if it leaves a loop and is then not understood.
    fn over(
        &mut self,
        value: Value,
        view: View,
        place: Block,
        edge: Option<Edge>,
    ) -> Option<Polynomial> {
        let (mut polynomial, loops) = (self.of(value, view), &self.analyses.loops);
        let home = self.function.defining_block(value).and_then(|block| loops.innermost(block));
        for left in loops.ancestors(home).take_while(|&id| !loops.contains(id, place)) {
            if !self.is_invariant(left, &polynomial) {
                self.affine(left, &polynomial)?;
                polynomial = polynomial.with(
                    Atom::Counter(left),
                    &self.counter_on_leaving(left, edge, view, value)?,
                )?;
            }
        }
        Some(if view == View::Wrapping {
            polynomial.wrapped(self.width(value)?)
        } else {
            polynomial
        })
    }

    fn of(&mut self, value: Value, view: View) -> Polynomial {
        let (function, value) = (self.function, *self.assumed.get(&value).unwrap_or(&value));
        let Some(width) = self.width(value) else { return self.atom(value, view) };
        if let Some(bits) = function
            .int(value)
            .or(function.constant(value).filter(|constant| **constant == Constant::Zero).map(|_| 0))
        {
            return if view == View::Unsigned { bits as i128 } else { signed(bits, width) }.into();
        }
        if let Some(address) = self.constant_address(value, view, width) {
            return address;
        }
        let held = self.held.filter(|&id| self.analyses.loops.defines(function, id, value));
        let key = (value, view, held);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        // This is the answer if the value turns out to depend on itself.
        self.known.insert(key, self.atom(value, view));
        let (outer, inst) =
            (std::mem::replace(&mut self.held, held), function.defining_inst(value));
        self.depth += 1;
        let is_worth_it = |&inst: &Inst| self.depth < DEEPEST && function[inst].block.is_some();
        let found = inst.filter(is_worth_it).and_then(|inst| {
            self.of_inst(inst, view, width).or_else(|| self.by_progress(value, view, width))
        });
        (self.depth, self.held) = (self.depth - 1, outer);
        self.known.extend(found.map(|polynomial| {
            (key, if view == View::Wrapping { polynomial.wrapped(width) } else { polynomial })
        }));
        self.known[&key].clone()
    }

    fn of_inst(&mut self, inst: Inst, view: View, width: u32) -> Option<Polynomial> {
        let function = self.function;
        let (data, place) = (&function[inst], function.block_of(inst));
        let operand =
            |this: &mut Self, index, view| this.at(function.argument(inst, index), view, place);
        let cannot_wrap = match view {
            View::Wrapping => true,
            View::Signed => data.flags.contains(Flags::NO_SIGNED_WRAP),
            View::Unsigned => data.flags.contains(Flags::NO_UNSIGNED_WRAP),
        };
        let from = || data.arguments().next().and_then(|value| self.width(value));
        use {BinaryOp::*, CastOp::*};
        match data.opcode {
            Opcode::Phi => self.of_phi(inst, view),
            Opcode::Binary(Or) if data.flags.contains(Flags::DISJOINT) => {
                operand(self, 0, view).plus(&operand(self, 1, view))
            }
            // Flipping every bit takes a number from the one whose bits are all set.
            Opcode::Binary(Xor)
                if function.int(function.argument(inst, 1)) == Some(u128::MAX >> (128 - width)) =>
            {
                operand(self, 1, view).minus(&operand(self, 0, view))
            }
            Opcode::Binary(Add) if cannot_wrap => {
                operand(self, 0, view).plus(&operand(self, 1, view))
            }
            Opcode::Binary(Sub) if cannot_wrap => {
                operand(self, 0, view).minus(&operand(self, 1, view))
            }
            Opcode::Binary(Mul) if cannot_wrap => {
                operand(self, 0, view).times(&operand(self, 1, view))
            }
            Opcode::Binary(ShiftLeft) if cannot_wrap => {
                let shift = function
                    .int(function.argument(inst, 1))
                    .filter(|&shift| shift < width.into())?;
                operand(self, 0, view).times(&(1 << shift).into())
            }
            // Rust's `0..n` steps by `i < n`, which is 1 whenever the loop goes round.
            Opcode::Cast(ZeroExtend) if let Some(holds) = self.on_going_round(inst) => {
                Some(i128::from(holds).into())
            }
            Opcode::Select if let Some(holds) = self.on_going_round(inst) => {
                Some(operand(self, if holds { 1 } else { 2 }, view))
            }
            Opcode::Cast(SignExtend) if view != View::Unsigned && from().is_some() => {
                Some(operand(self, 0, View::Signed))
            }
            Opcode::Cast(ZeroExtend) if from()? < width => {
                Some(operand(self, 0, View::exact(data.flags.contains(Flags::NON_NEGATIVE))))
            }
            Opcode::Cast(Truncate) if view == View::Wrapping && from().is_some() => {
                let wide = operand(self, 0, view);
                self.without_extensions(&wide, width, place)
            }
            Opcode::Cast(Truncate) if cannot_wrap && from().is_some() => {
                Some(operand(self, 0, view))
            }
            Opcode::Cast(Bitcast) if from()? == width => Some(operand(self, 0, view)),
            Opcode::Cast(PointerToInt) if from()? == width && view != View::Signed => {
                Some(operand(self, 0, view))
            }
            Opcode::ElementAddress(ref ty)
                if view == View::Wrapping
                    || view == View::Unsigned && data.flags.contains(Flags::IN_BOUNDS) =>
            {
                let indices = self.indices(inst, view, width)?;
                operand(self, 0, view).plus(&self.offset(ty, indices)?)
            }
            _ => None,
        }
    }

    /// While a step is looked for: what the first operand of `inst` is, if an exit test says so.
    fn on_going_round(&self, inst: Inst) -> Option<bool> {
        let (function, condition) = (self.function, self.function.argument(inst, 0));
        let id = self.held.filter(|_| function[condition].ty.int_bits() == Some(1))?;
        self.exit_branches(id).into_iter().find_map(|(stay, _)| {
            let branch = function.terminator(function[stay].from)?;
            (function.argument(branch, 0) == condition)
                .then(|| function[branch].edge_if(true) == stay)
        })
    }

    /// C widens a `char` to add to it, and cuts the sum down again. In the low `width` bits, it makes
    /// no difference how a value was extended, or whether it had wrapped around.
    fn without_extensions(
        &mut self,
        wide: &Polynomial,
        width: u32,
        place: Block,
    ) -> Option<Polynomial> {
        let mut residues = Map::default();
        for atom in wide.atoms() {
            if let Atom::Value { value, .. } = atom
                && self.width(value).is_some_and(|own| own >= width)
            {
                residues.insert(atom, self.at(value, View::Wrapping, place));
            }
        }
        wide.replaced(|atom| residues.get(&atom).cloned())
    }

    /// An index that is narrower than the address is extended by its sign.
    fn indices(&mut self, address: Inst, view: View, width: u32) -> Option<Vec<Polynomial>> {
        let function = self.function;
        let polynomial = |index: Value| {
            let is_full_width = self.width(index).filter(|&bits| bits <= width)? == width;
            let view = if is_full_width && view == View::Wrapping { view } else { View::Signed };
            Some(self.at(index, view, function.block_of(address)))
        };
        function[address].arguments().skip(1).map(polynomial).collect()
    }

    /// The bytes that these indices into an array of `ty` add to its address.
    fn offset(&self, mut ty: &Type, indices: Vec<Polynomial>) -> Option<Polynomial> {
        let mut offset = Polynomial::default();
        for (position, index) in indices.into_iter().enumerate() {
            let part = match (position, ty.kind()) {
                (1.., TypeKind::Struct { .. }) => {
                    let (container, field) = (ty, index.as_constant()? as u64);
                    ty = container.member(field)?;
                    i128::from(self.shapes.member(container, field)?.0).into()
                }
                _ => {
                    ty = if position == 0 { ty } else { ty.member(0)? };
                    index.times(&i128::from(self.size_of(ty)?).into())?
                }
            };
            offset = offset.plus(&part)?;
        }
        Some(offset)
    }

    fn of_phi(&mut self, phi: Inst, view: View) -> Option<Polynomial> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let block = function.block_of(phi);
        // In the middle of a transform, a phi may not match its edges.
        let mut edges: Vec<Edge> = function[phi].inputs().map(|(edge, _)| edge).collect();
        edges.sort_unstable();
        if edges[..] != function[block].incoming[..] {
            return None;
        }
        let Some(id) = loops.headed_by(block) else { return self.common_input(phi, &edges, view) };
        if let Some(only) = function.sole_input(phi) {
            return self.over(only, view, block, None);
        }
        let is_around = |scope| id != scope && loops.contains(id, loops.header(scope));
        if self.held.is_some() || self.scope.is_some_and(is_around) {
            return None;
        }
        let (entering, back) = (loops.entering_edges(function, id), loops.back_edges(function, id));
        let start = self.common_input(phi, &entering, view)?;
        let step = self
            .step(phi, id, &back, view)
            .or_else(|| self.guarded_step(phi, id, &back, view))
            .or_else(|| self.lagging_step(phi, id, &back, view, &start))?;
        start.plus(&step.times(&Atom::Counter(id).into())?)
    }

    /// A phi that holds what a counter was an iteration ago is a counter too, if it starts one step earlier.
    fn lagging_step(
        &mut self,
        phi: Inst,
        id: Loop,
        back: &[Edge],
        view: View,
        start: &Polynomial,
    ) -> Option<Polynomial> {
        let leader = self.common_input(phi, back, view)?;
        let (second, step) = self.affine(id, &leader)?;
        let mut gap = second.minus(&step)?.minus(start)?;
        if view == View::Wrapping {
            gap = gap.wrapped(self.width(self.function.result(phi))?);
        }
        (gap == Polynomial::default()).then_some(step)
    }

    pub(super) fn common_input(
        &mut self,
        phi: Inst,
        edges: &[Edge],
        view: View,
    ) -> Option<Polynomial> {
        let function = self.function;
        let mut inputs = edges.iter().map(|&edge| {
            self.over(
                function[phi].operand_with(Role::Input(edge))?,
                view,
                function[edge].to,
                Some(edge),
            )
        });
        let first = inputs.next()??;
        inputs.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    /// What each iteration adds to a header's phi.
    fn step(&mut self, phi: Inst, id: Loop, back: &[Edge], view: View) -> Option<Polynomial> {
        self.held = Some(id);
        let next = self.common_input(phi, back, view);
        self.held = None;
        let step = next?.minus(&self.atom(self.function.result(phi), view));
        step.filter(|step| self.is_invariant(id, step))
    }

    /// A counter that goes up by one, and only while it is less than something, cannot wrap.
    fn guarded_step(
        &mut self,
        phi: Inst,
        id: Loop,
        back: &[Edge],
        view: View,
    ) -> Option<Polynomial> {
        let step = self.step(phi, id, back, View::Wrapping).filter(|_| view != View::Wrapping)?;
        let wanted = match step.as_constant()? {
            1 => Orderings::LESS,
            -1 => Orderings::GREATER,
            _ => return None,
        };
        let (counter, guard) = (
            self.function.result(phi),
            Predicate { accepts: wanted, signed: view == View::Signed },
        );
        let mut tests =
            self.exit_branches(id).into_iter().filter_map(|(stay, _)| self.condition_on(stay));
        tests
            .any(|(tested, [a, b])| {
                a == counter && tested == guard || b == counter && tested.swapped() == guard
            })
            .then_some(step)
    }
}
