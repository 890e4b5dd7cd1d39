//! Translates a function, once, into a row of small operations for [`quick`](super::quick) to run.
//!
//! ```text
//! %p = getelementptr [8 x double], ptr @A, i64 %i, i64 2      →      p = A + 16 + 64·i
//! br label %loop      (which has a phi)                        →      i = next;  go on at 7
//! ```
//!
//! All that depends on the program alone is settled here: widths, strides, constants, and what each
//! edge hands to the phis at its end.

use std::cell::RefCell;
use std::rc::Rc;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::registers::Register;
use super::shapes::Shapes;
use super::value::{Leaf, signed};
use crate::ir::*;

/// A module, with the translations of the functions that have been called. Many runs can share it.
pub struct Executable<'m> {
    pub module: &'m Module,
    pub printer: &'m dyn Printer,
    translated: RefCell<Map<Name, Rc<Code>>>,
}

impl<'m> Executable<'m> {
    pub fn new(module: &'m Module, printer: &'m dyn Printer) -> Self {
        Self { module, printer, translated: RefCell::default() }
    }

    pub(super) fn code(&self, function: &Function) -> Rc<Code> {
        let mut translated = self.translated.borrow_mut();
        let translate = || Code::new(function, &Shapes::new(&self.module.layout)).into();
        translated.entry(function.name.clone()).or_insert_with(translate).clone()
    }
}

pub struct Code {
    /// The function's instructions other than phis, and for each its operation.
    pub insts: Vec<Inst>,
    pub operations: Vec<Operation>,
    /// Where each block begins in those.
    pub starts: SecondaryMap<Block, usize>,
    /// As they are when a call begins: the plain constants are in place.
    pub registers: Vec<Register>,
}

pub enum Operation {
    Binary {
        op: BinaryOp,
        flags: Flags,
        width: u32,
        operands: [Value; 2],
        result: Value,
    },
    Compare {
        predicate: Predicate,
        flags: Flags,
        width: u32,
        operands: [Value; 2],
        result: Value,
    },
    Resize {
        op: CastOp,
        flags: Flags,
        widths: [u32; 2],
        operand: Value,
        result: Value,
    },
    /// Arithmetic, a comparison or a conversion. One with a single operand has it twice.
    Float {
        opcode: Opcode,
        flags: Flags,
        leaves: [Leaf; 2],
        operands: [Value; 2],
        result: Value,
    },
    Select {
        operands: [Value; 3],
        result: Value,
    },
    Address {
        base: Value,
        offset: i64,
        indices: Box<[Index]>,
        result: Value,
    },
    Load(Access),
    Store(Access),
    Jump(Route),
    /// The routes if true and if false.
    Branch {
        condition: Value,
        routes: Box<[Route; 2]>,
    },
    /// It does nothing at run time, and is not counted.
    Skip,
    /// Only [`execute`](super::execute) and the machine know what to do.
    General,
}

/// An index that is no constant.
pub struct Index {
    pub value: Value,
    pub width: u32,
    pub stride: i64,
    /// How many members it may choose from, if it must stay among them.
    pub count: Option<u64>,
}

pub struct Access {
    pub address: Value,
    /// What is stored, or gets what is loaded.
    pub value: Value,
    pub leaf: Leaf,
    /// Each subscript of C with the length of its array, and each of those with its width.
    pub subscripts: Box<[[(Value, u32); 2]]>,
}

pub struct Route {
    pub to: Block,
    /// Each phi there, with its input.
    pub copies: Box<[(Value, Value)]>,
}

impl Code {
    fn new(function: &Function, shapes: &Shapes) -> Self {
        let (mut insts, mut starts) = (Vec::new(), SecondaryMap::new());
        for block in function.blocks() {
            starts[block] = insts.len();
            insts.extend(function[block].insts.iter().filter(|&&inst| !function[inst].is_phi()));
        }
        let translator = Translator { function, shapes };
        let operation = |&inst: &Inst| translator.operation(inst).unwrap_or(Operation::General);
        let register = |index| translator.constant(Value::new(index)).unwrap_or_default();
        Self {
            operations: insts.iter().map(operation).collect(),
            registers: (0..function.value_ids_used()).map(register).collect(),
            insts,
            starts,
        }
    }
}

/// Its methods give None for what has no small form.
struct Translator<'a> {
    function: &'a Function,
    shapes: &'a Shapes<'a>,
}

impl Translator<'_> {
    fn leaf(&self, value: Value) -> Option<Leaf> {
        self.shapes.plain_leaf(&self.function[value].ty)
    }

    fn constant(&self, value: Value) -> Option<Register> {
        let bits = match (self.function.constant(value)?, self.leaf(value)?) {
            (&Constant::Int(bits), _) => bits,
            (&Constant::Float(bits), leaf) => leaf.encode(f64::from_bits(bits)),
            (Constant::Zero, _) => 0,
            _ => return None,
        };
        Some(Register::exact(bits.try_into().ok()?))
    }

    fn operation(&self, inst: Inst) -> Option<Operation> {
        let (function, data) = (self.function, &self.function[inst]);
        let argument = |index| function.argument(inst, index);
        Some(match data.opcode {
            Opcode::Debug | Opcode::SelectionMerge | Opcode::LoopMerge => Operation::Skip,
            Opcode::Jump => Operation::Jump(self.route(data.edges[0])?),
            Opcode::Branch => {
                let routes = [self.route(data.edges[0])?, self.route(data.edges[1])?].into();
                Operation::Branch { condition: argument(0), routes }
            }
            Opcode::Load => {
                Operation::Load(self.access(data, argument(0), function.result(inst))?)
            }
            Opcode::Store => Operation::Store(self.access(data, argument(1), argument(0))?),
            _ => self.computation(data, data.result.expand()?)?,
        })
    }

    fn computation(&self, data: &InstData, result: Value) -> Option<Operation> {
        let (first, last) = (data.arguments().next()?, data.arguments().last()?);
        let (from, to) = (self.leaf(first)?, self.leaf(result)?);
        let (flags, width, operands) = (data.flags, from.bits(), [first, last]);
        use {CastOp::*, Opcode::*};
        Some(match data.opcode {
            Binary(op) => Operation::Binary { op, flags, width, operands, result },
            Compare(predicate) => Operation::Compare { predicate, flags, width, operands, result },
            Cast(op @ (Truncate | ZeroExtend | SignExtend)) => {
                Operation::Resize { op, flags, widths: [width, to.bits()], operand: first, result }
            }
            Cast(Bitcast) => return None,
            FloatBinary(_) | FloatCompare(_) | FloatNegate | Cast(_)
                if from.is_float() || to.is_float() =>
            {
                let opcode = data.opcode.clone();
                Operation::Float { opcode, flags, leaves: [from, to], operands, result }
            }
            Select => Operation::Select { operands: [first, data.operands[1].value, last], result },
            ElementAddress(ref ty) | MemberAddress(ref ty) => self.address(data, ty, result)?,
            _ => return None,
        })
    }

    fn address(&self, data: &InstData, mut ty: &Type, result: Value) -> Option<Operation> {
        let is_member = matches!(data.opcode, Opcode::MemberAddress(_));
        let (mut offset, mut indices) = (0_i64, Vec::new());
        for (position, value) in data.arguments().skip(1).enumerate() {
            let width = self.leaf(value)?.bits();
            let number = self.function.int(value).map(|bits| signed(bits, width) as i64);
            let (container, count) = (ty, ty.member_count().filter(|_| is_member));
            if is_member || position > 0 {
                ty = container.member(number.unwrap_or(0) as u64)?;
                if let TypeKind::Struct { .. } = container.kind() {
                    let start = self.shapes.member(container, number? as u64).ok()?.0;
                    offset = offset.checked_add_unsigned(start)?;
                    continue;
                }
            }
            let stride = self.shapes.shape(ty).ok()?.size.try_into().ok()?;
            match number.filter(|&number| count.is_none_or(|count| (number as u64) < count)) {
                Some(number) => offset = offset.checked_add(number.checked_mul(stride)?)?,
                None => indices.push(Index { value, width, stride, count }),
            }
        }
        let base = data.operands[0].value;
        Some(Operation::Address { base, offset, indices: indices.into(), result })
    }

    fn access(&self, data: &InstData, address: Value, value: Value) -> Option<Access> {
        let is_confined = data.opcode == Opcode::Load && self.function.range_of(value).is_some();
        if is_confined || data.flags.contains(Flags::VOLATILE) {
            return None;
        }
        let sized = |value: Value| Some((value, self.leaf(value)?.bits()));
        let subscripts =
            data.subscripts().map(|(index, length)| Some([sized(index)?, sized(length)?]));
        let subscripts = subscripts.collect::<Option<_>>()?;
        Some(Access { address, value, leaf: self.leaf(value)?, subscripts })
    }

    fn route(&self, edge: Edge) -> Option<Route> {
        let (function, to) = (self.function, self.function[edge].to);
        let copy =
            |phi| Some((function.result(phi), function[phi].operand_with(Role::Input(edge))?));
        Some(Route { to, copies: function.phis(to).map(copy).collect::<Option<_>>()? })
    }
}
