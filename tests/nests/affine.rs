//! Random affine nests. Each folds what it loads into a sum, and stores that sum.

use std::collections::BTreeSet;

use fastrand::Rng;

/// The elements in a row of an array whose rows have a constant length.
pub const ROW: i64 = 12;

/// What a transform could trip over. The test counts these among the nests that are jammed.
pub const FEATURES: [&str; 15] = [
    "three deep",
    "a loop around the jammed one",
    "inner loops in a row",
    "accesses in Fore",
    "accesses in Aft",
    "a condition",
    "a run-time bound",
    "a triangular loop",
    "a loop that counts down",
    "a guarded loop",
    "a loop tested at its bottom",
    "a two-dimensional array",
    "a flattened array",
    "mixed sizes",
    "a running total",
];

/// The run-time sizes `%n` and `%m`.
pub type Sizes = [i64; 2];

/// A constant, plus multiples of the sizes and of the variables of the loops around, outermost first.
#[derive(Clone, Default)]
pub struct Affine {
    pub constant: i64,
    pub sizes: Sizes,
    pub variables: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// `a[column]`
    Line,
    /// `a[row][column]`
    Grid,
    /// `a[row * ROW + column]`
    Flat,
    /// `a[row * m + column]`
    FlatBySize,
}

pub struct Access {
    pub array: usize,
    pub layout: Layout,
    pub row: Affine,
    pub column: Affine,
    /// The arrays have elements of 4 bytes. An access may start within one, and span several.
    pub offset: i64,
    pub bytes: i64,
    pub writes: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    Top,
    /// At the bottom, and once more before the loop.
    Guarded,
    Bottom,
}

/// Its variable goes from `from` towards `to`, which it never takes.
pub struct Loop {
    pub from: Affine,
    pub to: Affine,
    pub step: i64,
    pub test: Test,
    pub body: Vec<Statement>,
}

pub enum Statement {
    /// It runs unless there is a condition, and that is negative.
    Access(Access, Option<Affine>),
    Loop(Loop),
}

pub struct Nest {
    pub outermost: Loop,
    /// The depth of the loop to jam, from 0. It is the only loop at that depth.
    pub jammed: usize,
    pub factor: i64,
    /// The type of the loops' variables.
    pub ty: &'static str,
    /// Whether the jammed loop ends by folding its sum into the function's result.
    pub has_total: bool,
    /// Whether it may use the sizes.
    pub is_symbolic: bool,
    pub features: BTreeSet<&'static str>,
}

struct Drawer {
    rng: Rng,
    depth: usize,
    jammed: usize,
    is_symbolic: bool,
    has_mixed_sizes: bool,
    /// For each array, its layout and the variables that its rows and columns mostly follow.
    arrays: Vec<(Layout, [usize; 2])>,
    features: BTreeSet<&'static str>,
}

impl Nest {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (depth, is_symbolic) = (rng.choice([2, 2, 3]).unwrap(), rng.u8(..3) == 0);
        let jammed = usize::from(depth == 3 && rng.u8(..3) == 0);
        let flat = if is_symbolic { Layout::FlatBySize } else { Layout::Flat };
        let array = |_| {
            let layout = rng.choice([Layout::Line, Layout::Grid, Layout::Grid, flat, flat]);
            let (row, ahead) = (rng.choice([jammed, jammed, 0, 1]).unwrap(), rng.usize(1..depth));
            (layout.unwrap(), [row, (row + ahead) % depth])
        };
        let arrays = Vec::from_iter((0..1 + seed % 3).map(array));
        let (has_mixed_sizes, has_total) = (rng.u8(..4) == 0, rng.bool());
        let (factor, ty) = (rng.choice([2, 2, 3, 4, 5]).unwrap(), rng.choice(["i32", "i64"]));
        let features = BTreeSet::new();
        let mut drawer =
            Drawer { rng, depth, jammed, is_symbolic, has_mixed_sizes, arrays, features };
        drawer.note("three deep", depth == 3);
        drawer.note("a loop around the jammed one", jammed > 0);
        drawer.note("a running total", has_total);
        let outermost = drawer.draw_loop(0);
        Self {
            outermost,
            jammed,
            factor,
            ty: ty.unwrap(),
            has_total,
            is_symbolic,
            features: drawer.features,
        }
    }
}

impl Drawer {
    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn note(&mut self, feature: &'static str, is_present: bool) {
        self.features.extend(is_present.then_some(feature));
    }

    fn draw_loop(&mut self, level: usize) -> Loop {
        let stride = self.rng.choice([1, 1, 1, 2, 3]).unwrap();
        let low = Affine { constant: self.rng.i64(-1..3), ..Affine::default() };
        let mut high = low.clone();
        // A bound that followed the jammed loop would make the copies uneven.
        let followed = (0..level).find(|&outer| outer != self.jammed);
        if self.is_symbolic && !self.one_in(4) {
            self.note("a run-time bound", true);
            high.sizes[usize::from(level > 0 && !self.one_in(5))] = 1;
            high.constant = self.rng.i64(-1..=0);
        } else if let Some(followed) = followed.filter(|_| self.one_in(3)) {
            self.note("a triangular loop", true);
            high.variables = Vec::from_iter((0..level).map(|outer| i64::from(outer == followed)));
            high.constant += 2;
        } else {
            high.constant += stride * self.rng.i64(1..if level == self.jammed { 8 } else { 5 }) + 1;
        }
        let test = self.rng.choice([Test::Top, Test::Top, Test::Guarded, Test::Bottom]).unwrap();
        let counts_down = self.one_in(5);
        self.note("a guarded loop", test == Test::Guarded);
        self.note("a loop tested at its bottom", test == Test::Bottom);
        self.note("a loop that counts down", counts_down);
        let (from, to, step) = if counts_down { (high, low, -stride) } else { (low, high, stride) };
        Loop { from, to, step, test, body: self.body(level) }
    }

    fn body(&mut self, level: usize) -> Vec<Statement> {
        if level + 1 == self.depth {
            let count = self.rng.usize(1..=3);
            let writes =
                Vec::from_iter((1..=count).map(|position| self.one_in(4) != (position == count)));
            return writes.into_iter().map(|is_write| self.access(level, is_write)).collect();
        }
        let mut body = Vec::new();
        self.perhaps_access(level, "accesses in Fore", &mut body);
        body.push(Statement::Loop(self.draw_loop(level + 1)));
        if level >= self.jammed && self.one_in(8) {
            self.note("inner loops in a row", true);
            self.perhaps_access(level, "accesses in Aft", &mut body);
            body.push(Statement::Loop(self.draw_loop(level + 1)));
        }
        self.perhaps_access(level, "accesses in Aft", &mut body);
        body
    }

    fn perhaps_access(&mut self, level: usize, feature: &'static str, body: &mut Vec<Statement>) {
        while self.one_in(4) {
            self.note(feature, level == self.jammed);
            let writes = self.rng.bool();
            body.push(self.access(level, writes));
        }
    }

    fn access(&mut self, level: usize, writes: bool) -> Statement {
        let array = self.rng.usize(..self.arrays.len());
        let (layout, followed) = self.arrays[array];
        let [row, column] = followed.map(|dimension| self.subscript(level, dimension));
        let (offset, bytes) = match self.has_mixed_sizes {
            true => (self.rng.i64(0..4), 1 << self.rng.u8(..5)),
            false => (0, 4),
        };
        let condition = self.one_in(6).then(|| Affine {
            constant: self.rng.i64(-3..4),
            variables: Vec::from_iter((0..=level).map(|_| self.rng.i64(-1..=1))),
            sizes: [0; 2],
        });
        self.note("a two-dimensional array", layout == Layout::Grid);
        self.note("a flattened array", matches!(layout, Layout::Flat | Layout::FlatBySize));
        self.note("mixed sizes", bytes != 4);
        self.note("a condition", condition.is_some());
        Statement::Access(Access { array, layout, row, column, offset, bytes, writes }, condition)
    }

    /// Mostly one variable and a small offset, as in a stencil.
    fn subscript(&mut self, level: usize, followed: usize) -> Affine {
        let is_wild = self.one_in(4);
        let factor =
            |level| if is_wild { self.rng.i64(-2..=2) } else { i64::from(level == followed) };
        let variables = Vec::from_iter((0..=level).map(factor));
        let constant = if self.rng.bool() { 0 } else { self.rng.i64(-2..=2) };
        Affine { constant, variables, sizes: [0; 2] }
    }
}
