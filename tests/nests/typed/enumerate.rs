//! The judge of legality: runs a nest by C's rules, and lists each access with the place that jamming gives it.

use std::collections::HashMap;

use super::draw::{Cell, Loop, Nest, SIDE, Statement};
use super::expression::PARAMETERS;

/// An 8-bit counter goes all the way round in fewer iterations than this.
const MOST_TRIPS: usize = 1000;
const MOST_EVENTS: usize = 300_000;

pub type Arguments = [i128; PARAMETERS];

/// Whether a subscript must stay within its row, as in C, or only within its array, as in LLVM IR.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    C,
    Llvm,
}

#[derive(Debug, PartialEq)]
pub enum Fault {
    Undefined,
    /// A counter has come back to a value that it had.
    Endless,
    TooLong,
}

pub struct Event {
    /// From the outermost loop inwards, each counted from 0.
    pub iteration: Vec<i64>,
    /// The variables of the same loops.
    pub counters: Vec<i128>,
    cell: (usize, i128),
    writes: bool,
    /// Jamming sorts the events by this, and keeps the order of equals. It starts with the group.
    moment: Vec<i64>,
}

impl Event {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.cell == other.cell && (self.writes || other.writes)
    }

    /// `later` comes after this one in the original order.
    pub fn is_swapped_with(&self, later: &Self) -> bool {
        self.conflicts_with(later) && later.moment < self.moment
    }
}

pub fn is_legal(events: &[Event]) -> bool {
    // For each cell, the latest moment of any access so far, and of any write.
    let mut latest: HashMap<_, [&[i64]; 2]> = HashMap::new();
    events.iter().all(|event| {
        let [access, write] = latest.entry(event.cell).or_default();
        let is_in_order = event.moment[..] >= **if event.writes { &*access } else { &*write };
        *access = (*access).max(&event.moment);
        if event.writes {
            *write = &event.moment;
        }
        is_in_order
    })
}

struct Run {
    rules: Rules,
    factor: i64,
    variables: Vec<i128>,
    iteration: Vec<i64>,
    moment: Vec<i64>,
    events: Vec<Event>,
}

pub fn events(
    nest: &Nest,
    factor: i64,
    arguments: Arguments,
    rules: Rules,
) -> Result<Vec<Event>, Fault> {
    let (iteration, moment, events) = Default::default();
    let mut run = Run { rules, factor, variables: arguments.into(), iteration, moment, events };
    run.run_loop(&nest.outermost)?;
    Ok(run.events)
}

impl Run {
    /// No statement changes a counter, so its values can be listed first.
    fn counter_values(&mut self, level: &Loop) -> Result<Vec<i128>, Fault> {
        let mut counter =
            level.ty.wrap(level.start.value(&self.variables).ok_or(Fault::Undefined)?.0);
        let (mut values, mut variables) = (Vec::new(), [&self.variables[..], &[0]].concat());
        loop {
            *variables.last_mut().unwrap() = counter;
            if level.test.value(&variables).ok_or(Fault::Undefined)?.0 == 0 {
                return Ok(values);
            }
            if values.first() == Some(&counter) {
                return Err(Fault::Endless);
            }
            if values.len() == MOST_TRIPS {
                return Err(Fault::TooLong);
            }
            values.push(counter);
            counter = level.ty.wrap(level.next.value(&variables).ok_or(Fault::Undefined)?.0);
        }
    }

    fn run_loop(&mut self, level: &Loop) -> Result<(), Fault> {
        let values = self.counter_values(level)?;
        let trips = values.len() as i64;
        let factor = if level.is_constant { self.factor.min(trips) } else { self.factor };
        for (k, counter) in (0..).zip(values) {
            // Each iteration of the remainder is a group of its own.
            let is_grouped = self.iteration.is_empty() && k < trips / factor * factor;
            self.moment.push(if is_grouped { k - k % factor } else { k });
            self.iteration.push(k);
            self.variables.push(counter);
            self.run_body(&level.body)?;
            self.variables.pop();
            self.iteration.pop();
            self.moment.pop();
        }
        Ok(())
    }

    fn run_body(&mut self, body: &[Statement]) -> Result<(), Fault> {
        let mut part = 0;
        for statement in body {
            match statement {
                Statement::Loop(inner) => {
                    self.moment.push(1);
                    self.run_loop(inner)?;
                    part = 2;
                }
                Statement::Assign { guard, cell, from } => {
                    self.moment.push(part);
                    let holds = guard
                        .as_ref()
                        .map_or(Some(1), |expression| Some(expression.value(&self.variables)?.0));
                    if holds.ok_or(Fault::Undefined)? != 0 {
                        from.iter().try_for_each(|cell| self.record(cell, false))?;
                        self.record(cell, true)?;
                    }
                }
            }
            self.moment.pop();
        }
        Ok(())
    }

    fn record(&mut self, cell: &Cell, writes: bool) -> Result<(), Fault> {
        let mut element = 0;
        for subscript in &cell.subscripts {
            let index = subscript.value(&self.variables).ok_or(Fault::Undefined)?.0 as i64 as i128;
            if self.rules == Rules::C && cell.subscripts.len() == 2 && !(0..SIDE).contains(&index) {
                return Err(Fault::Undefined);
            }
            element = element * SIDE + index;
        }
        if !(0..SIDE * SIDE).contains(&element) {
            return Err(Fault::Undefined);
        }
        let (iteration, moment) = (self.iteration.clone(), self.moment.clone());
        let counters = self.variables[self.variables.len() - iteration.len()..].to_vec();
        self.events.push(Event {
            iteration,
            counters,
            cell: (cell.array, element),
            writes,
            moment,
        });
        if self.events.len() > MOST_EVENTS { Err(Fault::TooLong) } else { Ok(()) }
    }
}
