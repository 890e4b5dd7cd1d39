//! Calls: to the module's own functions, and to those that it only declares.

use super::Machine;
use super::events::{Action, Sight};
use super::memory::Owner;
use super::value::{Certainty, Flow, Halt, Scalar, truncated, undefined, unsupported};
use crate::ir::{
    Constant, Function, Inst, Module, Name, Opcode, ParamAttributes, Type, Typed, ValueRange,
};
use crate::sort::Sort;

/// The functions in `@llvm.global_ctors` or `@llvm.global_dtors`, in the order in which they run.
pub(super) fn listed_functions<'m>(module: &'m Module, list: &str) -> Flow<Vec<&'m Function>> {
    let initializer =
        module.globals.get(&Name::Text(list.into())).and_then(|global| global.initializer.as_ref());
    let Some(Constant::Aggregate(entries)) = initializer else { return Ok(Vec::new()) };
    let entry = |entry: &Typed| {
        let Constant::Aggregate(fields) = &entry.constant else { return None };
        match (&fields.first()?.constant, &fields.get(1)?.constant) {
            (Constant::Int(priority), Constant::Global(name)) => Some((
                *priority,
                module.function(name).filter(|function| function.params.is_empty())?,
            )),
            _ => None,
        }
    };
    let Some(mut entries) = entries.iter().map(entry).collect::<Option<Vec<_>>>() else {
        return unsupported(format!("an entry of `@{list}` that is not defined here"));
    };
    entries.order_by_key(|&(priority, _)| priority);
    if list.ends_with("dtors") {
        entries.reverse();
    }
    Ok(entries.into_iter().map(|(_, function)| function).collect())
}

/// A value outside its promised range is poison.
pub(super) fn confine(scalars: &mut [Scalar], range: Option<ValueRange>) {
    let outside =
        scalars.iter_mut().filter(|scalar| range.is_some_and(|range| !range.contains(scalar.bits)));
    for scalar in outside {
        *scalar = Scalar::POISON;
    }
}

impl<'m> Machine<'m> {
    /// The unknown functions that were called without making an event.
    pub fn formulas(&self) -> impl Iterator<Item = String> {
        self.formulas.iter().map(|name| format!("@{name}"))
    }

    pub(super) fn call(&mut self, inst: Inst) -> Flow<()> {
        let function = self.frame().function;
        let data = &function[inst];
        let callee = self.argument(data, 0)?[0];
        self.decide(callee, "a call to")?;
        let name = match self.memory.object(callee).map(|object| &object.owner) {
            Some(Owner::Global(name))
                if callee.bits == 0 && !self.module.globals.contains_key(name) =>
            {
                name.clone()
            }
            _ => return undefined("a call through a pointer that is not a function"),
        };
        let mut operands = self.operands(function, data.arguments().skip(1))?;
        let result_type =
            data.result.expand().map(|value| &function[value].ty).filter(|ty| !ty.is_void());
        if let Some(defined) = self.module.function(&name) {
            let params = defined.params.iter().map(|param| &defined[param.value].ty);
            let passes = operands.len() >= defined.params.len()
                && params.zip(&operands).all(|(ty, operand)| ty == operand.ty);
            if !passes || result_type.is_some_and(|ty| *ty != defined.return_type) {
                return undefined(format!("a call whose types do not match those of `@{name}`"));
            }
            return self
                .enter(defined, operands.into_iter().map(|operand| operand.scalars).collect());
        }

        let declared = self.module.declarations.get(&name).into_iter().flatten();
        declared.zip(&mut operands).try_for_each(|(attributes, operand)| {
            self.hold_to_promises(attributes, &mut operand.scalars, &name)
        })?;
        let text = name.to_string();
        let result = if let Some(intrinsic) = text.strip_prefix("llvm.") {
            let mut result = self.intrinsic(intrinsic, data.flags, &operands, result_type)?;
            // The reader does not check that an intrinsic is called with its proper types.
            let leaves =
                result_type.map(|ty| self.shapes.leaves(ty)).transpose()?.unwrap_or_default();
            for (scalar, (_, leaf)) in result.iter_mut().zip(leaves.iter()) {
                scalar.bits = truncated(scalar.bits, leaf.bits());
            }
            result
        } else if let Some(result) = self.library_call(&text, &operands, result_type)? {
            result
        } else {
            let sight = Sight::of_call(data.effects, data.flags);
            self.unknown_call(name, data.effects, sight, &operands, result_type)?
        };
        // The compiler knew that this callee does not return.
        let next = self.frame().inst(1).filter(|_| data.opcode == Opcode::Call);
        let next = next.map(|inst| &inst.opcode);
        if let (Some(Opcode::Unreachable), Some(Action::Call(callee))) =
            (next, self.event.as_ref().map(|event| &event.action))
        {
            return Err(Halt::Stopped(format!("@{callee}(…)")));
        }
        self.finish(result)
    }

    pub(super) fn hold_to_promises(
        &mut self,
        param: &ParamAttributes,
        argument: &mut [Scalar],
        callee: &Name,
    ) -> Flow<()> {
        confine(argument, param.range);
        if param.is_never_poison
            && argument.iter().any(|scalar| scalar.certainty >= Certainty::Undef)
        {
            return undefined(format!(
                "poison or `undef` passed to a `noundef` parameter of `@{callee}`"
            ));
        }
        match (&*argument, param.readable_bytes) {
            (&[pointer], bytes @ 1..) => self.memory.cells(pointer, bytes).map(drop),
            _ => Ok(()),
        }
    }

    /// The private copy that a by-value parameter gets.
    pub(super) fn copy_to_stack(&mut self, from: Scalar, ty: &Type) -> Flow<Scalar> {
        let size = self.shapes.shape(ty)?.size;
        let copy = self.allocate(Owner::Stack, size)?;
        self.copy_memory(copy, from, Scalar::exact(size.into()), false).map(|()| copy)
    }
}
