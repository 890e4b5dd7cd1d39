//! The passes that reorder iterations, as glslang compiles their nests and in SSA form.

use crate::shaders::corpus;
use crate::shaders::snippet::Snippet;
use crate::support::{check_all, ensure};

/// Each pass goes to the first loop.
#[rustfmt::skip]
const APPLIED: &[(&str, &str)] = &[
    ("interchange<", "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) grid[j][i] = data[i + j];"),
    ("interchange<", "for (int i = 0; i < 8; i++) for (int j = i; j < 8; j += 2) { if (i == j) continue; grid[j][i] = data[i]; }"),
    ("interchange<", "uint s = 0u; for (uint i = 0u; i < 8u; i++) for (uint j = 0u; j <= i; j++) s += data[i * j]; line[0] = s;"),
    ("tile<size=3;", "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) grid[j][i] = data[i * 8 + j];"),
    ("tile<size=2;", "for (int i = 1; i < 8; i++) for (int j = 0; j < i; j++) grid[i][j] = grid[i - 1][j] * 3u + data[j];"),
    ("strip-mine<size=3;", "uint h = 1u; for (int i = m; i >= 0; i--) h = h * 31u + data[i]; line[0] = h;"),
    ("strip-mine<size=2;", "int i = 0; do line[i] = data[i] + line[0]; while (++i < n);"),
    ("reverse<", "for (int i = 0; i < n; i++) if (data[i] > 9u) line[i] = data[i];"),
    ("skew<factor=2;", "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) grid[i][j] = line[j]++;"),
    ("distribute<", "for (int i = 1; i < n; i++) { line[i] += line[i - 1]; if (data[i] > 9u) grid[i][0] = 1u; for (int j = 1; j < m; j++) grid[i][j] = data[j]; }"),
    ("distribute<", "uint s = 0u; for (int i = 0; i < n; i++) { s += data[i]; line[i] = data[i]; } grid[0][0] = s;"),
    ("fuse<", "for (int i = 0; i < n; i++) { if (data[i] > 99u) continue; line[i] = data[i]; } uint s = 1u; for (int j = 0; j < n; j++) s = s * 3u + line[j]; grid[0][0] = s;"),
    ("fuse<", "for (int i = 0; i < 8; i++) for (int j = 0; j < m; j++) grid[i][j] = data[j]; for (int i = 0; i < 8; i++) line[i] = grid[i][0];"),
];

#[test]
fn reordered_nests_are_valid_and_fill_the_same_buffers() {
    check_all(&Vec::from_iter(APPLIED.iter().enumerate()), |&(index, (pass, nest))| {
        let judge = || {
            let (snippet, pipeline) = (Snippet::new(nest)?, format!("{pass}loop=FIRST>"));
            let outputs = [
                snippet.apply(0, &pipeline, "no-difference")?,
                snippet.apply(1, &pipeline, "no-difference")?,
            ];
            let is_for_mesa = corpus::is_long_mode() || index.is_multiple_of(3);
            ensure(
                !is_for_mesa || snippet.agrees_on_mesa(&outputs[index % 2..][..1])?,
                "on Mesa, it fills other buffers",
            )
        };
        judge().map_err(|fault: String| format!("{nest}\n  {fault}"))
    });
}
