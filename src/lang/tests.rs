//! Passes can make any instruction that the core models, and the printers spell it as its language does.

use super::Program;
use crate::ir::{Flags, Function, Inst, InstData, Opcode, Plain, Text};

const LLVM: &str = include_str!("../../tests/made/all.ll");
const SPIRV: &str = include_str!("../../tests/made/all.spvasm");

/// Puts an instruction that has no source text in the place of `inst`, and does so for its constants too.
fn remake(function: &mut Function, inst: Inst) {
    let mut data = InstData { text: Text::default(), ..function[inst].clone() };
    for operand in &mut data.operands {
        let constant = function.constant(operand.value).cloned();
        if let Some(constant) = constant.filter(|constant| Plain::of(constant).is_some()) {
            let ty = function[operand.value].ty.clone();
            operand.value = function.create_constant(ty, constant, Text::default());
        }
    }
    let (block, index) = (function.block_of(inst), function.index_of(inst));
    function.remove_inst(inst);
    function.insert_inst(block, index, data);
}

fn assert_remade_alike(source: &str, least_kinds: usize) {
    let mut program = Program::read(source, None).unwrap();
    let expected = program.write();
    let mut kinds = std::collections::HashSet::new();
    for function in &mut program.module.functions {
        for inst in function.insts().collect::<Vec<_>>() {
            if function[inst].opcode != Opcode::Opaque {
                kinds.insert(std::mem::discriminant(&function[inst].opcode));
                remake(function, inst);
            }
        }
    }
    assert_eq!(program.write(), expected);
    assert!(kinds.len() >= least_kinds, "only {} kinds of instruction", kinds.len());
}

#[test]
fn made_llvm_instructions_are_spelled_as_read_ones() {
    assert_remade_alike(LLVM, 26);
}

#[test]
fn made_spirv_instructions_are_spelled_as_read_ones() {
    assert_remade_alike(SPIRV, 19);
}

#[test]
fn a_new_spirv_constant_is_declared() {
    let mut program = Program::read(SPIRV, None).unwrap();
    let function = &mut program.module.functions[0];
    let negation = function.insts().find(|&inst| function[inst].opcode == Opcode::FloatNegate);
    let negation = negation.unwrap();
    let ty = function[function.result(negation)].ty.clone();
    let constant = function.plain_constant(&ty, Plain::Float((-0.25_f64).to_bits()));
    function.set_operand(negation, 0, constant);
    let output = program.write();
    assert!(output.contains("%float_n0_25 = OpConstant %float -0.25"), "{output}");
    assert!(output.contains("OpFNegate %float %float_n0_25"), "{output}");
}

#[test]
fn flags_change_through_the_journal() {
    let mut program = Program::read(LLVM, None).unwrap();
    let original = program.write();
    let function = &mut program.module.functions[0];
    let start = function.mark();
    for inst in function.insts().collect::<Vec<_>>() {
        let flags = match function[inst].opcode {
            Opcode::FloatNegate => Flags::FAST_MATH,
            _ => function[inst].flags - Flags::PROMISES,
        };
        function.set_flags(inst, flags);
    }
    let changed = program.write();
    for line in ["= add i32 %n, 1", "= fneg fast double", "= getelementptr i32, ptr %p"] {
        assert!(changed.contains(line) && !original.contains(line), "{line} in\n{changed}");
    }
    program.module.functions[0].seek(start);
    assert_eq!(program.write(), original);
}

#[test]
fn a_constant_that_a_pass_makes_is_the_one_that_was_read() {
    let mut program = Program::read(LLVM, None).unwrap();
    let function = &mut program.module.functions[0];
    let sum = function.insts().find(|&inst| matches!(function[inst].opcode, Opcode::Binary(_)));
    let one = function.argument(sum.unwrap(), 1);
    assert_eq!(function.int_constant(&function[one].ty.clone(), 1), one);
}
