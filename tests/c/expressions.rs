//! Random C expressions. None has a side effect or undefined behaviour, whatever its variables hold.

use fastrand::Rng;

pub const INTEGER_TYPES: [&str; 11] = [
    "bool",
    "char",
    "signed char",
    "uint8_t",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "size_t",
    "enum colour",
];
/// One variable of each of those types, and some within other objects.
pub const VARIABLES: [&str; 15] = [
    "v0",
    "v1",
    "v2",
    "v3",
    "v4",
    "v5",
    "v6",
    "v7",
    "v8",
    "v9",
    "v10",
    "g",
    "own.small",
    "last->wide",
    "*cursor",
];
const CONSTANTS: [&str; 14] = [
    "0",
    "1",
    "-1",
    "7",
    "255",
    "0x80",
    "'z'",
    "40000",
    "0x7fffffff",
    "0x80000000",
    "3u",
    "-5000000000",
    "BLUE",
    "sizeof own",
];

pub struct Expressions {
    pub rng: Rng,
    /// Of the loops around. Each lies from 0 to 7.
    pub counters: Vec<String>,
}

impl Expressions {
    pub fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn index(&mut self) -> String {
        match self.rng.choice(&self.counters).filter(|_| self.rng.u8(..4) > 0) {
            Some(counter) => counter.clone(),
            None => format!("{} & 7", self.integer(0)),
        }
    }

    pub fn element(&mut self) -> String {
        let (i, j) = (self.index(), self.index());
        match self.rng.u8(..5) {
            0 => format!("a[{i}]"),
            1 => format!("*(b + ({i}))"),
            2 => format!("grid[{i}][{j}]"),
            3 => format!("cells[{i}].list[({j}) / 4]"),
            _ => format!("table[{i}][{j}]"),
        }
    }

    pub fn integer(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.rng.u8(..6) {
                0 => format!("({})", self.pick(&CONSTANTS)),
                1 => self.rng.choice(&self.counters).cloned().unwrap_or("n".into()),
                _ => format!("({})", self.pick(&VARIABLES)),
            };
        }
        let [a, b] = [(); 2].map(|()| {
            let depth = self.rng.u32(..depth);
            self.integer(depth)
        });
        let arithmetic = self.pick(&["+", "-", "*"]);
        let text = match self.rng.u8(..18) {
            0 => format!("(short){a} {arithmetic} (uint8_t){b}"),
            1 => format!("(long)(int){a} {arithmetic} (unsigned short){b}"),
            2 => format!("(unsigned){a} {arithmetic} (int){b}"),
            3 => format!("{a} {arithmetic} (uint64_t){b}"),
            4 => format!("{a} {} (({b} & 7) + 1)", self.pick(&["/", "%"])),
            5 => format!("{a} {} (-2 - (int)({b} & 3))", self.pick(&["/", "%"])),
            6 => format!("(unsigned){a} << ({b} & 31)"),
            7 => format!("{a} >> ({b} & 15)"),
            8 => format!("{a} {} {b}", self.pick(&["&", "|", "^", "&&", "||", ","])),
            9 | 10 => format!("{a} {} {b}", self.comparison()),
            11 => format!("{} ? {a} : {b}", self.integer(depth - 1)),
            12 => {
                format!("{}{a}", self.pick(&["!", "~", "+", "-(short)", "-(unsigned)", "sizeof "]))
            }
            13 => format!("({}){a}", self.pick(&INTEGER_TYPES)),
            14 => format!("(long){}", self.real(depth.min(2))),
            15 => format!("{} {} {a}", self.real(1), self.comparison()),
            16 => format!("MAX({a}, turned(own, {b}).small)"),
            _ => self.element(),
        };
        format!("({text})")
    }

    fn comparison(&mut self) -> &'static str {
        self.pick(&["<", "<=", ">", ">=", "==", "!="])
    }

    /// Each leaf is at most 128 in size, so a depth of 3 still fits a `long`.
    pub fn real(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.rng.u8(..3) {
                0 => format!("(float)(signed char){}", self.integer(0)),
                _ => self.pick(&["x", "y", "own.weight", "0.1", "1.5f", "(-3e-2)"]).into(),
            };
        }
        let (a, b) = (self.real(depth - 1), self.real(depth - 1));
        match self.rng.u8(..5) {
            0 => format!("({a} / (fabs({b}) + 1))"),
            1 => format!("(-({}){a})", self.pick(&["float", "double"])),
            _ => format!("({a} {} {b})", self.pick(&["+", "-", "*"])),
        }
    }
}
