//! A picture as pixels.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Group, Node, Options, Resolvers, Tree};

use super::Failure;

/// Pixels to a unit, unless that would make a side longer than `LONGEST_SIDE`.
const SCALE: f32 = 2.0;
const LONGEST_SIDE: f32 = 8000.0;

pub fn from_svg(svg: &str) -> Result<Vec<u8>, Failure> {
    let cannot =
        |why: &dyn std::fmt::Display| Failure::Bad(format!("error: cannot make a PNG: {why}"));
    let fonts = FontdbResolver::system();
    let resolvers = Resolvers { font: &fonts, ..Resolvers::default() };
    let tree =
        Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| cannot(&error))?;
    // Text for which there is no font is left out without a word.
    if !has_text(tree.root()) {
        return Err(cannot(
            &"this machine has none of the fonts Menlo, DejaVu, Liberation and Courier New",
        ));
    }
    let size = tree.size();
    let scale = SCALE.min(LONGEST_SIDE / size.width().max(size.height()));
    let [width, height] =
        [size.width(), size.height()].map(|length| (length * scale).ceil() as u32);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| cannot(&"the picture is empty"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| cannot(&error))
}

fn has_text(group: &Group) -> bool {
    group.children().iter().any(|node| match node {
        Node::Group(inner) => has_text(inner),
        other => matches!(other, Node::Text(_)),
    })
}
