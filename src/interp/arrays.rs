//! The arrays and globals that a run has touched, cell by cell, for a reader.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Machine;
use super::cache::Cache;
use super::memory::{Log, Object, Owner, Touch};
use super::naming::Declared;
use super::value::{Certainty, Leaf, ObjectId, Scalar};
use crate::ir::{Map, Port, SourceKind};

/// Enough for three matrices of 100 × 100.
const MOST_CELLS: usize = 10_000;
const MOST_CELLS_IN_ALL: usize = 40_000;
/// An array of one row is folded at this length.
const LONGEST_ROW: usize = 64;
const MOST_ARRAYS: usize = 24;
const MOST_BYTES_LOGGED: usize = 1 << 19;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ShownArray {
    name: String,
    /// The cell `A[2][3]` is `[3]` in the row `A[2]`, and `p[1].x` is `.x` in `p[1]`.
    rows: Vec<ArrayRow>,
    is_cut_short: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ArrayRow {
    name: String,
    /// The rest of each cell's name, what it held at the start, and what it holds at the end.
    cells: Vec<[String; 3]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CellAccess {
    cell: String,
    /// Null for a read.
    written: Option<String>,
}

/// Where in an array's grid its first accesses fall.
pub struct Footsteps {
    pub name: String,
    /// Rows and columns.
    pub size: [usize; 2],
    /// Each with its depth in the cache.
    pub steps: Vec<([usize; 2], u32)>,
}

struct Place {
    name: String,
    leaf: Leaf,
    is_unsigned: bool,
}

/// The scalars of one array, by their offsets.
struct Layout {
    name: String,
    origin: Scalar,
    places: BTreeMap<usize, Place>,
    is_cut_short: bool,
}

impl Machine<'_> {
    /// Call this before the run, and `arrays` after it.
    pub fn watch_arrays(&mut self) {
        self.memory.log = Some(Log { touches: Vec::new(), bytes_left: MOST_BYTES_LOGGED });
    }

    /// The arrays, and the accesses of each visit. `start` has been started on the same input, and not run.
    pub fn arrays(&mut self, start: &mut Machine) -> (Vec<ShownArray>, Vec<Vec<CellAccess>>) {
        self.step_limit = u64::MAX;
        let layouts = self.layouts();
        let arrays = layouts.iter().map(|layout| self.array(layout, start)).collect();
        let mut by_object: Map<Option<ObjectId>, Vec<&Layout>> = Map::default();
        for layout in &layouts {
            by_object.entry(layout.origin.object).or_default().push(layout);
        }
        let accesses = self.visits.iter().map(|visit| {
            let mut accesses = Vec::new();
            for (Touch { object, bytes, .. }, cells) in &visit.accesses {
                let layouts = by_object.get(&Some(*object)).into_iter().flatten();
                for (offset, place) in layouts.flat_map(|layout| layout.places.range(bytes.clone()))
                {
                    let written =
                        cells.get(offset - bytes.start..offset - bytes.start + place.leaf.bytes());
                    let written = written.map(|cells| self.memory.decode(cells, place.leaf));
                    let written = written.map(|scalar| self.show_cell(Some(scalar), place));
                    accesses.push(CellAccess { cell: place.name.clone(), written });
                }
            }
            accesses
        });
        (arrays, accesses.collect())
    }

    /// Call this before the run, and `take_cache` after it.
    pub fn set_cache(&mut self, cache: Cache) {
        self.memory.cache = Some(cache.into());
    }

    pub fn take_cache(&mut self) -> Option<Cache> {
        self.memory.cache.take().map(|cache| *cache)
    }

    /// For each array of several cells.
    pub fn footsteps(&mut self, cache: &Cache) -> Vec<Footsteps> {
        let footsteps = |layout: Layout| {
            let traffic =
                cache.traffic().find(|traffic| traffic.name.as_ref() == Some(&layout.name))?;
            let row_of = |place: &Place| split_last_part(&place.name, &layout.name).0.to_string();
            let first_row = row_of(layout.places.values().next()?);
            let columns =
                layout.places.values().take_while(|place| row_of(place) == first_row).count();
            let columns =
                if columns == layout.places.len() { columns.min(LONGEST_ROW) } else { columns };
            let indices: Map<usize, usize> = layout.places.keys().copied().zip(0..).collect();
            let step = |&(offset, depth): &(usize, u32)| {
                indices.get(&offset).map(|index| ([index / columns, index % columns], depth))
            };
            let (size, steps) = (
                [indices.len().div_ceil(columns), columns],
                traffic.accesses.iter().filter_map(step).collect(),
            );
            (indices.len() > 1).then_some(Footsteps { name: layout.name, size, steps })
        };
        self.layouts().into_iter().filter_map(footsteps).collect()
    }

    fn layouts(&mut self) -> Vec<Layout> {
        let ports = &self.module.ports;
        let mut layouts = Vec::from_iter(ports.iter().filter_map(|port| self.layout_of_port(port)));
        let mut cells_left = MOST_CELLS_IN_ALL;
        for (origin, object) in self.memory.objects() {
            let is_port = |port: &Port| object.owner == Owner::Global(port.global.clone());
            let is_wanted = !object.touched.is_empty() && !ports.iter().any(is_port);
            // A string literal has no name of the user's.
            let declared =
                object.declared.as_ref().filter(|declared| !declared.name.starts_with('.'));
            if let Some(declared) = declared.filter(|_| is_wanted && layouts.len() < MOST_ARRAYS) {
                let layout = self.layout_of(origin, object, declared, cells_left.min(MOST_CELLS));
                cells_left -= layout.places.len();
                layouts.push(layout);
            }
        }
        layouts.retain(|layout| !layout.places.is_empty());
        layouts
    }

    /// All of a variable, and of a buffer what lies between its pointer and the accesses.
    fn layout_of(
        &self,
        origin: Scalar,
        object: &Object,
        declared: &Declared,
        most: usize,
    ) -> Layout {
        let contents = self.memory.contents;
        let untyped = Declared {
            name: declared.name.clone(),
            ty: contents.usual.clone().repeated(),
            ..*declared
        };
        let is_typed = !matches!(declared.ty.element().kind, SourceKind::Other);
        let declared = if is_typed { declared } else { &untyped };
        let end = if object.is_open_ended() { object.touched.end } else { object.size as usize };
        let (start, near) = (declared.start as usize, object.touched.start);
        let mut offset = if near > start + MOST_CELLS { near } else { start.min(near) };
        // Padding has no cells, and must not be searched for ever.
        let (mut places, last) = (BTreeMap::new(), end.min(offset + 16 * MOST_CELLS));
        while offset < last && places.len() < most {
            let cell = declared.cell_at(offset as u64, contents, &self.arguments);
            offset += 1;
            if let Some((leaf, cell)) = cell.and_then(|cell| Some((contents.leaf(cell.ty)?, cell)))
            {
                let is_unsigned = matches!(cell.ty.kind, SourceKind::Int { is_signed: false, .. });
                offset = offset.max(cell.offset as usize + leaf.bytes());
                places.insert(cell.offset as usize, Place { name: cell.name, leaf, is_unsigned });
            }
        }
        Layout { name: declared.name.clone(), origin, places, is_cut_short: offset < end }
    }

    fn layout_of_port(&mut self, port: &Port) -> Option<Layout> {
        let scalars = self.places(port, 0).ok()?;
        let origin = Scalar { bits: 0, ..scalars.first()?.0 };
        let touched = self.memory.object(origin)?.touched.clone();
        scalars.iter().find(|(pointer, _)| touched.contains(&(pointer.bits as usize)))?;
        let is_shown = |(pointer, _): &&(Scalar, Leaf)| {
            !port.is_unsized || (pointer.bits as usize) < touched.end
        };
        let place = |(index, &(pointer, leaf)): (usize, &(Scalar, Leaf))| {
            let subscript = port.ty.member_count().map(|_| format!("[{index}]"));
            let name = port.name.to_string() + &subscript.unwrap_or_default();
            (pointer.bits as usize, Place { name, leaf, is_unsigned: port.is_unsigned })
        };
        let places = BTreeMap::from_iter(
            scalars.iter().filter(is_shown).take(MOST_CELLS).enumerate().map(place),
        );
        Some(Layout {
            name: port.name.to_string(),
            origin,
            is_cut_short: places.len() == MOST_CELLS,
            places,
        })
    }

    fn array(&mut self, layout: &Layout, start: &mut Machine) -> ShownArray {
        let end =
            layout.places.last_key_value().map_or(0, |(offset, place)| offset + place.leaf.bytes());
        let owner = self.memory.object(layout.origin).map(|object| object.owner.clone());
        let first = owner.and_then(|owner| start.object_of(&owner));
        // A cell that cannot be made, for want of memory, is shown as unknown.
        _ = self.memory.reach(layout.origin, end as u64);
        _ = first.map(|first| start.memory.reach(first, end as u64));
        let mut rows: Vec<ArrayRow> = Vec::new();
        for (&offset, place) in &layout.places {
            let at = |machine: &Machine, origin: Option<Scalar>| {
                let scalar = origin.and_then(|origin| {
                    machine.memory.peek(origin.offset_by(offset as u64), place.leaf)
                });
                machine.show_cell(scalar, place)
            };
            let (row, rest) = split_last_part(&place.name, &layout.name);
            let cell = [rest.into(), at(start, first), at(self, Some(layout.origin))];
            match rows.last_mut().filter(|last| last.name == row) {
                Some(last) => last.cells.push(cell),
                None => rows.push(ArrayRow { name: row.into(), cells: vec![cell] }),
            }
        }
        ShownArray { name: layout.name.clone(), rows, is_cut_short: layout.is_cut_short }
    }

    fn object_of(&mut self, owner: &Owner) -> Option<Scalar> {
        if let Owner::Global(name) = owner {
            self.global(name).and_then(|_| self.initialize_globals()).ok()?;
        }
        self.memory.objects().find(|(_, object)| object.owner == *owner).map(|(origin, _)| origin)
    }

    fn show_cell(&self, scalar: Option<Scalar>, place: &Place) -> String {
        let Some(scalar) = scalar.filter(|scalar| scalar.certainty != Certainty::Undef) else {
            return "?".into();
        };
        self.show_number(scalar, place.leaf, place.is_unsigned)
    }
}

/// `A[2]` and `[3]` for `A[2][3]`.
fn split_last_part<'a>(cell: &'a str, array: &str) -> (&'a str, &'a str) {
    let path = &cell[array.len()..];
    let last = [path.rfind(['[', '.']), path.rfind("->")].into_iter().flatten().max();
    cell.split_at(array.len() + last.unwrap_or(path.len()))
}
