//! Lays out a graph of nested regions. This is geometry only: it knows nothing of programs.
//!
//! Regions are laid out from the inside out. In its parent, a finished region is one *item*, like a
//! node. Each region goes through four stages:
//!
//! 1. `arrange`: put the items in rows, and order each row;
//! 2. `place`: give each an x;
//! 3. `route`: lead the wires through the channels between rows and the gutters beside them;
//! 4. `tracks`: give each horizontal run its own height, which settles the y of each row.
//!
//! A region that comes out too tall is then cut into `columns`, and is placed and routed again.
//!
//! A wire runs only in channels, in gutters and in lanes reserved for it, so it never meets a node.

mod arrange;
mod columns;
mod fit;
mod gutters;
mod place;
mod route;
mod small;
mod tracks;

pub use arrange::Arranger;
pub use fit::{fit, overflow};
use route::Drawing;

use crate::ir::{Map, Set};

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Region 0 is the whole graph. A region comes after its parent.
    pub regions: Vec<Region>,
    pub links: Vec<Link>,
}

pub struct Node {
    pub width: i32,
    pub height: i32,
    pub region: usize,
    /// For a node without links, one that it should stand just below.
    pub follows: Option<usize>,
    /// It must be in view.
    pub matters: bool,
}

pub struct Region {
    pub parent: Option<usize>,
    /// The node that is drawn on top.
    pub entry: usize,
    pub label_width: i32,
}

pub struct Link {
    pub from: usize,
    pub to: usize,
    /// Where it leaves its node's lower side, measured from the middle.
    pub port: i32,
    /// It gets a route, but has no say in what stands above what.
    pub is_outdated: bool,
}

pub type Point = [i32; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }
}

/// The graph's entry is centred on x = 0.
pub struct Layout {
    pub nodes: Vec<Rect>,
    pub regions: Vec<Rect>,
    pub routes: Vec<Route>,
    pub cuts: Cuts,
}

/// Where new columns begin: each is a region, and the first node of the column's first item.
pub type Cuts = Vec<(usize, usize)>;

/// How the regions are cut into columns.
#[derive(Clone, Copy)]
pub enum Wrap<'a> {
    At(&'a [(usize, usize)]),
    /// So that none is taller than its limit here. A stray is a small block in a column of its own.
    Within {
        limits: &'a [i32],
        allows_strays: bool,
    },
}

#[derive(Clone)]
pub struct Route {
    /// Joined by horizontal and vertical lines.
    pub points: Vec<Point>,
    /// The region whose entry it leads back to, if it does.
    pub closes: Option<usize>,
    /// It runs upwards: it closes a region, or a cycle that has no region.
    pub retreats: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Node(usize),
    Region(usize),
}

/// An item's size. Its x is that of its *inlet*: the middle of its entry node.
#[derive(Clone, Copy, Default)]
struct Extent {
    left: i32,
    right: i32,
    height: i32,
    /// The entry node: its index, and its place relative to the inlet and the item's top.
    entry: usize,
    entry_box: Rect,
    /// How far left of the inlet a wire may drop onto the entry. A region's label is in the way.
    leeway: i32,
}

/// The part of a link that lies in one region. An end that is None is outside the region.
#[derive(Clone, Copy)]
pub struct Wire {
    link: usize,
    from: Option<usize>,
    to: Option<usize>,
    /// The node that the link ends at.
    target: usize,
    /// Wires of one bundle leave a region together.
    bundle: usize,
    /// At another time it leads back to the entry. It gets no lane, which its original would lack.
    was_back_edge: bool,
    is_outdated: bool,
    /// Where it leaves `from`, measured from that item's inlet.
    port: i32,
}

/// What one region holds directly.
#[derive(Default)]
struct Contents {
    items: Vec<Item>,
    wires: Vec<Wire>,
    /// Each item without links, and the item that it stands just below.
    followers: Vec<(usize, usize)>,
}

pub fn layout(graph: &Graph, wrap: Wrap, arranger: &mut Arranger) -> Layout {
    let (mut contents, paths) = sort_into_regions(graph);
    let mut cuts = Cuts::new();
    let mut drawings: Vec<Drawing> = graph.regions.iter().map(|_| Drawing::default()).collect();
    // Where each link leaves the outermost item finished so far.
    let mut ports: Vec<i32> = graph.links.iter().map(|link| link.port).collect();
    for (index, region) in graph.regions.iter().enumerate().rev() {
        let Contents { items, wires, followers } = &mut contents[index];
        for wire in wires.iter_mut() {
            wire.port = ports[wire.link];
        }
        let extents: Vec<Extent> =
            items.iter().map(|&item| extent_of(graph, &drawings, item)).collect();
        let entry = extents.iter().position(|extent| extent.entry == region.entry).unwrap_or(0);
        let back: Set<usize> = wires
            .iter()
            .filter(|wire| wire.from.is_some() && wire.to == Some(entry))
            .map(|wire| wire.bundle)
            .collect();
        for wire in wires.iter_mut() {
            wire.was_back_edge = back.contains(&wire.bundle);
        }
        let mut rows = arranger.arrange(items.len(), entry, wires, followers);
        let draw = |rows: &_| route::route(rows, &extents, wires, region);
        let (whole, first_ranks) = match wrap {
            Wrap::At(given) => {
                let is_first = |&item: &usize| given.contains(&(index, extents[item].entry));
                (
                    None,
                    Vec::from_iter((0..items.len()).filter(is_first).map(|item| rows.ranks[item])),
                )
            }
            Wrap::Within { limits, allows_strays } => {
                let whole = draw(&rows);
                let first_ranks =
                    columns::choose(&rows, &extents, &whole, limits[index], allows_strays);
                (Some(whole).filter(|_| first_ranks.is_empty()), first_ranks)
            }
        };
        let first_item = |rank| rows.ranks.iter().position(|other| other == rank);
        let first_items = first_ranks.iter().filter_map(first_item);
        cuts.extend(first_items.map(|item| (index, extents[item].entry)));
        rows.cut_at(&first_ranks, wires);
        drawings[index] = whole.unwrap_or_else(|| draw(&rows));
        let courses = wires.iter().zip(&drawings[index].courses);
        for (wire, course) in courses.filter(|(wire, _)| wire.to.is_none()) {
            ports[wire.link] = course.last_x;
        }
    }
    Layout { cuts, ..assemble(graph, &contents, &drawings, &paths) }
}

fn extent_of(graph: &Graph, drawings: &[Drawing], item: Item) -> Extent {
    match item {
        Item::Region(region) => drawings[region].extent,
        Item::Node(entry) => {
            let Node { width, height, .. } = graph.nodes[entry];
            let entry_box = Rect { x: -width / 2, y: 0, width, height };
            let (left, leeway) = (width / 2, width / 4);
            Extent { left, right: width - left, height, entry, entry_box, leeway }
        }
    }
}

/// Each link's wires, from source to target, as a region and a place in its list.
type Paths = Vec<Vec<(usize, usize)>>;

fn sort_into_regions(graph: &Graph) -> (Vec<Contents>, Paths) {
    let mut contents: Vec<Contents> = graph.regions.iter().map(|_| Contents::default()).collect();
    let mut places: Map<Item, (usize, usize)> = Map::default();
    let nodes =
        graph.nodes.iter().enumerate().map(|(index, node)| (Item::Node(index), node.region));
    let regions = graph
        .regions
        .iter()
        .enumerate()
        .filter_map(|(index, region)| Some((Item::Region(index), region.parent?)));
    for (item, region) in nodes.chain(regions) {
        places.insert(item, (region, contents[region].items.len()));
        contents[region].items.push(item);
    }

    for (index, node) in graph.nodes.iter().enumerate() {
        let (region, follower) = places[&Item::Node(index)];
        let leader = node.follows.map(|leader| places[&Item::Node(leader)]);
        let mut outwards =
            std::iter::successors(leader, |&(inner, _)| places.get(&Item::Region(inner)).copied());
        if let Some((_, leader)) = outwards.find(|place| place.0 == region) {
            contents[region].followers.push((follower, leader));
        }
    }

    // The links from one port are one edge at different times. Edges that go through the same
    // targets need one lane, as they do in a copy that is not remapped.
    let mut targets: Map<(usize, i32), Vec<usize>> = Map::default();
    for link in &graph.links {
        targets.entry((link.from, link.port)).or_default().push(link.to);
    }
    let mut bundles: Map<&[usize], usize> = Map::default();
    let mut paths = Vec::new();
    for (index, link) in graph.links.iter().enumerate() {
        let bundle = match &targets[&(link.from, link.port)][..] {
            &[only] => only,
            several => *bundles.entry(several).or_insert(graph.nodes.len() + index),
        };
        let mut add = |region: usize, from, to| {
            contents[region].wires.push(Wire {
                link: index,
                from,
                to,
                target: link.to,
                bundle,
                was_back_edge: false,
                is_outdated: link.is_outdated,
                port: 0,
            });
            (region, contents[region].wires.len() - 1)
        };
        let (mut source, mut target) =
            (places[&Item::Node(link.from)], places[&Item::Node(link.to)]);
        let (mut outwards, mut inwards) = (Vec::new(), Vec::new());
        // Of two different regions, the later cannot hold the earlier.
        while source.0 != target.0 {
            if source.0 > target.0 {
                outwards.push(add(source.0, Some(source.1), None));
                source = places[&Item::Region(source.0)];
            } else {
                inwards.push(add(target.0, None, Some(target.1)));
                target = places[&Item::Region(target.0)];
            }
        }
        outwards.push(add(source.0, Some(source.1), Some(target.1)));
        outwards.extend(inwards.into_iter().rev());
        paths.push(outwards);
    }
    (contents, paths)
}

/// Turns positions within regions into positions on the page.
fn assemble(graph: &Graph, contents: &[Contents], drawings: &[Drawing], paths: &Paths) -> Layout {
    let mut origins = vec![[0, 0]; graph.regions.len()];
    let mut nodes = vec![Rect::default(); graph.nodes.len()];
    let mut regions = Vec::new();
    for (index, drawing) in drawings.iter().enumerate() {
        let [left, top] = origins[index];
        let Extent { left: before, right, height, .. } = drawing.extent;
        regions.push(Rect { x: left - before, y: top, width: before + right, height });
        for (&item, &[x, y]) in contents[index].items.iter().zip(&drawing.positions) {
            match item {
                Item::Region(child) => origins[child] = [left + x, top + y],
                Item::Node(node) => {
                    let Node { width, height, .. } = graph.nodes[node];
                    nodes[node] = Rect { x: left + x - width / 2, y: top + y, width, height };
                }
            }
        }
    }

    let route = |(link, path): (&Link, &Vec<(usize, usize)>)| {
        let source = nodes[link.from];
        let mut x = source.x + source.width / 2 + link.port;
        let mut route =
            Route { points: vec![[x, source.y + source.height]], closes: None, retreats: false };
        for &(region, wire) in path {
            let ([left, top], course) = (origins[region], &drawings[region].courses[wire]);
            for &[turn_x, turn_y] in &course.turns {
                route.points.extend([[x, top + turn_y], [left + turn_x, top + turn_y]]);
                x = left + turn_x;
            }
            route.retreats |= course.retreats;
            if course.ends_at_side {
                return Route { closes: Some(region), ..route };
            }
        }
        route.points.push([x, nodes[link.to].y]);
        route
    };
    let routes = graph.links.iter().zip(paths).map(route).collect();
    Layout { nodes, regions, routes, cuts: Cuts::new() }
}
