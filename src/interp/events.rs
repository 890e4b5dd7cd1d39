//! Events: what the world outside a program sees it do, apart from printing.
//!
//! They are the calls to functions that the interpreter knows nothing about, and volatile accesses.
//! The machine pauses at each, so that two runs can be compared at that moment.

use super::Machine;
use super::constants::small_number;
use super::execute::Operand;
use super::memory::{Cell, Owner};
use super::value::{Certainty, Flow, Leaf, Scalar, Scalars, mix, mix_text, unsupported};
use crate::ir::{Effects, Flags, Name, Type};

/// How much memory a pointer from an unknown function leads to.
const RETURNED_BUFFER: u64 = 256;
/// How much of each object decides what a function that only reads returns.
const BYTES_READ: u64 = 1024;
const STEPS_PER_EVENT: u64 = 8;
const LONGEST_STRING_SHOWN: usize = 80;

pub struct Event {
    pub(super) action: Action,
    /// For an access, its address comes first.
    pub(super) arguments: Vec<EventArgument>,
    pub(super) sight: Sight,
}

#[derive(PartialEq)]
pub(super) enum Action {
    Call(Name),
    VolatileLoad,
    VolatileStore,
}

#[derive(Clone, Copy)]
pub(super) struct EventArgument {
    pub scalar: Scalar,
    pub leaf: Leaf,
    /// If it is a pointer, the callee may keep it, and a later call read through it.
    pub may_be_kept: bool,
}

/// Which of the program's memory a callee may read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    Nothing,
    Arguments,
    Everything,
}

impl Sight {
    pub fn of_call(effects: Effects, flags: Flags) -> Self {
        match effects.contains(Effects::READS) {
            false => Self::Nothing,
            true if flags.contains(Flags::READS_ONLY_ARGUMENTS) => Self::Arguments,
            true => Self::Everything,
        }
    }
}

impl Machine<'_> {
    /// Makes an event of the call, and makes up a result from it and the calls before it.
    pub(super) fn unknown_call(
        &mut self,
        callee: Name,
        effects: Effects,
        sight: Sight,
        operands: &[Operand],
        result_type: Option<&Type>,
    ) -> Flow<Scalars> {
        let text = callee.to_string();
        if ["__cxa_throw", "__cxa_rethrow", "_Unwind_Resume", "_CxxThrowException"]
            .contains(&&*text)
        {
            return unsupported(format!("exceptions (`@{text}`)"));
        }
        if text.ends_with("longjmp") {
            return unsupported(format!("`@{text}`"));
        }
        self.spend(STEPS_PER_EVENT)?;
        let (declared, mut arguments) = (self.module.declarations.get(&callee), Vec::new());
        for (index, operand) in operands.iter().enumerate() {
            let param = declared.and_then(|param| param.get(index));
            let may_be_kept = param.is_none_or(|param| !param.is_never_captured);
            arguments.extend(self.event_arguments(operand, may_be_kept)?);
        }
        let is_chosen =
            arguments.iter().any(|argument| argument.scalar.certainty != Certainty::Exact);
        let event = Event { action: Action::Call(callee.clone()), arguments, sight };
        // A function that writes no memory is a formula: nobody can tell when, or whether, it ran.
        let reads = self.memory.contents.readers.get(&callee).copied();
        let is_observable = reads.is_none() && effects.intersects(Effects::READS | Effects::WRITES);
        let earlier = match reads {
            Some(sight) => self.digest_of_memory(&event.arguments, sight)?,
            None if is_observable => self.history,
            None => Scalar::default(),
        };
        let digest = mix_text(mix(self.seed, earlier.bits as u64), &self.describe_event(&event));
        let certainty = earlier.chosen_if(is_chosen).certainty;
        if is_observable {
            self.history = Scalar { certainty, ..Scalar::exact(digest.into()) };
            self.calls_made += 1;
            self.event = Some(event);
        } else if !self.formulas.contains(&callee) {
            self.formulas.push(callee);
        }

        let leaves = result_type.map(|ty| self.shapes.leaves(ty)).transpose()?.unwrap_or_default();
        let result = |&(offset, leaf): &(u64, Leaf)| {
            let scalar = match (leaf, mix(digest, offset)) {
                (Leaf::Pointer(_), random) if random.is_multiple_of(8) => Scalar::default(),
                (Leaf::Pointer(_), _) => {
                    let owner = Owner::Event(self.calls_made.saturating_sub(1));
                    self.memory.allocate(owner, RETURNED_BUFFER, Cell::default())?
                }
                (_, random) => Scalar::exact(small_number(leaf, random)),
            };
            Ok(Scalar { certainty, ..scalar })
        };
        leaves.iter().map(result).collect()
    }

    /// A number that changes with what a callee can read, and with what unknown calls may have written.
    fn digest_of_memory(&mut self, arguments: &[EventArgument], sight: Sight) -> Flow<Scalar> {
        let mut pointers = Vec::from_iter(arguments.iter().map(|argument| argument.scalar));
        let mut digest = Scalar::default();
        if sight == Sight::Everything {
            digest = self.history;
            for (name, _) in &self.memory.contents.globals {
                let global = self.module.globals.get(name);
                if global.is_some_and(|global| !global.is_private && !global.is_constant) {
                    pointers.push(self.global(name)?);
                }
            }
            self.initialize_globals()?;
        }
        for pointer in pointers {
            let start = pointer.bits as u64;
            self.memory.reach(pointer, start.saturating_add(BYTES_READ))?;
            let cells =
                self.memory.object(pointer).and_then(|object| object.cells.get(start as usize..));
            let defined = cells.unwrap_or_default().iter().take(BYTES_READ as usize);
            // A string may be followed by bytes that were never written.
            for cell in defined.take_while(|cell| cell.certainty < Certainty::Undef) {
                digest.bits = mix(digest.bits as u64, cell.byte.into()).into();
                digest = digest.chosen_if(cell.certainty != Certainty::Exact);
            }
            self.spend(BYTES_READ / 64)?;
        }
        Ok(digest)
    }

    pub(super) fn volatile_access(
        &mut self,
        address: Scalar,
        stored: Option<&Operand>,
    ) -> Flow<()> {
        // Where a local variable lies, and how it is split, is the compiler's business.
        let is_local =
            self.memory.object(address).is_some_and(|object| object.owner == Owner::Stack);
        let (scalar, leaf) =
            (address.chosen_if(is_local), Leaf::Pointer(self.memory.contents.pointer_bits));
        let mut arguments = vec![EventArgument { scalar, leaf, may_be_kept: false }];
        if let Some(value) = stored {
            arguments.extend(self.event_arguments(value, false)?);
        }
        let action = if stored.is_some() { Action::VolatileStore } else { Action::VolatileLoad };
        self.event = Some(Event { action, arguments, sight: Sight::Nothing });
        Ok(())
    }

    fn event_arguments(
        &mut self,
        operand: &Operand,
        may_be_kept: bool,
    ) -> Flow<Vec<EventArgument>> {
        let leaves = self.shapes.leaves(operand.ty)?;
        let scalars = operand.scalars.iter().zip(leaves.iter());
        Ok(scalars
            .map(|(&scalar, &(_, leaf))| EventArgument { scalar, leaf, may_be_kept })
            .collect())
    }

    /// Such as `@log("n is %d", 3)`. It must be asked before the run goes on.
    pub(super) fn describe_event(&self, event: &Event) -> String {
        let shown = event.arguments.iter().map(|&EventArgument { scalar, leaf, .. }| {
            self.constant_string(scalar).unwrap_or_else(|| self.show_scalar(scalar, leaf))
        });
        let shown = Vec::from_iter(shown);
        let place = || self.cell_name(event.arguments[0].scalar).unwrap_or(shown[0].clone());
        match &event.action {
            Action::Call(callee) => format!("@{callee}({})", shown.join(", ")),
            Action::VolatileLoad => format!("volatile read of {}", place()),
            Action::VolatileStore => format!("volatile {} = {}", place(), shown[1..].join(", ")),
        }
    }

    fn cell_name(&self, pointer: Scalar) -> Option<String> {
        let declared = self.memory.object(pointer)?.declared.as_ref()?;
        Some(declared.cell_at(pointer.bits as u64, self.memory.contents, &self.arguments)?.name)
    }

    fn constant_string(&self, pointer: Scalar) -> Option<String> {
        let object = self.memory.object(pointer).filter(|object| !object.is_writable)?;
        let (end, letters) = object.cells.get(pointer.bits as usize..)?.split_last()?;
        let is_letter = |cell: &Cell| cell.byte != 0 && cell.starts.is_none();
        let shown = &letters[..letters.len().min(LONGEST_STRING_SHOWN)];
        if end.byte != 0 || !shown.iter().all(is_letter) {
            return None;
        }
        let text = Vec::from_iter(shown.iter().map(|cell| cell.byte));
        let rest = if shown.len() < letters.len() { "…" } else { "" };
        Some(format!("{:?}{rest}", String::from_utf8_lossy(&text)))
    }
}
