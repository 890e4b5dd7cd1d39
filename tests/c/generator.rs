//! Random C programs that end, are well defined, and print a hash of all that they compute.

use fastrand::Rng;

use crate::c::expressions::{Expressions, INTEGER_TYPES, VARIABLES};

const FRAME: &str = include_str!("frame.c");
const DEEPEST: usize = 3;

pub fn program(seed: u64) -> String {
    let mut it = Expressions { rng: Rng::with_seed(seed), counters: Vec::new() };
    let declare = |(index, ty)| format!("{ty} v{index} = {} * n;\n", it.rng.i16(..));
    let variables = String::from_iter(INTEGER_TYPES.iter().enumerate().map(declare));
    let body = String::from_iter((0..4).map(|_| any_loop(&mut it, 3) + &statement(&mut it, 1)));
    let results = String::from_iter(VARIABLES.iter().map(|it| format!("mix({it}); ")));
    FRAME.replace("VARIABLES", &variables).replace("BODY", &body).replace("RESULTS", &results)
}

fn block(it: &mut Expressions, depth: u32) -> String {
    String::from_iter((0..it.rng.u8(1..4)).map(|_| statement(it, depth)))
}

fn condition(it: &mut Expressions) -> String {
    match (it.rng.u8(..4), it.counters.last()) {
        (0, _) => "flag".into(),
        (1, Some(counter)) => format!("{counter} < {}", it.rng.u8(1..4)),
        _ => it.integer(2),
    }
}

fn statement(it: &mut Expressions, depth: u32) -> String {
    let is_in_loop = !it.counters.is_empty();
    let text = match it.rng.u8(..if depth == 0 { 7 } else { 13 }) {
        0 => format!("{} = {};", it.pick(&VARIABLES), it.integer(3)),
        1 => format!("{} {} {};", it.element(), it.pick(&["=", "^=", "|=", "&="]), it.integer(2)),
        2 => format!(
            "{} {} (signed char){};",
            it.pick(&["v0", "v1", "v3", "v4", "v7", "v9"]),
            it.pick(&["+=", "-=", "*="]),
            it.integer(2)
        ),
        3 => format!(
            "{} {} ({} & 3) + 1;",
            it.pick(&["v3", "v5", "v7", "v9"]),
            it.pick(&["/=", "%=", "<<=", ">>="]),
            it.integer(1)
        ),
        4 => format!("mix({});", it.pick(&["v0++", "--v2", "v3--", "++v5", "v7++", "own.small--"])),
        5 => format!("{} = fmod({}, 100);", it.pick(&["x", "y", "own.weight"]), it.real(2)),
        6 if it.rng.u8(..4) == 0 => {
            format!("own = turned(cells[{}], 1); last = &cells[{}];", it.index(), it.index())
        }
        6 => format!("mix({});", it.integer(3)),
        7 | 8 => format!(
            "if ({}) {{\n{}}} else {{\n{}}}",
            condition(it),
            block(it, depth - 1),
            block(it, 0)
        ),
        9 => {
            let [first, second, third] = [(); 3].map(|()| statement(it, depth - 1));
            let chosen = if it.rng.bool() { "flag".into() } else { it.integer(1) + " % 4" };
            format!(
                "switch ({chosen}) {{\ncase 0: {first}default: {second}break;\ncase 1: case 2: {third}}}"
            )
        }
        10 if is_in_loop => format!(
            "if ({}) {};",
            condition(it),
            it.pick(&["break", "continue", "break", "goto done"])
        ),
        _ if it.counters.len() < DEEPEST => any_loop(it, depth),
        _ => format!("cursor = &b[{}];", it.index()),
    };
    text + "\n"
}

fn any_loop(it: &mut Expressions, depth: u32) -> String {
    let (i, ty) = (
        format!("i{}", it.counters.len()),
        it.pick(&["int", "int", "long", "unsigned", "short", "uint8_t"]),
    );
    let bound = it.pick(&["n", "n", "3", "5"]);
    it.counters.push(i.clone());
    let body = block(it, depth - 1);
    it.counters.pop();
    match it.rng.u8(..10) {
        0 => format!("for (int {i} = {bound} - 1; {i} >= 0; {i} -= 2) {{\n{body}}}\n"),
        1 => format!("{{ {ty} {i} = {bound}; while ({i}-- > 0) {{\n{body}}} }}\n"),
        2 => format!("{{ {ty} {i} = 0; do {{\n{body}}} while (++{i} < {bound}); }}\n"),
        3 => {
            format!("for (unsigned *p = b; p != b + {bound}; p++) {{ long {i} = p - b;\n{body}}}\n")
        }
        4 => format!("for (int k = 0; k < {bound}; k++) b[k] += other[k] * 3;\n"),
        5 => format!(
            "for (int r = 0; r < {bound}; r++)\nfor (int c = 1; c < width; c++) table[r][c] += a[c - 1] ^ r;\n"
        ),
        6 => format!(
            "for (int {i} = 0;; {i}++) {{ if (flag > 1) goto fled; if ({i} >= {bound}) break;\n{body}}}\n"
        ),
        _ => format!("for ({ty} {i} = 0; {i} < {bound}; {i}++) {{\n{body}}}\n"),
    }
}
