//! The table of passes. It feeds the pipeline parser, the help text and the page's menus.

use super::parameters::{Arguments, Kind, Parameter};
use crate::analysis::Loop;
use crate::transform::passes::unswitch::Wanted;
use crate::transform::passes::{
    cleanup, clone, deps, distribute, dominators, find_loops, fuse, gvn, indvars, interchange, jam,
    payoff, peel, promote, reverse, rotate, skew, split, strength, tile, unroll, unswitch, version,
};
use crate::transform::prepare::{lcssa, licm, loop_simplify, mem2reg};
use crate::transform::toolkit::{Editor, PassResult, Report};

pub struct Pass {
    pub name: &'static str,
    /// A pipeline means the first that fits its arguments.
    pub forms: &'static [Form],
}

/// One way to use a pass, such as `peel<count=N;last>`.
pub struct Form {
    pub parameters: &'static [Parameter],
    pub summary: &'static str,
    pub(super) work: Work,
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    Loop(fn(&mut Editor, &mut Report, Loop, &Arguments) -> PassResult),
    /// When it is given one loop, it visits the loops inside that one too.
    Nest(fn(&mut Editor, &mut Report, Loop) -> PassResult),
    Function(fn(&mut Editor, &mut Report, &Arguments) -> PassResult),
}

/// The pass that shows what the others have made possible.
pub const PAYOFF: &str = "payoff";

pub static PASSES: &[Pass] = &[
    Pass {
        name: "peel",
        forms: &[
            Form {
                parameters: &[Parameter::count(1)],
                summary: "Run the first N iterations as straight copies ahead of the loop",
                work: Work::Loop(|editor, report, id, given| {
                    peel::peel_first(editor, report, id, given.number("count"))
                }),
            },
            Form {
                parameters: &[Parameter::count(1), Parameter::word("last")],
                summary: "Run the last N iterations as straight copies after the loop",
                work: Work::Loop(|editor, report, id, given| {
                    peel::peel_last(editor, report, id, given.number("count"))
                }),
            },
        ],
    },
    Pass {
        name: "unroll",
        forms: &[
            Form {
                parameters: &[Parameter::count(2)],
                summary: "Put N copies of the body in the loop, each with its own exit test",
                work: Work::Loop(|editor, report, id, given| {
                    unroll::unroll_by(editor, report, id, given.number("count"))
                }),
            },
            Form {
                parameters: &[Parameter::count(2), Parameter::word("runtime")],
                summary: "Test once per N copies, and leave the rest to a remainder loop",
                work: Work::Loop(|editor, report, id, given| {
                    unroll::unroll_with_remainder(editor, report, id, given.number("count"))
                }),
            },
            Form {
                parameters: &[Parameter::word("full")],
                summary: "Replace the loop by a copy for each iteration",
                work: Work::Loop(|editor, report, id, _| {
                    unroll::unroll_to_the_end(editor, report, id)
                }),
            },
        ],
    },
    Pass {
        name: "unroll-and-jam",
        forms: &[Form {
            parameters: &[Parameter::count(2)],
            summary: "Unroll an outer loop N times, and fuse the copies of the loops in it",
            work: Work::Loop(|editor, report, id, given| {
                jam::run(editor, report, id, given.number("count"))
            }),
        }],
    },
    Pass {
        name: "split",
        forms: &[
            Form {
                parameters: &[],
                summary: "Make two loops of one, at the point where a branch on the counter flips",
                work: Work::Loop(|editor, report, id, _| split::split_at_flip(editor, report, id)),
            },
            Form {
                parameters: &[Parameter::count(1)],
                summary: "Run the first N iterations in a copy of the loop",
                work: Work::Loop(|editor, report, id, given| {
                    split::split_off_first(editor, report, id, given.number("count"))
                }),
            },
            Form {
                parameters: &[Parameter::count(1), Parameter::word("last")],
                summary: "Run all but the last N iterations in a copy of the loop",
                work: Work::Loop(|editor, report, id, given| {
                    split::split_off_last(editor, report, id, given.number("count"))
                }),
            },
        ],
    },
    Pass {
        name: "version",
        forms: &[
            Form {
                parameters: &[Parameter::word("alias")],
                summary: "Check at run time that arrays do not overlap, and keep a loop for each answer",
                work: Work::Loop(|editor, report, id, _| {
                    version::overlap::version(editor, report, id)
                }),
            },
            Form {
                parameters: &[Parameter::word("alias"), Parameter::word("pair")],
                summary: "Check at run time that arrays do not overlap, for this loop and the next together",
                work: Work::Loop(|editor, report, id, _| {
                    version::overlap::version_pair(editor, report, id)
                }),
            },
            Form {
                parameters: &[Parameter::word("bounds")],
                summary: "Check at run time that subscripts stay within their rows, and keep a loop for each answer",
                work: Work::Loop(|editor, report, id, _| {
                    version::bounds::version(editor, report, id)
                }),
            },
            Form {
                parameters: &[Parameter::required("on", Kind::Value)],
                summary: "Keep two loops, and let an invariant value choose",
                work: Work::Loop(|editor, report, id, given| {
                    version::version_on(editor, report, id, given.value("on").unwrap_or_default())
                }),
            },
        ],
    },
    Pass {
        name: "unswitch",
        forms: &[
            Form {
                parameters: &[],
                summary: "Test invariant conditions before the loop, while the budget lasts",
                work: Work::Loop(|editor, report, id, _| {
                    unswitch::run(editor, report, id, Wanted::All)
                }),
            },
            Form {
                parameters: &[Parameter::word("trivial")],
                summary: "Hoist only the invariant exits that need no copy",
                work: Work::Loop(|editor, report, id, _| {
                    unswitch::run(editor, report, id, Wanted::Trivial)
                }),
            },
            Form {
                parameters: &[Parameter::required("on", Kind::Value)],
                summary: "Unswitch this one condition, whatever it costs",
                work: Work::Loop(|editor, report, id, given| {
                    unswitch::run(
                        editor,
                        report,
                        id,
                        Wanted::Named(given.value("on").unwrap_or_default()),
                    )
                }),
            },
        ],
    },
    Pass {
        name: "deps",
        forms: &[Form {
            parameters: &[Parameter::number("inside", 1)],
            summary: "Show dependences and strides, and draw the loop with the one N levels inside it",
            work: Work::Loop(|editor, report, id, given| {
                deps::run(editor, report, id, given.number("inside"))
            }),
        }],
    },
    Pass {
        name: "interchange",
        forms: &[Form {
            parameters: &[],
            summary: "Swap the loop with the one directly inside it",
            work: Work::Loop(|editor, report, id, _| interchange::run(editor, report, id)),
        }],
    },
    Pass {
        name: "strip-mine",
        forms: &[Form {
            parameters: &[Parameter::number("size", 4)],
            summary: "Run the loop in strips of N iterations",
            work: Work::Loop(|editor, report, id, given| {
                tile::strip_mine(editor, report, id, given.number("size"))
            }),
        }],
    },
    Pass {
        name: "tile",
        forms: &[Form {
            parameters: &[Parameter::number("size", 4), Parameter::optional("depth", Kind::Limit)],
            summary: "Run a perfect nest in tiles of N iterations of each loop",
            work: Work::Loop(|editor, report, id, given| {
                tile::tile(editor, report, id, given.number("size"), given.limit("depth"))
            }),
        }],
    },
    Pass {
        name: "distribute",
        forms: &[Form {
            parameters: &[],
            summary: "Make one loop for each cycle of the dependence graph",
            work: Work::Loop(|editor, report, id, _| distribute::run(editor, report, id)),
        }],
    },
    Pass {
        name: "fuse",
        forms: &[Form {
            parameters: &[],
            summary: "Join the loop with the one that follows it",
            work: Work::Loop(|editor, report, id, _| fuse::run(editor, report, id)),
        }],
    },
    Pass {
        name: "reverse",
        forms: &[Form {
            parameters: &[],
            summary: "Run the loop backwards",
            work: Work::Loop(|editor, report, id, _| reverse::run(editor, report, id)),
        }],
    },
    Pass {
        name: "skew",
        forms: &[Form {
            parameters: &[Parameter::number("factor", 1)],
            summary: "Add N times the loop's counter to that of the loop inside it",
            work: Work::Loop(|editor, report, id, given| {
                skew::run(editor, report, id, given.number("factor"))
            }),
        }],
    },
    Pass {
        name: "clone",
        forms: &[Form {
            parameters: &[
                Parameter::required("blocks", Kind::Blocks),
                Parameter::optional("incoming", Kind::Edges { example: "X:A" }),
                Parameter::optional("original", Kind::Edges { example: "B:A" }),
                Parameter::optional("copy", Kind::Edges { example: "B:A" }),
                Parameter::optional("on", Kind::Value),
            ],
            summary: "Copy any blocks, and move three sets of edges",
            work: Work::Function(|editor, report, given| {
                let selection = clone::Selection {
                    blocks: given.blocks(),
                    incoming: given.edges("incoming"),
                    original: given.edges("original"),
                    copy: given.edges("copy"),
                    condition: given.value("on"),
                };
                clone::run(editor, report, &selection)
            }),
        }],
    },
    Pass {
        name: "loop-simplify",
        forms: &[Form {
            parameters: &[],
            summary: "Give the loop a preheader, one latch and dedicated exits",
            work: Work::Nest(loop_simplify::run),
        }],
    },
    Pass {
        name: "lcssa",
        forms: &[Form {
            parameters: &[],
            summary: "Let values leave the loop only through phis in its exits",
            work: Work::Nest(lcssa::run),
        }],
    },
    Pass {
        name: "mem2reg",
        forms: &[Form {
            parameters: &[],
            summary: "Turn local variables into SSA values",
            work: Work::Function(|editor, report, _| mem2reg::textbook::run(editor, report)),
        }],
    },
    Pass {
        name: "dominators",
        forms: &[Form {
            parameters: &[],
            summary: "Show the dominator tree, and each block's dominance frontier",
            work: Work::Function(|editor, report, _| dominators::run(editor, report)),
        }],
    },
    Pass {
        name: "find-loops",
        forms: &[Form {
            parameters: &[],
            summary: "Show how back edges and the bodies of loops are found",
            work: Work::Function(|editor, report, _| find_loops::run(editor, report)),
        }],
    },
    Pass {
        name: "licm",
        forms: &[
            Form {
                parameters: &[],
                summary: "Move what is the same in every iteration out of the loop",
                work: Work::Nest(licm::run),
            },
            Form {
                parameters: &[Parameter::word("promote")],
                summary: "Also keep a cell that the loop reads and writes in a value while it runs",
                work: Work::Nest(promote::run),
            },
        ],
    },
    Pass {
        name: "rotate",
        forms: &[Form {
            parameters: &[],
            summary: "Move the exit test to the bottom of the loop, and guard the entry",
            work: Work::Loop(|editor, report, id, _| rotate::run(editor, report, id)),
        }],
    },
    Pass {
        name: "cleanup",
        forms: &[Form {
            parameters: &[],
            summary: "Fold constants and trivial phis, remove dead code, and merge blocks",
            work: Work::Function(|editor, report, _| cleanup::run(editor, report)),
        }],
    },
    Pass {
        name: "indvars",
        forms: &[Form {
            parameters: &[],
            summary: "Merge equal counters, and fold what a counter's range decides",
            work: Work::Nest(indvars::run),
        }],
    },
    Pass {
        name: "gvn",
        forms: &[Form {
            parameters: &[],
            summary: "Remove repeated computations and loads, and tests that an earlier branch decided",
            work: Work::Function(|editor, report, _| gvn::run(editor, report)),
        }],
    },
    Pass {
        name: "strength-reduce",
        forms: &[Form {
            parameters: &[],
            summary: "Give a product of a counter, or an address, a counter of its own",
            work: Work::Nest(strength::run),
        }],
    },
    Pass {
        name: PAYOFF,
        forms: &[Form {
            parameters: &[],
            summary: "Run indvars, gvn, licm<promote> and cleanup until nothing changes",
            work: Work::Function(|editor, report, _| payoff::run(editor, report)),
        }],
    },
];

impl Pass {
    pub fn acts_on_function(&self) -> bool {
        matches!(self.forms[0].work, Work::Function(_))
    }

    /// That of its plain form, if that has a count.
    pub fn default_count(&self) -> Option<u32> {
        self.forms[0].parameters.iter().find_map(|parameter| match parameter.kind {
            Kind::Number { default } if parameter.key == "count" => Some(default),
            _ => None,
        })
    }

    /// As help shows it: `peel<count=N;last>`.
    pub fn spell(&self, form: &Form) -> String {
        self.spell_with(form.parameters.iter().map(Parameter::to_string).collect())
    }

    pub(super) fn spell_with(&self, parameters: Vec<String>) -> String {
        if parameters.is_empty() {
            self.name.into()
        } else {
            format!("{}<{}>", self.name, parameters.join(";"))
        }
    }
}

impl Form {
    /// It must be told which blocks or which value.
    pub fn needs_names(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.is_required && parameter.takes_value())
    }
}
