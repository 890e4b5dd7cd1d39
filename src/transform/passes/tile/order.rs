//! The order in which a tiled nest runs, as dependence analysis wants to be told it: by tiles, and within
//! a tile as before.

use super::narrate;
use super::ranges::starts_still;
use crate::analysis::dependence::{FIRST, Formula, Hazard, Nest, Pair, Reordering, SECOND};
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::Map;
use crate::transform::nest::legality::{Proposal, Remedy, Words};
use crate::transform::nest::sketch::{Counted, Sketch};
use crate::transform::nest::{Band, Range, helpful_skew};
use crate::transform::toolkit::Editor;

pub struct Tiling<'a> {
    pub band: &'a Band,
    pub tiles: Vec<Range>,
    pub size: u32,
}

/// One loop, as the grid of tiles divides it.
struct Axis {
    /// How far the two executions are from the grid's origin.
    offsets: [Polynomial; 2],
    span: i128,
}

/// An axis is missing if it is too large to write down.
struct ByTiles(Option<Vec<Axis>>);

impl Reordering for ByTiles {
    fn swaps(&self, pair: &Pair) -> Formula {
        let Some(axes) = &self.0 else { return Formula::Unknown };
        let (mut in_one_tile, mut ways) = (Vec::new(), Vec::new());
        for (level, Axis { offsets, span }) in axes.iter().enumerate() {
            // The solver is to find the number of the first execution's tile.
            let start = pair.unknown(level).times(&(*span).into());
            let [first, second] = offsets.each_ref().map(|offset| offset.minus(start.as_ref()?));
            let (Some(first), Some(second)) = (first, second) else { return Formula::Unknown };
            in_one_tile.push(Formula::within(&first, &(0..*span)));
            ways.push(Formula::all(
                in_one_tile.iter().cloned().chain([Formula::less(&second, &0.into())]),
            ));
            in_one_tile.push(Formula::within(&second, &(0..*span)));
        }
        Formula::all([
            (pair.common_depth() >= axes.len()).into(),
            pair.is_in_order(),
            Formula::any(ways.split_off(1)),
        ])
    }
}

impl Tiling<'_> {
    fn axis(&self, nest: &mut Nest, level: usize) -> Option<Axis> {
        let (own, tiles) = (&self.band.loops[level], &self.tiles[level]);
        if starts_still(self.band, own) {
            return Some(Axis {
                offsets: [FIRST, SECOND].map(|side| side.counter(level)),
                span: self.size.into(),
            });
        }
        let (place, origin, mut sizes) =
            (own.control.header, tiles.first.as_affine()?, Map::default());
        for atom in origin.atoms() {
            let Atom::Value { value, is_signed } = atom else { return None };
            sizes.insert(atom, nest.number_in_both(value, is_signed, place)?[0].clone());
        }
        let origin = origin.replaced(|atom| sizes.get(&atom).cloned())?;
        let numbers = nest.number_in_both(own.counter, own.is_signed, place)?;
        let [first, second] =
            numbers.map(|number| number.minus(&origin)?.times(&tiles.step.signum().into()));
        Some(Axis { offsets: [first?, second?], span: tiles.step.abs() })
    }
}

impl Proposal for Tiling<'_> {
    const WORDS: Words = narrate::WORDS;

    fn rule(&self) -> String {
        narrate::RULE.into()
    }

    fn order(&self, nest: &mut Nest) -> Box<dyn Reordering> {
        Box::new(ByTiles((0..self.tiles.len()).map(|level| self.axis(nest, level)).collect()))
    }

    fn sketch(&self, editor: &Editor, nest: &mut Nest, hazard: Option<&Hazard>) -> Sketch {
        let (pair, size) = ([&self.band.loops[0], &self.band.loops[1]], i128::from(self.size));
        let origin = self.tiles[1].first.as_affine().map_or(0, Polynomial::constant_term);
        let time = |[_, j]: [i128; 2], counters: &[i128]| {
            let step = self.tiles[1].step;
            let across = match starts_still(self.band, pair[1]) {
                true => counters[1] / size,
                false => ((j - origin) * step.signum()).div_euclid(step.abs()),
            };
            vec![counters[0] / size, across, counters[0], counters[1]]
        };
        Sketch::plane(
            editor,
            nest,
            pair.map(|own| Counted::of(editor, own)),
            (hazard.and_then(Hazard::witness), size),
            Some(narrate::new_order(self.size)),
            time,
        )
        .tiled()
    }

    fn remedy(&self, _: &Editor, nest: &mut Nest) -> Option<Remedy> {
        helpful_skew(nest, [&self.band.loops[0], &self.band.loops[1]])
    }
}
