//! Compares what two runs have done: at each event, and when both are over.

use super::visible::Visible;
use crate::interp::events::{Action, Event, Sight};
use crate::interp::floats::Rounding;
use crate::interp::value::{Certainty, Halt, Leaf, Scalar};
use crate::interp::{End, Machine};
use crate::ir::Type;

/// On failure, says what differs.
pub type Comparison = Result<(), String>;

pub struct Judge<'m> {
    pub original: Machine<'m>,
    pub new: Machine<'m>,
    pub(super) visible: Visible,
    events_compared: usize,
    /// Two values differed, by what a choice may explain or may not.
    pub has_doubts: bool,
}

impl<'m> Judge<'m> {
    pub fn new(original: Machine<'m>, new: Machine<'m>) -> Self {
        Self { original, new, visible: Visible::default(), events_compared: 0, has_doubts: false }
    }

    /// A run that has ended has no event.
    pub fn events(&mut self, original: Option<&Event>, new: Option<&Event>) -> Comparison {
        self.events_compared += 1;
        let Some((original, new)) = original.zip(new).filter(|(a, b)| self.events_agree(a, b))
        else {
            let [before, after] =
                [(&self.original, original), (&self.new, new)].map(|(run, event)| {
                    event.map_or("missing".into(), |event| {
                        format!("`{}`", run.describe_event(event))
                    })
                });
            return Err(format!(
                "event {} is {before} before and {after} after",
                self.events_compared
            ));
        };
        let seen = match self.original.output.len() == self.new.output.len() {
            true => self.memory_at(original, new),
            false => self.output(),
        };
        seen.map_err(|difference| {
            format!("at `{}`, {difference}", self.original.describe_event(original))
        })
    }

    fn events_agree(&mut self, original: &Event, new: &Event) -> bool {
        let mut arguments = original.arguments.iter().zip(&new.arguments);
        original.action == new.action
            && original.arguments.len() == new.arguments.len()
            && arguments.all(|(a, b)| self.scalars_agree(a.scalar, b.scalar, a.leaf))
            && self.overlap_alike(original, new)
    }

    /// Whether two arguments point into one variable on both sides, or on neither.
    fn overlap_alike(&self, original: &Event, new: &Event) -> bool {
        let is_variable = |run: &Machine, pointer: Scalar| {
            run.memory.object(pointer).is_some_and(|object| object.is_writable)
        };
        let arguments = original.arguments.iter().zip(&new.arguments);
        let variables = arguments
            .filter(|(a, b)| {
                is_variable(&self.original, a.scalar) && is_variable(&self.new, b.scalar)
            })
            .map(|(a, b)| (a.scalar.object, b.scalar.object));
        let variables = Vec::from_iter(variables);
        variables.iter().all(|(a, b)| variables.iter().all(|(c, d)| (a == c) == (b == d)))
    }

    /// An optimizer may know more about a callee than the original says, so either side's word counts.
    fn memory_at(&mut self, original: &Event, new: &Event) -> Comparison {
        if !matches!(original.action, Action::Call(_)) {
            return Ok(());
        }
        let sight = original.sight.min(new.sight);
        for (a, b) in original.arguments.iter().zip(&new.arguments) {
            if a.may_be_kept && b.may_be_kept {
                self.share([a.scalar, b.scalar]);
            }
            if sight != Sight::Nothing {
                self.compare_argument([a.scalar, b.scalar])?;
            }
        }
        if sight == Sight::Everything { self.compare_shared_memory(false) } else { Ok(()) }
    }

    pub fn ends(&mut self, original: &End, new: &End, ty: &Type) -> Comparison {
        self.output()?;
        self.results([original, new], ty)?;
        self.ports()?;
        match (original, new) {
            (End::Returned(a), End::Returned(b)) => {
                for (&a, &b) in a.iter().zip(b) {
                    self.share([a, b]);
                }
                self.compare_shared_memory(true)
            }
            // Nobody sees the memory of a program that has ended.
            _ => Ok(()),
        }
    }

    /// Whether the new version may have `new` where the original has `original`.
    pub(super) fn scalars_agree(&mut self, original: Scalar, new: Scalar, leaf: Leaf) -> bool {
        let is_defined = new.certainty < Certainty::Undef;
        match original.certainty {
            Certainty::Exact if original.object.is_some() == new.object.is_some() => {
                is_defined && original.bits == new.bits && self.objects_correspond([original, new])
            }
            // One side has done arithmetic on an address, and the other has not.
            Certainty::Exact => {
                let (a, b) =
                    (self.original.memory.exposed(original, 64), self.new.memory.exposed(new, 64));
                self.scalars_agree(a, b, leaf)
            }
            Certainty::Nan if leaf.is_float() => is_defined && leaf.decode(new.bits).is_nan(),
            Certainty::Rounded if leaf.is_float() && is_defined => {
                let (a, b) = (leaf.decode(original.bits), leaf.decode(new.bits));
                let Rounding { largest_input, share } = self.original.rounding;
                let share = share.max(Rounding::share_of(leaf));
                let scale = a.abs().max(largest_input);
                self.has_doubts |= original.bits != new.bits && (a - b).abs() > a.abs() * share;
                !(a + scale).is_finite() || (a - b).abs() <= scale * share
            }
            Certainty::Poison => true,
            certainty => {
                // It may be an integer that was made of a rounded float.
                let may_be_rounded =
                    certainty == Certainty::Chosen && self.original.rounding.share > 0.0;
                self.has_doubts |= may_be_rounded && original.bits != new.bits;
                !new.is_poison() || self.original.risked_poison
            }
        }
    }

    fn output(&self) -> Comparison {
        if self.original.output == self.new.output {
            return Ok(());
        }
        let [a, b] = [&self.original, &self.new].map(|run| String::from_utf8_lossy(&run.output));
        let pairs = a.split_inclusive('\n').zip(b.split_inclusive('\n'));
        let line = pairs.take_while(|(a, b)| a == b).count();
        let [a, b] = [a, b].map(|output| {
            output
                .split_inclusive('\n')
                .nth(line)
                .map_or("missing".into(), |text| format!("{text:.80?}"))
        });
        Err(format!("line {} of the output is {a} before and {b} after", line + 1))
    }

    fn results(&mut self, ends: [&End; 2], ty: &Type) -> Comparison {
        let agree = match ends {
            [End::Returned(a), End::Returned(b)] => {
                let leaves = self.original.shapes.leaves(ty).unwrap_or_default();
                let mut scalars = a.iter().zip(b).zip(leaves.iter());
                scalars.all(|((&a, &b), &(_, leaf))| self.scalars_agree(a, b, leaf))
            }
            [End::Halted(a, _), End::Halted(b, _)] => a == b,
            _ => false,
        };
        if agree {
            return Ok(());
        }
        let sides = [(&mut self.original, ends[0]), (&mut self.new, ends[1])];
        let [before, after] = sides.map(|(run, end)| match end {
            End::Returned(_) if ty.is_void() => "returns".into(),
            End::Returned(scalars) => format!("returns {}", run.show(scalars, ty)),
            End::Halted(Halt::Stopped(call), _) => format!("ends in `{call}`"),
            End::Halted(..) => "does not finish".into(),
        });
        Err(format!("it {before} before and {after} after"))
    }

    fn ports(&mut self) -> Comparison {
        for port in self.original.module.ports.iter().filter(|port| port.is_output) {
            let Some(counterpart) = self.new.module.port(&port.name) else { continue };
            let (originals, news) =
                (self.original.read_port(port), self.new.read_port(counterpart));
            for (index, ((a, leaf, before), (b, _, after))) in
                originals.into_iter().zip(news).enumerate()
            {
                if !self.scalars_agree(a, b, leaf) {
                    let subscript = port.ty.member_count().map(|_| format!("[{index}]"));
                    let name = port.name.to_string() + &subscript.unwrap_or_default();
                    return Err(format!("{name} is {before} before and {after} after"));
                }
            }
        }
        Ok(())
    }
}
