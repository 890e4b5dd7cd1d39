//! Where the tiles, outlines and edges of a picture go. This is the bridge between a stage and `layout`.

use super::card::{Card, text_width};
use super::layout::{self, Graph, Layout, Link, Node, Rect, Route};
use super::stage::{Course, Stage};
use super::tiles::Tiles;
use crate::ir::{Block, Edge, Function, Map, Set};

/// A chain cannot be cut between two columns, so a long one would be in the way.
const LONGEST_CHAIN: usize = 4;
/// The arrowhead between two blocks of a chain reaches so far into each.
const SEAM: i32 = 2;
/// An edge leaves no nearer than this to a corner.
const CORNER: i32 = 5;

type CourseKey = (Edge, Block, Block);

pub struct Plan {
    pub tiles: Tiles,
    /// One for each tile.
    pub rects: Vec<Rect>,
    /// One for each region of the stage.
    pub outlines: Vec<Option<Rect>>,
    /// The edges that join the blocks of a chain.
    pub seams: Set<Edge>,
    routes: Map<CourseKey, Route>,
}

/// A plan that has yet to be laid out.
pub struct Draft {
    pub graph: Graph,
    tiles: Tiles,
    heights: Vec<i32>,
    /// The tiles of each node, from the top.
    chains: Vec<Vec<usize>>,
    /// The stage's regions that the graph has.
    regions: Vec<usize>,
    links: Vec<CourseKey>,
    /// Each with the tile below it.
    seams: Vec<(CourseKey, usize)>,
}

/// The room that a tile needs, and where its edges leave now.
pub struct Footprint {
    pub size: [i32; 2],
    pub ports: Vec<(Edge, i32)>,
}

impl Footprint {
    pub fn of(card: &Card) -> Self {
        Self {
            size: card.size(),
            ports: card.ports.iter().map(|port| (port.edge, port.offset)).collect(),
        }
    }

    fn port(&self, course: &Course) -> i32 {
        let present = self.ports.iter().find(|&&(edge, _)| edge == course.edge);
        let reach = self.size[0] / 2 - CORNER;
        present.map_or(course.port.clamp(-reach, reach), |&(_, port)| port)
    }
}

/// A course between two tiles.
struct Hop<'a> {
    course: &'a Course,
    from: usize,
    to: usize,
}

impl Draft {
    /// With `has_chains`, blocks that follow one another with no choice stand on one card.
    pub fn new(
        function: &Function,
        stage: &Stage,
        tiles: Tiles,
        footprints: &[Footprint],
        courses: &[&Course],
        has_chains: bool,
    ) -> Self {
        let hop = |&course| {
            let course: &Course = course;
            let (from, to) = (tiles.of(course.from)?, tiles.of(course.to)?);
            (from != to || tiles.list[from].fold.is_none()).then_some(Hop { course, from, to })
        };
        let hops = Vec::from_iter(courses.iter().filter_map(hop));
        let chains = chains(stage, &tiles, if has_chains { &hops } else { &[] });
        // Each tile's node, and its place in that.
        let mut places = vec![(0, 0); tiles.list.len()];
        for (node, chain) in chains.iter().enumerate() {
            for (place, &tile) in chain.iter().enumerate() {
                places[tile] = (node, place);
            }
        }
        let node_of = |block: Block| Some(places[tiles.of(block)?].0);
        let (joined, apart): (Vec<_>, Vec<_>) = hops.iter().partition(|hop| places[hop.to].1 > 0);

        let regions = Vec::from_iter(
            (0..tiles.is_outlined.len()).filter(|&region| tiles.is_outlined[region]),
        );
        let outlined_around = |region: usize| {
            stage
                .regions
                .around(region)
                .find_map(|around| regions.binary_search(&around).ok())
                .unwrap_or(0)
        };
        let linked = Set::from_iter(hops.iter().flat_map(|hop| [hop.from, hop.to]));
        let node = |chain: &Vec<usize>| {
            let first = tiles.list[chain[0]].block;
            // No edge places an unreachable merge block, so its header does.
            let header = function[first].claims.first().map(|&claim| function[claim].from);
            Node {
                width: chain.iter().map(|&tile| footprints[tile].size[0]).max().unwrap_or(0),
                height: chain.iter().map(|&tile| footprints[tile].size[1]).sum(),
                region: outlined_around(stage.regions.home(first)),
                follows: header.and_then(node_of).filter(|_| !linked.contains(&chain[0])),
                matters: chain
                    .iter()
                    .any(|&tile| !stage.is_in_surroundings(tiles.list[tile].block)),
            }
        };
        let outline = |&index: &usize| {
            let region = &stage.regions.list[index];
            layout::Region {
                parent: region.parent.map(outlined_around),
                entry: node_of(region.entry).unwrap_or(0),
                label_width: text_width(region.label(function, region.is_loop).chars().count()),
            }
        };
        let link = |hop: &&Hop| Link {
            from: places[hop.from].0,
            to: places[hop.to].0,
            port: footprints[hop.from].port(hop.course),
            is_outdated: hop.course.is_outdated,
        };
        let key = |hop: &&Hop| (hop.course.edge, hop.course.from, hop.course.to);
        Self {
            graph: Graph {
                nodes: chains.iter().map(node).collect(),
                regions: regions.iter().map(outline).collect(),
                links: apart.iter().map(link).collect(),
            },
            heights: footprints.iter().map(|footprint| footprint.size[1]).collect(),
            links: apart.iter().map(key).collect(),
            seams: joined.iter().map(|hop| (key(hop), hop.to)).collect(),
            tiles,
            chains,
            regions,
        }
    }

    /// Each cut of a layout, by its region in the stage and its block. Another draft can take those over.
    pub fn cuts_of(&self, layout: &Layout) -> Vec<(usize, Block)> {
        let block_of = |node: usize| self.tiles.list[self.chains[node][0]].block;
        layout.cuts.iter().map(|&(region, node)| (self.regions[region], block_of(node))).collect()
    }

    pub fn cuts_like(&self, cuts: &[(usize, Block)]) -> layout::Cuts {
        let own = |&(region, block): &(usize, Block)| {
            let tile = self.tiles.of(block)?;
            let node = self.chains.iter().position(|chain| chain.contains(&tile))?;
            Some((self.regions.binary_search(&region).ok()?, node))
        };
        cuts.iter().filter_map(own).collect()
    }

    pub fn finish(self, layout: Layout) -> Plan {
        let mut rects = vec![Rect::default(); self.heights.len()];
        for (chain, node) in self.chains.iter().zip(layout.nodes) {
            let mut y = node.y;
            for &tile in chain {
                rects[tile] = Rect { y, height: self.heights[tile], ..node };
                y += self.heights[tile];
            }
        }
        let mut outlines = vec![None; self.tiles.is_outlined.len()];
        for (&region, rect) in self.regions.iter().zip(layout.regions) {
            outlines[region] = Some(rect);
        }
        let in_stage = |route: Route| Route {
            closes: route.closes.map(|region| self.regions[region]),
            ..route
        };
        let mut routes =
            Map::from_iter(self.links.into_iter().zip(layout.routes.into_iter().map(in_stage)));
        for &(key, below) in &self.seams {
            let Rect { x, y, width, .. } = rects[below];
            let points = vec![[x + width / 2, y - SEAM], [x + width / 2, y + SEAM]];
            routes.insert(key, Route { points, closes: None, retreats: false });
        }
        let seams = self.seams.iter().map(|&((edge, ..), _)| edge).collect();
        Plan { tiles: self.tiles, rects, outlines, seams, routes }
    }
}

/// Every tile is in one chain, most of them alone.
fn chains(stage: &Stage, tiles: &Tiles, hops: &[Hop]) -> Vec<Vec<usize>> {
    let count = tiles.list.len();
    let (mut leaving, mut arriving) = (vec![0; count], vec![0; count]);
    for hop in hops {
        leaving[hop.from] += 1;
        arriving[hop.to] += 1;
    }
    let home = |tile: usize| {
        let tile = &tiles.list[tile];
        tile.fold.is_none().then(|| stage.regions.home(tile.block))
    };
    let (mut next, mut is_head) = (vec![None; count], vec![true; count]);
    for &Hop { course, from, to } in hops {
        let Some(region) = home(from).filter(|&region| home(to) == Some(region)) else { continue };
        // Only forwards, so that a cycle has a head.
        if leaving[from] == 1
            && arriving[to] == 1
            && from < to
            && stage.regions.list[region].entry != course.to
        {
            (next[from], is_head[to]) = (Some(to), false);
        }
    }
    let mut chains = Vec::new();
    for head in (0..count).filter(|&tile| is_head[tile]) {
        let whole = Vec::from_iter(std::iter::successors(Some(head), |&tile| next[tile]));
        chains.extend(whole.chunks(LONGEST_CHAIN).map(<[usize]>::to_vec));
    }
    chains
}

impl Plan {
    pub fn bounds(&self) -> Rect {
        self.outlines[0].unwrap_or_default()
    }

    pub fn rect_of(&self, block: Block) -> Option<Rect> {
        self.tiles.of(block).map(|tile| self.rects[tile])
    }

    pub fn route(&self, edge: Edge, source: Block, target: Block) -> Option<&Route> {
        self.routes.get(&(edge, source, target))
    }
}
