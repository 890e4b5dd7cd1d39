//! What every shader goes through. A new pass joins all the suites with one line here.

/// Each pipeline, and the least percentage of its report's results that must say `applied`.
pub const PIPELINES: &[(&str, u64)] = &[
    ("peel<count=1>", 90),
    ("unroll<count=2>", 90),
    ("loop-simplify", 1),
    ("lcssa", 20),
    ("lcssa,loop-simplify,peel<count=2>", 30),
    ("unroll<count=2>,peel<count=1>", 90),
    ("peel<count=1>,unroll<count=3>", 90),
];
