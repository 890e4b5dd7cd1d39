//! The rules of a good picture, held on every step of traces over random graphs.

use super::layout::Point;
use super::picture::Shape;
use super::*;
use crate::analysis::tests::random_function;
use crate::analysis::{Analyses, irreducible_cycles};
use crate::api::recording::{Moment, Recording};
use crate::ir::{Block, Map};
use crate::job::Job;

fn record(source: &str, pipeline: &str, header: Option<&str>) -> Recording {
    Recording::new(&Job { source, pipeline, header, ..Job::default() }, &mut |_| {}).unwrap()
}

fn boxes(picture: &Picture) -> Map<String, [Point; 2]> {
    let blocks = picture.shapes.iter().filter(|shape| shape.svg.starts_with("<g class=\"block"));
    blocks.map(|shape| (shape.key.clone(), [shape.points[0], shape.points[1]])).collect()
}

/// The blocks' keys by row, and from left to right.
fn from_the_top(boxes: &Map<String, [Point; 2]>) -> Vec<String> {
    let mut keys = Vec::from_iter(boxes.keys().cloned());
    keys.sort_by_key(|key| (boxes[key][0][1], boxes[key][0][0]));
    keys
}

/// Whether each box that is above or to the left of another in `a` is not the other way round in `b`.
fn is_alike(a: &[[Point; 2]], b: &[[Point; 2]]) -> bool {
    let precedes = |boxes: &[[Point; 2]], first: usize, second: usize, axis: usize| {
        let is_level = boxes[first][0][1] == boxes[second][0][1];
        boxes[first][1][axis] <= boxes[second][0][axis] && (axis == 1 || is_level)
    };
    let pairs = (0..a.len()).flat_map(|first| (0..a.len()).map(move |second| (first, second)));
    pairs.into_iter().all(|(first, second)| {
        (0..2).all(|axis| !(precedes(a, first, second, axis) && precedes(b, second, first, axis)))
    })
}

fn edges(picture: &Picture) -> impl Iterator<Item = &Shape> {
    picture.shapes.iter().filter(|shape| shape.svg.starts_with("<g class=\"edge"))
}

/// Whether the inside of a box meets another box, or a horizontal or vertical line.
fn meets([low, high]: [Point; 2], [a, b]: [Point; 2]) -> bool {
    (0..2).all(|axis| a[axis].min(b[axis]) < high[axis] && a[axis].max(b[axis]) > low[axis])
}

/// Nothing but an arrowhead, on the line between two blocks of a chain.
fn is_seam(points: &[Point]) -> bool {
    matches!(points, [start, end] if start == end)
}

fn assert_nothing_collides(picture: &Picture) {
    let boxes = boxes(picture);
    for (key, &rect) in &boxes {
        assert!(
            boxes.iter().all(|(other, &other_rect)| other == key || !meets(rect, other_rect)),
            "{key} overlaps"
        );
    }
    for edge in edges(picture).filter(|edge| !is_seam(&edge.points)) {
        for line in edge.points.windows(2) {
            assert!(line[0][0] == line[1][0] || line[0][1] == line[1][1], "{} slants", edge.key);
            assert!(
                !boxes.values().any(|&rect| meets(rect, [line[0], line[1]])),
                "{} crosses a block",
                edge.key
            );
        }
    }
}

fn assert_every_edge_joins_its_blocks(function: &Function, picture: &Picture) {
    let boxes = boxes(picture);
    let routes: Map<&str, &[Point]> =
        edges(picture).map(|shape| (shape.key.as_str(), &shape.points[..])).collect();
    for block in function.blocks() {
        let [[left, _], [right, bottom]] = boxes[&block.to_string()];
        let mut last_port = left;
        for &edge in function.outgoing(block) {
            let points = routes[edge.to_string().as_str()];
            assert!(
                (points[0][1] == bottom || is_seam(points) && function.outgoing(block).len() == 1)
                    && (last_port + 1..right).contains(&points[0][0]),
                "{edge} starts amiss"
            );
            last_port = points[0][0];
            let [x, y] = points[points.len() - 1];
            assert!(
                meets(boxes[&function[edge].to.to_string()], [[x - 8, y - 8], [x + 8, y + 8]]),
                "{edge} ends amiss"
            );
        }
    }
}

fn assert_control_flows_down(function: &Function, picture: &Picture) {
    let (boxes, analyses) = (boxes(picture), Analyses::compute(function));
    let (loops, rect) = (&analyses.loops, |block: Block| boxes[&block.to_string()]);
    let is_reducible = irreducible_cycles(function).is_empty();
    for block in
        function.blocks().filter(|&block| is_reducible && analyses.dominators.is_reachable(block))
    {
        let is_back = |to| loops.headed_by(to).is_some_and(|id| loops.contains(id, block));
        assert!(
            function.successors(block).all(|to| is_back(to) || rect(to)[0][1] > rect(block)[1][1])
        );
    }
    for id in loops.outer_first(function.blocks()) {
        let (header, body) = (loops.header(id), loops.blocks(function, id));
        assert!(
            body[1..].iter().all(|&block| rect(block)[0][1] > rect(header)[1][1]),
            "{header} is not on top"
        );
        let key = format!("region-{header}-{}", body.len());
        let outline = picture
            .shapes
            .iter()
            .find(|shape| shape.key == key && shape.svg.contains("data-loop"))
            .expect("an outline");
        let outline = [outline.points[0], outline.points[1]];
        assert!(
            function.blocks().all(|block| meets(outline, rect(block)) == body.contains(&block)),
            "{key} holds the wrong blocks"
        );
        let mut exits = body
            .iter()
            .flat_map(|&block| function.successors(block))
            .filter(|block| !body.contains(block));
        let is_outer_header =
            |block| loops.headed_by(block).is_some_and(|outer| loops.contains(outer, header));
        assert!(
            !is_reducible
                || exits.all(|block| is_outer_header(block) || rect(block)[0][1] > outline[1][1])
        );
    }
}

#[test]
fn every_step_of_every_trace_draws_cleanly() {
    let mut pictures = 0;
    for seed in 0..200 {
        let pipeline = ["", "peel<count=2>", "unroll", "loop-simplify,peel"][seed as usize % 4];
        let mut recording = record(&random_function(seed, 2 + seed as usize % 13), pipeline, None);
        let runs = recording.finished.runs().flat_map(|(_, run)| &run.steps);
        let steps: Vec<_> = runs.map(|step| (step.phase.id, step.parts.len())).take(45).collect();
        let style = Style {
            detail: [Detail::Full, Detail::Names, Detail::Compact][seed as usize % 3],
            ..Style::default()
        };
        let mut check = |step, part, is_whole| {
            let moment = Moment { step, part, ..Moment::default() };
            let picture = recording.picture(moment, &style).unwrap();
            let function = recording.visit(moment).unwrap().function;
            assert_nothing_collides(&picture);
            assert_every_edge_joins_its_blocks(function, &picture);
            if is_whole {
                assert_control_flows_down(function, &picture);
            }
            pictures += 1;
        };
        check(None, None, true);
        for (step, (phase, parts)) in steps.into_iter().enumerate() {
            check(Some(step), None, phase == "verify");
            for part in 0..parts {
                check(Some(step), Some(part), false);
            }
        }
    }
    assert!(pictures > 2000, "only {pictures} pictures");
}

#[test]
fn pictures_that_are_fitted_to_a_room_draw_cleanly() {
    let (mut pictures, mut fitting, mut wrapped, mut folded) = (0, 0, 0, 0);
    for seed in 0..120 {
        let pipeline = ["peel<count=2>", "unroll<count=3>", "rotate,cleanup"][seed as usize % 3];
        let room = [[1090, 560], [700, 380], [440, 500], [1000, 300]][seed as usize % 4];
        let mut recording = record(&random_function(seed, 2 + seed as usize % 11), pipeline, None);
        for step in 0..recording.step_count().min(25) {
            let moment = Moment { step: Some(step), ..Moment::default() };
            let tall = recording.picture(moment, &Style::default()).unwrap();
            let style = Style { room: Some(room), ..Style::default() };
            let picture = recording.picture(moment, &style).unwrap();
            assert_nothing_collides(&picture);
            let has_folds = picture.shapes.iter().any(|shape| shape.svg.contains(" folded\""));
            if !has_folds {
                assert_every_edge_joins_its_blocks(
                    recording.visit(moment).unwrap().function,
                    &picture,
                );
            }
            let [_, _, width, height] = picture.bounds;
            pictures += 1;
            fitting += usize::from(width <= room[0] && height <= room[1]);
            wrapped += usize::from(width > tall.bounds[2]);
            folded += usize::from(has_folds);
        }
    }
    assert!(
        2 * fitting > pictures && wrapped > 100 && folded > 10,
        "of {pictures} pictures, {fitting} fit, {wrapped} are wrapped and {folded} have folds"
    );
}

#[test]
fn steps_that_remove_and_merge_blocks_draw_cleanly() {
    let mut ghosts = 0;
    for seed in 0..60 {
        let pipeline = ["cleanup", "rotate,cleanup", "split<count=1>,cleanup"][seed as usize % 3];
        let mut recording = record(&random_function(seed, 2 + seed as usize % 11), pipeline, None);
        let count = recording.finished.runs().map(|(_, run)| run.steps.len()).sum::<usize>();
        for step in count.saturating_sub(20)..count {
            let moment = Moment { step: Some(step), ..Moment::default() };
            let picture = recording.picture(moment, &Style::default()).unwrap();
            assert_nothing_collides(&picture);
            assert_every_edge_joins_its_blocks(recording.visit(moment).unwrap().function, &picture);
            ghosts += picture.shapes.iter().filter(|shape| shape.svg.contains(" gone\"")).count();
        }
    }
    assert!(ghosts > 30, "only {ghosts} ghosts");
}

#[test]
fn a_removed_block_keeps_its_place_for_one_step() {
    let source = include_str!("../../tests/examples/leftovers.ll");
    let mut recording = record(source, "cleanup", None);
    let [before, during, after, merged] = [0, 1, 2, 4].map(|step| {
        let moment = Moment { step: Some(step), ..Moment::default() };
        recording.picture(moment, &Style::default()).unwrap()
    });
    assert_eq!(from_the_top(&boxes(&during)), from_the_top(&boxes(&before)));
    assert_eq!(boxes(&after).len(), boxes(&before).len() - 1);
    let [during, merged] = [during, merged].map(|picture| picture.to_document("", Theme::Light));
    assert!(during.contains(">removed<") && !during.contains("data-block=\"else\""));
    assert_eq!(merged.matches(">merged into entry<").count(), 2);
}

#[test]
fn large_flat_graphs_and_collapsed_loops_draw_cleanly() {
    for seed in 0..30 {
        let mut recording = record(&random_function(seed, 20 + 10 * seed as usize), "", None);
        let picture = recording.picture(Moment::default(), &Style::default()).unwrap();
        let function = recording.visit(Moment::default()).unwrap().function;
        assert_nothing_collides(&picture);
        assert_every_edge_joins_its_blocks(function, &picture);
        assert_control_flows_down(function, &picture);

        let collapsed = (0..300).step_by(2).map(|block| format!("b{block}")).collect();
        let folded =
            recording.picture(Moment::default(), &Style { collapsed, ..Style::default() }).unwrap();
        assert_nothing_collides(&folded);
        assert!(boxes(&folded).len() <= boxes(&picture).len());
    }
}

#[test]
fn a_copy_appears_in_its_originals_shape_and_then_the_order_stays() {
    let mut copies = 0;
    for seed in 0..900 {
        let source = random_function(seed, 4 + seed as usize % 16);
        let whole = record(&source, "lcssa", None);
        let Some((function, run)) = whole.finished.runs().last() else { continue };
        let header = function[run.header.unwrap()].name.to_string();
        let mut recording =
            record(&source, ["peel<count=2>", "unroll<count=3>"][seed as usize % 2], Some(&header));
        let mut at = |step| {
            boxes(
                &recording
                    .picture(Moment { step: Some(step), ..Moment::default() }, &Style::default())
                    .unwrap(),
            )
        };
        let cloned = at(4);
        let keys = from_the_top(&cloned);
        let listed = |boxes: &Map<String, _>| Vec::from_iter(keys.iter().map(|key| boxes[key]));
        assert!((5..10).all(|step| is_alike(&listed(&cloned), &listed(&at(step)))), "{source}");

        let function =
            &*recording.visit(Moment { step: Some(10), ..Moment::default() }).unwrap().function;
        // An edge from dead code into the body gives the original a second way in, which no copy has.
        let dominators = Analyses::compute(function).dominators;
        for replica in function
            .replicas()
            .filter(|_| function.blocks().all(|block| dominators.is_reachable(block)))
        {
            let blocks = &function[replica].blocks;
            let originals = blocks.iter().map(|&copy| function[copy].origin.unwrap().original);
            let boxes_of = |blocks: Vec<Block>| {
                Vec::from_iter(blocks.iter().map(|block| cloned[&block.to_string()]))
            };
            assert!(
                is_alike(&boxes_of(blocks.to_vec()), &boxes_of(originals.collect())),
                "{header} in {source}"
            );
            copies += 1;
        }
    }
    assert!(copies > 100, "only {copies} copies");
}

#[test]
fn the_arms_of_branches_and_switches_stand_in_their_order() {
    let source = "define void @f(i1 %c, i32 %n) {
        e: br i1 %c, label %yes, label %no
        no: switch i32 %n, label %z [ i32 1, label %y  i32 2, label %x ]
        x: br label %end   y: br label %end   z: br label %end   yes: br label %end
        end: ret void }";
    let picture = record(source, "", None).picture(Moment::default(), &Style::default()).unwrap();
    let x_of = |name| {
        picture
            .shapes
            .iter()
            .find(|shape| shape.svg.contains(&format!("data-block=\"{name}\"")))
            .unwrap()
            .points[0][0]
    };
    assert!(["yes", "no"].map(x_of).is_sorted() && ["z", "y", "x"].map(x_of).is_sorted());
    let document = picture.to_document("", Theme::Light);
    assert!(
        [">true<", ">false<", ">default<", ">1<", ">2<"]
            .iter()
            .all(|label| document.contains(label))
    );
}

#[test]
fn each_version_stands_under_the_arm_that_leads_to_it() {
    let source = include_str!("../../tests/examples/mode.ll");
    let mut recording = record(source, "version<on=down>", None);
    let step = recording.finished.runs().map(|(_, run)| run.steps.len() - 1).last();
    let picture =
        recording.picture(Moment { step, ..Moment::default() }, &Style::default()).unwrap();
    for pair in [["loop.true", "loop.false"], ["loop.true1", "loop"]] {
        assert!(pair.map(|name| box_named(&picture, name)[0][0]).is_sorted(), "{pair:?}");
    }
}

fn box_named(picture: &Picture, name: &str) -> [Point; 2] {
    let mark = format!("data-block=\"{name}\"");
    let shape = picture.shapes.iter().find(|shape| shape.svg.contains(&mark)).unwrap();
    [shape.points[0], shape.points[1]]
}

#[test]
fn a_shaders_loop_keeps_its_copys_shape_when_its_breaks_get_a_new_target() {
    let mut recording = record(include_str!("../../web/src/examples/skip.spvasm"), "peel", None);
    let moment = Moment { step: Some(4), ..Moment::default() };
    let picture = recording.picture(moment, &Style::default()).unwrap();
    let [original, copy] = ["", "_peel1"].map(|suffix| {
        ["header", "skip", "stop", "add", "latch"]
            .map(|name| box_named(&picture, &format!("{name}{suffix}")))
    });
    assert!(is_alike(&original, &copy));
}

#[test]
fn an_unreachable_merge_block_stands_below_its_loop() {
    let source = include_str!("../../web/src/examples/power.spvasm")
        .replace("OpBranchConditional %22 %15 %16", "OpBranch %15");
    let picture = record(&source, "", None).picture(Moment::default(), &Style::default()).unwrap();
    assert_nothing_collides(&picture);
    assert!(box_named(&picture, "16")[0][1] > box_named(&picture, "17")[1][1]);
}

#[test]
fn a_nest_flows_down_both_unrolled_and_jammed() {
    let sources = [
        include_str!("../../tests/examples/matmul.ll"),
        include_str!("../../tests/examples/columns.ll"),
        include_str!("../../web/src/examples/rows.spvasm"),
    ];
    for (source, count) in
        sources.into_iter().flat_map(|source| [2, 3, 4].map(|count| (source, count)))
    {
        let mut recording = record(source, &format!("unroll-and-jam<count={count}>"), Some("row"));
        let steps = recording.finished.runs().flat_map(|(_, run)| &run.steps);
        let steps: Vec<_> = steps.map(|step| (step.phase.id, step.parts.len())).collect();
        assert!(steps.iter().any(|&(phase, _)| phase == "chain-parts"));
        for (step, (phase, parts)) in steps.into_iter().enumerate() {
            for part in (0..parts).map(Some).chain([None]) {
                let moment = Moment { step: Some(step), part, ..Moment::default() };
                let picture = recording.picture(moment, &Style::default()).unwrap();
                let function = recording.visit(moment).unwrap().function;
                assert_nothing_collides(&picture);
                assert_every_edge_joins_its_blocks(function, &picture);
                if phase == "verify" {
                    assert_control_flows_down(function, &picture);
                } else if phase == "fold-tests" {
                    assert!(edges(&picture).all(|shape| !shape.svg.contains("retreating")));
                }
            }
        }
    }
}
