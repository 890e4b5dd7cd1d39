//! An edge as an SVG path with rounded corners and an arrowhead.

use std::fmt::Write;

use super::layout::{Point, Route};
use super::picture::Shape;

const CORNER_RADIUS: i32 = 6;
const ARROW_LENGTH: i32 = 7;

pub fn edge_shape(key: String, class: &str, data: &str, route: &Route) -> Shape {
    let mut points = route.points.clone();
    let [tip_x, tip_y] = points[points.len() - 1];
    let last_corner = points[points.len() - 2];
    let [dx, dy] = direction(last_corner, [tip_x, tip_y]);
    let length = ARROW_LENGTH.min(distance(last_corner, [tip_x, tip_y]));
    let wing = length / 2 + 1;
    let [base_x, base_y] = [tip_x - dx * length, tip_y - dy * length];
    points.pop();
    points.push([base_x, base_y]);
    let svg = format!(
        "<g class=\"{class}\"{data}><path d=\"{}\"/><path class=\"head\" d=\"M{tip_x} {tip_y}L{} {}L{} {}z\"/></g>",
        rounded_path(&points),
        base_x + wing * dy,
        base_y + wing * dx,
        base_x - wing * dy,
        base_y - wing * dx,
    );
    Shape { key, svg, points, original: None }
}

fn direction([from_x, from_y]: Point, [to_x, to_y]: Point) -> Point {
    [(to_x - from_x).signum(), (to_y - from_y).signum()]
}

fn distance(a: Point, b: Point) -> i32 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

fn rounded_path(points: &[Point]) -> String {
    let mut path = format!("M{} {}", points[0][0], points[0][1]);
    for window in points.windows(3) {
        let (before, corner @ [x, y], after) = (window[0], window[1], window[2]);
        let radius =
            CORNER_RADIUS.min(distance(before, corner) / 2).min(distance(corner, after) / 2);
        let [[in_x, in_y], [out_x, out_y]] =
            [before, after].map(|neighbour| direction(corner, neighbour).map(|d| d * radius));
        _ = write!(path, "L{} {}Q{x} {y} {} {}", x + in_x, y + in_y, x + out_x, y + out_y);
    }
    let [x, y] = points[points.len() - 1];
    format!("{path}L{x} {y}")
}
