//! Unroll-and-jam on nests of every spelling, as glslang compiles them and in SSA form.

use crate::shaders::corpus;
use crate::shaders::snippet::Snippet;
use crate::support::{Verdict, check_all, ensure};

/// Each nest's first loop is jammed.
const JAMMED: [&str; 13] = [
    // Each mention of a uniform is a load of its own.
    "if (columns < 0 || columns > 8) return;
    for (int i = 0; i < n; i++)
      for (int j = 0; j < columns; j++) line[i * columns + j] += data[i] * data[j];",
    "for (int i = 0; i < n; i++) {
      uint sum = 0u;
      for (int j = 0; j < m; j++) sum = sum * 31u + data[i * m + j];
      line[i] = sum;
    }",
    "for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) {
        uint sum = 1u;
        for (int k = 0; k < 3; k++) sum += data[i * 3 + k] * data[64 + k * m + j];
        line[i * m + j] = sum;
      }",
    // One group, so the outer loop goes.
    "for (int i = 0; i < 2; i++) for (int j = 0; j < m; j++) line[j] = line[j] * 3u + data[i + j];",
    // No remainder, and a dependence that jamming keeps.
    "for (int i = 1; i < 7; i++) for (int j = 1; j < 8; j++) grid[i][j] = grid[i - 1][j - 1] + data[j];",
    "int i = 0;
    do {
      int j = 0;
      do grid[i][j] += data[i] + uint(j); while (++j < m);
    } while (++i < n);",
    "int i = 0;
    do for (int j = m; j > 0; j--) grid[i][j] = data[i * j]; while (++i < 6);",
    "for (uint i = 0u; i < uint(n); i++) {
      if ((data[i] & 1u) == 0u) line[i] = 5u; else line[i] = 7u;
      for (int j = 0; j < m; j++) if (data[j] > data[i]) grid[i][j] = line[i];
      if (data[i] > data[9]) line[i] += 9u;
    }",
    "for (int i = 0; i < n; i++) {
      for (int j = 0; j < m; j++) { if (i == j) continue; grid[i][j] = data[i + j]; }
      if (i == 2) continue;
      line[i] = data[i];
    }",
    "for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        switch (i + j) { case 1: grid[i][j] = 4u; case 2: grid[i][j]++; break; case 3: continue; default: grid[i][j] = data[j]; }",
    "uint total = 1u;
    for (int i = 0; i < n; i++) {
      uint sum = 0u;
      if (mode > 1) for (int j = 0; j < m; j++) sum += data[i + j];
      for (int j = 0; j < 3; j++) grid[i][j] = sum;
      total = total * 31u + sum;
    }
    line[0] = total;",
    "for (int i = 0; i < n; i++)
      if (mode > 1) for (int j = 0; j < m; j++) grid[i][j] = data[j];
      else for (int j = 0; j < 4; j++) grid[j][i] = data[i];",
    "int i = 0;
    for (;;) {
      if (i >= n) break;
      int j = 0;
      for (;;) { grid[i][j] = data[i] ^ data[j]; if (j >= m) break; j++; }
      i++;
    }",
];

const REFUSED: [(&str, &str); 5] = [
    (
        "for (int i = 1; i < 8; i++) for (int j = 0; j < 7; j++) grid[i][j] = grid[i - 1][j + 1] + 1u;",
        "reversed-dependence",
    ),
    (
        "for (int i = 0; i < rows; i++) for (int j = 0; j < columns; j++) line[i + j] = uint(i);",
        "reversed-dependence",
    ),
    // There would be a clash if `mode % 2` could be 2.
    (
        "for (int i = 0; i < 4; i++) for (int j = 0; j < mode % 2; j++) line[i + j] = uint(i);",
        "undecided-dependence",
    ),
    ("for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) barrier();", "convergent"),
    (
        "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) atomicAdd(line[j], 1u);",
        "ordered-effect",
    ),
];

fn try_nest(index: usize, nest: &str) -> Verdict {
    let (snippet, mut outputs) = (Snippet::new(nest)?, Vec::new());
    for form in 0..2 {
        let turn = 2 + (index + form) % 2;
        for factor in if corpus::is_long_mode() { 2..=5 } else { turn..=turn } {
            let pipeline = format!("unroll-and-jam<count={factor};loop=FIRST>");
            outputs.push(snippet.apply(form, &pipeline, "no-difference")?);
        }
    }
    // Mesa takes longer than all the rest, so by default it gets one output of every other nest.
    let on_mesa = match corpus::is_long_mode() {
        true => &outputs[..],
        false if index.is_multiple_of(2) => &outputs[index / 2 % 2..][..1],
        false => return Ok(()),
    };
    ensure(snippet.agrees_on_mesa(on_mesa)?, "on Mesa, it fills other buffers")
}

#[test]
fn jammed_nests_are_valid_and_fill_the_same_buffers() {
    check_all(&Vec::from_iter(JAMMED.iter().enumerate()), |&(index, nest)| {
        try_nest(index, nest).map_err(|fault| format!("{nest}\n  {fault}"))
    });
}

#[test]
fn refusals_have_their_codes() {
    check_all(&REFUSED, |(nest, code)| {
        let verdict = Snippet::new(nest)?.ensure_refused("unroll-and-jam<loop=FIRST>", code);
        verdict.map_err(|fault| format!("{nest}\n  {fault}"))
    });
}

#[test]
fn an_illegal_nest_goes_wrong_when_it_is_forced() -> Verdict {
    let snippet = Snippet::new(REFUSED[0].0)?;
    let output = snippet.apply(0, "unroll-and-jam<force;loop=FIRST>", "different")?;
    ensure(!snippet.agrees_on_mesa(&[output])?, "on Mesa, it fills the same buffers")
}
