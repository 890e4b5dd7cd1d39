//! The table of passes. It feeds the pipeline parser, the help text and the page's menus.

use super::context::{Context, PassResult};
use super::{
    Invocation, cleanup, clone, jam, lcssa, licm, mem2reg, peel, rotate, simplify, split, unroll,
    unswitch, version,
};
use crate::analysis::Loop;

pub struct Pass {
    pub name: &'static str,
    /// The default for `count`, if it has one.
    pub default_count: Option<u32>,
    /// The ways to spell it. The first is the plain one.
    pub forms: &'static [Form],
    pub(super) work: Work,
}

pub struct Form {
    /// Its parameters, such as `count=N;last`.
    pub parameters: &'static str,
    pub summary: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    Loop(fn(&mut Context, Loop, &Invocation) -> PassResult),
    /// When it is given one loop, it visits the loops inside that one too.
    Nest(fn(&mut Context, Loop) -> PassResult),
    Function(fn(&mut Context, &Invocation) -> PassResult),
}

const fn form(parameters: &'static str, summary: &'static str) -> Form {
    Form { parameters, summary }
}

pub static PASSES: &[Pass] = &[
    Pass {
        name: "peel",
        default_count: Some(1),
        forms: &[
            form("count=N", "Run the first N iterations as straight copies ahead of the loop"),
            form("count=N;last", "Run the last N iterations as straight copies after the loop"),
        ],
        work: Work::Loop(peel::run),
    },
    Pass {
        name: "unroll",
        default_count: Some(2),
        forms: &[
            form("count=N", "Put N copies of the body in the loop, each with its own exit test"),
            form(
                "count=N;runtime",
                "Test once per N copies, and leave the rest to a remainder loop",
            ),
            form("full", "Replace the loop by a copy for each iteration"),
        ],
        work: Work::Loop(unroll::run),
    },
    Pass {
        name: "unroll-and-jam",
        default_count: Some(2),
        forms: &[form(
            "count=N",
            "Unroll an outer loop N times, and fuse the copies of the loops in it",
        )],
        work: Work::Loop(jam::run),
    },
    Pass {
        name: "split",
        default_count: None,
        forms: &[
            form("", "Make two loops of one, at the point where a branch on the counter flips"),
            form("count=N", "Run the first N iterations in a copy of the loop"),
            form("count=N;last", "Run all but the last N iterations in a copy of the loop"),
        ],
        work: Work::Loop(split::run),
    },
    Pass {
        name: "version",
        default_count: None,
        forms: &[
            form(
                "alias",
                "Check at run time that arrays do not overlap, and keep a loop for each answer",
            ),
            form(
                "bounds",
                "Check at run time that subscripts stay within their rows, and keep a loop for each answer",
            ),
            form("on=VALUE", "Keep two loops, and let an invariant value choose"),
        ],
        work: Work::Loop(version::run),
    },
    Pass {
        name: "unswitch",
        default_count: None,
        forms: &[
            form("", "Test invariant conditions before the loop, while the budget lasts"),
            form("trivial", "Hoist only the invariant exits that need no copy"),
            form("on=VALUE", "Unswitch this one condition, whatever it costs"),
        ],
        work: Work::Loop(unswitch::run),
    },
    Pass {
        name: "clone",
        default_count: None,
        forms: &[form(
            "blocks=A+B;incoming=X:A;original=B:A;copy=B:A;on=VALUE",
            "Copy any blocks, and move three sets of edges",
        )],
        work: Work::Function(clone::run),
    },
    Pass {
        name: "loop-simplify",
        default_count: None,
        forms: &[form("", "Give the loop a preheader, one latch and dedicated exits")],
        work: Work::Nest(simplify::run),
    },
    Pass {
        name: "lcssa",
        default_count: None,
        forms: &[form("", "Let values leave the loop only through phis in its exits")],
        work: Work::Nest(lcssa::run),
    },
    Pass {
        name: "mem2reg",
        default_count: None,
        forms: &[form("", "Turn local variables into SSA values")],
        work: Work::Function(|context, _| mem2reg::run(context)),
    },
    Pass {
        name: "licm",
        default_count: None,
        forms: &[form("", "Move what is the same in every iteration out of the loop")],
        work: Work::Nest(licm::run),
    },
    Pass {
        name: "rotate",
        default_count: None,
        forms: &[form("", "Move the exit test to the bottom of the loop, and guard the entry")],
        work: Work::Loop(|context, id, _| rotate::run(context, id)),
    },
    Pass {
        name: "cleanup",
        default_count: None,
        forms: &[form("", "Fold constants and trivial phis, remove dead code, and merge blocks")],
        work: Work::Function(|context, _| cleanup::run(context)),
    },
];

impl Pass {
    pub fn acts_on_function(&self) -> bool {
        matches!(self.work, Work::Function(_))
    }

    pub fn spell(&self, form: &Form) -> String {
        match form.parameters {
            "" => self.name.into(),
            parameters => format!("{}<{parameters}>", self.name),
        }
    }
}

impl Form {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.parameters.split_terminator(';').map(|it| it.split('=').next().unwrap_or(it))
    }

    /// It must be told which blocks or which value.
    pub fn needs_names(&self) -> bool {
        self.keys().any(|key| matches!(key, "on" | "blocks"))
    }
}
