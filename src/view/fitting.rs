//! Decides how much of each block a picture shows, and how it is wrapped, so that it fits its room.
//!
//! What holds for a whole stage is settled once, with every block at its largest: the wording, and where columns
//! begin. Each step then gets the most generous [`Economy`] that fits, with every block at its present size.

use std::cell::{OnceCell, RefCell};

use super::card::{Card, Line};
use super::concern::Concern;
use super::economy::Economy;
use super::layout::{Arranger, Layout, Wrap, fit, layout, overflow};
use super::line::Speller;
use super::picture::Shape;
use super::plan::{Draft, Footprint, Plan};
use super::stage::{Course, Stage};
use super::tiles::{Tile, Tiles};
use super::{Detail, Frame, Style};
use crate::ir::{Block, Function, Printer, Set};

/// A stage with more blocks is laid out once, in one column, since each step would take too long.
const MOST_FITTED_BLOCKS: usize = 120;
/// What fits no room gets its shape all the same, in one so many hundredths as large.
const ENLARGEMENTS: [i32; 7] = [100, 112, 128, 150, 180, 230, 320];

pub struct Fitter {
    pub stage: Stage,
    /// For a large stage: its one plan.
    pub fixed: Option<Fixed>,
    wording: Wording,
    room: Option<[i32; 2]>,
    /// The user left the detail to us.
    may_economize: bool,
    collapsed: Set<usize>,
    opened: Set<Block>,
    cuts: Option<Vec<(usize, Block)>>,
    arranger: RefCell<Arranger>,
}

pub struct Fixed {
    pub plan: Plan,
    /// Each tile's drawing, kept for the next step. None if a step of this stage changes it.
    pub kept: Vec<Option<OnceCell<Option<Shape>>>>,
}

#[derive(Clone, Copy)]
struct Wording {
    detail: Detail,
    has_facts: bool,
}

impl Fitter {
    pub fn new(
        function: &mut Function,
        printer: &dyn Printer,
        stage: Stage,
        style: &Style,
    ) -> Self {
        let is_named = |names: &[String], block: Block| {
            names.iter().any(|name| function[block].name.is_spelled(name))
        };
        let regions = stage.regions.list.iter().enumerate();
        let collapsed = regions
            .filter(|(_, region)| region.is_loop && is_named(&style.collapsed, region.entry));
        let detail = style.detail.in_function(function);
        let mut fitter = Self {
            fixed: None,
            wording: Wording { detail, has_facts: detail != Detail::Names },
            room: style.room,
            may_economize: style.detail == Detail::Auto,
            collapsed: collapsed.map(|(index, _)| index).collect(),
            opened: stage
                .blocks
                .iter()
                .copied()
                .filter(|&block| is_named(&style.opened, block))
                .collect(),
            cuts: None,
            arranger: RefCell::default(),
            stage,
        };
        if fitter.stage.blocks.len() > MOST_FITTED_BLOCKS {
            fitter.fix(function, printer);
        } else if let Some(room) = style.room {
            fitter.settle(function, printer, room);
        }
        fitter
    }

    fn fix(&mut self, function: &mut Function, printer: &dyn Printer) {
        let (draft, is_still) = self.draft_at_largest(function, printer, false);
        let whole = layout(&draft.graph, Wrap::At(&[]), self.arranger.get_mut());
        let kept = is_still.into_iter().map(|is_still| is_still.then(OnceCell::new)).collect();
        self.fixed = Some(Fixed { plan: draft.finish(whole), kept });
    }

    /// Takes the fullest wording with which all steps fit, or else the briefest.
    fn settle(&mut self, function: &mut Function, printer: &dyn Printer, room: [i32; 2]) {
        let mut wordings = vec![self.wording];
        if self.may_economize {
            wordings.push(Wording { has_facts: false, ..self.wording });
        }
        if self.may_economize && self.wording.detail == Detail::Full {
            wordings.push(Wording { detail: Detail::Statements, has_facts: false });
        }
        for wording in wordings {
            self.wording = wording;
            let (draft, _) = self.draft_at_largest(function, printer, true);
            if let Some(layout) = fit(&draft.graph, room, self.arranger.get_mut()) {
                self.cuts = Some(draft.cuts_of(&layout));
                return;
            }
        }
    }

    /// Also says of each tile whether it looks the same in all steps.
    fn draft_at_largest(
        &self,
        function: &mut Function,
        printer: &dyn Printer,
        has_chains: bool,
    ) -> (Draft, Vec<bool>) {
        let tiles = Tiles::new(&self.stage, &self.collapsed, &Set::default());
        let mut footprints = Vec::from_iter(
            tiles.list.iter().map(|_| Footprint { size: [0, 0], ports: Vec::new() }),
        );
        let mut is_still = vec![true; tiles.list.len()];
        let headers = self.stage.headers_with_facts();
        self.stage.replay(function, |function, changes, blocks| {
            let speller = Speller { function, printer, changes };
            let present = headers.iter().filter(|&&header| function[header].is_attached);
            for &block in blocks.iter().chain(present) {
                let Some(index) = tiles.of(block) else { continue };
                is_still[index] &= !changes.touched.contains(&block) && !headers.contains(&block);
                let tile = &tiles.list[index];
                let Footprint { size: [width, height], ports } =
                    Footprint::of(&self.card(&speller, tile));
                let largest = &mut footprints[index];
                largest.size = [largest.size[0].max(width), largest.size[1].max(height)];
                // A block's own ports may change from step to step. Each course knows its own.
                if tile.fold.is_some() {
                    largest.ports = ports;
                }
            }
        });
        let courses = Vec::from_iter(&self.stage.courses);
        (Draft::new(function, &self.stage, tiles, &footprints, &courses, has_chains), is_still)
    }

    /// All that a tile has to say in the stage's wording.
    pub fn card(&self, speller: &Speller, tile: &Tile) -> Card {
        let (function, block) = (speller.function, tile.block);
        if let Some(fold) = &tile.fold {
            return fold.card(function, &self.stage);
        }
        if self.may_economize
            && self.stage.is_in_surroundings(block)
            && !self.opened.contains(&block)
        {
            let has_more = function[block].insts.len() > 1 || function.outgoing(block).len() != 1;
            return Card { has_more, ..Card::of_block(speller, block, Detail::Names) };
        }
        let mut card = Card::of_block(speller, block, self.wording.detail);
        if self.wording.has_facts {
            card.lines.extend(
                self.stage.facts_about(function, block).iter().map(|fact| Line::fact(fact)),
            );
        }
        card
    }

    /// The plan for one frame of a stage that is not fixed, and the card of each tile.
    pub fn fit(&self, speller: &Speller, frame: &Frame, concern: &Concern) -> (Plan, Vec<Card>) {
        let unfolded = Tiles::new(&self.stage, &self.collapsed, &Set::default());
        let whole = Vec::from_iter(unfolded.list.iter().map(|tile| self.card(speller, tile)));
        // A result needs no room for the courses that edges had on the way.
        let is_needed =
            |course: &&Course| !frame.concludes() || course.is_current(speller.function);
        let courses = Vec::from_iter(self.stage.courses.iter().filter(is_needed));
        let draft_with = |economy: Economy| {
            let folds =
                economy.folds(&self.stage, concern, &speller.changes.new_blocks, &self.opened);
            let tiles = Tiles::new(&self.stage, &self.collapsed, &folds);
            let card = |tile: &Tile| match unfolded.of(tile.block).filter(|_| tile.fold.is_none()) {
                None => self.card(speller, tile),
                Some(index) if self.opened.contains(&tile.block) => whole[index].clone(),
                Some(index) => economy
                    .excerpt(speller.function, &self.stage, concern, (tile.block, &whole[index]))
                    .unwrap_or_else(|| whole[index].clone()),
            };
            let cards = Vec::from_iter(tiles.list.iter().map(card));
            let footprints = Vec::from_iter(cards.iter().map(Footprint::of));
            let has_chains = self.room.is_some();
            (
                Draft::new(speller.function, &self.stage, tiles, &footprints, &courses, has_chains),
                cards,
            )
        };

        let ladder = Economy::ladder(frame.concludes());
        let rungs = if self.room.is_some() && self.may_economize { ladder.len() } else { 1 };
        let (last, earlier) = (ladder[rungs - 1], &ladder[..rungs - 1]);
        let mut tried = Vec::new();
        for &economy in earlier {
            let (draft, cards) = draft_with(economy);
            let sizes = Vec::from_iter(cards.iter().map(Card::size));
            if sizes != tried
                && let Some(layout) = self.within(&draft, 100)
            {
                return (draft.finish(layout), cards);
            }
            tried = sizes;
        }
        let (draft, cards) = draft_with(last);
        let fitted = ENLARGEMENTS.into_iter().find_map(|percent| self.within(&draft, percent));
        let unwrapped = || layout(&draft.graph, Wrap::At(&[]), &mut self.arranger.borrow_mut());
        let layout = fitted.unwrap_or_else(unwrapped);
        (draft.finish(layout), cards)
    }

    /// A layout for so many hundredths of the room, with the stage's columns if they will do.
    fn within(&self, draft: &Draft, percent: i32) -> Option<Layout> {
        let room = self.room?.map(|length| length * percent / 100);
        let arranger = &mut self.arranger.borrow_mut();
        let cuts = self.cuts.as_ref().map(|cuts| draft.cuts_like(cuts));
        let usual = cuts.map(|cuts| layout(&draft.graph, Wrap::At(&cuts), arranger));
        usual
            .filter(|usual| overflow(&draft.graph, usual, room) <= 1.0)
            .or_else(|| fit(&draft.graph, room, arranger))
    }
}
