//! The journal, and the verifier on planted faults.

use super::*;
use crate::analysis::verify;
use crate::job::Job;
use crate::lang::Program;
use crate::transform::Options;

const SOURCE: &str = include_str!("../../tests/examples/collatz.ll");

#[test]
fn every_moment_can_be_returned_to() {
    let job = Job { source: SOURCE, pipeline: "peel<count=2>,unroll<count=3>", ..Job::default() };
    let mut program = job
        .run(Options { record: true, verify_each: true, force: false }, &mut |_| {})
        .unwrap()
        .program;
    let (output, end) = (program.write(), program.module.functions[0].mark());
    let mut texts = Vec::new();
    let marks: Vec<Mark> =
        std::iter::successors(Some(Mark::default()), |&mark| (mark < end).then(|| mark.next()))
            .collect();
    for &mark in &marks {
        program.module.functions[0].seek(mark);
        texts.push(program.write());
    }
    assert_eq!(texts[0], Program::read(SOURCE, None).unwrap().write());
    assert_eq!(texts[texts.len() - 1], output);
    for (&mark, text) in marks.iter().zip(&texts).rev() {
        program.module.functions[0].seek(mark);
        assert_eq!(program.write(), *text);
    }

    program.module.functions[0].seek(end);
    program.module.functions[0].revert_to(Mark::default());
    assert_eq!(program.write(), texts[0]);
    assert!(verify(&program.module.functions[0]).is_empty());
}

#[test]
fn the_verifier_lists_every_fault_with_its_place() {
    let mut function = Program::read(SOURCE, None).unwrap().module.functions.remove(0);
    let [entry, test, _, odd, even, latch, done] = function.blocks().collect::<Vec<_>>()[..] else {
        unreachable!()
    };
    let faults = |function: &Function| {
        Vec::from_iter(
            verify(function).iter().map(|violation| (violation.invariant, violation.block)),
        )
    };
    assert_eq!(faults(&function), []);

    let (product, shift) = (function[odd].insts[0], function[even].insts[0]);
    function.set_operand(shift, 0, function.result(product));
    function.take_operand(function[test].insts[0], Role::Input(function.outgoing(entry)[0]));
    function.remove_inst(function[done].insts[0]);
    let expected =
        [(Invariant::PhiInputs, test), (Invariant::Dominance, even), (Invariant::BlockShape, done)];
    assert_eq!(faults(&function), expected);
    assert_eq!(verify(&function)[1].inst, Some(shift));

    function.seek(Mark::default());
    function.retarget(function.outgoing(odd)[0], entry);
    function.values[function.insts[product].result.unwrap()].users.clear();
    let expected = [
        (Invariant::EdgeTargets, odd),
        (Invariant::Bookkeeping, odd),
        (Invariant::PhiInputs, latch),
    ];
    assert_eq!(faults(&function), expected);
}
