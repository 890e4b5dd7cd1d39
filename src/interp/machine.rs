//! The machine's state, and the loop that moves control from instruction to instruction.

use cranelift_entity::EntityRef;

use super::calls::{Event, confine, listed_functions};
use super::input::Input;
use super::memory::{Cell, Memory};
use super::observe::{Counts, Visit};
use super::shapes::Shapes;
use super::value::{
    Certainty, Flow, Halt, Leaf, ObjectId, Scalar, Scalars, mix, truncated, undefined,
};
use crate::ir::*;

pub const STEP_LIMIT: u64 = 50_000_000;
const REGISTER_COST: u64 = 8;
const DEEPEST_CALL: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Settings {
    pub step_limit: u64,
    /// How many blocks of the outermost call to record, with their values.
    pub visits_kept: usize,
}

pub enum End {
    Returned(Scalars),
    /// With the offset in the source of the instruction that did not finish.
    Halted(Halt, Option<u32>),
}

pub(super) struct Frame<'m> {
    pub function: &'m Function,
    pub block: Block,
    /// The place in the block of the instruction that is running.
    pub index: usize,
    /// Empty until computed. Constants are computed on first use.
    values: Vec<Scalars>,
    pub allocas: Vec<ObjectId>,
    /// Its registers count as this much memory.
    cost: u64,
}

/// One run of one function.
pub struct Machine<'m> {
    pub(super) module: &'m Module,
    pub(super) language: &'m dyn Language,
    pub(super) shapes: Shapes<'m>,
    pub(super) memory: Memory,
    pub(super) frames: Vec<Frame<'m>>,
    /// The globals that the run has touched.
    pub(super) globals: Map<Name, Scalar>,
    pub(super) uninitialized_globals: Vec<(Scalar, &'m Global)>,
    pub(super) arguments: Vec<Scalars>,
    pub(super) events: Vec<Event>,
    /// The unknown functions that were called, but touch no memory.
    pub(super) formulas: Vec<Name>,
    /// A digest of the external calls so far.
    pub(super) history: Scalar,
    /// A choice decided where control went, which memory was touched, or what was printed.
    pub(super) was_steered: bool,
    /// Another choice might have made some value poison.
    pub(super) risked_poison: bool,
    pub(super) seed: u64,
    pub(super) settings: Settings,
    /// False while constructors and destructors run.
    pub(super) is_observing: bool,
    pub(super) reached: Set<Block>,
    steps: u64,
    pub output: Vec<u8>,
    pub counts: Counts,
    pub visits: Vec<Visit>,
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module, language: &'m dyn Language, settings: Settings) -> Self {
        Self {
            module,
            language,
            shapes: Shapes::new(&module.layout),
            memory: Memory::new(&module.layout),
            frames: Vec::new(),
            globals: Map::default(),
            uninitialized_globals: Vec::new(),
            arguments: Vec::new(),
            events: Vec::new(),
            formulas: Vec::new(),
            history: Scalar::default(),
            was_steered: false,
            risked_poison: false,
            seed: 0,
            settings,
            is_observing: false,
            reached: Set::default(),
            steps: 0,
            output: Vec::new(),
            counts: Counts::default(),
            visits: Vec::new(),
        }
    }

    pub fn run(&mut self, function: &'m Function, input: &Input) -> End {
        let is_program = function.name.is_spelled("main");
        let mut run = || {
            self.prepare(function, input)?;
            self.run_listed(is_program, "llvm.global_ctors")?;
            self.is_observing = true;
            let result = self.call_to_end(function, self.arguments.clone());
            self.is_observing = false;
            let is_orderly = result.as_ref().err().is_none_or(Halt::is_exit);
            self.run_listed(is_program && is_orderly, "llvm.global_dtors").and(result)
        };
        run().map_or_else(|halt| End::Halted(halt, self.place()), End::Returned)
    }

    /// Sets up memory and arguments as they are when a run begins.
    pub fn prepare(&mut self, function: &Function, input: &Input) -> Flow<()> {
        self.seed = input.seed;
        self.materialize(function, input).map(|arguments| self.arguments = arguments)
    }

    fn call_to_end(&mut self, function: &'m Function, arguments: Vec<Scalars>) -> Flow<Scalars> {
        self.frames.clear();
        self.enter(function, arguments)?;
        loop {
            if let Some(result) = self.step()? {
                return Ok(result);
            }
        }
    }

    /// Runs a whole program's constructors or destructors.
    fn run_listed(&mut self, is_due: bool, list: &str) -> Flow<()> {
        let functions = if is_due { listed_functions(self.module, list)? } else { Vec::new() };
        functions
            .into_iter()
            .try_for_each(|function| self.call_to_end(function, Vec::new()).map(drop))
    }

    fn place(&self) -> Option<u32> {
        let Frame { function, block, index, .. } = self.frames.last()?;
        Some(function[function[*block].insts[*index]].source_offset)
    }

    pub(super) fn steps(&self) -> u64 {
        self.steps
    }

    pub(super) fn spend(&mut self, steps: u64) -> Flow<()> {
        self.steps = self.steps.saturating_add(steps);
        match self.steps > self.settings.step_limit {
            true => Err(Halt::Limit(format!("{} steps", self.settings.step_limit))),
            false => Ok(()),
        }
    }

    pub(super) fn frame(&mut self) -> &mut Frame<'m> {
        self.frames.last_mut().expect("an instruction runs in a frame")
    }

    /// Runs one instruction. Returns the result once the outermost call is over.
    fn step(&mut self) -> Flow<Option<Scalars>> {
        let Frame { function, block, index, .. } = *self.frame();
        let inst = function[block].insts[index];
        let data = &function[inst];
        self.spend(1)?;
        self.counts.note(&data.opcode);
        match data.opcode {
            Opcode::Jump => self.follow(data.edges[0])?,
            Opcode::Branch => {
                let condition = self.argument(data, 0)?[0];
                let is_true = self.decide(condition, "a branch on")? != 0;
                self.follow(data.edges[usize::from(!is_true)])?;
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
        let Frame { function, block, index, .. } = *self.frame();
        let data = &function[function[block].insts[index]];
        if let Some(value) = data.result.expand().filter(|&it| !function[it].ty.is_void()) {
            if !function.ranges.is_empty() {
                confine(&mut result, function.ranges.get(&function.root_value(value)).copied());
            }
            self.define(value, result, None)?;
        }
        match data.edges.first().filter(|_| data.opcode.is_terminator()) {
            Some(&normal) => self.follow(normal)?,
            None => self.frame().index += 1,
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
        if scalars.spilled() && self.frame().values[value.index()].is_empty() {
            let cost = REGISTER_COST * scalars.len() as u64;
            self.memory.reserve(cost)?;
            self.frame().cost += cost;
        }
        let steps = scalars.len() as u64 / 4;
        self.frame().values[value.index()] = scalars;
        self.spend(steps)
    }

    pub(super) fn value(&mut self, value: Value) -> Flow<Scalars> {
        let frame = self.frame();
        let function = frame.function;
        if let (true, Some(constant)) =
            (frame.values[value.index()].is_empty(), function.constant(value))
        {
            let scalars = self.constant(constant, &function[value].ty)?;
            self.initialize_globals()?;
            self.set_register(value, scalars)?;
        }
        Ok(self.frame().values[value.index()].clone())
    }

    pub(super) fn argument(&mut self, inst: &InstData, slot: usize) -> Flow<Scalars> {
        self.value(inst.operands[slot].value)
    }

    /// The bits of a scalar on which the course of the run depends.
    pub(super) fn decide(&mut self, scalar: Scalar, what: &str) -> Flow<u128> {
        match scalar.certainty {
            Certainty::Poison => return undefined(format!("{what} poison")),
            Certainty::Undef => return undefined(format!("{what} `undef`")),
            Certainty::Chosen => self.was_steered = true,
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
        let inputs =
            function.phis(block).filter_map(|phi| function[phi].operand_with(Role::Input(edge)));
        let arriving: Vec<Scalars> = inputs.map(|input| self.value(input)).collect::<Flow<_>>()?;
        let frame = self.frame();
        (frame.block, frame.index) = (block, arriving.len());
        self.observe_block(block, Some(edge));
        let mut phis = function.phis(block).zip(arriving);
        phis.try_for_each(|(phi, scalars)| self.define(function.result(phi), scalars, Some(edge)))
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
            self.hold_to_promises(&param.promises, argument, &function.name)?;
            if let (Some(ty), [pointer]) = (&param.promises.by_value, &mut argument[..]) {
                *pointer = self.copy_to_stack(*pointer, ty)?;
                allocas.extend(pointer.object);
            }
        }
        let cost = REGISTER_COST * function.value_ids_used() as u64;
        self.memory.reserve(cost)?;
        self.spend(function.value_ids_used() as u64 / 16)?;
        let values = vec![Scalars::new(); function.value_ids_used()];
        self.frames.push(Frame {
            function,
            block: function.entry(),
            index: 0,
            values,
            allocas,
            cost,
        });
        self.observe_block(function.entry(), None);
        function
            .params
            .iter()
            .zip(arguments)
            .try_for_each(|(param, it)| self.define(param.value, it, None))
    }

    fn leave(&mut self, data: &InstData) -> Flow<Option<Scalars>> {
        let result =
            data.arguments().next().map(|value| self.value(value)).transpose()?.unwrap_or_default();
        if let Some(frame) = self.frames.pop() {
            self.memory.release(frame.cost);
            frame.allocas.into_iter().for_each(|id| self.memory.free(id));
        }
        if self.frames.is_empty() { Ok(Some(result)) } else { self.finish(result).map(|()| None) }
    }
}
