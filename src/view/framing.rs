//! Which parts of a picture deserve the camera.

use super::Frame;
use super::concern::Concern;
use super::layout::{Point, Rect};
use super::plan::Plan;
use super::stage::Stage;
use crate::ir::{Block, Mark};

pub struct Framing {
    pub bounds: Rect,
    pub focus: Rect,
    pub action: Option<Rect>,
    pub anchor: Point,
}

impl Framing {
    pub fn new(stage: &Stage, plan: &Plan, frame: &Frame, concern: &Concern) -> Self {
        let bounds = plan.bounds();
        let outline_of = |&block: &Block| {
            let regions = stage.regions.around(stage.regions.home(block));
            let entered_here = regions
                .take_while(|&region| region != 0 && stage.regions.list[region].entry == block);
            entered_here.filter_map(|region| plan.outlines[region]).last()
        };
        // Where the entry is far from the loop, or earlier passes have moved it, the loop holds still.
        let is_later_run =
            frame.step.is_some_and(|(run, _)| run.steps[0].edits.start > Mark::default());
        let boxes = || stage.subject.iter().filter_map(|&block| plan.rect_of(block));
        let top = boxes()
            .min_by_key(|rect| (rect.y, rect.x))
            .filter(|_| stage.has_surroundings() || is_later_run);
        let focus = boxes().chain(stage.subject.iter().filter_map(outline_of)).reduce(Rect::union);
        Self {
            bounds,
            focus: focus.unwrap_or(bounds),
            action: concern
                .in_view
                .iter()
                .filter_map(|&block| plan.rect_of(block))
                .reduce(Rect::union),
            anchor: top.map_or([0, 0], |rect| [rect.x + rect.width / 2, rect.y]),
        }
    }
}
