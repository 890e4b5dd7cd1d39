//! The judge of legality: lists every access that a nest makes, and where jamming would put it.

use std::collections::HashMap;

use crate::nests::affine::{Access, Affine, Layout, Loop, Nest, ROW, Sizes, Statement, Test};

/// One execution of an access within the jammed loop.
pub struct Event {
    /// From the jammed loop inwards, each counted from 0.
    pub iteration: Vec<i64>,
    /// The variable of the loop around the jammed one, if there is one.
    pub around: Option<i64>,
    array: usize,
    bytes: std::ops::Range<i64>,
    writes: bool,
    /// Jamming sorts the events by this, and keeps the order of equals.
    moment: Vec<i64>,
}

impl Event {
    /// `later` comes after this one in the original order.
    pub fn is_swapped_with(&self, later: &Self) -> bool {
        let overlap = self.bytes.start < later.bytes.end && later.bytes.start < self.bytes.end;
        let clash = self.array == later.array && overlap && (self.writes || later.writes);
        clash && later.moment < self.moment
    }
}

struct Run<'a> {
    nest: &'a Nest,
    sizes: Sizes,
    variables: Vec<i64>,
    iteration: Vec<i64>,
    /// The group; then, for each inner loop, its place in the body around it and its iteration.
    moment: Vec<i64>,
    groups: i64,
    events: Vec<Event>,
}

/// In the original order.
pub fn events(nest: &Nest, sizes: Sizes) -> Vec<Event> {
    let (variables, iteration, moment, events) = Default::default();
    let mut run = Run { nest, sizes, variables, iteration, moment, groups: 0, events };
    run.run_loop(&nest.outermost);
    run.events
}

pub fn is_legal(events: &[Event]) -> bool {
    let mut earlier: HashMap<_, Vec<&Event>> = HashMap::new();
    events.iter().all(|event| {
        event.bytes.clone().all(|byte| {
            let others = earlier.entry((event.moment[0], event.array, byte)).or_default();
            others.push(event);
            !others.iter().any(|other| other.is_swapped_with(event))
        })
    })
}

impl Run<'_> {
    fn value(&self, part: &Affine) -> i64 {
        let terms =
            part.sizes.iter().zip(&self.sizes).chain(part.variables.iter().zip(&self.variables));
        part.constant + terms.map(|(factor, value)| factor * value).sum::<i64>()
    }

    fn run_loop(&mut self, part: &Loop) {
        let (from, to, level) =
            (self.value(&part.from), self.value(&part.to), self.variables.len());
        let runs = |&k: &i64| (to - from - k * part.step) * part.step > 0;
        let trips = (0..).take_while(|k| runs(k) || *k == 0 && part.test == Test::Bottom).count();
        let is_constant = [&part.from, &part.to]
            .iter()
            .all(|affine| affine.sizes == [0; 2] && affine.variables.is_empty());
        let trips = trips as i64;
        let factor = if is_constant { self.nest.factor.min(trips) } else { self.nest.factor };
        for k in 0..trips {
            if level == self.nest.jammed {
                // Each iteration of the remainder is a group of its own.
                self.groups += i64::from(k % factor == 0 || k >= trips / factor * factor);
            }
            self.variables.push(from + k * part.step);
            if level >= self.nest.jammed {
                self.iteration.push(k);
                self.moment.push(if level == self.nest.jammed { self.groups } else { k });
            }
            self.run_body(&part.body);
            self.variables.pop();
            self.iteration.pop();
            self.moment.pop();
        }
    }

    /// Each loop is a part of the body, and so is each stretch of code before, between and after them.
    fn run_body(&mut self, body: &[Statement]) {
        let (depth, mut part) = (self.moment.len(), 0);
        for statement in body {
            let is_loop = i64::from(matches!(statement, Statement::Loop(_)));
            self.moment.extend((depth > 0).then_some(part + is_loop));
            part += 2 * is_loop;
            match statement {
                Statement::Loop(inner) => self.run_loop(inner),
                Statement::Access(_, Some(condition)) if self.value(condition) < 0 => {}
                Statement::Access(access, _) if depth > 0 => self.record(access),
                Statement::Access(..) => {}
            }
            self.moment.truncate(depth);
        }
    }

    fn record(&mut self, access: &Access) {
        let row_length = match access.layout {
            Layout::Line => 0,
            Layout::Grid | Layout::Flat => ROW,
            Layout::FlatBySize => self.sizes[1],
        };
        let element = self.value(&access.row) * row_length + self.value(&access.column);
        let start = 4 * element + access.offset;
        self.events.push(Event {
            iteration: self.iteration.clone(),
            around: (self.nest.jammed > 0).then(|| self.variables[0]),
            array: access.array,
            bytes: start..start + access.bytes,
            writes: access.writes,
            moment: self.moment.clone(),
        });
    }
}
