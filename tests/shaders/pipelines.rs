//! What every shader goes through. A new pass joins all the suites with one line here.

/// Each pipeline, and the least percentage of its report's results that must say `applied`.
pub const PIPELINES: &[(&str, u64)] = &[
    ("peel<count=1>", 90),
    ("unroll<count=2>", 90),
    // glslang's loops are simplified already. Some of the cases are not.
    ("loop-simplify", 0),
    ("lcssa", 20),
    ("lcssa,loop-simplify,peel<count=2>", 30),
    ("unroll<count=2>,peel<count=1>", 90),
    ("peel<count=1>,unroll<count=3>", 90),
];

/// Copies of copies are large, so a pipeline of several passes gets one turn in three.
pub fn for_turn(turn: u64) -> impl Iterator<Item = &'static str> {
    let rows = (turn..).zip(PIPELINES.iter().map(|&(pipeline, _)| pipeline));
    rows.filter(|(turn, pipeline)| !pipeline.contains(',') || turn % 3 == 0).map(|(_, it)| it)
}
