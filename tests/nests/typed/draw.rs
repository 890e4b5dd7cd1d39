//! Random nests in C, whose counters, bounds and guards have every width and signedness, and often
//! stand at the edges of their types.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::expression::{Expression, INT, NAMES, PARAMETERS, Type, int};

/// The length of each dimension of `A` and `B`. `L` has its square.
pub const SIDE: i128 = 20;
pub const ARRAYS: [&str; 3] = ["A", "B", "L"];
pub const DECLARATIONS: &str = "unsigned A[20][20], B[20][20], L[400];\n";

/// The test counts these among the nests that are jammed.
pub const FEATURES: [&str; 14] = [
    "a counter of 8 bits",
    "a counter of 16 bits",
    "a counter of 64 bits",
    "an unsigned counter",
    "a counter at its type's edge",
    "a huge stride",
    "a run-time bound",
    "a run-time start",
    "a test for `!=`",
    "a loop that counts down",
    "a guard on a counter",
    "a guard on a parameter",
    "a subscript that is cast or masked",
    "three deep",
];

#[derive(Clone)]
pub struct Cell {
    pub array: usize,
    pub subscripts: Vec<Expression>,
}

pub enum Statement {
    /// The cell becomes a mixture of the others and of the counters.
    Assign {
        guard: Option<Expression>,
        cell: Cell,
        from: Vec<Cell>,
    },
    Loop(Loop),
}

pub struct Loop {
    pub ty: Type,
    pub start: Expression,
    pub test: Expression,
    pub next: Expression,
    pub is_constant: bool,
    pub body: Vec<Statement>,
}

pub struct Nest {
    pub parameters: [Type; PARAMETERS],
    pub outermost: Loop,
    pub factor: i64,
    pub features: BTreeSet<&'static str>,
}

struct Drawer {
    rng: Rng,
    parameters: [Type; PARAMETERS],
    depth: usize,
    /// For each loop around: its counter, and a small number that follows it.
    counters: Vec<(Expression, Expression)>,
    features: BTreeSet<&'static str>,
}

fn any_type(rng: &mut Rng) -> Type {
    Type { bits: rng.choice([8, 16, 32, 32, 64]).unwrap(), is_signed: rng.bool() }
}

impl Nest {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let parameters = [(); PARAMETERS].map(|()| any_type(&mut rng));
        let (depth, factor) =
            (rng.choice([2, 2, 2, 3]).unwrap(), rng.choice([2, 2, 3, 4]).unwrap());
        let mut drawer =
            Drawer { rng, parameters, depth, counters: Vec::new(), features: BTreeSet::new() };
        drawer.note("three deep", depth == 3);
        let outermost = drawer.draw_loop();
        Self { parameters, outermost, factor, features: drawer.features }
    }

    pub fn to_c(&self, name: &str) -> String {
        let parameters = Vec::from_iter(
            self.parameters.iter().zip(NAMES).map(|(ty, name)| format!("{ty} {name}")),
        );
        let mut text = format!("void {name}({}) {{\n", parameters.join(", "));
        write_loop(&mut text, &self.outermost, 0);
        text + "}\n"
    }
}

fn write_loop(text: &mut String, Loop { ty, start, test, next, body, .. }: &Loop, level: usize) {
    let (name, indent) = (NAMES[PARAMETERS + level], "  ".repeat(level + 1));
    let spell = |cell: &Cell| {
        ARRAYS[cell.array].to_string()
            + &String::from_iter(cell.subscripts.iter().map(|expression| format!("[{expression}]")))
    };
    _ = writeln!(text, "{indent}for ({ty} {name} = {start}; {test}; {name} = {next}) {{");
    for statement in body {
        match statement {
            Statement::Loop(inner) => write_loop(text, inner, level + 1),
            Statement::Assign { guard, cell, from } => {
                let guard = guard.as_ref().map_or(String::new(), |guard| format!("if ({guard}) "));
                let loads =
                    String::from_iter(from.iter().map(|cell| format!("{} * 3 + ", spell(cell))));
                _ = writeln!(
                    text,
                    "{indent}  {guard}{} = {loads}(unsigned)i * 7 + (unsigned){name};",
                    spell(cell)
                );
            }
        }
    }
    _ = writeln!(text, "{indent}}}");
}

impl Drawer {
    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn note(&mut self, feature: &'static str, is_present: bool) {
        self.features.extend(is_present.then_some(feature));
    }

    fn parameter(&self, index: usize) -> Expression {
        Expression::Variable(index, self.parameters[index])
    }

    /// Where a type ends, or where its other reading does.
    fn edge(&mut self, ty: Type) -> i128 {
        let middle = ty.least() + (1 << (ty.bits - 1));
        self.rng.choice([ty.least(), middle, ty.most()]).unwrap()
    }

    fn draw_loop(&mut self) -> Loop {
        let level = self.counters.len();
        let (kind, size) = (self.rng.u8(..10), usize::from(level > 0 && !self.one_in(4)));
        let ty = match kind {
            3..6 if !self.one_in(4) => self.parameters[size],
            6 => self.parameters[2],
            _ => any_type(&mut self.rng),
        };
        let counter = Expression::Variable(PARAMETERS + level, ty);
        let constant =
            |number| if ty.bits < 32 { int(number) } else { Expression::Constant(number, ty) };
        let (trips, mut step) = (self.rng.i128(2..7), self.rng.choice([1, 1, 1, 2]).unwrap());
        let (low, high, index) = match kind {
            0..3 => (constant(1), constant(1 + trips * step), counter.clone()),
            3..6 => {
                self.note("a run-time bound", true);
                let bound = if self.one_in(5) {
                    self.parameter(size).with("&", int(7))
                } else {
                    self.parameter(size)
                };
                (constant(1), bound.plus(-self.rng.i128(0..2)), counter.clone())
            }
            6 => {
                self.note("a run-time start", true);
                (
                    self.parameter(2),
                    self.parameter(2).plus(trips * step),
                    counter.clone().with("-", self.parameter(2)),
                )
            }
            7 => {
                self.note("a huge stride", true);
                step = ty.most() / 5;
                let low = if self.rng.bool() {
                    constant(0)
                } else {
                    self.parameter(2).with("&", int(15))
                };
                (low, constant(step * 4), counter.clone().with("/", constant(step)))
            }
            _ => {
                self.note("a counter at its type's edge", true);
                let span = trips * step;
                let low =
                    (self.edge(ty) - self.rng.i128(0..=span)).clamp(ty.least(), ty.most() - span);
                (constant(low), constant(low + span), counter.clone().with("-", constant(low)))
            }
        };
        let is_constant = low.is_constant() && high.is_constant();
        let counts_down = kind != 7 && self.one_in(5);
        let (start, bound, tests) =
            if counts_down { (high, low, [">", ">="]) } else { (low, high, ["<", "<="]) };
        let test = match self.rng.u8(..6) {
            0 if kind != 7 => "!=",
            1 => tests[1],
            _ => tests[0],
        };
        for (feature, bits) in FEATURES.into_iter().zip([8, 16, 64]) {
            self.note(feature, ty.bits == bits);
        }
        self.note("an unsigned counter", !ty.is_signed);
        self.note("a test for `!=`", test == "!=");
        self.note("a loop that counts down", counts_down);

        self.counters.push((counter.clone(), index));
        let body = self.body();
        self.counters.pop();
        let next = counter.clone().with(if counts_down { "-" } else { "+" }, constant(step));
        Loop { ty, start, test: counter.with(test, bound), next, is_constant, body }
    }

    fn body(&mut self) -> Vec<Statement> {
        if self.counters.len() == self.depth {
            return (0..self.rng.usize(1..=2)).map(|_| self.assignment()).collect();
        }
        let mut body = Vec::from_iter(self.one_in(6).then(|| self.assignment()));
        body.push(Statement::Loop(self.draw_loop()));
        body.extend(self.one_in(6).then(|| self.assignment()));
        body
    }

    fn assignment(&mut self) -> Statement {
        let guard = self.one_in(3).then(|| match self.rng.u8(..4) {
            0 => self.comparison().with("&&", self.comparison()),
            1 => self.comparison().with("||", self.comparison()),
            _ => self.comparison(),
        });
        let from = (0..self.rng.usize(0..=2)).map(|_| self.cell()).collect();
        Statement::Assign { guard, cell: self.cell(), from }
    }

    fn comparison(&mut self) -> Expression {
        let is_on_counter = self.rng.bool();
        self.note(
            if is_on_counter { "a guard on a counter" } else { "a guard on a parameter" },
            true,
        );
        let level = self.rng.usize(..self.counters.len());
        let left = if is_on_counter {
            self.counters[level].0.clone().plus(self.rng.i128(-3..=3))
        } else {
            self.parameter(2)
        };
        let ty = any_type(&mut self.rng);
        let left = if self.rng.bool() { left.cast(ty) } else { left };
        let right = match self.rng.u8(..3) {
            0 => int(self.rng.i128(0..5)),
            1 => Expression::Constant(ty.wrap(self.edge(ty) + self.rng.i128(-2..=2)), ty),
            _ => {
                let index = self.rng.usize(..PARAMETERS);
                self.parameter(index)
            }
        };
        left.with(self.rng.choice(["<", "<=", ">", ">=", "==", "!="]).unwrap(), right)
    }

    fn cell(&mut self) -> Cell {
        let (array, innermost) = (self.rng.choice([0, 0, 1, 2]).unwrap(), self.counters.len() - 1);
        let mut levels = [0, self.rng.usize(innermost.min(1)..=innermost)];
        if self.one_in(6) {
            levels.reverse();
        }
        let [row, column] = levels.map(|level| self.subscript(level));
        let subscripts = match array {
            2 if self.one_in(3) => vec![column],
            2 => vec![row.cast(INT).with("*", int(SIDE)).with("+", column)],
            _ => vec![row, column],
        };
        Cell { array, subscripts }
    }

    fn subscript(&mut self, level: usize) -> Expression {
        let offset = if self.rng.bool() { 1 } else { self.rng.i128(0..3) };
        let (counter, index) = self.counters[level].clone();
        let kind = self.rng.u8(..16);
        self.note("a subscript that is cast or masked", kind < 3);
        match kind {
            0 => index.plus(offset).cast(any_type(&mut self.rng)),
            1 => index.plus(offset + 256).cast(Type { bits: 8, is_signed: false }),
            2 => counter.with("&", int(7)).plus(offset),
            _ => index.plus(offset),
        }
    }
}
