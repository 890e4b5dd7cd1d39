//! The functions of the C library that the interpreter provides.

use super::Machine;
use super::execute::Operand;
use super::floats;
use super::memory::{Cell, Owner};
use super::value::{Certainty, Flow, Halt, Leaf, Scalar, Scalars, signed, truncated, undefined};
use crate::ir::{Name, Type};

/// The name of the object that `@stdout` points to.
pub(super) fn standard_output() -> Name {
    Name::Text("*stdout".into())
}

impl Machine<'_> {
    /// None if `name` is not one of them.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        operands: &[Operand],
        result: Option<&Type>,
    ) -> Flow<Option<Scalars>> {
        let scalar = |operand: &Operand| {
            Some((*operand.scalars.first()?, self.shapes.leaf(operand.ty).ok()?))
        };
        let Some(arguments) = operands.iter().map(scalar).collect::<Option<Vec<(Scalar, Leaf)>>>()
        else {
            return Ok(None);
        };
        let stream = self.globals.get(&standard_output());
        let is_standard_output = arguments.last().is_some_and(|(last, _)| Some(last) == stream);
        let is_first_standard_output =
            arguments.first().is_some_and(|(first, _)| Some(first) == stream);
        let mut size = |scalar| {
            self.decide(scalar, "an allocation sized by")
                .map(|size| u64::try_from(size).unwrap_or(u64::MAX))
        };
        let returned = match (name, &arguments[..]) {
            ("malloc", &[(bytes, _)]) => {
                let bytes = size(bytes)?;
                self.allocate(Owner::Heap, bytes)?
            }
            ("calloc", &[(count, _), (each, _)]) => {
                let bytes = size(count)?.saturating_mul(size(each)?);
                let pointer = self.allocate(Owner::Heap, bytes)?;
                self.memory.cells_mut(pointer, bytes)?.fill(Cell::default());
                pointer
            }
            ("free", &[(pointer, _)]) => self.free(pointer).map(|()| Scalar::default())?,
            ("putchar", &[(letter, _)]) => self.print_letter(letter)?,
            // Optimizers turn `putchar` and some loops into these.
            ("putc" | "fputc", &[(letter, _), (stream, _)]) if is_standard_output => {
                self.decide(stream, "a stream that is")?;
                self.print_letter(letter)?
            }
            ("fputs", &[(text, _), _]) if is_standard_output => {
                self.string(text, usize::MAX).and_then(|text| self.print(&text))?
            }
            ("fwrite", &[(data, _), (each, _), (count, _), _]) if is_standard_output => {
                let length = self.count(each)?.saturating_mul(self.count(count)?);
                let bytes = (0..length).map(|index| self.byte(data, index));
                let bytes = bytes.collect::<Flow<Vec<u8>>>()?;
                self.print(&bytes).map(|_| count)?
            }
            ("fflush", [_]) if is_standard_output => Scalar::default(),
            ("abs" | "labs" | "llabs", &[(number, Leaf::Int(width))]) => {
                let size = signed(number.bits, width).unsigned_abs();
                Scalar::derived(
                    Some(size).filter(|magnitude| magnitude >> (width - 1) == 0),
                    &[number],
                )
            }
            ("puts", &[(pointer, _)]) => {
                let mut line = self.string(pointer, usize::MAX)?;
                line.push(b'\n');
                self.print(&line)?
            }
            ("printf", [(format, _), rest @ ..]) => {
                self.formatted(*format, rest).and_then(|text| self.print(&text))?
            }
            ("fprintf", [_, (format, _), rest @ ..]) if is_first_standard_output => {
                self.formatted(*format, rest).and_then(|text| self.print(&text))?
            }
            ("sprintf", [(to, _), (format, _), rest @ ..]) => {
                let text = self.formatted(*format, rest)?;
                self.write_string(*to, &text).map(|()| Scalar::exact(text.len() as u128))?
            }
            ("snprintf", [(to, _), (capacity, _), (format, _), rest @ ..]) => {
                let (text, capacity) = (self.formatted(*format, rest)?, self.count(*capacity)?);
                if capacity > 0 {
                    self.write_string(*to, &text[..text.len().min(capacity - 1)])?;
                }
                Scalar::exact(text.len() as u128)
            }
            ("exit", &[(status, _)]) => {
                return Err(Halt::Stopped(format!(
                    "@exit({})",
                    signed(self.printable(status)?, 32)
                )));
            }
            ("abort", []) => return Err(Halt::Stopped("@abort()".into())),
            _ => {
                let scalars = Vec::from_iter(arguments.iter().map(|&(scalar, _)| scalar));
                let found = match arguments.first() {
                    Some(&(_, leaf)) if leaf.is_float() => {
                        floats::library_call(name, &scalars, leaf)
                    }
                    _ => self.string_call(name, &scalars)?,
                };
                let Some(returned) = found else { return Ok(None) };
                returned
            }
        };
        let width = result.map_or(Ok(128), |ty| self.shapes.leaf(ty).map(Leaf::bits))?;
        Ok(Some([Scalar { bits: truncated(returned.bits, width), ..returned }].into()))
    }

    fn formatted(&mut self, format: Scalar, arguments: &[(Scalar, Leaf)]) -> Flow<Vec<u8>> {
        let format = self.string(format, usize::MAX)?;
        self.format(&format, arguments)
    }

    fn free(&mut self, pointer: Scalar) -> Flow<()> {
        let offset = self.decide(pointer, "a `free` of")?;
        // The caller's buffers, and what unknown functions return, may be from `malloc` too.
        let start = match self.memory.object(pointer) {
            Some(object) if !matches!(object.owner, Owner::Stack | Owner::Global(_)) => {
                Some(object.start().into())
            }
            None if pointer.object.is_none() => Some(0),
            _ => None,
        };
        if start != Some(offset) {
            return undefined(
                "a `free` of what `malloc` did not return, or of what was freed already",
            );
        }
        if let Some(id) = pointer.object {
            self.memory.free(id);
        }
        Ok(())
    }

    fn print_letter(&mut self, letter: Scalar) -> Flow<Scalar> {
        let byte = self.printable(letter)? as u8;
        self.print(&[byte]).map(|_| Scalar::exact(byte.into()))
    }

    /// Returns how many bytes that was.
    fn print(&mut self, text: &[u8]) -> Flow<Scalar> {
        self.memory.reserve(text.len() as u64)?;
        self.output.extend(text);
        Ok(Scalar::exact(text.len() as u128))
    }

    /// The bits of a scalar that the output depends on.
    pub(super) fn printable(&mut self, scalar: Scalar) -> Flow<u128> {
        let scalar = self.memory.exposed(scalar, 64);
        self.was_steered |= scalar.certainty != Certainty::Exact;
        if scalar.is_poison() { undefined("poison is printed") } else { Ok(scalar.bits) }
    }
}
