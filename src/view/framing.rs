//! Which parts of a picture deserve the camera.

use super::Frame;
use super::changes::Changes;
use super::layout::{Point, Rect};
use super::stage::Stage;
use crate::ir::{Block, Function, Mark};
use crate::trace::Place;

pub struct Framing {
    pub bounds: Rect,
    pub focus: Rect,
    pub action: Option<Rect>,
    pub anchor: Point,
}

impl Framing {
    pub fn new(function: &Function, stage: &Stage, frame: &Frame, changes: &Changes) -> Self {
        let bounds = stage.layout.regions[0];
        let place_of = |block: Block| stage.box_of(block).map(|index| stage.layout.nodes[index]);
        let outline_of = |&block: &Block| {
            let regions = stage.regions.around(stage.regions.home(block));
            let entered_here = regions
                .take_while(|&region| region != 0 && stage.regions.list[region].entry == block);
            entered_here
                .filter_map(|region| Some(stage.layout.regions[stage.drawn_regions[region]?]))
                .last()
        };
        // Where the entry is far from the loop, or earlier passes have moved it, the loop holds still.
        let is_later_run =
            frame.step.is_some_and(|(run, _)| run.steps[0].edits.start > Mark::default());
        let boxes = || stage.subject.iter().copied().filter_map(place_of);
        let top = boxes()
            .min_by_key(|rect| (rect.y, rect.x))
            .filter(|_| stage.is_large() || is_later_run);
        let focus = boxes().chain(stage.subject.iter().filter_map(outline_of)).reduce(Rect::union);

        let pointed_at =
            frame.narration.iter().flat_map(|narration| &narration.highlights).filter_map(
                |&(place, _)| match place {
                    Place::Block(block) => Some(block),
                    Place::Edge(edge) => Some(function[edge].to),
                    Place::Inst(inst) => function[inst].block.expand(),
                },
            );
        let new_targets = changes.old_targets.keys().map(|&edge| function[edge].to);
        let changed = changes.touched.iter().copied().chain(new_targets).filter_map(place_of);
        // When not all changes can be seen at once, a block that goes for good matters most.
        let is_dead = |block: &Block| {
            changes.removed_blocks.contains(block) && !changes.heirs.contains_key(block)
        };
        let cuts = changes.removed_edges.iter().map(|&(edge, from)| [from, function[edge].to]);
        let lost = cuts.filter(|[_, to]| is_dead(to)).flatten().filter_map(place_of);
        Self {
            bounds,
            focus: focus.unwrap_or(bounds),
            action: lost
                .reduce(Rect::union)
                .or_else(|| changed.reduce(Rect::union))
                .or_else(|| pointed_at.filter_map(place_of).reduce(Rect::union)),
            anchor: top.map_or([0, 0], |rect| [rect.x + rect.width / 2, rect.y]),
        }
    }
}
