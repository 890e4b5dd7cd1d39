//! Programs as a front end writes them: nests of counted loops over arrays.

mod code;
mod commuting;
mod conditions;
mod counter;
mod loops;
mod separable;
mod statements;

use code::{Code, Variable};
pub use counter::PREDICATES;
use fastrand::Rng;

use super::{Dialect, Features, Program, Shape};

/// `%x` may be poison. `%p` and `%q` may overlap, and have 100 elements on either side.
const PARAMETERS: &str = "i32 noundef %n, i32 noundef %k, ptr noundef nonnull %p, \
    ptr noundef nonnull %q, ptr noalias noundef align 4 dereferenceable(32) %r, i32 %x";

/// `%shaky` equals `%a` where `%sound` holds, and is poison elsewhere. `%perhaps` is null there.
const ENTRY: [&str; 7] = [
    "%a = and i32 %n, 7",
    "%b = and i32 %k, 7",
    "%sound = icmp slt i32 %b, 5",
    "%brink = add nsw i32 %b, 2147483643",
    "%nought = and i32 %brink, 0",
    "%shaky = add i32 %a, %nought",
    "%perhaps = select i1 %sound, ptr %q, ptr null",
];

/// The first variables are sums, which statements change. The others never change.
const SUMS: [Variable; 3] = [0, 1, 2];
const A: Variable = 3;
const B: Variable = 4;
const ARRAYS: [Variable; 2] = [5, 6];

/// A loop around the code being written.
struct Around {
    counter: counter::Counter,
    behaviour: counter::Behaviour,
    variable: Variable,
    /// The array that a pointer walks.
    array: Variable,
    latch: usize,
    exit: usize,
}

struct Writer<'a> {
    rng: &'a mut Rng,
    code: Code,
    is_risky: bool,
    shape: Shape,
    /// Of four variables, how many live in memory.
    in_memory: u8,
    around: Vec<Around>,
    /// How many more loops may be written.
    loops_left: u32,
    headers: Vec<String>,
    depth: u32,
    features: Features,
}

pub fn write(rng: &mut Rng, name: &str, shape: Shape, dialect: Dialect) -> Program {
    let mut writer = Writer {
        in_memory: rng.choice([0, 0, 0, 2, 4, 4]).unwrap(),
        loops_left: rng.u32(1 + u32::from(shape == Shape::Separable)..=3),
        rng,
        code: Code::new(),
        is_risky: dialect == Dialect::Risky,
        shape,
        around: Vec::new(),
        headers: Vec::new(),
        depth: 0,
        features: Features::new(),
    };
    ENTRY.iter().for_each(|line| writer.code.emit(line.to_string()));
    for value in ["%n", "%k", "1", "%a", "%b"] {
        writer.declare("i32", value.into());
    }
    for array in ["%p", "%q"] {
        writer.declare("ptr", array.into());
    }
    if shape == Shape::Commuting && writer.rng.bool() {
        writer.twin_loops();
    }
    while writer.loops_left > 0 {
        writer.counted_loop();
    }
    writer.leave();
    let Writer { code, headers, depth, features, .. } = writer;
    let function = format!("define i32 @{name}({PARAMETERS}) {{\n{}}}\n", code.finish());
    Program { function, headers, depth, features }
}

impl Writer<'_> {
    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn has(&mut self, feature: &'static str) {
        self.features.insert(feature);
    }

    fn declare(&mut self, ty: &'static str, value: String) -> Variable {
        let is_in_memory = self.rng.u8(..4) < self.in_memory;
        self.features.extend(is_in_memory.then_some("variable in memory"));
        self.code.declare(ty, is_in_memory, value)
    }

    fn any_of(&mut self, variables: &[Variable]) -> String {
        let variable = self.pick(variables);
        self.code.get(variable)
    }

    /// Folds a value into a sum, so that the order of values matters.
    fn absorb(&mut self, value: &str) {
        let (sum, odd) = (self.pick(&SUMS), self.rng.u32(1..50) * 2 + 1);
        let old = self.code.get(sum);
        let scaled = self.code.value(format!("mul i32 {old}, {odd}"));
        let new = self.code.value(format!("add i32 {scaled}, {value}"));
        self.code.set(sum, new);
    }

    fn leave(&mut self) {
        let [first, second, third] = SUMS.map(|sum| self.code.get(sum));
        let mixed = self.code.value(format!("xor i32 {first}, {second}"));
        let hash = self.code.value(format!("sub i32 {mixed}, {third}"));
        self.code.emit(format!("ret i32 {hash}"));
    }
}
