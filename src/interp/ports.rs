//! A shader's inputs and outputs: filling them before a run, and reading them after it.

use super::Machine;
use super::fill::distinct;
use super::input::Pattern;
use super::shapes::Shapes;
use super::value::{Flow, Leaf, Scalar, truncated};
use crate::ir::{Port, Type};

/// One element of a port if it is an array, or else the whole.
fn element(port: &Port) -> &Type {
    let is_array = matches!(port.ty.kind(), crate::ir::TypeKind::Array { .. });
    port.ty.member(0).filter(|_| is_array).unwrap_or(&port.ty)
}

/// The type in which a port's numbers are given. A `double` can stand for any of a mixture.
pub fn leaf_of(shapes: &mut Shapes, port: &Port) -> Flow<Leaf> {
    let leaves = shapes.leaves(element(port))?;
    let first = leaves.first().map(|&(_, leaf)| leaf);
    Ok(first.filter(|&first| leaves.iter().all(|&(_, leaf)| leaf == first)).unwrap_or(Leaf::Double))
}

fn converted(bits: u128, from: Leaf, to: Leaf) -> u128 {
    match to {
        _ if from == to => bits,
        Leaf::Single | Leaf::Double => to.encode(from.decode(bits)),
        _ => truncated(from.decode(bits) as i128 as u128, to.bits()),
    }
}

impl Machine<'_> {
    /// The address and type of each of a port's scalars. An unsized port grows to hold `at_least`.
    pub(super) fn places(&mut self, port: &Port, at_least: usize) -> Flow<Vec<(Scalar, Leaf)>> {
        let object = self.global(&port.global)?;
        self.initialize_globals()?;
        let block = &self.module.globals[&port.global].ty;
        let start = port.member.map_or(Ok((0, 0)), |member| self.shapes.member(block, member))?.0;
        let (leaves, stride) =
            (self.shapes.leaves(element(port))?, self.shapes.shape(element(port))?.size.max(1));
        let mut end = start + self.shapes.shape(&port.ty)?.size;
        if let Some(buffer) = self.memory.object_mut(object).filter(|_| port.is_unsized) {
            end = buffer.size.max(start + at_least.div_ceil(leaves.len().max(1)) as u64 * stride);
            buffer.size = end;
        }
        self.memory.reach(object, end)?;
        self.spend((end - start) / 64)?;
        let elements = (0..(end - start) / stride).map(|index| start + index * stride);
        Ok(elements
            .flat_map(|at| {
                leaves.iter().map(move |&(offset, leaf)| (object.offset_by(at + offset), leaf))
            })
            .collect())
    }

    pub(super) fn fill_port(&mut self, port: &Port, pattern: &Pattern) -> Flow<()> {
        let length = match pattern {
            Pattern::Repeated { values, .. } => values.len(),
            Pattern::Distinct { .. } => 0,
        };
        let places = self.places(port, length)?;
        let Some(&(object, _)) = places.first() else { return Ok(()) };
        let set_writable = |machine: &mut Self, is_writable| {
            machine
                .memory
                .object_mut(object)
                .is_some_and(|object| std::mem::replace(&mut object.is_writable, is_writable))
        };
        let was_writable = set_writable(self, true);
        for (index, &(place, leaf)) in places.iter().enumerate() {
            let bits = match pattern {
                Pattern::Repeated { leaf: given, values } => {
                    converted(values[index % length], *given, leaf)
                }
                Pattern::Distinct { first, .. } => distinct(leaf, *first, index as i64),
            };
            self.memory.store(place, leaf, Scalar::exact(bits))?;
        }
        set_writable(self, was_writable);
        Ok(())
    }

    /// Each scalar that a port holds now, with its type and its text.
    pub(super) fn read_port(&mut self, port: &Port) -> Vec<(Scalar, Leaf, String)> {
        let places = self.places(port, 0).unwrap_or_default().into_iter();
        let read = |(place, leaf)| {
            let scalar = self.memory.load(place, leaf).ok()?;
            Some((scalar, leaf, self.show_number(scalar, leaf, port.is_unsigned)))
        };
        places.filter_map(read).collect()
    }

    /// A line for each output, and for each buffer up to the last place where it differs from
    /// what `start` holds.
    pub fn describe_outputs(&mut self, start: &mut Machine) -> String {
        // The run is over, and looking at it costs nothing.
        self.step_limit = u64::MAX;
        let mut lines = String::new();
        for port in self.module.ports.iter().filter(|port| port.is_output) {
            let (before, after) = (start.read_port(port), self.read_port(port));
            let changed = before.iter().zip(&after).rposition(|(a, b)| a != b);
            let shown = match changed {
                Some(last) if port.is_unsized => last + 1,
                None if port.is_input => continue,
                _ => after.len(),
            };
            let texts: Vec<&str> =
                after[..shown].iter().map(|(_, _, text)| text.as_str()).collect();
            lines += &match port.ty.member_count() {
                Some(_) => format!(
                    "{} = [{}{}]\n",
                    port.name,
                    texts.join(", "),
                    if shown < after.len() { ", …" } else { "" }
                ),
                None => format!("{} = {}\n", port.name, texts.concat()),
            };
        }
        lines
    }
}
