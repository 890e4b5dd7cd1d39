//! Seeded programs in SSA form, written without the help of LLVM or of the engine under test.

mod body;
mod graph;
pub mod operations;

use std::collections::BTreeSet;

use fastrand::Rng;
use graph::Graph;

/// What generated functions refer to. In a batch, `driver.ll` defines the callees.
const PRELUDE: &str = "\
@global = global [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6]
declare void @observe(i32)
declare i32 @__gxx_personality_v0(...)
declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
";

/// What a function may do, besides ending.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// It is defined on every input.
    Defined,
    /// It may overflow into poison, or divide by zero.
    Risky,
    /// It is defined, and has landing pads.
    Throwing,
}

/// What a transform could trip over. Tests count these, so that none silently stops occurring.
pub const FEATURES: [&str; 15] = [
    "nest",
    "three-deep nest",
    "several exits",
    "several latches",
    "irreducible cycle",
    "switch",
    "duplicate edge",
    "counted loop",
    "invariant branch",
    "swapping phis",
    "load through an argument",
    "store through an argument",
    "load from a global",
    "store to a global",
    "external call",
];

type Features = BTreeSet<&'static str>;

/// One function of the form `i32 (i32 %n, i32 %k, ptr %p, ptr %q)`, with at least one loop.
pub struct Program {
    /// Its definition.
    pub function: String,
    /// The names of its loops' headers.
    pub headers: Vec<String>,
    /// The depth of its deepest nest.
    pub depth: u32,
    /// Those of [`FEATURES`] that occur in one of its cycles.
    pub features: Features,
}

impl Program {
    /// Draws a function.
    pub fn new(rng: &mut Rng, name: &str, dialect: Dialect) -> Self {
        let draw = || Graph::new(rng, dialect == Dialect::Throwing);
        let graph = std::iter::repeat_with(draw).find(|graph| graph.depth() > 0).unwrap();
        let (function, mut features) = body::write(rng, &graph, name, dialect);
        features.extend(graph.features());
        let headers = graph.loops.iter().map(|it| format!("b{}", it.header)).collect();
        Self { function, headers, depth: graph.depth(), features }
    }

    /// A module with this function alone. Its callees stay external.
    pub fn module(&self) -> String {
        format!("{PRELUDE}declare i32 @ask(i32)\n\n{}", self.function)
    }
}

/// A module for `driver.ll`, whose `@f` calls `size` functions, drawn from the dialects in turn.
/// After each it prints the result and sums of memory.
pub fn batch(seed: u64, size: usize, dialects: &[Dialect]) -> String {
    let mut rng = Rng::with_seed(seed);
    let (mut functions, mut calls) = (String::new(), String::new());
    for (index, &dialect) in dialects.iter().cycle().take(size).enumerate() {
        functions += &Program::new(&mut rng, &format!("g{index}"), dialect).function;
        // Below 8 elements apart, the two pointers overlap.
        let q = format!("getelementptr (i32, ptr @buffer, i32 {})", rng.usize(..=8));
        calls += &format!(
            "  %r{index} = call i32 @g{index}(i32 %n, i32 %k, ptr @buffer, ptr {q})
  call void @report(i32 {index}, i32 %r{index})\n"
        );
    }
    let harness = include_str!("harness.ll");
    let f = format!("define i32 @f(i32 %n, i32 %k) {{\n{calls}  ret i32 0\n}}\n");
    format!("{PRELUDE}{harness}{functions}{f}")
}
