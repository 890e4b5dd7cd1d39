//! Which earlier transform has shaped a piece of code, so that a step can say what made it possible.

use crate::ir::{Block, Function, Inst, Replica};

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    Peeling,
    Unrolling,
    Jamming,
    Splitting,
    Versioning,
    Unswitching,
}

impl Cause {
    fn of_replica(function: &Function, replica: Replica) -> Option<Self> {
        Some(match function[replica].tag.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
            "peel" | "last" => Self::Peeling,
            "unroll" | "iter" | "rest" => Self::Unrolling,
            "jam" => Self::Jamming,
            "split" => Self::Splitting,
            "fast" | "true" => Self::Versioning,
            "us" => Self::Unswitching,
            _ => return None,
        })
    }

    /// The latest transform that has made one of these instructions.
    pub fn of_insts(function: &Function, insts: impl IntoIterator<Item = Inst>) -> Option<Self> {
        let replicas = insts.into_iter().filter_map(|inst| function[inst].replica.expand());
        Self::latest(function, replicas)
    }

    /// The latest transform that has copied `block`, or made it.
    pub fn of_block(function: &Function, block: Block) -> Option<Self> {
        let root = function.root_block(block);
        let has_copy = |&replica: &Replica| {
            function[replica].blocks.iter().any(|&copy| function.root_block(copy) == root)
        };
        Self::latest(function, function.replicas().filter(has_copy))
    }

    fn latest(function: &Function, replicas: impl Iterator<Item = Replica>) -> Option<Self> {
        let causes =
            replicas.filter_map(|replica| Some((replica, Self::of_replica(function, replica)?)));
        causes.max_by_key(|&(replica, _)| replica).map(|(_, cause)| cause)
    }

    /// To begin a sentence with.
    pub fn name(self) -> &'static str {
        match self {
            Self::Peeling => "Peeling",
            Self::Unrolling => "Unrolling",
            Self::Jamming => "Jamming",
            Self::Splitting => "Splitting",
            Self::Versioning => "Versioning",
            Self::Unswitching => "Unswitching",
        }
    }
}
