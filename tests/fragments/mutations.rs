//! Damaged fragments are read or refused, and never with a panic or a place outside the source.
//!
//! `LOOPSCOPE_PROGRAMS=100000 cargo test --test native fragments::mutations` is the long mode, and
//! `LOOPSCOPE_SEED=N` repeats one.

use std::panic::catch_unwind;

use fastrand::Rng;
use loopscope::Engine;
use serde_json::{Value, json};

use super::{all_names, posted, reading};
use crate::support::api::list;
use crate::support::{Verdict, check_all, ensure, setting};

const MUTANTS: u64 = 600;
const PIECES: [&str; 40] = [
    "...",
    "…",
    "“",
    "”",
    "‘",
    "–",
    "−",
    "\n",
    "\n3 ",
    ";",
    ",",
    "{",
    "}",
    "(",
    ")",
    "[i]",
    "*",
    "&",
    "->next",
    ".x",
    "= p",
    "(p)",
    "int ",
    "static ",
    "typedef ",
    "struct s ",
    "return ",
    "sizeof ",
    "/*",
    "//",
    "\\\n",
    "\t",
    "size_t ",
    "\n#define n }\n",
    "\n#define i a, b\n",
    "\n#define for(x) x;\n",
    "\n#include <x.h>\n",
    "\n#include <math.h>\n",
    "\n#pragma unroll\n",
    "é",
];

fn mutant(seed: u64, samples: &[String]) -> String {
    let mut random = Rng::with_seed(seed);
    let mut source = samples[random.usize(..samples.len())].clone();
    let piece_of = |text: &str, random: &mut Rng| {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let longest = [2, 8, 60][random.usize(..3)];
        start..text.floor_char_boundary(start + random.usize(..longest))
    };
    for _ in 0..random.usize(1..4) {
        let (span, other) =
            (piece_of(&source, &mut random), &samples[random.usize(..samples.len())]);
        match random.usize(..5) {
            0 => source.replace_range(span, ""),
            1 => source.replace_range(span, &other[piece_of(other, &mut random)]),
            2 => source.push_str(other),
            _ => source.insert_str(span.start, PIECES[random.usize(..PIECES.len())]),
        }
    }
    source
}

fn judge(source: &str) -> Verdict {
    let request = json!({"api": 1, "op": "functions", "source": source}).to_string();
    let reply = catch_unwind(|| Engine::new().call(&request)).map_err(|_| "a panic")?;
    let reply: Value = serde_json::from_str(&reply).unwrap();
    let line = |number: &Value| source.split('\n').nth((number.as_u64()? as usize).checked_sub(1)?);
    let error = &reply["error"];
    if !error.is_null() {
        let is_placed = line(&error["line"])
            .zip(error["column"].as_u64())
            .is_some_and(|(line, column)| column as usize <= line.chars().count() + 1);
        return ensure(
            is_placed && error["length"].is_u64() && error["code"] != "internal",
            format!("{error}"),
        );
    }
    ensure(
        list(&reply["repairs"]).iter().all(|repair| line(&repair["line"]).is_some()),
        "a repair is on no line",
    )?;
    match reply["mended"].as_str().filter(|mended| !mended.trim().is_empty()) {
        Some(mended) => {
            ensure(reading(mended)?["mended"].is_null(), "the mended text needs mending")
        }
        None => Ok(()),
    }
}

#[test]
fn mutants_are_read_or_refused_at_a_place() {
    let samples = Vec::from_iter(all_names().iter().map(|name| posted(name)));
    let seeds = match setting("LOOPSCOPE_SEED") {
        Some(seed) => vec![seed],
        None => Vec::from_iter(0..setting("LOOPSCOPE_PROGRAMS").unwrap_or(MUTANTS)),
    };
    check_all(&seeds, |&seed| {
        let source = mutant(seed, &samples);
        judge(&source).map_err(|fault| format!("seed {seed}: {fault}\n{source}"))
    });
}

/// Each is a type without end, or a long chain for the inference to follow.
#[test]
fn tangled_uses_end() {
    let chain = |link: &dyn Fn(usize) -> String| String::from_iter((0..200).map(link));
    let sources = [
        "p = *p; p[0] = p;".into(),
        "f(f, f, f, f, f, f, f, f);".into(),
        "p[0](p, p, p, p, p, p, p, p, p, p, p, p);".into(),
        "s.a = s; s.b[0] = s;".into(),
        chain(&|index| format!("p{index} = *p{};\n", index + 1)),
        chain(&|index| format!("s{index}.a = s{};\n", index + 1)),
        chain(&|index| format!("t{index}[0](t{0}, t{0}, t{0}, t{0});\n", index + 1)),
        chain(&|index| {
            format!("a{index} = b{index} + c{index} + d{index} + e{index} + f{index};\n")
        }),
    ];
    check_all(&sources, |source: &String| judge(source));
}
