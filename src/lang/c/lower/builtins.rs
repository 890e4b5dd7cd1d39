//! The built-in functions of GNU C, which need no header. Most are LLVM's intrinsics by another name.
//!
//! ```text
//! __builtin_sqrtf(x)    →    %call = call float @llvm.sqrt.f32(float %x)
//! ```

use lang_c::ast::{CallExpression, Expression};
use lang_c::span::Node;

use super::Lowering;
use super::value::{Operand, Value};
use crate::error::Result;
use crate::lang::c::types::Type;

pub const MEMSET: &str =
    "void @llvm.memset.p0.i64(ptr, i8, i64, i1) nounwind willreturn memory(argmem: write)";
const TRAP: &str = "void @llvm.trap() noreturn nounwind memory(inaccessiblemem: write)";

/// Each function on `double`, with what LLVM calls it and how many arguments it takes.
const MATH: [(&str, &str, usize); 20] = [
    ("sqrt", "sqrt", 1),
    ("fabs", "fabs", 1),
    ("floor", "floor", 1),
    ("ceil", "ceil", 1),
    ("trunc", "trunc", 1),
    ("round", "round", 1),
    ("sin", "sin", 1),
    ("cos", "cos", 1),
    ("tan", "tan", 1),
    ("exp", "exp", 1),
    ("exp2", "exp2", 1),
    ("log", "log", 1),
    ("log2", "log2", 1),
    ("log10", "log10", 1),
    ("pow", "pow", 2),
    ("fmin", "minnum", 2),
    ("fmax", "maxnum", 2),
    ("copysign", "copysign", 2),
    ("fmod", "frem", 2),
    ("fma", "fma", 3),
];

type Arguments = [Node<Expression>];

impl Lowering {
    /// None if the callee is not one that is known. Then nothing has been lowered.
    pub(super) fn builtin(&mut self, call: &CallExpression) -> Result<Option<Value>> {
        let Expression::Identifier(callee) = &call.callee.node else { return Ok(None) };
        let name = &callee.node.name;
        let Some(name) = name.strip_prefix("__builtin_").filter(|_| self.look_up(name).is_err())
        else {
            return Ok(None);
        };
        let arguments = &call.arguments[..];
        match name {
            "unreachable" | "trap" => self.stop(name, arguments).map(Some),
            "expect" => self.expect(arguments).map(Some),
            "alloca" => self.alloca(arguments).map(Some),
            "memset" | "memcpy" | "memmove" => self.memory_builtin(name, arguments).map(Some),
            "inf" => self.float_builtin(name, Type::DOUBLE, arguments),
            _ => match name.strip_suffix('f') {
                Some(name) => self.float_builtin(name, Type::FLOAT, arguments),
                None => self.float_builtin(name, Type::DOUBLE, arguments),
            },
        }
    }

    fn passed(&mut self, arguments: &Arguments, types: &[Type]) -> Result<Vec<Value>> {
        self.check_argument_count(types.len(), arguments.len(), false)?;
        arguments.iter().zip(types).map(|(argument, ty)| self.converted(argument, ty)).collect()
    }

    fn stop(&mut self, name: &str, arguments: &Arguments) -> Result<Value> {
        self.passed(arguments, &[])?;
        if name == "trap" {
            self.globals.intrinsics.insert(TRAP.into());
            self.body.perform("call void @llvm.trap()".into());
        }
        self.body.terminate("unreachable".into(), Vec::new());
        Ok(Value::NOTHING)
    }

    /// The hint is dropped, as in clang without optimization.
    fn expect(&mut self, arguments: &Arguments) -> Result<Value> {
        Ok(self.passed(arguments, &[Type::LONG, Type::LONG])?.swap_remove(0))
    }

    fn alloca(&mut self, arguments: &Arguments) -> Result<Value> {
        let size = self.passed(arguments, &[Type::SIZE])?.swap_remove(0);
        let text = format!("alloca i8, i64 {}, align 16", self.spell(&size));
        Ok(Value::new(Type::VOID.pointer(), Operand::Register(self.body.compute("room", text))))
    }

    fn memory_builtin(&mut self, name: &str, arguments: &Arguments) -> Result<Value> {
        let (pointer, is_fill) = (Type::VOID.pointer(), name == "memset");
        let second = if is_fill { Type::CHAR } else { pointer.clone() };
        let mut values = self.passed(arguments, &[pointer, second, Type::SIZE])?;
        let (callee, declaration) = match is_fill {
            true => ("llvm.memset.p0.i64".into(), MEMSET.into()),
            false => (format!("llvm.{name}.p0.p0.i64"), copying_intrinsic(name)),
        };
        self.globals.intrinsics.insert(declaration);
        let list = self.spell_list(&values);
        self.body.perform(format!("call void @{callee}({list}, i1 false)"));
        Ok(values.swap_remove(0))
    }

    fn float_builtin(
        &mut self,
        name: &str,
        ty: Type,
        arguments: &Arguments,
    ) -> Result<Option<Value>> {
        match name {
            "inf" => self.passed(arguments, &[]).map(|_| Some(Value::float(ty, f64::INFINITY))),
            "nan" => {
                self.check_argument_count(1, arguments.len(), false)?;
                match &arguments[0].node {
                    Expression::StringLiteral(text) if text.node == ["\"\""] => {
                        Ok(Some(Value::float(ty, f64::NAN)))
                    }
                    _ => Err(self.outside("a NaN with a payload")),
                }
            }
            _ => {
                let Some(&(_, lowered, count)) = MATH.iter().find(|entry| entry.0 == name) else {
                    return Ok(None);
                };
                let values = self.passed(arguments, &vec![ty.clone(); count])?;
                let text = self.math_instruction(lowered, &ty, &values);
                Ok(Some(Value::new(ty, Operand::Register(self.body.compute(name, text)))))
            }
        }
    }

    fn math_instruction(&mut self, lowered: &str, ty: &Type, values: &[Value]) -> String {
        let held = ty.held();
        if lowered == "frem" {
            return format!("frem {held} {}, {}", self.spell(&values[0]), self.spell(&values[1]));
        }
        let callee = format!("{held} @llvm.{lowered}.f{}", ty.bits());
        let types = vec![held; values.len()].join(", ");
        self.globals
            .intrinsics
            .insert(format!("{callee}({types}) nounwind willreturn memory(none)"));
        format!("call {callee}({})", self.spell_list(values))
    }

    fn spell_list(&mut self, values: &[Value]) -> String {
        let typed = values.iter().map(|value| format!("{} {}", value.ty.held(), self.spell(value)));
        Vec::from_iter(typed).join(", ")
    }
}

/// The declaration of `memcpy` or `memmove`.
pub fn copying_intrinsic(name: &str) -> String {
    format!(
        "void @llvm.{name}.p0.p0.i64(ptr, ptr, i64, i1) nounwind willreturn memory(argmem: readwrite)"
    )
}
