//! The machine's state, and the loop that moves control from instruction to instruction.

use std::rc::Rc;

use super::calls::{confine, listed_functions};
use super::code::{Code, Executable};
use super::contents::Contents;
use super::events::{Action, Event};
use super::fill::BUFFER_BEFORE;
use super::floats::Rounding;
use super::input::{Input, Pattern};
use super::limits::Limits;
use super::memory::{Cell, Memory};
use super::observe::{Counts, Visit};
use super::registers::{Register, Registers};
use super::shapes::Shapes;
use super::value::{
    Certainty, Flow, Halt, Leaf, ObjectId, Scalar, Scalars, mix, truncated, undefined,
};
use crate::ir::*;

const MOST_CALLS_KEPT: usize = 1000;
const REGISTER_COST: u64 = 8;
const DEEPEST_CALL: usize = 10_000;

pub enum End {
    Returned(Scalars),
    /// With the offset in the source of the instruction that did not finish.
    Halted(Halt, Option<u32>),
}

impl End {
    pub(super) fn is_poison(&self) -> bool {
        matches!(self, Self::Returned(result) if matches!(result[..], [only] if only.is_poison()))
    }
}

pub(super) enum Pause {
    Event(Event),
    End(End),
}

impl Pause {
    pub fn event(&self) -> Option<&Event> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }
}

/// A call from outside: the one that was asked for, or a constructor or destructor around it.
struct Task<'m> {
    function: &'m Function,
    is_observed: bool,
}

pub(super) struct Frame<'m> {
    pub function: &'m Function,
    pub code: Rc<Code>,
    /// The place in that of the instruction that is running.
    pub next: usize,
    /// A constant that names a global is computed on first use.
    pub registers: Registers,
    pub allocas: Vec<ObjectId>,
    /// Its registers count as this much memory.
    cost: u64,
}

impl<'m> Frame<'m> {
    /// The running instruction, or one that is so many further on.
    pub fn inst(&self, ahead: usize) -> Option<&'m InstData> {
        Some(&self.function[*self.code.insts.get(self.next + ahead)?])
    }
}

/// One run of one function.
pub struct Machine<'m> {
    executable: &'m Executable<'m>,
    pub(super) module: &'m Module,
    pub(super) printer: &'m dyn Printer,
    pub(super) shapes: Shapes<'m>,
    pub(super) memory: Memory<'m>,
    pub(super) frames: Vec<Frame<'m>>,
    /// The globals that the run has touched.
    pub(super) globals: Map<Name, Scalar>,
    pub(super) uninitialized_globals: Vec<(Scalar, Name, &'m Global)>,
    pub(super) given_globals: Map<Name, Pattern>,
    /// The function that was asked for.
    pub(super) subject: Option<&'m Function>,
    pub(super) arguments: Vec<Scalars>,
    /// The phis' new values while an edge is followed. It is kept for its allocation.
    pub(super) arriving: Vec<Register>,
    /// What is left to call, the next one last.
    agenda: Vec<Task<'m>>,
    /// What has happened, and has not been told yet.
    pub(super) event: Option<Event>,
    end: Option<End>,
    pub(super) calls_made: usize,
    /// The first calls to unknown functions, if the run was not paused at them.
    pub calls: Vec<String>,
    /// The unknown functions that were called, but touch no memory.
    pub(super) formulas: Vec<Name>,
    /// A digest of the external calls so far.
    pub(super) history: Scalar,
    /// A choice decided where control went, which memory was touched, or what was printed.
    pub(super) was_steered: bool,
    /// Another choice might have made some value poison.
    pub(super) risked_poison: bool,
    pub(super) seed: u64,
    pub(super) rounding: Rounding,
    pub(super) step_limit: u64,
    /// How many blocks of the outermost call to record, with their values.
    pub visits_kept: usize,
    /// False while constructors and destructors run.
    pub(super) is_observing: bool,
    /// How often the outermost call has entered each block.
    pub(super) block_counts: Vec<u32>,
    pub(super) steps: u64,
    pub output: Vec<u8>,
    pub counts: Counts,
    pub visits: Vec<Visit>,
}

impl<'m> Machine<'m> {
    pub fn new(executable: &'m Executable<'m>, contents: &'m Contents, limits: Limits) -> Self {
        let module = executable.module;
        Self {
            executable,
            module,
            printer: executable.printer,
            shapes: Shapes::new(&module.layout),
            memory: Memory::new(&module.layout, contents, limits.bytes),
            frames: Vec::new(),
            globals: Map::default(),
            uninitialized_globals: Vec::new(),
            subject: None,
            arguments: Vec::new(),
            given_globals: Map::default(),
            arriving: Vec::new(),
            agenda: Vec::new(),
            event: None,
            end: None,
            calls_made: 0,
            calls: Vec::new(),
            formulas: Vec::new(),
            history: Scalar::default(),
            was_steered: false,
            risked_poison: false,
            seed: 0,
            rounding: Rounding::default(),
            step_limit: limits.steps,
            visits_kept: 0,
            is_observing: false,
            block_counts: Vec::new(),
            steps: 0,
            output: Vec::new(),
            counts: Counts::default(),
            visits: Vec::new(),
        }
    }

    pub fn run(&mut self, function: &'m Function, input: &Input) -> End {
        self.start(function, input);
        loop {
            match self.advance() {
                Pause::Event(event @ Event { action: Action::Call(_), .. })
                    if self.calls.len() < MOST_CALLS_KEPT =>
                {
                    self.calls.push(self.describe_event(&event));
                }
                Pause::Event(_) => {}
                Pause::End(end) => {
                    self.observe_accesses();
                    return self.blamed(end);
                }
            }
        }
    }

    /// Sets up memory and arguments as they are when a run begins.
    pub fn start(&mut self, function: &'m Function, input: &Input) {
        (self.subject, self.seed) = (Some(function), input.seed);
        self.block_counts = vec![0; function.block_ids_used()];
        if let Err(halt) = self.plan(function, input) {
            self.end = Some(End::Halted(halt, None));
        }
    }

    fn plan(&mut self, function: &'m Function, input: &Input) -> Flow<()> {
        self.arguments = self.materialize(function, input)?;
        self.memory.forget_accesses();
        let around = |list| {
            let is_program = function.name.is_spelled("main");
            let listed = if is_program { listed_functions(self.module, list)? } else { Vec::new() };
            Ok(listed.into_iter().map(|function| Task { function, is_observed: false }))
        };
        let (before, after) = (around("llvm.global_ctors")?, around("llvm.global_dtors")?);
        self.agenda =
            before.chain([Task { function, is_observed: true }]).chain(after).rev().collect();
        Ok(())
    }

    /// Runs up to the next event, or to the end.
    pub(super) fn advance(&mut self) -> Pause {
        loop {
            if self.event.is_some()
                && let Some(event) = self.event.take()
            {
                return Pause::Event(event);
            }
            let outcome = if !self.frames.is_empty() {
                self.run_quickly();
                self.step()
            } else if let Some(Task { function, is_observed }) = self.agenda.pop() {
                self.is_observing = is_observed;
                let arguments = if is_observed { self.arguments.clone() } else { Vec::new() };
                self.enter(function, arguments).map(|()| None)
            } else {
                return Pause::End(self.end.take().unwrap_or(End::Returned(Scalars::new())));
            };
            match outcome {
                Ok(Some(result)) if self.is_observing => self.end = Some(End::Returned(result)),
                Ok(_) => {}
                Err(halt) => {
                    if !(self.is_observing && halt.is_exit()) {
                        self.agenda.clear();
                    }
                    self.end = Some(End::Halted(halt, self.place()));
                    self.frames.clear();
                }
            }
        }
    }

    /// A caller's buffer could be larger than ours. Then the fault is not the program's.
    pub(super) fn blamed(&self, end: End) -> End {
        match end {
            End::Halted(Halt::Undefined(_), place) if self.memory.has_outgrown_a_buffer => {
                let limit = format!(
                    "an argument's buffer, which reaches {BUFFER_BEFORE} bytes back and as far on as the memory allows"
                );
                End::Halted(Halt::Limit(limit), place)
            }
            end => end,
        }
    }

    fn place(&self) -> Option<u32> {
        Some(self.frames.last()?.inst(0)?.source_offset)
    }

    pub(super) fn spend(&mut self, steps: u64) -> Flow<()> {
        self.steps = self.steps.saturating_add(steps);
        match self.steps > self.step_limit {
            true => Err(Halt::Limit(format!("{} steps", self.step_limit))),
            false => Ok(()),
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame<'m> {
        self.frames.last_mut().expect("an instruction runs in a frame")
    }

    /// Runs one instruction. Returns the result once the outermost call is over.
    fn step(&mut self) -> Flow<Option<Scalars>> {
        let frame = self.frame();
        let (function, inst) = (frame.function, frame.code.insts[frame.next]);
        let data = &function[inst];
        self.spend(1)?;
        self.counts.note(&data.opcode);
        match data.opcode {
            Opcode::Jump => self.follow(data.edges[0])?,
            Opcode::Branch => {
                let condition = self.scalar(data.operands[0].value)?;
                let is_true = self.decide(condition, "a branch on")? != 0;
                self.follow(data.edge_if(is_true))?;
            }
            Opcode::Switch => self.switch(data)?,
            Opcode::IndirectBranch => self.indirect_branch(data)?,
            Opcode::Unreachable => return undefined("control reached `unreachable`"),
            Opcode::Return => return self.leave(data),
            Opcode::Call | Opcode::Invoke => self.call(inst)?,
            _ => {
                let result = self.execute(function, inst)?;
                self.finish(result)?;
            }
        }
        Ok(None)
    }

    /// Gives the running instruction its result, and moves on.
    pub(super) fn finish(&mut self, mut result: Scalars) -> Flow<()> {
        let frame = self.frame();
        let (function, inst) = (frame.function, frame.code.insts[frame.next]);
        let data = &function[inst];
        if let Some(value) = data.result.expand().filter(|&value| !function[value].ty.is_void()) {
            confine(&mut result, function.range_of(value));
            self.define(value, result, None)?;
        }
        match data.edges.first().filter(|_| data.opcode.is_terminator()) {
            Some(&normal) => self.follow(normal)?,
            None => self.frame().next += 1,
        }
        Ok(())
    }

    fn define(&mut self, value: Value, scalars: Scalars, chosen_edge: Option<Edge>) -> Flow<()> {
        let ty = &self.frame().function[value].ty;
        // Calls are where a value of another shape than its type could come from.
        let expected = if ty.member_count().is_some() { self.shapes.leaves(ty)?.len() } else { 1 };
        if scalars.len() != expected {
            return undefined("a call whose types do not match its callee's");
        }
        self.observe_value(value, &scalars, chosen_edge);
        self.set_register(value, scalars)
    }

    fn set_register(&mut self, value: Value, scalars: Scalars) -> Flow<()> {
        let count = scalars.len() as u64;
        if self.frame().registers.set(value, scalars) {
            self.memory.reserve(REGISTER_COST * count)?;
            self.frame().cost += REGISTER_COST * count;
        }
        self.spend(count / 4)
    }

    pub(super) fn value(&mut self, value: Value) -> Flow<Scalars> {
        let Frame { function, ref registers, .. } = *self.frame();
        match (registers.get(value), function.constant(value)) {
            (None, Some(constant)) => {
                let scalars = self.constant(constant, &function[value].ty)?;
                self.initialize_globals()?;
                self.set_register(value, scalars.clone()).map(|()| scalars)
            }
            (known, _) => Ok(known.unwrap_or_default()),
        }
    }

    pub(super) fn scalar(&mut self, value: Value) -> Flow<Scalar> {
        Ok(self.value(value)?[0])
    }

    pub(super) fn argument(&mut self, inst: &InstData, slot: usize) -> Flow<Scalars> {
        self.value(inst.operands[slot].value)
    }

    /// The bits of a scalar on which the course of the run depends.
    pub(super) fn decide(&mut self, scalar: Scalar, what: &str) -> Flow<u128> {
        match scalar.certainty {
            Certainty::Poison => return undefined(format!("{what} poison")),
            Certainty::Undef => return undefined(format!("{what} `undef`")),
            Certainty::Nan | Certainty::Rounded | Certainty::Chosen => self.was_steered = true,
            Certainty::Exact => {}
        }
        Ok(scalar.bits)
    }

    /// What `undef` and `freeze` yield. It is one value per run, however often it is asked for, so
    /// that a copied `freeze` agrees with its original.
    pub(super) fn choice(&self, leaf: Leaf) -> u128 {
        truncated(u128::from_le_bytes([self.undef_cell().byte; 16]), leaf.bits())
    }

    pub(super) fn undef_cell(&self) -> Cell {
        let byte = [0, 0xff, 1, mix(self.seed, 0) as u8][self.seed as usize % 4];
        Cell { byte, certainty: Certainty::Undef, ..Cell::default() }
    }

    fn switch(&mut self, data: &InstData) -> Flow<()> {
        let selector = self.argument(data, 0)?[0];
        let leaf = self
            .shapes
            .leaf(&self.frames[self.frames.len() - 1].function[data.operands[0].value].ty)?;
        let selector = self.decide(self.memory.exposed(selector, leaf.bits()), "a switch on")?;
        for (slot, &edge) in data.edges.iter().enumerate().skip(1) {
            if self.argument(data, slot)?[0].bits == selector {
                return self.follow(edge);
            }
        }
        self.follow(data.edges[0])
    }

    fn indirect_branch(&mut self, data: &InstData) -> Flow<()> {
        let address = self.argument(data, 0)?[0];
        self.decide(address, "a jump to")?;
        let function = self.frame().function;
        for &edge in &data.edges {
            if self.block_address(&function.name, &function[function[edge].to].name)?.object
                == address.object
            {
                return self.follow(edge);
            }
        }
        undefined("a jump to an address that the branch does not list")
    }

    /// All phis of the target read their inputs before any is written.
    fn follow(&mut self, edge: Edge) -> Flow<()> {
        let function = self.frame().function;
        let block = function[edge].to;
        let mut arriving = Vec::new();
        for phi in function.phis(block) {
            if let Some(input) = function[phi].operand_with(Role::Input(edge)) {
                arriving.push((function.result(phi), self.value(input)?));
            }
        }
        let frame = self.frame();
        frame.next = frame.code.starts[block];
        self.observe_block(block, Some(edge));
        arriving.into_iter().try_for_each(|(phi, scalars)| self.define(phi, scalars, Some(edge)))
    }

    pub(super) fn enter(
        &mut self,
        function: &'m Function,
        mut arguments: Vec<Scalars>,
    ) -> Flow<()> {
        if self.frames.len() == DEEPEST_CALL {
            return Err(Halt::Limit(format!("{DEEPEST_CALL} nested calls")));
        }
        let mut allocas = Vec::new();
        for (param, argument) in function.params.iter().zip(&mut arguments) {
            self.hold_to_promises(&param.attributes, argument, &function.name)?;
            if let (Some(ty), [pointer]) = (&param.attributes.by_value, &mut argument[..]) {
                *pointer = self.copy_to_stack(*pointer, ty)?;
                allocas.extend(pointer.object);
            }
        }
        let cost = REGISTER_COST * function.value_ids_used() as u64;
        self.memory.reserve(cost)?;
        self.spend(function.value_ids_used() as u64 / 16)?;
        let code = self.executable.code(function);
        let registers = Registers::new(code.registers.clone());
        self.frames.push(Frame { function, code, next: 0, registers, allocas, cost });
        self.observe_block(function.entry(), None);
        function
            .params
            .iter()
            .zip(arguments)
            .try_for_each(|(param, argument)| self.define(param.value, argument, None))
    }

    fn leave(&mut self, data: &InstData) -> Flow<Option<Scalars>> {
        let result =
            data.arguments().next().map(|value| self.value(value)).transpose()?.unwrap_or_default();
        // The arrays of the outermost call are kept, if they are to be shown.
        let is_shown = self.is_observed() && self.memory.log.is_some();
        if let Some(frame) = self.frames.pop().filter(|_| !is_shown) {
            self.memory.release(frame.cost);
            for id in frame.allocas {
                self.memory.free(id);
            }
        }
        if self.frames.is_empty() { Ok(Some(result)) } else { self.finish(result).map(|()| None) }
    }
}
