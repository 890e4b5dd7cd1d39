//! Compares what two finished runs did: calls, output, result and memory.

use crate::interp::memory::{Cell, Owner};
use crate::interp::value::{Certainty, Halt, Leaf, ObjectId, Scalar};
use crate::interp::{End, Machine};
use crate::ir::{Function, Map, Name, Type};

type Verdict = Result<(), String>;

struct Judge<'a, 'm> {
    function: &'a Function,
    original: &'a mut Machine<'m>,
    new: &'a mut Machine<'m>,
    /// Objects of the original that can be seen from outside, and their counterparts.
    pairs: Map<ObjectId, ObjectId>,
    unexamined: Vec<[Scalar; 2]>,
}

/// On failure, says what differs.
pub fn compare<'m>(
    [original, new]: [&mut Machine<'m>; 2],
    ends: [&End; 2],
    function: &Function,
) -> Verdict {
    if let End::Halted(halt @ Halt::Undefined(_), _) = ends[1] {
        return Err(format!("the original is well defined, but the new version has {halt}"));
    }
    let mut judge =
        Judge { function, original, new, pairs: Map::default(), unexamined: Vec::new() };
    judge.events()?;
    judge.output()?;
    judge.ends(ends, &function.return_type)?;
    judge.ports()?;
    // Nobody sees the memory of a program that has ended.
    if matches!(ends[0], End::Returned(_)) { judge.memory() } else { Ok(()) }
}

impl Judge<'_, '_> {
    /// Whether the new version may have `new` where the original has a value of this certainty.
    fn allows(&self, original: Certainty, new: Certainty, are_equal: bool) -> bool {
        match original {
            Certainty::Exact => are_equal && new < Certainty::Undef,
            Certainty::Chosen | Certainty::Undef => {
                new != Certainty::Poison || self.original.risked_poison
            }
            Certainty::Poison => true,
        }
    }

    fn scalars_agree(&mut self, original: Scalar, new: Scalar) -> bool {
        let are_equal = if original.object.is_some() == new.object.is_some() {
            original.bits == new.bits && self.objects_correspond(original, new)
        } else {
            // One side has done arithmetic on an address, and the other has not.
            let [a, b] = [(&self.original, original), (&self.new, new)]
                .map(|(run, it)| run.memory.exposed(it, 64));
            return self.allows(a.certainty, b.certainty, a.bits == b.bits);
        };
        self.allows(original.certainty, new.certainty, are_equal)
    }

    fn objects_correspond(&mut self, original: Scalar, new: Scalar) -> bool {
        let (Some(a), Some(b)) = (original.object, new.object) else {
            return original.object == new.object;
        };
        match (self.original.memory.object(original), self.new.memory.object(new)) {
            (None, _) => true,
            (Some(first), Some(second)) if first.owner == second.owner => {
                let pair = || {
                    self.unexamined.push([original, new]);
                    b
                };
                *self.pairs.entry(a).or_insert_with(pair) == b
            }
            // A compiler may rename or merge constants.
            (Some(first), Some(second)) => {
                !first.is_writable && !first.cells.is_empty() && first.cells == second.cells
            }
            _ => false,
        }
    }

    fn events(&mut self) -> Verdict {
        let [originals, news] =
            [&mut *self.original, &mut *self.new].map(|run| std::mem::take(&mut run.events));
        for index in 0..originals.len().max(news.len()) {
            let agree = originals.get(index).zip(news.get(index)).is_some_and(|(a, b)| {
                let mut arguments = a.arguments.iter().zip(&b.arguments);
                (&a.callee, a.arguments.len(), a.output_length)
                    == (&b.callee, b.arguments.len(), b.output_length)
                    && arguments.all(|(a, b)| self.allows(a.0.certainty, b.0.certainty, a.1 == b.1))
            });
            if !agree {
                let [a, b] = [&originals, &news]
                    .map(|it| it.get(index).map_or("missing".into(), |event| format!("`{event}`")));
                let order = if a == b { ", after other output" } else { "" };
                return Err(format!(
                    "external call {} is {a} in the original, but {b} in the new version{order}",
                    index + 1
                ));
            }
        }
        Ok(())
    }

    fn output(&self) -> Verdict {
        let [a, b] = [&self.original, &self.new].map(|run| String::from_utf8_lossy(&run.output));
        if self.original.output == self.new.output {
            return Ok(());
        }
        let line = a
            .split_inclusive('\n')
            .zip(b.split_inclusive('\n'))
            .take_while(|(a, b)| a == b)
            .count();
        let [a, b] = [a, b].map(|it| {
            it.split_inclusive('\n')
                .nth(line)
                .map_or("missing".into(), |text| format!("{text:.80?}"))
        });
        Err(format!(
            "line {} of the output is {a} in the original, but {b} in the new version",
            line + 1
        ))
    }

    fn ends(&mut self, ends: [&End; 2], ty: &Type) -> Verdict {
        let agree = match ends {
            [End::Returned(a), End::Returned(b)] => {
                a.iter().zip(b).all(|(&a, &b)| self.scalars_agree(a, b))
            }
            [End::Halted(a, _), End::Halted(b, _)] => a == b,
            _ => false,
        };
        if agree {
            return Ok(());
        }
        let [a, b] = [(&mut *self.original, ends[0]), (&mut *self.new, ends[1])].map(
            |(run, end)| match end {
                End::Returned(_) if ty.is_void() => "returns".into(),
                End::Returned(scalars) => format!("returns `{}`", run.show(scalars, ty)),
                End::Halted(Halt::Stopped(call), _) => format!("ends in `{call}`"),
                End::Halted(..) => "does not finish".into(),
            },
        );
        Err(format!("the original {a}, but the new version {b}"))
    }

    fn ports(&mut self) -> Verdict {
        for port in self.original.module.ports.iter().filter(|port| port.is_output) {
            let counterpart = self.new.module.port(&port.name);
            let Some(news) = counterpart.map(|it| self.new.read_port(it)) else { continue };
            let originals = self.original.read_port(port);
            let mut pairs = originals.iter().zip(&news).enumerate();
            if let Some((index, (a, b))) = pairs.find(|(_, (a, b))| !self.scalars_agree(a.0, b.0)) {
                let place = if port.ty.member_count().is_some() {
                    format!("[{index}]")
                } else {
                    String::new()
                };
                return Err(format!(
                    "`{}{place}` is `{}` after the original, but `{}` after the new version",
                    port.name, a.1, b.1
                ));
            }
        }
        Ok(())
    }

    /// The arguments' buffers, the globals, and whatever they or the result lead to.
    fn memory(&mut self) -> Verdict {
        let mut roots: Vec<[Scalar; 2]> = self
            .original
            .arguments
            .iter()
            .flatten()
            .zip(self.new.arguments.iter().flatten())
            .map(|(&a, &b)| [a, b])
            .collect();
        let is_shared =
            |name: &&Name| super::is_shared_variable(name, self.original.module, self.new.module);
        let mut names: Vec<Name> = self
            .original
            .globals
            .keys()
            .chain(self.new.globals.keys())
            .filter(is_shared)
            .cloned()
            .collect();
        names.sort_by_cached_key(Name::to_string);
        for name in names {
            let touched = |run: &mut Machine| {
                run.global(&name)
                    .and_then(|pointer| run.initialize_globals().map(|()| pointer))
                    .ok()
            };
            roots.extend(touched(self.original).zip(touched(self.new)).map(<[Scalar; 2]>::from));
        }
        roots.into_iter().rev().for_each(|[a, b]| _ = self.objects_correspond(a, b));
        while let Some(pair) = self.unexamined.pop() {
            self.object(pair)?;
        }
        Ok(())
    }

    fn object(&mut self, pointers: [Scalar; 2]) -> Verdict {
        let (Some(a), Some(b)) =
            (self.original.memory.object(pointers[0]), self.new.memory.object(pointers[1]))
        else {
            return Ok(());
        };
        let is_plain = || !a.cells.iter().any(|cell| cell.object.is_some());
        if !a.is_live || a.owner == Owner::Stack || a.cells == b.cells && is_plain() {
            return Ok(());
        }
        let (originals, news) = (a.cells.clone(), b.cells.clone());
        let as_scalar =
            |Cell { byte, certainty, object, .. }| Scalar { bits: byte.into(), certainty, object };
        let mut agrees = |offset: usize| {
            news.get(offset).is_some_and(|&new| {
                self.scalars_agree(as_scalar(originals[offset]), as_scalar(new))
            })
        };
        let Some(offset) = (0..originals.len()).find(|&offset| !agrees(offset)) else {
            return Ok(());
        };

        // Memory has no types. Show the word around the byte, since most data is words.
        let (start, leaf) = if offset / 4 * 4 + 4 <= originals.len() {
            (offset / 4 * 4, Leaf::Int(32))
        } else {
            (offset, Leaf::Int(8))
        };
        let [first, second] = pointers.map(|pointer| Scalar { bits: start as u128, ..pointer });
        let shown = |run: &Machine, place| {
            run.memory.load(place, leaf).map_or("nothing".into(), |it| run.show_scalar(it, leaf))
        };
        let (place, a, b) = (
            self.original.memory.describe(first),
            shown(self.original, first),
            shown(self.new, second),
        );
        let meaning = match self.original.memory.object(first).map(|it| &it.owner) {
            Some(&Owner::Argument { index, start: base }) => {
                self.function.params.get(index).map(|param| {
                    format!(
                        " (byte {} of `%{}`)",
                        start as i64 - base as i64,
                        self.function[param.value].name
                    )
                })
            }
            _ => None,
        };
        let meaning = meaning.unwrap_or_default();
        Err(format!(
            "memory at `{place}`{meaning}, read as `i{}`, holds `{a}` after the original, but `{b}` after the new version",
            leaf.bits()
        ))
    }
}
