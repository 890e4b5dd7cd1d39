//! Compares the memory that can be seen from outside two runs.
//!
//! Objects are paired as pointers to them turn up in the same place on both sides. Once a pair has
//! been compared whole, only what has been written since is compared again.

use std::ops::Range;

use super::compare::{Comparison, Judge};
use super::is_shared_variable;
use crate::interp::Machine;
use crate::interp::memory::{Cell, Owner, hull};
use crate::interp::value::{Certainty, Leaf, ObjectId, Scalar};
use crate::ir::{Map, Name, Set, SourceKind};

/// A pointer in the original, and its counterpart in the new version.
type Pair = [Scalar; 2];

#[derive(Default)]
pub struct Visible {
    counterparts: Map<ObjectId, ObjectId>,
    /// What any unknown function could reach.
    shared: Vec<Pair>,
    is_shared: Set<ObjectId>,
    was_compared: Set<[Option<ObjectId>; 2]>,
    /// How many globals the two runs had touched when those were last added.
    globals_seen: [usize; 2],
}

impl Judge<'_> {
    /// Whether the two pointers can stand for each other. Their objects' contents are compared later.
    pub(super) fn objects_correspond(&mut self, [original, new]: Pair) -> bool {
        let (Some(a), Some(b)) = (original.object, new.object) else {
            return original.object == new.object;
        };
        match (self.original.memory.object(original), self.new.memory.object(new)) {
            (None, _) => true,
            (_, None) => false,
            // A compiler may rename and merge constants, or make one of a local that it copied from there.
            (Some(first), Some(second)) if !second.is_writable && second.size > 0 => {
                let is_same = |(a, b): (&Cell, &Cell)| a.byte == b.byte;
                first.owner == Owner::Stack
                    || !first.is_writable
                        && first.size == second.size
                        && first.cells.iter().zip(&second.cells).all(is_same)
                    || first.is_writable && first.owner == second.owner
            }
            (Some(first), Some(second)) => {
                // Unrolling a loop may give each copy its own local.
                let is_local = first.owner == Owner::Stack;
                first.owner == second.owner
                    && (is_local || *self.visible.counterparts.entry(a).or_insert(b) == b)
            }
        }
    }

    pub(super) fn share(&mut self, pair: Pair) {
        if let [Some(original), Some(_)] = pair.map(|pointer| pointer.object)
            && pair[0].certainty == Certainty::Exact
            && self.visible.is_shared.insert(original)
        {
            self.visible.shared.push(pair);
        }
    }

    /// The object that a callee is given, and whatever that leads to.
    pub(super) fn compare_argument(&mut self, pair: Pair) -> Comparison {
        let (mut pending, mut seen) = (vec![pair], Set::default());
        while let Some(pair) = pending.pop() {
            if pair[0].certainty == Certainty::Exact && seen.insert(pair[0].object) {
                let found = self.compare_objects(pair)?;
                for &pair in found.iter() {
                    self.share(pair);
                }
                pending.extend(found);
            }
        }
        Ok(())
    }

    /// The arguments' buffers, the globals, and whatever they or earlier calls lead to.
    pub(super) fn compare_shared_memory(&mut self, has_returned: bool) -> Comparison {
        self.share_arguments(has_returned);
        self.share_globals(has_returned);
        self.ensure_written_globals_exist()?;
        let memory = &self.original.memory;
        self.visible.shared.retain(|pair| memory.object(pair[0]).is_some());
        self.original.memory.bytes_handled += self.visible.shared.len() as u64;
        let mut next = 0;
        while let Some(&pair) = self.visible.shared.get(next) {
            next += 1;
            let is_local = self
                .original
                .memory
                .object(pair[0])
                .is_some_and(|object| object.owner == Owner::Stack);
            if !(has_returned && is_local) {
                for pair in self.compare_objects(pair)? {
                    self.share(pair);
                }
            }
        }
        Ok(())
    }

    fn ensure_written_globals_exist(&self) -> Comparison {
        let (before, after) = (self.original.module, self.new.module);
        let is_lost = |&(name, &pointer): &(&Name, &Scalar)| {
            let object = self.original.memory.object(pointer);
            object.is_some_and(|object| !object.written.is_empty())
                && before.globals.get(name).is_some_and(|global| !global.is_private)
                && !after.globals.contains_key(name)
                && !before.is_shader
        };
        let lost = self.original.globals.iter().filter(is_lost);
        match lost.map(|(name, _)| name.to_string()).min() {
            Some(name) => Err(format!("{name} is written before and missing after")),
            None => Ok(()),
        }
    }

    fn share_arguments(&mut self, has_returned: bool) {
        for index in 0..self.original.arguments.len() {
            // While the function runs, nothing else touches what a `noalias` parameter points to.
            let is_exclusive = self.original.subject.is_some_and(|function| {
                let param = &function.params[index].attributes;
                param.is_unaliased || param.by_value.is_some()
            });
            if let ([original], [new]) =
                (&self.original.arguments[index][..], &self.new.arguments[index][..])
                && (has_returned || !is_exclusive)
            {
                self.share([*original, *new]);
            }
        }
    }

    fn share_globals(&mut self, has_returned: bool) {
        let touched = |judge: &Self| [judge.original.globals.len(), judge.new.globals.len()];
        if touched(self) == self.visible.globals_seen && !has_returned {
            return;
        }
        let (before, after) = (self.original.module, self.new.module);
        let is_visible = |name: &&Name| {
            is_shared_variable(name, before, after)
                && (has_returned || !before.globals[name].is_private)
        };
        let names = self.original.globals.keys().chain(self.new.globals.keys());
        let mut names = Vec::from_iter(names.filter(is_visible).cloned());
        names.sort_by_cached_key(Name::to_string);
        for name in names {
            let address = |run: &mut Machine| {
                let pointer = run.global(&name).ok()?;
                run.initialize_globals().ok().map(|()| pointer)
            };
            if let (Some(original), Some(new)) =
                (address(&mut self.original), address(&mut self.new))
            {
                self.share([original, new]);
            }
        }
        self.visible.globals_seen = touched(self);
    }

    /// Returns the pointers that it finds in them.
    fn compare_objects(&mut self, pair: Pair) -> Result<Vec<Pair>, String> {
        let Some(bytes) = self.bytes_to_compare(pair) else { return Ok(Vec::new()) };
        let (mut pointers, mut offset) = (Vec::new(), bytes.start);
        self.original.memory.bytes_handled += bytes.len() as u64;
        while offset < bytes.end {
            let (Some(a), Some(b)) =
                (self.original.memory.object(pair[0]), self.new.memory.object(pair[1]))
            else {
                break;
            };
            let is_plainly_same =
                |&at: &usize| a.cells[at].object.is_none() && b.cells.get(at) == Some(&a.cells[at]);
            let Some(other) = (offset..bytes.end).find(|at| !is_plainly_same(at)) else { break };
            // A float that leaves something open must be judged whole.
            let is_open = matches!(a.cells[other].certainty, Certainty::Nan | Certainty::Rounded);
            let (start, leaf) =
                stored_around(&a.cells, other).filter(|_| is_open).unwrap_or((other, Leaf::Int(8)));
            let read = |run: &Machine, cells: &[Cell]| {
                let cells = cells.get(start..start + leaf.bytes())?;
                let Cell { byte, certainty, object, .. } = cells[0];
                Some(if leaf.is_float() {
                    run.memory.decode(cells, leaf)
                } else {
                    Scalar { bits: byte.into(), certainty, object }
                })
            };
            let scalars = read(&self.original, &a.cells).zip(read(&self.new, &b.cells));
            let Some((original, new)) = scalars.filter(|&(a, b)| self.scalars_agree(a, b, leaf))
            else {
                return Err(self.describe_difference(pair, other));
            };
            if original.object.is_some()
                && pointers.last().is_none_or(|last: &Pair| last[0].object != original.object)
            {
                pointers.push([original, new]);
            }
            offset = start + leaf.bytes();
        }
        Ok(pointers)
    }

    /// Makes these bytes on both sides, and takes them as compared.
    fn bytes_to_compare(&mut self, pair: Pair) -> Option<Range<usize>> {
        let (a, b) =
            (self.original.memory.object_mut(pair[0])?, self.new.memory.object_mut(pair[1])?);
        if !a.is_live || !b.is_live {
            return None;
        }
        let written = hull(&std::mem::take(&mut a.written), &std::mem::take(&mut b.written));
        let is_first_time = self.visible.was_compared.insert(pair.map(|pointer| pointer.object));
        let bytes = if is_first_time { 0..a.cells.len().max(b.cells.len()) } else { written };
        let bytes = bytes.start..bytes.end.min(a.size as usize);
        for (run, pointer) in [&mut self.original, &mut self.new].into_iter().zip(pair) {
            // The other side has had room for them.
            let limit = std::mem::replace(&mut run.memory.limit, u64::MAX);
            _ = run.memory.reach(pointer, bytes.end as u64);
            run.memory.limit = limit;
        }
        Some(bytes)
    }

    /// Such as `A[2][1] is 0.25 before and 0.5 after`.
    fn describe_difference(&self, pair: Pair, offset: usize) -> String {
        let (memory, objects) = (
            &self.original.memory,
            [self.original.memory.object(pair[0]), self.new.memory.object(pair[1])],
        );
        let declared = objects[0].and_then(|object| object.declared.as_ref());
        let cell = declared.and_then(|declared| {
            declared.cell_at(offset as u64, memory.contents, &self.original.arguments)
        });
        let typed = cell.and_then(|cell| {
            let is_unsigned =
                matches!(cell.ty.kind, SourceKind::Int { is_signed: false, bits: 2.. });
            Some((
                cell.name,
                usize::try_from(cell.offset).ok()?,
                memory.contents.leaf(cell.ty)?,
                is_unsigned,
            ))
        });
        let (name, start, leaf, is_unsigned) = typed.unwrap_or_else(|| {
            let stored =
                objects.iter().flatten().find_map(|object| stored_around(&object.cells, offset));
            let (start, leaf) = stored.unwrap_or((offset, Leaf::Int(8)));
            let place = memory.describe(Scalar { bits: start as u128, ..pair[0] });
            (format!("the {} at `{place}`", leaf.name()), start, leaf, false)
        });
        let [before, after] =
            [(&self.original, objects[0]), (&self.new, objects[1])].map(|(run, object)| {
                let cells = object.and_then(|object| object.cells.get(start..start + leaf.bytes()));
                match cells.map(|cells| run.memory.decode(cells, leaf)) {
                    Some(scalar) if is_unsigned && scalar.certainty < Certainty::Undef => {
                        scalar.bits.to_string()
                    }
                    Some(scalar) => run.show_scalar(scalar, leaf),
                    None => "missing".into(),
                }
            });
        format!("{name} is {before} before and {after} after")
    }
}

/// Where the scalar starts that was last stored over this byte, and its type.
fn stored_around(cells: &[Cell], offset: usize) -> Option<(usize, Leaf)> {
    let starts = |start: usize| Some((start, cells.get(start)?.starts?.leaf()));
    let (start, leaf) = (offset.saturating_sub(7)..=offset).rev().find_map(starts)?;
    (offset < start + leaf.bytes()).then_some((start, leaf))
}
