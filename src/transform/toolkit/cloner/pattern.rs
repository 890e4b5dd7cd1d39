//! What the cloner is asked to do: three sets of edges, and the transform that they stand for.

use crate::ir::Edge;

/// The edges to move. Each is named by the original edge.
#[derive(Default, PartialEq)]
pub struct Remapping {
    /// Edges from outside the region that will enter the first copy.
    pub incoming: Vec<Edge>,
    /// Internal edges that will lead from the original to the first copy.
    pub original: Vec<Edge>,
    /// Internal edges that will lead from each copy to the next, and from the last to the original.
    pub copy: Vec<Edge>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Peel,
    Unroll,
    /// One of two ways into a loop enters a copy of it.
    Version,
    /// Like `Peel`, on one of two ways in. The last copy does not lead back to the original.
    Tail,
    /// The way into a loop enters a copy of its first blocks.
    Rotate,
    Custom,
}

impl Remapping {
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.incoming.iter().chain(&self.original).chain(&self.copy).copied()
    }
}

impl Pattern {
    /// The sets for a loop that has these entering edges and back edges.
    pub fn remapping(self, entering: Vec<Edge>, back: Vec<Edge>) -> Remapping {
        match self {
            Self::Peel | Self::Tail => {
                Remapping { incoming: entering, original: vec![], copy: back }
            }
            Self::Unroll => Remapping { incoming: vec![], original: back.clone(), copy: back },
            Self::Version | Self::Rotate | Self::Custom => {
                Remapping { incoming: entering, ..Remapping::default() }
            }
        }
    }

    /// Whole loops in closed SSA are copied, and entered at the header. Then the phis that exist are
    /// all that is needed.
    pub(super) fn keeps_loops_whole(self) -> bool {
        !matches!(self, Self::Rotate | Self::Custom)
    }
}
