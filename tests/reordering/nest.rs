//! Random affine nests. Each can be written as C, and enumerated and run here, with no help from the engine.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;

const COUNTERS: [&str; 3] = ["i", "j", "k"];
const SIDE: i64 = 64;
/// The greatest `n` that a nest is run with.
pub const LARGEST: i64 = 7;

/// Factors of the counters and of `n`, and a constant.
#[derive(Clone, Default)]
struct Affine([i64; 3], i64, i64);

impl Affine {
    fn at(&self, counters: &[i64], n: i64) -> i64 {
        self.0.iter().zip(counters).map(|(factor, counter)| factor * counter).sum::<i64>()
            + self.1 * n
            + self.2
    }

    fn spelled(&self) -> String {
        let terms =
            self.0.into_iter().zip(COUNTERS).chain([(self.1, "n")]).filter(|term| term.0 != 0);
        let mut terms = Vec::from_iter(terms.map(|(factor, name)| {
            if factor == 1 { name.into() } else { format!("{factor} * {name}") }
        }));
        terms.extend((self.2 != 0 || terms.is_empty()).then(|| self.2.to_string()));
        terms.join(" + ").replace("+ -", "- ")
    }
}

#[derive(Clone)]
pub struct Loop {
    first: Affine,
    last: Affine,
    pub step: i64,
    is_strict: bool,
}

impl Loop {
    pub fn starts_still(&self) -> bool {
        self.first.0 == [0; 3]
    }
}

#[derive(Clone)]
pub struct Access {
    array: usize,
    subscripts: [Affine; 2],
}

impl Access {
    pub fn spelled(&self) -> String {
        format!(
            "{}[{}][{}]",
            ["A", "B"][self.array],
            self.subscripts[0].spelled(),
            self.subscripts[1].spelled()
        )
    }

    fn cell(&self, counters: &[i64]) -> [i64; 3] {
        [self.array as i64, self.subscripts[0].at(counters, 0), self.subscripts[1].at(counters, 0)]
    }
}

/// Two reads, and then a write.
type Statement = [Access; 3];

pub struct Part {
    pub loops: Vec<Loop>,
    pub statements: Vec<Statement>,
}

/// One nest, or two loops that make the same trips.
pub struct Nest {
    pub parts: Vec<Part>,
    pub is_symbolic: bool,
    ty: &'static str,
}

/// One run of one statement.
#[derive(Clone)]
pub struct Instance {
    pub part: usize,
    pub statement: usize,
    pub counters: Vec<i64>,
    /// How many trips each loop has made before.
    pub trips: Vec<i64>,
}

/// Two runs of accesses to one cell, of which one writes: the instance and the access of each.
pub type Conflict = [(usize, usize); 2];

fn random_loop(rng: &mut Rng, level: usize, is_symbolic: bool) -> Loop {
    let mut low = Affine([0; 3], 0, rng.i64(-1..3));
    let mut high = if is_symbolic && rng.u8(..4) > 0 {
        Affine([0; 3], 1, rng.i64(-1..2))
    } else {
        Affine([0; 3], 0, rng.i64(0..9))
    };
    if level > 0 {
        let (outer, factor) = (rng.usize(..level), rng.choice([1, 1, 1, 2, -1]).unwrap());
        match rng.u8(..8) {
            0 => low.0[outer] = factor,
            1 => (high.0[outer], high.1, high.2) = (factor, 0, rng.i64(0..3)),
            2 => (low.0[outer], high.0[outer]) = (factor, factor),
            _ => {}
        }
    }
    let step = rng.choice([1, 1, 1, 1, 2, 3, -1, -1, -2]).unwrap();
    let (first, last) = if step > 0 { (low, high) } else { (high, low) };
    Loop { first, last, step, is_strict: rng.bool() }
}

fn random_statements(rng: &mut Rng, depth: usize) -> Vec<Statement> {
    let is_plain = rng.u8(..3) > 0;
    let count = rng.choice([1, 1, 2, 2, 3]).unwrap();
    let mut access = |is_write: bool| {
        let subscripts = [0, 1].map(|position| {
            let mut sum = Affine(
                [0; 3],
                0,
                SIDE / 2 + if is_write || rng.bool() { 0 } else { rng.i64(-2..3) },
            );
            if is_plain {
                sum.0[position.min(depth - 1)] = 1;
            } else {
                sum.0[..depth]
                    .iter_mut()
                    .for_each(|factor| *factor = rng.choice([0, 0, 1, 1, -1, 2]).unwrap());
            }
            sum
        });
        Access { array: rng.usize(..2), subscripts }
    };
    (0..count).map(|_| [false, false, true].map(&mut access)).collect()
}

impl Nest {
    pub fn new(rng: &mut Rng, are_two_loops: bool) -> Self {
        let (is_symbolic, ty) = (rng.u8(..3) == 0, rng.choice(["int", "int", "long"]).unwrap());
        loop {
            let depth = if are_two_loops { 1 } else { rng.choice([2, 2, 3]).unwrap() };
            let loops =
                Vec::from_iter((0..depth).map(|level| random_loop(rng, level, is_symbolic)));
            let mut parts =
                vec![Part { loops: loops.clone(), statements: random_statements(rng, depth) }];
            if are_two_loops {
                let (mut second, shift) = (loops[0].clone(), rng.choice([0, 0, 1, -1]).unwrap());
                second.first.2 += shift;
                second.last.2 += shift;
                parts.push(Part { loops: vec![second], statements: random_statements(rng, 1) });
            }
            let nest = Self { parts, is_symbolic, ty };
            let is_inside = |instance: &Instance| {
                nest.accesses(instance).iter().all(|access| {
                    access.cell(&instance.counters).iter().all(|index| (0..SIDE).contains(index))
                })
            };
            if (0..=LARGEST).all(|n| nest.instances(n).iter().all(is_inside)) {
                return nest;
            }
        }
    }

    /// The nest is in `f`, and `test` returns a digest of what it leaves in the arrays.
    pub fn as_c(&self) -> String {
        let (ty, mut text) = (self.ty, String::new());
        for Part { loops, statements } in &self.parts {
            for (Loop { first, last, step, is_strict }, name) in loops.iter().zip(COUNTERS) {
                let end =
                    Affine(last.0, last.1, last.2 + if *is_strict { step.signum() } else { 0 });
                let test =
                    [[">=", ">"], ["<=", "<"]][usize::from(*step > 0)][usize::from(*is_strict)];
                text += &format!(
                    "for ({ty} {name} = {}; {name} {test} {}; {name} += {step})\n",
                    first.spelled(),
                    end.spelled()
                );
            }
            let salt = ["i", "i + 5 * j", "i + 5 * j + 25 * k"][loops.len() - 1];
            let statement = |[a, b, target]: &Statement| {
                format!(
                    "{} = {} * 3 + {} * 7 + ({salt} + 1);\n",
                    target.spelled(),
                    a.spelled(),
                    b.spelled()
                )
            };
            text += &format!("{{\n{}}}\n", String::from_iter(statements.iter().map(statement)));
        }
        format!(
            "unsigned A[{SIDE}][{SIDE}], B[{SIDE}][{SIDE}];\n__attribute__((noinline)) void f({ty} n) {{\n{text}}}\n\
             long test(int n) {{ f(n); unsigned sum = 0; int at = 0;\n\
             while (at < {SIDE} * {SIDE}) {{ sum = sum * 33 + A[at / {SIDE}][at % {SIDE}] * 5 + B[at / {SIDE}][at % {SIDE}]; at++; }}\n\
             return sum; }}\n"
        )
    }

    pub fn accesses(&self, instance: &Instance) -> &Statement {
        &self.parts[instance.part].statements[instance.statement]
    }

    /// In the original order.
    pub fn instances(&self, n: i64) -> Vec<Instance> {
        let mut found = Vec::new();
        for (part, Part { loops, statements }) in self.parts.iter().enumerate() {
            let mut points = vec![(Vec::new(), Vec::new())];
            for own in loops {
                let deeper = |(counters, trips): (Vec<i64>, Vec<i64>)| {
                    let (first, last) = (own.first.at(&counters, n), own.last.at(&counters, n));
                    let values = (0..).map(move |trip| (first + trip * own.step, trip));
                    let values = values
                        .take_while(move |(value, _)| (last - value) * own.step.signum() >= 0);
                    values.map(move |(value, trip)| {
                        ([&counters[..], &[value]].concat(), [&trips[..], &[trip]].concat())
                    })
                };
                points = points.into_iter().flat_map(deeper).collect();
            }
            for (counters, trips) in points {
                found.extend((0..statements.len()).map(|statement| Instance {
                    part,
                    statement,
                    counters: counters.clone(),
                    trips: trips.clone(),
                }));
            }
        }
        found
    }

    pub fn conflicts(&self, instances: &[Instance]) -> Vec<Conflict> {
        let (mut by_cell, mut found) = (HashMap::<_, Vec<(usize, usize)>>::new(), Vec::new());
        for (at, instance) in instances.iter().enumerate() {
            for (index, access) in self.accesses(instance).iter().enumerate() {
                let earlier = by_cell.entry(access.cell(&instance.counters)).or_default();
                found.extend(
                    earlier
                        .iter()
                        .filter(|first| first.1 == 2 || index == 2)
                        .map(|&first| [first, (at, index)]),
                );
                earlier.push((at, index));
            }
        }
        found
    }

    /// What `test` returns if the statements run in this order.
    pub fn digest(&self, instances: &[Instance]) -> u32 {
        let mut memory = BTreeMap::<_, u32>::new();
        for instance in instances {
            let [a, b, target] =
                self.accesses(instance).each_ref().map(|access| access.cell(&instance.counters));
            let [a, b] = [a, b].map(|cell| memory.get(&cell).copied().unwrap_or(0));
            let salt: i64 = instance
                .counters
                .iter()
                .zip([1, 5, 25])
                .map(|(counter, factor)| counter * factor)
                .sum();
            memory.insert(
                target,
                a.wrapping_mul(3).wrapping_add(b.wrapping_mul(7)).wrapping_add((salt + 1) as u32),
            );
        }
        (0..SIDE * SIDE).fold(0_u32, |sum, at| {
            let [a, b] = [0, 1]
                .map(|array| memory.get(&[array, at / SIDE, at % SIDE]).copied().unwrap_or(0));
            sum.wrapping_mul(33).wrapping_add(a.wrapping_mul(5)).wrapping_add(b)
        })
    }
}
