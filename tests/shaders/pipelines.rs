//! What shaders go through. A new form of a pass joins all the suites with one line here.

use crate::shaders::listing::Listing;

/// Each pipeline, and the least percentage of its report's results that must say `applied`.
pub const PIPELINES: &[(&str, u64)] = &[
    ("peel<count=1>", 90),
    ("unroll<count=2>", 90),
    ("split<count=2>", 90),
    ("rotate", 75),
    ("licm", 80),
    // These need a trip count, and some an absence of barriers.
    ("peel<count=2;last>", 40),
    ("unroll<count=3;runtime>", 40),
    ("split<count=2;last>", 35),
    ("unroll<full>", 20),
    ("split", 20),
    // Few generated loops have an invariant branch. `unswitching.rs` has invariant exits.
    ("unswitch", 10),
    ("unswitch<trivial>", 0),
    // `fill_in` names a loop and a condition in it.
    ("version<on=UNIFORM>", 100),
    ("unswitch<on=UNIFORM>", 100),
    // `refusals.rs` says why, and `cloning.rs` has `clone`.
    ("version<alias>", 0),
    ("version<alias;pair>", 0),
    // An access chain keeps to its rows already.
    ("version<bounds>", 0),
    // Two forms in three have no variables left to promote.
    ("mem2reg", 25),
    ("cleanup", 25),
    // glslang's loops are simplified already. Some of the cases are not.
    ("loop-simplify", 0),
    ("lcssa", 20),
    ("gvn", 50),
    ("indvars", 10),
    ("licm<promote>", 50),
    ("strength-reduce", 5),
    ("payoff", 80),
    ("peel<count=1>,payoff", 80),
    ("unroll<count=2;runtime>,payoff,strength-reduce", 30),
    ("lcssa,loop-simplify,peel<count=2>", 30),
    ("unroll<count=2>,peel<count=1>", 90),
    ("peel<count=1>,unroll<count=3>", 90),
    ("rotate,unroll<count=2;runtime>,cleanup", 55),
    ("mem2reg,licm,split,cleanup", 50),
    ("mem2reg,rotate,peel<count=1;last>,cleanup", 55),
    ("split<count=1>,unroll<full>,cleanup", 45),
    ("peel<count=1>,cleanup,rotate,cleanup", 70),
    // Generated nests carry a hash from each iteration to the next. `nests.rs` has some that do not.
    ("unroll-and-jam<count=2>", 0),
    ("interchange", 0),
    ("tile<size=2;depth=2>", 0),
    ("reverse", 0),
    ("fuse", 0),
    ("distribute", 0),
    ("skew<factor=2>", 0),
    ("strip-mine<size=3>", 10),
    ("deps<inside=1>", 0),
    ("dominators", 0),
    ("find-loops", 0),
];

/// The suite has no time for every pipeline on every module. Each gets one turn in this many.
const TURNS: u64 = 7;

pub fn for_turn(turn: u64) -> impl Iterator<Item = &'static str> {
    let rows = (turn..).zip(PIPELINES.iter().map(|&(pipeline, _)| pipeline));
    // Few modules have a uniform condition, so those rows try them more often.
    let period = |pipeline: &str| if needs_names(pipeline) { 2 } else { TURNS };
    rows.filter(move |(turn, pipeline)| turn % period(pipeline) == 0).map(|(_, pipeline)| pipeline)
}

pub fn needs_names(pipeline: &str) -> bool {
    pipeline.contains("UNIFORM")
}

/// The pipeline with names from this module, if the module has what it needs.
pub fn fill_in(pipeline: &str, assembly: &str) -> Option<String> {
    if !needs_names(pipeline) {
        return Some(pipeline.into());
    }
    let (header, condition) = Listing::new(assembly).uniform_in_a_loop()?;
    Some(pipeline.replace("UNIFORM", &format!("{condition};loop={header}")))
}
