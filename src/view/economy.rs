//! How a picture draws less when room is short. It gives up first what the step concerns least.

use super::card::{Card, Line};
use super::concern::Concern;
use super::regions::Version;
use super::stage::Stage;
use crate::ir::{Block, Function, Opcode, Set};

/// Which lines of a block are shown. Each includes the next.
#[derive(Clone, Copy, PartialEq)]
enum Lines {
    All,
    /// Loads, stores and calls: what a reader knows the program by.
    Landmarks,
    /// What the step changes or speaks of.
    News,
    /// What its sentence names.
    Named,
}

/// Which loops and copies become one box each.
#[derive(Clone, Copy, PartialEq)]
enum Folds {
    None,
    /// Those in which the step does nothing.
    Idle,
    /// Also the copies that it has just made.
    Fresh,
}

#[derive(Clone, Copy)]
pub struct Economy {
    /// In the blocks that the step concerns; in the rest of the loop and its copies; and elsewhere.
    lines: [Lines; 3],
    folds: Folds,
}

const fn economy(lines: [Lines; 3], folds: Folds) -> Economy {
    Economy { lines, folds }
}

/// From the most generous to the most sparing.
const ECONOMIES: [Economy; 9] = {
    use Lines::{All, Landmarks, Named, News};
    [
        economy([All, All, All], Folds::None),
        economy([All, All, Landmarks], Folds::None),
        economy([All, Landmarks, Landmarks], Folds::None),
        economy([Landmarks, Landmarks, Landmarks], Folds::None),
        economy([Landmarks, News, News], Folds::None),
        economy([Landmarks, News, News], Folds::Idle),
        economy([News, News, News], Folds::Idle),
        economy([News, News, News], Folds::Fresh),
        economy([Named, Named, Named], Folds::Fresh),
    ]
};

impl Economy {
    /// Those to try, in order. A result stays whole and keeps its landmarks, even if it must then be shrunk.
    pub fn ladder(is_result: bool) -> &'static [Self] {
        let unfolded = ECONOMIES.partition_point(|economy| economy.folds == Folds::None);
        if is_result { &ECONOMIES[..unfolded] } else { &ECONOMIES }
    }

    /// None if the whole card is shown.
    pub fn excerpt(
        self,
        function: &Function,
        stage: &Stage,
        concern: &Concern,
        (block, card): (Block, &Card),
    ) -> Option<Card> {
        let [concerned, near, far] = self.lines;
        let lines = if concern.blocks.contains(&block) {
            concerned
        } else if stage.regions.home(block) != 0 {
            near
        } else {
            far
        };
        let is_landmark = |line: &Line| {
            let mut opcodes = line.insts().map(|inst| &function[inst].opcode);
            opcodes.any(|opcode| {
                matches!(opcode, Opcode::Load | Opcode::Store | Opcode::Call | Opcode::Invoke)
            })
        };
        let is_kept = |line: &Line| match lines {
            Lines::All => true,
            Lines::Landmarks => is_landmark(line) || concern.is_about(line),
            Lines::News => concern.is_about(line),
            Lines::Named => concern.names(line),
        };
        (lines != Lines::All).then(|| card.excerpt(function, is_kept))
    }

    /// The regions that may be folded. `fresh` are the blocks that the step made, and `opened` stay in sight.
    pub fn folds(
        self,
        stage: &Stage,
        concern: &Concern,
        fresh: &Set<Block>,
        opened: &Set<Block>,
    ) -> Set<usize> {
        let regions = &stage.regions;
        let is_worth = |&region: &usize| self.folds != Folds::None && regions.list[region].size > 1;
        let mut folds = Set::from_iter((1..regions.list.len()).filter(is_worth));
        for &block in concern.in_view.iter().chain(&concern.blocks).chain(opened) {
            let may_hide =
                self.folds == Folds::Fresh && fresh.contains(&block) && !opened.contains(&block);
            let is_its_copy = |&region: &usize| {
                matches!(regions.list[region].version, Some(Version::Copy(_)))
                    && fresh.contains(&regions.list[region].entry)
            };
            let around = Vec::from_iter(regions.around(regions.home(block)));
            let copy = around.iter().rposition(is_its_copy).filter(|_| may_hide);
            for region in &around[copy.map_or(0, |copy| copy + 1)..] {
                folds.remove(region);
            }
        }
        folds
    }
}
