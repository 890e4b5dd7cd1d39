//! The table of passes. It feeds the pipeline parser, the help text and the page's menus.

use super::context::{Context, PassResult};
use super::{Invocation, lcssa, peel, simplify, unroll};
use crate::analysis::Loop;

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// The default for `count`, if the pass takes one.
    pub default_count: Option<u32>,
    /// When it is given one loop, it visits the loops inside that one too.
    pub(super) covers_nest: bool,
    pub(super) run: fn(&mut Context, Loop, &Invocation) -> PassResult,
}

pub static PASSES: &[Pass] = &[
    Pass {
        name: "peel",
        summary: "Run the first N iterations as straight copies ahead of the loop",
        default_count: Some(1),
        covers_nest: false,
        run: |context, id, invocation| peel::peel(context, id, invocation.count),
    },
    Pass {
        name: "unroll",
        summary: "Put N copies of the body in the loop, each with its own exit test",
        default_count: Some(2),
        covers_nest: false,
        run: |context, id, invocation| unroll::unroll(context, id, invocation.count),
    },
    Pass {
        name: "loop-simplify",
        summary: "Give the loop a preheader, one latch and dedicated exits",
        default_count: None,
        covers_nest: true,
        run: |context, id, _| simplify::run(context, id),
    },
    Pass {
        name: "lcssa",
        summary: "Let values leave the loop only through phis in its exits",
        default_count: None,
        covers_nest: true,
        run: |context, id, _| lcssa::run(context, id),
    },
];
