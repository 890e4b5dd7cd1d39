//! Each form of unswitching that a shader can have. The expectations are model-labelled.

use crate::shaders::listing::Listing;
use crate::shaders::snippet::Snippet;
use crate::support::{Verdict, check_all, ensure};

const TRIVIAL: &str = "unswitch<trivial>";

/// A pass, a loop, and how many loops that go round are left. None of them may still test `mode`.
const APPLIED: [(&str, &str, usize); 5] = [
    (TRIVIAL, "int i = 0; do { if (mode > 1) break; line[i] = data[i]; } while (++i < n);", 1),
    (TRIVIAL, "int i = 0; do { if (mode == 2) return; line[i] = 1u; } while (++i < n); line[9] = 2u;", 1),
    (
        TRIVIAL,
        "int i = 0;
        do { switch (mode) { case 0: case 3: return; } line[i] = data[i]; } while (++i < n);",
        1,
    ),
    (
        "unswitch",
        "for (int i = 0; i < 4; i++) { if (mode > 1) line[i] += 3u; else line[i] = data[i]; barrier(); }",
        2,
    ),
    (
        "unswitch",
        "for (int i = 0; i < 4; i++) {
          switch (mode) { case 0: line[i] = 1u; case 1: line[i] += 2u; break; case 2: continue; case 3: return; }
          line[7]++;
        }",
        4,
    ),
];

/// A pass, a loop, and the code of its refusal.
const REFUSED: [(&str, &str, &str); 4] = [
    // The latch's branch is left alone.
    (
        "unswitch",
        "int i = 0; do { if (++i > 3) break; line[i] = 1u; } while (mode > 0);",
        "no-invariant",
    ),
    // Where the loop makes no trip, `mode` may be zero.
    ("unswitch", "for (int i = 0; i < n; i++) if (8 / mode > 2) line[i] = 1u;", "no-invariant"),
    (
        "unswitch",
        "bool flag = line[7] > 0u; for (int i = 0; i < 4; i++) if (flag) line[i] += 1u;",
        "not-uniform",
    ),
    (
        TRIVIAL,
        "int i = 0; do { line[i] = 1u; if (mode > 1) break; } while (++i < n);",
        "side-effect",
    ),
];

fn try_loop(pipeline: &str, glsl: &str, loops: usize) -> Verdict {
    let snippet = Snippet::new(glsl)?;
    let outputs = [
        snippet.apply(0, pipeline, "no-difference")?,
        snippet.apply(1, pipeline, "no-difference")?,
    ];
    for output in &outputs {
        let assembly = output.text()?;
        let listing = Listing::new(&assembly);
        ensure(listing.uniform_in_a_loop().is_none(), "a loop still tests a uniform")?;
        ensure(listing.loops().count() == loops, format!("{} loops", listing.loops().count()))?;
    }
    let before = Listing::new(&snippet.forms[1]);
    ensure(before.uniform_in_a_loop().is_some(), "the listing is misread")?;
    ensure(snippet.agrees_on_mesa(&outputs[..1])?, "on Mesa, it fills other buffers")
}

#[test]
fn uniform_conditions_leave_their_loops() {
    check_all(&APPLIED, |&(pipeline, glsl, loops)| {
        try_loop(pipeline, glsl, loops).map_err(|fault| format!("{glsl}\n  {fault}"))
    });
}

#[test]
fn other_conditions_stay() {
    check_all(&REFUSED, |(pipeline, glsl, code)| {
        let verdict = Snippet::new(glsl)?.ensure_refused(pipeline, code);
        verdict.map_err(|fault| format!("{glsl}\n  {fault}"))
    });
}
