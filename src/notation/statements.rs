//! Instructions as the statements and expressions that a reader would write.

use std::cell::Cell;

use super::{Declarators, Expr, Index, Object, Word, literals, operators};
use crate::ir::arithmetic::signed;
use crate::ir::*;

/// An expression is cut off after so many operations, and their names stand for the rest.
const MOST_OPERATIONS: u32 = 40;

pub struct Notation<'a> {
    pub function: &'a Function,
    /// For a function that was not written in C: how its own language names things.
    printer: Option<&'a dyn Printer>,
    operations_left: Cell<u32>,
}

/// What one SSA value is called: `s1` in C, and otherwise `%s.next`.
pub fn word_for(function: &Function, value: Value) -> String {
    let name = &function[value].name;
    let Some(variables) = &function.variables else {
        return function.debug_name(value).unwrap_or_else(|| format!("%{name}"));
    };
    match variables.at_slot(value) {
        Some(variable) if variable.is_private => name.to_string(),
        Some(variable) => variable.name.clone(),
        None => variables
            .versioned_name(value)
            .unwrap_or_else(|| literals::identifier(&name.to_string())),
    }
}

/// For a new value that holds what `access` touches: `C_i_j` for `C[i][j]`, and `total_value` for `*total`.
pub fn name_for_cell(function: &Function, access: Inst) -> String {
    let Some(loaded) = function[access].result.expand().filter(|_| function.is_from_c()) else {
        return "cell".into();
    };
    let place = Notation::new(function, None).accessed(access).to_string();
    match place.trim_start_matches('*') {
        variable if literals::identifier(variable) == variable => format!("{variable}_value"),
        _ => literals::identifier(&function[function.root_value(loaded)].name.to_string()),
    }
}

impl<'a> Notation<'a> {
    pub fn new(function: &'a Function, printer: Option<&'a dyn Printer>) -> Self {
        let printer = printer.filter(|_| function.variables.is_none());
        Self { function, printer, operations_left: Cell::new(MOST_OPERATIONS) }
    }

    pub(super) fn slot(&self, address: Value) -> Option<&'a SourceVariable> {
        self.function.variables.as_ref()?.at_slot(address)
    }

    fn declarators(&self) -> Option<Declarators<'a>> {
        Some(Declarators { types: &self.function.variables.as_ref()?.types, parameters: &[] })
    }

    /// `value` as it stands where it is used: its name, or what it is computed from.
    pub fn value(&self, value: Value) -> Expr {
        self.operations_left.set(MOST_OPERATIONS);
        self.operand(value, None)
    }

    /// What `inst` computes or does, whether or not it has a name.
    pub fn expression(&self, inst: Inst) -> Expr {
        self.operations_left.set(MOST_OPERATIONS);
        self.operation(inst)
    }

    /// The argument at `index`, as it stands in the statement of `inst`.
    pub fn argument_of(&self, inst: Inst, index: usize) -> Expr {
        self.operations_left.set(MOST_OPERATIONS);
        self.argument(inst, index)
    }

    /// Whether the statement of `inst` gives its result a name. A call whose result is dropped does not.
    pub fn is_assignment(&self, inst: Inst) -> bool {
        let data = &self.function[inst];
        let is_dropped = |&result: &Value| {
            data.opcode == Opcode::Call
                && self.function[result].users.is_empty()
                && !self.is_named(result)
        };
        data.result.expand().is_some_and(|result| !is_dropped(&result)) && !self.is_folded(inst)
    }

    /// The memory that a load or a store touches.
    pub fn accessed(&self, inst: Inst) -> Expr {
        self.operations_left.set(MOST_OPERATIONS);
        self.place(inst)
    }

    /// In C, the type of what a load or a store touches.
    pub fn accessed_type(&self, access: Inst) -> Option<SourceType> {
        self.operations_left.set(MOST_OPERATIONS);
        Some(self.accessed_object(access)?.ty.unqualified())
    }

    /// In C, the type of the pointer that `address` computes.
    pub fn address_type(&self, address: Inst) -> Option<SourceType> {
        self.operations_left.set(MOST_OPERATIONS);
        let object = self.typed_address(address).filter(|object| object.offset == 0)?;
        object.ty.size.map(|_| object.ty.pointer())
    }

    /// A declaration, for a variable of C.
    pub fn declaration(&self, slot: Value) -> Option<String> {
        let variable = self.slot(slot)?;
        let declared = self.declarators()?.declare(&variable.ty, &variable.name);
        Some(if variable.is_private { format!("slot for {declared}") } else { declared })
    }

    pub fn word(&self, value: Value, operand: Option<(Inst, Role)>) -> Expr {
        let text = match (self.printer, self.function.constant(value)) {
            (Some(_), Some(Constant::Global(symbol))) if let Some(name) = symbol.demangled() => {
                name
            }
            (Some(_), None) if let Some(name) = self.function.debug_name(value) => name,
            (Some(printer), Some(_)) => printer.spell_number(self.function, value),
            (Some(printer), None) => printer.spell_value(self.function, value),
            (None, Some(constant)) => self.literal(constant, &self.function[value].ty),
            (None, None) => word_for(self.function, value),
        };
        Expr::Word(Word { text, value: Some(value), operand })
    }

    fn literal(&self, constant: &Constant, ty: &Type) -> String {
        match (constant, ty.kind()) {
            (Constant::Int(bits), TypeKind::Int { bits: 1 }) => (*bits == 1).to_string(),
            (Constant::Int(bits), &TypeKind::Int { bits: width @ ..=128 }) => {
                signed(*bits, width).to_string()
            }
            (Constant::Float(bits), TypeKind::Float(kind)) => {
                literals::float(f64::from_bits(*bits), kind.bits())
            }
            (Constant::Zero, TypeKind::Pointer { .. }) => "NULL".into(),
            (Constant::Zero, _) => "0".into(),
            (Constant::Undef | Constant::Poison, _) => "undefined".into(),
            (Constant::Global(name), _) => match name.to_string() {
                name if name.starts_with(".str") => "\"…\"".into(),
                name => name
                    .strip_prefix("llvm.")
                    .and_then(|rest| rest.split('.').next())
                    .unwrap_or(&name)
                    .into(),
            },
            _ => "…".into(),
        }
    }

    /// The instruction to write in the place of `value`, if there is one.
    fn folded(&self, value: Value) -> Option<Inst> {
        let inst = self.function.defining_inst(value).filter(|&inst| self.is_folded(inst))?;
        self.operations_left.set(self.operations_left.get().checked_sub(1)?);
        Some(inst)
    }

    fn operand(&self, value: Value, user: Option<(Inst, Role)>) -> Expr {
        let is_variable = self.slot(value).is_some_and(|variable| !variable.is_private)
            || matches!(self.function.constant(value), Some(Constant::Global(_)));
        match self.folded(value) {
            Some(inst) => self.operation(inst),
            None if is_variable && let Some(object) = self.object(value, user) => {
                pointer_to(object)
            }
            None if self.is_debug_slot(value) => Expr::prefix("&", self.word(value, user)),
            None => self.word(value, user),
        }
    }

    /// Whether debug information names `value` as the place of a variable.
    fn is_debug_slot(&self, value: Value) -> bool {
        let function = self.function;
        let is_slot = |inst: Inst| matches!(function[inst].opcode, Opcode::Alloca(_));
        function.debug_variable(value).is_some()
            && function.defining_inst(value).is_some_and(is_slot)
    }

    fn argument(&self, inst: Inst, index: usize) -> Expr {
        self.operand(self.function.argument(inst, index), Some((inst, Role::Argument)))
    }

    fn operation(&self, inst: Inst) -> Expr {
        let (function, data) = (self.function, &self.function[inst]);
        let argument = |index| self.argument(inst, index);
        let arguments = |first| Vec::from_iter((first..data.arguments().count()).map(argument));
        let binary = |sign| Expr::binary(argument(0), sign, argument(1));
        match data.opcode {
            Opcode::Binary(op) => self.arithmetic(inst, op),
            Opcode::FloatBinary(op) => binary(operators::of_float(op)),
            Opcode::FloatNegate => Expr::prefix("-", argument(0)),
            Opcode::Compare(_) | Opcode::FloatCompare(_)
                if data.flags.contains(Flags::AS_WRITTEN) =>
            {
                argument(0)
            }
            Opcode::Compare(predicate)
                if let Some(sign) = operators::of_comparison(predicate.accepts) =>
            {
                binary(sign)
            }
            Opcode::FloatCompare(accepts)
                if let Some(sign) = operators::of_float_comparison(accepts) =>
            {
                binary(sign)
            }
            Opcode::Cast(CastOp::FloatToSigned | CastOp::FloatToUnsigned) => {
                Expr::cast("int".into(), argument(0))
            }
            Opcode::Cast(_) => argument(0),
            Opcode::Select => Expr::choice(argument(0), argument(1), argument(2)),
            Opcode::Freeze => Expr::call("freeze", arguments(0)),
            Opcode::Load => self.place(inst),
            Opcode::Store => Expr::assignment(self.place(inst), argument(0)),
            Opcode::ElementAddress(_) | Opcode::MemberAddress(_) => {
                match self.typed_address(inst) {
                    Some(object) => pointer_to(object),
                    None => Expr::prefix("&", self.untyped_address(inst)),
                }
            }
            Opcode::Call | Opcode::Invoke => Expr::Call(argument(0).into(), arguments(1)),
            Opcode::ExtractElement => Expr::Index(argument(0).into(), argument(1).into()),
            Opcode::ExtractValue => {
                let member =
                    |whole: Expr, index: Expr| Expr::Member(whole.into(), index.to_string());
                arguments(1).into_iter().fold(argument(0), member)
            }
            _ => {
                let name =
                    self.printer.map_or("…".into(), |printer| printer.mnemonic(function, inst));
                Expr::call(name, arguments(0))
            }
        }
    }

    fn arithmetic(&self, inst: Inst, op: BinaryOp) -> Expr {
        let (function, left, right) =
            (self.function, self.argument(inst, 0), self.argument(inst, 1));
        let is_truth = function[function.result(inst)].ty.int_bits() == Some(1);
        match op {
            BinaryOp::Add => Expr::sum(left, right),
            BinaryOp::Sub if left.is_word("0") => Expr::prefix("-", right),
            BinaryOp::And if is_truth => Expr::binary(left, "&&", right),
            BinaryOp::Or if is_truth => Expr::binary(left, "||", right),
            BinaryOp::Xor if right.is_word("true") => Expr::prefix("!", left),
            BinaryOp::Xor if right.is_word("-1") => Expr::prefix("~", left),
            _ => Expr::binary(left, operators::of_binary(op), right),
        }
    }

    fn place(&self, access: Inst) -> Expr {
        if let Some(object) = self.accessed_object(access) {
            return object.expr;
        }
        let slot = usize::from(self.function[access].opcode == Opcode::Store);
        match self.argument(access, slot) {
            Expr::Prefix("&", place) => *place,
            pointer => Expr::prefix("*", pointer),
        }
    }

    fn accessed_object(&self, access: Inst) -> Option<Object> {
        let function = self.function;
        let (address, value) = match function[access].opcode {
            Opcode::Store => (function.argument(access, 1), function.argument(access, 0)),
            _ => (function.argument(access, 0), function.result(access)),
        };
        let object = self
            .retyped(self.object(address, Some((access, Role::Argument)))?, &function[value].ty)?;
        Some(object.like_its_neighbours(function))
    }

    fn retyped(&self, object: Object, ty: &Type) -> Option<Object> {
        let declarators = self.declarators()?;
        let part = object.part_stored_as(declarators, ty);
        part.or_else(|| Some(object.cast(declarators, &declarators.types.raised(ty)?)))
    }

    /// What `pointer` points to, by the types of C. None in any other language.
    fn object(&self, pointer: Value, user: Option<(Inst, Role)>) -> Option<Object> {
        let (function, variables) = (self.function, self.function.variables.as_ref()?);
        let word = || self.word(pointer, user);
        let target = |ty: Option<&SourceType>| {
            ty.and_then(SourceType::pointee).cloned().unwrap_or(SourceType::OTHER)
        };
        if let Some(variable) = variables.at_slot(pointer) {
            let named = if variable.is_private { Object::at } else { Object::variable };
            return Some(named(word(), variable.ty.clone()));
        }
        if let Some(Constant::Global(name)) = function.constant(pointer) {
            return Some(Object::variable(word(), variables.types.globals.get(name)?.clone()));
        }
        if let Some(variable) = variables.holding(pointer) {
            return Some(Object::at(self.operand(pointer, user), target(Some(&variable.ty))));
        }
        let inst = self.function.defining_inst(pointer);
        match inst.map(|inst| (inst, &function[inst].opcode)) {
            Some((inst, Opcode::ElementAddress(_))) if self.folded(pointer).is_some() => {
                self.typed_address(inst)
            }
            Some((inst, Opcode::Load)) => {
                self.operations_left.set(self.operations_left.get().checked_sub(1)?);
                let cell = self.accessed_object(inst)?;
                let expr = if self.is_folded(inst) { cell.expr } else { word() };
                Some(Object::at(expr, target(Some(&cell.ty))))
            }
            _ => Some(Object::at(self.operand(pointer, user), SourceType::OTHER)),
        }
    }

    fn typed_address(&self, inst: Inst) -> Option<Object> {
        let (function, declarators) = (self.function, self.declarators()?);
        let Opcode::ElementAddress(unit) = &function[inst].opcode else { return None };
        let base = self.object(function.argument(inst, 0), Some((inst, Role::Argument)))?;
        let index = |value: Value| Index {
            expr: self.operand(value, Some((inst, Role::Argument))),
            number: function.int(value).map(|bits| bits as i64),
            is_in_row: true,
        };
        let first = function[inst].arguments().nth(1)?;
        let mut rows = Some(base.clone());
        while let Some(row) = rows.filter(|row| !row.factors().is_empty()) {
            if let Some(count) = row
                .factors()
                .into_iter()
                .try_fold(Some(first), |count, factor| self.divided(count?, factor))
            {
                return Some(row.advance(declarators, count.map_or(Index::constant(1), index)));
            }
            rows = row.element(Index::constant(0));
        }
        if let (Some(8), Some(bytes)) = (unit.int_bits(), function.int(first))
            && base.ty.element().size != Some(1)
        {
            let mut moved = base;
            moved.offset = moved.offset.wrapping_add(bytes as i64);
            return Some(moved);
        }
        self.retyped(base, unit)?
            .follow(declarators, function[inst].arguments().skip(1).map(index).collect())
    }

    /// What `product` is a multiple of a row's length by. The inner None stands for 1.
    fn divided(&self, product: Value, length: Extent) -> Option<Option<Value>> {
        let function = self.function;
        let multiplication = function.defining_inst(product).filter(|&inst| {
            function[inst].opcode == Opcode::Binary(BinaryOp::Mul)
                && function[inst].flags.contains(Flags::IN_ROW)
        });
        let factor = multiplication.map_or(product, |inst| function.argument(inst, 1));
        let is_length = match length {
            Extent::Fixed(length) => function.int(factor) == Some(length.into()),
            Extent::Parameter(index) => {
                let cast = function.defining_inst(factor).filter(|&inst| self.is_transparent(inst));
                cast.map_or(factor, |inst| function.argument(inst, 0))
                    == function.params[index].value
            }
            Extent::Unknown => multiplication.is_some(),
        };
        is_length.then(|| multiplication.map(|inst| function.argument(inst, 0)))
    }

    /// The place that an address names, by the IR's types alone.
    fn untyped_address(&self, inst: Inst) -> Expr {
        let (function, data) = (self.function, &self.function[inst]);
        let mut indices = 1..data.arguments().count();
        let is_variable =
            matches!(function.constant(function.argument(inst, 0)), Some(Constant::Global(_)));
        let (mut place, mut ty) = match (&data.opcode, self.argument(inst, 0)) {
            (Opcode::MemberAddress(ty), Expr::Prefix("&", whole)) => (*whole, Some(ty)),
            (Opcode::MemberAddress(ty), whole) => (whole, Some(ty)),
            (Opcode::ElementAddress(ty), pointer) => {
                let first =
                    indices.next().map_or(Expr::word("0"), |index| self.argument(inst, index));
                let place = match pointer {
                    Expr::Prefix("&", whole) if first.is_word("0") => *whole,
                    whole if first.is_word("0") && is_variable && !indices.is_empty() => whole,
                    Expr::Prefix("&", row)
                        if matches!(*row, Expr::Index(..))
                            && indices.is_empty()
                            && self.starts_row(inst) =>
                    {
                        Expr::Index(row, first.into())
                    }
                    pointer => Expr::Index(pointer.into(), first.into()),
                };
                (place, Some(ty))
            }
            (_, pointer) => (pointer, None),
        };
        for index in indices {
            let is_struct = ty.is_some_and(|ty| matches!(ty.kind(), TypeKind::Struct { .. }));
            let (number, expr) =
                (function.int(function.argument(inst, index)), self.argument(inst, index));
            ty = ty.and_then(|ty| ty.member(number.unwrap_or(0) as u64));
            place = if is_struct {
                Expr::Member(place.into(), expr.to_string())
            } else {
                Expr::Index(place.into(), expr.into())
            };
        }
        place
    }

    /// Whether the base of this address is that of a whole array.
    fn starts_row(&self, inst: Inst) -> bool {
        let base = self.function.defining_inst(self.function.argument(inst, 0));
        base.is_some_and(|base| match &self.function[base].opcode {
            Opcode::ElementAddress(ty) => {
                ty.member_count().is_some() && self.function[base].arguments().count() == 2
            }
            _ => false,
        })
    }
}

/// An array stands for its own address.
fn pointer_to(object: Object) -> Expr {
    match object.offset {
        0 if object.ty.is_array() => object.expr,
        0 => object.address(),
        bytes => {
            Expr::sum(Expr::cast("char *".into(), object.address()), Expr::word(bytes.to_string()))
        }
    }
}
