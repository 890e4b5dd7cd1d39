//! Random C programs that end, are well defined, and print a hash of all that they compute.

use fastrand::Rng;

use crate::c::expressions::{Expressions, INTEGER_TYPES, VARIABLES};

const FRAME: &str = include_str!("frame.c");
const DEEPEST: usize = 3;

pub fn program(seed: u64) -> String {
    let mut writer = Expressions { rng: Rng::with_seed(seed), counters: Vec::new() };
    let declare = |(index, ty)| format!("{ty} v{index} = {} * n;\n", writer.rng.i16(..));
    let variables = String::from_iter(INTEGER_TYPES.iter().enumerate().map(declare));
    let body =
        String::from_iter((0..4).map(|_| any_loop(&mut writer, 3) + &statement(&mut writer, 1)));
    let results = String::from_iter(VARIABLES.iter().map(|variable| format!("mix({variable}); ")));
    FRAME.replace("VARIABLES", &variables).replace("BODY", &body).replace("RESULTS", &results)
}

fn block(writer: &mut Expressions, depth: u32) -> String {
    String::from_iter((0..writer.rng.u8(1..4)).map(|_| statement(writer, depth)))
}

fn condition(writer: &mut Expressions) -> String {
    match (writer.rng.u8(..4), writer.counters.last()) {
        (0, _) => "flag".into(),
        (1, Some(counter)) => format!("{counter} < {}", writer.rng.u8(1..4)),
        _ => writer.integer(2),
    }
}

fn statement(writer: &mut Expressions, depth: u32) -> String {
    let is_in_loop = !writer.counters.is_empty();
    let text = match writer.rng.u8(..if depth == 0 { 7 } else { 13 }) {
        0 => format!("{} = {};", writer.pick(&VARIABLES), writer.integer(3)),
        1 => format!(
            "{} {} {};",
            writer.element(),
            writer.pick(&["=", "^=", "|=", "&="]),
            writer.integer(2)
        ),
        2 => format!(
            "{} {} (signed char){};",
            writer.pick(&["v0", "v1", "v3", "v4", "v7", "v9"]),
            writer.pick(&["+=", "-=", "*="]),
            writer.integer(2)
        ),
        3 => format!(
            "{} {} ({} & 3) + 1;",
            writer.pick(&["v3", "v5", "v7", "v9"]),
            writer.pick(&["/=", "%=", "<<=", ">>="]),
            writer.integer(1)
        ),
        4 => format!(
            "mix({});",
            writer.pick(&["v0++", "--v2", "v3--", "++v5", "v7++", "own.small--"])
        ),
        5 => format!("{} = fmod({}, 100);", writer.pick(&["x", "y", "own.weight"]), writer.real(2)),
        6 if writer.rng.u8(..4) == 0 => {
            format!(
                "own = turned(cells[{}], 1); last = &cells[{}];",
                writer.index(),
                writer.index()
            )
        }
        6 => format!("mix({});", writer.integer(3)),
        7 | 8 => format!(
            "if ({}) {{\n{}}} else {{\n{}}}",
            condition(writer),
            block(writer, depth - 1),
            block(writer, 0)
        ),
        9 => {
            let [first, second, third] = [(); 3].map(|()| statement(writer, depth - 1));
            let chosen = if writer.rng.bool() { "flag".into() } else { writer.integer(1) + " % 4" };
            format!(
                "switch ({chosen}) {{\ncase 0: {first}default: {second}break;\ncase 1: case 2: {third}}}"
            )
        }
        10 if is_in_loop => format!(
            "if ({}) {};",
            condition(writer),
            writer.pick(&["break", "continue", "break", "goto done"])
        ),
        _ if writer.counters.len() < DEEPEST => any_loop(writer, depth),
        _ => format!("cursor = &b[{}];", writer.index()),
    };
    text + "\n"
}

fn any_loop(writer: &mut Expressions, depth: u32) -> String {
    let (i, ty) = (
        format!("i{}", writer.counters.len()),
        writer.pick(&["int", "int", "long", "unsigned", "short", "uint8_t"]),
    );
    let bound = writer.pick(&["n", "n", "3", "5"]);
    writer.counters.push(i.clone());
    let body = block(writer, depth - 1);
    writer.counters.pop();
    match writer.rng.u8(..10) {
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
